"""A table's map, turned so that one of its rows lies on the first axis."""

import numpy as np

from chimap.algebra.arrays import Floats, ratio


def turned_to(row: int, profiles: Floats, masses: Floats) -> tuple[Floats, Floats]:
    """The rows' principal and the columns' standard coordinates, on two axes.

    The first axis runs from the centre through the row, which it shows whole. Along it, a column lies in proportion to
    the row's profile over the mean profile, less 1. The second shows the most of what is left.
    """
    mean = masses @ profiles
    deviations = (profiles - mean) / np.sqrt(mean)
    first = ratio(deviations[row], np.linalg.norm(deviations[row]), 0.0)
    rest = (deviations - np.outer(deviations @ first, first)) * np.sqrt(masses)[:, None]
    _, sizes, directions = np.linalg.svd(rest, full_matrices=False)
    second = directions[0] * np.sign(directions[0][np.abs(directions[0]).argmax()]) * (sizes[0] > 1e-10)
    axes = np.column_stack([first, second])
    return deviations @ axes, axes / np.sqrt(mean)[:, None]
