# A binary heap. It beats the radix queue when few entries wait and their keys are all different.

from libc.stdint cimport UINT64_MAX, uint64_t

from tilewright._kernels.growth cimport grow


cdef struct HeapEntry:
    uint64_t key
    Py_ssize_t item


cdef struct Heap:
    HeapEntry* entries
    Py_ssize_t count
    Py_ssize_t capacity


cdef inline void sift_up(HeapEntry* entries, Py_ssize_t hole, HeapEntry entry) noexcept nogil:
    cdef Py_ssize_t parent
    while hole:
        parent = (hole - 1) >> 1
        if entries[parent].key <= entry.key:
            break
        entries[hole] = entries[parent]
        hole = parent
    entries[hole] = entry


cdef inline int heap_push(Heap* heap, uint64_t key, Py_ssize_t item) except -1 nogil:
    cdef HeapEntry entry
    if heap.count == heap.capacity:
        heap.entries = <HeapEntry*>grow(
            heap.entries, &heap.capacity, heap.count + 1, sizeof(HeapEntry)
        )
    entry.key = key
    entry.item = item
    sift_up(heap.entries, heap.count, entry)
    heap.count += 1
    return 0


cdef inline Py_ssize_t heap_pop(Heap* heap) noexcept nogil:
    """Take the item with the lowest key from a heap that is not empty."""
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
