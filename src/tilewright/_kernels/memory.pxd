# Dynamic arrays, so that a search uses memory in proportion to its work and not to the map.

from libc.stdint cimport int32_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy


cdef struct CellList:
    int32_t* cells
    Py_ssize_t count
    Py_ssize_t capacity


cdef inline int resize(
    void* array, Py_ssize_t* capacity, Py_ssize_t larger, size_t item_size
) except -1 nogil:
    """`array` is the address of the pointer to the items. On failure they stay as they are."""
    cdef void* items
    memcpy(&items, array, sizeof(items))  # a cast would break C's aliasing rules
    items = realloc(items, larger * item_size)
    if items == NULL:
        with gil:
            raise MemoryError("Not enough memory for this search.")
    memcpy(array, &items, sizeof(items))
    capacity[0] = larger
    return 0


cdef inline int make_room(
    void* array, Py_ssize_t* capacity, Py_ssize_t needed, size_t item_size
) except -1 nogil:
    """If the capacity is too small, `resize` to about twice what is needed."""
    if needed > capacity[0]:
        resize(array, capacity, 2 * needed + 64, item_size)
    return 0


cdef inline int append_cell(CellList* cells, int32_t cell) except -1 nogil:
    make_room(&cells.cells, &cells.capacity, cells.count + 1, sizeof(int32_t))
    cells.cells[cells.count] = cell
    cells.count += 1
    return 0
