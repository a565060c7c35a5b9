"""networkx's community functions with and without `backend="blockmod"`, conversion included."""

import argparse
from statistics import mean, median

from common import load_folder, print_header, print_row, timed, to_networkx  # isort: skip

import networkx as nx

import blockmod

BACKENDS = ("networkx", "blockmod")


def compare(name, network, runs):
    G = to_networkx(network)
    seconds, scores = {}, {}
    for backend in BACKENDS:
        fits = [
            timed(nx.community.louvain_communities, G, seed=seed, backend=backend)
            for seed in range(runs)
        ]
        seconds[backend] = median(time for time, _ in fits)
        scores[backend] = mean(
            blockmod.block_modularity(network, groups, "communities") / 2 for _, groups in fits
        )
    scoring = [timed(nx.community.modularity, G, fits[0][1], backend=b)[0] for b in BACKENDS]
    print_row(
        name,
        f"{network.n_edges:,}",
        *(f"{seconds[backend]:.3g}" for backend in BACKENDS),
        f"{seconds['networkx'] / seconds['blockmod']:.1f}",
        *(f"{scores[backend]:.4f}" for backend in BACKENDS),
        f"{scoring[0] / scoring[1]:.1f}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", help="a folder of .npz graphs; by default, planted graphs")
    parser.add_argument("--min-edges", type=int, default=15_000)
    parser.add_argument("--max-edges", type=int, default=2_000_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if options.folder:
        graphs = load_folder(options.folder, options.min_edges, options.max_edges)
    else:
        graphs = {
            f"planted-{n}": blockmod.generate.planted(n, 8 * n, 20, exponent=2.5, seed=0)[0]
            for n in (2_000, 20_000)
        }
    nx.community.louvain_communities(nx.path_graph(9), backend="blockmod")  # loads the backend
    print_header(
        "graph",
        "edges",
        "networkx Louvain (s)",
        "backend (s)",
        "speed-up",
        "networkx Q",
        "backend Q",
        "speed-up of `modularity`",
    )
    for name, network in graphs.items():
        compare(name, network, options.runs)


if __name__ == "__main__":
    main()
