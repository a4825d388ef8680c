/* The vector code of the block search: its data, its entry points, and the choice of processor.
 *
 * block_relaxation.h is the one source. Each block_*.c compiles it for one instruction set. All do
 * the same integer arithmetic on the same blocks, so all give the same results.
 */
#ifndef TILEWRIGHT_BLOCK_SIMD_H
#define TILEWRIGHT_BLOCK_SIMD_H

#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define TW_X86
#endif
/* SIMDe emulates NEON, so that the tests can run it on other processors. */
#if defined(__aarch64__) || defined(_M_ARM64) || defined(TW_SIMDE)
#define TW_NEON
#endif
/* MSVC allows any instruction anywhere. Other compilers must be told, function by function. */
#if defined(__GNUC__) || defined(__clang__)
#define TW_TARGET(features) __attribute__((target(features)))
#else
#define TW_TARGET(features)
#endif

enum {
    TW_BLOCK_SIDE = 16,
    TW_BLOCK_AREA = TW_BLOCK_SIDE * TW_BLOCK_SIDE,
    /* Loads at a neighbor's offset run a little past a block, so arrays have this much margin. */
    TW_MARGIN = 2 * TW_BLOCK_SIDE,
    /* A distance or a step of this much or more is infinite. Sums of two still fit 32 bits. */
    TW_UNREACHED = 1 << 30,
    /* A packed cell is its cost, above a bit for each heading from which it cannot be entered. */
    TW_COST_SHIFT = 8,
    /* With more goals than this, an estimate for open ground costs more than it saves. */
    TW_MAX_AIMED_CELLS = 16,
    /* Those of one cell fill a cache line, and are read as one row. */
    TW_POTENTIALS = TW_BLOCK_SIDE,
    /* In a field, the link of a cell that was not reached. */
    TW_NO_LINK = 15
};

/* For each heading, the cost of the step into each cell of a block from its neighbor there.
 * The margins are infinite. */
typedef struct {
    int32_t margin[TW_MARGIN];
    int32_t into[8][TW_BLOCK_AREA + TW_MARGIN];
} TwSteps;

/* The four sides of a block, clockwise from the top, after it was relaxed. */
typedef struct {
    int32_t distances[4][TW_BLOCK_SIDE];
    unsigned improved[4]; /* a bit for each cell */
    int32_t highest;      /* the highest finite distance in the whole block */
} TwRim;

/* One end of a route. Along a stagger, places count half cells. */
typedef struct {
    int32_t down[TW_MAX_AIMED_CELLS], right[TW_MAX_AIMED_CELLS];
    ptrdiff_t count;
} TwEnds;

/* What bounds the cost from a cell to a route's ends. heuristic.pyx explains the two kinds. */
typedef struct {
    TwEnds ahead, behind; /* none are behind unless the search is bidirectional */
    int32_t staggers_rows, staggers_cols, shifted_parity;
    int32_t height, width; /* around the map, or TW_UNREACHED where it does not wrap */
    int32_t steep_down, steep_right, shallow_down, shallow_right;
    int32_t farthest; /* longer offsets count as this long, so that no product overflows */

    const int32_t* potentials; /* for each cell of the map, or NULL */
    int rows, cols, is_two_sided;
    int32_t straight;
    int32_t lowest_at_goals[TW_POTENTIALS], highest_before_goals[TW_POTENTIALS];
} TwEstimates;

/* Turns a distance back into a cost. block_costs.pyx explains the numbers. */
typedef struct {
    double straight, diagonal, inverse, excess;
    double diagonal_cost, multiplier, divisor;
} TwScale;

typedef struct {
    const char* name;
    void (*unpack)(TwSteps* steps, const int32_t* packed, int32_t straight, int32_t diagonal);
    void (*relax)(int32_t* distances, const TwSteps* steps, int toward, unsigned changed_rows,
                  int last_row, int last_col, TwRim* rim);
    uint64_t (*priority)(const TwRim* rim, int side, unsigned cells, int row, int col,
                         const int32_t* packed, const TwEstimates* estimates);
    int32_t (*lowest_sum)(const int32_t* first, const int32_t* second, int* slot);
    void (*write_links)(const int32_t* distances, const TwSteps* steps, int toward, uint8_t* links,
                        ptrdiff_t pitch);
    void (*write_costs)(const int32_t* distances, const TwScale* scale, double* costs,
                        ptrdiff_t pitch);
} TwInstructionSet;

/* Each is NULL unless this processor can run it. */
const TwInstructionSet* tw_avx2(void);
const TwInstructionSet* tw_sse41(void);
const TwInstructionSet* tw_neon(void);
const TwInstructionSet* tw_plain(void);

#endif
