"""The vectorised first look at every group, which picks the few that get an exact delta."""

from .common cimport hot_void, i32

cdef enum:
    WIDE = 32
    INDEX_MASK = 0x3FFF  # no state holds more groups than this


cdef void sum_rows(Screen* screen, i32 width) noexcept nogil:
    _sum_rows(screen.rows, screen.factors, screen.n_rows, width, screen.costs)
    screen.n_rows = 0


cdef i32 cheapest(Screen* screen, i32 width, float near) noexcept nogil:
    """The group of least cost, or -1 if all are barred. Costs close to `near` compare finely."""
    cdef i32 group
    _argmin(screen.costs, width, near, &group)
    return group if screen.costs[group] < barred() / 2 else -1


cdef hot_void _sum_rows(const float** rows, const float* factors, i32 n_rows, i32 width,
                        float* costs) noexcept nogil:
    cdef Py_ssize_t start = 0
    while start + WIDE <= width:
        sum_strip(rows, factors, n_rows, start, WIDE, costs)
        start += WIDE
    if start + 2 * LANES <= width:
        sum_strip(rows, factors, n_rows, start, 2 * LANES, costs)
        start += 2 * LANES
    if start < width:
        sum_strip(rows, factors, n_rows, start, LANES, costs)


cdef inline void sum_strip(const float** rows, const float* factors, i32 n_rows, Py_ssize_t start,
                           Py_ssize_t length, float* costs) noexcept nogil:
    """`length` is a constant at each call, so the sums stay in vector registers."""
    cdef float[WIDE] sums
    cdef Py_ssize_t row, lane
    cdef const float* values
    for lane in range(length):
        sums[lane] = 0
    for row in range(n_rows):
        values = rows[row] + start
        for lane in range(length):
            sums[lane] += factors[row] * values[lane]
    for lane in range(length):
        costs[start + lane] = sums[lane]


cdef hot_void _argmin(const float* costs, i32 width, float near, i32* result) noexcept nogil:
    """Compilers vectorise an integer minimum but not an argmin, so pack the index into the cost."""
    cdef i32 group, bits, least = 0x7FFFFFFF
    cdef float difference
    for group in range(width & ~(LANES - 1)):
        difference = costs[group] - near
        bits = (<i32*>&difference)[0]
        bits ^= (bits >> 31) & 0x7FFFFFFF
        least = min(least, (bits & ~INDEX_MASK) | group)
    result[0] = least & INDEX_MASK
