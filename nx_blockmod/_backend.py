"""The networkx backend: six of its community functions, with its signatures and its errors."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import chain
from numbers import Real
from types import SimpleNamespace
from typing import Any

import networkx as nx
import numpy as np
from networkx.algorithms.community.quality import NotAPartition

from blockmod._checks import whole_number
from blockmod._groups import node_sets
from blockmod._louvain import louvain_levels
from blockmod._modularity import coverage_and_performance, newman_modularity
from blockmod._network import Network
from blockmod._pattern.levels import community_levels
from blockmod._summary import summarise
from blockmod._types import Ints, Seed
from nx_blockmod._convert import read_edges

NAME = "blockmod"
Partition = list[set[Hashable]]


class LiveGraph:
    """What networkx takes for a converted graph: a handle, which cannot go stale."""

    __networkx_backend__ = NAME

    def __init__(self, graph: nx.Graph) -> None:
        self.graph = graph

    def release(self) -> nx.Graph:
        """Return the graph, without the cache entry that would warn and end up in its pickles."""
        cache = getattr(self.graph, "__networkx_cache__", None) or {}
        cache.get("backends", {}).pop(NAME, None)
        if not cache.get("backends"):
            cache.pop("backends", None)
        return self.graph


def convert_from_nx(G: nx.Graph, *args: Any, **options: Any) -> LiveGraph:
    return LiveGraph(G)


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    return result.release() if isinstance(result, LiveGraph) else result


def modularity(
    G: LiveGraph,
    communities: Iterable[Collection[Hashable]],
    weight: Hashable = "weight",
    resolution: float = 1,
) -> float:
    graph = G.release()
    # The weights go first: if they send the call back to networkx, an iterator is still whole.
    network = _read(graph, weight)
    groups = list(communities)
    labels = _labels(graph, network, groups)
    gamma = _number("resolution", resolution, least=-1e100)
    if network.n_edges == 0:
        return 0.0
    return newman_modularity(summarise(network, labels, len(groups), "configuration", gamma))


def partition_quality(
    G: LiveGraph, partition: Iterable[Collection[Hashable]]
) -> tuple[float, float]:
    graph = G.release()
    network, groups = _read(graph, None), list(partition)
    labels = _labels(graph, network, groups)
    if network.n_edges == 0:
        raise nx.NetworkXError("the graph has no edges, so a partition's coverage is not defined")
    coverage, performance = coverage_and_performance(summarise(network, labels, len(groups)))
    return coverage, -1.0 if graph.is_multigraph() else performance


def louvain_communities(
    G: LiveGraph,
    weight: Hashable = "weight",
    resolution: float = 1,
    threshold: float = 1e-7,
    max_level: int | None = None,
    seed: Seed = None,
) -> Partition:
    network, levels = _louvain(G, weight, resolution, threshold, max_level, seed, last_only=True)
    return _sets(network, levels[-1])


def louvain_partitions(
    G: LiveGraph,
    weight: Hashable = "weight",
    resolution: float = 1,
    threshold: float = 1e-7,
    seed: Seed = None,
) -> Iterator[Partition]:
    network, levels = _louvain(G, weight, resolution, threshold, None, seed, last_only=False)
    return (_sets(network, labels) for labels in levels)


# networkx fills in its own defaults. Only 3.6, which has no `metric`, leaves ours in force.
def leiden_communities(
    G: LiveGraph,
    weight: Hashable = "weight",
    resolution: float = 1,
    max_level: int | None = None,
    seed: Seed = None,
    metric: str = "modularity",
    theta: float = 0.01,
) -> Partition:
    network, levels = _leiden(G, weight, metric, resolution, max_level, seed, theta)
    return _sets(network, levels[-1])


def leiden_partitions(
    G: LiveGraph,
    weight: Hashable = "weight",
    resolution: float = 1,
    seed: Seed = None,
    metric: str = "modularity",
    theta: float = 0.01,
) -> Iterator[Partition]:
    network, levels = _leiden(G, weight, metric, resolution, None, seed, theta)
    return (_sets(network, labels) for labels in levels)


def _louvain(
    G: LiveGraph,
    weight: Hashable,
    resolution: float,
    threshold: float,
    max_level: int | None,
    seed: Seed,
    last_only: bool,
) -> tuple[Network, list[Ints]]:
    network = _read(G.release(), weight)
    gamma, depth = _number("resolution", resolution), _level_limit(max_level)
    least_gain = _number("threshold", threshold, -math.inf, math.inf)
    if network.n_edges == 0:
        return network, [np.arange(network.n_nodes)]
    return network, louvain_levels(network, gamma, least_gain, depth, seed, last_only=last_only)


def _leiden(
    G: LiveGraph,
    weight: Hashable,
    metric: str,
    resolution: float,
    max_level: int | None,
    seed: Seed,
    theta: float,
) -> tuple[Network, list[Ints]]:
    network = _read(G.release(), weight)
    if metric not in ("cpm", "modularity"):
        raise nx.NetworkXError(f'metric must be "cpm" or "modularity", not {metric!r}')
    gamma, depth = _number("resolution", resolution), _level_limit(max_level)
    _number("theta", theta)
    if network.n_edges == 0:
        return network, [np.arange(network.n_nodes)]
    return network, community_levels(
        network, metric=metric, resolution=gamma, max_level=depth, seed=seed
    )


def _level_limit(max_level: int | None) -> int | None:
    if max_level is not None and max_level <= 0:
        raise ValueError("max_level argument must be a positive integer or None")
    return None if max_level is None else whole_number("max_level", max_level, most=2**63 - 1)


def _read(graph: nx.Graph, weight: Hashable) -> Network:
    try:
        return read_edges(graph, weight, strict=False)
    except ValueError as error:
        raise _refusal(str(error)) from None


def _number(name: str, value: Any, least: float = 0, most: float = 1e100) -> float:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise _refusal(f"{name} must be a number from {least:g} to {most:g}, not {value!r}")
    return float(value)


def _refusal(message: str) -> Exception:
    """Code that only has us in its priority list must keep working, so networkx takes over."""
    automatic = NAME in nx.config.backend_priority.algos
    return NotImplementedError(message) if automatic else ValueError(message)


def _labels(graph: nx.Graph, network: Network, groups: list[Collection[Hashable]]) -> Ints:
    sizes = [len(group) for group in groups]
    labels = np.full(network.n_nodes, -1, np.int32)
    try:
        members = np.fromiter(map(network.positions.__getitem__, chain(*groups)), np.intp)
    except (KeyError, TypeError):
        raise NotAPartition(graph, groups) from None
    labels[members] = np.repeat(np.arange(len(groups)), sizes)
    if len(members) != len(labels) or (labels < 0).any():
        raise NotAPartition(graph, groups)
    return labels


def _sets(network: Network, labels: Ints) -> Partition:
    """The communities in the order of their last nodes."""
    last = np.zeros(labels.max(initial=-1) + 1, np.intp)
    last[labels] = np.arange(len(labels))
    sets = node_sets(network, labels, len(last))
    return [sets[label] for label in np.argsort(last).tolist()]


# networkx takes any attribute that shares a name with one of its functions for an implementation.
interface = SimpleNamespace(
    convert_from_nx=convert_from_nx,
    convert_to_nx=convert_to_nx,
    modularity=modularity,
    partition_quality=partition_quality,
    louvain_communities=louvain_communities,
    louvain_partitions=louvain_partitions,
    leiden_communities=leiden_communities,
    leiden_partitions=leiden_partitions,
)
