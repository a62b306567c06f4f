"""Which columns of two files hold one question: those whose wording and answers agree."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from chimap.lexicon import fold, non_answers_among, places, plain
from chimap.lexicon.shortening import unnumbered, without_markup
from chimap.survey.detect.runs import without_name
from chimap.survey.sheet import Column

Pairs = dict[int, int]
"""For the place of a column in one file, the place of its like in the other."""

_ARTICLES = {"the", "an", "please", "el", "la", "los", "las", "le", "les", "der", "die", "das", "os", "il", "het"}
# Two words this alike are spellings of one.
_RESPELLED = 0.9
# So are two labels of one code this alike, if they have so many letters.
_REPHRASED, _SENTENCE = 0.85, 20
# A label that was cut keeps at least so many words.
_FEWEST_KEPT = 10
# The share of each file's answers that the other must offer too.
_SHARED = 0.8
_MOST_STEPS, _FEWEST_PEOPLE = 11, 50


def terms(text: str) -> tuple[str, ...]:
    """A wording's words, without its number, markup and articles."""
    return tuple(word for word in plain(unnumbered(without_markup(text))).split() if word not in _ARTICLES)


def wording_of(column: Column) -> tuple[str, ...]:
    """What a column asks; nothing if it has only a name."""
    if " " in column.header:
        return terms(column.title) + terms(column.item)
    return terms(without_name(column) or column.title) + terms(column.item) if column.title != column.header else ()


