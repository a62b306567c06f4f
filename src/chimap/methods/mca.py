"""Multiple correspondence analysis."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from chimap.algebra.arrays import Booleans, Floats
from chimap.algebra.decomposition import eigen
from chimap.algebra.moments import Moments
from chimap.errors import ChimapError, check_choice, listing, set_aside
from chimap.methods.categories import Category, CategoryEstimator, between_questions, named_categories, rare_categories
from chimap.methods.respondents import Solution
from chimap.tables.answers import MISSING
from chimap.tables.coding import Coded, Sums
from chimap.tables.inputs import Data
from chimap.tables.layout import Key, Layout


@dataclass(eq=False, repr=False)
class MCA(CategoryEstimator):
    """Multiple correspondence analysis of single-choice questions.

    Every column is a question, whatever its type. Categories that the same people choose lie on the same side of
    the map. Raw percentages of inertia are low by construction: quote `adjusted_inertia_`.

    Parameters
    ----------
    n_components : int or None, default 5
        The number of axes; None keeps all.
    inertia : {"indicator", "burt", "benzecri", "greenacre"}
        Scales the eigenvalues and the categories. Respondents always keep their indicator coordinates.
    exclude : list of (question, category), optional
        Passive categories, which gives specific or subset MCA.
    missing : {"category", "passive", "drop"}
        A blank is the category "(missing)", is a passive category, or sets its respondent aside.
    min_share : float, default 0
        Categories chosen by a smaller share of respondents are made passive.
    question_weights : dict, optional
        The relative weight of some questions; the others have 1.
    handle_unknown : {"error", "ignore"}
        What to do with an unseen category or an absent question in new data.

    Attributes
    ----------
    eigenvalues_, explained_inertia_ : arrays of shape (n_axes,)
    adjusted_inertia_ : array of shape (n_axes,)
        Beside indicator and Burt inertias: Greenacre's shares, or Benzécri's if a category is passive.
    total_inertia_ : float
    rows_, columns_ : Cloud
    passive_ : list of (question, category)

    Examples
    --------
    >>> answers = {"drink": ["tea", "tea", "coffee", "coffee", "tea"], "sugar": ["no", "no", "yes", "yes", "yes"]}
    >>> MCA().fit(answers).eigenvalues_.round(3)
    array([0.833, 0.167])
    """

    inertia: str = "indicator"
    exclude: Iterable[Category] | None = None
    missing: str = "category"
    _: KW_ONLY
    min_share: float = 0.0
    question_weights: Mapping[Any, float] | None = None

    def _code(self, X: Data, y: Data, sample_weight: Data, known: Layout | None = None) -> Coded:
        check_choice("inertia", self.inertia, ("indicator", "burt", "benzecri", "greenacre"))
        check_choice("missing", self.missing, ("category", "passive", "drop"))
        coded = super()._code(X, y, sample_weight, known)
        if self.missing == "drop" and (blank := coded.has_blank()).any():
            questions = [name for name, levels in coded.layout.levels.items() if MISSING in levels]
            set_aside(f"{blank.sum():,} respondent(s) with a blank answer to {listing(questions)}.")
            return coded.take(~blank)
        return coded

    def _choose(self, sums: Sums, usable: Booleans) -> Booleans:
        columns = sums.layout.columns
        active = usable & ~named_categories(columns, self.exclude, "exclude")
        if self.missing != "category":
            active &= ~columns.has_level(MISSING)
        active &= ~rare_categories(columns, sums.moments.mean, active, self.min_share)
        self.passive_ = list(columns.take(usable & ~active).keys)
        return active

    def _is_passive(self, key: Key) -> bool:
        return key[1] == MISSING and self.missing != "category"

    def _question_shares(self, summed: Moments) -> Floats | float:
        if not self.question_weights:
            return super()._question_shares(summed)
        weights = dict.fromkeys(self._usable.names, 1.0)
        if bad := [name for name, w in self.question_weights.items() if name not in weights or not 0 < w < np.inf]:
            raise ChimapError(f"question_weights has {listing(bad)}: name active questions, with weights above 0.")
        weights |= self.question_weights
        return np.array([weights[name] for name, _ in self._active.keys]) / sum(weights.values())

    def _decompose(self, matrix: Floats) -> Solution:
        if self.inertia == "indicator":
            return super()._decompose(matrix)
        if self.inertia == "burt":
            inertia = np.square(matrix).sum(axis=0)
            return Solution(super()._decompose(matrix).axes.squared(), inertia.sum(), inertia)
        if not self._can_adjust():
            raise ChimapError(
                f"inertia={self.inertia!r} needs two questions or more, of equal weight. Use 'indicator' or 'burt'."
            )
        q = self._n_questions
        adjusted = (matrix - np.eye(len(matrix)) / q) * q / (q - 1)
        if self.inertia == "benzecri":
            axes = eigen(adjusted, None, 1 / q).squared()
            return Solution(axes.leading(self.n_components), axes.values.sum(), axes.vectors**2 @ axes.values)
        # The residuals of the Burt table without its diagonal. The last term matters only to a subset.
        root_masses = np.sqrt(self._fitted_metric.weights)
        adjusted += np.outer(root_masses, root_masses) / (q - 1)
        inertia = between_questions(matrix, self._active) * q / (q - 1)
        return Solution(eigen(adjusted, self.n_components, 1 / q).squared(), inertia.sum(), inertia)

    def _can_adjust(self) -> bool:
        return self._n_questions > 1 and np.ptp(self._question_shares(self._moments)) == 0

    def _burt_factor(self) -> Floats | None:
        return None if self.inertia == "indicator" else np.sqrt(self.eigenvalues_) / self._basis.eigenvalues

    @cached_property
    def adjusted_inertia_(self) -> Floats:
        """The share of the inertia between questions that each axis shows."""
        if not hasattr(self, "eigenvalues_") or self.inertia not in ("indicator", "burt") or not self._can_adjust():
            raise AttributeError("adjusted_inertia_")
        q, matrix = self._n_questions, self._fitted_metric.standardise(self._moments.covariance)

        def adjust(eigenvalues: Floats) -> Floats:
            return (q / (q - 1) * np.maximum(eigenvalues - 1 / q, 0)) ** 2

        if self.passive_:
            total = adjust(np.linalg.eigvalsh(matrix)).sum()
        else:
            total = between_questions(matrix, self._active).sum() * q / (q - 1)
        if total < 1e-20:
            raise AttributeError("adjusted_inertia_")
        return adjust(self._basis.eigenvalues) / total
