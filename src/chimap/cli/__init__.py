"""The command line."""

import atexit
import gc
import os
import signal
import sys
from typing import NoReturn

from chimap.errors import ChimapError, collect_warnings, own_fault
from chimap.workers import may_start

BAD_INPUT, FAULT, INTERRUPTED = 2, 1, 130


class _Interrupted(BaseException):
    """Ctrl-C. Typer would swallow a KeyboardInterrupt without a word."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Whatever goes wrong ends in one message; `python -X dev -m chimap` shows a fault's traceback."""
    handlers = {number: signal.signal(number, _interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
    if arguments is None:
        # The libraries and dictionaries are millions of lasting objects, and searching them for cycles takes a second.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)
        # An idle thread of OpenBLAS spins for 2^28 cycles by default, on the core that a worker needs.
        os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
        # Having freed a block of this size, glibc reuses the memory of smaller ones, and no longer maps each afresh.
        bytes(32_000_000)
        may_start.set(True)
    try:
        from chimap.cli.commands import app

        with collect_warnings():  # a command tells those that matter
            app(arguments, prog_name="chimap")
    except _Interrupted:
        _stop("Interrupted. No report was left half written.", INTERRUPTED)
    except (ChimapError, OSError) as error:
        _stop(f"Error: {error}", BAD_INPUT)
    except MemoryError:
        _stop("Error: out of memory. A single CSV or Parquet file is read in batches; or name fewer questions.", FAULT)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        _stop(f"Error: {own_fault(error)}", FAULT)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _interrupt(number: int, _: object) -> NoReturn:
    # A second Ctrl-C must not cut short the tidying up after the first.
    signal.signal(number, signal.SIG_IGN)
    raise _Interrupted


def _stop(message: str, status: int) -> NoReturn:
    from chimap.cli.terminal import say

    say(message, error=True)
    sys.exit(status)
