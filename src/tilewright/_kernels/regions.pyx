"""Labels the regions of a step graph, by union-find in one scan."""

from libc.stdint cimport int32_t

from tilewright._kernels.bits cimport lowest_bit
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport Lattice, Pos, beside, index_of, pos_at

import numpy as np


cdef inline int32_t root_of(int32_t[::1] parents, int32_t cell) noexcept nogil:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


def label_regions(StepGraph graph):
    """Number the regions from 1 in reading order, with 0 on blocked cells.

    A step in either direction joins two cells, so a one-way side does not split a region.
    """
    cdef Lattice lattice = graph.lattice
    labels = np.arange(graph.exits.shape[0], dtype=np.int32)
    # Until the last pass each cell holds a parent, which is never later than the cell itself.
    cdef int32_t[::1] parents = labels
    cdef int32_t cell, target, root, other_root
    cdef int32_t count = 0
    cdef int row, col
    cdef unsigned int exits
    cdef Pos pos
    with nogil:
        for row in range(lattice.rows):
            for col in range(lattice.cols):
                pos = pos_at(row, col)
                cell = index_of(&lattice, pos)
                exits = graph.exits[cell]
                root = root_of(parents, cell)
                while exits:
                    target = index_of(&lattice, beside(&lattice, pos, lowest_bit(exits)))
                    exits &= exits - 1
                    if parents[target] != root:
                        other_root = root_of(parents, target)
                        parents[max(root, other_root)] = min(root, other_root)
                        root = min(root, other_root)
        for cell in range(parents.shape[0]):
            if not graph.free[cell]:
                parents[cell] = 0
            elif parents[cell] == cell:
                count += 1
                parents[cell] = count
            else:
                parents[cell] = parents[parents[cell]]
    return labels.reshape(lattice.rows, lattice.cols)
