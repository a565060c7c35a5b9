from .common cimport i32, u64
from .state cimport BlockState

ctypedef struct Merge:
    double delta
    i32 origin, target


cdef class Moves:
    cdef readonly BlockState state
    cdef u64 random
    cdef i32 fewest
    cdef float[::1] slack
    cdef i32[::1] twins, queue
    cdef Merge* merges

    cdef void wake_all(self) noexcept nogil
    cdef i32 sweep(self, float temperature) except -1 nogil
    cdef i32 sweep_twins(self, float temperature) except -1 nogil
    cdef i32 rank_merges(self) except -1 nogil
    cdef i32 apply_merges(self, i32 n_ranked, i32 wanted) except -1 nogil
    cdef i32 split(self, i32 wanted, bint by_growth) except -1 nogil
