"""What each axis opposes, what goes with it, and whether it only reflects how the survey was run."""

from collections.abc import Hashable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, effective_size, ratio
from chimap.errors import collect_warnings, label_text
from chimap.methods.artefacts import MOST_OF_AN_AXIS, NEARLY_THE_SAME, Cause
from chimap.methods.base import Estimator
from chimap.plot.ellipses import rows_of
from chimap.results.cloud import Cloud
from chimap.results.relations import associate
from chimap.tables.coding import code, numeric_columns
from chimap.tables.inputs import Data, as_frame, is_given
from chimap.tables.limits import MAX_LEVELS, check_count

# Fieldwork and language should explain nothing, so less than half of an axis is already worth saying.
_MUCH_OF_AN_AXIS = 0.3
_ALONE = 0.75
_ARCH_OF_ROWS, _ARCH_OF_POINTS, _FEWEST_POINTS, _LOWER_THAN_WIDE = 0.35, 0.8, 5, 0.8
_CAUSES = {
    Cause.METADATA: "{subject!r} explains {strength:.0%} of axis {axis}, which may show how the survey was run.",
    Cause.LANGUAGE: "The language explains {strength:.0%} of axis {axis}.",
    Cause.FILTER: "Axis {axis} is mostly who was asked {subject!r}, which explains {strength:.0%} of it.",
    Cause.TICKS: "Axis {axis} is mostly the number of boxes ticked, which explains {strength:.0%} of it.",
    Cause.BLANKS: "Axis {axis} is mostly the number of non-answers, which explains {strength:.0%} of it.",
}


@dataclass(frozen=True)
class Finding:
    """A reason not to read an axis at face value.

    Attributes
    ----------
    axis : int
    kind : {"metadata", "language", "filter", "ticks", "blanks", "rare", "arch"}
    strength : float
        The share of the axis that the cause accounts for.
    subject : str
        The column at fault, if there is one. It is never a value of that column.
    message : str
    """

    axis: int
    kind: Cause
    strength: float
    subject: str
    message: str


@dataclass(frozen=True, eq=False, repr=False)
class AxisMeanings:
    """The meaning of each axis of a model.

    Attributes
    ----------
    ends : DataFrame
        The points that contribute more than their share, most first: `axis`, `end` ("negative" or "positive"),
        `label`, `coordinate` and `contribution`.
    related : DataFrame
        By `axis`, each `variable` with the `share` of the axis that it explains, largest first: eta² for a question
        and r² for a number, less what chance alone would give. Numbers also have their `correlation`.
    findings : list of Finding
    """

    ends: pd.DataFrame
    related: pd.DataFrame
    findings: list[Finding]

    def end(self, axis: int, end: str) -> list[Hashable]:
        """The labels of the points that make the "negative" or the "positive" end of an axis."""
        return list(self.ends["label"][(self.ends["axis"] == axis) & (self.ends["end"] == end)])

    def to_dict(self) -> dict[str, Any]:
        """The same as lists of records, with None for NaN."""
        tables = {"ends": self.ends, "related": self.related}
        plain = {
            name: table.astype(object).where(table.notna(), None).to_dict("records") for name, table in tables.items()
        }
        return plain | {"findings": [asdict(finding) for finding in self.findings]}

    def __repr__(self) -> str:
        lines = []
        for axis in self.ends["axis"].unique():
            lines.append(f"Axis {axis}")
            for end in ("negative", "positive"):
                lines.append(f"  {end}: {'; '.join(map(label_text, self.end(axis, end))) or '(no point stands out)'}")
            if len(related := self.related[self.related["axis"] == axis].head(3)):
                lines.append("  related: " + "; ".join(f"{r.variable} ({r.share:.0%})" for r in related.itertuples()))
            lines += [f"  note: {finding.message}" for finding in self.findings if finding.axis == axis]
        return "\n".join(lines)


