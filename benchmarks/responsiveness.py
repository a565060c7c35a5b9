"""The first import and fit, the gain from a second thread, and how soon Ctrl-C ends a call."""

import subprocess
import sys
import threading
import time
from _thread import interrupt_main
from functools import partial

from common import print_header, print_row, timed

# isort: split
import blockmod

FIRST_FIT = "import networkx as nx, nx_blockmod; nx_blockmod.fit_sbm(nx.karate_club_graph())"
CALLS = {
    "fit_sbm, effort=8": partial(blockmod.fit_sbm, effort=8),
    "fit_hierarchy, effort=4": partial(blockmod.fit_hierarchy, effort=4),
    "fit_pattern, effort=16": partial(blockmod.fit_pattern, pattern="core_periphery", effort=16),
    "fit_mixed, effort=8": partial(blockmod.fit_mixed, k=8, effort=8),
    "significance": partial(blockmod.significance, pattern="communities"),
    "nestedness": partial(blockmod.nestedness, n_samples=99),
    "find_structure": blockmod.find_structure,
}


def seconds_to_stop(call, delay):
    timer, start = threading.Timer(delay, interrupt_main), time.perf_counter()
    timer.start()
    try:
        call()
        timer.join()
    except KeyboardInterrupt:
        return time.perf_counter() - start - delay


def main():
    start_ups = [timed(subprocess.check_call, [sys.executable, "-c", FIRST_FIT])[0] for _ in "abc"]
    print(f"Starting Python, importing and fitting the karate club: {min(start_ups):.2f} s.\n")
    medium, large = (
        blockmod.generate.planted(m // 10, m, 16, structure="mixed", exponent=2.5, seed=0)[0]
        for m in (50_000, 2_000_000)
    )
    print_header("call", "gain from two threads, 50,000 edges", "slowest Ctrl-C, 2M edges, s")
    for name, call in CALLS.items():
        one, two = (min(timed(call, medium, seed=0, n_jobs=n)[0] for _ in "abc") for n in (1, 2))
        stops = [seconds_to_stop(partial(call, large, n_jobs=n), n * 0.7) for n in (1, 2)]
        print_row(name, f"{one / two:.2f}", f"{max(stops):.2f}")


if __name__ == "__main__":
    main()
