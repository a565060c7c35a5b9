"""Networks from matrices and tables."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from scipy import sparse

from blockmod._network import Network


def read_adjacency(matrix: Any, directed: bool | None, nodes: Iterable[Hashable] | None) -> Network:
    cells = sparse.coo_array(matrix)
    if directed is None:
        directed = bool((cells != cells.T).nnz)
    if not directed:
        cells = sparse.triu(cells)
    pairs = np.column_stack(cells.coords)
    return Network.from_edges(
        pairs, cells.shape[0], weights=cells.data, directed=directed, nodes=nodes
    )


def read_biadjacency(matrix: Any) -> Network:
    cells = sparse.coo_array(np.asarray(matrix) if hasattr(matrix, "columns") else matrix)
    n_rows, n = cells.shape[0], sum(cells.shape)
    pairs = np.column_stack((cells.row, cells.col + n_rows))
    return Network.from_edges(pairs, n, weights=cells.data, modes=np.arange(n) >= n_rows)
