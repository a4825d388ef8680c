"""Reads a field along its links, each of which leads to the cell that a cost came from."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free

from tilewright._kernels.dijkstra cimport NO_LINK, SETTLED, SOURCE, Bounds, place_in
from tilewright._kernels.graph cimport Occupancy, StepGraph, full_step_cost
from tilewright._kernels.lattice cimport (
    Lattice, Pos, beside, includes, index_of, opposite, pos_at, shift_of, wrap_index
)
from tilewright._kernels.memory cimport make_room

import numpy as np


cdef struct Stack:
    Pos* cells
    Py_ssize_t count
    Py_ssize_t capacity


cdef inline int push(Stack* stack, Pos pos) except -1 nogil:
    make_room(&stack.cells, &stack.capacity, stack.count + 1, sizeof(Pos))
    stack.cells[stack.count] = pos
    stack.count += 1
    return 0


def follow_links(Lattice lattice, Bounds bounds, const uint8_t[:, :] links, (int, int) cell):
    """The cells from a reached cell to the source that its cost came from."""
    cdef Pos pos = pos_at(cell[0], cell[1])
    cdef Pos place
    cdef int link
    cells = []
    while True:
        cells.append((pos.row, pos.col))
        place = place_in(&bounds, &lattice, pos)
        link = links[place.row, place.col] & ~SETTLED
        if link >= SOURCE:
            return np.array(cells, np.int32)
        pos = beside(&lattice, pos, link)


def label_by_source(
    Lattice lattice,
    Bounds bounds,
    const double[:, :] costs,
    const uint8_t[:, :] links,
    const int32_t[:, :] sources,
    const Py_ssize_t[:] numbers,
    int32_t[:, ::1] labels,
):
    """Write the number of each reached cell's source to `labels`, which covers the map with -1.

    Of several sources on one cell, the first counts.
    """
    cdef Stack stack = Stack(NULL, 0, 0)
    cdef Pos pos, place
    cdef int32_t label
    cdef Py_ssize_t index
    cdef int row, col
    try:
        with nogil:
            for index in range(sources.shape[0] - 1, -1, -1):
                pos = pos_at(sources[index, 0], sources[index, 1])
                place = place_in(&bounds, &lattice, pos)
                if links[place.row, place.col] & ~SETTLED == SOURCE:
                    labels[pos.row, pos.col] = numbers[index]
            for row in range(bounds.rows):
                for col in range(bounds.cols):
                    if costs[row, col] == INFINITY:
                        continue
                    pos.row = wrap_index(bounds.top + row, lattice.rows)
                    pos.col = wrap_index(bounds.left + col, lattice.cols)
                    while labels[pos.row, pos.col] < 0:
                        push(&stack, pos)
                        place = place_in(&bounds, &lattice, pos)
                        pos = beside(&lattice, pos, links[place.row, place.col] & ~SETTLED)
                    label = labels[pos.row, pos.col]
                    while stack.count:
                        stack.count -= 1
                        labels[stack.cells[stack.count].row, stack.cells[stack.count].col] = label
    finally:
        free(stack.cells)


def add_up_steps(
    StepGraph graph,
    Occupancy occupancy,
    double[:, :] costs,
    uint8_t[:, :] links,
    bint toward,
    double lowest,
):
    """In a field of the whole map, make each cost from `lowest` up the sum of its route's steps."""
    cdef Lattice lattice = graph.lattice
    cdef Stack stack = Stack(NULL, 0, 0)
    cdef Pos pos, linked
    cdef Py_ssize_t cell, other
    cdef int row, col, link
    try:
        with nogil:
            for row in range(lattice.rows):
                for col in range(lattice.cols):
                    pos = pos_at(row, col)
                    while costs[pos.row, pos.col] >= lowest and links[pos.row, pos.col] < SOURCE:
                        push(&stack, pos)
                        pos = beside(&lattice, pos, links[pos.row, pos.col])
                    while stack.count:
                        stack.count -= 1
                        linked, pos = pos, stack.cells[stack.count]
                        link = links[pos.row, pos.col]
                        cell, other = index_of(&lattice, pos), index_of(&lattice, linked)
                        costs[pos.row, pos.col] = costs[linked.row, linked.col] + (
                            full_step_cost(graph, occupancy, cell, other, link) if toward
                            else full_step_cost(graph, occupancy, other, cell, opposite(link))
                        )
                        links[pos.row, pos.col] |= SETTLED
    finally:
        free(stack.cells)


