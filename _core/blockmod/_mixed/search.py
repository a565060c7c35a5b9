"""The best of several runs of EM, and the choice of the number of groups."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from blockmod._mixed.climb import Edges, Point, Run, centralities, climb
from blockmod._mixed.starts import hard_labels, hard_start, shaken, softened
from blockmod._parallel import run_tasks
from blockmod._seeds import kernel_seeds
from blockmod.kernels.em import MAX_GROUPS

# The float32 and float64 tables of a fit take about 50 bytes for each node and group.
MAX_SHARES = 400_000_000
# A small graph gets up to MAX_RUNS runs; they thin out until one is left at RUN_BUDGET edges.
MAX_RUNS = 16
RUN_BUDGET = 40_000
SHAKE = 0.6
# Numbers of groups are compared after shorter runs, and fewer of them.
SCAN_TOLERANCE = 1e-4
SCAN_SHARE = 0.25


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

    def fit(self, shape: tuple[int, int], start: Point | None = None, share: float = 1) -> Run:
        """Climb from hard fits, and then from shaken copies of the best."""
        cost = (len(self.edges) + self.edges.n) * max(1, max(shape) / 8)
        n_runs = int(self.effort * share * np.clip(RUN_BUDGET / cost, 1, MAX_RUNS))
        n_runs = 1 if shape == (1, 1) else max(1, n_runs)
        seeds = kernel_seeds(self.root, n_runs)
        n_hard = (n_runs + 2) // 3 if n_runs < 3 else (n_runs + 3) // 3
        firsts = [(shape, seed, None if i else start) for i, seed in enumerate(seeds[:n_hard])]
        best = self._best(self._from_hard_fit, firsts, shape)
        for first in range(n_hard, n_runs, 4):
            tasks = [(best.point, seed) for seed in seeds[first : first + 4]]
            best = max(best, self._best(self._from_shaken, tasks, shape), key=_likelihood)
        return best

    def choose(self) -> tuple[Run, dict[int, float]]:
        """Walk downhill in score from the hard fit's number of groups, with shrinking steps."""
        edges = self.edges
        scan = replace(self, tol=max(self.tol, SCAN_TOLERANCE))
        limit = min(most_groups(edges.n), edges.n)
        seed = kernel_seeds(self.root, 1)[0]
        labels = hard_labels(edges, None, "description_length", self.effort, seed)
        hard_k = int(labels.max()) + 1
        scores: dict[int, float] = {}
        best_k, best = 0, None

        def improves(k: int) -> bool:
            nonlocal best_k, best
            if k in scores or not 1 <= k <= limit:
                return False
            start = softened(edges, labels, labels, (k, k)) if k == hard_k else None
            run = scan.fit((k, k), start, SCAN_SHARE)
            scores[k] = score(edges, run)
            if best is None or scores[k] < scores[best_k]:
                best_k, best = k, run.point
            return best_k == k

        improves(min(hard_k, limit))
        step = max(1, best_k // 4)
        while step > 1:
            if not (improves(best_k - step) or improves(best_k + step)):
                step //= 2
        # Two steps away too: the groups of a bipartite structure pay only in pairs.
        while any(improves(best_k + offset) for offset in (-1, 1, -2, 2)):
            pass
        improves(1)
        run = self.fit((best_k, best_k), best)
        scores[best_k] = min(scores[best_k], score(edges, run))
        return run, dict(sorted(scores.items()))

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


def score(edges: Edges, run: Run) -> float:
    """Nats to describe the edges and the parameters, each parameter to a precision of 1 / m."""
    omega, senders, receivers = run.point
    parameters = [omega, centralities(senders, edges.sent)]
    if edges.directed:
        parameters.append(centralities(receivers, edges.received))
    m = edges.effective_count
    cost = sum(float(np.log(values[values * m > 1] * m).sum()) for values in parameters)
    return cost - m * float(run.trace[-1]) / edges.total


def _likelihood(run: Run) -> float:
    return float(run.trace[-1])
