from libc.stdint cimport int32_t, int64_t, uint64_t

from tilewright._kernels.distance_tables cimport DistanceTables
from tilewright._kernels.graph cimport StepGraph
from tilewright._kernels.heap cimport Heap
from tilewright._kernels.memory cimport CellList


cdef enum:
    FOREVER = 0x3FFFFFFF


# A unit's time on a cell. The gap before it is one state of a search.
cdef struct Reservation:
    int32_t first
    int32_t last
    int32_t unit
    int32_t search  # the last one that reached the gap
    int32_t visit  # and its last visit there


# A cell's reservations in order of time. The last is nobody's, and begins at FOREVER.
cdef struct Timeline:
    Reservation* items
    Py_ssize_t count
    Py_ssize_t capacity


cdef struct Visit:
    int32_t cell
    int32_t gap
    int32_t tick
    int32_t parent
    int32_t rival  # the visit to the same gap before this one
    bint is_outdone
    double delay  # the sum of the regrets so far


# A step out of a visit, before its tick is chosen.
cdef struct Step:
    int32_t parent
    int32_t target
    int heading
    int steps_left
    int last_tick
    double delay  # if it is taken at once


# What a search is for. Its path must arrive by the tick `latest`, with a delay of at most `slack`.
cdef struct Trip:
    int32_t start
    int32_t end
    int goal
    int latest
    double slack
    double pace  # the steps of its cheapest route, for each unit of cost
    Py_ssize_t most_visits


cdef class ReservationTable:
    cdef StepGraph graph
    cdef DistanceTables tables
    cdef int32_t[::1] timeline_numbers  # by cell, from 1
    cdef Timeline* timelines
    cdef Py_ssize_t timeline_count
    cdef Py_ssize_t timeline_capacity
    cdef Visit* visits
    cdef Py_ssize_t visit_count
    cdef Py_ssize_t visit_capacity
    cdef Heap heap
    cdef int32_t search
    cdef int64_t effort

    cdef Timeline* timeline_of(self, int32_t cell) except NULL nogil
    cdef int add_timeline(self, int32_t cell) except -1 nogil
    cdef int unit_on(self, int32_t cell, int tick) noexcept nogil
    cdef int reserve(self, int unit, const CellList* path) except -1 nogil
    cdef int cancel(self, const CellList* path) except -1 nogil
    cdef double find_path(self, const Trip* trip, CellList* path) except -1 nogil
    cdef int expand(self, int32_t parent, const Trip* trip, int earliest) except -1 nogil
    cdef int visit_gaps(
        self,
        const Visit* visit,
        const Reservation* next_here,
        const Step* step,
        double slack,
        int earliest,
    ) except -1 nogil
    cdef bint is_worthwhile(self, Reservation* gap_end, Visit* visit) noexcept nogil
    cdef bint is_crossed(self, int32_t cell, int heading, int tick) noexcept nogil
    cdef int add_visit(
        self, Reservation* gap_end, const Visit* visit, uint64_t rank
    ) except -1 nogil
    cdef int trace(self, int32_t visit, CellList* path) except -1 nogil
