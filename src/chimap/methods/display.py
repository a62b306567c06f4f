"""The maps and charts of a fitted model, written once for every estimator."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from chimap.errors import ChimapError, check_choice, label_text, listing
from chimap.plot import Ellipses, Layer, LayerKind, Map, axis_titles, cloud_layers, concentration_ellipses
from chimap.plot.description import MOST_NAMED_ROWS
from chimap.plot.ellipses import group_codes
from chimap.plot.layers import ColourBy, Join, are_numbers, are_poles
from chimap.plot.wording import label_pairs
from chimap.results.cloud import Cloud
from chimap.results.scalings import SCALINGS, scale_cloud
from chimap.translation import tr

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Plots:
    """Drawing for an estimator that has `clouds_`, `default_clouds` and `eigenvalues_`."""

    def map(
        self: Any,
        axes: tuple[int, int] = (1, 2),
        *,
        show: str | Sequence[str] | None = None,
        supplementary: Cloud | Sequence[Cloud] | Mapping[str, Cloud] = (),
        scaling: str | None = None,
        color_by: ColourBy = "auto",
        join: Join = False,
        ellipses: Ellipses | Sequence[Ellipses] = (),
        groups: Any = None,
        partial: bool = False,
        circle: bool = False,
        **settings: Any,
    ) -> Map:
        """Describe a map, which can then be drawn, saved or turned to other axes.

        Parameters
        ----------
        axes : (int, int)
            The horizontal and the vertical axis, counted from 1.
        show : str or sequence of str, optional
            The clouds to draw, among the keys of `clouds_`. By default, those that the method is read by.
        supplementary : Cloud, sequence of Clouds, or dict of Clouds by name
            From `project_rows` or `project_columns`. They are hollow, and labelled in italics. Where a `scaling`
            treats rows and columns differently, the name "rows" or "columns" says which they are.
        scaling : str, optional
            One of the names that `scaled` takes. By default, principal coordinates.
        color_by : {"auto", "question", "sample", "cloud"} or dict
            A dict gives the group of each label or question. "auto" colours by question, sample or MFA group;
            among many questions, only those that make the first plane.
        join : bool, sequence of str, or dict
            Join the categories of all questions, or of those named, in the order of the cloud. A dict gives each
            question's own order. The two poles of a doubled rating are always joined.
        ellipses : Ellipses or sequence of Ellipses
            Such as those of a bootstrap.
        groups : Series or sequence, optional
            A group for each respondent. Draws the respondents by group, with concentration ellipses.
        partial : bool
            In MFAGalt and MFA, draw each variable or row with a star of its partial points.
        circle : bool
            Draw the numbers alone, in their correlation circle.
        **settings
            `title`, `notes`, `select`, `threshold`, `n_labels` and `n_points`: see `chimap.plot.Map`.

        Returns
        -------
        Map
        """

        clouds = self.clouds_
        respondents = self.row_cloud
        starred, partials = _partials(self) if partial else (None, {})
        if show is None and circle:
            show = [name for name, cloud in clouds.items() if are_numbers(cloud).any()]
        elif show is None:
            show = [starred] if starred else self.default_clouds if groups is None else []
        names = [show] if isinstance(show, str) else list(show)
        names += [name for name in (starred, None if groups is None else respondents) if name and name not in names]
        for name in names:
            check_choice("show", name, clouds)

        ellipses = [ellipses] if isinstance(ellipses, Ellipses) else list(ellipses)
        layers: list[Layer] = []
        for name in names:
            cloud, at = clouds[name], _positions(self, name, clouds[name], scaling)
            if name == respondents and name != starred and (groups is not None or _are_respondents(self, cloud)):
                crowd, spreads = _crowd(name, cloud, at, groups)
                layers.append(crowd)
                ellipses += spreads
            else:
                stars = partials if name == starred else None
                colours = (name == "columns" and color_by == "auto" and _column_groups(self)) or color_by
                layers += cloud_layers(name, cloud, positions=at, color_by=colours, join=join, partials=stars)
        for name, cloud in _named(supplementary).items():
            at = _positions(self, name, cloud, scaling, supplementary=True)
            title = f"supplementary {name}" if name in clouds else name
            layers += cloud_layers(title, cloud, LayerKind.SUPPLEMENTARY, positions=at, color_by=color_by, join=join)
        _check_joins(join, layers)

        if circle:
            layers = [layer for layer in layers if layer.kind is LayerKind.ARROWS]
            if not layers:
                raise ChimapError("A correlation circle shows numbers, and this map has none.")
        circle = bool(layers) and not scaling and all(layer.kind is LayerKind.ARROWS for layer in layers)
        shares = [getattr(self, name, None) for name in ("explained_inertia_", "adjusted_inertia_")]
        notes = settings.pop("notes", [])
        notes = [notes] if isinstance(notes, str) else list(notes)
        if shares[0] is None:
            notes.append(f"The {len(self.eigenvalues_)} axes together show {self.explained_total_:.1%} of the inertia.")
        titles = axis_titles(len(self.eigenvalues_), *shares)
        return Map(layers, titles, axes, ellipses, circle, notes=notes, **settings)

    def plot(
        self, axes: tuple[int, int] = (1, 2), ax: "Axes | None" = None, interactive: bool = False, **options: Any
    ) -> Any:
        """Draw `map(axes, **options)`, and return the matplotlib Axes or, if `interactive`, a plotly Figure."""
        return _render(self.map(axes, **options), ax, interactive)

    def plot_scree(self: Any, ax: "Axes | None" = None) -> "Axes":
        """Draw each axis's share of the inertia, with MCA's adjusted shares beside it. JCA shows its eigenvalues."""
        from chimap.plot.charts import scree

        shares = [getattr(self, name, None) for name in ("explained_inertia_", "adjusted_inertia_")]
        return scree(self.eigenvalues_, shares[0], shares[1]).draw(ax)

    def plot_contributions(
        self: Any, axis: int = 1, cloud: str | None = None, n_points: int = 20, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the points that contribute most to an axis, each on its own side.

        Parameters
        ----------
        axis : int
        cloud : str, optional
            A key of `clouds_`. By default, the columns or the words.
        n_points : int
        ax : matplotlib Axes, optional
        """
        from chimap.plot.charts import contributions

        name = cloud or self.anchor_cloud
        check_choice("cloud", name, self.clouds_)
        return contributions(self.clouds_[name], axis, n_points).draw(ax)

    def plot_eta2(
        self: Any, X: Any, axes: tuple[int, int] = (1, 2), ax: "Axes | None" = None, interactive: bool = False
    ) -> Any:
        """Map the columns of `X` by the share of each axis's variance that they explain.

        That share is eta² for a question, and the squared correlation for a number. `X` is as in `relate`.
        """
        from chimap.plot.charts import eta2_map

        relations = self.relate(X)
        return _render(eta2_map(relations.eta2, relations.correlations, axes), ax, interactive)


