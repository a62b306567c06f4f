"""Threads over blocks of rows. Blocks never depend on the number of threads, so neither do results."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")


def row_blocks(n_rows: int, most: int) -> list[slice]:
    """Cut rows into blocks of nearly equal size, none larger than `most`."""
    n_blocks = max(1, -(-n_rows // max(1, most)))
    return [slice(n_rows * i // n_blocks, n_rows * (i + 1) // n_blocks) for i in range(n_blocks)]


def thread_count() -> int:
    """The cores that this process may use. OMP_NUM_THREADS, which Dask and joblib workers set, lowers it."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores, int(asked)) if asked.isdecimal() else cores


def thread_map(function: Callable[[Item], Result], items: Iterable[Item], worthwhile: bool = True) -> list[Result]:
    """Apply a function that releases the GIL to each item, keeping their order."""
    items = list(items)
    workers = min(len(items), thread_count()) if worthwhile else 1
    if workers <= 1:
        return [function(item) for item in items]
    waiting, results = deque(enumerate(items)), dict[int, Result]()

    def work() -> None:
        try:
            while found := _next_of(waiting):
                results[found[0]] = function(found[1])
        finally:
            waiting.clear()

    # The caller works too, and waits only for threads that have begun: so a map within a map cannot hang.
    helping = [_threads(os.getpid()).submit(work) for _ in range(workers - 1)]
    try:
        work()
    finally:
        for future in helping:
            if not future.cancel():
                future.result()
    return [results[place] for place in range(len(items))]


def _next_of(waiting: deque[Item]) -> Item | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """Starting threads takes longer than a small product. A forked process has none of its parent's."""
    return ThreadPoolExecutor(thread_name_prefix="chimap")


class _BlasThreads:
    """The process's BLAS setting. The latest open request wins, and the user's own returns after the last."""

    def __init__(self) -> None:
        import scipy.linalg  # noqa: F401  # SciPy brings a BLAS of its own, which must be loaded to be found.

        self.libraries = ThreadpoolController().select(user_api="blas")
        self.requests: dict[object, bool] = {}
        self.limit: Any = None

    def apply(self) -> None:
        serial = next(reversed(self.requests.values()), False)
        if serial and self.limit is None:
            self.limit = self.libraries.limit(limits=1)
        elif not serial and self.limit is not None:
            self.limit.restore_original_limits()
            self.limit = None


_blas, _blas_lock = cache(_BlasThreads), Lock()


@contextmanager
def serial_blas(serial: bool = True) -> Iterator[None]:
    """Keep BLAS on one thread or, inside such a block, give it back its threads for a large product.

    On small products its threads cost more than they save, and then spin while ours need the cores.
    """
    request = object()
    with _blas_lock:
        _blas().requests[request] = serial
        _blas().apply()
    try:
        yield
    finally:
        with _blas_lock:
            del _blas().requests[request]
            _blas().apply()
