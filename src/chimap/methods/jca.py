"""Joint correspondence analysis."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Floats, ratio
from chimap.algebra.decomposition import Eigen, eigen
from chimap.algebra.fixed_point import fixed_point
from chimap.errors import ChimapError, warn
from chimap.methods.artefacts import MOST_OF_AN_AXIS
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
        The most axes to fit. Where the data hold fewer, JCA fits those and says so.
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

        def axes_of(n_axes: int, diagonal: Floats) -> Eigen:
            completed[within] = diagonal
            return eigen(completed, n_axes, 1 / q)

        def refit(n_axes: int, diagonal: Floats) -> Floats:
            axes = axes_of(n_axes, diagonal)
            return ((axes.vectors * axes.values) @ axes.vectors.T)[within]

        # A replicate keeps the number of axes that the fit found.
        fitted, related = (
            len(vars(self).get("eigenvalues_", ())),
            len(eigen(completed, self.n_components, 1 / q).values),
        )
        for n_axes in [fitted] if fitted else range(self._most_axes(related), -1, -1):
            diagonal, settled = fixed_point(partial(refit, n_axes), matrix[within])
            axes = axes_of(n_axes, diagonal).leading(None, NO_AXIS)
            # Past the axes of the crosstabs themselves, one that a single question makes is of its own block.
            is_shared = n_axes <= related or self._active.sum_by_variable(axes.vectors**2).max() <= MOST_OF_AN_AXIS
            if (settled and is_shared) or n_axes <= 1:
                break
        if not settled:
            warn("JCA did not converge: the data hold no axis that several questions share. Use MCA.")
        elif q > 2 and 0 < len(axes.values) < self.n_components:
            warn(f"The data hold fewer than {self.n_components} axes, so JCA fitted {len(axes.values)}.")
        inertia = np.square(completed).sum(axis=0)
        self._between = between_questions(completed, self._active)
        self._within = inertia - self._between
        return Solution(axes.squared(), inertia.sum(), inertia)

    def _most_axes(self, related: int) -> int:
        """As many as the cells of the crosstabs can determine, which have `related` positive eigenvalues."""
        free = np.bincount(self._active.variable) - 1
        # Unrelated questions have no axis, and two questions have only those of their crosstab.
        if np.count_nonzero(free) == 2 or not related:
            return related
        size, cells = free.sum(), (free.sum() ** 2 - free @ free) // 2
        return max(k for k in range(1, min(self.n_components, size) + 1) if k == 1 or k * (size - (k - 1) / 2) <= cells)

    def _add_results(self) -> None:
        fitted = self._basis.values**2 @ self.eigenvalues_ - self._within
        self.diagonal_inertia_ = float(self._within.sum())
        self.explained_total_ = float(fitted.sum() / self._between.sum())
        self.quality_ = pd.Series(ratio(fitted, self._between), self._basis.labels, name="quality")
        self.contribution_total_ = pd.Series(fitted / fitted.sum(), self._basis.labels, name="contribution")

    def _burt_factor(self) -> Floats:
        return np.ones(len(self.eigenvalues_))
