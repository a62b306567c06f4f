"""`chimap analyze`, `chimap ca` and `chimap demo`: make a report, and say what came of it."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from chimap.cli.terminal import progress, say
from chimap.errors import collect_warnings

_DEMO_FILE = "synthetic-night-train.csv"


def default_folder(files: Sequence[Path]) -> Path:
    """chimap-report; but a study that lies in a report renews that report."""
    from chimap.analysis.study.file import is_study
    from chimap.export.output import earlier_files

    folders = [file.parent for file in files if is_study(file) and earlier_files(file.parent)]
    return folders[0] if folders else Path("chimap-report")


def make_report(
    files: Sequence[Path],
    folder: Path,
    options: Mapping[str, Any],
    scheduler: str | None = None,
    attachments: Mapping[str, Path] | None = None,
) -> None:
    with collect_warnings() as said, progress() as step:
        from chimap.cli.summary import summarise
        from chimap.export.output import PAGE
        from chimap.run import run

        report = run(files, options, folder, scheduler, step, attachments)
    summarise(report, folder / PAGE, said)
    if saved := options.get("save_data"):
        say(f"Data: {saved}", "bold")


def make_demo(folder: Path, options: Mapping[str, Any]) -> None:
    """The demo's data are written with its report, so that its study can be run again."""
    from chimap.demo import demo_survey

    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, _DEMO_FILE)
        demo_survey().to_csv(data, index=False, lineterminator="\n", float_format="%g")
        make_report(
            [data], folder, {"title": "Night-train passengers", "synthetic": True, **options}, None, {_DEMO_FILE: data}
        )
