"""What the terminal shows. Users' text is never read as markup or as control codes."""

import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

if TYPE_CHECKING:
    from chimap.analysis.model import Analysis, Report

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


def summarise(report: "Report", page: Path, warnings: Sequence[str]) -> None:
    """One entry for each analysis, what to distrust in it, what was done to its answers, and where the report is."""
    size = f", {report.respondents:,} respondents" if report.respondents else ""
    size += f", weighted by {report.survey.weight!r}" if report.survey and report.survey.weight else ""
    say(f"{report.title}{' (synthetic data)' if report.synthetic else ''}{size}", "bold")
    for number, analysis in enumerate(report.analyses, 1):
        say(f"{number}. {analysis.title}")
        say(f"   {'; '.join(_facts(analysis))}", "dim")
        artefacts = analysis.meanings.findings if analysis.meanings else []
        for message in (*analysis.warnings, *(flaw.message for flaw in artefacts if flaw.axis <= 2)):
            say(f"   {message}", "yellow")
        for message in analysis.notes:
            say(f"   {message}", "dim")
    if doubts := {question for analysis in report.analyses for question in analysis.questions if question.doubt}:
        say(f"Check how {len(doubts)} of these questions were read: the doubts are at the top of study.toml.", "yellow")
    for message in warnings:
        say(message, "yellow")
    say(f"Report: {page}", "bold")


def _facts(analysis: "Analysis") -> Iterator[str]:
    from chimap.analysis.model import MapKind

    yield analysis.method + (f", n = {analysis.respondents:,}" if analysis.respondents else "")
    for name, kind in (("adjusted_inertia_", "adjusted inertia"), ("explained_inertia_", "inertia")):
        if hasattr(analysis.model, name) and analysis.kind is not MapKind.DISTANCES:
            yield f"the map shows {getattr(analysis.model, name)[:2].sum():.0%} of the {kind}"
            break
    if test := analysis.test:
        yield f"{'beats' if test.p_value <= 0.05 else 'does not beat'} chance (p = {test.p_value:.2g})"
