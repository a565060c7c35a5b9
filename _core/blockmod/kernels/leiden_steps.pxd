"""The three steps of Leiden's scheme: move, refine and aggregate.

They raise the sum, over ordered pairs of nodes in one community, of A_ij - mass_i' coupling mass_j.
Both matrices are symmetric. Masses add up, so a graph of communities has the same form.
"""

from libc.math cimport fabs
from libc.string cimport memcpy, memset

from .common cimport i32, i64, prefetch, random_below, shuffle, u8, u64
from .interrupt cimport spend
from .tally cimport gather

ctypedef fused weight_t:
    i32
    double

cdef enum:
    MAX_TERMS = 16
    # Bounds the time on graphs without structure, where small gains trickle on and on.
    MAX_VISITS_PER_NODE = 24
    LOOK_AHEAD = 8

cdef struct Graph:
    i32 n
    i32* indptr
    i32* indices
    void* weights  # i32 or double; NULL for ones
    double* mass
    u8* pinned

cdef struct Work:
    i32 terms
    double* coupling
    i32 limit  # on the number of communities
    i32 nowhere  # a label that `gather` never lists: it hides self-loops and unplaced nodes
    i32* labels
    i32* parts  # the refinement of `labels`
    i32* sizes
    double* totals
    i32* touched
    i32* queue
    i32* spare
    u8* marked
    u64 random
    i64 unchecked


cdef inline void price_of(const Work* w, const double* mass, double* price) noexcept nogil:
    cdef i32 row, column
    if w.terms == 1:
        price[0] = w.coupling[0] * mass[0]
        return
    for row in range(w.terms):
        price[row] = 0
    for column in range(w.terms):
        if mass[column] != 0:
            for row in range(w.terms):
                price[row] += w.coupling[column * w.terms + row] * mass[column]


cdef inline double cost(const double* price, const double* totals, i64 group,
                        i32 terms) noexcept nogil:
    if terms == 1:
        return price[0] * totals[group]
    cdef const double* total = totals + group * terms
    cdef double result = price[0] * total[0] + price[1] * total[1]
    cdef i32 term
    for term in range(2, terms):
        result += price[term] * total[term]
    return result


cdef inline void add_mass(double* totals, i64 group, const double* mass, double sign,
                          i32 terms) noexcept nogil:
    cdef i32 term
    if terms == 1:
        totals[group] += sign * mass[0]
        return
    for term in range(terms):
        totals[group * terms + term] += sign * mass[term]


cdef inline void count_totals(Work* w, const Graph* g) noexcept nogil:
    cdef i32 node
    memset(w.sizes, 0, g.n * sizeof(i32))
    memset(w.totals, 0, <i64>g.n * w.terms * sizeof(double))
    for node in range(g.n):
        if w.labels[node] != w.nowhere:
            w.sizes[w.labels[node]] += 1
            add_mass(w.totals, w.labels[node], g.mass + <i64>node * w.terms, 1, w.terms)


cdef inline i32 fill_queue(Work* w, const Graph* g) noexcept nogil:
    """Queue the free nodes at random, and return their number."""
    cdef i32 node, count = 0
    for node in range(g.n):
        w.queue[count] = node
        count += not g.pinned[node]
    shuffle(&w.random, w.queue, count)
    return count


cdef inline void fetch_ahead(const Graph* g, const i32* upcoming) noexcept nogil:
    prefetch(g.indptr + upcoming[2 * LOOK_AHEAD])
    prefetch(g.indices + g.indptr[upcoming[LOOK_AHEAD]])


