"""Restarts of the search, and how much work each gets."""

import math
from dataclasses import dataclass

import numpy as np

from blockmod._parallel import run_tasks
from blockmod._sbm.problem import MAX_TABLE_BYTES, Problem
from blockmod._seeds import kernel_seeds
from blockmod._types import Ints
from blockmod.kernels.sbm import SbmState
from blockmod.kernels.search import Search
from blockmod.kernels.seeding import Seeder


@dataclass(frozen=True)
class Budget:
    """What a search may spend. It depends on the graph's size and the effort, never on a clock."""

    effort: float
    root: np.random.SeedSequence
    n_jobs: int | None = 1
    progress: bool | None = False


def best_labels(problem: Problem, k: int | None, initial: Ints | None, budget: Budget) -> Ints:
    size = problem.n_edges + problem.n
    n_restarts = max(1, min(16, int(budget.effort * 10000 / size)))
    seeds = kernel_seeds(budget.root, n_restarts)
    k0 = max(2 * (k or 0), min(problem.n, 400, int(1.5 * math.sqrt(problem.n_edges)) + 1))
    tasks = [(problem, k, k0, initial, i, seed) for i, seed in enumerate(seeds)]
    runs = run_tasks(_restart, tasks, n_jobs=budget.n_jobs, progress=budget.progress, title="fit")
    return min(runs, key=lambda run: run[0])[1]


def _restart(problem, k, k0, initial, index, seed):
    labels = constrained(problem, Seeder(problem).groups(k0, index % 2 == 0, 2, seed))
    state = SbmState(problem, max(k0, labels.max() + 1) + 8)
    search = Search(state, k or 0)
    state.assign(labels)
    search.start(seed)
    search.descend()
    search.refine(4)
    search.anneal(1.0, 10)
    search.polish()
    return state.score, state.partition()[0]


def constrained(problem: Problem, labels: Ints) -> Ints:
    """Split groups by mode, give each pin a group, and number the groups without gaps."""
    keys = labels * 2 + problem.modes
    keys = np.where(problem.pins < 0, keys, keys.max() + 1 + problem.pins)
    return (np.cumsum(np.bincount(keys) > 0, dtype=np.int32) - 1)[keys]
