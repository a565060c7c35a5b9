"""Time `to_network` beside each host's own sparse export. The aim is a quarter of its time."""

import argparse

from common import load_folder, print_header, print_row, timed, to_igraph, to_networkx

# isort: split
import networkx as nx
import numpy as np

import igraph_blockmod
import nx_blockmod
from blockmod import generate


def cases(network):
    """Yield a description, our call and the host's call, building one graph at a time."""
    weights = np.random.default_rng(0).uniform(1, 2, network.n_edges).tolist()
    G = to_networkx(network)
    on_networkx = (lambda: nx_blockmod.to_network(G), lambda: nx.to_scipy_sparse_array(G))
    yield "networkx", *on_networkx
    for (*_, data), weight in zip(G.edges(data=True), weights, strict=True):
        data["weight"] = weight
    yield "networkx, weighted", *on_networkx
    G = nx.relabel_nodes(G, str)
    yield "networkx, weighted, named", *on_networkx
    G = None
    g = to_igraph(network)
    yield "igraph", lambda: igraph_blockmod.to_network(g), g.get_adjacency_sparse
    g.es["weight"] = weights
    yield (
        "igraph, weighted",
        lambda: igraph_blockmod.to_network(g, "weight"),
        lambda: g.get_adjacency_sparse("weight"),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", help="of .npz graphs; by default the graphs are generated")
    parser.add_argument("--edges", type=int, default=1_000_000, help="of a generated graph")
    parser.add_argument("--repeats", type=int, default=2, help="the best time is shown")
    options = parser.parse_args()
    if options.folder:
        graphs = load_folder(options.folder)
    else:
        size = (options.edges // 10, options.edges, 10)
        graphs = {
            "undirected": generate.planted(*size, seed=0)[0],
            "directed": generate.planted(*size, directed=True, seed=0)[0],
        }
    print_header("graph", "edges", "host", "to_network (s)", "host's export (s)", "ratio")
    for name, network in graphs.items():
        for host, *calls in cases(network):
            ours, theirs = (min(timed(call)[0] for _ in range(options.repeats)) for call in calls)
            times = (f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.2f}")
            print_row(name, f"{network.n_edges:,}", host, *times)


if __name__ == "__main__":
    main()
