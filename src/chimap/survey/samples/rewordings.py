"""Columns that were kept apart, but may be one question in other words. Only the user can say that they are."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from chimap.lexicon import fold
from chimap.survey.samples import by_name
from chimap.survey.sheet import Column
from chimap.variables import Kind

# The share of two wordings that must agree, and of the answers given in each that the other must have too.
_ALIKE, _SHARED = 0.5, 0.8
_MOST_OPTIONS, _FEWEST_SHARED = 30, 3


class Rewording(NamedTuple):
    """Two columns of the whole by their numbers, and each file's header for them, as `same` takes it."""

    columns: tuple[int, int]
    headers: tuple[str, ...]


def reworded(parts: Sequence[Mapping[int, Column]], n_files: int) -> list[Rewording]:
    """The columns that no file has both of, that answer much alike, and that read more alike than any other."""
    lone = {place: next(iter(part.values())) for place, part in enumerate(parts) if len(part) < n_files}
    lone = {place: column for place, column in lone.items() if column.kind is not Kind.IGNORED and _is_closed(column)}
    wording = {place: by_name.wording_of(column) for place, column in lone.items()}
    vocabulary = {place: set(terms) for place, terms in wording.items()}
    scored = []
    for first, second in combinations((place for place in lone if wording[place]), 2):
        shared = 2 * len(vocabulary[first] & vocabulary[second]) / (len(vocabulary[first]) + len(vocabulary[second]))
        if shared > _ALIKE and parts[first].keys().isdisjoint(parts[second]):
            texts, columns = (wording[first], wording[second]), (lone[first], lone[second])
            if _share_answers(*columns) if texts[0] == texts[1] else _read_alike(*texts) and _answer_alike(*columns):
                scored.append((-by_name.likeness(*texts), first, second))
    found, taken = [], set[int]()
    for _, first, second in sorted(scored):
        if taken.isdisjoint((first, second)):
            both = {**parts[first], **parts[second]}
            headers = tuple(both[file].header if file in both else "" for file in range(n_files))
            found.append(Rewording((first + 1, second + 1), headers))
            taken |= {first, second}
    return sorted(found)


def _is_closed(column: Column) -> bool:
    return bool(column.tally) and (bool(column.labels) or len(column.tally) <= _MOST_OPTIONS)


def _read_alike(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """A word that two short labels do not share, or a number, is what tells two items apart."""
    numbers = [{word for word in side if word.isdecimal()} for side in (ours, theirs)]
    is_close = len({*ours} & {*theirs}) >= _FEWEST_SHARED and by_name.likeness(ours, theirs) > _ALIKE
    return is_close and not (numbers[0] - numbers[1] and numbers[1] - numbers[0])


def _share_answers(*columns: Column) -> bool:
    """Under one wording: whether most answers have the same words, or all the same codes."""
    ours, theirs = ({fold(answer) for answer in column.tally} for column in columns)
    codes = [{column.codes.get(answer) for answer in by_name.offered(column)} for column in columns]
    return 2 * len(ours & theirs) > max(len(ours), len(theirs)) or (bool(codes[0]) and codes[0] == codes[1])


def _answer_alike(*columns: Column) -> bool:
    if not all(column.labels for column in columns):
        shared = set.intersection(*({fold(answer) for answer in column.tally} for column in columns))
        given = [sum(n for answer, n in c.tally.items() if fold(answer) in shared) / c.tally.total() for c in columns]
        if min(given) < _SHARED:
            return False
    return by_name.answers_agree(*columns)
