"""Figure 3 of "Constraints on Meso-Scale Structure in Complex Networks".

A core, its periphery and a separate community have 30 nodes each. Against the degrees, the pair
reads as core-periphery only above the curve p_c = p_p^2 / p_m; below it, as bipartite.
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np

import blockmod

GROUPS = np.repeat([0, 1, 2], 30)
CORE_PERIPHERY = np.array([[1, 1, -1], [1, -1, -1], [-1, -1, 1]])
BIPARTITE = np.array([[-1, 1, -1], [1, -1, -1], [-1, -1, 1]])
GRID = np.linspace(0.025, 0.975, 20)


def advantage(p_c, p_p, p_m, rng):
    """Q_CP - Q_Bipartite on one random network. Q is linear in the pattern."""
    p = [[p_c, p_p, 0], [p_p, 0, 0], [0, 0, p_m]]
    network = blockmod.generate.sbm([30, 30, 30], p, seed=rng)
    return blockmod.block_modularity(network, GROUPS, CORE_PERIPHERY - BIPARTITE)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--samples", type=int, default=3, help="networks a cell; the paper has 20")
samples = parser.parse_args().samples
rng = np.random.default_rng(0)

figure, axes = plt.subplots(1, 2, figsize=(9.5, 4.2), sharey=True, layout="constrained")
for ax, p_m in zip(axes, (0.2, 0.8), strict=True):
    values = [
        [np.mean([advantage(p_c, p_p, p_m, rng) for _ in range(samples)]) for p_p in GRID]
        for p_c in GRID
    ]
    image = ax.pcolormesh(GRID, GRID, values, cmap="RdBu", vmin=-0.5, vmax=0.5)
    ax.autoscale(False)
    curve = np.linspace(0, 1, 200)
    ax.plot(curve, curve**2 / p_m, "k--", label="$p_c = p_p^2 / p_m$")
    ax.plot(0.4, 0.5, "ko", label="(0.4, 0.5)")
    ax.set(title=f"rest of the network: $p_m$ = {p_m}", xlabel="core to periphery, $p_p$")
axes[0].set_ylabel("inside the core, $p_c$")
axes[0].legend(loc="upper right")
figure.colorbar(image, ax=axes, label=r"$Q_{CP} - Q_{Bipartite}$", extend="both")
figure.savefig("core_periphery_limit.png", dpi=120)
print("Wrote core_periphery_limit.png")
