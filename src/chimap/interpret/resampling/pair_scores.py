"""Each group's part in the covariance of every pair of columns."""

from dataclasses import dataclass, field

import numpy as np

from chimap.algebra.arrays import Floats, Integers, ratio
from chimap.algebra.parallel import row_blocks
from chimap.interpret.resampling.design import by_size
from chimap.interpret.resampling.flips import CELLS_PER_BATCH, inflation, loss_per_leverage


@dataclass(eq=False)
class PairScores:
    """One symmetric matrix for each group, with a zero diagonal.

    They are the bulk of a wide test, so only their upper triangles are held: in bands of rows, in single precision.
    """

    n_groups: int
    size: int
    bands: list[tuple[slice, Floats]] = field(default_factory=list)

    def add(self, rows: slice, scores: Floats) -> None:
        """Hold some rows, given from their first one's column on."""
        self.bands.append((rows, np.triu(scores).astype(np.float32)))

    def inner_products(self) -> Floats:
        """(n_groups, n_groups)."""
        flat = (band.reshape(self.n_groups, -1).astype(float) for _, band in self.bands)
        return 2 * sum((cells @ cells.T for cells in flat), np.zeros(1))

    def times(self, weights: Floats, vectors: Floats) -> Floats:
        """(scores ∘ weights) @ vectors: (n_groups, size, n_vectors). Each group may have vectors of its own."""
        product = np.zeros((self.n_groups, *vectors.shape[-2:]))
        for rows, band in self.bands:
            upper = band * weights[rows, rows.start :]
            product[:, rows] += upper @ vectors[..., rows.start :, :]
            product[:, rows.start :] += upper.mT @ vectors[..., rows, :]
        return product


class Stratum:
    """The respondents of one stratum, in pieces that are independent of each other.

    `residuals` are zero where `asked` is; `asked` has a single column if everyone was asked everything. `axes` are
    orthonormal directions that may hold real association, and so say nothing of how noisy a piece is.
    """

    def __init__(self, residuals: Floats, asked: Floats, weights: Floats, pieces: Integers, axes: Floats) -> None:
        self.n_pieces, roots = int(pieces.max()) + 1, np.sqrt(weights)[:, None]
        self.batches = [
            (batch, residuals[rows] * roots[rows], asked[rows] * roots[rows]) for batch, rows in by_size(pieces)
        ]
        sizes, noise = np.empty((2, self.n_pieces))
        for batch, values, present in self.batches:
            sums = (values * present).sum(axis=1)
            sizes[batch], noise[batch] = (
                np.square(present).sum(axis=(1, 2)),
                np.square(sums - sums @ axes @ axes.T).sum(1),
            )
        self.loss = loss_per_leverage(sizes, noise)[:, None, None]

    def products(self, rows: slice) -> tuple[Floats, Floats]:
        """For a band of pairs, each piece's centred products, and what makes good the variance that centring took."""
        later = slice(rows.start, None)
        products, firsts, seconds, sizes = (self._cross(a, rows, b, later) for a in (0, 1) for b in (0, 1))
        # Centre each pair on those who were asked both.
        per_size = ratio(1.0, sizes.sum(axis=0), 0.0)
        first_means, second_means = firsts.sum(axis=0) * per_size, seconds.sum(axis=0) * per_size
        products -= first_means * seconds
        firsts = firsts - first_means * sizes
        products -= firsts * second_means
        restored = ratio(inflation(sizes * per_size * self.loss), sizes, 0.0)
        return products, restored * firsts * (seconds - second_means * sizes)

    def _cross(self, left: int, rows: slice, right: int, columns: slice) -> Floats:
        """By piece, the weighted products of the residuals (0) or of who was asked (1) with either."""

        def cut(table: Floats, part: slice) -> Floats:
            return table if table.shape[2] == 1 else table[..., part]

        parts = [cut(tables[left], rows).mT @ cut(tables[right], columns) for _, *tables in self.batches]
        return (
            parts[0]
            if len(parts) == 1
            else np.concatenate(parts)[np.argsort(np.concatenate([b[0] for b in self.batches]))]
        )


def bands(size: int, n_pieces: int) -> list[slice]:
    """Bands of rows that are small enough to work on for all the pieces at once."""
    return row_blocks(size, CELLS_PER_BATCH // (size * n_pieces))