cdef inline i32 move_nodes(Work* w, const Graph* g, weight_t* tally) except -1 nogil:
    """Move nodes to their best community until none gains. Return the number of communities."""
    cdef i32 node, old, best, other, slot, edge, n_touched, tail, head = 0, n_spare = 0
    cdef i32 n = g.n, terms = w.terms, nowhere = w.nowhere, room = min(w.limit, g.n)
    cdef i32* labels = w.labels
    cdef i32* touched = w.touched
    cdef i32* queue = w.queue
    cdef u8* queued = w.marked
    cdef double* totals = w.totals
    cdef const i32* indices = g.indices
    cdef const double* mass
    cdef double price[MAX_TERMS]
    cdef double gain, best_gain, expected
    cdef i64 visits = <i64>MAX_VISITS_PER_NODE * n
    cdef bint is_new

    count_totals(w, g)
    for other in range(room - 1, -1, -1):
        w.spare[n_spare] = other
        n_spare += w.sizes[other] == 0
    memset(queued, 1, n)
    tail = fill_queue(w, g)
    # The queue is a ring of n + 1 slots, so that it always has a free one to write to.
    while head != tail and visits > 0:
        if head + 2 * LOOK_AHEAD < tail:
            fetch_ahead(g, queue + head)
        node = queue[head]
        head = 0 if head == n else head + 1
        visits -= 1
        old = labels[node]
        labels[node] = nowhere
        tally[nowhere] = 1
        n_touched = gather(indices, <const weight_t*>g.weights, g.indptr[node],
                           g.indptr[node + 1], labels, tally, touched, 0)
        mass = g.mass + <i64>node * terms
        price_of(w, mass, price)
        best, best_gain = old, -1e308
        if old != nowhere:
            add_mass(totals, old, mass, -1, terms)
            w.sizes[old] -= 1
            expected = cost(price, totals, old, terms) if w.sizes[old] else 0
            # The margin keeps rounding from passing a tie back and forth.
            best_gain = tally[old] - expected + 1e-12 * (tally[old] + fabs(expected))
        for slot in range(n_touched):
            other = touched[slot]
            gain = tally[other] - cost(price, totals, other, terms)
            tally[other] = 0
            best = other if gain > best_gain else best
            best_gain = gain if gain > best_gain else best_gain
        if best_gain < 0 and n_spare > 0:
            n_spare -= 1
            best = w.spare[n_spare]
        elif best_gain < 0:
            for other in range(room):
                gain = -cost(price, totals, other, terms)
                if gain > best_gain:
                    best, best_gain = other, gain
            spend(&w.unchecked, room)
        labels[node] = best
        add_mass(totals, best, mass, 1, terms)
        w.sizes[best] += 1
        if best != old:
            if old != nowhere and w.sizes[old] == 0:
                w.spare[n_spare] = old
                n_spare += 1
            for edge in range(g.indptr[node], g.indptr[node + 1]):
                other = indices[edge]
                is_new = (queued[other] == 0) & (labels[other] != best)
                queue[tail] = other
                queued[other] |= is_new
                tail += is_new
                tail = 0 if tail > n else tail
        queued[node] = 0
        spend(&w.unchecked, 8 + g.indptr[node + 1] - g.indptr[node])
    return room - n_spare


cdef inline int refine(Work* w, const Graph* g, weight_t* tally) except -1 nogil:
    """Split each community into connected parts, each named after its first node."""
    cdef i32 node, place, best, other, slot, n_touched, terms = w.terms
    cdef i32* parts = w.parts
    cdef const i32* labels = w.labels
    cdef const double* mass
    cdef double price[MAX_TERMS]
    cdef double gain, best_gain
    cdef bint is_better
    cdef u8* joined = w.marked
    cdef i32 count = fill_queue(w, g)

    memset(joined, 0, g.n)
    memcpy(w.totals, g.mass, <i64>g.n * terms * sizeof(double))
    for node in range(g.n):
        parts[node] = node
    for place in range(count):
        if place + 2 * LOOK_AHEAD < count:
            fetch_ahead(g, w.queue + place)
        node = w.queue[place]
        if joined[node]:
            continue
        parts[node] = w.nowhere
        tally[w.nowhere] = 1
        n_touched = gather(g.indices, <const weight_t*>g.weights, g.indptr[node],
                           g.indptr[node + 1], parts, tally, w.touched, 0)
        mass = g.mass + <i64>node * terms
        price_of(w, mass, price)
        best, best_gain = node, 0
        for slot in range(n_touched):
            other = w.touched[slot]
            gain = tally[other] - cost(price, w.totals, other, terms)
            tally[other] = 0
            is_better = (labels[other] == labels[node]) & (gain >= best_gain)
            best = other if is_better else best
            best_gain = gain if is_better else best_gain
        parts[node] = best
        if best != node:
            joined[best] = True
            add_mass(w.totals, best, mass, 1, terms)
        spend(&w.unchecked, 8 + g.indptr[node + 1] - g.indptr[node])
    return 0