def describe_axes(
    model: Estimator,
    variables: Data = None,
    metadata: Data = None,
    *,
    language: Data = None,
    filters: Data = None,
    ticks: Data = None,
    non_answers: Data = None,
    n_points: int = 6,
) -> AxisMeanings:
    """Say what each axis of a fitted model opposes, and when it shows the survey's form and not its answers.

    Every input has a row for each row given to `fit`. For MFAGalt it is a dict by sample, or one frame of all.

    Parameters
    ----------
    model : any fitted estimator
    variables : frame, optional
        Questions and numbers to relate to the axes, whether or not they went into the fit.
    metadata : frame, optional
        Columns that should explain nothing, such as the interviewer. Their values appear nowhere in the result.
    language : column, optional
    filters : frame of booleans, optional
        For some questions, who was asked.
    ticks, non_answers : frames of booleans, optional
        The boxes that each respondent ticked, and the questions to which they gave no real answer.
    n_points : int
        The most points to list at each end.

    Returns
    -------
    AxisMeanings
        Its findings include what the fit itself noticed, in `model.artefacts_`.

    Examples
    --------
    >>> from chimap import CA
    >>> counts = pd.DataFrame({"tea": [30, 10], "coffee": [10, 40]}, index=["north", "south"])
    >>> describe_axes(CA().fit(counts))
    Axis 1
      negative: coffee
      positive: tea
    """
    check_count("n_points", n_points)
    points = model.clouds_[model.anchor_cloud]
    findings = [Finding(found.axis, found.kind, found.share, "", found.message) for found in model.artefacts_]
    suspects = [
        (Cause.METADATA, _on_rows(model, metadata), _MUCH_OF_AN_AXIS),
        (Cause.LANGUAGE, _on_rows(model, language).astype("category"), _MUCH_OF_AN_AXIS),
        (Cause.FILTER, _on_rows(model, filters), NEARLY_THE_SAME**2),
        (Cause.TICKS, _counted(_on_rows(model, ticks)), NEARLY_THE_SAME**2),
        (Cause.BLANKS, _counted(_on_rows(model, non_answers)), MOST_OF_AN_AXIS),
    ]
    for kind, frame, least in (suspect for suspect in suspects if not suspect[1].empty):
        known = {finding.axis for finding in findings if finding.kind is kind}
        for axis, variable, share, _ in _related(model, frame).drop_duplicates("axis").to_numpy():
            if share > least and axis not in known:
                subject = variable if kind in (Cause.METADATA, Cause.FILTER) else ""
                message = _CAUSES[kind].format(axis=axis, subject=subject, strength=share)
                findings.append(Finding(int(axis), kind, float(share), subject, message))
    findings += [
        lone for lone in _lone_points(points) if not any(f.axis == lone.axis and f.kind is Cause.RARE for f in findings)
    ]
    findings += _arch(points, model.clouds_.get(model.row_cloud))
    findings.sort(key=lambda finding: (finding.axis, -finding.strength))
    ends = pd.DataFrame(axis_ends(points, n_points), columns=["axis", "end", "label", "coordinate", "contribution"])
    return AxisMeanings(ends, _related(model, _on_rows(model, variables)), findings)


def axis_ends(points: Cloud, most: int) -> Iterator[tuple[int, str, Hashable, float, float]]:
    """The rows of `AxisMeanings.ends`."""
    for axis, (shares, places) in enumerate(zip(points.contributions.to_numpy().T, points.values.T, strict=True), 1):
        order = np.argsort(-shares, kind="stable")
        for end, sign in (("negative", -1), ("positive", 1)):
            side = order[sign * places[order] > 0]
            # A light point can balance a heavy one: an end that holds a fair part of the axis names its first.
            count = max(np.count_nonzero(shares[side] >= 1 / len(shares)), int(shares[side].sum() > 0.1))
            for point in side[: min(count, most)]:
                yield axis, end, points.labels[point], places[point], shares[point]


def _on_rows(model: Estimator, data: Data) -> pd.DataFrame:
    """Some columns, on the rows of the model's row cloud."""
    if not is_given(data):
        return pd.DataFrame()
    if isinstance(data, pd.DataFrame | pd.Series) and model.row_cloud == "respondents":
        return as_frame(data).iloc[rows_of(model.row_points().labels, data, len(data), "The columns")]
    return model.on_rows(data)


def _counted(marks: pd.DataFrame) -> pd.DataFrame:
    return marks if marks.empty else marks.fillna(False).astype(bool).sum(axis=1).to_frame("count")


