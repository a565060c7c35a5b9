"""The tables of `roles.pyx`."""

cimport cython

from .common cimport i32, i64, u8, u64


cdef struct Rows:
    const i32* indptr
    const i32* indices
    const double* weights
    double* rewards  # [s, r]: what role r earns for each unit of weight with role s


@cython.final
cdef class Roles:
    cdef i32 n, n_roles, n_units, terms, n_sides, span, nowhere, n_spare
    cdef bint learning
    cdef Rows[2] sides
    cdef const double* mass
    cdef const double* coupling
    cdef const double* resolution
    cdef const i32* first_roles
    cdef const u8* pinned
    cdef double* reward
    cdef double* penalty  # [0, s, r] is penalty_rs, and [1, s, r] is penalty_sr
    cdef double* loops
    cdef double* heat
    cdef double* totals  # [group, term]
    cdef double* field  # [unit, term, role]: the penalty for each unit of mass that joins
    cdef double* blocks
    cdef double* tally
    cdef double* scores
    cdef double* earnings  # [node, role]: its reward for that role in its own unit
    cdef i32* labels
    cdef i32* sizes
    cdef i32* spare
    cdef i32* touched
    cdef i32* slots
    cdef i32* candidates
    cdef i32* queue
    cdef u8* queued
    cdef double spread
    cdef u64 random
    cdef i64 unchecked
    cdef list memory

    cdef void measure_nodes(self) noexcept nogil
    cdef void tabulate(self) noexcept nogil
    cdef void scatter(self) noexcept nogil
    cdef void count(self) noexcept nogil
    cdef double expected(self, const double* sender, const double* receiver) noexcept nogil
    cdef double score(self) except? -1 nogil
    cdef int refresh(self) except -1 nogil
    cdef i32 fill_queue(self) noexcept nogil
    cdef int sweep(self, double temperature) except -1 nogil
    cdef i64 climb(self) except -1 nogil
