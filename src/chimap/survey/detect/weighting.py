"""The columns that hold weights, the one to use, and what is unsure in that choice."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from chimap.errors import listing
from chimap.lexicon.countries import is_country
from chimap.lexicon.vocabulary import words
from chimap.survey.cells import Codes, Floats, Mask, look_up
from chimap.survey.coding import was_shown
from chimap.survey.detect import cues
from chimap.survey.detect.design import MOST_CELLS, is_named_as, with_role
from chimap.survey.detect.rules import Strength
from chimap.survey.sheet import Column
from chimap.variables.question import Kind, Question, Role

SCALED_WITHIN = 2
"""Weights that were scaled to average 1 still do within this factor, in any part of the sample."""
EXACTLY_SCALED_WITHIN = 0.05
ROUNDED_WITHIN = 0.002
"""How near to 1 the mean of "Parcel weight" must be, if its values are rounded as a measure's are."""
UNROUNDED_WITHIN = 0.0001
"""The same, if they are unrounded and all differ; and for a column whose name says nothing."""
OF_ITS_ERROR = 0.02
"""Or within this share of its standard error, which a measure of about 1 comes to once in sixty."""
SHARED_VALUES = 0.95
"""People of one age, sex and place share a weight, so weights have fewer values than this for each person."""
FEWEST_WEIGHTS = 8
"""With fewer values, a column of no known name may average 1 because it codes a balanced design."""
UNEVEN_SPREAD = 0.35
"""People's own weights vary by less than this share of their mean."""
HEAVIER_THAN_PEOPLE = 300
_ROWS_COMPARED, _MOST_COMPARED, _ROUNDING = 500, 8, 0.01


def weight_evidence(column: Column) -> Strength | None:
    """How surely a column holds sampling weights. The less its name says, the more its values must."""
    names = [name for name in map(cues.words_of, (column.header, column.wording)) if name]
    text = " ".join(names)
    is_stated = any(map(words("roles.sampling_weight").search, names))
    is_named = is_stated or _is_named_weight(text)
    if not is_named and (len(column.cells.distinct) < FEWEST_WEIGHTS or not (column.numbers % 1 > 0).any()):
        return None
    if "?" in column.title or words("roles.measure").search(text) or not _holds_amounts(column):
        return None
    held = np.isfinite(column.numbers) & (column.cells.counts > 0) & column.valid
    if (column.numbers[held] % 1).any():
        held &= column.numbers > 0  # a weight is 0 for those of another wave
    numbers, counts = column.numbers[held], column.cells.counts[held]
    mean = np.average(numbers, weights=counts)
    is_bare = any(words("roles.weight").fullmatch(words("roles.weight_qualifier").sub("", n).strip()) for n in names)
    is_precise = not np.allclose(numbers, numbers.round(2), rtol=np.finfo(np.float32).eps)
    are_shared = len(numbers) < SHARED_VALUES * counts.sum()
    if not is_named:
        if is_precise and are_shared and abs(mean - 1) < UNROUNDED_WITHIN:
            return Strength.LIKELY
        return Strength.WEAK if abs(mean - 1) < (EXACTLY_SCALED_WITHIN if is_precise else ROUNDED_WITHIN) else None
    # "Parcel weight" may be a measure; "rim_wt" is none, whatever its label.
    may_be_measure = all(re.search("[aeiou]", word) for word in words("roles.weight").findall(text) or [""])
    within, spread = EXACTLY_SCALED_WITHIN, np.sqrt(np.average((numbers - mean) ** 2, weights=counts))
    if may_be_measure and not (is_precise and are_shared):
        within = max(UNROUNDED_WITHIN if is_precise else ROUNDED_WITHIN, OF_ITS_ERROR * spread / np.sqrt(counts.sum()))
    is_scaled = 1 / SCALED_WITHIN < mean < SCALED_WITHIN if is_bare or _is_national(column) else abs(mean - 1) < within
    are_codes = len(numbers) > 1 and not (numbers % 1).any() and np.ptp(numbers) < 2 * len(numbers)
    if not (is_stated or is_bare) and set(numbers) == {1} and not column.filled.all():
        return None  # the ticks of "weightlifting"
    if (is_stated or is_scaled) and not are_codes:
        return Strength.SURE
    # Weights that expand to a population are computed, uneven and large. Prices and kilos stop at two decimals.
    signs = [
        is_precise,
        spread > UNEVEN_SPREAD * mean,
        mean > HEAVIER_THAN_PEOPLE or (mean < SCALED_WITHIN and (is_bare or are_shared or not may_be_measure)),
    ]
    return Strength.LIKELY if signs.count(False) <= is_bare else Strength.WEAK


