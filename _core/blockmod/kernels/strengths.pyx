"""The loops of the weighted null."""

from libc.math cimport sqrt

from .common cimport i32, i64, random_below, random_bits, u64
from .interrupt cimport spend


def draw_effects(const i32[::1] indptr, const i32[::1] indices, const double[::1] values,
                 double[::1] effects, const double[::1] priors, double noise,
                 const double[::1] normals):
    """One Gibbs sweep for value = effect of one end + effect of the other + noise.

    `priors` and `noise` are variances, and `normals` has a standard normal number for each node.
    """
    cdef i32 node, entry, degree
    cdef double total, share
    cdef i64 work = 0
    with nogil:
        for node in range(effects.shape[0]):
            total, degree = 0, indptr[node + 1] - indptr[node]
            for entry in range(indptr[node], indptr[node + 1]):
                total += values[entry] - effects[indices[entry]]
            share = priors[node] / (degree * priors[node] + noise)
            effects[node] = share * total + sqrt(share * noise) * normals[node]
            spend(&work, degree + 1)


def approach_strengths(i32[:, ::1] edges, const double[::1] weights, double[::1] surplus,
                       const double[::1] scales, i32 sweeps, u64 seed):
    """Let edges trade places in the sorted `weights` whenever that brings strengths closer.

    It lowers the sum of (surplus * scale) squared. Partners are drawn at every distance in rank,
    near ones the most often, so that the weights change no more than they must.
    """
    cdef i32 _sweep, i, j, reach, a, b, c, d, m = edges.shape[0], octaves = 1
    cdef double step, total_gain
    cdef i64 work = 0
    while m >> octaves:
        octaves += 1
    with nogil:
        for _sweep in range(sweeps):
            for i in range(m):
                spend(&work, 8)
                reach = 1 + random_below(&seed, max(m >> random_below(&seed, min(octaves, 6)), 1))
                j = i + reach if random_bits(&seed) & 1 else i - reach
                if j < 0 or j >= m or weights[i] == weights[j]:
                    continue
                a, b, c, d = edges[i, 0], edges[i, 1], edges[j, 0], edges[j, 1]
                step = weights[j] - weights[i]
                total_gain = 0
                if a != c and a != d:
                    total_gain += gain(surplus[a], step, scales[a])
                if b != c and b != d:
                    total_gain += gain(surplus[b], step, scales[b])
                if c != a and c != b:
                    total_gain += gain(surplus[c], -step, scales[c])
                if d != a and d != b:
                    total_gain += gain(surplus[d], -step, scales[d])
                if total_gain > 0:
                    surplus[a] += step
                    surplus[b] += step
                    surplus[c] -= step
                    surplus[d] -= step
                    edges[i, 0], edges[i, 1], edges[j, 0], edges[j, 1] = c, d, a, b


cdef inline double gain(double surplus, double step, double scale) noexcept nogil:
    return -(step * scale) * ((2 * surplus + step) * scale)
