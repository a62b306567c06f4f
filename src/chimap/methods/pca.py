"""Principal component analysis."""

from collections.abc import Hashable
from dataclasses import dataclass

import pandas as pd

from chimap.methods.centroids import CentroidEstimator


@dataclass(eq=False, repr=False)
class PCA(CentroidEstimator):
    """Weighted principal component analysis of numbers.

    Variances divide by the total weight, as in FactoMineR, not by n - 1 as in scikit-learn.

    Parameters
    ----------
    n_components : int or None, default 5
        The number of axes; None keeps all.
    scale : bool, default True
        Bring each column to unit variance. The columns' coordinates are then correlations with the axes.
    handle_unknown : {"error", "ignore"}
        What to do with an absent column in new data.

    Attributes
    ----------
    eigenvalues_, explained_inertia_ : arrays of shape (n_axes,)
    total_inertia_ : float
    rows_, columns_ : Cloud

    Examples
    --------
    >>> PCA().fit({"bed": [1, 2, 3, 4], "seat": [2, 1, 4, 3]}).eigenvalues_.round(3)
    array([1.6, 0.4])
    """

    scale: bool = True

    def _numbers(self, frame: pd.DataFrame) -> list[Hashable]:
        return list(frame.columns)

    def _scales_numbers(self) -> bool:
        return self.scale
