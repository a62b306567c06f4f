"""Tables that fall into blocks with no answer in common."""

import numpy as np
import pandas as pd
from scipy import sparse

from chimap.algebra.sparse_products import Matrix
from chimap.errors import listing, warn


def warn_if_disconnected(links: Matrix, columns: pd.Index, rows: pd.Index | None = None) -> None:
    """Name the blocks of a table of counts; without `rows`, of a square table that links columns to columns."""
    from scipy.sparse.csgraph import connected_components

    graph = sparse.csr_array(links > 0)
    if rows is not None:
        graph = sparse.block_array([[None, graph], [graph.T, None]], format="csr")
    n_blocks, block = connected_components(graph, directed=False)
    if n_blocks == 1:
        return
    first_column = len(block) - len(columns)
    described = []
    for number in np.argsort(np.bincount(block), kind="stable")[:5]:
        members = listing(columns[block[first_column:] == number], 4)
        if rows is not None:
            members = f"{listing(rows[block[:first_column] == number], 4)} with {members}"
        described.append(f"[{members}]")
    warn(
        f"The table falls into {n_blocks:,} disconnected blocks: {', '.join(described)}"
        f"{' and others' if n_blocks > 5 else ''}. The first axes may only separate them: analyse each apart."
    )
