# Counts turns and points as one number, the time, so that a search can order routes by it.
#
# The time is the turns that are over, at a full turn's points each, plus the points spent in this
# one. So fewer turns always come first, and then more points left. A step adds at least its cost,
# so every lower bound on costs holds for times too.

from libc.math cimport INFINITY, floor


cdef struct TurnClock:
    double allowed  # the most that one turn can spend, or 0 where turns do not matter
    double gap  # before and after each turn, so that rounding cannot blur which turn it is
    double period


cdef inline TurnClock turn_clock(double allowed) noexcept nogil:
    cdef double gap = allowed * 1e-9
    return TurnClock(allowed, gap, allowed + 2 * gap)


cdef inline double turns_over(const TurnClock* clock, double time) noexcept nogil:
    return floor((time + clock.gap) / clock.period)


cdef inline double time_after(
    const TurnClock* clock, double time, double step, bint is_halted
) noexcept nogil:
    """A step that does not fit, or that leaves a cell which halts units, begins the next turn."""
    cdef double began = turns_over(clock, time) * clock.period
    if step > clock.allowed or time == INFINITY:
        return INFINITY
    if is_halted or time - began + step > clock.allowed:
        return began + clock.period + step
    return time + step
