"""`chimap analyze`, `chimap ca` and `chimap demo`: make a report, and say what came of it."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from chimap.cli.terminal import progress, say
from chimap.errors import collect_warnings
from chimap.workers import workers

_DEMO_FILE = "synthetic-night-train.csv"
_MOST_WORKERS = 3


def default_folder(files: Sequence[Path]) -> Path:
    """chimap-report; but a study that lies in a report renews that report."""
    from chimap.analysis.study.file import is_study

    for folder in (file.parent for file in files if is_study(file)):
        # Only now, since it loads every estimator, which is otherwise done while a worker reads the files.
        from chimap.export.output import earlier_files

        if earlier_files(folder):
            return folder
    return Path("chimap-report")


def make_report(
    files: Sequence[Path],
    folder: Path,
    options: Mapping[str, Any],
    scheduler: str | None = None,
    attachments: Mapping[str, Path] | None = None,
) -> None:
    with collect_warnings() as said, _other_cores(), progress() as step:
        from chimap.analysis.request import Request

        request = Request(files, options, scheduler)

        from chimap.cli.loading import load_in_workers, to_load_here

        request.opened.then(load_in_workers)

        from chimap.cli.summary import summarise
        from chimap.export.output import PAGE
        from chimap.run import run

        request.opened.meanwhile(to_load_here())
        report = run(request, folder, step, attachments)
    summarise(report, folder / PAGE, said)
    if saved := options.get("save_data"):
        say(f"Data: {saved}", "bold")


def _other_cores() -> AbstractContextManager[None]:
    # A worker that is forked later need not import this again.
    import chimap.analysis.request  # noqa: F401
    from chimap.algebra.parallel import thread_count

    # A worker without a core of its own would slow the command, and import matplotlib once more.
    return workers(min(thread_count() - 1, _MOST_WORKERS))


def make_demo(folder: Path, options: Mapping[str, Any]) -> None:
    """The demo's data are written with its report, so that its study can be run again."""
    from chimap.demo import demo_survey

    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, _DEMO_FILE)
        demo_survey().to_csv(data, index=False, lineterminator="\n", float_format="%g")
        make_report(
            [data], folder, {"title": "Night-train passengers", "synthetic": True, **options}, None, {_DEMO_FILE: data}
        )
