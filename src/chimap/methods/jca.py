"""Joint correspondence analysis."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, ratio
from chimap.algebra.decomposition import Eigen, eigen
from chimap.algebra.fixed_point import fixed_point
from chimap.errors import ChimapError, warn
from chimap.methods.categories import CategoryEstimator, between_questions
from chimap.methods.respondents import Solution

# An axis that the data do not hold shrinks towards zero, and stops where the iteration does.
NO_AXIS = 1e-7


@dataclass(eq=False, repr=False)
class JCA(CategoryEstimator):
    """Joint correspondence analysis: fits only the crosstabs between different questions.

    The diagonal blocks of the Burt table are replaced by their fitted values until nothing moves. The solution
    depends on `n_components`, and has one percentage for all its axes together.

    Parameters
    ----------
    n_components : int, default 2
    handle_unknown : {"error", "ignore"}
        What to do with an unseen category or an absent question in new data.

    Attributes
    ----------
    eigenvalues_ : array of shape (n_axes,)
    total_inertia_, diagonal_inertia_ : float
        Of the final table, and of its fitted diagonal blocks.
    explained_total_ : float
        The share of the inertia between questions that the axes explain.
    quality_, contribution_total_ : Series
        Over all the axes together: the share of each category's inertia that they explain, and its share of them.
    rows_, columns_ : Cloud
    """

    _has_shares = False

    n_components: int = 2

    def _decompose(self, matrix: Floats) -> Solution:
        if self.n_components is None:
            raise ChimapError("JCA fits a chosen number of axes, so n_components cannot be None. Try 2.")
        q = self._n_questions
        if q < 2:
            raise ChimapError("JCA needs two questions or more, but there is 1 feature(s). Add questions.")
        within = self._active.same_variable
        completed = matrix * ~within
        n_axes, related = self.n_components, len(eigen(completed, self.n_components, 1 / q).values)
        # Unrelated questions have no axis, and two questions have only those of their crosstab.
        if q == 2 or not related:
            n_axes = related

        def axes_of(diagonal: Floats) -> Eigen:
            completed[within] = diagonal
            return eigen(completed, n_axes, 1 / q)

        def refit(diagonal: Floats) -> Floats:
            axes = axes_of(diagonal)
            return ((axes.vectors * axes.values) @ axes.vectors.T)[within]

        diagonal, settled = fixed_point(refit, matrix[within])
        if not settled:
            warn(f"JCA did not converge on {n_axes} axes: the data hold fewer. Lower n_components.")
        axes = axes_of(diagonal).leading(None, NO_AXIS)
        inertia = np.square(completed).sum(axis=0)
        self._between = between_questions(completed, self._active)
        self._within = inertia - self._between
        return Solution(axes.squared(), inertia.sum(), inertia)

    def _add_results(self) -> None:
        fitted = self._basis.values**2 @ self.eigenvalues_ - self._within
        self.diagonal_inertia_ = float(self._within.sum())
        self.explained_total_ = float(fitted.sum() / self._between.sum())
        self.quality_ = pd.Series(ratio(fitted, self._between), self._basis.labels, name="quality")
        self.contribution_total_ = pd.Series(fitted / fitted.sum(), self._basis.labels, name="contribution")

    def _burt_factor(self) -> Floats:
        return np.ones(len(self.eigenvalues_))
