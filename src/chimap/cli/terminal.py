"""What the terminal shows. Users' text is never read as markup or as control codes."""

import sys
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

_QUIET_SECONDS = 10
_DIRECTION_OVERRIDES = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def harmless(text: object, style: str = "") -> Text:
    """Text on one line, with a space for each control character."""
    shown = "".join(
        " " if unicodedata.category(c) in ("Cc", "Cs") or c in _DIRECTION_OVERRIDES else c for c in str(text)
    )
    encoding = sys.stdout.encoding or "utf-8"
    return Text(shown.encode(encoding, "replace").decode(encoding), style)


def say(text: object = "", style: str = "", *, error: bool = False) -> None:
    """Print a line."""
    Console(stderr=error, soft_wrap=True).print(harmless(text, style))


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Show the current step: beside a spinner on a terminal, and as an occasional line in a log."""
    console, last = Console(stderr=True), time.monotonic()

    def log(step: str) -> None:
        nonlocal last
        if time.monotonic() - last > _QUIET_SECONDS:
            say(step, error=True)
            last = time.monotonic()

    if console.is_terminal:
        with console.status("Starting") as status:
            yield lambda step: status.update(harmless(step))
    else:
        yield log