def _related(model: Estimator, frame: pd.DataFrame) -> pd.DataFrame:
    """Adjusted shares of variance. By chance alone, k categories explain (k - 1) / (n - 1) of any axis."""
    tables = [pd.DataFrame({"axis": [0], "variable": "", "share": 0.0, "correlation": 0.0}).iloc[:0]]
    numbers = [] if frame.empty else numeric_columns(frame)
    distinct = frame.nunique(dropna=False)
    is_number = frame.columns.isin(numbers)
    frame = frame.loc[:, (distinct > 1) & (is_number | (distinct <= min(MAX_LEVELS, len(frame) / 2)))]
    if frame.empty:
        return tables[0]
    rows = model.row_points()
    with collect_warnings():  # an unused level is of no interest here
        association = associate(code(frame, [name for name in numbers if name in frame]), rows)
    relations, size = association.relations(), association.size
    questions = association.columns.take(~association.columns.is_number)
    levels = questions.sum_by_variable(np.ones(len(questions.keys)))[:, None]
    for table, shares, terms in (
        (relations.eta2 * np.nan, relations.eta2, levels),
        (relations.correlations, relations.correlations**2, 2),
    ):
        adjusted = _adjusted(shares.fillna(0).to_numpy(), size, terms)
        columns = {"axis": np.tile(table.columns, len(table)), "variable": table.index.repeat(table.shape[1])}
        tables.append(pd.DataFrame(columns | {"share": adjusted.ravel(), "correlation": table.to_numpy().ravel()}))
    return pd.concat(tables).sort_values(["axis", "share"], ascending=[True, False], kind="stable", ignore_index=True)


def _adjusted(share: Floats, size: float, terms: Floats | int) -> Floats:
    return np.clip(1 - ratio((1 - share) * (size - 1), np.maximum(size - terms, 0), 1.0), 0, 1)


def _lone_points(points: Cloud) -> Iterator[Finding]:
    """Leading axes that one point makes, when it has under half of the average mass."""
    masses = points.mass.to_numpy()
    for axis, shares in enumerate(points.contributions.to_numpy().T[:3], 1):
        point = int(shares.argmax())
        if shares[point] > _ALONE and masses[point] < masses.mean() / 2 and len(points) >= _FEWEST_POINTS:
            message = f"One rare point, {label_text(points.labels[point])!r}, makes {shares[point]:.0%} of axis {axis}."
            yield Finding(axis, Cause.RARE, float(shares[point]), "", message)


def _arch(points: Cloud, rows: Cloud | None) -> list[Finding]:
    """One strong order bends into a parabola, whose height is then the second axis (the Guttman effect)."""
    if rows is None or len(points.eigenvalues) < 2 or rows.eigenvalues[1] > _LOWER_THAN_WIDE * rows.eigenvalues[0]:
        return []
    # Points at the centre belong to no order, so each counts by its inertia.
    strength = _parabola(points, points.mass.to_numpy() * np.square(points.values[:, :2]).sum(axis=1))
    if strength < _ARCH_OF_POINTS or _parabola(rows, rows.mass.to_numpy()) < _ARCH_OF_ROWS:
        return []
    message = (
        f"Axis 2 is mostly the arch of axis 1, which explains {strength:.0%} of it: it opposes the middle of axis 1 "
        "to both of its ends. Read the map along the curve."
    )
    return [Finding(2, Cause.ARCH, strength, "", message)]


def is_arch(plane: Floats) -> bool:
    """Whether respondents, on their first two axes, lie along a parabola."""
    rows = Cloud(pd.RangeIndex(len(plane)), plane, plane.var(axis=0))
    is_low = rows.eigenvalues[1] <= _LOWER_THAN_WIDE * rows.eigenvalues[0]
    return bool(is_low and _parabola(rows, np.ones(len(plane))) >= _ARCH_OF_ROWS)


def _parabola(cloud: Cloud, weights: Floats) -> float:
    """The share of axis 2 that the square of axis 1 explains. Any three or four points nearly fit a parabola."""
    active = weights > 0
    (x, y), root = cloud.values[active, :2].T, np.sqrt(weights[active])
    if len(np.unique(x.round(9))) < _FEWEST_POINTS:
        return 0.0
    line, curve = (np.square(root * (y - np.polyval(np.polyfit(x, y, degree, w=root), x))).sum() for degree in (1, 2))
    return float(_adjusted(1 - ratio(curve, line, 1.0), max(effective_size(root**2), _FEWEST_POINTS), 3))
