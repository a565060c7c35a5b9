"""Figure 5 of Arthur's paper on meso-scale constraints: one graph, two readings.

The block model recovers a planted core and periphery. Yet block models of random graphs with the
same degrees often show a core and a periphery too, and seldom two sides: so against the degrees,
the surprise is that the pair is bipartite.
"""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import blockmod
import nx_blockmod

DENSITIES = [[0.6, 0.5, 0], [0.5, 0, 0], [0, 0, 0.2]]
F = 0.5


def draw_groups(ax, G, fit, title):
    positions = nx.spring_layout(G, k=0.35, seed=1)
    colours = [f"C{label + 3}" for label in fit.labels]
    nx.draw_networkx_edges(G, positions, ax=ax, alpha=0.12)
    nx.draw_networkx_nodes(G, positions, ax=ax, node_size=40, node_color=colours)
    ax.set_title(title)
    ax.set_axis_off()


G = nx.stochastic_block_model([30, 30, 30], DENSITIES, seed=1)
print(nx_blockmod.find_structure(G, seed=0), end="\n\n")

census = nx_blockmod.census(G, k=3, f=F, n_samples=300, seed=0)
print(census)

planted = np.repeat([0, 1, 2], 30)
for name in "core_periphery", "bipartite":
    pattern = -np.ones((3, 3))
    pattern[:2, :2], pattern[2, 2] = blockmod.patterns.motif(name).matrix, 1
    print(f"Block modularity as {name}: {nx_blockmod.block_modularity(G, planted, pattern):.2f}")

figure, (left, middle, right) = plt.subplots(1, 3, figsize=(13, 4.2), layout="constrained")
draw_groups(left, G, census.fit, "The graph, by its block model")

strictness = np.linspace(0.05, 1, 39)
for relation in census.shares:
    shares = [census.shares_at(f)[relation] for f in strictness]
    middle.plot(strictness, shares, label=relation.replace("_", "-"))
middle.axvline(F, color="grey", linestyle=":")
middle.set(xlabel="f (smaller is stricter)", ylabel="share of samples", ylim=(0, 1))
middle.set_title(f"{census.n_samples} random graphs with its degrees")
middle.legend(frameon=False)

for seed, sample in enumerate(nx_blockmod.null_samples(G, 100, seed=0)):
    reading = nx_blockmod.census(sample, k=3, f=F, n_samples=1, seed=seed)
    if reading.observed["core_periphery"]:
        draw_groups(right, sample, reading.fit, "One of them, with a core and a periphery")
        break

figure.savefig("core_periphery_census.png", dpi=120)