def _is_national(weight: Column) -> bool:
    """Whether some lack a weight, and its name says only which country's it is."""
    name = words("roles.weight").sub("", words("roles.weight_qualifier").sub("", cues.words_of(weight.header)))
    return not _is_weighted(weight).all() and is_country(name)


def _is_named_weight(text: str) -> bool:
    return any(words(f"roles.{name}").search(text) for name in ("sampling_weight", "weight", "in_weight_name"))


def _holds_amounts(column: Column) -> bool:
    """Numbers from 0 up, and no labelled codes. A stray word leaves it the weight; `Survey.weights` names it."""
    labels = [code for code, label in column.labels.items() if label not in column.non_answers and "." not in code]
    counts, numbers = column.cells.counts * column.valid, column.numbers
    is_numeric = counts[np.isfinite(numbers)].sum() > MOST_CELLS * counts.sum()
    return bool(len(labels) <= 1 and is_numeric and not counts[numbers < 0].any() and counts[numbers > 0].any())


def choose_weight(questions: Sequence[Question], columns: Sequence[Column], samples: Codes) -> list[Column]:
    """The weights that most respondents of some `samples` have, alone or with further ones; the likeliest first.

    Where separate samples share a file, each with its weight, no total of them means anything: the main one is taken.
    """
    weights, least = _ranked_weights(questions, columns), MOST_CELLS * np.bincount(samples)

    def is_usable(parts: Iterable[Column]) -> bool:
        return bool((np.bincount(samples, sum(map(_is_weighted, parts))) >= least).any())

    alone = [column for column in weights if is_usable([column])]
    joined = alone or [c for c in weights if is_usable([c, *further_weights(c, questions, columns)])]
    return joined or sorted((c for c in weights if is_usable([c, *_apart(c, weights)])), key=_is_side_sample)


def _is_side_sample(weight: Column) -> tuple[bool, bool]:
    """Whether a weight is a boost's, and whether its name goes on to say whose it is, as "weight_north" does."""
    name = words("roles.weight_qualifier").sub("", cues.words_of(weight.header)).strip()
    is_plain = any(words(f"roles.{named}").fullmatch(name) for named in ("weight", "sampling_weight"))
    return cues.says(words("roles.boost"), weight), not is_plain


def _ranked_weights(questions: Sequence[Question], columns: Sequence[Column]) -> list[Column]:
    """The varying, full and final ones first."""

    def rank(column: Column) -> tuple[float, ...]:
        text = cues.words_of(column.header, column.wording)
        partial, final = (bool(words(name).search(text)) for name in ("roles.partial_weight", "roles.final_weight"))
        fullness = round(_is_weighted(column).mean(), 1)
        is_constant = np.count_nonzero(column.valid & (column.cells.counts > 0)) == 1
        is_part = column.number in factors
        return is_constant, -fullness, is_part, not _is_named_weight(text), not final, partial, "final" not in text

    weights = with_role(Role.WEIGHT, questions, columns)
    factors = _factors(weights)
    return sorted(weights, key=rank)


def _factors(weights: Sequence[Column]) -> set[int]:
    """The numbers of the weights of which another is the product, but for its scale: that one is the whole weight."""
    values = {
        each.number: look_up(each.numbers, each.cells.codes[:_ROWS_COMPARED], np.nan)
        for each in weights[:_MOST_COMPARED]
    }
    logs = {number: np.log(np.where(held > 0, held, np.nan)) for number, held in values.items()}

    def is_flat(logged: Floats) -> bool:
        known = logged[np.isfinite(logged)]
        return len(known) > 1 and bool(np.ptp(known) < _ROUNDING)

    varying = [number for number, logged in logs.items() if not is_flat(logged)]
    return {
        number
        for first, second in combinations(varying, 2)
        if any(is_flat(logs[whole] - logs[first] - logs[second]) for whole in varying)
        for number in (first, second)
    }


