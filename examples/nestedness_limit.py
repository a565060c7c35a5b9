"""Figure 4 of "Constraints on Meso-Scale Structure in Complex Networks".

Each side of a two-mode network has a core of 10 nodes and a periphery of 25. NODF can be high
where the degrees already explain the links between the two cores.
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np

import blockmod

CORE, PERIPHERY = 10, 25
SIZES = [CORE, PERIPHERY] * 2
GROUPS = np.repeat(range(4), SIZES)
NESTED = blockmod.patterns.motif("nested").matrix
# Each core with the other side's periphery, and nothing between the cores.
BIPARTITE = 2 * np.eye(4)[::-1] - 1
GRID = np.linspace(0.025, 0.975, 20)


def measure(p_cc, p_cp, rng):
    """Q_CP - Q_Bipartite and NODF on one random network. Q is linear in the pattern."""
    p = np.array([[p_cc, p_cp], [p_cp, 0]]).repeat(SIZES[:2], axis=0).repeat(SIZES[:2], axis=1)
    network = blockmod.Network.from_biadjacency(rng.random(p.shape) < p)
    gap = blockmod.block_modularity(network, GROUPS, NESTED - BIPARTITE, null="configuration")
    return gap, blockmod.nodf(network)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--samples", type=int, default=4, help="networks a cell; the paper has 20")
samples = parser.parse_args().samples
rng = np.random.default_rng(0)
draws = [[[measure(cc, cp, rng) for _ in range(samples)] for cp in GRID] for cc in GRID]
gaps, nodf = np.mean(draws, axis=2).transpose(2, 0, 1)

figure, (left, right) = plt.subplots(1, 2, figsize=(10.5, 4.2), sharey=True, layout="constrained")
image = left.pcolormesh(GRID, GRID, gaps, cmap="RdBu", vmin=-0.8, vmax=0.8)
figure.colorbar(image, label=r"$Q_{CP} - Q_{Bipartite}$", extend="max")
figure.colorbar(right.pcolormesh(GRID, GRID, nodf, cmap="viridis"), label="NODF")
# The cores tie when S_cc (S_cc + 2 S_cp) = S_cp^2.
slope = (np.sqrt(2) - 1) * PERIPHERY / CORE
for ax, title in (left, "against the degrees"), (right, "nestedness"):
    ax.autoscale(False)
    ax.plot([0, 1], [0, slope], "k:", label="$Q_{CP} = Q_{Bipartite}$")
    ax.plot(0.7, 0.5, "ko", label="(0.7, 0.5)")
    ax.set(title=title, xlabel="core to periphery, $p_{cp}$")
left.set_ylabel("between the cores, $p_{cc}$")
left.legend(loc="lower right")
figure.savefig("nestedness_limit.png", dpi=120)
print("Wrote nestedness_limit.png")
