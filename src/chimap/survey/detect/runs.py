"""Neighbouring columns whose names or wording suggest one question, and what each adds to the shared wording."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from chimap.lexicon import fold, is_box_mark, is_missing_code, is_no, is_non_answer, is_yes
from chimap.lexicon.shortening import unnumbered
from chimap.lexicon.unique import distinct
from chimap.survey.coding import was_shown
from chimap.survey.detect import cues
from chimap.survey.sheet import Column, Sheet
from chimap.variables import Kind, Question

_BRACKETED = re.compile(r"(.*?)\s*\[([^\[\]]*)\](?:\.\d+)?", re.DOTALL)
_ITEM_FIRST = re.compile(r"(?:\w+[.:]\s*)?\[([^\[\]]+)\]?\s*(.*)", re.DOTALL)
_ITEM_IN_PARENTHESES = re.compile(r"\(?((?:[^()]|\([^()]*\))+)\)\s+(.+)", re.DOTALL)
_BREAK = re.compile(r"\s[-–|]\s|[:?]\s*|\.\.\.-?|…|/")
_SUFFIX = re.compile(r"(.+?)(?:[_.@#]+[^_.@#]+|(?<=\d)[A-Za-z]{1,2}\d*|(?<=[A-Za-z])\d+|(?<=[a-z])[A-Z][A-Za-z]+)")
_AFTER_A_NUMBER = re.compile(r"([A-Za-z]{0,2}\d+[a-z]?)[.):]? (.+)", re.DOTALL)
_EDGE = " -–|:/.…_()[]\n"
# A text of more characters than this is a question's wording; a shorter one may be only a name or a number.
LONGEST_NAME = 15
# The most that items may share after the punctuation that ends their question.
LONGEST_SHARED_START = 40
# Two neighbouring columns were put to the same people if this share of those who saw either saw both.
SAME_AUDIENCE = 0.75


def is_wording(text: str) -> bool:
    """Whether a text is long enough to be the wording of a question."""
    return len(text) > LONGEST_NAME


def are_numbered(items: Sequence[str]) -> bool:
    """Whether some items differ by a number at most."""
    return len({re.sub(r"\d+|\{.*\}", "", item) for item in items} - {""}) <= 1


@dataclass(frozen=True, eq=False)
class Run:
    """Neighbouring columns that may be one question, with how each reads alone. If `sure`, the file says so."""

    columns: list[Column]
    readings: Mapping[int, Question]
    sheet: Sheet
    sure: bool

    def __len__(self) -> int:
        return len(self.columns)

    @cached_property
    def used(self) -> list[Column]:
        """The columns that hold something."""
        return [column for column in self.columns if column.tally]

    @property
    def has_lists(self) -> bool:
        """Whether some column joins several options in a cell."""
        return any(self.readings[column.number].separator for column in self.columns)

    @property
    def has_plain_no(self) -> bool:
        return any(is_no(answer) for column in self.columns for answer in column.tally)

    def says(self, cue: re.Pattern[str]) -> bool:
        """Whether any column's name or wording holds a cue."""
        return any(cues.says(cue, column) for column in self.columns)

    def question(self, kind: Kind, reason: str) -> Question:
        """The columns as one question, with an item for each."""
        wording, items = self._wording_and_items
        return Question("", tuple(column.number for column in self.columns), kind, wording, items=items, reason=reason)

    def by_audience(self) -> list["Run"]:
        """The stretches that were put to the same people. A question that the file marks as one stays one."""
        if self.sure:
            return [self]
        stretches, before = [list[Column]()], None
        for column in self.columns:
            shown = was_shown(column) if column.tally else before
            if (
                before is not None
                and shown is not None
                and (shown & before).sum() < SAME_AUDIENCE * (shown | before).sum()
            ):
                stretches.append([])
            stretches[-1].append(column)
            before = shown
        return [replace(self, columns=columns) for columns in stretches]

    @cached_property
    def _wording_and_items(self) -> tuple[str, tuple[str, ...]]:
        wording, items = wording_and_items(self.columns)
        return wording, tuple(distinct([item or f"{place}" for place, item in enumerate(items, 1)], fold))


def _stated(column: Column) -> str | None:
    return column.group or None


def _bracketed(column: Column) -> str | None:
    found = _BRACKETED.fullmatch(column.title) or _BRACKETED.fullmatch(column.header)
    # An empty stem is a stem too: Google Forms allows a grid with no title.
    return found and f"[{re.sub(r'^[A-Za-z0-9]+.[A-Za-z0-9]+]. ', '', found[1])}"