cdef inline bint holds(const Py_ssize_t[::1] ordered, Py_ssize_t cell) noexcept nogil:
    """Binary search."""
    cdef Py_ssize_t low = 0
    cdef Py_ssize_t high = ordered.shape[0]
    cdef Py_ssize_t middle
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ordered[middle] < cell else (low, middle)
    return low < ordered.shape[0] and ordered[low] == cell


cdef inline Py_ssize_t covered_cell(
    const Lattice* lattice, const int32_t[:, :, ::1] footprint, Py_ssize_t part, Pos pos
) noexcept nogil:
    cdef int shift = shift_of(lattice, pos)
    cdef int row = (pos.row + footprint[part, shift, 0]) % lattice.rows
    cdef int col = (pos.col + footprint[part, shift, 1]) % lattice.cols
    return index_of(lattice, pos_at(wrap_index(row, lattice.rows), wrap_index(col, lattice.cols)))


cdef bint is_obstructed(
    const Lattice* lattice,
    const int32_t[:, :, ::1] footprint,
    const Py_ssize_t[::1] avoided,
    Pos here,
    Pos there,
) noexcept nogil:
    """Whether a step would cover an avoided cell, other than those that the unit covers now."""
    cdef Py_ssize_t part, own, cell
    for part in range(footprint.shape[0]):
        cell = covered_cell(lattice, footprint, part, there)
        if holds(avoided, cell):
            for own in range(footprint.shape[0]):
                if covered_cell(lattice, footprint, own, here) == cell:
                    break
            else:
                return True
    return False


def best_steps(
    StepGraph graph,
    Occupancy occupancy,
    Bounds bounds,
    const double[:, :] costs,
    const uint8_t[:, :] links,
    const uint8_t[:, ::1] headings,
    const int32_t[:, :] units,
    const int32_t[:, :, ::1] footprint,
    const Py_ssize_t[::1] avoided,
    bint stays_on_sources,
):
    """For each unit, the neighbor of lower cost by which a goal is cheapest, or its own cell.

    `headings` gives each direction's heading, by shift, and the first direction wins a tie.
    `avoided` holds cells numbered in reading order, sorted.
    """
    cdef Lattice lattice = graph.lattice
    steps = np.empty((units.shape[0], 2), np.int32)
    cdef int32_t[:, ::1] chosen = steps
    cdef Py_ssize_t unit, direction, cell
    cdef Pos here, there, place, best
    cdef double level, rest, total, least
    cdef int link, heading
    cdef bint stays
    for unit in range(units.shape[0]):
        best = here = pos_at(units[unit, 0], units[unit, 1])
        place, cell, least = place_in(&bounds, &lattice, here), index_of(&lattice, here), INFINITY
        level = cost_at(&bounds, &lattice, costs, here)
        link = links[place.row, place.col] & ~SETTLED if level < INFINITY else NO_LINK
        stays = level == INFINITY or (stays_on_sources and link == SOURCE)
        for direction in range(0 if stays else headings.shape[1]):
            heading = headings[shift_of(&lattice, here), direction]
            if not includes(graph.exits[cell], heading):
                continue
            there = beside(&lattice, here, heading)
            rest = cost_at(&bounds, &lattice, costs, there)
            # Rounding can swallow a small step beside huge costs. Its link still leads on.
            if rest < level or heading == link:
                total = rest + full_step_cost(
                    graph, occupancy, cell, index_of(&lattice, there), heading
                )
                if total < least and not is_obstructed(&lattice, footprint, avoided, here, there):
                    best, least = there, total
        chosen[unit, 0], chosen[unit, 1] = best.row, best.col
    return steps


cdef inline double cost_at(
    const Bounds* bounds, const Lattice* lattice, const double[:, :] costs, Pos pos
) noexcept nogil:
    cdef Pos place = place_in(bounds, lattice, pos)
    return costs[place.row, place.col] if place.row >= 0 else INFINITY
