"""Who was asked what. A map is of people who were all asked its questions, so that "not asked" is never an answer."""

from collections.abc import Mapping, Sequence

import numpy as np

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.analysis.variables import Variables
from chimap.survey import Survey
from chimap.variables import Key, Multiple, Number, Ranking, Single, Variable
from chimap.variables.answers import MOST_SKIPPED

# An item's blanks also mean "not asked" if their share is this far beyond the other items'.
_MOST_EXTRA_SKIPPED = 0.15
# Questions are given up, rather than respondents, if fewer than both of these were asked them all.
_FEWEST_IN_COMMON, _LEAST_SHARE_IN_COMMON = 100, 0.2


class Coverage:
    """Learns which of some questions and items have enough respondents in common.

    Parameters
    ----------
    found : sequence of Variables
    rows : array of bool
        Who may be analysed.
    imputes : bool
        Whether blanks would be filled in. If not, only a grid's can stand for "not asked".
    """

    def __init__(self, found: Sequence[Variables], survey: Survey, rows: Booleans, imputes: bool) -> None:
        parts = [
            key for part in found if part.question.is_battery or (imputes and part.is_numeric) for key in part.keys
        ]
        self._withheld = _withheld(parts, survey, rows)
        asked: dict[Key, Booleans] = {}
        for variables in found:
            # Of one question's items, keep those that leave the most answers.
            items = {key: self._asked(key, survey) for key in variables.keys}
            counts = _in_common(items, rows)
            answers = np.array(list(counts.values())) * np.arange(1, len(counts) + 1)
            kept = list(counts)[: len(counts) - int(answers[:0:-1].argmax() if len(counts) > 1 else 0)]
            asked |= {key: items[key] for key in kept}
        anyone = np.logical_or.reduce([np.zeros_like(rows), *asked.values()]) & rows
        enough = min(_FEWEST_IN_COMMON, _LEAST_SHARE_IN_COMMON * anyone.sum())
        self.kept = [key for key, count in _in_common(asked, rows).items() if count >= enough]
        self.lost = [key for variables in found for key in variables.keys if key not in self.kept]

    def narrowed(self, found: Sequence[Variables]) -> list[Variables]:
        """Some variables, less those that are lost."""
        narrowed = (variables.only({*variables.keys} - {*self.lost}) for variables in found)
        return [variables for variables in narrowed if variables.keys]

    def asked(self, survey: Survey) -> list[Booleans]:
        """Who, in a batch, was asked each of those kept."""
        return [self._asked(key, survey) for key in self.kept]

    def _asked(self, key: Key, survey: Survey) -> Booleans:
        variable = survey.variable(key.variable)
        if isinstance(variable, Multiple):
            return variable.shown[key]
        asked = variable.asked & ~_blank(variable, key) if key in self._withheld else variable.asked
        if isinstance(variable, Single) and variable.inapplicable:
            return asked & ~np.asarray(variable.choices[key].isin(list(variable.inapplicable)))
        return asked


def _blank(variable: Variable, key: Key) -> Booleans:
    if isinstance(variable, Single):
        return np.asarray(variable.choices[key].isna())
    is_number = isinstance(variable, Number) and not isinstance(variable, Ranking)
    return np.isnan(variable.scores[key]) if is_number else np.zeros(len(variable.status), dtype=bool)


def _withheld(keys: Sequence[Key], survey: Survey, rows: Booleans) -> set[Key]:
    """The items whose blanks, in some file, are too many to have been skipped."""
    if not keys:
        return set()
    variables, files = [survey.variable(key.variable) for key in keys], survey.samples.cat.codes.to_numpy()
    blanks = [_blank(variable, key) for variable, key in zip(variables, keys, strict=True)]
    present = rows & ~np.logical_and.reduce(blanks)

    def share(blank: Booleans, due: Booleans) -> Floats:
        return ratio(np.bincount(files, blank & due), np.bincount(files, due), 0.0)

    shares = np.array([share(blank, present & v.asked) for blank, v in zip(blanks, variables, strict=True)])
    most = np.minimum(MOST_SKIPPED, np.median(shares, axis=0) + _MOST_EXTRA_SKIPPED)
    return {key for key, found in zip(keys, shares, strict=True) if (found > most).any()}


def _in_common(asked: Mapping[Key, Booleans], rows: Booleans) -> dict[Key, int]:
    """The keys in the order that loses the fewest respondents, each with how many were asked all up to it."""
    counts, left = dict[Key, int](), dict(asked)
    while left:
        sizes = {key: np.count_nonzero(mask & rows) for key, mask in left.items()}
        rows = rows & left[max(sizes, key=sizes.__getitem__)]
        size = int(np.count_nonzero(rows))
        counts |= {key: size for key, mask in left.items() if np.count_nonzero(mask & rows) == size}
        left = {key: mask for key, mask in left.items() if key not in counts}
    return counts
