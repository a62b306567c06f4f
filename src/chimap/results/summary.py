"""A fitted model in a few readable tables."""

from html import escape

import numpy as np
import pandas as pd

from chimap.errors import label_text
from chimap.results.cloud import Cloud, Fitted, axis_labels

MOST_POINTS = 12
AXES_SHOWN = 2


class Summary(str):
    """Text that prints as it is, and shows as tables in a notebook. `tables` holds them as DataFrames."""

    heading: str
    tables: dict[str, pd.DataFrame]
    notes: list[str]

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{escape(self.heading)}</strong></p>"]
        for title, table in self.tables.items():
            parts.append(f"<p>{escape(title)}</p>{_formatted(table).to_html(classes='tex2jax_ignore')}")
        return "".join(parts + [f"<p>{escape(note)}</p>" for note in self.notes])


def inertia_table(model: Fitted) -> pd.DataFrame:
    """Each axis's eigenvalue and percentages, the adjusted ones too where the method has them."""
    table = pd.DataFrame({"eigenvalue": model.eigenvalues_}, axis_labels(len(model.eigenvalues_)))
    for prefix, name in (("", "explained_inertia_"), ("adjusted ", "adjusted_inertia_")):
        if hasattr(model, name):
            table[f"{prefix}%"] = 100 * getattr(model, name)
            table[f"{prefix}cumulative %"] = table[f"{prefix}%"].cumsum()
    return table


def points_table(cloud: Cloud) -> pd.DataFrame:
    """The points that matter most to the first plane, with their coordinates, contributions and cos2."""
    plane = cloud.values[:, :AXES_SHOWN]
    inertia = (plane**2).sum(axis=1) * (1 if cloud.masses is None else cloud.masses)
    cloud = cloud.take(np.sort(np.argsort(-inertia, kind="stable")[:MOST_POINTS]))
    columns = {} if cloud.masses is None else {"mass": cloud.masses}
    for axis in range(1, plane.shape[1] + 1):
        columns[f"axis {axis}"] = cloud.values[:, axis - 1]
        if hasattr(cloud, "contributions"):
            columns[f"ctr {axis} %"] = 100 * cloud.contributions[axis].to_numpy()
        columns[f"cos2 {axis}"] = cloud.cos2[axis].to_numpy()
    return pd.DataFrame(columns, [label_text(label) for label in cloud.labels])


def summarise(model: Fitted) -> Summary:
    """The inertias, the leading points and the warnings of a fitted model."""
    heading = f"{model!r}: total inertia {model.total_inertia_:.5g}"
    if hasattr(model, "explained_total_"):
        heading += f"; the axes together explain {model.explained_total_:.1%} of the inertia between questions"
    tables = {"Axes": inertia_table(model)}
    for name in model.default_clouds:
        cloud = model.clouds_[name]
        part = f" (the {MOST_POINTS} of {len(cloud):,} that make most of the first plane)"
        tables[name.replace("_", " ").capitalize() + (part if len(cloud) > MOST_POINTS else "")] = points_table(cloud)
    notes = [f"Note: {note}" for note in model.warnings_]
    blocks = [f"{title}\n{_formatted(table).to_string()}" for title, table in tables.items()]
    summary = Summary("\n\n".join([heading, *blocks, *notes]))
    summary.heading, summary.tables, summary.notes = heading, tables, notes
    return summary


def _formatted(table: pd.DataFrame) -> pd.DataFrame:
    def format_column(column: pd.Series) -> pd.Series:
        digits = ".1f" if str(column.name).endswith("%") else ".5g" if column.name == "eigenvalue" else ".3f"
        return column.map(lambda value: "" if np.isnan(value) else format(value, digits))

    return table.apply(format_column)
