# Lists that grow with a search, so that its memory follows its work and not the map's size.

from libc.stdlib cimport realloc


cdef inline void* grow(
    void* items, Py_ssize_t* capacity, Py_ssize_t needed, size_t item_size
) except NULL nogil:
    """Return `items` moved to a block with room for `needed`. On failure they stay as they are."""
    cdef Py_ssize_t larger = 2 * needed + 64
    cdef void* moved = realloc(items, larger * item_size)
    if moved == NULL:
        with gil:
            raise MemoryError("Not enough memory for this search.")
    capacity[0] = larger
    return moved
