"""Questions recoded into other questions, or into a crosstab."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from chimap.errors import ChimapError, label_text
from chimap.tables.answers import MISSING, factorize
from chimap.tables.coding import Sums, code, select
from chimap.tables.inputs import Data, as_frame
from chimap.tables.partitions import is_partitioned, partitions, sum_partitions
from chimap.tables.rows import Rows
from chimap.tables.ticks import NO, NOT_ASKED, TICKED, UNTICKED, YES, tick_boxes


def interact(answers: Data, questions: Sequence[Hashable], separator: str = " & ") -> pd.Series:
    """Code several questions as one, with a category for each combination that occurs.

    The answer is blank if any of its parts is.

    Examples
    --------
    >>> interact({"sex": ["f", "m", "f"], "age": ["old", "old", "young"]}, ["sex", "age"]).tolist()
    ['f & old', 'm & old', 'f & young']
    """
    if isinstance(questions, str) or not len(questions):
        raise ChimapError(f"questions must be a list of column names, not {questions!r}.")
    frame = select(as_frame(answers), list(questions), "Name columns of the answers.")
    codes, combinations = np.zeros(len(frame), dtype=np.int64), [()]
    for _, column in frame.items():
        answered, levels = factorize(column).spelled()
        codes, used = pd.factorize(codes * len(levels) + answered, sort=True)
        combinations = [(*combinations[joint // len(levels)], levels[joint % len(levels)]) for joint in used]
    labels = [None if MISSING in parts else separator.join(parts) for parts in combinations]
    categories = [label for label in labels if label is not None]
    if len(set(categories)) < len(categories):
        raise ChimapError(f"Two combinations read the same when joined by {separator!r}. Choose another separator.")
    recoded = pd.Categorical(labels, categories).take(codes)
    return pd.Series(recoded, frame.index, name=separator.join(map(label_text, frame.columns)))


def complete(answers: Data) -> pd.DataFrame:
    """The complete disjunctive coding of tick boxes and conditioned questions, for MCA.

    Each box becomes a question with "yes" and the fictitious "no", and a blank becomes the fictitious "not asked".
    Compare its MCA with ImposedMarginCA on the same answers; `fictitious_share` says what they make of each axis.

    Examples
    --------
    >>> complete({"bus": [1, 0, None]})["bus"].tolist()
    ['yes', 'no', 'not asked']
    """
    frame = as_frame(answers)
    coded = code(frame, ticks=True)
    boxes, recoded = tick_boxes(coded.layout), {}
    for (name, levels), codes in zip(coded.layout.levels.items(), coded.block.codes, strict=True):
        words = {MISSING: NOT_ASKED} | ({TICKED: YES, UNTICKED: NO} if name in boxes else {})
        labels = [words.get(level, level) for level in levels]
        recoded[label_text(name)] = pd.Categorical(labels, list(dict.fromkeys(labels))).take(codes.astype(np.intp))
    return pd.DataFrame(recoded, frame.index)


def fictitious_share(model: Any, answers: Data) -> pd.Series:
    """The share of each axis that fictitious categories make, in an MCA fitted on `complete(answers)`."""
    boxes = {label_text(name) for name in tick_boxes(code(as_frame(answers), ticks=True).layout)}
    fictitious = [level == NOT_ASKED or (level == NO and name in boxes) for name, level in model.columns_.labels]
    return model.columns_.contributions[fictitious].sum().rename("fictitious share")


def crosstab(answers: Data, rows: Hashable, columns: Hashable, *, sample_weight: Data = None) -> pd.DataFrame:
    """Weighted counts of one question by another, for CA. `answers` may be a Dask DataFrame.

    Blanks are the category "(missing)". With weights, give the test its base: `CA(n=table.attrs["n"])`.

    Examples
    --------
    >>> crosstab({"sex": ["f", "m", "f"], "seat": [1, 2, 2]}, "sex", "seat").to_numpy()
    array([[1., 1.],
           [0., 1.]])
    """
    if rows == columns:
        raise ChimapError(f"rows and columns are both {rows!r}. Cross two different questions.")

    def count(part: Data, weights: Data) -> Sums:
        frame = select(as_frame(part), [rows, columns], "Name two columns of the answers.")
        return code(frame, weights=Rows.of(part, frame.index).weights(weights), choosing=False).sums()

    if is_partitioned(answers):
        sums = sum_partitions(count, partitions(answers, sample_weight))
    else:
        sums = count(answers, sample_weight)
    summed, levels = sums.moments, sums.layout.levels
    expected = np.outer(summed.mean, summed.mean)
    shares = (summed.covariance + expected) * (summed.covariance + expected > 1e-12 * expected)
    counts = shares[: len(levels[rows]), len(levels[rows]) :] * summed.total
    whole = np.rint(counts)
    counts = np.where(np.abs(counts - whole) <= 1e-14 * summed.total, whole, counts)
    table = pd.DataFrame(counts, pd.Index(levels[rows], name=rows), pd.Index(levels[columns], name=columns))
    table.attrs["n"] = float(summed.effective_size)
    return table
