"""How the block model reads weights: as classes of values, or as counts of parallel edges."""

from dataclasses import dataclass

import numpy as np

from blockmod._adjacency import Adjacency
from blockmod._checks import one_of
from blockmod._network import Network
from blockmod._types import Floats

MAX_CLASSES = 4
MAX_COUNTED_EDGES = 1_000_000_000
# Weights this close, relatively, differ only by rounding.
TIE = 1e-9


@dataclass(frozen=True)
class Edges:
    """A graph whose `weights`, if any, are whole multiplicities, with a class for each value."""

    outgoing: Adjacency
    incoming: Adjacency | None  # None when undirected
    # The least weight of each class but the first, and the weights by direction.
    cuts: tuple[float, ...] = ()
    values: tuple[Floats, ...] = ()

    @property
    def sides(self) -> list[Adjacency]:
        return [self.outgoing] if self.incoming is None else [self.outgoing, self.incoming]

    @property
    def directed(self) -> bool:
        return self.incoming is not None

    @property
    def n_classes(self) -> int:
        return len(self.cuts) + 1

    def classes(self, side: int) -> np.ndarray:
        classes = np.zeros(len(self.values[side]), np.uint8)
        for cut in self.cuts:
            classes += self.values[side] >= cut
        return classes

    def without_classes(self) -> "Edges":
        return Edges(self.outgoing, self.incoming)

    def variants(self) -> list["Edges"]:
        """Weights may matter or not, and the score takes the shorter, so searches try both."""
        return [self.without_classes(), self] if self.cuts else [self]


def read_edges(network: Network, weight_model: str) -> Edges:
    one_of("weight_model", weight_model, ("values", "counts"))
    outgoing, incoming = network.outgoing, network.incoming if network.directed else None
    if outgoing.weights is None:
        return Edges(outgoing, incoming)
    if weight_model == "counts":
        _check_counts(network, outgoing.weights)
        return Edges(outgoing, incoming)
    values = tuple(
        side.weights for side in (outgoing, incoming) if side and side.weights is not None
    )
    return Edges(
        outgoing._replace(weights=None),
        None if incoming is None else incoming._replace(weights=None),
        _quantile_cuts(outgoing.weights),
        values,
    )


def _check_counts(network: Network, weights: Floats) -> None:
    fractional = weights != weights.round()
    if fractional.any():
        entry = int(fractional.argmax())
        ends = network.outgoing.rows()[entry], network.outgoing.indices[entry]
        raise ValueError(
            f'weight_model="counts" needs whole numbers, but edge '
            f"{tuple(network.nodes[end] for end in ends)!r} has weight {weights[entry]}; "
            'use weight_model="values"'
        )
    total = weights.sum() / (1 if network.directed else 2)
    if total > MAX_COUNTED_EDGES:
        raise ValueError(
            f'weight_model="counts" reads these weights as {total:,.0f} edges, past the limit of '
            f'{MAX_COUNTED_EDGES:,}; use weight_model="values"'
        )


def _quantile_cuts(weights: Floats) -> tuple[float, ...]:
    """Cut the weights into classes as equal in size as their ties allow."""
    ordered = np.sort(weights)
    steps = np.flatnonzero(ordered[1:] > ordered[:-1] * (1 + TIE)) + 1
    cuts, start = [], 0
    for classes_left in range(MAX_CLASSES, 1, -1):
        if len(steps) == 0:
            break
        ideal = start + (len(ordered) - start) / classes_left
        nearest = int(np.abs(steps - ideal).argmin())
        start, steps = steps[nearest], steps[nearest + 1 :]
        cuts.append(float(ordered[start]))
    return tuple(cuts)