def _render(description: Map, ax: "Axes | None", interactive: bool) -> Any:
    if interactive and ax is not None:
        raise ChimapError("An interactive map cannot be drawn in matplotlib's Axes. Give ax or interactive=True.")
    return description.interactive() if interactive else description.draw(ax)


def _named(clouds: Cloud | Sequence[Cloud] | Mapping[str, Cloud]) -> dict[str, Cloud]:
    if not isinstance(clouds, Mapping):
        listed = clouds if isinstance(clouds, list | tuple) else [clouds]
        clouds = {"supplementary" + (f" {n}" if n > 1 else ""): cloud for n, cloud in enumerate(listed, 1)}  # type: ignore[misc]
    if not all(isinstance(cloud, Cloud) for cloud in clouds.values()):
        raise ChimapError("supplementary takes Clouds, such as model.project_columns(X) or model.project_rows(X).")
    return dict(clouds)


def _column_groups(model: Any) -> dict[str, str]:
    """In MFA, the group of each column."""
    groups = getattr(model, "groups", None) or {}
    return {label_text(column): str(name) for name, columns in groups.items() for column in columns}


def _partials(model: Any) -> tuple[str, dict[str, Any]]:
    for name in ("variables", "rows"):
        if clouds := getattr(model, f"partial_{name}_", None):
            return name, {str(part): cloud.values for part, cloud in clouds.items()}
    raise ChimapError(f"{type(model).__name__} has no partial points. They exist in MFAGalt and MFA.")


def _positions(model: Any, name: str, cloud: Cloud, scaling: str | None, supplementary: bool = False) -> Any:
    """Where a cloud lies under a scaling; None at its principal coordinates."""
    if scaling is None:
        return None
    check_choice("scaling", scaling, SCALINGS)
    rows, columns = sides = model._scaled_clouds
    if name not in sides and not supplementary:
        return None
    if name not in sides and cloud.labels.nlevels == 1 and len(set(SCALINGS[scaling])) > 1:
        raise ChimapError(
            f"Under {scaling!r}, say which side the supplementary points are on: "
            f"supplementary={{{rows!r}: cloud}} or {{{columns!r}: cloud}}."
        )
    return scale_cloud(cloud, scaling, int(name != rows)).to_numpy()


def _are_respondents(model: Any, cloud: Cloud) -> bool:
    """Whether the rows are many people. Those of a CA have names that matter, unless numbered or doubled."""

    if model.row_cloud == "respondents" or len(cloud) <= MOST_NAMED_ROWS:
        return model.row_cloud == "respondents"
    numbered = cloud.labels.dtype.kind in "iu"
    return "rows" not in model.default_clouds or numbered or are_poles(label_pairs(model.columns_.labels))


def _crowd(name: str, cloud: Cloud, positions: Any, groups: Any) -> tuple[Layer, list[Ellipses]]:

    if groups is None:
        return Layer(name, cloud, LayerKind.CROWD, positions, [tr("Respondents")] * len(cloud)), []
    codes, names = group_codes(cloud, groups)
    members = np.array([*names, tr("No group")], object)[codes].tolist()
    drawn = cloud if positions is None else replace(cloud, values=positions)
    return Layer(name, cloud, LayerKind.CROWD, positions, members), [concentration_ellipses(drawn, groups)]


def _check_joins(join: Join, layers: list[Layer]) -> None:
    if isinstance(join, bool):
        return
    indexes = [layer.cloud.labels for layer in layers if layer.cloud.labels.nlevels == 2]
    questions = {str(question) for labels in indexes for question in labels.unique(0)}
    if unknown := [name for name in ([join] if isinstance(join, str) else join) if str(name) not in questions]:
        raise ChimapError(f"There is no question {listing(unknown)} to join on this map.")
