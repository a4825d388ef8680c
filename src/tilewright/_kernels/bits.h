/* Bit scans and a cache hint on GCC, Clang and MSVC. A scanned word must not be zero. */
#ifndef TILEWRIGHT_BITS_H
#define TILEWRIGHT_BITS_H

#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>

static __inline int tw_lowest_bit(uint64_t word) {
    unsigned long position;
    _BitScanForward64(&position, word);
    return (int)position;
}

static __inline int tw_highest_bit(uint64_t word) {
    unsigned long position;
    _BitScanReverse64(&position, word);
    return (int)position;
}

#define tw_prefetch(address) ((void)(address))
#else
#define tw_prefetch(address) __builtin_prefetch(address)

static inline int tw_lowest_bit(uint64_t word) { return __builtin_ctzll(word); }

static inline int tw_highest_bit(uint64_t word) { return 63 - __builtin_clzll(word); }
#endif

#endif
