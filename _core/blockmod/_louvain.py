"""Louvain's levels, ending at communities as good as Leiden's.

Leiden's own lower levels are small fragments, where Louvain's are already useful communities. So
Leiden finds the top level, and Louvain climbs to it without crossing its borders.
"""

from collections.abc import Iterator

import numpy as np

from blockmod._adjacency import Adjacency
from blockmod._modularity import newman_modularity
from blockmod._network import Network
from blockmod._pattern.communities import searcher, symmetric
from blockmod._pattern.levels import community_levels
from blockmod._pattern.problem import pose
from blockmod._seeds import kernel_seeds, seed_sequence
from blockmod._summary import summarise
from blockmod._types import Ints, Seed

# A threshold this small means "until nothing improves".
CONVERGED = 1e-7


def louvain_levels(
    network: Network,
    resolution: float,
    threshold: float,
    max_level: int | None,
    seed: Seed,
    *,
    last_only: bool,
) -> list[Ints]:
    """Nested partitions, finest first, up to the first that gains at most `threshold`."""
    root = seed_sequence(seed)
    top = community_levels(network, resolution=resolution, seed=root)[-1]
    if last_only and max_level is None and threshold <= CONVERGED:
        return [top]

    def quality(labels: Ints) -> float:
        k = int(labels.max()) + 1
        return newman_modularity(summarise(network, labels, k, "configuration", resolution))

    singletons, *climb = _climb(network, top, resolution, kernel_seeds(root, 3)[-1])
    before, best, levels = quality(singletons), quality(top), []
    for labels in climb:
        after = quality(labels)
        if after >= best - 1e-12:
            break
        levels.append(labels)
        if threshold > CONVERGED and after - before <= threshold:
            return levels[:max_level]
        before = after
    return [*levels, top][:max_level]


def _climb(network: Network, top: Ints, resolution: float, seed: int) -> Iterator[Ints]:
    """Louvain's levels from single nodes up, with the full degrees but no edge between parts."""
    problem = symmetric(pose(network, "configuration"), resolution)
    links = problem.sides[0]
    inside = top[links.rows()] == top[links.indices]
    starts = np.concatenate([[0], np.cumsum(inside)])[links.indptr].astype(np.int32)
    weights = None if links.weights is None else links.weights[inside]
    search = searcher(problem._replace(sides=(Adjacency(starts, links.indices[inside], weights),)))
    labels = np.arange(problem.n, dtype=np.int32)
    search.improve(labels, seed, problem.n, 1, refining=False, recording=True)
    return (labels for labels, _ in search.levels)
