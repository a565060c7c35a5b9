"""Rewiring that keeps every degree, and how long it must run."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from blockmod._nulls.links import next_seed, pair_keys
from blockmod._types import Ints
from blockmod.kernels.interrupt import check
from blockmod.kernels.rewire import swap_simple, swap_stubs

MIN_SWEEPS = 4
# A chain has mixed once the second half of its run took it less than this much further away.
SETTLED = 0.01
# Trial chains are repeated until they hold this many edges, which steadies the measurement.
TRIAL_EDGES = 4096
MAX_TRIALS = 32
MAX_SWAPS = 2**24
MAX_SWEEPS_OF_LARGE_GRAPHS = 64


class Chain(NamedTuple):
    """Edges that trade ends within the runs that `bounds` marks off."""

    move: Callable[[Ints, Ints, int, bool, int, int], None]
    start: Ints
    bounds: Ints
    n: int
    ordered: bool

    def advance(self, edges: Ints, sweeps: int, seed: int) -> None:
        self.move(edges, self.bounds, self.n, self.ordered, sweeps, seed)

    def runs(self) -> list[Ints]:
        return np.split(self.start, self.bounds[1:-1])


class Mixing(NamedTuple):
    sweeps: int
    # False if the trial was still drifting away from the graph at the limit of work.
    settled: bool
    moved: bool


def make_chain(edges: Ints, kinds: Ints, n: int, ordered: bool, simple: bool) -> Chain:
    """Group the edges into one run for each kind. They must be sorted by kind."""
    bounds = np.flatnonzero(np.diff(kinds, prepend=-1, append=-1)).astype(np.int32)
    return Chain(swap_simple if simple else swap_stubs, edges, bounds, n, ordered)


def measure_mixing(chain: Chain) -> Mixing:
    """Run trial chains, with seeds of their own, until they stop drifting from the graph.

    The drift dies away geometrically, so if 1% of it is left at half time, 0.01% is left at the
    end. A sample's length is fixed beforehand: stopping on what it has done would bias it.
    """
    m = len(chain.start)
    limit = max(MAX_SWEEPS_OF_LARGE_GRAPHS, min(MAX_SWAPS // m, 16 * m))
    trials = np.repeat(chain.start[None], min(-(-TRIAL_EDGES // m), MAX_TRIALS), axis=0)
    distance = _distance_from(chain)
    distances: dict[float, int] = {}
    done = seed = 0
    for sweeps in _lengths(limit):
        for trial in trials:
            seed = next_seed(seed)
            chain.advance(trial, sweeps - done, seed)
        check()
        done, distances[sweeps] = sweeps, distance(trials)
        if 0 < distances[sweeps] <= (1 + SETTLED) * distances.get(sweeps / 2, 0):
            # Few moved edges make a noisy measurement, which may have ended the trial early.
            margin = 1 if distances[sweeps] > 2000 else 2 if distances[sweeps] > 200 else 4
            return Mixing(sweeps * margin, True, True)
    return Mixing(done, False, True) if any(distances.values()) else Mixing(MIN_SWEEPS, True, False)


def is_forced(edges: Ints, n: int, ordered: bool) -> bool:
    """Whether no other simple graph has these degrees.

    That holds only for a threshold graph: with the nodes ranked by out-degree and then in-degree,
    each receives from the first few others.
    """
    sources, targets = edges.T if ordered else np.concatenate((edges, edges[:, ::-1])).T
    out, into = np.bincount(sources, minlength=n), np.bincount(targets, minlength=n)
    # The top sender of a threshold graph reaches every receiver but itself.
    if out.max() < np.count_nonzero(into) - 1:
        return False
    rank = np.argsort(np.lexsort((-into, -out)))
    return bool((rank[sources] - (rank[targets] < rank[sources]) < into[targets]).all())


def stubs_are_forced(edges: Ints, n: int, ordered: bool) -> bool:
    """Whether no other multigraph without loops has these degrees.

    That holds if every two edges meet and, when they are arcs, no three make a cycle.
    """
    if np.bincount(edges.ravel()).max() == len(edges):
        return True
    if len(np.unique(edges)) > 3:
        return False
    arcs = set(map(tuple, np.unique(edges, axis=0).tolist()))
    has_cycle = any(b == c and (d, a) in arcs for a, b in arcs for c, d in arcs)
    return not (ordered and has_cycle)


def _lengths(limit: int) -> Iterator[int]:
    """2, 3, 4, 6, 8, 12 and so on, so that half of a length is an earlier one."""
    power = MIN_SWEEPS // 2
    while power <= limit:
        yield from (length for length in (power, power * 3 // 2) if length <= limit)
        power *= 2


def _distance_from(chain: Chain) -> Callable[[Ints], int]:
    """A count of the trials' edges that the graph does not have."""
    keys = pair_keys(chain.start, chain.ordered)
    if chain.move is swap_stubs:
        return lambda trials: int(np.count_nonzero(pair_keys(trials, chain.ordered) != keys))
    keys.sort()

    def distance(trials: Ints) -> int:
        found = np.sort(pair_keys(trials, chain.ordered), axis=None)
        return int(np.count_nonzero(keys.take(np.searchsorted(keys, found), mode="clip") != found))

    return distance
