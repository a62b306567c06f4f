"""How far the points of a map could move in another sample."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NoReturn

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from chimap.algebra.arrays import Floats, ratio
from chimap.algebra.parallel import row_blocks, serial_blas
from chimap.errors import ChimapError, check_choice, listing, warn
from chimap.interpret.permutation import PermutationTest
from chimap.interpret.resampling import inputs
from chimap.interpret.resampling.design import Design, crossed
from chimap.interpret.resampling.progress import Progress, reporting
from chimap.interpret.resampling.replicates import Replicates, given_replicates, multinomial, rescaled_bootstrap
from chimap.methods.base import Estimator
from chimap.methods.fits.base import Fit
from chimap.plot.ellipses import Ellipses, confidence_ellipses
from chimap.results.alignment import procrustes_rotation
from chimap.results.cloud import Cloud, axis_labels
from chimap.tables.inputs import Data
from chimap.tables.limits import check_count


class BootstrapKind(StrEnum):
    """Whether a replicate is placed on the fitted axes, or finds its own."""

    PARTIAL = "partial"
    TOTAL = "total"


FEWEST_DEGREES = 2.3
# Each batch builds many small sparse arrays, which costs more than larger ones lose by leaving the cache.
_CELLS_PER_BATCH = 2_000_000
# A replicate's own axes take in the sample's noise and then its own, which a whole step would count twice.
TOTAL_STEP = 1 / 3
# The share of a squared bias that an ellipse adds. Half about covers a known bias; the partial one is a rough estimate.
BIAS_SHARE = {BootstrapKind.PARTIAL: 1.0, BootstrapKind.TOTAL: 0.5}


class NoSuchCloud(ChimapError, KeyError):
    """A refusal that code written for any dict can catch."""

    def __str__(self) -> str:
        name, known = self.args
        why = " Respondents are the sample, not estimates: for groups of them, give supplementary=."
        return f"The bootstrap has errors for {listing(known)}, not {name!r}." + why * (name in ("rows", "respondents"))


class ByCloud(dict[str, pd.DataFrame]):
    """Tables by cloud name, which explains an absent one."""

    def __missing__(self, name: str) -> NoReturn:
        raise NoSuchCloud(name, list(self))


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    """The result of `bootstrap`. Each dict is by cloud name, the first being that of the columns or the words.

    Attributes
    ----------
    clouds : dict of Cloud
        The fitted points. Respondents are not among them: they are the sample, not estimates.
    standard_errors : dict of DataFrame
        Points by axes. NaN for a point that rests on one respondent or one cluster. An absent cloud is refused.
    covariances : dict of arrays of shape (n_points, n_axes, n_axes)
    biases : dict of arrays of shape (n_points, n_axes)
        How far noise has pushed each point, since the axes were fitted to the same sample.
    degrees_of_freedom : dict of arrays of shape (n_points,)
        Of each covariance. They follow the effective numbers of clusters and respondents behind the point.
    kind : {"partial", "total"}
    n_replicates : int
    notes : tuple of str
    """

    clouds: dict[str, Cloud]
    covariances: dict[str, Floats]
    biases: dict[str, Floats]
    degrees_of_freedom: dict[str, Floats]
    kind: BootstrapKind
    n_replicates: int
    notes: tuple[str, ...] = ()

    @cached_property
    def standard_errors(self) -> dict[str, pd.DataFrame]:
        return ByCloud(
            (
                name,
                pd.DataFrame(np.sqrt(matrix.diagonal(0, 1, 2)), self.clouds[name].labels, axis_labels(matrix.shape[1])),
            )
            for name, matrix in self.covariances.items()
        )

    def ellipses(
        self, cloud: str | None = None, level: float = 0.95, *, test: PermutationTest | None = None
    ) -> Ellipses:
        """Confidence ellipses, for `model.plot(ellipses=...)`.

        They allow for the bias, and are wider for a point with few respondents or clusters (Hotelling's radius).
        A point with fewer than five respondents or four clusters has none.

        Parameters
        ----------
        cloud : str, optional
            A key of `clouds`. By default, the columns or the words.
        level : float
        test : PermutationTest, optional
            Draw the ellipses only on the axes that pass it. They do not themselves show that an axis is real.
        """
        name = next(iter(self.clouds)) if cloud is None else cloud
        if name not in self.clouds:
            raise NoSuchCloud(name, list(self.clouds))
        bias, degrees = self.biases[name], self.degrees_of_freedom[name]
        errors = self.covariances[name] + BIAS_SHARE[self.kind] * bias[:, :, None] * bias[:, None, :]
        errors[degrees < FEWEST_DEGREES] = np.nan
        axes = None if test is None else tuple(range(1, test.n_axes + 1))
        normal = confidence_ellipses(self.clouds[name], errors, name, level, axes)
        # Hotelling's T² in a plane has this closed form.
        degrees = np.maximum(degrees, FEWEST_DEGREES)
        return replace(normal, scale=np.sqrt(degrees * np.expm1(-2 * np.log1p(-level) / (degrees - 1))))

    def widened(self, cloud: str, factors: Floats) -> "Bootstrap":
        """The same, with the covariance of each point of a cloud multiplied by its factor."""
        covariances = self.covariances[cloud] * factors[:, None, None]
        return replace(self, covariances=self.covariances | {cloud: covariances})

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(cloud):,} {name}" for name, cloud in self.clouds.items())
        return "\n".join([f"<Bootstrap, {self.kind}, {self.n_replicates:,} replicates: {sizes}>", *self.notes])


def bootstrap(
    model: Estimator,
    *data: Data,
    sample_weight: Data = None,
    strata: Data = None,
    clusters: Data = None,
    replicate_weights: Data = None,
    replicate_scale: ArrayLike | None = None,
    supplementary: Data = None,
    kind: str = "partial",
    n_replicates: int = 1000,
    random_state: int | np.random.Generator | None = 0,
    progress: Progress | None = None,
) -> Bootstrap:
    """Standard errors and confidence ellipses of a map's points, under the sample's design.

    Parameters
    ----------
    model : a chimap estimator
        Fitted or not; it is left as it is.
    *data, sample_weight
        As for `model.fit`.
    strata, clusters : one label for each row, optional
        Clusters are drawn again within strata, with Rao and Wu's rescaling. In MFAGalt, dicts by sample.
        In CA they make the rows the respondents, who are otherwise the counts in the cells.
    replicate_weights : frame of shape (n_rows, n_replicates), optional
        The survey's own full replicate weights, in place of strata, clusters and `n_replicates`.
    replicate_scale : {"bootstrap", "brr", "jackknife"}, number or one number for each replicate, optional
        What the squared deviations of those replicates are multiplied by. By default it is read from their spread.
    supplementary : frame, optional
        More columns, as for `model.project_columns`. Their cloud is named "supplementary".
    kind : {"partial", "total"}
        "partial" places each replicate on the fitted axes. "total" finds its own axes, and turns them to match.
    n_replicates : int
    random_state : int or Generator
    progress : callable, optional
        Called with (done, total). By default, a long run shows a bar on a terminal.

    Returns
    -------
    Bootstrap

    Examples
    --------
    >>> from chimap import CA
    >>> bootstrap(CA(), [[30, 10], [10, 30]]).standard_errors["rows"][1].round(1).tolist()
    [0.1, 0.1]
    """
    check_choice("kind", kind, BootstrapKind)
    check_count("n_replicates", n_replicates, 2)
    if replicate_weights is None and replicate_scale is not None:
        raise ChimapError("replicate_scale is the scale of replicate_weights. Give those too, or leave it out.")
    if replicate_weights is not None and not (strata is None and clusters is None):
        raise ChimapError("Replicate weights already hold the design. Give them, or strata and clusters, not both.")
    by_row = any(design is not None for design in (strata, clusters, replicate_weights))
    fit = inputs.refit(model, data, sample_weight).as_fit(supplementary, by_row=by_row)
    rng = np.random.default_rng(random_state)
    if (counts := fit.respondents_in_cells) is not None:
        replicates = multinomial(counts, n_replicates, rng)
    elif replicate_weights is None:
        replicates = rescaled_bootstrap(_design(fit, strata, clusters), fit.weights, n_replicates, rng)
        if replicates.of_units and (summed := fit.by_unit(replicates.units)):
            fit, replicates = summed, replace(replicates, factors=replicates.of_units)
    else:
        main = np.ones(len(fit.weights))
        if sample_weight is not None:
            main = inputs.matched(fit.rows, sample_weight, "sample_weight").to_numpy(float)[:, 0]
        given = inputs.matched(fit.rows, replicate_weights, "replicate_weights")
        replicates = given_replicates(given, main, replicate_scale)
    with serial_blas(), reporting(progress, "Bootstrap") as report:
        return _summarise(fit, replicates, BootstrapKind(kind), replicate_weights is None, report)


def bootstrap_parts(fit: Fit, design: Design, n_replicates: int) -> Bootstrap:
    """The partial bootstrap of a fit whose parts are the design's respondents."""
    replicates = rescaled_bootstrap(design, fit.weights, n_replicates, np.random.default_rng(0))
    with serial_blas():
        return _summarise(fit, replicates, BootstrapKind.PARTIAL, True, lambda *_: None)


def _design(fit: Fit, strata: Data, clusters: Data) -> Design:
    design = Design.read(fit.rows, strata, clusters)
    if clusters is not None:
        return design
    if (respondents := fit.respondent_of_row) is not None:
        return replace(design, units=crossed(design.strata, respondents))
    sample = np.repeat(np.arange(len(fit.rows)), [len(rows.index) for rows in fit.rows.values()])
    return replace(design, strata=crossed(sample, design.strata))


def _summarise(fit: Fit, replicates: Replicates, kind: BootstrapKind, drawn: bool, report: Progress) -> Bootstrap:
    """Replicates `drawn` here vary about their own mean; a survey's, by convention, about the estimate."""
    clouds, n_replicates = fit.clouds, len(replicates.scales)
    move = _on_fitted_axes(fit) if kind is BootstrapKind.PARTIAL else _on_own_axes(fit)
    sums: dict[str, Floats] = dict.fromkeys(clouds, np.zeros(1))
    mean_factors = np.zeros((1, len(fit.weights)))
    for batch in row_blocks(n_replicates, _CELLS_PER_BATCH // fit.cells_per_replicate):
        factors = replicates.factors(batch)
        mean_factors += factors.sum(axis=0) / n_replicates
        for name, moves in move(factors).items():
            sums[name] = sums[name] + _products(moves, replicates.scales[batch])
        report(batch.stop, n_replicates)

    degrees, covariances, biases = fit.measure(replicates.degrees_of), {}, {}
    by_chance = {name: np.nan_to_num(moves) for name, moves in move(mean_factors).items()}
    for name, products in sums.items():
        present = products[:, :1, :1] * (degrees[name] > 1e-9)[:, None, None]
        mean = ratio(products[:, 1:, :1], present) * drawn
        covariance = (ratio(products[:, 1:, 1:], present) - mean * mean.swapaxes(1, 2)) * replicates.scales.sum()
        covariances[name] = np.where(np.eye(mean.shape[1], dtype=bool), np.abs(covariance), covariance)
        # Efron's estimate leaves out the move of the mean weights, which is chance. It grows as the step squared.
        biases[name] = (mean[..., 0] - by_chance[name][0]) / TOTAL_STEP * (drawn and kind is BootstrapKind.TOTAL)
    for name, other in fit.placed_by.items() if kind is BootstrapKind.PARTIAL else ():
        # An axis is stretched by the share of its inertia that is noise.
        per_square = ratio(clouds[other].contributions.to_numpy(), clouds[other].values ** 2, 0.0)
        noise = np.nansum(per_square * covariances[other].diagonal(0, 1, 2), axis=0)
        biases[name] = clouds[name].values * np.minimum(noise, 1)
    if replicates.degrees < FEWEST_DEGREES:
        warn(f"The design has only {replicates.degrees:g} degree(s) of freedom: too few clusters for ellipses.")
    # A finite number of random replicates adds its own error to a variance.
    degrees = {name: degrees[name] / (1 + drawn * degrees[name] / (n_replicates - 1)) for name in clouds}
    return Bootstrap(clouds, covariances, biases, degrees, kind, n_replicates, replicates.notes)


def _on_fitted_axes(fit: Fit) -> Callable[[Floats], dict[str, Floats]]:
    """From factors on the weights, how far each cloud's points move."""
    origins = fit.place(np.ones((1, len(fit.weights))), refit=False)
    return lambda factors: {name: points - origins[name] for name, points in fit.place(factors, refit=False).items()}


def _on_own_axes(fit: Fit) -> Callable[[Floats], dict[str, Floats]]:
    """Likewise, refitting part of the way to each replicate (as Fay does) and turning the first cloud onto the fit."""
    first, anchor = next(iter(fit.clouds.items()))

    def move(factors: Floats) -> dict[str, Floats]:
        placed = fit.place(1 + TOTAL_STEP * (factors - 1), refit=True)
        turn = procrustes_rotation(np.nan_to_num(placed[first]), anchor.values, anchor.mass.to_numpy())
        return {name: (points @ turn - fit.clouds[name].values) / TOTAL_STEP for name, points in placed.items()}

    return move


def _products(moves: Floats, scales: Floats) -> Floats:
    """For each point, Σ scale x (1, move)(1, move)ᵀ over the replicates that have it."""
    present = np.isfinite(moves).all(axis=2, keepdims=True)
    rows = np.where(present, np.concatenate([present, moves], axis=2), 0) * np.sqrt(scales)[:, None, None]
    return rows.transpose(1, 2, 0) @ rows.swapaxes(0, 1)
