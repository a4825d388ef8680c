# A binary heap. It beats the radix queue when few entries wait and their keys are all different.

from libc.stdint cimport UINT64_MAX, uint64_t

from tilewright._kernels.memory cimport make_room


cdef struct HeapEntry:
    uint64_t key
    Py_ssize_t item


cdef struct Heap:
    HeapEntry* entries
    Py_ssize_t count
    Py_ssize_t capacity
    # The lowest entry waits outside when it can: A* often takes next what it has just put in.
    HeapEntry front
    bint has_front


cdef inline void sift_up(HeapEntry* entries, Py_ssize_t hole, HeapEntry entry) noexcept nogil:
    cdef Py_ssize_t parent
    while hole:
        parent = (hole - 1) >> 1
        if entries[parent].key <= entry.key:
            break
        entries[hole] = entries[parent]
        hole = parent
    entries[hole] = entry


cdef inline bint is_empty(const Heap* heap) noexcept nogil:
    return heap.count == 0 and not heap.has_front


cdef inline void empty_heap(Heap* heap) noexcept nogil:
    heap.count = 0
    heap.has_front = False


cdef inline HeapEntry lowest_entry(const Heap* heap) noexcept nogil:
    """Of a heap that is not empty."""
    return heap.front if heap.has_front else heap.entries[0]


cdef inline int heap_push(Heap* heap, uint64_t key, Py_ssize_t item) except -1 nogil:
    cdef HeapEntry entry = HeapEntry(key, item)
    if heap.has_front:
        if key < heap.front.key:
            entry, heap.front = heap.front, entry
    elif heap.count == 0 or key <= heap.entries[0].key:
        heap.front = entry
        heap.has_front = True
        return 0
    make_room(&heap.entries, &heap.capacity, heap.count + 1, sizeof(HeapEntry))
    sift_up(heap.entries, heap.count, entry)
    heap.count += 1
    return 0


cdef inline Py_ssize_t heap_pop(Heap* heap) noexcept nogil:
    """Take the item with the lowest key from a heap that is not empty."""
    if heap.has_front:
        heap.has_front = False
        return heap.front.item
    cdef HeapEntry* entries = heap.entries
    cdef Py_ssize_t item = entries[0].item
    cdef Py_ssize_t count = heap.count - 1
    cdef HeapEntry last = entries[count]
    cdef Py_ssize_t hole = 0
    cdef Py_ssize_t child = 1
    heap.count = count
    entries[count].key = UINT64_MAX  # so that a lone child needs no test of its own
    # Sinking the hole to the bottom and rising again has fewer branches to mispredict.
    while child < count:
        child += entries[child + 1].key < entries[child].key
        entries[hole] = entries[child]
        hole = child
        child = 2 * hole + 1
    sift_up(entries, hole, last)
    return item
