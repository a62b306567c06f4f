"""A question's cells turned into answers, by its reading alone."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from chimap.lexicon import (
    fold,
    is_denial,
    is_never,
    is_no,
    is_non_answer,
    is_none_of_these,
    is_not_asked,
    is_reserved_code,
    is_unanswered,
    leading_number,
    non_answers_among,
    plain,
)
from chimap.lexicon.vocabulary import words
from chimap.survey.cells import Codes, Floats, Mask, look_up
from chimap.survey.precedents import Precedents
from chimap.survey.sheet import Column
from chimap.variables.answers import MOST_SKIPPED
from chimap.variables.question import WRITE_IN, Kind, Question

# What a respondent gave, in rising order. NOTHING is an entry such as "not applicable", or no box ticked.
BLANK, NOTHING, NON_ANSWER, ANSWER = range(4)
_MOST_SLIPS = 0.01


@lru_cache(maxsize=64)
def _splitter(separator: str, among_codes: bool) -> re.Pattern[str]:
    # Platforms that join by a bare comma leave the space after a comma that is part of an option; "$5,000" stays whole.
    bare = "," if among_codes else r"(?!(?<=\d),\d{3}(?!\d)),(?!\s)"
    return re.compile({",": bare, ", ": r",(?:\s|$)"}.get(separator) or re.escape(separator))


def split(cell: str, separator: str) -> list[str]:
    """A cell's pieces. It may be a list as JSON or Python writes one."""
    if separator and cell.startswith(('["', "['", "[]")) and cell.endswith("]"):
        return [quoted[1:-1] for quoted in re.findall(r"\"[^\"]+\"|'[^']+'", cell)]
    pieces = _splitter(separator, cell.replace(",", "").isdecimal()).split(cell) if separator else [cell]
    return [piece.strip() for piece in pieces if piece.strip()]


class Coder:
    """Names the answers in one question's cells, and numbers them: the options first, then any others."""

    def __init__(self, question: Question) -> None:
        self.question = question
        known = (*question.non_answers, *question.options)
        self._names = {fold(option): option for option in known}
        self._names |= {fold(cell): self._names.get(fold(answer), answer) for cell, answer in question.recode}
        self._longest = max((len(split(name, question.separator)) for name in self._names), default=1)
        self._positions = {option: position for position, option in enumerate(dict.fromkeys(question.options))}

    @property
    def categories(self) -> list[str]:
        """The options, then the other answers met so far."""
        return list(self._positions)

    def name(self, cell: str) -> str:
        """The answer that a whole cell stands for."""
        unknown = self._names.get(WRITE_IN, WRITE_IN) if self.question.write_ins else cell
        return cell and self._names.setdefault(fold(cell), unknown)

    def names(self, cell: str) -> list[str]:
        """The answers joined in a cell. The longest known option wins, since options may hold the separator."""
        separator = self.question.separator
        pieces, found, start = split(cell, separator), [], 0
        while start < len(pieces):
            stops = range(min(len(pieces), start + self._longest), start + 1, -1)
            stop = next((s for s in stops if fold(separator.join(pieces[start:s])) in self._names), start + 1)
            found.append(self.name(separator.join(pieces[start:stop])))
            start = stop
        return [name for name in found if name]

    def codes(self, column: Column) -> Codes:
        """Each respondent's answer in a column."""
        names = [self.name(cell) for cell in column.answers]
        if set(names) - {"", *self._positions}:
            for name in sorted(
                {name for name, count in zip(names, column.cells.counts, strict=True) if count and name}
            ):
                self._positions.setdefault(name, len(self._positions))
        smallest = np.min_scalar_type(-len(self._positions) - 2)
        table = np.array([self._positions.get(name, -1) for name in names], dtype=smallest)
        return look_up(table, column.cells.codes, -1)


