/* The block search's vectors in AVX2. */
#include "block_simd.h"

#ifdef TW_X86
#include <immintrin.h>

#define NAME "avx2"
#define TARGET TW_TARGET("avx2")
#define LANES 8
typedef __m256i Vector;

#define v_load(cells) _mm256_loadu_si256((const __m256i*)(cells))
#define v_store(cells, a) _mm256_storeu_si256((__m256i*)(cells), a)
#define v_splat _mm256_set1_epi32
#define v_add _mm256_add_epi32
#define v_sub _mm256_sub_epi32
#define v_mul _mm256_mullo_epi32
#define v_and _mm256_and_si256
#define v_or _mm256_or_si256
#define v_shift_left _mm256_slli_epi32
#define v_shift_right _mm256_srli_epi32
#define v_min _mm256_min_epu32
#define v_max _mm256_max_epi32
#define v_equal _mm256_cmpeq_epi32
#define v_lane_bits(mask) (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(mask))
#define v_is_zero(a) _mm256_testz_si256(a, a)
#define v_first(a) _mm256_broadcastd_epi32(_mm256_castsi256_si128(a))
#define v_last(a) _mm256_permutevar8x32_epi32(a, _mm256_set1_epi32(7))
#define v_before(a, b) _mm256_alignr_epi8(b, _mm256_permute2x128_si256(a, b, 0x21), 12)
#define v_after(a, b) _mm256_alignr_epi8(_mm256_permute2x128_si256(a, b, 0x21), a, 4)
#define v_facing(a, level) \
    (level == 0   ? _mm256_shuffle_epi32(a, 0xB1) \
     : level == 1 ? _mm256_shuffle_epi32(a, 0x5A) \
                  : _mm256_permutevar8x32_epi32(a, _mm256_setr_epi32(4, 4, 4, 4, 3, 3, 3, 3)))
#define v_halves(a, b, level) \
    (level == 0   ? _mm256_blend_epi32(a, b, 0xAA) \
     : level == 1 ? _mm256_blend_epi32(a, b, 0xCC) \
                  : _mm256_blend_epi32(a, b, 0xF0))

#include "block_relaxation.h"

const TwInstructionSet* tw_avx2(void) {
#ifdef _MSC_VER
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    /* The processor has AVX and AVX2, and the system saves their registers. */
    int has_avx2 = (basic[2] >> 27 & 3) == 3 && (_xgetbv(0) & 6) == 6 && extended[1] >> 5 & 1;
#else
    int has_avx2 = __builtin_cpu_supports("avx2");
#endif
    return has_avx2 ? &INSTRUCTION_SET : NULL;
}
#else
const TwInstructionSet* tw_avx2(void) { return NULL; }
#endif
