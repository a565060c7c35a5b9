"""The schedule of a search: merge down to the best number of groups, then split and merge again.

Each phase runs without the GIL, so that restarts of a millisecond still share threads. Each ends
on the best partition seen so far.
"""

import numpy as np

from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint16_t

from .common cimport i32, i64, random_below, random_bits, u64
from .regroup cimport Regrouper
from .state cimport BlockState

P = np.array([.7, 2, 16, 2, .7, .9, .08, .3, 3, .8, 1, 1e-4, 8, .8, 1, 1, 16, .7, 1e-3, 1]+[0]*9, float)
cdef double[::1] p = P

cdef double TOLERANCE = 1e-7


cdef class Search(Regrouper):
    cdef i32 most, best_slots, chunk_pause, chunk_wait
    cdef double best_score
    cdef uint16_t[::1] best_labels
    cdef i32[::1] best_parents

    def __init__(self, BlockState state, i32 k, u64 seed):
        """Search from the state's partition for `k` groups, or for the best number if k is 0."""
        super().__init__(state, max(k, 1))
        self.most, self.random, self.best_score = k or state.capacity, seed, INFINITY
        self.best_labels = np.empty(state.n, np.uint16)
        self.best_parents = np.empty(state.capacity, np.int32)

    def descend(self, double ceiling):
        """Let the nodes settle, then merge while that pays or the score is above the ceiling."""
        with nogil:
            while self.state.k < self.fewest:
                self.split(self.fewest - self.state.k, False)
            self.keep_if_best()
            self.settle()
            self.merge_down(<i32>p[3], ceiling)
            self.restore_best()

    def refine(self, i64 work):
        """Split some groups and merge again, until the work is spent and gains have become small."""
        cdef i64 limit = self.state.work + work
        cdef double before
        cdef i32 k
        with nogil:
            while True:
                before, k = self.best_score, self.state.k
                self.shake()
                self.merge_down(0, INFINITY)
                self.restore_best()
                if self.state.work >= limit and before - self.best_score <= 10 + p[11] * self.state.n_edges * 10:
                    break

    def polish(self):
        """Anneal, then move nodes until none gains."""
        with nogil:
            self.wake_all()
            self.cool(p[13], <i32>p[12])
            self.restore_best()
            for _ in range(2):
                self.wake_all()
                for _ in range(20):
                    if not self.sweep(0):
                        break
            self.keep_if_best()
            self.restore_best()

    cdef int shake(self) except -1 nogil:
        cdef i32 wanted = 1 + random_below(&self.random, <i32>(1 + p[7] * self.state.k))
        if self.split(wanted, random_bits(&self.random) & 1):
            for _ in range(<i32>(p[8] + p[16] / self.state.k)):
                if not self.sweep_twins(&self.twins[0], p[9]):
                    break
        if p[14]:
            self.wake_all()
        return self.settle()

    cdef int settle(self) except -1 nogil:
        # Weak structure takes many sweeps to emerge, and with few groups they are cheap.
        return self.cool(p[0], <i32>(p[1] + p[2] / self.state.k))

    cdef int cool(self, float temperature, i32 n_sweeps) except -1 nogil:
        cdef i32 step
        for step in range(n_sweeps):
            self.sweep(temperature * (1 - p[17] * step / n_sweeps))
        self.move_chunks()
        for step in range(<i32>p[15]):
            self.sweep(0)
        self.keep_if_best()
        return 0

    cdef int move_chunks(self) except -1 nogil:
        """Knots matter in sparse, clustered graphs. Elsewhere, try them less and less often."""
        cdef double before = self.state.score
        if self.chunk_wait or self.state.k == 1:
            self.chunk_wait = max(0, self.chunk_wait - 1)
            return 0
        self.sweep_chunks()
        if before - self.state.score > p[18] * self.state.n_edges:
            self.chunk_pause = 0
        else:
            self.chunk_wait = self.chunk_pause = 1 + 2 * self.chunk_pause
        return 0

    cdef int merge_down(self, i32 patience, double ceiling) except -1 nogil:
        """Merge in batches. A merge that costs may gain once nodes move, so try a few of those."""
        cdef i32 n_gains, k, losses = 0
        cdef double before
        while self.state.k > self.fewest:
            n_gains, k, before = self.rank_merges(), self.state.k, self.best_score
            if n_gains == 0 and k <= self.most:
                losses += 1
                if losses > patience and self.best_score <= ceiling:
                    break
            if not self.merge_batch(n_gains, losses):
                break
            # Far above the best number of groups, a sweep after every batch would be wasted.
            while self.state.k > max(self.fewest, p[4] * k) and 2 * n_gains > self.state.k:
                n_gains = self.rank_merges()
                if 2 * n_gains > self.state.k:
                    self.merge(min(<i32>(p[5] * n_gains), <i32>(2 + 2 * (self.state.k - p[4] * k))))
            self.settle()
            if self.best_score < before:
                losses = 0
        return 0

    cdef i32 merge_batch(self, i32 n_gains, i32 losses) except -1 nogil:
        cdef i32 k = self.state.k
        return self.merge(<i32>max(1, p[5] * n_gains, p[6] * k * max(1, p[19] * losses * losses), 0.6 * (k - self.most)))

    cdef void keep_if_best(self) noexcept nogil:
        if self.state.k <= self.most and self.state.score < self.best_score - TOLERANCE:
            self.best_score, self.best_slots = self.state.score, self.state.n_slots
            self.best_labels[:] = self.state.labels
            self.best_parents[:self.best_slots] = self.state.parents[:self.best_slots]

    cdef int restore_best(self) except -1 nogil:
        if fabs(self.state.score - self.best_score) > TOLERANCE or self.state.k > self.most:
            self.state.labels[:] = self.best_labels
            self.state.parents[:self.best_slots] = self.best_parents[:self.best_slots]
            self.state.rebuild(self.best_slots)
            self.wake_all()
        self.state.drop_empty_groups()
        return 0
