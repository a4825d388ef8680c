/* The block search's vectors in SSE4.1. */
#include "block_simd.h"

#ifdef TW_X86
#include <smmintrin.h>

#define NAME "sse4.1"
#define TARGET TW_TARGET("sse4.1")
#define LANES 4
typedef __m128i Vector;

#define v_load(cells) _mm_loadu_si128((const __m128i*)(cells))
#define v_store(cells, a) _mm_storeu_si128((__m128i*)(cells), a)
#define v_splat _mm_set1_epi32
#define v_add _mm_add_epi32
#define v_sub _mm_sub_epi32
#define v_mul _mm_mullo_epi32
#define v_and _mm_and_si128
#define v_or _mm_or_si128
#define v_shift_left _mm_slli_epi32
#define v_shift_right _mm_srli_epi32
#define v_min _mm_min_epu32
#define v_max _mm_max_epi32
#define v_equal _mm_cmpeq_epi32
#define v_lane_bits(mask) (unsigned)_mm_movemask_ps(_mm_castsi128_ps(mask))
#define v_is_zero(a) _mm_testz_si128(a, a)
#define v_first(a) _mm_shuffle_epi32(a, 0x00)
#define v_last(a) _mm_shuffle_epi32(a, 0xFF)
#define v_before(a, b) _mm_alignr_epi8(b, a, 12)
#define v_after(a, b) _mm_alignr_epi8(b, a, 4)
#define v_facing(a, level) (level == 0 ? _mm_shuffle_epi32(a, 0xB1) : _mm_shuffle_epi32(a, 0x5A))
#define v_halves(a, b, level) \
    (level == 0 ? _mm_blend_epi16(a, b, 0xCC) : _mm_blend_epi16(a, b, 0xF0))

#include "block_relaxation.h"

const TwInstructionSet* tw_sse41(void) {
#ifdef _MSC_VER
    int basic[4];
    __cpuid(basic, 1);
    int has_sse41 = basic[2] >> 19 & 1;
#else
    int has_sse41 = __builtin_cpu_supports("sse4.1");
#endif
    return has_sse41 ? &INSTRUCTION_SET : NULL;
}
#else
const TwInstructionSet* tw_sse41(void) { return NULL; }
#endif
