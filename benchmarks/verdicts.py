"""The verdict of `find_structure`, and its time, for each graph in a folder.

python benchmarks/verdicts.py --folder DIR [--peer PYTHON_WITH_GRAPH_TOOL] [--full]
"""

import argparse
import subprocess
from pathlib import Path

import blockmod
from common import load_folder, print_header, print_row, timed

PEER = """
import sys, time, numpy as np, graph_tool.all as gt
gt.openmp_set_num_threads(1)
data = np.load(sys.argv[1])
g = gt.Graph(int(data["n"]), directed=bool(data["directed"]))
g.add_edge_list(data["edges"])
start = time.perf_counter()
gt.minimize_blockmodel_dl(g)
print(time.perf_counter() - start)
"""


def peer_seconds(python, path):
    return float(subprocess.check_output([python, "-W", "ignore", "-c", PEER, path], text=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--min-edges", type=int, default=0)
    parser.add_argument("--max-edges", type=int, default=200_000)
    parser.add_argument("--peer", help="a Python that has graph-tool, to time one fit of it")
    parser.add_argument("--full", action="store_true", help="also print each verdict in full")
    options = parser.parse_args()
    blockmod.find_structure(blockmod.generate.planted(60, 300, 2, seed=0)[0], seed=0)  # imports

    columns = ["graph", "edges", "kind", "beyond degrees", "groups", "p", "samples", "seconds"]
    print_header(*columns, *["one graph-tool fit"] * bool(options.peer))
    verdicts = {}
    for name, network in load_folder(options.folder, options.min_edges, options.max_edges).items():
        seconds, verdict = timed(blockmod.find_structure, network, seed=0)
        verdicts[name] = verdict
        row = [name, f"{network.n_edges:,}", verdict.kind, verdict.beyond_degrees, verdict.k]
        row += [f"{verdict.p_value:.2g}", verdict.n_samples, f"{seconds:.2f}"]
        if options.peer:
            row.append(f"{peer_seconds(options.peer, options.folder / f'{name}.npz'):.2f}")
        print_row(*row)
    for name, verdict in verdicts.items() if options.full else ():
        print(f"\n{name}\n\n{verdict}")


if __name__ == "__main__":
    main()
