"""How often the tests and verdicts are wrong, on graphs whose answer is known.

python benchmarks/calibration.py [nulls] [units] [kinds] [--graphs 200]
"""

import argparse
from collections import Counter

from common import print_header, print_row

# isort: split
import numpy as np

import blockmod
import planted

LEVEL = 0.05
TESTS = {
    "find_structure": blockmod.find_structure,
    "communities": lambda G, seed: blockmod.significance(G, "communities", seed=seed),
    "core_periphery": lambda G, seed: blockmod.significance(G, "core_periphery", seed=seed),
}


def graphs(maker, options):
    for seed in range(options.seed, options.seed + options.graphs):
        yield maker(np.random.default_rng(seed)), seed


def rejected(test, maker, options):
    return np.mean([test(G, seed=seed).p_value <= LEVEL for G, seed in graphs(maker, options)])


def nulls(options):
    """The share of structureless graphs with p <= 0.05."""
    print_header("null graphs", *options.tests)
    table = []
    for maker in planted.NULL_GRAPHS:
        table.append([rejected(TESTS[name], maker, options) for name in options.tests])
        print_row(maker.__name__, *(f"{share:.1%}" for share in table[-1]))
    print_row("all", *(f"{share:.1%}" for share in np.mean(table, axis=0)))


def units(options):
    """The share of graphs that `significance` calls core-periphery pairs."""
    print_header("graphs", "called core-periphery pairs")
    for maker in planted.communities, planted.pairs_beyond_degrees, planted.core_periphery_pairs:
        print_row(maker.__name__, f"{rejected(TESTS['core_periphery'], maker, options):.1%}")


def kinds(options):
    """The share of planted graphs that get the right `kind` and `beyond_degrees`."""
    print_header("graphs", "kind", "beyond degrees", "right", "other verdicts")
    for maker, truth in planted.VERDICTS.items():
        verdicts = (blockmod.find_structure(G, seed=seed) for G, seed in graphs(maker, options))
        counts = Counter((verdict.kind, verdict.beyond_degrees) for verdict in verdicts)
        right = counts.pop(truth, 0) / options.graphs
        others = "; ".join(f"{kind}, {beyond}: {n}" for (kind, beyond), n in counts.most_common())
        print_row(maker.__name__, *truth, f"{right:.1%}", others)


def main():
    parts = {part.__name__: part for part in (nulls, units, kinds)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="by default, all three")
    parser.add_argument("--graphs", type=int, default=200, help="of each sort")
    parser.add_argument("--tests", nargs="+", choices=TESTS, default=list(TESTS), help="for nulls")
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    for name in options.parts or parts:
        print(f"\n{parts[name].__doc__}\n")
        parts[name](options)


if __name__ == "__main__":
    main()
