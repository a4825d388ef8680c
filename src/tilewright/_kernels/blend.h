/* Source-over blending of RGBA pixels, rounded exactly. SSE2 where it exists, else plain C.
 *
 * The source has straight alpha and the target premultiplied, so an opaque target stays opaque.
 */
#ifndef TILEWRIGHT_BLEND_H
#define TILEWRIGHT_BLEND_H

#include <stddef.h>
#include <stdint.h>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define TW_HAS_SSE2

/* Two pixels, with each channel widened to 16 bits. */
static __inline __m128i tw_blend_pair(__m128i source, __m128i target) {
    __m128i alpha = _mm_shufflehi_epi16(_mm_shufflelo_epi16(source, 0xFF), 0xFF);
    __m128i solid = _mm_or_si128(source, _mm_set_epi16(255, 0, 0, 0, 255, 0, 0, 0));
    __m128i rest = _mm_xor_si128(alpha, _mm_set1_epi16(255));
    __m128i sum = _mm_add_epi16(_mm_mullo_epi16(solid, alpha), _mm_mullo_epi16(target, rest));
    /* (sum + 128) * 257 >> 16 is sum / 255, rounded. */
    return _mm_mulhi_epu16(_mm_add_epi16(sum, _mm_set1_epi16(128)), _mm_set1_epi16(257));
}
#endif

static __inline void tw_blend(uint8_t* target, const uint8_t* source, ptrdiff_t pixels) {
#ifdef TW_HAS_SSE2
    for (; pixels >= 4; pixels -= 4, source += 16, target += 16) {
        __m128i zero = _mm_setzero_si128();
        __m128i over = _mm_loadu_si128((const __m128i*)source);
        __m128i under = _mm_loadu_si128((const __m128i*)target);
        __m128i low = tw_blend_pair(_mm_unpacklo_epi8(over, zero), _mm_unpacklo_epi8(under, zero));
        __m128i high = tw_blend_pair(_mm_unpackhi_epi8(over, zero), _mm_unpackhi_epi8(under, zero));
        _mm_storeu_si128((__m128i*)target, _mm_packus_epi16(low, high));
    }
#endif
    for (; pixels > 0; pixels--, source += 4, target += 4) {
        unsigned alpha = source[3];
        for (int channel = 0; channel < 4; channel++) {
            unsigned solid = channel == 3 ? 255 : source[channel];
            unsigned sum = solid * alpha + target[channel] * (255 - alpha);
            target[channel] = (uint8_t)((sum + 128) * 257 >> 16);
        }
    }
}

#endif
