"""Graph searches over a table of neighbors. Seeds' maps depend on their order, so keep that.

A neighbor of -1 is off the map. Only cells that are open are walked on.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from tilewright._kernels.heap cimport Heap, heap_pop, heap_push, is_empty
from tilewright._kernels.memory cimport CellList, append_cell

import numpy as np


def bfs(const int32_t[:, ::1] neighbors, const uint8_t[::1] is_open, const int64_t[::1] sources):
    """A breadth-first search: the steps and the parents (-1 where none), and the order reached."""
    all_steps = np.full(neighbors.shape[0], -1, np.int32)
    all_parents = np.full(neighbors.shape[0], -1, np.int32)
    all_order = np.empty(neighbors.shape[0], np.int32)
    cdef int32_t[::1] steps = all_steps
    cdef int32_t[::1] parents = all_parents
    cdef int32_t[::1] order = all_order
    cdef Py_ssize_t index, cell, side, other, done = 0, count = 0
    with nogil:
        for index in range(sources.shape[0]):
            if steps[sources[index]] < 0:
                steps[sources[index]] = 0
                order[count] = sources[index]
                count += 1
        while done < count:
            cell = order[done]
            done += 1
            for side in range(neighbors.shape[1]):
                other = neighbors[cell, side]
                if other >= 0 and is_open[other] and steps[other] < 0:
                    steps[other] = steps[cell] + 1
                    parents[other] = cell
                    order[count] = other
                    count += 1
    return all_steps, all_parents, all_order[:count]


def label_components(const int32_t[:, ::1] neighbors, const uint8_t[::1] is_open):
    """A number for each region, from 1 in reading order, and 0 on closed cells."""
    all_labels = np.zeros(neighbors.shape[0], np.int32)
    cdef int32_t[::1] labels = all_labels
    cdef int32_t[::1] stack = np.empty(neighbors.shape[0], np.int32)
    cdef Py_ssize_t first, cell, side, other, height
    cdef int32_t count = 0
    with nogil:
        for first in range(neighbors.shape[0]):
            if not is_open[first] or labels[first]:
                continue
            count += 1
            labels[first] = count
            stack[0] = first
            height = 1
            while height:
                height -= 1
                cell = stack[height]
                for side in range(neighbors.shape[1]):
                    other = neighbors[cell, side]
                    if other >= 0 and is_open[other] and not labels[other]:
                        labels[other] = count
                        stack[height] = other
                        height += 1
    return all_labels


def articulation_points(
    const int32_t[:, ::1] neighbors, const uint8_t[::1] is_open, Py_ssize_t start
):
    """Each cell's depth-first preorder number, and how many cells closing it would cut off.

    This is Hopcroft and Tarjan's search for articulation points. Behind a cell with two open
    neighbors, the cells cut off are those whose numbers come right after its own.
    """
    all_preorder = np.full(neighbors.shape[0], -1, np.int32)
    all_cut = np.zeros(neighbors.shape[0], np.int32)
    cdef int32_t[::1] preorder = all_preorder
    cdef int32_t[::1] cut = all_cut
    # For each cell: the lowest number that its subtree leads back to, and the sides tried so far.
    cdef int32_t[::1] lowlink = np.zeros(neighbors.shape[0], np.int32)
    cdef uint8_t[::1] tried = np.zeros(neighbors.shape[0], np.uint8)
    cdef int32_t[::1] stack = np.empty(neighbors.shape[0], np.int32)
    cdef Py_ssize_t cell, other, parent, height = 1
    cdef int32_t count = 1
    with nogil:
        stack[0] = start
        preorder[start] = 0
        while height:
            cell = stack[height - 1]
            if tried[cell] < neighbors.shape[1]:
                other = neighbors[cell, tried[cell]]
                tried[cell] += 1
                if other < 0 or not is_open[other]:
                    continue
                if preorder[other] >= 0:
                    lowlink[cell] = min(lowlink[cell], preorder[other])
                    continue
                preorder[other] = count
                lowlink[other] = count
                count += 1
                stack[height] = other
                height += 1
                continue
            height -= 1
            if height:
                parent = stack[height - 1]
                lowlink[parent] = min(lowlink[parent], lowlink[cell])
                if lowlink[cell] >= preorder[parent]:
                    cut[parent] += count - preorder[cell]
    return all_preorder, all_cut


cdef inline uint64_t key_of(int32_t level, Py_ssize_t cell) noexcept nogil:
    """Lowest first, and then in reading order. No two keys are equal, so ties cannot arise."""
    return <uint64_t>level << 32 | <uint64_t>cell


def priority_flood(
    const int32_t[:, ::1] neighbors,
    const int64_t[::1] sources,
    const int32_t[::1] floors,
    const int32_t[::1] rises,
    int32_t limit,
):
    """Spread from the sources, always from the lowest cell reached.

    A cell's level is its rise above the cell it was reached from, and at least its floor. With
    floors of zero that is Dijkstra's search. A neighbor of -1 is no way through, and nor is a cell
    at the limit or above. Returns the levels, the parents (both -1 where there is none), and the
    cells in the order reached.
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
                if levels[cell] >= limit:
                    continue
                for side in range(neighbors.shape[1]):
                    other = neighbors[cell, side]
                    if other >= 0 and levels[other] < 0:
                        levels[other] = max(floors[other], levels[cell] + rises[other])
                        parents[other] = cell
                        heap_push(&heap, key_of(levels[other], other), other)
    finally:
        free(heap.entries)
    return all_levels, all_parents, all_order[:count]


