"""Which installed fonts spell a text, and how wide it comes out."""

import textwrap
import unicodedata
from functools import cache, lru_cache

from matplotlib.font_manager import FontEntry, FontProperties, findfont, fontManager
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.textpath import text_to_path

from chimap.plot.style import LINE_HEIGHT

# These have the same widths, and every desktop browser has one: what is measured here fits there.
SANS = ("Arial", "Liberation Sans", "Arimo", "Helvetica")
BUNDLED = "DejaVu Sans"
_WIDTH_OF_UNKNOWN = 1.25


@cache
def _regular_fonts() -> dict[str, FontEntry]:
    # Of two versions of a font, matplotlib draws with the first in its list.
    fonts = fontManager.ttflist[::-1]
    return {
        font.name: font
        for font in fonts
        # Last Resort has a box for every character, and the TeX fonts put symbols in the place of letters.
        if font.style == "normal" and font.weight in (400, "normal") and not font.name.startswith(("Last Resort", "cm"))
    }


@cache
def _base_family() -> str:
    return next((name for name in SANS if name in _regular_fonts()), BUNDLED)


@cache
def _characters(family: str) -> frozenset[int]:
    font = _regular_fonts()[family]
    try:
        return frozenset(FT2Font(font.fname, face_index=font.index).get_charmap())
    except (OSError, RuntimeError):  # matplotlib's list of fonts outlives their removal
        return frozenset()


@cache
def _family_of(character: str) -> str | None:
    """The installed font that suits a character best, trying first those named after its script."""
    if ord(character) in _characters(_base_family()):
        return _base_family()
    wide = unicodedata.east_asian_width(character) in "WFH" and unicodedata.category(character) != "So"
    script = "CJK" if wide else unicodedata.name(character, "?").split()[0]

    def preference(name: str) -> tuple[bool, bool, bool, int, str]:
        return script not in name.upper().split(), name != BUNDLED, "Sans" not in name, len(name), name

    return next(
        (name for name in sorted(_regular_fonts(), key=preference) if ord(character) in _characters(name)), None
    )


def families(text: str) -> list[str]:
    """The font families to give matplotlib for a text."""
    needed = [] if text.isascii() else [_family_of(character) for character in text if character != "\n"]
    return [name for name in dict.fromkeys([_base_family(), *needed, "sans-serif"]) if name]


def is_truetype(text: str) -> bool:
    """Whether all the fonts that spell a text are TrueType files."""
    return all(_regular_fonts()[name].fname.lower().endswith(".ttf") for name in families(text)[:-1])


def has_italics(text: str) -> bool:
    """Whether a text can be slanted: the fonts of other scripts seldom can."""
    return all(
        character.isascii() or unicodedata.name(character, "").startswith("LATIN") or character in "…−’"
        for character in text
    )


def undrawable(text: str) -> set[str]:
    """The characters that no installed font has."""
    return {character for character in text if not character.isascii() and _family_of(character) is None}


@cache
def _base_font(bold: bool) -> FT2Font:
    return FT2Font(findfont(FontProperties(family=[_base_family()], weight="bold" if bold else "normal")))


@cache
def _advance(character: str, bold: bool) -> float:
    font = _base_font(bold)
    return font.load_char(ord(character), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM


@lru_cache(maxsize=20_000)
def _width_in_ems(line: str, bold: bool) -> float:
    # Kerning only narrows a line, and these scripts' letters do not join, so their widths add up.
    if all(ord(c) in _characters(_base_family()) and not "\u0590" <= c < "\u1e00" for c in line):
        return sum(_advance(character, bold) for character in line)
    unknown = undrawable(line)
    known = "".join(character for character in line if character not in unknown)
    font = FontProperties(family=families(known), size=100, weight="bold" if bold and known.isascii() else "normal")
    width = text_to_path.get_text_width_height_descent(known, font, ismath=False)[0] / 100
    # A reader's browser may draw other scripts in a wider font than the one measured.
    return width * 1.08 + _WIDTH_OF_UNKNOWN * (len(line) - len(known))


def text_size(text: str, size: float, bold: bool = False) -> tuple[float, float]:
    """The width and height of a text, in the unit of its font size."""
    lines = text.split("\n")
    return size * max(_width_in_ems(line, bold) for line in lines), size * LINE_HEIGHT * len(lines)


def fill(text: str, size: float, width: float, bold: bool = False) -> str:
    """Break a text into lines no wider than `width`."""
    columns = max(1, int(len(text) * width / max(text_size(text, size, bold)[0], 1)))
    while text_size(filled := textwrap.fill(text, columns), size, bold)[0] > width and columns > 4:
        columns = int(columns * 0.95)
    return filled
