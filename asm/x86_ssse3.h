/* The operations that SSSE3 and SSE4.1 add, at any width. See x86.h for what the includer gives. */
#ifndef FX_ASM_X86_SSSE3_H
#define FX_ASM_X86_SSSE3_H

/* clang-format off */
FX_INLINE v16 x86_dot_bytes(v16 w, v16 t) { return (v16)X86(maddubs_epi16)((x86)w, (x86)t); }
FX_INLINE x86 x86_products(x86 a, x86 b) { return X86(mul_epi32)(a, b); }
FX_INLINE v32 x86_excess(v32 a, v32 b) { return a & b & 0; }
FX_INLINE v32 v32_abs(v32 a) { return (v32)X86(abs_epi32)((x86)a); }
FX_INLINE v32 v32_mul_short(v32 a, v32 b) { return a * b; }
/* clang-format on */

#include "asm/x86.h"

X86_BINARY(v16, v16_mul_q15, mulhrs_epi16)
X86_BINARY(v16, v16_min_u, min_epu16)
X86_BINARY(v32, v32_min_s, min_epi32)
X86_BINARY(v32, v32_max_s, max_epi32)

FX_INLINE int x86_least16(__m128i a)
{
    const __m128i sign = _mm_set1_epi16(-32768);
    return (int16_t)(_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_xor_si128(a, sign))) ^ 0x8000);
}

FX_INLINE int32_t x86_least32(__m128i a)
{
    a = _mm_min_epi32(a, _mm_shuffle_epi32(a, 0x4e));
    return _mm_cvtsi128_si32(_mm_min_epi32(a, _mm_shuffle_epi32(a, 0xb1)));
}

/* Looks up each nibble's zeros, adds those of the bytes above it, and takes the least. */
FX_INLINE v32 x86_leading_zeros(v32 a)
{
    static const uint8_t nibble[16] = {32, 3, 2, 2, 1, 1, 1, 1};
    x86 table = x86_load_row(nibble, 0, 0);
    v32 high = (v32)X86(shuffle_epi8)(table, (x86)(a >> 4 & 0x0f0f0f0f)) + 0x00081018;
    v32 low = (v32)X86(shuffle_epi8)(table, (x86)(a & 0x0f0f0f0f)) + 0x040c141c;
    x86 zeros = X86(min_epu8)((x86)high, (x86)low);
    zeros = X86(min_epu8)(zeros, (x86)((v32)zeros >> 16));
    return (v32)X86(min_epu8)(zeros, (x86)((v32)zeros >> 8));
}

#endif
