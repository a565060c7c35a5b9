"""Communities that are too small for a block model, or for modularity, to keep apart.

A block model pays for every pair of groups, so it merges small ones. A model with one rate inside
communities and one between them pays only for each node's label.
"""

import math

import numpy as np

from blockmod._groups import largest_first
from blockmod._network import Network
from blockmod._pattern.question import ask
from blockmod._pattern.solve import solve
from blockmod._types import Ints
from blockmod._verdict.sampling import Sampler
from blockmod._verdict.searches import COMMUNITIES, COMMUNITY_EFFORT
from blockmod._verdict.units import blocks_of, cohesion, with_lone_nodes_placed

MAX_ROUNDS = 6
# Other communities must save this share more, so that a few moved nodes change nothing.
CLEAR_GAIN = 0.02


def finer_communities(network: Network, labels: Ints, effort: float, sampler: Sampler) -> Ints:
    """Search at the resolution that the communities imply, while that shortens the description."""
    saving, resolution = _two_rate_fit(network, labels)
    for _ in range(MAX_ROUNDS):
        question = ask(network, COMMUNITIES, None, None, resolution, effort * COMMUNITY_EFFORT)
        found = with_lone_nodes_placed(network, solve(question, network, sampler.seed()).labels)
        new_saving, resolution = _two_rate_fit(network, found)
        if found.max() <= labels.max() or new_saving <= (1 + CLEAR_GAIN) * max(saving, 0):
            break
        labels, saving = found, new_saving
    return largest_first(labels)


def _two_rate_fit(network: Network, labels: Ints) -> tuple[float, float]:
    """The nats that the two rates save, net of the labels, and the resolution that they imply."""
    blocks, m = blocks_of(network, labels), network.n_edges
    inside, expected = cohesion(blocks)
    # Half a link outside keeps the rate between separate components above zero.
    inside = min(inside, 1 - 0.5 / m)
    if inside <= expected:
        return 0.0, 1.0
    dense, sparse = inside / expected, (1 - inside) / (1 - expected)
    gain = m * (inside * math.log(dense) + (1 - inside) * math.log(sparse))
    cost = float(blocks.sizes @ np.log(network.n_nodes / blocks.sizes))
    return gain - cost, (dense - sparse) / math.log(dense / sparse)
