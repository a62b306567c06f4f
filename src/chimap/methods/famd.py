"""Factor analysis of mixed data."""

import pandas as pd

from chimap.errors import label_text
from chimap.methods.centroids import CentroidEstimator
from chimap.results.cloud import axis_labels


class FAMD(CentroidEstimator):
    """Factor analysis of mixed data: the PCA of standardised numbers and of dummies coded (z - f)/√f.

    Numeric columns are numbers, and the others are questions. No variable can give an axis more than 1.

    Parameters
    ----------
    n_components : int or None, default 5
        The number of axes; None keeps all.
    handle_unknown : {"error", "ignore"}
        What to do with an unseen category or an absent column in new data.

    Attributes
    ----------
    eigenvalues_, explained_inertia_ : arrays of shape (n_axes,)
    total_inertia_ : float
    rows_, columns_ : Cloud
        A number lies at its correlations with the axes, and a category at the centroid of its rows.
    variable_contributions_ : DataFrame
        The columns' contributions, summed by variable.
    """

    @property
    def variable_contributions_(self) -> pd.DataFrame:
        """The share of each axis that each number or question makes."""
        axes = axis_labels(len(self.eigenvalues_))
        shares = self._active.sum_by_variable(self._basis.values**2)
        return pd.DataFrame(shares, [label_text(name) for name in self._active.names], axes)
