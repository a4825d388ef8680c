# Dynamic arrays, so that a search uses memory in proportion to its work and not to the map.

from libc.stdlib cimport realloc


cdef inline void* grow_to(
    void* items, Py_ssize_t* capacity, Py_ssize_t larger, size_t item_size
) except NULL nogil:
    """Return `items` moved to a block of this capacity. On failure they stay as they are."""
    cdef void* moved = realloc(items, larger * item_size)
    if moved == NULL:
        with gil:
            raise MemoryError("Not enough memory for this search.")
    capacity[0] = larger
    return moved


cdef inline void* grow(
    void* items, Py_ssize_t* capacity, Py_ssize_t needed, size_t item_size
) except NULL nogil:
    """`grow_to` about twice the `needed` capacity."""
    return grow_to(items, capacity, 2 * needed + 64, item_size)
