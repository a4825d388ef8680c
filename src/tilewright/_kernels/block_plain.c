/* The block search's vectors in plain C, as one lane each. */
#include "block_simd.h"

#define NAME "plain"
#define TARGET
#define LANES 1
typedef uint32_t Vector;

#define v_load(cells) (Vector)*(cells)
#define v_store(cells, a) (*(cells) = (int32_t)(a))
#define v_splat(value) (Vector)(value)
#define v_add(a, b) (a + b)
#define v_sub(a, b) (a - b)
#define v_mul(a, b) (a * b)
#define v_and(a, b) (a & b)
#define v_or(a, b) (a | b)
#define v_shift_left(a, bits) (a << bits)
#define v_shift_right(a, bits) (a >> bits)
#define v_min(a, b) (a < b ? a : b)
#define v_max(a, b) ((int32_t)a > (int32_t)b ? a : b)
#define v_equal(a, b) (a == b ? ~0u : 0)
#define v_lane_bits(mask) (mask & 1)
#define v_is_zero(a) (a == 0)
#define v_first(a) (a)
#define v_last(a) (a)
#define v_before(a, b) (a)
#define v_after(a, b) (b)
/* No level lies within one lane. */
#define v_facing(a, level) (a)
#define v_halves(a, b, level) (a)

#include "block_relaxation.h"

const TwInstructionSet* tw_plain(void) { return &INSTRUCTION_SET; }
