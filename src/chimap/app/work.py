"""The progress of one request, and its cancelling."""

from contextvars import ContextVar
from dataclasses import dataclass


class Cancelled(Exception):
    """Nobody waits for this work any more."""


@dataclass
class Work:
    step: str = ""
    is_cancelled: bool = False


current: ContextVar[Work] = ContextVar("work")


def progress(step: str) -> None:
    """Tell what comes next. Work that was cancelled stops here."""
    work = current.get(Work())
    if work.is_cancelled:
        raise Cancelled
    work.step = step
