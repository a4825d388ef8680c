# A radix heap: a priority queue for keys that never fall below the last one taken.
#
# An entry waits in the bucket of the highest bit in which its key differs from that last key.
# Positive doubles order as their bit patterns do, so costs of any scale need no rounding. Equal
# keys come out last in, first out, which carries A* straight across ground that ties.

from libc.stdint cimport uint64_t
from libc.stdlib cimport free

from tilewright._kernels.bits cimport highest_bit, lowest_bit, single_bit
from tilewright._kernels.lattice cimport Pos
from tilewright._kernels.memory cimport make_room


cdef enum:
    BUCKET_COUNT = 64  # one for equal keys, and one for each bit of a positive double


cdef struct QueueEntry:
    uint64_t key
    Pos pos


cdef struct Bucket:
    QueueEntry* entries
    Py_ssize_t count
    Py_ssize_t capacity


cdef struct RadixQueue:
    uint64_t last_key
    uint64_t filled  # a bit for each bucket that may hold entries
    Bucket[BUCKET_COUNT] buckets


cdef inline void empty_queue(RadixQueue* queue) noexcept nogil:
    while queue.filled:
        queue.buckets[lowest_bit(queue.filled)].count = 0
        queue.filled &= queue.filled - 1
    queue.last_key = 0


cdef inline void free_queue(RadixQueue* queue) noexcept nogil:
    cdef int index
    for index in range(BUCKET_COUNT):
        free(queue.buckets[index].entries)


cdef inline int enqueue(RadixQueue* queue, uint64_t key, Pos pos) except -1 nogil:
    key = max(key, queue.last_key)  # rounding can leave a key a hair too low
    cdef int index = highest_bit((key ^ queue.last_key) << 1 | 1)
    cdef Bucket* bucket = &queue.buckets[index]
    make_room(&bucket.entries, &bucket.capacity, bucket.count + 1, sizeof(QueueEntry))
    bucket.entries[bucket.count].key = key
    bucket.entries[bucket.count].pos = pos
    bucket.count += 1
    queue.filled |= single_bit(index)
    return 0


cdef inline int advance_queue(RadixQueue* queue) except -1 nogil:
    """Move the lowest keys into the first bucket. Return False if there are none."""
    queue.filled &= ~single_bit(0)
    if not queue.filled:
        return False
    cdef Bucket* bucket = &queue.buckets[lowest_bit(queue.filled)]
    cdef uint64_t lowest = bucket.entries[0].key
    cdef Py_ssize_t index
    for index in range(1, bucket.count):
        lowest = min(lowest, bucket.entries[index].key)
    cdef uint64_t emptied = single_bit(lowest_bit(queue.filled))
    queue.last_key = lowest
    for index in range(bucket.count):
        enqueue(queue, bucket.entries[index].key, bucket.entries[index].pos)
    bucket.count = 0
    queue.filled ^= emptied
    return True


cdef inline int dequeue(RadixQueue* queue, Pos* pos) except -1 nogil:
    """Take the entry with the lowest key. Return False if the queue is empty."""
    cdef Bucket* first = &queue.buckets[0]
    if first.count == 0 and not advance_queue(queue):
        return False
    first.count -= 1
    pos[0] = first.entries[first.count].pos
    return True
