from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t

from tilewright._kernels.distance_tables cimport DistanceTables
from tilewright._kernels.graph cimport StepGraph


cdef enum:
    UNDECIDED = -1


cdef class PIBT:
    cdef StepGraph graph
    cdef DistanceTables tables
    # The steps from a unit's cell to each cell that it covers, by part and by shift.
    cdef const int32_t[:, :, ::1] parts
    cdef int part_count
    cdef uint64_t rng
    cdef int64_t effort

    # By cell: 1 + the unit that is there now, and 1 + the one that will be. 0 is none.
    cdef int32_t[::1] unit_now
    cdef int32_t[::1] unit_next
    # Whether an urgent unit began the present chain of pushes.
    cdef bint is_chain_urgent

    # By unit.
    cdef const int32_t[::1] goals
    cdef int32_t[::1] cells
    cdef int32_t[::1] targets
    cdef int8_t[::1] moves
    cdef uint8_t[::1] is_urgent
    # The units that have found a step, in the order in which they did.
    cdef int32_t[::1] movers
    cdef int mover_count

    cdef void begin_tick(self, const int32_t* cells) noexcept nogil
    cdef void end_tick(self) noexcept nogil
    cdef int constrain(self, int unit, int move) except -1 nogil
    cdef int push_all(self, const int32_t* order) except -1 nogil
    cdef int push(self, int unit, int depth) except -1 nogil
    cdef int rank_moves(self, int unit, int* moves) except -1 nogil
    cdef int hindrance(self, int unit, int move) except -1 nogil
    cdef double regret_of(self, int unit, int move) except -1 nogil
    cdef void rank_retreats(self, int32_t cell, int* moves, int count) noexcept nogil
    cdef int clear_way(self, int unit, int depth) except -1 nogil
    cdef bint is_open(self, int unit, int move) noexcept nogil
    cdef bint holds_claim(self, int unit) noexcept nogil
    cdef void claim(self, int unit, int move) noexcept nogil
    cdef void release(self, int unit) noexcept nogil
    cdef void backtrack(self, int mover_count) noexcept nogil
