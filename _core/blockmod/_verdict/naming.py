"""The groups that a verdict reports, and the name of what they show."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from blockmod._groups import largest_first
from blockmod._kinds import Reading, read_kind
from blockmod._nested.cores import split_cores
from blockmod._network import Network, unweighted
from blockmod._nulls.model import NullModel
from blockmod._nulls.statistics import p_value
from blockmod._pattern.choose import choose_k
from blockmod._pattern.solve import COLD, solve
from blockmod._sbm.fit import fit_sbm
from blockmod._sbm.optimise import Budget
from blockmod._summary import BlockSummary, summarise
from blockmod._types import Ints
from blockmod._verdict.sampling import Sampler
from blockmod._verdict.searches import BLOCKS, FLOW, WEIGHTS, Searches, no_groups, ranked

# A block model whose saving stands this far above the null's describes the graph, even if a
# pattern stands further: it can show any type, and chooses the number of groups.
CLEAR_BLOCKS = 2.0
# Density is tested second, so it gets a stricter level.
DENSITY_SAMPLES, DENSITY_LEVEL = 99, 0.01
# Once a test has shown structure, its blocks may be read as if they were this much less noisy.
SHARPENING = 9


class Finding(NamedTuple):
    labels: Ints
    kind: str
    kind_by_density: str
    roles: tuple[str, ...]
    search: str | None = None


def name_beyond_degrees(
    network: Network, searches: Searches, z_scores: dict[str, float], sampler: Sampler
) -> Finding:
    """Describe a graph that has beaten its null."""
    clear = [name for name in searches.block_searches if z_scores[name] >= CLEAR_BLOCKS]
    budget = Budget(searches.effort, sampler.root, sampler.n_jobs, sampler.progress)
    for name in sorted(clear, key=z_scores.__getitem__, reverse=True):
        labels, saving = searches.fit_blocks(network, name, budget)
        if saving > 0 and (finding := _read(network, labels, name, searches)).kind != "none":
            return finding
    name = max(searches.questions, key=z_scores.__getitem__)
    finding = _read(network, _fit_pattern(network, name, searches, sampler), name, searches)
    if name != FLOW:
        return finding._replace(kind=name)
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
    reading = read_kind(fit.blocks, "density")
    usual = "nested" if network.two_mode else "core_periphery"
    if reading.kind in (usual, "hierarchy", "bipartite"):
        return Finding(fit.labels, reading.kind, reading.kind, roles(fit.blocks, reading))
    # A small graph cannot pay for groups, so cut it at a degree.
    cores = split_cores(network)
    if cores is not None:
        labels = largest_first(cores)
        kind = _reading(_summary(network, labels), "density")
        if kind.kind in (usual, "hierarchy", "bipartite"):
            return Finding(labels, kind.kind, kind.kind, roles(_summary(network, labels), kind))
    return nothing(network)


def nothing(network: Network) -> Finding:
    return Finding(no_groups(network), "none", "none", ("",) * (1 + network.two_mode))


def _fit_pattern(network: Network, name: str, searches: Searches, sampler: Sampler) -> Ints:
    question, workers = searches.questions[name], (sampler.n_jobs, sampler.progress)
    if name == "communities":
        # The best modularity also cuts noise into groups; the widest gap to the null does not.
        k = choose_k(question, network, sampler.seed(), COLD, *workers)
        question = question._replace(k=k if k > 1 else None)
    question = question._replace(effort=searches.effort)
    return largest_first(solve(question, network, sampler.seed(), COLD, *workers).labels)


def _read(network: Network, labels: Ints, search: str, searches: Searches) -> Finding:
    if searches.weight_model == "values" and search == BLOCKS:
        network = unweighted(network)
    elif search == WEIGHTS:
        network = ranked(network)
    blocks = _summary(network, labels)
    reading = _reading(blocks, "degrees")
    return Finding(labels, reading.kind, read_kind(blocks, "density").kind, roles(blocks, reading), search)


def _summary(network: Network, labels: Ints) -> BlockSummary:
    return summarise(network, labels, int(labels.max()) + 1)


def _reading(blocks: BlockSummary, by: str) -> Reading:
    reading = read_kind(blocks, by)
    if reading.kind != "none":
        return reading
    return read_kind(replace(blocks, dispersion=blocks.dispersion / SHARPENING), by)


def _unevenness(network: Network, seed: int) -> float:
    return float(sum(side.strengths() @ side.strengths() for side in (network.outgoing, network.incoming)))

def roles(blocks, reading): return ("",)*blocks.k
