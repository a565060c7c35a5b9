"""The schedule of a search: merge down to the best number of groups, then split and merge again.

It runs without the GIL from end to end, so that restarts of a millisecond still share threads.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport uint16_t

from .common cimport i32, random_below, random_bits, u64
from .moves cimport Moves
from .state cimport BlockState

P = np.array([.7,2,2,.3,.6,.04,.7,2,.5,50,3,.5,.7,2,0,.7,1,.01]+[0]*20,float)
cdef double[::1] p = P


cdef class Search(Moves):
    cdef i32 most, best_slots
    cdef double best_score
    cdef uint16_t[::1] best_labels
    cdef i32[::1] best_parents

    def __init__(self, BlockState state, i32 k=0):
        """Search for `k` groups, or for the best number if it is 0."""
        super().__init__(state)
        self.fewest, self.most = max(k, 1), k or state.capacity
        self.best_labels = np.empty(state.n, np.uint16)
        self.best_parents = np.empty(state.capacity, np.int32)

    def start(self, u64 seed):
        """Take the state's partition as the best so far, and let its nodes settle."""
        self.random, self.best_score = seed, INFINITY
        with nogil:
            while self.state.k < self.fewest:
                self.split(self.fewest - self.state.k, False)
            self.keep_if_best()
            self.wake_all()
            self.cool(p[0], <i32>p[1])

    def descend(self):
        with nogil:
            self.merge_down(<i32>p[2])
            self.restore_best()

    def refine(self, i32 n_rounds):
        cdef i32 wanted
        with nogil:
            for _ in range(n_rounds):
                wanted = 1 + random_below(&self.random, <i32>(1 + p[8] * self.state.k))
                if self.split(wanted, random_bits(&self.random) % 100 < p[9]):
                    for _ in range(<i32>p[10]):
                        if not self.sweep_twins(p[11]):
                            break
                self.wake_all()
                self.cool(p[12], <i32>p[13])
                self.merge_down(<i32>p[14])
                self.restore_best()

    def anneal(self, float temperature, i32 n_sweeps):
        with nogil:
            self.wake_all()
            self.cool(temperature, n_sweeps)
            self.restore_best()

    def polish(self):
        with nogil:
            self.wake_all()
            for _ in range(30):
                if not self.sweep(0):
                    break
            self.keep_if_best()
            self.restore_best()

    cdef int cool(self, float temperature, i32 n_sweeps) except -1 nogil:
        cdef i32 step
        for step in range(n_sweeps):
            self.sweep(temperature * (1 - p[15] * step / n_sweeps))
        for step in range(<i32>p[16]):
            if self.sweep(0) <= self.state.n * p[17]:
                break
        self.keep_if_best()
        return 0

    cdef int merge_down(self, i32 patience) except -1 nogil:
        cdef i32 n_ranked, n_gains, wanted, failures = 0
        cdef double before
        while self.state.k > self.fewest:
            n_ranked = self.rank_merges()
            n_gains = 0
            while n_gains < n_ranked and self.merges[n_gains].delta < 0:
                n_gains += 1
            if n_gains == 0 and self.state.k <= self.most:
                failures += 1
                if failures > patience:
                    break
            wanted = <i32>min(p[3] * self.state.k, max(
                p[4] * n_gains, p[5] * self.state.k, p[3] * (self.state.k - self.most)))
            before = self.best_score
            if not self.apply_merges(n_ranked, max(1, wanted)):
                break
            self.cool(p[6], <i32>p[7])
            if n_gains == 0 and self.best_score < before:
                failures = 0
        return 0

    cdef void keep_if_best(self) noexcept nogil:
        if self.state.k <= self.most and self.state.score < self.best_score - 1e-7:
            self.best_score, self.best_slots = self.state.score, self.state.n_slots
            self.best_labels[:] = self.state.labels
            self.best_parents[:self.best_slots] = self.state.parents[:self.best_slots]

    cdef int restore_best(self) except -1 nogil:
        if abs(self.state.score - self.best_score) > 1e-7 or self.state.k > self.most:
            self.state.labels[:] = self.best_labels
            self.state.parents[:self.best_slots] = self.best_parents[:self.best_slots]
            self.state.rebuild(self.best_slots)
            self.wake_all()
        self.state.drop_empty_groups()
        return 0
