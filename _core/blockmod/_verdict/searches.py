"""The searches that a verdict runs, alike on the graph and on every null sample."""

from dataclasses import dataclass, replace

import numpy as np

from blockmod._groups import largest_first
from blockmod._network import Network
from blockmod._pattern.question import Question, ask
from blockmod._pattern.solve import solve
from blockmod._sbm.edges import TIE, Edges, read_edges
from blockmod._sbm.optimise import Budget, best_labels
from blockmod._sbm.problem import pose
from blockmod._sbm.score import flat_length
from blockmod._types import Floats, Ints

BLOCKS, WEIGHTS, FLOW = "blocks", "weights", "flow"
# Shares of the effort of a single fit. A test needs the same search everywhere, not the best.
BLOCK_EFFORT, PATTERN_EFFORT = 0.05, 0.2
# The block model misses flow in a graph too small to pay for its groups.
MOST_FLOW_EDGES = 5000
# The least spread of the block model's saving, in nats and as a share of the usual saving. The
# share is wide for weights, whose null keeps strengths only closely.
LEAST_NATS = 2.0
LEAST_SHARES = {BLOCKS: 0.02, WEIGHTS: 0.25}
LEAST_MODULARITY = 1e-4


@dataclass(frozen=True)
class Searches:
    """Call it on a graph for one score from each search, in the order of `names`.

    A pattern scores its block modularity. The block model scores the nats that it saves over no
    groups, and weights score what they add to that saving.
    """

    questions: dict[str, Question]
    block_searches: tuple[str, ...]
    weight_model: str
    effort: float

    @classmethod
    def for_graph(cls, network: Network, weight_model: str, effort: float) -> "Searches":
        wanted: dict[str, tuple[str, int | None]] = {"communities": ("communities", None)}
        if not network.two_mode and network.n_nodes >= 3:
            wanted["bipartite"] = "bipartite", 2
            if network.directed and network.n_edges <= MOST_FLOW_EDGES:
                wanted[FLOW] = "auto", 3
        questions = {
            name: ask(network, pattern, k, effort=effort * PATTERN_EFFORT, check=False)
            for name, (pattern, k) in wanted.items()
        }
        has_values = bool(read_edges(network, weight_model).cuts)
        return cls(questions, (BLOCKS, WEIGHTS)[: 1 + has_values], weight_model, effort)

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.block_searches, *self.questions)

    def __call__(self, network: Network, seed: int) -> Floats:
        budget = Budget(self.effort * BLOCK_EFFORT, np.random.SeedSequence(seed))
        savings = [self.fit_blocks(network, name, budget)[1] for name in self.block_searches]
        if len(savings) == 2:
            savings[1] = max(savings[1] - savings[0], 0)
        fits = [solve(question, network, seed).modularity for question in self.questions.values()]
        return np.array(savings + fits)

    def fit_blocks(self, network: Network, name: str, budget: Budget) -> tuple[Ints, float]:
        """The block model's groups, with or without the weights as values, and their saving."""
        edges = read_edges(network, self.weight_model)
        edges = edges if name == WEIGHTS else edges.without_classes()
        labels = largest_first(best_labels(pose(edges, modes=network.modes), None, None, budget))
        return labels, _saving(edges, labels, no_groups(network))

    def least_spreads(self, scores: Floats) -> Floats:
        usual = np.median(scores, axis=0)
        return np.array(
            [
                LEAST_NATS + LEAST_SHARES[name] * size if name in LEAST_SHARES else LEAST_MODULARITY
                for name, size in zip(self.names, usual, strict=True)
            ]
        )


def no_groups(network: Network) -> Ints:
    """One group, or one for each mode."""
    if network.modes is None:
        return np.zeros(network.n_nodes, np.int32)
    return largest_first(network.modes.astype(np.int32))


def ranked(network: Network) -> Network:
    """Replace each weight by its mid-rank, between 0 and 1, or drop weights that are all alike."""
    weights = network.outgoing.weights
    if weights is None:
        return network
    ordered = np.sort(weights)
    starts = np.flatnonzero(np.r_[True, ordered[1:] > ordered[:-1] * (1 + TIE)])
    middles = (starts + np.r_[starts[1:], len(weights)]) / (2 * len(weights))
    ranks = middles[np.searchsorted(ordered[starts], weights, "right") - 1]
    return with_weights(network, ranks if len(starts) > 1 else None)


def tempered(network: Network) -> Network:
    """Give weights a mild, bell-shaped spread of logarithms that keeps only their order.

    No heavy edge then outweighs the links, and the null can split a weight between its two ends.
    """
    ranks = ranked(network).outgoing.weights
    return with_weights(network, None if ranks is None else (ranks / (1 - ranks)) ** 0.25)


def with_weights(network: Network, weights: Floats | None) -> Network:
    return replace(network, outgoing=network.outgoing._replace(weights=weights))


def _saving(edges: Edges, labels: Ints, plain: Ints) -> float:
    if labels.max() == plain.max():
        return 0.0
    return max(flat_length(edges, plain, True) - flat_length(edges, labels, True), 0.0)