def further_weights(first: Column, questions: Sequence[Question], columns: Sequence[Column]) -> list[Column]:
    """The weights of the other waves, forms or countries of a file's sample. A boost is meant to stay out of totals."""
    weights = [each for each in _ranked_weights(questions, columns) if not cues.says(words("roles.boost"), each)]
    return [each for each in _apart(first, weights) if first in weights and _are_parts(first, each, columns)]


def _apart(first: Column, weights: Sequence[Column]) -> list[Column]:
    """The weights of those who lack the first, such that nobody has two."""
    found, covered = [], _is_weighted(first)
    for column in weights:
        if not (covered & _is_weighted(column)).any():
            found.append(column)
            covered = covered | _is_weighted(column)
    return found


def _are_parts(first: Column, other: Column, columns: Sequence[Column]) -> bool:
    """Whether two weights are of one population: only a number, a wave or a country tells them apart."""

    def stem(name: str) -> list[str]:
        text = cues.words_of(name)
        for part in ("roles.sample_part", "roles.wave", "roles.first_wave", "roles.last_wave"):
            text = words(part).sub("", text)
        return re.findall(r"[^\W\d]+", text)

    def parts_them(column: Column) -> bool:
        ours, theirs = (column.cells.codes[_is_weighted(weight)] for weight in (first, other))
        return bool(min(ours.min(), theirs.min()) >= 0 and not np.isin(ours, theirs).any())

    def names_parts(column: Column) -> bool:
        is_named = any(is_named_as(column, f"roles.{name}") for name in ("wave", "year"))
        return is_named or cues.says(words("roles.country"), column) or all(map(is_country, column.tally))

    is_alike = stem(first.header) == stem(other.header) and stem(first.title) == stem(other.title)
    if is_alike or (_is_national(first) and _is_national(other)):
        return True
    return any(parts_them(column) and names_parts(column) for column in columns)


def _is_weighted(column: Column) -> Mask:
    return look_up((column.numbers > 0) & column.valid, column.cells.codes, False)


def with_weight_doubts(
    questions: Sequence[Question], columns: Sequence[Column], weights: Sequence[Column]
) -> list[Question]:
    """Say what is unsure in the choice of the first of some `weights`, or in having none."""
    has_height = any(words("roles.height").fullmatch(cues.words_of(column.header)) for column in columns)

    parts = _of_subsamples(weights[0], _ranked_weights(questions, columns)) if weights else {}

    def doubt(question: Question) -> str | None:
        column = columns[question.columns[0] - 1]
        if weights and column is not weights[0]:
            is_open = parts and not question.doubt and question.kind is not Kind.IGNORED
            return _own_weight(column, parts) if is_open else None
        if len(rivals := [other.header for other in weights if (_is_weighted(other) & _is_weighted(column)).any()]) > 1:
            several = listing(rivals)
            return f"There are several weights: {several}. The first is used unless one is stated."
        if weights and (others := _apart(column, weights)) != further_weights(column, questions, columns):
            apart = listing(other.header for other in others)
            return f"Those who have {apart} seem a separate sample, and are in no figure. To count them, see --weight."
        if weights:
            is_sure = weight_evidence(column) is not Strength.LIKELY
            return None if is_sure else 'Its name or its mean is unusual for a weight. If it is none, give --weight "".'
        if question.role is Role.WEIGHT:
            share = _is_weighted(column).mean()
            return f"Only {share:.0%} have this weight, so none is used. To count only them, give it as --weight."
        if question.kind is Kind.NUMBER and not has_height and weight_evidence(column):
            return "It reads as a measure, so no weight is used. If it is the sampling weight, give it as --weight."
        return None

    return [replace(question, doubt=text) if (text := doubt(question)) else question for question in questions]


def _of_subsamples(used: Column, weights: Sequence[Column]) -> dict[str, Mask]:
    """Who has each weight that is for only some of the sample, such as those who came back for a later wave."""
    everyone, found = _is_weighted(used), {weight.header: _is_weighted(weight) for weight in weights}
    return {
        name: rows for name, rows in found.items() if everyone[rows].all() and rows.sum() < MOST_CELLS * everyone.sum()
    }


def _own_weight(column: Column, subsamples: dict[str, Mask]) -> str | None:
    replied = was_shown(column)
    for name, rows in subsamples.items():
        if (replied & rows).sum() > MOST_CELLS * (replied | rows).sum() and rows[replied].all():
            return f"All who replied have a weight of their own, {name!r}. To use it, give it as --weight."
    return None
