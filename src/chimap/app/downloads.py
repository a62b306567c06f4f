"""The files that are handed over, made by the writers of `chimap analyze`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from chimap.analysis.study.model import Slides
from chimap.app.state import State
from chimap.app.work import progress
from chimap.errors import check_choice
from chimap.export.html import render_page
from chimap.export.output import PAGE, SLIDES, WORKBOOK, write_deck
from chimap.run import save_with_results

DATA = {"data.sav": "SPSS", "data.dta": "Stata", "data.xlsx": "Excel", "data.csv": "CSV"}


def download(state: State, name: str) -> bytes:
    """`name` says which output, and is never looked for on disk."""
    check_choice("The file", name, [PAGE, SLIDES, WORKBOOK, *DATA])
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        if name in DATA:
            # The Workspace may have moved on from this state's fits.
            study, report = state.workspace.analyze(state.study.replace(replicates=0))
            progress("Saving the data")
            save_with_results(state.workspace, study, report, path)
            return path.read_bytes()
        document = state.document()
        progress(f"Writing {name}")
        if name == PAGE:
            return render_page(document).encode(errors="replace")
        if name == WORKBOOK:
            from chimap.export.workbook import write_workbook

            write_workbook(document, path)
        else:
            write_deck(state.report, document, state.study.slides or Slides(), path)
        return path.read_bytes()
