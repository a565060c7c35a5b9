"""The karate club's memberships, after "Exploring the structural regularities in networks".

With two groups, most members belong wholly to one side. A few, who have friends on both, are
shared.
"""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import nx_blockmod

COLOURS = ("#0072B2", "#E69F00")
SIDES = ("instructor's group", "administrator's group")

G = nx.karate_club_graph()
model = nx_blockmod.fit_mixed(G, k=2, weight=None, seed=0)
# Node 0 is the instructor.
share = model.membership[:, model.labels[0]]
print(model)
print("\nShare in the instructor's group:")
for node in np.flatnonzero((share > 0.01) & (share < 0.99)):
    print(f"  node {node:2}: {share[node]:.4f}")

figure, (club, bars) = plt.subplots(2, figsize=(9, 8.5), height_ratios=(3, 1), layout="constrained")
places = nx.kamada_kawai_layout(G, weight=None)
places = {node: (y * 1.1, x) for node, (x, y) in places.items()}
nx.draw_networkx_edges(G, places, ax=club, edge_color="0.75")
for node, place in places.items():
    parts = share[node], 1 - share[node]
    club.pie(parts, colors=COLOURS, center=place, radius=0.042, frame=True)
    club.text(place[0] + 0.04, place[1] + 0.025, node, fontsize=9)
club.set_axis_off()
club.set_title("Zachary's karate club: each member's share in two groups")

order = np.argsort(-share.round(3), kind="stable")
names = [str(node) for node in order]
bars.bar(names, share[order], color=COLOURS[0], label=SIDES[0])
bars.bar(names, 1 - share[order], bottom=share[order], color=COLOURS[1], label=SIDES[1])
bars.set(xlabel="node", ylabel="membership", ylim=(0, 1), xmargin=0.01)
figure.legend(loc="outside lower center", ncols=2, frameon=False)
figure.savefig("karate_memberships.png", dpi=120)
print("Wrote karate_memberships.png")