def name_stem(name: str) -> str | None:
    """ "q5" for "q5_1", "q5a" and "q5r1"; but "Q1" and "v_2" are whole names. A wave's suffix is passed over."""
    name = re.sub(r"(?i)(?<=.{3})_w\d+$|_part(?=_\d)", "", name)
    if boxed := re.fullmatch(r"(\w+_\w+)[./][^\W\d]\w*", name):
        return boxed[1]  # both parts of "why_not.too_far" hold underscores
    found = re.match(r"([^_]+(?=_)|\w+(?=\.[^\W\d]))[._]", name) if " " in name else _SUFFIX.fullmatch(name)
    if not found or re.fullmatch(r"(?i)[a-z]{1,2}|qid|var|col|column|question|frage", found[1]):
        return None
    return found[1]


def _named(column: Column) -> str | None:
    return name_stem(column.header)


def _prefixed(column: Column) -> str | None:
    """The name up to its first underscore, for "source_word_of_mouth" beside "source_tv"."""
    stem, mark, _ = column.header.partition("_")
    return stem if mark and len(stem) > 2 and " " not in column.header else None


def without_name(column: Column) -> str:
    """A label without the column's name before it."""
    if column.wording in ("", column.header):
        return column.title
    # "Q.A14a" for qa14a, and "Q15.1" for Q1501.
    name = r"\.?".join("0?" if letter == "0" else re.escape(letter) for letter in column.header)
    return re.sub(rf"(?i)^{name}\b", "", column.title).lstrip(_EDGE)


def _opening(column: Column) -> str | None:
    text = without_name(column)
    breaks = [found for found in _BREAK.finditer(text) if found.start() > 1 and found.end() < len(text)]
    return text[: breaks[0].start()] if breaks else None


def _closing(column: Column) -> str | None:
    text = re.sub(r"\.\d+$", "", column.title)
    breaks = [found for found in re.finditer(r"\s[-–|]\s|:\s*|\s\(|\]\s", text) if is_wording(text[found.end() :])]
    # A colon with no space after it is the platform's, as in Alchemer's "option:question".
    breaks.sort(key=lambda found: found[0] != ":")
    return text[breaks[0].end() :] if breaks else None


def _self_named(column: Column) -> str | None:
    """A box whose cells repeat its header or the end of it, or say "checked", needs no shared name."""
    answers = [answer for answer in (*column.tally, *column.labels.values()) if not is_non_answer(answer)]
    answers = [answer for answer in answers if answer not in column.non_answers and not is_missing_code(answer)]
    if answers and all(map(is_box_mark, answers)):
        return f"ticks of {column.filled.sum()}"
    if len(column.tally) != 1 or not answers or is_yes(answers[0]) or is_no(answers[0]):
        return None
    stem, named, rest = fold(column.title).rpartition(fold(answers[0]) or answers[0])
    return f"repeats {stem}" if named and (is_wording(stem) or not (stem or rest)) else None


def _numbered_box(column: Column) -> str | None:
    """The number before a box whose cells repeat the rest of its header, as "3. Python" holds "Python"."""
    found = _AFTER_A_NUMBER.fullmatch(column.title)
    return found[1] if found and all(fold(cell) == fold(found[2]) for cell in column.tally) else None


# With these, the file or its platform marks the columns as parts of one question.
SURE_KEYS = (_stated, _bracketed)
# In order of trust.
KEYS = (*SURE_KEYS, _named, _numbered_box, _closing, _opening, _prefixed, _self_named)


def runs(columns: Sequence[Column], key: Callable[[Column], str | None], taken: set[int]) -> list[list[Column]]:
    """The runs of two or more columns that share a key, and are not taken."""
    keys = {column.number: None if column.number in taken else key(column) for column in columns}
    if key is _named:
        _lend_stems([column for column in columns if column.number not in taken], keys)
    if key is _self_named:
        # Nothing but their places ties these boxes together, so any column between two of them parts them.
        keys = {number: value and f"{value} {number - place}" for place, (number, value) in enumerate(keys.items())}
    if key is _stated:
        # A stated question's columns may take turns with another's, as those of two scales for each item do.
        firsts = {column.group: column.number for column in reversed(columns) if column.sure and column.group}
        columns = sorted(columns, key=lambda column: firsts.get(column.group, column.number))
    grouped = itertools.groupby(columns, lambda column: keys[column.number])
    return [run for value, members in grouped if len(run := list(members)) > 1 and value]