def are_respelled(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether two wordings differ only as "neighbourhood" does from "neighborhood"."""
    return len(ours) == len(theirs) and all(
        one == other or (one.isalpha() and one[:2] == other[:2] and likeness(one, other) >= _RESPELLED)
        for one, other in zip(ours, theirs, strict=True)
    )


def likeness(ours: Sequence[str], theirs: Sequence[str]) -> float:
    return difflib.SequenceMatcher(None, ours, theirs).ratio()


def _is_cut(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether one wording is the other, cut short by its format."""
    short, long = sorted((ours, theirs), key=len)
    return len(short) >= _FEWEST_KEPT and " ".join(long).startswith(" ".join(short))


def offered(column: Column) -> list[str]:
    """A column's labels, less the non-answers."""
    return [label for label in column.labels.values() if label not in column.non_answers]


def _letters(label: str) -> str:
    """A label without what may differ between two typings of it. Beside a number, a sign has meaning."""
    return fold(label).replace(" ", "") if re.search(r"\d", label) else "".join(terms(label)) or label


def _say_the_same(ours: str, theirs: str) -> bool:
    """Whether the labels of one code in two files are one answer."""
    if len(non_answers_among([ours, theirs])) == 2 or are_respelled(terms(ours), terms(theirs)):
        return True
    if re.findall(r"\d+", ours) != re.findall(r"\d+", theirs) or len(set(places([ours, theirs]))) > 1:
        return False
    short, long = sorted(map(_letters, (ours, theirs)), key=len)
    # A bracket adds an explanation.
    is_explained = _letters(ours.partition(" (")[0]) == _letters(theirs.partition(" (")[0]) and ("(" in ours) != (
        "(" in theirs
    )
    return is_explained or (len(short) >= _SENTENCE and (long.startswith(short) or likeness(short, long) >= _REPHRASED))


def same_labels(reference: Column, column: Column) -> dict[str, str]:
    """The reference's code for each code of a column whose label says the same."""
    codes = {_letters(label): code for code, label in reversed(list(reference.labels.items()))}
    found = {code: codes[text] for code, label in column.labels.items() if (text := _letters(label)) in codes}
    left = (column.labels.keys() & reference.labels.keys()) - found.keys() - set(found.values())
    return found | {code: code for code in left if _say_the_same(reference.labels[code], column.labels[code])}


def _steps(column: Column) -> tuple[float, float] | None:
    """The least and greatest answers, if they are bare steps of a scale."""
    numbers = column.numbers[column.valid & (column.cells.counts > 0)]
    numbers = numbers[~((numbers < 0) | (numbers > _MOST_STEPS))]
    is_scale = 2 < len(numbers) <= _MOST_STEPS and not (numbers % 1 != 0).any() and numbers.min() <= 1
    return (numbers.min(), numbers.max()) if is_scale and column.filled.sum() >= _FEWEST_PEOPLE else None


def _is_banded(coded: Column, bare: Column) -> bool:
    """Whether one column holds labelled codes, and the other mostly numbers that are none of them, such as ages."""
    if len(offered(coded)) < 2 or offered(bare) or not set(coded.tally) <= set(coded.labels.values()):
        return False
    counts, known = bare.cells.counts * bare.valid, {*coded.labels, *coded.labels.values()}
    is_other = np.isfinite(bare.numbers) & np.array([value not in known for value in bare.cells.values], bool)
    return bool(2 * counts[is_other].sum() > counts.sum())


def answers_agree(reference: Column, column: Column) -> bool:
    """Whether two columns offer the same answers, as far as their labels or the lengths of their scales tell."""
    ours, theirs = offered(reference), offered(column)
    if _is_banded(reference, column) or _is_banded(column, reference):
        return False
    if min(len(ours), len(theirs)) < 2:
        if not ((our_steps := _steps(reference)) and (their_steps := _steps(column))):
            return True
        top, longer = min(our_steps[1], their_steps[1]), reference if our_steps[1] > their_steps[1] else column
        beyond = longer.cells.counts[(longer.numbers > top) & (longer.numbers <= _MOST_STEPS) & longer.valid].sum()
        return bool(beyond <= (1 - _SHARED) * longer.filled.sum())
    pairs = [(reference.labels[old], column.labels[new]) for new, old in same_labels(reference, column).items()]
    for side, (part, labels) in enumerate(((reference, ours), (column, theirs))):
        lone = set(labels) - {pair[side] for pair in pairs}
        given = sum(part.tally[label] for label in lone)
        is_graded = given and len(labels) <= _MOST_STEPS and None not in places(labels)
        if is_graded or given > (1 - _SHARED) * sum(part.tally[label] for label in labels):
            return False
    return True


def _name(column: Column) -> Hashable:
    return fold(column.header or column.wording), fold(column.item)


def _paired(
    ours: Sequence[Column], theirs: Sequence[Column], pairs: Pairs, key: Callable[[Column], Hashable], alone: bool
) -> list[tuple[int, int]]:
    """The places of unpaired columns that share a key, in their order; with `alone`, only if no other has it."""
    sides: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, (columns, taken) in enumerate(((theirs, set(pairs)), (ours, set(pairs.values())))):
        for place, column in enumerate(columns):
            if place not in taken and (value := key(column)):
                sides[value][side].append(place)
    fitting = (found for found in sides.values() if not alone or len(found[0]) == len(found[1]) == 1)
    return [pair for found in fitting for pair in zip(*found, strict=False)]


def same_names(ours: Sequence[Column], theirs: Sequence[Column]) -> Pairs:
    """The columns of the same name, whatever they ask."""
    return dict(_paired(ours, theirs, {}, _name, alone=False))


def same_questions(ours: Sequence[Column], theirs: Sequence[Column], stated: Pairs) -> Pairs:
    """The stated pairs, and those that agree: under one name, else in wording, else under one name and nearly."""
    wording = {column: wording_of(column) for column in (*ours, *theirs)}
    lists = [Counter(frozenset(offered(column)) for column in columns) for columns in (ours, theirs)]

    def nearly(reference: Column, column: Column) -> bool:
        texts, labels = (wording[reference], wording[column]), frozenset(offered(column))
        if not all(texts) or are_respelled(*texts) or _is_cut(*texts):
            return True
        # A list that no other question offers, such as the regions, tells the question as well as its wording does.
        is_telling = len(labels) > 2 and lists[0][labels] == lists[1][labels] == 1 and None in places(list(labels))
        return bool(column.role and reference.role) or (is_telling and labels == frozenset(offered(reference)))

    pairs = dict(stated)
    rounds: list[tuple[Callable[[Column], Hashable], bool, Callable[[Column, Column], bool] | None]] = [
        # In Stata, q1 and Q1 are two variables.
        (lambda column: column.header and (column.header, column.item, wording[column]), False, None),
        (lambda column: (_name(column), wording[column]), False, None),
        (wording.__getitem__, True, None),
        (_name, False, nearly),
    ]
    for key, alone, test in rounds:
        for new, old in _paired(ours, theirs, pairs, key, alone):
            if (not test or test(ours[old], theirs[new])) and answers_agree(ours[old], theirs[new]):
                pairs[new] = old
    for new, old in _between(pairs, len(ours), len(theirs)):
        texts = wording[ours[old]], wording[theirs[new]]
        if texts[0] and are_respelled(*texts) and answers_agree(ours[old], theirs[new]):
            pairs[new] = old
    return pairs


def _between(pairs: Pairs, our_count: int, their_count: int) -> list[tuple[int, int]]:
    """The unpaired columns that stand at the same distance after a pair."""
    found, old, taken = [], -1, set(pairs.values())
    for new in range(their_count):
        old = pairs.get(new, old + 1)
        if new not in pairs and old not in taken and old < our_count:
            taken.add(old)
            found.append((new, old))
    return found
