"""The cells that other units hold or control in one query. They never make a step cheaper."""

from libc.math cimport INFINITY

from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport (
    HEADING_COUNT, Lattice, Pos, beside, includes, index_of, pos_at, same_pos
)

cimport cython

import numpy as np

RULES = {"dearer": DEARER, "stop": STOP, "no-sliding": NO_SLIDING}


@cython.final
cdef class Occupancy:
    """Searches ignore it unless `is_active`."""

    def __init__(self, StepGraph graph, rule, double zone_cost, double cap):
        self.graph = graph
        self.plane = np.zeros(graph.exits.shape[0], np.uint8)
        self.flags = self.plane
        self.rule = RULES[rule]
        self.zone_cost = zone_cost
        self.cap = cap
        self.flagged = ()

    def place(self, occupied, zones, origins):
        """Flag cells, each given by its index in reading order. A mover never blocks itself."""
        self.flagged = (occupied, zones, origins)
        self.plane[occupied] = OCCUPIED
        self.plane[origins] = ORIGIN
        self.plane[zones] |= IN_ZONE
        self.is_active = True

    def is_occupied(self, Py_ssize_t cell):
        return self.flags[cell] & OCCUPIED != 0

    def step_cost(self, (int, int) start, (int, int) end):
        """The cost of one step, infinite if it is not legal."""
        cdef Lattice* lattice = &self.graph.lattice
        cdef Pos first = pos_at(start[0], start[1])
        cdef Pos last = pos_at(end[0], end[1])
        cdef Py_ssize_t source = index_of(lattice, first)
        cdef int heading
        for heading in range(HEADING_COUNT):
            if includes(self.graph.exits[source], heading):
                if same_pos(beside(lattice, first, heading), last):
                    return full_step_cost(
                        self.graph, self, source, index_of(lattice, last), heading
                    )
        return INFINITY

    def clear(self):
        self.is_active = False
        for cells in self.flagged:
            self.plane[cells] = 0
        self.flagged = ()
