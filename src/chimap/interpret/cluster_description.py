"""What is typical of each cluster: categories, numbers and words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from chimap.algebra.arrays import EPSILON, Floats, Integers, effective_size, ratio
from chimap.errors import ChimapError, label_text, set_aside
from chimap.interpret.words import characteristic_words, words_by_group
from chimap.plot.ellipses import rows_of
from chimap.tables.answers import MISSING, is_identifier
from chimap.tables.coding import code, numeric_columns
from chimap.tables.inputs import Data, as_counts, as_frame
from chimap.tables.rows import Rows
from chimap.tables.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class ClusterDescription:
    """Three tables, each by cluster and then from the most over-represented to the most under-represented.

    The v-tests of what went into the map only rank: the clusters were built to differ on it.

    Attributes
    ----------
    categories : DataFrame indexed by (cluster, question, category)
        `in_cluster` and `overall` are the shares who chose the category, `of_category` is the share of those
        who are in the cluster, and `v_test` is the difference in standard errors.
    numbers : DataFrame indexed by (cluster, variable)
        The mean `in_cluster` and `overall`, among those who answered, and `v_test`.
    words : DataFrame indexed by (cluster, word)
        As from `characteristic_words`.
    """

    categories: pd.DataFrame
    numbers: pd.DataFrame
    words: pd.DataFrame

    def typical(self, most: int = 5) -> pd.DataFrame:
        """The names of each cluster's most over-represented categories, numbers and words, as lists."""
        lists: dict[str, dict[int, list[str]]] = {}
        for name, table in vars(self).items():
            for cluster, *label in table.index[table["v_test"] > 0]:
                if len(names := lists.setdefault(name, {}).setdefault(cluster, [])) < most:
                    names.append(label_text(tuple(label)))
        frame = pd.DataFrame(lists).sort_index().rename_axis("cluster")
        return frame.map(lambda names: names if isinstance(names, list) else [])

    def __repr__(self) -> str:
        lines = []
        for cluster, kinds in self.typical().iterrows():
            lines += [
                f"Cluster {cluster}",
                *(f"  {kind}: {'; '.join(names)}" for kind, names in kinds.items() if names),
            ]
        return "\n".join(lines) or "Nothing is typical of any cluster."


def describe_clusters(
    labels: pd.Series, weights: Floats, answers: Data, words: Data, sample_weight: Data, min_v_test: float
) -> ClusterDescription:
    """See `Clusters.describe`."""
    if answers is None and words is None:
        raise ChimapError("Give the answers, the words or both by which to describe the clusters.")
    members, points = labels.to_numpy() - 1, labels.index
    if sample_weight is not None:
        given = Rows(pd.RangeIndex(np.asarray(sample_weight).size), labelled=False).weights_or_ones(sample_weight)
        weights = given[rows_of(points, sample_weight, len(given), "sample_weight")]
    if not weights.any():
        raise ChimapError("Every weight is zero. Give some respondents a positive weight.")

    tables: dict[str, list[pd.DataFrame]] = {"categories": [], "numbers": [], "words": []}
    if answers is not None:
        frame = as_frame(answers)
        frame = frame.iloc[rows_of(points, answers, len(frame), "answers")]
        coded = code(frame, numeric_columns(frame))
        for name, codes in zip(coded.layout.questions, coded.block.codes, strict=True):
            levels = coded.layout.levels[name]
            counts = np.bincount(codes, minlength=len(levels))[np.array(levels, object) != MISSING]
            if is_identifier(int((counts > 0).sum()), int(counts.sum())):
                set_aside(f"{label_text(name)!r}: nearly every row has its own value, as in an identifier.")
                continue
            tables["categories"].append(_categories(label_text(name), levels, codes, members, weights))
        for name, values in zip(coded.layout.numbers, coded.block.numbers.T, strict=True):
            if weights @ np.isfinite(values) > 0:
                tables["numbers"].append(_number(label_text(name), values, members, weights))
    if words is not None:
        counts = as_counts(words)
        rows = rows_of(points, words, len(counts), "words")
        # The rows are matched by now: from here they go by position.
        by_cluster = words_by_group(
            Table(counts.values[rows], None, counts.columns), members + 1, sample_weight=weights
        )
        by_cluster.index = by_cluster.index.astype(int)
        tables["words"].append(characteristic_words(by_cluster).rename_axis(["cluster", "word"]))
    return ClusterDescription(**{kind: _ranked(parts, min_v_test) for kind, parts in tables.items()})


def _v_tests(differences: Floats, variances: Floats | float, shares: Floats, size: float) -> Floats:
    """A cluster's mean less the overall mean, over its standard error in a draw without replacement."""
    return ratio(differences, np.sqrt(ratio(variances * (1 - shares).clip(0), (size - 1) * shares)))


def _categories(
    name: str, levels: tuple[str, ...], codes: Integers, members: Integers, weights: Floats
) -> pd.DataFrame:
    shape = members.max() + 1, len(levels)
    joint = np.bincount(members * shape[1] + codes, weights, shape[0] * shape[1]).reshape(shape)
    joint = joint / joint.sum(axis=0).sum()
    shares, overall = joint.sum(axis=1, keepdims=True), joint.sum(axis=0)
    inside = ratio(joint, shares)
    variances = np.where(overall < 1 - 1e-12, overall * (1 - overall), 0)
    columns = {
        "in_cluster": inside,
        "overall": np.broadcast_to(overall, shape),
        "of_category": ratio(joint, overall),
        "v_test": _v_tests(inside - overall, variances, shares, effective_size(weights)),
    }
    index = pd.MultiIndex.from_product(
        [range(1, shape[0] + 1), [name], levels], names=["cluster", "question", "category"]
    )
    return pd.DataFrame({title: values.ravel() for title, values in columns.items()}, index)


def _number(name: str, values: Floats, members: Integers, weights: Floats) -> pd.DataFrame:
    answered = np.isfinite(values)
    weights = weights * answered / (weights @ answered)
    mean = weights[answered] @ values[answered]
    centred = np.where(answered, values - mean, 0)
    variance = weights @ centred**2
    shares = np.bincount(members, weights).astype(float)
    differences = ratio(np.bincount(members, weights * centred), shares)
    # A constant differs from its own mean by rounding alone.
    variance *= variance > (1e3 * EPSILON * mean) ** 2
    v_tests = _v_tests(differences, variance, shares, effective_size(weights))
    index = pd.MultiIndex.from_product([range(1, len(shares) + 1), [name]], names=["cluster", "variable"])
    return pd.DataFrame({"in_cluster": mean + differences, "overall": mean, "v_test": v_tests}, index)


def _ranked(parts: list[pd.DataFrame], min_v_test: float) -> pd.DataFrame:
    if not parts:
        return pd.DataFrame({"v_test": np.empty(0)}, pd.MultiIndex.from_tuples([], names=["cluster", "label"]))
    table = pd.concat(parts)
    return table[table["v_test"].abs() >= min_v_test].sort_values(["cluster", "v_test"], ascending=[True, False])
