"""Fits shaped like `nx.community.louvain_communities`: each returns a list of sets."""

from collections.abc import Hashable
from typing import Any

import networkx as nx

import nx_blockmod
from blockmod._docs import documented
from blockmod._types import Seed


@documented
def sbm_communities(
    G: nx.Graph,
    k: int | None = None,
    weight: Hashable = "weight",
    seed: Seed = None,
    **options: Any,
) -> list[set[Hashable]]:
    """Find the groups of a stochastic block model, largest first.

    Parameters
    ----------
    {G}
    {k}
    {weight}
    {seed}
    **options
        Passed to `fit_sbm`.

    Examples
    --------
    >>> import networkx as nx, nx_blockmod
    >>> len(nx_blockmod.sbm_communities(nx.ring_of_cliques(4, 8), seed=0))
    4
    """
    return nx_blockmod.fit_sbm(G, k=k, weight=weight, seed=seed, **options).communities
