"""Correspondence analysis of multiple-response and conditioned questions."""

from collections.abc import Hashable, Iterable
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
import pandas as pd

from chimap.algebra.arrays import Booleans, Floats
from chimap.algebra.moments import Moments
from chimap.errors import listing, set_aside
from chimap.methods import artefacts
from chimap.methods.categories import Category, CategoryEstimator, named_categories, rare_categories
from chimap.results.cloud import Cloud
from chimap.results.relations import Association, associate
from chimap.tables.answers import MISSING, spell
from chimap.tables.coding import Coded, Sums, code, numeric_columns
from chimap.tables.inputs import Data
from chimap.tables.layout import Columns, Key
from chimap.tables.ticks import UNTICKED, as_tick_columns, given_answers, tick_boxes, tick_of


@dataclass(eq=False, repr=False)
class ImposedMarginCA(CategoryEstimator):
    """CA of a partial disjunctive table with an imposed margin (Zárraga and Goitisolo).

    A boolean or 0/1 column is one tick box; any other is a question, and a blank adds nothing. There is no
    fictitious "no" or "not asked" category, and every respondent keeps their own weight, however much they
    ticked. On a complete table it is MCA. The first axis is often the number of ticks, and a warning says so.

    Parameters
    ----------
    n_components : int or None, default 5
        The number of axes; None keeps all.
    exclude : list of (question, category), optional
        Categories that add nothing, such as "don't know".
    min_share : float, default 0
        Boxes and categories chosen by a smaller share of respondents add nothing.
    handle_unknown : {"error", "ignore"}
        What to do with an unseen category or an absent question in new data.

    Attributes
    ----------
    eigenvalues_, explained_inertia_ : arrays of shape (n_axes,)
    total_inertia_ : float
    rows_, columns_ : Cloud
        The columns are not centred.

    Examples
    --------
    >>> ticks = {"bus": [1, 1, 0, 0, 1], "tram": [1, 0, 0, 0, 1], "car": [0, 0, 1, 0, 1]}
    >>> ImposedMarginCA().fit(ticks).columns_.mass.round(2).to_dict()
    {'bus': 0.43, 'tram': 0.29, 'car': 0.29}
    """

    _ticks = True

    _: KW_ONLY
    exclude: Iterable[Category] | None = None
    min_share: float = 0.0

    def _choose(self, sums: Sums, usable: Booleans) -> Booleans:
        columns = sums.layout.columns
        self._boxes: set[Hashable] = tick_boxes(sums.layout)
        active = usable & given_answers(columns, self._boxes)
        answered = set(columns.take(active).names)
        if empty := [name for name in self._usable.names if name not in answered]:
            set_aside(f"{listing(empty)}: ticked or answered by no active respondent.", private=True)
        columns = as_tick_columns(columns, self._boxes)
        active &= ~named_categories(columns, self.exclude, "exclude")
        return active & ~rare_categories(columns, sums.moments.mean, active, self.min_share)

    def _question_shares(self, summed: Moments) -> Floats | float:
        return 1 / summed.mean.sum(axis=-1, keepdims=True)

    def _labels(self, columns: Columns) -> pd.Index:
        return as_tick_columns(columns, self._boxes).labels()

    def _is_passive(self, key: Key) -> bool:
        return key[1] == MISSING or (key[1] == UNTICKED and key[0] in self._boxes)

    def _may_be_disconnected(self) -> bool:
        return True

    def _check(self, association: Association) -> None:
        super()._check(association)
        self.artefacts_ += artefacts.made_by_ticks(self._moments, association.covariance)

    def _code_more(self, X: Data) -> Coded:
        frame = self.on_rows(X)
        numbers = [name for name in numeric_columns(frame) if not tick_of(map(spell, frame[name].unique()))]
        return code(frame, numbers, ticks=True)

    def project_columns(self, X: Data) -> Cloud:
        """Place more tick boxes, questions or numbers, on the rows given to `fit`, as a supplementary Cloud."""
        more = self._code_more(X)
        association, boxes = associate(more, self.rows_), tick_boxes(more.layout)
        cloud = self._place_categories(association, association.mean)
        answers = np.flatnonzero(given_answers(association.columns, boxes))
        return replace(cloud.take(answers), labels=as_tick_columns(association.columns.take(answers), boxes).labels())
