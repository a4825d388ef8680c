"""Priority flood over a table of neighbors. Seeds' maps depend on its order, so keep that."""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from tilewright._kernels.heap cimport Heap, heap_pop, heap_push, is_empty

import numpy as np


cdef inline uint64_t key_of(int32_t level, Py_ssize_t cell) noexcept nogil:
    """Lowest first, and then in reading order. No two keys are equal, so ties cannot arise."""
    return <uint64_t>level << 32 | <uint64_t>cell


def priority_flood(
    const int32_t[:, ::1] neighbors,
    const int64_t[::1] sources,
    const int32_t[::1] floors,
    const int32_t[::1] rises,
):
    """Spread from the sources, always from the lowest cell reached.

    A cell's level is its rise above the cell it was reached from, and at least its floor. With
    floors of zero that is Dijkstra's search. A neighbor of -1 is no way through. Returns the
    levels, the parents (both -1 where there is none), and the cells in the order reached.
    """
    all_levels = np.full(neighbors.shape[0], -1, np.int32)
    all_parents = np.full(neighbors.shape[0], -1, np.int32)
    all_order = np.empty(neighbors.shape[0], np.int32)
    cdef int32_t[::1] levels = all_levels
    cdef int32_t[::1] parents = all_parents
    cdef int32_t[::1] order = all_order
    cdef Py_ssize_t index, cell, side, other, count = 0
    cdef Heap heap
    memset(&heap, 0, sizeof(Heap))
    try:
        with nogil:
            for index in range(sources.shape[0]):
                cell = sources[index]
                if levels[cell] < 0:
                    levels[cell] = floors[cell]
                    heap_push(&heap, key_of(levels[cell], cell), cell)
            while not is_empty(&heap):
                cell = heap_pop(&heap)
                order[count] = cell
                count += 1
                for side in range(neighbors.shape[1]):
                    other = neighbors[cell, side]
                    if other >= 0 and levels[other] < 0:
                        levels[other] = max(floors[other], levels[cell] + rises[other])
                        parents[other] = cell
                        heap_push(&heap, key_of(levels[other], other), other)
    finally:
        free(heap.entries)
    return all_levels, all_parents, all_order[:count]


def sum_subtrees(const int32_t[::1] parents, const int32_t[::1] order, amounts):
    """Each cell's amount plus those of all the cells that were reached through it."""
    all_totals = amounts.astype(np.int64)
    cdef int64_t[::1] totals = all_totals
    cdef Py_ssize_t index, cell
    with nogil:
        for index in range(order.shape[0] - 1, -1, -1):
            cell = order[index]
            if parents[cell] >= 0:
                totals[parents[cell]] += totals[cell]
    return all_totals


def sum_to_root(const int32_t[::1] parents, const int32_t[::1] order, amounts):
    """Each cell's amount plus those of all the cells on the way back to its source."""
    all_totals = amounts.astype(np.int64)
    cdef int64_t[::1] totals = all_totals
    cdef Py_ssize_t index, cell
    with nogil:
        for index in range(order.shape[0]):
            cell = order[index]
            if parents[cell] >= 0:
                totals[cell] += totals[parents[cell]]
    return all_totals