def choices(question: Question, columns: Sequence[Column]) -> list[pd.Categorical]:
    """The answer to a single question, or to each item of a grid."""
    coder = Coder(question)
    if len(columns) > 1 and not question.is_battery:
        boxes = ticks(question, columns)
        chosen = np.where(boxes.any(axis=1), boxes.to_numpy().argmax(axis=1), -1)
        dtype = pd.CategoricalDtype(boxes.columns, ordered=question.kind is Kind.SCALE)
        return [pd.Categorical.from_codes(chosen, dtype=dtype)]
    codes = [coder.codes(column) for column in columns]
    dtype = _dtype(tuple(coder.categories), question.kind is Kind.SCALE)
    return [pd.Categorical.from_codes(part, dtype=dtype, validate=False) for part in codes]


@lru_cache(64)
def _dtype(categories: tuple[str, ...], ordered: bool) -> pd.CategoricalDtype:
    """Many questions share their options, and pandas is slow to check them."""
    return pd.CategoricalDtype(pd.Index(categories, dtype="str"), ordered=ordered)


def says_nothing(answer: str, column: Column) -> bool:
    """Whether a cell of a list or a box is a non-answer: declared, worded, or coded as one."""
    return (
        answer in column.non_answers
        or is_non_answer(answer)
        or is_reserved_code(answer)
        or bool(re.fullmatch(r"-\d+", answer))
        or _is_slip(answer, column)
    )


def _is_slip(answer: str, column: Column) -> bool:
    """Whether a cell is a rare value without a label, such as 22 where 1 is yes and 2 is no."""
    labels = column.labels.values()
    is_rare = len(labels) == 2 and answer not in labels and column.usual[answer] <= _MOST_SLIPS * column.usual.total()
    return is_rare and any(map(is_no, labels))


def is_blank_code(answer: str, column: Column) -> bool:
    """Whether a non-answer is a bare code that seems no reply: negative, declared missing, or too common for one."""
    is_common = answer.isdecimal() and column.usual[answer] > MOST_SKIPPED * column.usual.total()
    is_declared = answer in column.missing and re.fullmatch(r"\d+|[a-z]", answer)  # Stata's .a to .z
    return is_common or bool(is_declared or re.fullmatch(r"-\d+", answer))


def reserved_codes(column: Column) -> list[str]:
    """The codes such as 99 in a box's column. One that is all it holds is its tick."""
    return [answer for answer in column.tally if is_reserved_code(answer)] if len(column.tally) > 1 else []


def was_shown(column: Column) -> Mask:
    """The rows that are neither blank nor coded as not asked."""
    return column.holds(lambda answer: not column.is_inapplicable(answer))


def declined(column: Column) -> Mask:
    """The rows whose label is a "don't know" or a refusal."""
    labels = {a for a in column.non_answers if is_non_answer(a) and not (is_not_asked(a) or is_unanswered(a))}
    return column.holds(lambda answer: answer in labels)


def _box(question: Question, column: Column, item: str) -> Codes:
    """What each respondent gave in a column that stands for one option."""
    recode = {fold(cell): answer for cell, answer in question.recode}

    def given(cell: str) -> int:
        cell = recode.get(fold(cell), cell)
        if not cell or fold(cell) == fold(item):
            return ANSWER if cell else BLANK
        if cell == "0" and column.labels and any(answer != "0" and is_no(answer) for answer in column.usual):
            return BLANK  # the file has another code for no
        if is_no(cell):
            return NOTHING
        if _is_slip(cell, column) and not is_non_answer(cell):
            return BLANK
        if says_nothing(cell, column) and not (is_reserved_code(cell) and len(column.usual) == 1):
            # A box has no row for its non-answers, so a bare code would pass for a no. Left out, it is named.
            if cell.lstrip("-").isdecimal() or column.is_inapplicable(cell) or is_unanswered(cell):
                return BLANK
            # "None" or "With no one", in every box, is a no to each.
            return NOTHING if is_denial(cell) and not non_answers_among([cell]) else NON_ANSWER
        return ANSWER

    return look_up(np.array([given(cell) for cell in column.answers], dtype=np.int8), column.cells.codes, BLANK)