def _lend_stems(columns: Sequence[Column], stems: dict[int, str | None]) -> None:
    """Give "q5_word_of_mouth" the stem of its neighbour "q5_tv", since no other column shares its own."""
    uses = Counter(stems.values())
    for neighbour, column in (*itertools.pairwise(columns), *itertools.pairwise(columns[::-1])):
        stem, longer = stems[neighbour.number], stems[column.number]
        if stem and longer and uses[longer] == 1 and longer.startswith((f"{stem}_", f"{stem}.")):
            stems[column.number] = stem


def common_start(texts: Sequence[str]) -> str:
    """What all the texts start with."""
    return os.path.commonprefix(texts)  # noqa: RUF071 (these are not paths)


def _parted_at_a_dash(texts: Sequence[str]) -> tuple[str, list[str]] | None:
    """The question and the items, where the labels do not repeat it alike: it is cut short, or stands only once."""
    items, _, tails = zip(*(text.partition(" - ") for text in texts), strict=True)
    wording = max(tails, key=len)
    if not any(tails[1:]):  # only the first label gives the question, before its item
        is_stem = tails[0] and texts[2:] and is_wording(items[0]) and not is_wording(common_start(texts))
        return (items[0], [tails[0], *items[1:]]) if is_stem else None
    cut = len(set(tails)) > 1 and all(wording.startswith(tail) for tail in tails)
    return (wording, list(items)) if cut and is_wording(wording) and len(set(items)) == len(items) else None


def wording_and_items(columns: Sequence[Column]) -> tuple[str, list[str]]:
    """What the columns' wording has in common, and what is left of each."""
    if all(column.item for column in columns):
        return columns[0].title, [column.item for column in columns]
    bracketed = [found for column in columns if (found := _BRACKETED.fullmatch(column.title))]
    # Where the brackets repeat, what comes before them tells the items apart.
    if len(bracketed) == len(columns) and (
        len({found[2] for found in bracketed}) == len(columns) or len({found[1] for found in bracketed}) == 1
    ):
        return bracketed[0][1], [found[2] for found in bracketed]
    texts = [without_name(column) for column in columns]
    # Each item's own number in the questionnaire would hide the wording that they share.
    if len({text.partition(" ")[0] for text in texts}) > 1 and all(column.wording for column in columns):
        bare = [unnumbered(text, column.header) for text, column in zip(texts, columns, strict=True)]
        texts = bare if is_wording(common_start(bare)) and len(set(bare)) == len(bare) else texts
    leading = [found for column in columns if (found := _ITEM_FIRST.match(column.title))]
    if len(leading) == len(columns) and len({found[1] for found in leading}) > 1:
        return max((found[2] for found in leading), key=len), [found[1] for found in leading]
    opening = [found for text in texts if (found := _ITEM_IN_PARENTHESES.fullmatch(text))]
    if len(opening) == len(texts) == len({found[1] for found in opening}) > 1:
        wordings = [found[2] for found in opening]
        if all(map(max(wordings, key=len).startswith, wordings)) and is_wording(min(wordings, key=len)):
            return max(wordings, key=len), [found[1] for found in opening]
    if parted := _parted_at_a_dash(texts):
        return parted
    if len(set(texts)) == 1:
        # The labels were cut off before the items began.
        return texts[0], [""] * len(texts)
    start = common_start(texts)
    end = common_start([text[len(start) :][::-1] for text in texts])[::-1]
    # Cut at punctuation where there is some, so that items keep the first words they happen to share.
    cuts = [
        found.end()
        for found in re.finditer(rf"{_BREAK.pattern}|(?<!\b[UV]d)\.\s|(?<=[^\W\d]{4})>", start)
        if len(start) - found.end() < LONGEST_SHARED_START
    ]
    cuts = (
        cuts
        or [found.end() for found in re.finditer(r"[_.]|(?<=.{20})\s", start)]
        or [len(start) * (" " not in texts[0])]
    )
    start = start[: cuts[-1]]
    tail = re.search(r"\s[-–|]\s|:|\s\(|_", end)
    end = end[tail.start() :] if tail else ""
    items = [text[len(start) : len(text) - len(end)].strip(_EDGE.replace("()", "")) for text in texts]
    items = [item + "]" * (item.count("[") > item.count("]")) for item in items]
    if all(item.startswith("(") and item.endswith(")") for item in items):
        items = [item[1:-1] for item in items]
    return max(start, end if " " in end else "", key=len).strip(_EDGE.replace("()", "")), items
