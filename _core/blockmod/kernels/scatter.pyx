"""Uniform choices: distinct pairs of nodes, and orders."""

import numpy as np

from libc.math cimport log, log1p, sqrt

from .common cimport i32, i64, random_below, random_unit, shuffle, u64
from .interrupt cimport spend

cpdef enum Shape:
    RECTANGLE  # any row with any column
    OFF_DIAGONAL  # rows and columns are the same nodes, and a node is not paired with itself
    TRIANGLE  # as above, with each unordered pair once


def scatter_pairs(i32[:, ::1] edges, const i32[::1] rows, const i32[::1] columns, int shape,
                  i64 cells, u64 seed):
    """Fill `edges` with distinct pairs, chosen uniformly from the `cells` that the shape has.

    Geometric jumps choose a few too many, in order, and a second pass thins them.
    """
    cdef i32 i, m = edges.shape[0], found = 0, placed = 0, row = 0
    cdef double share = (m + 2 * sqrt(m) + 2) / cells, jump
    cdef double scale = 1 / log1p(-share) if share < 1 else 0
    cdef i64[::1] chosen = np.empty(<i64>(m + 8 * sqrt(m) + 16), np.int64)
    cdef i64 cell, column, work = 0, row_start = 0
    cdef i64 width = 0 if shape == TRIANGLE else columns.shape[0] - (shape == OFF_DIAGONAL)
    with nogil:
        while not m <= found < chosen.shape[0]:
            found, cell = 0, -1
            while found < chosen.shape[0]:
                jump = min(log(random_unit(&seed)) * scale, <double>cells)
                cell += 1 + <i64>jump
                if cell >= cells:
                    break
                chosen[found] = cell
                found += 1
                spend(&work, 4)
        for i in range(found):
            if random_below(&seed, found - i) >= m - placed:
                continue
            while chosen[i] >= row_start + width:
                row_start += width
                row += 1
                width += shape == TRIANGLE
            column = chosen[i] - row_start
            edges[placed, 0] = rows[row]
            edges[placed, 1] = columns[column + (shape == OFF_DIAGONAL and column >= row)]
            placed += 1


def random_order(i32 count, u64 seed):
    result = np.arange(count, dtype=np.int32)
    cdef i32[::1] order = result
    if count:
        with nogil:
            shuffle(&seed, &order[0], count)
    return result
