"""A file's own crosstab, as a comparison."""

import numpy as np
import pandas as pd

from chimap.algebra.arrays import ratio
from chimap.errors import label_text
from chimap.survey import Crosstab
from chimap.tabulation.comparison import SMALL_BASE, Comparison, notable_among, share_test
from chimap.variables import Key


def compare_counts(table: Crosstab, effective_size: float | None = None) -> Comparison:
    """A crosstab as column percentages, each column tested against the others of its banner.

    A row's key holds its label as the option; a column's also holds its banner as the variable.
    """
    counts, bases = table.counts, table.bases
    banners = {column: name for name, columns in table.banners.items() for column in columns}
    if table.percentages and _runs_across(counts, bases):
        counts, banners = counts.T, {}
    cells = counts.to_numpy(float)
    totals = cells.sum(axis=0)
    if bases is not None and counts.columns.isin(bases.index).all():
        sizes = bases.reindex(counts.columns).to_numpy(float)
        whole = sizes if table.percentages or table.multiple_response else totals
    else:
        sizes, whole = totals / totals.sum() * (effective_size or np.nan), totals
        if table.multiple_response and table.percentages:
            whole = np.full(len(totals), 100.0 if cells.max() > 1 else 1.0)
    headings = np.array([banners.get(column, "") for column in counts.columns], object)
    others = np.equal.outer(headings, headings) & ~np.eye(len(headings), dtype=bool)
    value, rest = ratio(cells, whole), ratio(cells @ others, whole @ others)
    base, rest_base = (np.broadcast_to(side, cells.shape) for side in (sizes, sizes @ others))
    z, notable = notable_among(share_test(value, base, rest, rest_base), np.minimum(base, rest_base) >= SMALL_BASE)
    fullest = headings == max(headings, key=lambda heading: whole[headings == heading].sum())
    # The bases of a table of percentages are seldom weighted as its cells are, so they cannot give its total.
    overall = cells[:, fullest].sum(axis=1) / (np.nan if table.percentages else whole[fullest].sum())
    overall_base = np.full(len(cells), sizes[fullest].sum())
    rows = tuple(Key("", option=label_text(row)) for row in counts.index)
    columns = tuple(
        Key(heading, option=label_text(column).removeprefix(f"{heading}: "))
        for heading, column in zip(headings, counts.columns, strict=True)
    )
    error = np.sqrt(ratio(overall * (1 - overall), overall_base).clip(0))
    is_private = np.zeros(len(rows), bool)
    by_column = value, rest, base, rest_base, base, z, notable
    return Comparison(rows, columns, *by_column, overall, overall_base, overall_base, error, is_private)


def _runs_across(percentages: pd.DataFrame, bases: pd.Series | None) -> bool:
    """Whether the file's percentages are of each row."""
    if bases is not None:
        return not percentages.columns.isin(bases.index).all()
    return bool(percentages.sum(axis=1).std() < percentages.sum().std())
