/* SSE2, which has to build the rounding multiply and most 32-bit operations from others. */
#ifndef FX_ASM_SSE2_H
#define FX_ASM_SSE2_H

#include <emmintrin.h>

#include "asm/x86_128.h"

FX_INLINE v16 x86_dot_bytes(v16 weights, v16 texels)
{
    v16 top = v16_shr_s(texels << 8, 8), bottom = v16_shr_s(texels, 8);
    return top * (weights & 0xff) + bottom * (weights >> 8);
}

FX_INLINE x86 x86_products(x86 a, x86 b)
{
    return _mm_mul_epu32(a, b);
}

/* Read as unsigned, a negative factor is too great by 2^32. */
FX_INLINE v32 x86_excess(v32 a, v32 b)
{
    return (v32_shr_s(a, 31) & b) + (v32_shr_s(b, 31) & a);
}

#include "asm/x86.h"

/* Twice the high half, plus the low half's top two bits rounded. */
FX_INLINE v16 v16_mul_q15(v16 a, v16 b)
{
    v16 high = v16_mulhi_s(a, b);
    return high + high + (v16)_mm_avg_epu16((x86)(a * b >> 14), (x86){0});
}

/* clang-format off */
FX_INLINE v16 v16_min_u(v16 a, v16 b) { return a - v16_sub_sat_u(a, b); }
FX_INLINE v32 v32_min_s(v32 a, v32 b) { return v32_select(v32_less_s(a, b), a, b); }
FX_INLINE v32 v32_max_s(v32 a, v32 b) { return v32_select(v32_less_s(a, b), b, a); }
FX_INLINE v32 v32_abs(v32 a) { return (a ^ v32_shr_s(a, 31)) - v32_shr_s(a, 31); }
FX_INLINE v32 v32_mul_short(v32 a, v32 b) { return v32_dot_pairs(a & 0xffff, b); }
/* clang-format on */

FX_INLINE int v16_least_s(v16 a)
{
    a = v16_min_s(a, (v16)_mm_shuffle_epi32((x86)a, 0x4e));
    a = v16_min_s(a, (v16)_mm_shuffle_epi32((x86)a, 0xb1));
    return (int16_t)v16_min_s(a, (v16)((v32)a >> 16))[0];
}

FX_INLINE int32_t v32_least_s(v32 a)
{
    a = v32_min_s(a, (v32)_mm_shuffle_epi32((x86)a, 0x4e));
    return (int32_t)v32_min_s(a, (v32)_mm_shuffle_epi32((x86)a, 0xb1))[0];
}

/* Sets every bit below the highest, and counts those that are left clear. */
FX_INLINE v32 v32_leading_zeros(v32 a)
{
    FX_UNROLL
    for (int n = 1; n < 32; n *= 2)
        a |= a >> n;
    a = ~a;
    a -= a >> 1 & 0x55555555;
    a = (a & 0x33333333) + (a >> 2 & 0x33333333);
    a = (a + (a >> 4)) & 0x0f0f0f0f;
    return v32_dot_pairs((v32)((v16)a * 0x0101 >> 8), v32_splat(0x00010001));
}

FX_INLINE int v32_store_picked(void *p, v32 v, uint32_t bits)
{
    uint32_t lanes[4], places = (uint32_t)fx_bit_places[bits];
    v32_store(lanes, v);
    FX_UNROLL
    for (int i = 0; i < 4; i++)
        ((uint32_t *)p)[i] = lanes[places >> 8 * i & 3];
    return fx_bit_counts[bits];
}

#endif
