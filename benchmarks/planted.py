"""Graphs with a known verdict, in varied sizes, densities and spreads of degree."""

import numpy as np

import blockmod


def draw(rng, sizes, p, *, directed=False, two_mode_from=None, spread=0.0):
    """A simple graph with these densities; `spread` is the s.d. of nodes' log propensities."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    propensity = rng.lognormal(-(spread**2) / 2, spread, len(labels))
    chance = np.asarray(p, float)[np.ix_(labels, labels)] * np.outer(propensity, propensity)
    linked = rng.random(chance.shape) < chance
    np.fill_diagonal(linked, False)
    modes = None if two_mode_from is None else labels >= two_mode_from
    edges = np.argwhere(linked if directed else np.triu(linked))
    return blockmod.Network.from_edges(edges, len(labels), directed=directed, modes=modes)


def weigh(network, weight_of):
    edges, _ = network.to_edges()
    options = {"directed": network.directed, "modes": network.modes}
    return blockmod.Network.from_edges(
        edges, network.n_nodes, weights=weight_of(*edges.T), **options
    )


def group_sizes(rng, k, low=20, high=60):
    return (rng.integers(low, high) * rng.uniform(0.8, 1.25, k)).astype(int)


def any_spread(rng):
    return rng.choice([0, 0, 0.4, 0.7])


def blocks(rng, sizes, shape, boost=1, **options):
    """6 to 14 links a node where `shape` is 1, and up to a fifth as many elsewhere."""
    shape = np.asarray(shape, float)
    dense = min(boost * rng.uniform(6, 14) * sizes.sum() / (sizes @ shape @ sizes), 0.7)
    if "two_mode_from" in options:
        second = np.arange(len(sizes)) >= options["two_mode_from"]
        allowed = second[:, None] != second
    else:
        allowed = np.ones_like(shape)
    rest = allowed * (1 - shape)
    noise = min(rng.uniform(0, 0.2) * (sizes @ shape @ sizes) / (sizes @ rest @ sizes), 0.15)
    return draw(rng, sizes, dense * (shape + noise * rest), **options)


def random_graph(rng, **options):
    n = rng.integers(40, 250)
    return draw(rng, [n], [[rng.uniform(4, 12) / n]], **options)


def heavy_tailed(rng):
    return random_graph(rng, spread=rng.uniform(0.7, 1.1))


def random_directed(rng):
    return random_graph(rng, directed=True)


def random_two_mode(rng, spread=0.0):
    sizes = rng.integers(20, 80, 2)
    p = rng.uniform(0.1, 0.3) * (1 - np.eye(2))
    return draw(rng, sizes, p, two_mode_from=1, spread=spread)


def weighted_independently(rng):
    network = random_graph(rng)
    m = network.n_edges
    options = rng.lognormal(0, 1.5, m), rng.random(m), 1.0 + rng.poisson(2, m)
    return weigh(network, lambda u, v: options[rng.integers(3)])


def weighted_by_node(rng):
    network = random_graph(rng)
    n, m = network.n_nodes, network.n_edges
    size = (rng.lognormal(0, 1, n), rng.uniform(0.1, 5, n), rng.choice([1.0, 5.0], n))[
        rng.integers(3)
    ]
    noise = rng.lognormal(0, rng.choice([0, 0.3]), m)
    combine = (np.multiply, np.add)[rng.integers(2)]
    return weigh(network, lambda u, v: combine(size[u], size[v]) * noise)


def communities(rng, directed=False):
    k = rng.integers(2, 7)
    return blocks(rng, group_sizes(rng, k), np.eye(k), spread=any_spread(rng), directed=directed)


def directed_communities(rng):
    return communities(rng, directed=True)


def modules(rng):
    k = rng.integers(2, 5)
    shape = np.kron(1 - np.eye(2), np.eye(k))
    return blocks(
        rng, group_sizes(rng, 2 * k, 15, 40), shape, two_mode_from=k, spread=any_spread(rng)
    )


def communities_in_weights(rng):
    k = rng.integers(2, 5)
    labels = np.repeat(np.arange(k), group_sizes(rng, k, 10, 20))
    network = draw(rng, [len(labels)], [[rng.choice([1, 1, 0.5])]])
    noise, lift = rng.normal(size=network.n_edges), rng.uniform(1.5, 3)
    return weigh(network, lambda u, v: np.exp(noise + lift * (labels[u] == labels[v])))


def bipartite(rng):
    k = rng.choice([2, 2, 2, 3])
    directed = bool(rng.random() < 0.2)
    options = {"spread": any_spread(rng), "directed": directed}
    # Three sides need over twice the links of two before any method can tell them from chance.
    return blocks(rng, group_sizes(rng, k), 1 - np.eye(k), boost=2 * k - 3, **options)


def rank_one_core(rng):
    core = rng.integers(10, 40)
    pull = np.array([1, rng.uniform(0.15, 0.4)]) * rng.uniform(0.6, 0.95)
    return draw(rng, [core, core * rng.integers(2, 6)], np.outer(pull, pull))


def core_periphery_pairs(rng, odds_ratio=None):
    """At an odds ratio of 1, the degrees within a pair would explain its thin periphery."""
    pairs, core = rng.choice([2, 2, 3]), rng.integers(12, 25)
    inner, between, noise = rng.uniform(0.6, 0.9), rng.uniform(0.3, 0.5), rng.uniform(0.002, 0.02)
    outer = rng.uniform(0.01, 0.05)
    if odds_ratio is not None:
        odds = (between / (1 - between)) ** 2 / (inner / (1 - inner)) / odds_ratio
        outer = odds / (1 + odds)
    unit = [[inner, between], [between, outer]]
    p = np.where(np.kron(np.eye(pairs), np.ones((2, 2))), np.kron(np.eye(pairs), unit), noise)
    return draw(rng, [core, int(core * rng.uniform(2, 4))] * pairs, p)


def pairs_beyond_degrees(rng):
    return core_periphery_pairs(rng, odds_ratio=rng.uniform(4, 12))


def nested(rng):
    """Links thin out from one corner of the table, as a product or as a blurred staircase."""
    if rng.random() < 0.4:
        return random_two_mode(rng, spread=rng.uniform(0.7, 1.1))
    rows, columns = (np.linspace(0, 1, size) for size in rng.integers(20, 60, 2))
    depth = rng.uniform(0.6, 1) - rows[:, None] - columns
    chance = 1 / (1 + np.exp(-depth * rng.uniform(5, 20)))
    return blockmod.Network.from_biadjacency((rng.random(chance.shape) < chance).astype(int))


def hierarchy(rng):
    k = rng.integers(3, 6)
    shapes = np.eye(k, k=1), np.triu(np.ones((k, k)), 1), np.eye(k) + np.eye(k, k=1)
    shape = shapes[rng.integers(3)]
    return blocks(rng, group_sizes(rng, k), shape, directed=True, spread=any_spread(rng))


def cycle(rng):
    k = rng.integers(3, 7)
    shape = np.roll(np.eye(k), 1, axis=1)
    return blocks(rng, group_sizes(rng, k), shape, directed=True, spread=any_spread(rng))


def mixed(rng):
    shape = np.eye(4)[[0, 1, 3, 2]]
    return blocks(rng, group_sizes(rng, 4), shape, spread=any_spread(rng))


NULL_GRAPHS = (
    random_graph,
    heavy_tailed,
    random_directed,
    random_two_mode,
    weighted_independently,
    weighted_by_node,
)
# Each maker of graphs, with the right `kind` and `beyond_degrees`.
VERDICTS = {
    random_graph: ("none", False),
    communities: ("communities", True),
    directed_communities: ("communities", True),
    modules: ("communities", True),
    communities_in_weights: ("communities", True),
    bipartite: ("bipartite", True),
    rank_one_core: ("core_periphery", False),
    core_periphery_pairs: ("core_periphery", True),
    nested: ("nested", False),
    hierarchy: ("hierarchy", True),
    cycle: ("cycle", True),
    mixed: ("mixed", True),
}
