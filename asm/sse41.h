/* SSE4.1, with SSSE3. */
#ifndef FX_ASM_SSE41_H
#define FX_ASM_SSE41_H

#include <smmintrin.h>

#include "asm/x86_128.h"
#include "asm/x86_ssse3.h"

/* clang-format off */
FX_INLINE int v16_least_s(v16 a) { return x86_least16((x86)a); }
FX_INLINE int32_t v32_least_s(v32 a) { return x86_least32((x86)a); }
FX_INLINE v32 v32_leading_zeros(v32 a) { return x86_leading_zeros(a); }
/* clang-format on */

FX_INLINE int v32_store_picked(void *p, v32 v, uint32_t bits)
{
    v32 places = (v32)_mm_cvtepu8_epi32(_mm_cvtsi32_si128((int32_t)fx_bit_places[bits]));
    v32_store(p, (v32)_mm_shuffle_epi8((x86)v, (x86)(places * 0x04040404 + 0x03020100)));
    return fx_bit_counts[bits];
}

#endif
