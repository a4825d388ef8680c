"""Distances and lines for the grid layer, from the same code that routes use."""

from libc.stdint cimport int32_t

import numpy as np


def distance(Lattice lattice, (int, int) start, (int, int) end):
    """The fewest steps between two cells on open ground."""
    cdef Pos first = pos_at(start[0], start[1])
    cdef Pos last = pos_at(end[0], end[1])
    return steps_across(&lattice, offset_between(&lattice, first, last))


def distances(Lattice lattice, const int32_t[:, :] cells, (int, int) end, bint four_way):
    """`distance` for each of many cells, with or without diagonals."""
    result = np.empty(cells.shape[0], np.int32)
    cdef int32_t[::1] steps = result
    cdef Py_ssize_t index
    cdef Line path
    for index in range(cells.shape[0]):
        start_line(
            &path, &lattice, pos_at(cells[index, 0], cells[index, 1]), pos_at(end[0], end[1]),
            four_way,
        )
        steps[index] = path.steps
    return result


def line(Lattice lattice, (int, int) start, (int, int) end):
    """The cells on the straight line between two cells, ends included."""
    cdef Line path
    cdef Pos pos = pos_at(start[0], start[1])
    start_line(&path, &lattice, pos, pos_at(end[0], end[1]), False)
    cells = [(pos.row, pos.col)]
    for _ in range(path.steps):
        pos = beside(&lattice, pos, next_heading(&path))
        cells.append((pos.row, pos.col))
    return cells
