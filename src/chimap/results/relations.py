"""How questions and numbers go with the axes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, effective_size, ratio
from chimap.algebra.block import Block
from chimap.algebra.moments import moments
from chimap.errors import label_text
from chimap.results.cloud import Cloud, axis_labels
from chimap.tables.coding import Coded, usable_columns
from chimap.tables.layout import Columns


@dataclass(frozen=True, eq=False)
class Relations:
    """Variables by axes: `eta2` of questions, the share of an axis's variance that lies between their
    categories, and `correlations` of numbers."""

    eta2: pd.DataFrame
    correlations: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Association:
    """Coded columns against the rows' standard coordinates. Active and supplementary columns both follow from it.

    Parameters
    ----------
    columns : Columns
    mean, variance : arrays of shape (n_columns,)
    covariance : array of shape (n_columns, n_axes)
    size : the effective number of rows
    """

    columns: Columns
    mean: Floats
    variance: Floats
    covariance: Floats
    size: float

    @property
    def correlation(self) -> Floats:
        return ratio(self.covariance, np.sqrt(self.variance)[:, None])

    def tests(self) -> dict[str, Floats]:
        """The v-tests of categories and the correlations of numbers, as a Cloud takes them."""
        is_number, tables = self.columns.is_number[:, None], {}
        if not is_number.all():
            tables["v_test"] = np.where(is_number, np.nan, self.correlation * np.sqrt(self.size - 1))
        if is_number.any():
            tables["correlations"] = np.where(is_number, self.correlation, np.nan)
        return tables

    def relations(self) -> Relations:
        is_number = self.columns.is_number
        questions, axes = self.columns.take(~is_number), axis_labels(self.covariance.shape[1])
        eta2 = questions.sum_by_variable(self.covariance[~is_number] ** 2 / self.mean[~is_number, None])
        numbers = self.columns.take(is_number).names
        return Relations(
            pd.DataFrame(eta2, [label_text(name) for name in questions.names], axes),
            pd.DataFrame(self.correlation[is_number], [label_text(name) for name in numbers], axes),
        )


def associate(coded: Coded, rows: Cloud, size: float | None = None) -> Association:
    """Relate more columns to the rows of a cloud. A number is related among the rows that have one."""
    block, masses = coded.block, rows.mass.to_numpy()
    weights = masses / masses.sum()
    table = np.column_stack([np.ones(len(weights)), rows.values])
    table[weights == 0] = 0
    centre = (weights @ table)[1:]
    # The sums are standardised, which spares several passes over the rows.
    scale = np.sqrt(ratio(1.0, np.maximum((weights @ np.square(table))[1:] - centre**2, 0)))
    sums = block.category_sums(table, weights)
    shares = sums[:, 0]
    covariances = (sums[:, 1:] - np.outer(shares, centre)) * scale
    summaries = [np.column_stack([shares, np.where(shares < 1 - 1e-12, shares * (1 - shares), 0), covariances])]
    summaries += [_number_summary(number, table[:, 1:], weights) for number in block.numbers.T]
    summary = np.vstack(summaries)
    kept = coded.layout.input_order(usable_columns(coded.layout, summary[:, 0], np.count_nonzero(weights)))
    mean, variance, covariance = summary[kept, 0], summary[kept, 1], summary[kept, 2:]
    return Association(coded.layout.columns.take(kept), mean, variance, covariance, size or effective_size(weights))


def _number_summary(number: Floats, scores: Floats, weights: Floats) -> Floats:
    known = np.isfinite(number)
    summed = moments(Block((), (), np.column_stack([np.where(known, number, 0), scores])), weights * known)
    return np.concatenate(
        [summed.mean[:1], summed.variance[:1], ratio(summed.covariance[0, 1:], np.sqrt(summed.variance[1:]))]
    )
