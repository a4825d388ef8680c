"""Walks over a table of neighbors, for generators. Their order is frozen, as seeds depend on it.

A neighbor of -1 is off the map. Only cells that are open are walked on.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t

import numpy as np


def spread(const int32_t[:, ::1] neighbors, const uint8_t[::1] is_open, const int64_t[::1] sources):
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


def label(const int32_t[:, ::1] neighbors, const uint8_t[::1] is_open):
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


def cut_offs(const int32_t[:, ::1] neighbors, const uint8_t[::1] is_open, Py_ssize_t start):
    """Each cell's turn in a depth-first search, and how many cells closing it would cut off.

    This is Hopcroft and Tarjan's search for articulation points. Behind a cell with two open
    neighbors, the cells cut off are those whose turns come right after its own.
    """
    all_turns = np.full(neighbors.shape[0], -1, np.int32)
    all_cut = np.zeros(neighbors.shape[0], np.int32)
    cdef int32_t[::1] turns = all_turns
    cdef int32_t[::1] cut = all_cut
    # For each cell: the earliest turn that its branch leads back to, and the sides tried so far.
    cdef int32_t[::1] earliest = np.zeros(neighbors.shape[0], np.int32)
    cdef uint8_t[::1] tried = np.zeros(neighbors.shape[0], np.uint8)
    cdef int32_t[::1] stack = np.empty(neighbors.shape[0], np.int32)
    cdef Py_ssize_t cell, other, parent, height = 1
    cdef int32_t count = 1
    with nogil:
        stack[0] = start
        turns[start] = 0
        while height:
            cell = stack[height - 1]
            if tried[cell] < neighbors.shape[1]:
                other = neighbors[cell, tried[cell]]
                tried[cell] += 1
                if other < 0 or not is_open[other]:
                    continue
                if turns[other] >= 0:
                    earliest[cell] = min(earliest[cell], turns[other])
                    continue
                turns[other] = count
                earliest[other] = count
                count += 1
                stack[height] = other
                height += 1
                continue
            height -= 1
            if height:
                parent = stack[height - 1]
                earliest[parent] = min(earliest[parent], earliest[cell])
                if earliest[cell] >= turns[parent]:
                    cut[parent] += count - turns[cell]
    return all_turns, all_cut
