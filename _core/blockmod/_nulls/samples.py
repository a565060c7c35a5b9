"""Random graphs that keep a graph's degrees, or only its size."""

import warnings
from collections.abc import Iterator

import numpy as np

from blockmod._checks import whole_number
from blockmod._docs import documented
from blockmod._network import Network, require_network
from blockmod._nulls.model import NullModel
from blockmod._nulls.statistics import null_statistics
from blockmod._parallel import check_workers
from blockmod._seeds import seed_sequence
from blockmod._types import Seed


@documented
def null_samples(
    G: Network,
    n_samples: int,
    *,
    null: str | None = None,
    seed: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Iterator[Network]:
    """Draw independent random graphs that keep every degree, or only the number of edges.

    A simple graph gives simple graphs, drawn uniformly, and a two-mode graph keeps its modes. The
    length of the rewiring is measured for each graph. Self-loops stay on their nodes when degrees
    are kept. A weighted graph keeps its set of weights and, with its degrees, nearly keeps each
    node's strength. If only one graph fits the null, a warning says so and each sample equals it.

    Parameters
    ----------
    {G}
    n_samples : int
        How many to draw. They are made as you ask for them.
    {null}
    {seed}
    {n_jobs}
    {progress}

    Returns
    -------
    iterator of graphs
        Of the type given, with the same nodes and node attributes.

    Examples
    --------
    >>> import blockmod
    >>> ring = blockmod.Network.from_edges([(i, (i + 1) % 8) for i in range(8)])
    >>> list(blockmod.null_samples(ring, 2, seed=1))
    [Network(8 nodes, 8 edges, undirected), Network(8 nodes, 8 edges, undirected)]
    """
    network = require_network(G)
    n_samples = whole_number("n_samples", n_samples, 0)
    check_workers(n_jobs, progress)
    root = seed_sequence(seed)
    model = NullModel(network, null)
    if model.one_member:
        warnings.warn(
            f"no other graph keeps {model.keeps}, so every sample equals the graph", stacklevel=2
        )
    elif not model.settled:
        warnings.warn(
            "the degrees leave so few edges free that rewiring does not fully mix; "
            "the samples lean towards the graph",
            stacklevel=2,
        )
    return _draw(model, n_samples, root, n_jobs, progress)


def _draw(
    model: NullModel,
    n_samples: int,
    root: np.random.SeedSequence,
    n_jobs: int | None,
    progress: bool | None,
) -> Iterator[Network]:
    return null_statistics(
        model, _itself, n_samples, root, n_jobs=n_jobs, progress=progress, title="null samples"
    )


def _itself(sample: Network, seed: int) -> Network:
    return sample
