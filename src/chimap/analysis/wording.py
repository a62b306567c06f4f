"""How the report spells names, shares and lists."""

from collections.abc import Iterable

from chimap.lexicon.shortening import tidy
from chimap.survey import Question


def question_name(question: Question) -> str:
    """What to call a question."""
    return tidy(question.label or question.name)


def quote(text: object) -> str:
    """In curly quotes, with single ones inside."""
    return "“" + tidy(str(text)).replace("“", "‘").replace("”", "’") + "”"


def percent(share: float) -> str:
    """A whole percentage, which reaches 0% or 100% only when that is exact."""
    if 1e-9 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share + 1e-9:.0%}"


def series(parts: Iterable[str], last: str = "and") -> str:
    """A, B and C."""
    *first, final = list(parts) or [""]
    return f"{', '.join(first)} {last} {final}" if first else final


def counted(count: int, noun: str, plural: str = "") -> str:
    """1 map, 2 maps."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def p_text(p_value: float) -> str:
    """A p-value with no more digits than it deserves."""
    return "p < 0.001" if p_value < 0.0009 else f"p = {p_value:.{3 if p_value < 0.1 else 2}f}"


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    text = tidy(text)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", "…")) or not text else ".")


def spelled(number: float) -> str:
    """A number as it would be typed. Four digits may be a year."""
    return f"{number:,.15g}" if abs(number) >= 10_000 else f"{number:.12g}"