def cheapest_path(
    const int32_t[:, ::1] neighbors,
    const int32_t[::1] costs,
    int32_t[::1] distances,
    int32_t start,
    int32_t goal,
):
    """Dijkstra's search. Returns the cells from the goal back to the start, or none if cut off.

    Each cell has a positive cost to enter, and each step can be taken both ways. Of equally cheap
    ways back, the path goes straight on, or else takes the first clockwise. `distances` is scratch
    space that holds -1 before and after, so that a search costs nothing where it does not go.
    """
    cdef Py_ssize_t index, side, sides = neighbors.shape[1]
    cdef int32_t cell, other
    cdef Heap heap
    cdef CellList reached
    memset(&heap, 0, sizeof(Heap))
    memset(&reached, 0, sizeof(CellList))
    try:
        with nogil:
            append_cell(&reached, start)
            distances[start] = 0
            heap_push(&heap, 0, start)
            # A cell costs the same from every side, so the first distance that it gets is final.
            while distances[goal] < 0 and not is_empty(&heap):
                cell = <int32_t>heap_pop(&heap)
                for side in range(sides):
                    other = neighbors[cell, side]
                    if other >= 0 and distances[other] < 0:
                        append_cell(&reached, other)
                        distances[other] = distances[cell] + costs[other]
                        heap_push(&heap, distances[other], other)
        if distances[goal] < 0:
            return []
        path = [goal]
        cell, side = goal, 0
        while cell != start:
            other = neighbors[cell, side]
            if other >= 0 and distances[other] == distances[cell] - costs[cell]:
                cell = other
                path.append(cell)
            else:
                side = (side + 1) % sides
        return path
    finally:
        for index in range(reached.count):
            distances[reached.cells[index]] = -1
        free(reached.cells)
        free(heap.entries)


def sum_around(const int32_t[:, ::1] neighbors, const int64_t[::1] values):
    """Each cell's value plus its neighbors'. Its own stands in for each neighbor off the map."""
    all_totals = np.empty(neighbors.shape[0], np.int64)
    cdef int64_t[::1] totals = all_totals
    cdef Py_ssize_t cell, side, other
    cdef int64_t total
    with nogil:
        for cell in range(neighbors.shape[0]):
            total = values[cell]
            for side in range(neighbors.shape[1]):
                other = neighbors[cell, side]
                total += values[other if other >= 0 else cell]
            totals[cell] = total
    return all_totals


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
