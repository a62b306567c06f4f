"""Progress of long runs."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

Progress = Callable[[int, int], None]

QUIET_SECONDS = 2.0


@contextmanager
def reporting(progress: Progress | None, title: str) -> Iterator[Progress]:
    """The caller's `progress(done, total)`, or else a bar that appears on a terminal once the run is long."""
    started, bar = time.monotonic(), None

    def show(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - started > QUIET_SECONDS and sys.stderr and sys.stderr.isatty():
            bar = stack.enter_context(_bar(title))
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done, total=total)

    with ExitStack() as stack:
        yield progress or show


def _bar(title: str) -> "Bar":
    import rich.console
    import rich.progress

    bar = rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
    bar.add_task(title)
    return bar
