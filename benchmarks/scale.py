"""Time and peak memory of every fit at two sizes, ten times apart. Memory is read on Linux.

The graph has 100 groups, each tied to two others at random, with heavy-tailed degrees and 30%
noise edges.
"""

import argparse
import pickle
import re
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from common import print_header, print_row, timed

# isort: split
import numpy as np
from scipy.stats import entropy

import blockmod

N_GROUPS, NOISE = 100, 0.3


def one_sample(network, seed):
    return next(blockmod.null_samples(network, 1, seed=seed))


FITS = {
    "fit_sbm": blockmod.fit_sbm,
    "fit_hierarchy": blockmod.fit_hierarchy,
    "fit_pattern, communities": partial(blockmod.fit_pattern, pattern="communities"),
    "fit_pattern, bipartite": partial(blockmod.fit_pattern, pattern="bipartite"),
    "fit_mixed, K = 16": partial(blockmod.fit_mixed, k=16),
    "fit_mixed, 100 iterations": partial(blockmod.fit_mixed, k=16, max_iter=100),
    "null_samples, one": one_sample,
}


def planted(n_edges, seed, exponent=3):
    random = np.random.default_rng(seed)
    n, groups = n_edges // 10, np.arange(N_GROUPS)
    ties = np.zeros((N_GROUPS, N_GROUPS))
    for group in groups:
        ties[group, random.choice(np.delete(groups, group), 2, replace=False)] = 1
    shares = (1 - NOISE) * (ties + ties.T) / (2 * ties.sum()) + NOISE / N_GROUPS**2
    labels = random.permutation(n) % N_GROUPS
    degrees = np.minimum(1 + random.pareto(exponent - 1, n), np.sqrt(n))
    counts = 2 * n_edges * shares
    return blockmod.generate.degree_corrected_sbm(labels, counts, degrees, seed=seed), labels


def normalised_mutual_information(first, second):
    own = entropy(np.bincount(first)) + entropy(np.bincount(second))
    joint = entropy(np.unique(first.astype(int) * N_GROUPS + second, return_counts=True)[1])
    return 2 * (own - joint) / own


def peak_bytes():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def measure(name, path):
    """Run in a fresh process, whose peak includes the graph and the interpreter."""
    with open(path, "rb") as file:
        network, truth = pickle.load(file)
    FITS[name](planted(10_000, 0)[0], seed=0)
    seconds, result = timed(FITS[name], network, seed=0)
    found = ""
    if name in ("fit_sbm", "fit_hierarchy"):
        found = f"{result.k} groups, NMI {normalised_mutual_information(result.labels, truth):.3f}"
    return seconds, peak_bytes() / network.n_edges, found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=10_000_000, help="of the larger graph")
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the fits' names")
    parser.add_argument("--exponent", type=float, default=3, help="of the degrees' power law")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    sizes = options.edges // 10, options.edges
    print_header("call", *(f"{m:,} edges, s" for m in sizes), "ratio", "bytes an edge", "found")
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as scratch, fresh:
        paths = [Path(scratch, str(size)) for size in sizes]
        for size, path in zip(sizes, paths, strict=True):
            path.write_bytes(pickle.dumps(planted(size, options.seed, options.exponent)))
        for name in FITS:
            if any(part in name for part in options.only):
                (small, *_), (large, peak, found) = fresh.map(partial(measure, name), paths)
                cells = f"{small:.2f}", f"{large:.1f}", f"{large / small:.1f}", f"{peak:.0f}"
                print_row(name, *cells, found)


if __name__ == "__main__":
    main()
