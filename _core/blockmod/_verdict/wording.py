"""A verdict in plain sentences."""

from typing import TYPE_CHECKING

import numpy as np

from blockmod._baselines import baseline
from blockmod._contrast import LEAST_RATIO
from blockmod._report import count_of
from blockmod._verdict.sampling import format_p
from blockmod._verdict.searches import WEIGHTS

if TYPE_CHECKING:
    from blockmod._verdict.structure import Structure

NAMES = {
    "communities": "communities",
    "bipartite": "bipartite structure",
    "core_periphery": "core-periphery structure",
    "nested": "nested structure",
    "hierarchy": "a hierarchy",
    "cycle": "a cycle",
    "mixed": "mixed structure",
}
MEANINGS = {
    "communities": "nodes link mostly within their own group",
    "bipartite": "nodes link to other groups and avoid their own",
    "core_periphery": "peripheral nodes link to a dense core more than to each other",
    "nested": "specialists link mostly to the partners of generalists",
    "hierarchy": "links run mostly one way, from level to level",
    "cycle": "links run from group to group and come round again",
    "mixed": "no one type of relation between the groups prevails",
}


def paragraphs(verdict: "Structure") -> list[str]:
    parts = [_headline(verdict), _test(verdict), _other_reading(verdict), _weights(verdict)]
    return [part for part in parts if part]


def _headline(verdict: "Structure") -> str:
    network, kind = verdict.network, verdict.kind
    size = f"{count_of(network.n_nodes, 'node')} and {count_of(network.n_edges, 'link')}"
    if kind == "none":
        modes = " other than its two modes" * network.two_mode
        return f"This network of {size} shows no structure{modes}."
    found = f"{NAMES[kind]} in {count_of(verdict.k, 'group')}"
    meaning = MEANINGS[kind]
    if kind == "communities":
        found, meaning = _communities(verdict)
    if verdict.search == WEIGHTS:
        meaning = f"counting links by their weight, {meaning}"
    extent = "beyond what its degrees explain" if verdict.beyond_degrees else "by density"
    return f"This network of {size} has {found}, {extent}: {meaning}."


def _communities(verdict: "Structure") -> tuple[str, str]:
    blocks, modes = verdict._evidence, verdict.network.modes
    rows, columns, weights = blocks.sparse.rows(), *blocks.sparse[1:]
    assert weights is not None
    inside = weights[rows == columns].sum() / blocks.total
    expected = (blocks.senders * blocks.receivers).sum() / blocks.total
    if modes is not None and not inside:
        meaning = "each group keeps to its own partners in the other mode"
        return f"communities (modules) in {count_of(verdict.k, 'group')}", meaning
    return (
        f"{verdict.k:,} communities" + " (modules)" * (modes is not None),
        f"{inside:.0%} of the links lie within a group, where the degrees predict {expected:.0%}",
    )


def _test(verdict: "Structure") -> str:
    kept = "degrees" + " and similar strengths" * (verdict.weight_model is not None)
    samples = f"{verdict.n_samples:,} random networks with the same {kept}"
    p = format_p(verdict.p_value)
    if verdict.beyond_degrees:
        is_least = round(verdict.p_value * (verdict.n_samples + 1)) == 1
        floor = ", the least that so many samples can give" * is_least
        return (
            f"The same searches were run on {samples}, and the network stands "
            f"{verdict.z_score:,.{int(verdict.z_score < 100)}f} standard deviations above them "
            f"({p}{floor})."
        )
    if not verdict.n_samples:
        text = "No other network has the same degrees, so they explain all of it (p = 1)."
    elif verdict.kind == "none":
        text = f"The same searches found as much in {samples} ({p})."
    else:
        text = f"The degrees explain it: the same searches found as much in {samples} ({p})."
    if not verdict.settled:
        text += " So few links are free to move that this test is cautious."
    if verdict.kind != "none" and verdict.density_p_value is not None:
        text += (
            " The degrees themselves are more uneven than in random networks with as many links "
            f"({format_p(verdict.density_p_value)})."
        )
    return text


def _other_reading(verdict: "Structure") -> str:
    kind, other = verdict.kind, verdict.kind_by_density
    if not verdict.beyond_degrees or other in (kind, "none"):
        return _mixture(verdict)
    text = f"By density alone, the same groups show {NAMES[other]}: {MEANINGS[other]}."
    return " ".join(filter(None, (_mixture(verdict), text, _why_they_differ(verdict))))


def _mixture(verdict: "Structure") -> str:
    """Name the parts of a mixed structure."""
    if verdict.kind != "mixed":
        return ""
    roles = np.array(verdict.roles)
    counts = {
        "as communities": np.count_nonzero(roles == "community"),
        "as the sides of a bipartite structure": np.count_nonzero(roles == "side"),
        "as cores or peripheries": np.count_nonzero((roles == "core") | (roles == "periphery")),
    }
    parts = [f"{count:,} {how}" for how, count in counts.items() if count]
    return f"Against the degrees, the groups read so: {', '.join(parts)}." if parts else ""


def _why_they_differ(verdict: "Structure") -> str:
    """Quote the block that looks densest for its size, yet is no more than its degrees predict."""
    blocks = verdict._evidence
    senders, receivers = baseline(blocks, "density")
    even = senders.T @ receivers
    surplus = (blocks.observed - even) * (blocks.observed < LEAST_RATIO * blocks.expected)
    source, target = np.unravel_index(surplus.argmax(), surplus.shape)
    if surplus[source, target] <= 0:
        return "The readings differ because some groups have far higher degrees than others."
    where = f"inside group {source}" if source == target else f"from group {source} to {target}"
    observed, by_size, by_degrees = (
        table[source, target] / blocks.total for table in (blocks.observed, even, blocks.expected)
    )
    return (
        f"The readings differ because well-connected nodes meet often by chance: {observed:.0%} "
        f"of the links lie {where}, where sizes alone predict {by_size:.0%} but the degrees "
        f"predict {by_degrees:.0%}."
    )


def _weights(verdict: "Structure") -> str:
    if verdict.weight_model == "counts":
        return "Weights were read as counts of parallel links."
    if verdict.weight_model is None or verdict.search == WEIGHTS:
        return ""
    return "Weights were tested by their order; the shares here count links." * (verdict.kind != "none")
