"""What a file's codes mean that no one column shows, but the whole file does."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from chimap.lexicon import coded_apart, is_non_answer, is_none_of_these, is_other, leading_number, plain
from chimap.lexicon.amounts import is_amount
from chimap.lexicon.vocabulary import words
from chimap.survey.detect.later_mentions import with_later_mentions_labelled
from chimap.survey.detect.letters import without_letter_codes
from chimap.survey.sheet import Column, Sheet

FEWEST_LISTS = 3
"""A label is the file's own convention if so many different lists of options share it."""
FEWEST_SKIPPERS = 20
"""Fewer people may all give one reply to several questions."""
MOST_SLIPS, TICKS_A_SLIP, MOST_TICKED = 3, 10, 0.95
_PREFIX = re.compile(r"[A-Z][A-Z\d_]+-")


def with_conventions(sheet: Sheet) -> Sheet:
    """The sheet, as its own habits of coding show that it is meant."""
    if not sheet.labelled:
        return sheet
    sheet = _with_shared_non_answers(_without_blanks(without_letter_codes(_without_prefixes(sheet))))
    return with_later_mentions_labelled(_with_skips(_without_slips(sheet)))


def _lists(sheet: Sheet) -> list[Column]:
    """One column for each different set of labels."""
    return list({tuple(column.labels.items()): column for column in sheet.columns if column.labels}.values())


def _prefix(column: Column) -> str:
    """The code that most of a column's labels start with, as "P8-" in "P8-Approve"."""
    starts = Counter(found[0] for label in column.labels.values() if (found := _PREFIX.match(label)))
    return next((start for start, count in starts.items() if count > max(1, len(column.labels) / 2)), "")


def _without_prefixes(sheet: Sheet) -> Sheet:
    """Some makers put each question's name before its labels, which hides what they say."""
    if len({*map(_prefix, _lists(sheet))} - {""}) < FEWEST_LISTS:
        return sheet

    def bare(column: Column, prefix: str) -> Column:
        def cut(label: str) -> str:
            return label.removeprefix(prefix).strip() or label

        labels = {code: cut(label) for code, label in column.labels.items()}
        return replace(column, labels=labels, missing=frozenset(map(cut, column.missing)))

    return sheet.changing(bare(column, prefix) for column in sheet.columns if (prefix := _prefix(column)))


def _without_blanks(sheet: Sheet) -> Sheet:
    """The label "Blanco" is a colour or a vote in one question, and a blank where most questions have it."""
    labelled = [column for column in sheet.columns if column.labels]
    uses = Counter(label for column in labelled for label in column.labels.values())
    common = {label for label, count in uses.items() if 2 * count > len(labelled)}
    blanks = {label for label in common if words("answers.blank").fullmatch(plain(label))}
    if not blanks or sum(not blanks.isdisjoint(column.labels.values()) for column in _lists(sheet)) < FEWEST_LISTS:
        return sheet

    def emptied(column: Column) -> Column:
        labels = {code: label for code, label in column.labels.items() if label not in blanks}
        return replace(column.without(column.holds(blanks.__contains__)), absent=column.absent, labels=labels)

    return sheet.changing(emptied(column) for column in labelled if not blanks.isdisjoint(column.labels.values()))


def _without_slips(sheet: Sheet) -> Sheet:
    """Where ticks are keyed in as 1s among blanks, a rare other digit is a slip. It would make the 1s 99%."""
    bare = [column for column in sheet.columns if not column.labels and len(column.cells.distinct) <= 1 + MOST_SLIPS]
    ticked = [column for column in bare if column.tally["1"] and column.filled.mean() < MOST_TICKED]
    if sum(len(column.tally) == 1 for column in ticked) < FEWEST_LISTS:
        return sheet
    slips = {column.number: column.tally.total() - column.tally["1"] for column in ticked}
    slipped = (c for c in ticked if 0 < slips[c.number] <= min(MOST_SLIPS, c.tally["1"] / TICKS_A_SLIP))
    return sheet.changing(replace(column, blanks=frozenset(column.tally) - {"1"}) for column in slipped)


def _with_shared_non_answers(sheet: Sheet) -> Sheet:
    """A negative code that is a non-answer in several lists is one wherever it has that label."""

    def negative(column: Column) -> set[str]:
        return {label for code, label in column.labels.items() if code.startswith("-")}

    uses = Counter(
        label for column in _lists(sheet) if (held := negative(column)) for label in held & column.non_answers
    )
    shared = {label for label, count in uses.items() if count >= FEWEST_LISTS}
    found = ((column, negative(column) & shared) for column in sheet.columns if shared)
    return sheet.changing(replace(c, missing=c.missing | held) for c, held in found if held - c.missing)


def _with_skips(sheet: Sheet) -> Sheet:
    """A code that the very same people have in several questions is their route, whatever its words."""
    holders = defaultdict[tuple[str, bytes], list[Column]](list)
    for column in sheet.columns:
        for label in _possible_skips(column):
            holders[label, column.holds(label.__eq__).tobytes()].append(column)
    skips = frozenset(label for (label, _), columns in holders.items() if _is_route(label, columns))
    found = ((column, skips & (column.missing | _possible_skips(column, 0))) for column in sheet.columns if skips)
    return sheet.changing(replace(column, skips=held, missing=column.missing | held) for column, held in found if held)


def _possible_skips(column: Column, fewest: int = FEWEST_SKIPPERS) -> set[str]:
    """The unknown labels that are declared missing, or coded away from the answers."""
    apart = coded_apart(column.codes) if column.labels else set()
    labels = (label for label in column.labels.values() if label in column.missing or label in apart)
    unknown = (label for label in labels if not (is_non_answer(label) or is_none_of_these(label)))
    common = (label for label in unknown if column.tally[label] >= fewest)
    return {label for label in common if label in column.missing or not _is_shared_view(label)}


def _is_shared_view(label: str) -> bool:
    """Whoever has not heard of left and right says so of every party."""
    is_number = leading_number(label) is not None or is_amount(label)
    return is_number or is_other(label) or bool(words("answers.stance").search(plain(label)))


def _is_route(label: str, columns: list[Column]) -> bool:
    """Whether enough different questions have a label. Recodes of one question share their "Did not vote" too."""
    if all(label in column.missing for column in columns):
        return len({tuple(column.labels.items()) for column in columns}) >= FEWEST_LISTS
    fullest = max(columns, key=lambda column: len(column.cells.distinct))

    def follows(column: Column) -> bool:
        pairs = np.unique(np.stack([fullest.cells.codes, column.cells.codes]), axis=1)
        return pairs.shape[1] == len(np.unique(pairs[0]))

    return len(columns) >= FEWEST_LISTS and not all(map(follows, columns))
