"""The groups that a verdict reports, and the name of what they show."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from blockmod._groups import largest_first, size_order
from blockmod._kinds import Reading, read_kind
from blockmod._nested.cores import split_cores
from blockmod._network import Network
from blockmod._nulls.model import NullModel
from blockmod._nulls.statistics import p_value
from blockmod._pattern.choose import choose_k
from blockmod._pattern.question import ask
from blockmod._pattern.solve import COLD, solve
from blockmod._sbm.edges import read_edges
from blockmod._sbm.fit import fit_sbm
from blockmod._sbm.optimise import Budget, best_labels
from blockmod._sbm.problem import pose
from blockmod._sbm.score import flat_length
from blockmod._summary import BlockSummary, summarise
from blockmod._types import Ints
from blockmod._verdict.roles import roles_of
from blockmod._verdict.sampling import Sampler
from blockmod._verdict.searches import BIPARTITE, COMMUNITIES, FLOW, WEIGHTED, Searches

BLOCK_MODEL = "block model"
# Block models find groups in some null samples too. The graph's must save this many times more.
CLEAR_SAVING = 1.25
# Density is tested second, so it gets a stricter level.
DENSITY_SAMPLES, DENSITY_LEVEL = 99, 0.01
# Once a test has shown structure, its blocks may be read as if they had this many times the edges.
SHARPENING = 9


class Finding(NamedTuple):
    labels: Ints
    kind: str
    kind_by_density: str
    roles: tuple[str, ...]
    shares: dict[str, float]
    search: str | None = None
    in_weights: bool = False


def name_beyond_degrees(
    model: NullModel,
    searches: Searches,
    z_scores: dict[str, float],
    passed: list[str],
    sampler: Sampler,
) -> Finding:
    """Describe a graph that has beaten its null in the `passed` searches.

    A block model can show any type and chooses its own number of groups, so it comes first. A
    graph too small or sparse to pay for one takes the pattern that stood highest.
    """
    network = model.network
    best = max(z_scores, key=z_scores.__getitem__)
    only_weighted = all(name.startswith(WEIGHTED) for name in passed)
    for weighted in dict.fromkeys([only_weighted, best.startswith(WEIGHTED)]):
        labels = _clear_blocks(model, searches, weighted, sampler)
        if labels is not None:
            finding = _read(searches.view(network, weighted), labels, BLOCK_MODEL)
            if finding.kind != "none":
                return finding
    view, name = searches.view(network, best.startswith(WEIGHTED)), best.removeprefix(WEIGHTED)
    labels = _fit_pattern(view, name, searches.effort, sampler)
    finding = _read(view, labels, best, None if name == FLOW else name)
    return finding._replace(kind="mixed") if finding.kind == "none" else finding


def density_p_value(network: Network, sampler: Sampler) -> float:
    """Whether the degrees are more uneven than in random graphs with as many edges."""
    model, observed = NullModel(network, "erdos_renyi"), _unevenness(network, 0)
    if model.one_member:
        return 1.0
    values = sampler.scores_unless_hopeless(
        model, _unevenness, DENSITY_SAMPLES, lambda first: p_value(observed, first)
    )
    return p_value(observed, values)


def name_by_density(network: Network, effort: float, sampler: Sampler) -> Finding:
    """Describe a graph whose uneven degrees are all the structure that it has."""
    fit = fit_sbm(
        network,
        degree_corrected=False,
        effort=effort,
        seed=sampler.seed(),
        n_jobs=sampler.n_jobs,
        progress=sampler.progress,
    )
    # Degrees alone cannot make communities or cycles, so such a reading would be noise.
    possible = ("nested",) if network.two_mode else ("core_periphery", "hierarchy", "bipartite")
    # A small graph cannot pay for a block model's groups, and is cut at a degree instead.
    for labels in fit.labels, split_cores(network):
        if labels is not None:
            labels = largest_first(labels)
            blocks = _summary(network, labels)
            reading = _reading(blocks, "density")
            if reading.kind in possible:
                roles = roles_of(blocks, reading)
                return Finding(labels, reading.kind, reading.kind, roles, reading.shares)
    return nothing(network)


def name_staircase(network: Network) -> Finding:
    """Describe a graph that its degrees fix. At any size, its neighbourhoods nest perfectly."""
    cores = split_cores(network)
    if cores is None:
        return nothing(network)
    kind = "nested" if network.two_mode else "core_periphery"
    roles = ("generalists", "specialists") if network.two_mode else ("core", "periphery")
    by_size = tuple(roles[label % 2] for label in size_order(cores))
    return Finding(largest_first(cores), kind, kind, by_size, {kind: 1.0})


def nothing(network: Network) -> Finding:
    return Finding(_no_groups(network), "none", "none", ("",) * (1 + network.two_mode), {})


def _no_groups(network: Network) -> Ints:
    """One group, or one for each mode."""
    if network.modes is None:
        return np.zeros(network.n_nodes, np.int32)
    return largest_first(network.modes.astype(np.int32))


def _clear_blocks(
    model: NullModel, searches: Searches, weighted: bool, sampler: Sampler
) -> Ints | None:
    """The block model's groups, unless a null sample's shorten its description about as much."""

    def fit(network: Network, effort: float) -> tuple[Ints, float]:
        edges = read_edges(network, searches.weight_model or "values")
        edges = edges if weighted else edges.without_classes()
        budget = Budget(effort, sampler.root, sampler.n_jobs, sampler.progress)
        labels = largest_first(best_labels(pose(edges, modes=network.modes), None, None, budget))
        plain = flat_length(edges, _no_groups(network), True)
        return labels, plain - flat_length(edges, labels, True)

    labels, saving = fit(model.network, searches.effort)
    if saving <= 1e-6:
        return None
    by_chance = fit(model.draw(sampler.seed()), searches.effort / 8)[1]
    return labels if saving > CLEAR_SAVING * by_chance else None


def _fit_pattern(network: Network, name: str, effort: float, sampler: Sampler) -> Ints:
    workers = sampler.n_jobs, sampler.progress
    question = ask(network, "auto" if name == FLOW else name, effort=effort, check=False)
    k: int | None = 2
    if name != BIPARTITE:
        # The best modularity also cuts noise into groups; the widest gap to the null does not.
        k = choose_k(question._replace(effort=effort / 4), network, sampler.seed(), COLD, *workers)
        if k == 1:
            k = None if name == COMMUNITIES else 3
    return largest_first(
        solve(question._replace(k=k), network, sampler.seed(), COLD, *workers).labels
    )


def _read(network: Network, labels: Ints, search: str, kind: str | None = None) -> Finding:
    """Read groups against the degrees, unless their kind is known, and by density."""
    blocks = _summary(network, labels)
    reading = _reading(blocks, "degrees")
    if kind not in (None, reading.kind):
        reading = Reading(str(kind), reading.signs, {str(kind): 1.0}, ())
    by_density = read_kind(blocks, "density").kind
    if network.two_mode and search != BLOCK_MODEL and (cores := split_cores(network)) is not None:
        # Modules mix generalists with specialists, which hides nestedness from their blocks.
        if (
            read_kind(_summary(network, largest_first(4 * labels + cores)), "density").kind
            == "nested"
        ):
            by_density = "nested"
    roles = roles_of(blocks, reading)
    if reading.kind == COMMUNITIES:
        labels = _whole_communities(network, labels)
        roles = ("",) * (int(labels.max()) + 1)
    return Finding(
        labels, reading.kind, by_density, roles, reading.shares, search, network.weighted
    )


def _whole_communities(network: Network, labels: Ints) -> Ints:
    """Join each group to the one with which it has its largest excess, until that is itself.

    A block model tells the hubs of a community from its fringe, and one mode from the other.
    """
    while True:
        excess = _summary(network, labels).excess
        excess = excess + excess.T
        joined = np.arange(len(excess))
        for group in np.flatnonzero(excess.max(axis=1) > excess.diagonal()):
            joined[joined == joined[group]] = joined[excess[group].argmax()]
        if len(np.unique(joined)) in (1, len(joined)):
            return labels
        labels = largest_first(joined[labels])


def _summary(network: Network, labels: Ints) -> BlockSummary:
    return summarise(network, labels, int(labels.max()) + 1)


def _reading(blocks: BlockSummary, by: str) -> Reading:
    reading = read_kind(blocks, by)
    if reading.kind != "none":
        return reading
    return read_kind(replace(blocks, dispersion=blocks.dispersion / SHARPENING), by)


def _unevenness(network: Network, seed: int) -> float:
    sides = network.outgoing, network.incoming
    return float(sum(np.square(side.strengths()).sum() for side in sides))
