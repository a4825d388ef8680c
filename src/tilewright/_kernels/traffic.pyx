"""Other units, for the length of one query. They only ever make a step dearer, or forbid it."""

from libc.math cimport INFINITY

from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.lattice cimport (
    HEADING_COUNT, Lattice, Spot, beside, includes, index_of, same_spot, spot_at
)

cimport cython

import numpy as np

RULES = {"dearer": DEARER, "stop": STOP, "no-sliding": NO_SLIDING}


@cython.final
cdef class Traffic:
    """Searches heed it only while `is_active`."""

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
        cdef Spot first = spot_at(start[0], start[1])
        cdef Spot last = spot_at(end[0], end[1])
        cdef Py_ssize_t source = index_of(lattice, first)
        cdef int heading
        for heading in range(HEADING_COUNT):
            if includes(self.graph.exits[source], heading):
                if same_spot(beside(lattice, first, heading), last):
                    return step_price(self.graph, self, source, index_of(lattice, last), heading)
        return INFINITY

    def clear(self):
        self.is_active = False
        for cells in self.flagged:
            self.plane[cells] = 0
        self.flagged = ()
