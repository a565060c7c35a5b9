"""The best of several runs of EM."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from blockmod._mixed.climb import Edges, Point, Run, climb
from blockmod._mixed.starts import hard_start, shaken
from blockmod._parallel import run_tasks
from blockmod._seeds import kernel_seeds
from blockmod.kernels.em import MAX_GROUPS

# The float32 and float64 tables of a fit take about 50 bytes for each node and group.
MAX_SHARES = 400_000_000
# A small graph gets up to MAX_RUNS runs; they thin out until one is left at RUN_BUDGET edges.
MAX_RUNS = 16
RUN_BUDGET = 40_000
SHAKE = 0.6


def most_groups(n_nodes: int) -> int:
    return min(MAX_GROUPS, MAX_SHARES // n_nodes)


@dataclass(frozen=True)
class Search:
    edges: Edges
    max_iter: int
    tol: float
    effort: float
    root: np.random.SeedSequence
    n_jobs: int | None
    progress: bool | None
    share: float = 1  # of the usual number of runs

    def fit(self, shape: tuple[int, int], start: Point | None = None) -> Run:
        """Climb from hard fits, and then from shaken copies of the best."""
        cost = (len(self.edges) + self.edges.n) * max(1, max(shape) / 8)
        n_runs = int(self.effort * self.share * np.clip(RUN_BUDGET / cost, 1, MAX_RUNS))
        n_runs = 1 if shape == (1, 1) else max(1, n_runs)
        seeds = kernel_seeds(self.root, n_runs)
        n_hard = 1 + n_runs // 4
        firsts = [(shape, seed, None if i else start) for i, seed in enumerate(seeds[:n_hard])]
        best = self._best(self._from_hard_fit, firsts, shape)
        for first in range(n_hard, n_runs, 4):
            tasks = [(best.point, seed) for seed in seeds[first : first + 4]]
            best = max(best, self._best(self._from_shaken, tasks, shape), key=_likelihood)
        return best

    def _best(
        self, function: Callable[..., Run], tasks: list[tuple[Any, ...]], shape: tuple[int, int]
    ) -> Run:
        title = f"EM with {max(shape)} groups"
        runs = run_tasks(function, tasks, n_jobs=self.n_jobs, progress=self.progress, title=title)
        return max(runs, key=_likelihood)

    def _from_hard_fit(self, shape: tuple[int, int], seed: int, start: Point | None) -> Run:
        start = start or hard_start(self.edges, shape, min(self.effort, 1), seed)
        return climb(self.edges, start, self.max_iter, self.tol)

    def _from_shaken(self, point: Point, seed: int) -> Run:
        return climb(self.edges, shaken(self.edges, point, SHAKE, seed), self.max_iter, self.tol)


def _likelihood(run: Run) -> float:
    return float(run.trace[-1])