def ticks(question: Question, columns: Sequence[Column]) -> pd.DataFrame:
    """Respondents by options, True where ticked."""
    return pd.DataFrame(ticked(question, columns), index=pd.RangeIndex(len(columns[0].cells.codes)), dtype=bool)


def ticked(question: Question, columns: Sequence[Column]) -> dict[str, Mask]:
    """Who ticked each option."""
    coder = Coder(question)
    boxes = {option: np.zeros(len(columns[0].cells.codes), dtype=bool) for option in question.options}
    for column, item in zip(columns, question.items or [None] * len(columns), strict=True):
        found: dict[str, Mask] = {}
        if item:
            found[coder.name(item)] = _box(question, column, item) == ANSWER
        elif item is None:
            holders: dict[str, list[int]] = {}
            for index in np.flatnonzero(column.cells.counts).tolist():
                for name in coder.names(column.answers[index]):
                    holders.setdefault(name, []).append(index)
            for name in sorted(holders):
                table = np.zeros(len(column.answers), dtype=bool)
                table[holders[name]] = True
                found[name] = look_up(table, column.cells.codes, False)
        for name, rows in found.items():
            boxes[name] = boxes.get(name, False) | rows
    boxes.pop("", None)
    if question.holds_mentions:
        # After a real mention, "None" and "Don't know" only say that there is no other.
        silent = [a for a in boxes if a in question.non_answers or _is_none(a)]
        mentioned = np.any([boxes[name] for name in boxes if name not in silent], axis=0)
        boxes |= {name: boxes[name] & ~mentioned for name in silent}
        # And after "Don't know", a later mention is "not asked".
        unasked = list(filter(is_not_asked, silent))
        replied = np.any([boxes[name] for name in boxes if name not in unasked], axis=0)
        boxes |= {name: boxes[name] & ~replied for name in unasked}
    return boxes


def _is_none(answer: str) -> bool:
    return is_none_of_these(answer) and not is_never(answer)


def withheld_boxes(question: Question, columns: Sequence[Column], precedents: Precedents) -> dict[str, Mask]:
    """For each box whose column writes a no, who has neither that nor a tick: it was not shown to them."""
    coder, withheld = Coder(question), {}
    boxes = {item: _box(question, column, item) for column, item in zip(columns, question.items, strict=False) if item}
    # LimeSurvey blanks the other boxes when an exclusive one is ticked. That is a no to each.
    alone = sum(cells != BLANK for cells in boxes.values()) == 1
    exclusive = [item for item, cells in boxes.items() if np.array_equal(cells == ANSWER, alone & (cells != BLANK))]
    exclusive = precedents.decide(("exclusive", question.name), exclusive)
    denied = np.any([boxes[item] == ANSWER for item in exclusive], axis=0)
    for column, item in zip(columns, question.items, strict=False):
        if item and precedents.decide(("writes no", question.name, item), (boxes[item] == NOTHING).any()):
            withheld[coder.name(item)] = (boxes[item] == BLANK) & ~denied
        elif item and column.absent is not None:
            withheld[coder.name(item)] = column.absent
    return withheld


def numbers(question: Question, column: Column) -> Floats:
    """Each respondent's quantity; NaN for blanks and non-answers."""
    table = np.where(np.isfinite(column.numbers), column.numbers, np.nan)
    if question.non_answers or question.recode or column.labels:
        coder = Coder(question)
        for index, cell in enumerate(column.answers):
            name = coder.name(cell)
            if name in question.non_answers:
                table[index] = np.nan
            elif fold(cell) != fold(name) or name.isdecimal():
                table[index] = np.nan if (number := leading_number(name)) is None else number
    return look_up(table, column.cells.codes, np.nan)