cdef inline i32 renumber(i32* labels, i32 count, i32* table, i32 bound) noexcept nogil:
    """Rename labels below `bound` to 0, 1, ... in order of appearance. Return their number."""
    cdef i32 place, used = 0
    cdef bint is_new
    memset(table, 0xFF, bound * sizeof(i32))
    for place in range(count):
        is_new = table[labels[place]] < 0
        table[labels[place]] = used if is_new else table[labels[place]]
        used += is_new
        labels[place] = table[labels[place]]
    return used


cdef inline int aggregate(Work* w, const Graph* g, Graph* coarse, weight_t* tally) except -1 nogil:
    """Fill `coarse`, whose `n` is set, with the graph of the parts, less its self-loops."""
    cdef i32 node, part, place, slot, n_touched, filled = 0, start = 0, terms = w.terms
    cdef i32* ends = w.sizes
    cdef i32* members = w.queue
    cdef i32* columns = coarse.indices
    cdef weight_t* sums = <weight_t*>coarse.weights

    memset(ends, 0, (coarse.n + 1) * sizeof(i32))
    memset(coarse.mass, 0, <i64>coarse.n * terms * sizeof(double))
    memset(coarse.pinned, 0, coarse.n)
    for node in range(g.n):
        part = w.parts[node]
        ends[part + 1] += 1
        coarse.pinned[part] |= g.pinned[node]
        add_mass(coarse.mass, part, g.mass + <i64>node * terms, 1, terms)
    for part in range(coarse.n):
        ends[part + 1] += ends[part]
    for node in range(g.n):
        members[ends[w.parts[node]]] = node
        ends[w.parts[node]] += 1
    coarse.indptr[0] = 0
    for part in range(coarse.n):
        n_touched = 0
        tally[part] = 1
        for place in range(start, ends[part]):
            if place + 2 * LOOK_AHEAD < g.n:
                fetch_ahead(g, members + place)
            node = members[place]
            n_touched = gather(g.indices, <const weight_t*>g.weights, g.indptr[node],
                               g.indptr[node + 1], w.parts, tally, columns + filled, n_touched)
            spend(&w.unchecked, 8 + g.indptr[node + 1] - g.indptr[node])
        start = ends[part]
        tally[part] = 0
        for slot in range(filled, filled + n_touched):
            sums[slot] = tally[columns[slot]]
            tally[columns[slot]] = 0
        filled += n_touched
        coarse.indptr[part + 1] = filled
    return 0


cdef inline double loss(Work* w, const Graph* g, const weight_t* weights) noexcept nogil:
    """The weight between communities plus the expected weight within them."""
    cdef i32 node, edge
    cdef double price[MAX_TERMS]
    cdef double result = 0
    count_totals(w, g)
    for node in range(g.n):
        if w.sizes[node]:
            price_of(w, w.totals + <i64>node * w.terms, price)
            result += cost(price, w.totals, node, w.terms)
        for edge in range(g.indptr[node], g.indptr[node + 1]):
            if w.labels[g.indices[edge]] != w.labels[node]:
                result += 1 if weights == NULL else weights[edge]
    return result


cdef inline void kick(Work* w, const Graph* g) noexcept nogil:
    """Send a random share of the free nodes to random communities, one of them new."""
    cdef i32 node, used = 0, odds = 2 + random_below(&w.random, 4)
    for node in range(g.n):
        used = max(used, w.labels[node] + 1)
    for node in range(g.n):
        if not g.pinned[node] and random_below(&w.random, odds) == 0:
            w.labels[node] = random_below(&w.random, min(used + 1, w.limit, g.n))
