/* The block search's vectors in NEON, which every 64-bit Arm processor has. */
#include "block_simd.h"

#ifdef TW_NEON
#ifdef TW_SIMDE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/arm/neon.h>
#else
#include <arm_neon.h>
#endif

#define NAME "neon"
#define TARGET
#define LANES 4
typedef uint32x4_t Vector;

static const uint32_t RIGHT_HALVES[2][LANES] = {{0, ~0u, 0, ~0u}, {0, 0, ~0u, ~0u}};

#define v_load(cells) vld1q_u32((const uint32_t*)(cells))
#define v_store(cells, a) vst1q_u32((uint32_t*)(cells), a)
#define v_splat(value) vdupq_n_u32((uint32_t)(value))
#define v_add vaddq_u32
#define v_sub vsubq_u32
#define v_mul vmulq_u32
#define v_and vandq_u32
#define v_or vorrq_u32
#define v_shift_left(a, bits) vshlq_u32(a, vdupq_n_s32(bits))
#define v_shift_right(a, bits) vshlq_u32(a, vdupq_n_s32(-(bits)))
#define v_min vminq_u32
#define v_max(a, b) \
    vreinterpretq_u32_s32(vmaxq_s32(vreinterpretq_s32_u32(a), vreinterpretq_s32_u32(b)))
#define v_equal vceqq_u32
#define v_lane_bits(mask) vaddvq_u32(vandq_u32(mask, v_load(LANE_BITS)))
#define v_is_zero(a) (vmaxvq_u32(a) == 0)
#define v_first(a) vdupq_laneq_u32(a, 0)
#define v_last(a) vdupq_laneq_u32(a, 3)
#define v_before(a, b) vextq_u32(a, b, 3)
#define v_after(a, b) vextq_u32(a, b, 1)
#define v_halves(a, b, level) vbslq_u32(vld1q_u32(RIGHT_HALVES[level & 1]), b, a)
#define v_facing(a, level) \
    (level == 0 ? vrev64q_u32(a) : v_halves(vdupq_laneq_u32(a, 2), vdupq_laneq_u32(a, 1), 1))

#include "block_relaxation.h"

const TwInstructionSet* tw_neon(void) { return &INSTRUCTION_SET; }
#else
const TwInstructionSet* tw_neon(void) { return NULL; }
#endif
