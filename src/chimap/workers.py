"""Work that other processes do meanwhile, since threads share one core while they run Python."""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from typing import Generic, TypeVar

from chimap.errors import Note, collect_warnings, warn

Result = TypeVar("Result")
_pool: ContextVar[tuple[futures.Executor, int] | None] = ContextVar("pool", default=None)
may_start = ContextVar("may_start", default=False)
"""Only in chimap's own process: on Windows and macOS, each worker would run a user's main script again."""


@contextmanager
def workers(count: int) -> Iterator[None]:
    """Let so many processes take each Task meanwhile, if they `may_start`."""
    if count < 1 or not may_start.get():
        yield
        return
    pool = futures.ProcessPoolExecutor(count, initializer=_follow_parent)
    # Where processes are forked, this starts them all, before the caller has any thread.
    pool.submit(int)
    token = _pool.set((pool, count))
    try:
        yield
    finally:
        _pool.reset(token)
        pool.shutdown(cancel_futures=True)


def prepare_workers(prepare: Callable[[], None]) -> None:
    """Have idle workers load what their tasks will need."""
    if running := _pool.get():
        pool, count = running
        for _ in range(count):
            pool.submit(prepare)


class Task(Generic[Result]):
    """A worker begins it at once, so the work and its result must pickle. Without workers it waits to be asked for."""

    def __init__(self, work: Callable[[], Result], is_for_workers: bool = True) -> None:
        running = _pool.get() if is_for_workers else None
        self._work, self._future = work, running and running[0].submit(_with_notes, work)
        self._done: tuple[Result, list[Note]] | None = None
        self._hand_out: Callable[[Result], None] = lambda result: None

    @property
    def is_under_way(self) -> bool:
        """Whether a worker has yet to finish it."""
        return bool(self._future and not self._future.done())

    def then(self, hand_out: Callable[[Result], None]) -> None:
        """Give the workers further tasks as soon as this one has succeeded, however busy this thread is then."""
        context = copy_context()

        def go_on(future: futures.Future[tuple[Result, list[Note]]]) -> None:
            # A pool that is closing takes no more.
            with suppress(RuntimeError, futures.CancelledError):
                if not future.exception():
                    context.run(hand_out, future.result()[0])

        if self._future:
            self._future.add_done_callback(go_on)
        else:
            self._hand_out = hand_out

    def meanwhile(self, chores: Iterable[Callable[[], object]]) -> None:
        """Instead of waiting, do as many as there is time for of some things that would have to be done later."""
        for chore in chores:
            if not self.is_under_way:
                return
            chore()

    def result(self) -> Result:
        """The first call repeats the work's warnings, or raises its error."""
        if self._done is None:
            self._done = self._future.result() if self._future else _with_notes(self._work)
            self._hand_out(self._done[0])
            for note in self._done[1]:
                warn(note)
        return self._done[0]


def _with_notes(work: Callable[[], Result]) -> tuple[Result, list[Note]]:
    with collect_warnings() as said:
        return work(), said


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a parent that is killed leaves no worker behind."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
