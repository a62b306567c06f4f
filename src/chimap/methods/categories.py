"""What the methods for categories share: the chi-squared metric, and where a category lies."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd
from sklearn.utils import Tags

from chimap.algebra.arrays import Booleans, Floats, ratio
from chimap.algebra.moments import Moments
from chimap.errors import ChimapError, Note, Topic, label_text, listing, warn
from chimap.methods import artefacts
from chimap.methods.respondents import Metric, RespondentEstimator
from chimap.results.cloud import Cloud
from chimap.results.relations import Association
from chimap.tables.answers import MISSING, spell
from chimap.tables.blocks import warn_if_disconnected
from chimap.tables.coding import Coded
from chimap.tables.layout import Columns, text_pair

Category = tuple[Hashable, Hashable]
"""A question and one of its answers, as a user names them."""


class CategoryEstimator(RespondentEstimator):
    """The PCA of z/f - 1, where z marks a category and f is its share, with column masses in proportion to f."""

    def _numbers(self, frame: pd.DataFrame) -> list[Hashable]:
        return []

    def _question_shares(self, summed: Moments) -> Floats | float:
        """A category's mass over its share f: 1/Q when every question counts alike."""
        return 1 / self._n_questions

    def _metric(self, summed: Moments) -> Metric:
        return Metric(ratio(1.0, summed.mean, 0.0), summed.mean * self._question_shares(summed))

    @property
    def _n_questions(self) -> int:
        return len(self._usable.names)

    def _burt_factor(self) -> Floats | None:
        """In an analysis of the Burt table, a category's coordinates over the centroid of its respondents."""
        return None

    def _row_scores(self, coded: Coded) -> Floats:
        factor = self._burt_factor()
        return super()._row_scores(coded) * (self._basis.eigenvalues**-0.5 if factor is None else factor)

    def _place_categories(self, association: Association, shares: Floats) -> Cloud:
        """A category lies at its respondents' mean standard coordinate, and a number at its correlation."""
        spread = np.where(association.columns.is_number, np.sqrt(association.variance), shares)
        values, distances = ratio(association.covariance, spread[:, None]), ratio(association.variance, spread**2)
        return Cloud(association.columns.labels(), values, self.eigenvalues_, None, distances, association.tests())

    def _place_columns(self, more: Coded, association: Association) -> Cloud:
        cloud = self._place_categories(association, association.mean)
        columns, values = association.columns, cloud.values
        if (factor := self._burt_factor()) is None:
            return cloud
        is_number = columns.is_number[:, None]
        centroids = values * np.sqrt(self._basis.eigenvalues)
        cos2 = np.where(is_number, values**2, ratio(centroids**2, self._centroid_distances(more, columns)[:, None]))
        return replace(
            cloud, values=np.where(is_number, values, centroids * factor), given=cloud.given | {"cos2": cos2}
        )

    def _check(self, association: Association) -> None:
        summed, labels = self._moments, self._basis.labels
        contributions, blank = self._basis.values**2, self._active.has_level(MISSING)
        self.artefacts_ += artefacts.made_by_blanks(contributions, blank)
        self.artefacts_ += artefacts.made_by_rare_points(contributions, summed.mean < artefacts.RARE_CATEGORY, labels)
        if np.abs(association.correlation[:, :2]).max(initial=0, where=summed.variance[:, None] > 0) > 0.8:
            answers = np.flatnonzero(~blank)
            self.artefacts_ += artefacts.made_by_filter(
                self._active.take(answers), summed.take(answers), association.covariance[answers], labels[answers]
            )
        if self._may_be_disconnected():
            expected = np.outer(summed.mean, summed.mean)
            varying = np.flatnonzero(summed.variance > 0)
            together = (summed.covariance + expected > 1e-9 * expected)[np.ix_(varying, varying)]
            if together.sum() > len(together) and not together.all(axis=0).any():
                warn_if_disconnected(together, labels[varying])

    def _may_be_disconnected(self) -> bool:
        """Blocks give an axis on which every question that varies has an eta2 of 1."""
        varying = self._active.sum_by_variable(self._moments.variance) > 0
        return bool(self._basis.eigenvalues[0] > (1 - 1e-6) * varying.sum() / self._n_questions)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def named_categories(columns: Columns, pairs: Iterable[Category] | None, setting: str) -> Booleans:
    """Mark (question, category) pairs. A question that does not exist is refused."""
    pairs = [] if pairs is None else list(pairs)
    if malformed := [pair for pair in pairs if not isinstance(pair, tuple | list) or len(pair) != 2]:
        raise ChimapError(f"{setting} takes a list of (question, category) pairs, not {malformed[0]!r}.")
    wanted = {(label_text(question), "" if category == "" else spell(category)) for question, category in pairs}
    keys = [text_pair(*key) for key in columns.keys]
    if unknown := sorted(wanted - set(keys)):
        # A blank that nobody left is no mistake, but a misspelt category would stay active unnoticed.
        questions = {question for question, _ in keys}
        if mistaken := [key for key in unknown if key[1] != MISSING or key[0] not in questions]:
            levels = [level for question, level in keys if question == mistaken[0][0]]
            hint = (
                f"Its categories are {listing(levels)}" if levels else f"The questions are {listing(sorted(questions))}"
            )
            raise ChimapError(f"{setting} names {listing(mistaken)}, which the answers do not have. {hint}.")
    return np.array([key in wanted for key in keys], dtype=bool)


def rare_categories(columns: Columns, shares: Floats, candidates: Booleans, min_share: float) -> Booleans:
    """Mark and name the categories that too few chose."""
    if not (isinstance(min_share, Real) and 0 <= float(min_share) < 1):
        raise ChimapError(f"min_share is a share of respondents, from 0 to below 1 (0.05 for 5%), not {min_share!r}.")
    rare = candidates & (shares < min_share * (1 - 1e-12))
    if rare.any():
        text = f"Made passive, as chosen by under {100 * min_share:g}%: {listing(columns.take(rare).labels())}."
        warn(Note(text, Topic.SET_ASIDE, private=True))
    return rare


def between_questions(matrix: Floats, columns: Columns) -> Floats:
    """Each column's sum of squares outside its own question's block."""
    return np.square(matrix * ~columns.same_variable).sum(axis=-1)
