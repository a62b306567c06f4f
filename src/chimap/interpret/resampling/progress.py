"""Progress of long runs."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

Progress = Callable[[int, int], None]

QUIET_SECONDS = 2.0


@contextmanager
def reporting(progress: Progress | None, title: str) -> Iterator[Progress]:
    """The caller's `progress(done, total)`, or else a bar that appears on a terminal once the run is long."""
    started = time.monotonic()

    @cache
    def open_bar() -> Progress:
        import rich.console
        import rich.progress

        bar = stack.enter_context(rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True))
        task = bar.add_task(title)
        return lambda done, total: bar.update(task, completed=done, total=total)

    def show(done: int, total: int) -> None:
        if time.monotonic() - started > QUIET_SECONDS and sys.stderr and sys.stderr.isatty():
            open_bar()(done, total)

    with ExitStack() as stack:
        yield progress or show