def ranks(question: Question, columns: Sequence[Column]) -> pd.DataFrame:
    """Respondents by things ranked; 1 is first."""
    coder = Coder(question)
    size = len(columns[0].cells.codes)
    ranked = {option: np.full(size, np.nan) for option in question.options}
    for place, column in enumerate(columns, 1):
        if question.items:
            if item := question.items[place - 1]:
                names = [coder.name(cell) for cell in column.answers]
                table = np.array([None if n in question.non_answers else leading_number(n) for n in names], dtype=float)
                ranked[item] = look_up(np.where(table > 0, table, np.nan), column.cells.codes, np.nan)
            continue
        tables: dict[str, Floats] = {}
        for index, cell in enumerate(column.answers):
            for offset, name in enumerate(coder.names(cell)):
                # After a real choice, "None of these" only says that there is no other.
                if name not in question.non_answers and (place == 1 or not _is_none(name)):
                    tables.setdefault(name, np.full(len(column.answers), np.nan))[index] = place + offset
        for name, table in tables.items():
            ranked[name] = np.fmin(ranked.get(name, np.nan), look_up(table, column.cells.codes, np.nan))
    return pd.DataFrame(ranked, index=pd.RangeIndex(size))


def texts(question: Question, columns: Sequence[Column]) -> pd.DataFrame:
    """The cells as they were typed, one column per box."""
    blank = {"", *(question.non_answers if question.kind is Kind.TEXT else ())}
    boxes = []
    for column in columns:
        distinct = pd.array([None if answer in blank else answer for answer in column.answers], dtype="str")
        boxes.append(pd.Series(distinct.take(column.cells.codes, allow_fill=True)))
    names = question.items if len(boxes) > 1 else [question.name]
    names = names if len(names) == len(boxes) else ()
    return pd.concat(boxes, axis=1, keys=names or question.columns)


def typed(question: Question, columns: Sequence[Column]) -> Counter[str]:
    """The count of each answer and spelling in a reading, but of the file's own labels, steps and boxes."""
    if question.is_spread:
        return Counter()
    offered = {label for column in columns for label in (*column.labels.values(), *column.order)}
    # The labels of a column "Ethnic group - Other" are write-ins that were given codes.
    is_other = words("roles.other").fullmatch(plain(question.wording.partition(" - ")[2]))
    offered = set() if is_other and question.kind is Kind.SINGLE and len(question.valid_options) > 2 else offered
    offered |= {answer for cell, answer in question.recode if cell in offered}
    offered |= set(question.valid_options if question.kind in (Kind.SCALE, Kind.RANKING) else ())
    listed = {*question.options, *question.non_answers, *(cell for cell, _ in question.recode)}
    # Only a closed question keeps the answers that its reading does not list.
    is_closed = question.kind in (Kind.SINGLE, Kind.SCALE, Kind.MULTIPLE, Kind.RANKING)
    coder, counts = Coder(question), Counter[str]()
    for column in columns if is_closed or listed else ():
        for cell, count in column.tally.items():
            spellings = {*coder.names(cell), *split(cell, question.separator)}
            counts.update(dict.fromkeys((spellings if is_closed else spellings & listed) - offered, count))
    return counts


def given(question: Question, columns: Sequence[Column]) -> Codes:
    """The most that each respondent gave to a question: BLANK, NOTHING, NON_ANSWER or ANSWER."""
    most = np.zeros(len(columns[0].cells.codes), dtype=np.int8)
    coder, spread = Coder(question), question.is_spread

    def worth(answer: str) -> int:
        if answer not in question.non_answers:
            return ANSWER if answer else BLANK
        return NOTHING if any(column.is_inapplicable(answer) for column in columns) else NON_ANSWER

    for place, column in enumerate(columns):
        if spread and not question.items[place]:
            continue
        if spread:
            part = _box(question, column, question.items[place])
            part[part == ANSWER] = worth(question.items[place])
        elif question.non_answers or question.recode:
            table = [max(map(worth, coder.names(cell)), default=BLANK) for cell in column.answers]
            part = look_up(np.array(table, dtype=np.int8), column.cells.codes, BLANK)
        else:
            part = column.filled * np.int8(ANSWER)
        np.maximum(most, part, out=most)
    return most
