"""Whether a map beats chance: overall, axis by axis, and for each context variable and sample."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Integers
from chimap.algebra.parallel import serial_blas
from chimap.errors import label_text, warn
from chimap.interpret.resampling import inputs
from chimap.interpret.resampling.chance import Chance, Draws
from chimap.interpret.resampling.chance_answers import AnswersByChance
from chimap.interpret.resampling.chance_counts import CountsByChance
from chimap.interpret.resampling.chance_groups import GroupsByChance
from chimap.interpret.resampling.chance_words import WordsByChance
from chimap.interpret.resampling.design import Design
from chimap.interpret.resampling.progress import Progress, reporting
from chimap.interpret.resampling.skip_logic import Stated, TickLists
from chimap.methods.base import Estimator
from chimap.methods.fits.base import NullModel, UnrelatedAnswers, UnrelatedCounts, UnrelatedGroups, UnrelatedWords
from chimap.results.cloud import axis_labels
from chimap.tables.inputs import Data
from chimap.tables.limits import LEVEL, check_count

MOST_AXES = 10
PLAINLY_CHANCE = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class PermutationTest:
    """The result of `permutation_test`.

    Attributes
    ----------
    p_value : float
        The chance of this much association if there were none.
    axes : DataFrame
        By axis, "eigenvalue" and "p_value": that of the association left after the axes before. It never decreases.
    variables, samples : DataFrame
        In the GALT methods, the "p_value" of each context variable given the others, and of each sample alone.
        Otherwise empty. NaN marks a variable that does not vary within strata.
    n_permutations, n_respondents : int
    method : {"permutation", "sign flips"}
        How `p_value` was found. Later axes and variables always use sign flips.
    notes : tuple of str
        What was not counted as a finding, and any subsample.
    """

    p_value: float
    axes: pd.DataFrame
    variables: pd.DataFrame
    samples: pd.DataFrame
    n_permutations: int
    n_respondents: int
    method: str
    notes: tuple[str, ...] = ()

    @property
    def n_axes(self) -> int:
        """The number of leading axes that pass at 5%."""
        return int((self.axes["p_value"] <= LEVEL).sum())

    def __repr__(self) -> str:
        title = f"p = {self.p_value:.3g}; axes that beat chance at 5%: {self.n_axes} of {len(self.axes)} tested"
        tables = [table.to_string() for table in (self.axes, self.variables, self.samples) if len(table)]
        return "\n\n".join([title, *tables, *self.notes])


def permutation_test(
    model: Estimator,
    *data: Data,
    sample_weight: Data = None,
    strata: Data = None,
    clusters: Data = None,
    within_strata: bool = True,
    asked: Data = None,
    tick_lists: TickLists | None = None,
    n_axes: int | None = None,
    n_permutations: int = 999,
    random_state: int | np.random.Generator | None = 0,
    progress: Progress | None = None,
) -> PermutationTest:
    """Test whether a map shows more than chance, and on how many axes.

    Respondents are permuted where they are exchangeable. Under weights, clusters, strata or filters, the signs of
    their scores are flipped instead, cluster by cluster. Blanks, skips, exclusive ticks and fixed sums do not count
    as association. Above 20,000 respondents (in each sample), a random 20,000 are tested.

    Parameters
    ----------
    model : a chimap estimator
        Fitted or not; it is left as it is.
    *data, sample_weight
        As for `model.fit`.
    strata, clusters : one label for each row, optional
        In MFAGalt, dicts by sample. Only association within strata counts. In CA they make the rows the respondents.
    within_strata : bool
        If False, association between strata counts too where they make most of a variable or an axis, as when a
        map holds the regions by which the sample was drawn.
    asked : DataFrame of booleans, optional
        Who was shown each closed question, under the name of its column or of its group of tick boxes. Filters
        that are not stated are read from the pattern of the answers. An imputed score was not asked.
    tick_lists : dict, optional
        The columns that are the boxes of each multiple-response question. By default they are read from their names.
    n_axes : int, optional
        The most axes to test. By default those of the model, up to 10.
    n_permutations : int
        The smallest p-value is 1 / (n_permutations + 1).
    random_state : int or Generator
    progress : callable, optional
        Called with (done, total). By default, a long run shows a bar on a terminal.

    Returns
    -------
    PermutationTest

    Examples
    --------
    >>> from chimap import CA
    >>> test = permutation_test(CA(), [[30, 10, 10], [10, 30, 10], [20, 20, 10]])
    >>> test.p_value, test.n_axes
    (0.001, 1)
    """
    check_count("n_permutations", n_permutations)
    if n_axes is not None:
        check_count("n_axes", n_axes)
    fitted = inputs.refit(model, data, sample_weight)
    eigenvalues = fitted.eigenvalues_[: n_axes or MOST_AXES]
    null = fitted.as_fit(by_row=strata is not None or clusters is not None).null_model()
    draws = Draws(n_permutations, np.random.default_rng(random_state))
    with serial_blas(), reporting(progress, "Permutation test") as report:
        chance = _chance(null, strata, clusters, within_strata, Stated(asked, tick_lists), draws)
        # An axis that skips or strata make uses up no dimension of the association that is tested.
        is_free = ~chance.forced_axes(len(eigenvalues))
        dimension: Integers = np.cumsum(is_free) - is_free
        others = {"variable": chance.variables(), "sample": chance.samples()}
        n_tests = int(dimension[-1]) + 1 + sum(map(len, others.values()))

        by_dimension: list[float] = []
        stages = chain(chance.dimensions(), repeat(np.nan))
        for done in range(1, dimension[-1] + 2):
            by_dimension.append(next(stages) if all(p < PLAINLY_CHANCE for p in by_dimension) else np.nan)
            report(done, n_tests)
        tables = []
        for kind, tests in others.items():
            p_values = []
            for test in tests.values():
                p_values.append(test())
                report(done := done + 1, n_tests)
            names = pd.Index(
                [label_text(n) if kind == "variable" else n for n in tests], name=kind, tupleize_cols=False
            )
            tables.append(pd.DataFrame({"p_value": np.array(p_values)}, names))

    if np.isnan(by_dimension[0]):
        chance.notes.append("Nothing can be tested: the questionnaire or the strata decide how these answers combine.")
        warn(chance.notes[-1])
    if not is_free.all():
        forced = ", ".join(str(axis + 1) for axis in np.flatnonzero(~is_free))
        chance.notes.append(f"Skips, blanks or strata make most of axis {forced}, which passes only with a later axis.")
    sequential = np.maximum.accumulate(np.nan_to_num(by_dimension, nan=1.0))
    by_axis = np.where(dimension < is_free.sum(), sequential[dimension], 1.0)
    axes = pd.DataFrame({"eigenvalue": eigenvalues, "p_value": by_axis}, axis_labels(len(eigenvalues)))
    method, notes = "permutation" if chance.was_permuted else "sign flips", tuple(chance.notes)
    return PermutationTest(
        float(sequential[0]), axes, tables[0], tables[1], n_permutations, chance.n_respondents, method, notes
    )


def _chance(null: NullModel, strata: Data, clusters: Data, within_strata: bool, stated: Stated, draws: Draws) -> Chance:
    under: Callable[[Design], Chance]
    match null:
        case UnrelatedCounts():
            return CountsByChance(null, draws)
        case UnrelatedAnswers():
            under = partial(AnswersByChance, null, stated=stated, draws=draws)
        case UnrelatedGroups():
            under = partial(GroupsByChance, null, draws=draws)
        case UnrelatedWords():
            under = partial(WordsByChance, null, draws=draws)
    chance = under(design := Design.read(null.rows, strata, clusters))
    if chance.strata_decide and not within_strata:
        chance = under(design.without_strata())
        chance.notes.append("The strata are among what is mapped, so differences between them count as association.")
    return chance
