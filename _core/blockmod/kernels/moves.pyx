"""Node moves, merges and splits. They know no formula: the state prices each change."""

import numpy as np

from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint16_t
from libc.stdlib cimport qsort

from .common cimport i32, random_below, random_bits, random_unit, shuffle
from .interrupt cimport spend
from .screen cimport add_row, barred, cheapest
from .state cimport FREE, BlockState, Cargo

P = np.array([4,3,3,0,0]+[0]*20,float)
cdef double[::1] p = P

cdef enum:
    NOISE_OFFSETS = 4096
    MERGE_CANDIDATES = 3
    NONE = -1

# Gumbel noise on costs turns the cheapest choice into a draw from their Boltzmann distribution.
cdef const float[::1] GUMBEL = np.random.default_rng(0).gumbel(size=NOISE_OFFSETS + 2**14).astype(
    np.float32
)
cdef double LEAST_GAIN = 1e-7  # above rounding, so that tied moves end


cdef class Moves:
    """`slack` estimates how far each node is from moving; sweeps skip the nodes that are far."""

    def __init__(self, BlockState state):
        self.state, self.fewest = state, 1
        self.slack = np.zeros(state.n, np.float32)
        self.twins = np.empty(state.capacity, np.int32)
        self.queue = np.empty(state.n + 1, np.int32)
        self.merges = <Merge*>state.scratch(state.capacity * sizeof(Merge))

    cdef void wake_all(self) noexcept nogil:
        self.slack[:] = 0

    cdef i32 sweep(self, float temperature) except -1 nogil:
        """Offer each restless node its best other group, and return how many moved."""
        cdef i32 node, target, second, n_moved = 0
        cdef double delta, other_delta, push, other_push
        cdef float restless = p[0] * temperature + 1e-3, own
        cdef const float* noise
        cdef float* costs = self.state.screen.costs
        for node in range(self.state.n):
            if self.slack[node] >= restless or not can_move(self, node):
                continue
            self.state.load_node(node)
            noise = &GUMBEL[random_bits(&self.random) % NOISE_OFFSETS]
            add_row(&self.state.screen, noise, -temperature)
            self.state.screen_groups()
            own, costs[self.state.cargo.origin] = costs[self.state.cargo.origin], barred()
            target = cheapest(&self.state.screen, self.state.width, own)
            if target != NONE:
                delta, push = self.state.delta(target), temperature * noise[target]
                # The screen undervalues a group to which the node itself brings many edges.
                second = closest_group(self.state)
                if second != target and self.state.may_join(second):
                    other_delta, other_push = self.state.delta(second), temperature * noise[second]
                    if other_delta - other_push < delta - push:
                        target, delta, push = second, other_delta, other_push
                self.slack[node] = <float>(delta - max(push, 0))
                if delta - push + temperature * noise[self.state.cargo.origin] < -LEAST_GAIN:
                    move(self, node, target, delta)
                    n_moved += 1
            finish(self.state, node)
        self.state.work += 2 * self.state.n
        return n_moved

    cdef i32 sweep_twins(self, float temperature) except -1 nogil:
        """Offer each node of a group just split the other half, and return how many moved."""
        cdef i32 node, target, n_moved = 0
        cdef double delta, push
        cdef const float* noise
        for node in range(self.state.n):
            target = self.twins[self.state.labels[node]]
            if target == NONE or self.state.sizes[self.state.labels[node]] == 1:
                continue
            if self.slack[node] >= p[0] * temperature + 1e-3 or not can_move(self, node):
                continue
            self.state.load_node(node)
            noise = &GUMBEL[random_bits(&self.random) % NOISE_OFFSETS]
            delta, push = self.state.delta(target), temperature * (noise[0] - noise[1])
            self.slack[node] = <float>delta
            if delta - push < -LEAST_GAIN:
                move(self, node, target, delta)
                n_moved += 1
            finish(self.state, node)
        return n_moved

    cdef i32 rank_merges(self) except -1 nogil:
        """List each group's best merge, cheapest first, and return their number."""
        cdef i32 group, other, n_ranked = 0
        cdef Merge* best
        cdef float own
        cdef float* costs = self.state.screen.costs
        self.state.drop_empty_groups()
        self.state.note_inner_costs()
        for group in range(self.state.k):
            best = &self.merges[n_ranked]
            best.delta, best.origin, best.target = INFINITY, group, NONE
            self.state.load_group(group)
            self.state.screen_groups()
            own = costs[group]
            if self.state.cargo.pin != FREE:
                for other in range(self.state.k):
                    if not self.state.may_join(other):
                        costs[other] = barred()
            costs[group] = barred()
            consider(self.state, best, closest_group(self.state))
            for _ in range(<i32>p[2]):
                other = cheapest(&self.state.screen, self.state.width, own)
                if other == NONE:
                    break
                consider(self.state, best, other)
            n_ranked += best.target != NONE
            self.state.unload()
            spend(&self.state.unchecked, self.state.width * self.state.cargo.starts[1] // 8)
        qsort(self.merges, n_ranked, sizeof(Merge), by_delta)
        return n_ranked

    cdef i32 apply_merges(self, i32 n_ranked, i32 wanted) except -1 nogil:
        """Make up to `wanted` of the ranked merges, no group in two, and return how many."""
        cdef i32 rank, node, group, n_merged = 0
        cdef i32* successors = &self.twins[0]
        cdef Merge* merge
        for group in range(self.state.n_slots):
            successors[group] = NONE
        for rank in range(n_ranked):
            merge = &self.merges[rank]
            if n_merged == wanted or self.state.k <= self.fewest:
                break
            if successors[merge.origin] != NONE or successors[merge.target] != NONE:
                continue
            self.state.load_group(merge.origin)
            self.state.shift(merge.target, 0)
            self.state.unload()
            successors[merge.origin] = successors[merge.target] = merge.target
            n_merged += 1
        for node in range(self.state.n):
            group = successors[self.state.labels[node]]
            if group != NONE:
                self.state.labels[node] = <uint16_t>group
                self.slack[node] = 0
            else:
                self.slack[node] = self.slack[node] * p[3] - p[4]
        self.state.work += 6 * self.state.n
        self.state.drop_empty_groups()
        return n_merged

    cdef i32 split(self, i32 wanted, bint by_growth) except -1 nogil:
        """Halve up to `wanted` groups, picked by way of random nodes, and return how many.

        A new half is a random one, or grows breadth first from one node.
        """
        cdef i32 node, group, place, swap, k, n_slots
        cdef uint16_t* labels = &self.state.labels[0]
        self.state.drop_empty_groups()
        k = n_slots = self.state.k
        wanted = min(wanted, self.state.capacity - k)
        for group in range(k):
            self.twins[group] = NONE
        # The founders of the new halves head the queue.
        for node in range(self.state.n):
            self.queue[node] = node
        for place in range(self.state.n):
            if n_slots - k == wanted:
                break
            swap = place + random_below(&self.random, self.state.n - place)
            node, self.queue[swap] = self.queue[swap], self.queue[place]
            group = labels[node]
            if self.twins[group] == NONE and self.state.sizes[group] > 1:
                if self.state.pins[node] == FREE:
                    self.twins[group], self.twins[n_slots] = n_slots, group
                    self.state.parents[n_slots] = self.state.parents[group]
                    self.state.sizes[n_slots] = 0
                    self.queue[n_slots - k] = node
                    transfer(self, node)
                    n_slots += 1
        if by_growth:
            grow_halves(self, k, n_slots - k)
        for node in range(self.state.n):
            group = labels[node]
            if self.twins[group] != NONE:
                self.slack[node] = 0
                if not by_growth and group < k and random_bits(&self.random) & 1:
                    transfer(self, node)
        self.state.work += 12 * self.state.n
        self.state.rebuild(n_slots)
        return n_slots - k


cdef inline bint can_move(Moves moves, i32 node) noexcept nogil:
    return moves.state.pins[node] == FREE and (
        moves.state.k > moves.fewest or moves.state.sizes[moves.state.labels[node]] > 1
    )


cdef inline void move(Moves moves, i32 node, i32 target, double delta) noexcept nogil:
    cdef i32 entry, row = node * moves.state.n_channels
    cdef const i32* neighbours = &moves.state.indices[0]
    cdef float* slack = &moves.slack[0]
    cdef float nudge = p[1]
    moves.state.shift(target, delta)
    moves.state.labels[node] = <uint16_t>target
    slack[node] = <float>-delta
    if moves.state.amounts == NULL:
        for entry in range(moves.state.indptr[row], moves.state.indptr[row + moves.state.n_channels]):
            slack[neighbours[entry]] -= nudge
    else:
        for entry in range(moves.state.indptr[row], moves.state.indptr[row + moves.state.n_channels]):
            slack[neighbours[entry]] -= nudge * moves.state.amounts[entry]


cdef inline int finish(BlockState state, i32 node) except -1 nogil:
    state.unload()
    cdef i32 n_touched = state.cargo.starts[state.n_channels]
    return spend(&state.unchecked, (4 + n_touched) * (4 + state.width // 32))


cdef inline i32 closest_group(BlockState state) noexcept nogil:
    """The group with the most of the cargo's edges; its own if it has none."""
    cdef Cargo* cargo = &state.cargo
    cdef i32 first = state.n_channels - state.n_sides, slot, group, edges
    cdef i32 best = cargo.origin, most = 0
    cdef const i32* sent = cargo.edges + first * state.width
    cdef const i32* received = cargo.edges + (state.n_channels - 1) * state.width
    for slot in range(cargo.starts[first], cargo.starts[state.n_channels]):
        group = cargo.touched[slot]
        edges = sent[group] + received[group]
        best = group if edges > most else best
        most = max(edges, most)
    return best


cdef inline void consider(BlockState state, Merge* best, i32 target) noexcept nogil:
    state.screen.costs[target] = barred()
    if not state.may_join(target):
        return
    cdef double delta = state.delta(target)
    if delta < best.delta:
        best.delta, best.target = delta, target


cdef int by_delta(const void* first, const void* second) noexcept nogil:
    cdef const Merge* a = <const Merge*>first
    cdef const Merge* b = <const Merge*>second
    if a.delta != b.delta:
        return -1 if a.delta < b.delta else 1
    return a.origin - b.origin


cdef inline bint transfer(Moves moves, i32 node) noexcept nogil:
    """Relabel a node to the new half of its group, if it is free and not the last one left."""
    cdef i32 group = moves.state.labels[node], twin = moves.twins[group]
    if moves.state.pins[node] != FREE or moves.state.sizes[group] == 1:
        return False
    moves.state.labels[node] = <uint16_t>twin
    moves.state.sizes[group] -= 1
    moves.state.sizes[twin] += 1
    return True


cdef void grow_halves(Moves moves, i32 n_old, i32 tail) noexcept nogil:
    """Spread each new half from its founder along edges inside the group, to half its size."""
    cdef i32 head = 0, node, twin, group, entry, neighbour
    while head < tail:
        node = moves.queue[head]
        head += 1
        twin = moves.state.labels[node]
        group = moves.twins[twin]
        for entry in range(moves.state.indptr[node * moves.state.n_channels],
                           moves.state.indptr[(node + 1) * moves.state.n_channels]):
            if moves.state.sizes[twin] >= moves.state.sizes[group]:
                break
            neighbour = moves.state.indices[entry]
            if moves.state.labels[neighbour] == group and transfer(moves, neighbour):
                moves.queue[tail] = neighbour
                tail += 1
