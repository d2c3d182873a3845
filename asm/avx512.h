/* AVX-512: F, BW, DQ, VL and CD. */
#ifndef FX_ASM_AVX512_H
#define FX_ASM_AVX512_H

#include <immintrin.h>

#define V_BYTES 64
#define X86(name) _mm512_##name
typedef __m512i x86;

#include "asm/simd.h"

FX_INLINE x86 x86_join(const void *const parts[4])
{
    x86 r = _mm512_castsi256_si512(_mm256_loadu2_m128i(parts[1], parts[0]));
    r = _mm512_inserti32x4(r, _mm_loadu_si128(parts[2]), 2);
    return _mm512_inserti32x4(r, _mm_loadu_si128(parts[3]), 3);
}

FX_INLINE void x86_split(void *const parts[4], x86 r)
{
    _mm256_storeu2_m128i(parts[1], parts[0], _mm512_castsi512_si256(r));
    _mm_storeu_si128(parts[2], _mm512_extracti32x4_epi32(r, 2));
    _mm_storeu_si128(parts[3], _mm512_extracti32x4_epi32(r, 3));
}

/* clang-format off */
FX_INLINE v32 x86_high_halves(x86 even, x86 odd) { return (v32)_mm512_mask_shuffle_epi32(odd, 0x5555, even, 0xf5); }

#include "asm/x86_ssse3.h"

X86_BINARY(v32, v32_shl_each, sllv_epi32)
X86_BINARY(v32, v32_shr_each_s, srav_epi32)

FX_INLINE v16 v16_load_u8(const uint8_t *p) { return (v16)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)p)); }
FX_INLINE v32 v32_load_u16(const void *p) { return (v32)_mm512_cvtepu16_epi32(_mm256_loadu_si256(p)); }
FX_INLINE v32 v32_load_s16(const void *p) { return (v32)_mm512_cvtepi16_epi32(_mm256_loadu_si256(p)); }
FX_INLINE void v32_store_s16(void *p, v32 v) { _mm256_storeu_si256(p, _mm512_cvtsepi32_epi16((x86)v)); }

FX_INLINE int32_t v32_least_s(v32 a) { return _mm512_reduce_min_epi32((x86)a); }
FX_INLINE int v16_least_s(v16 a) { return v32_least_s(v32_min_s((v32)a, (v32)a << 16)) >> 16; }
FX_INLINE v32 v32_leading_zeros(v32 a) { return (v32)_mm512_lzcnt_epi32((x86)a); }

FX_INLINE v32 v32_select(v32 mask, v32 yes, v32 no) { return (v32)_mm512_ternarylogic_epi32((x86)mask, (x86)yes, (x86)no, 0xca); }
FX_INLINE v16 v16_select(v16 mask, v16 yes, v16 no) { return (v16)v32_select((v32)mask, (v32)yes, (v32)no); }
FX_INLINE uint32_t v16_mask_bits(v16 mask) { return _mm512_movepi16_mask((x86)mask); }
FX_INLINE bool v16_any(v16 mask) { return v16_mask_bits(mask); }
FX_INLINE uint32_t v32_sign_bits(v32 a) { return _mm512_movepi32_mask((x86)a); }
FX_INLINE v16 v16_mask_from_bits(uint32_t bits) { return (v16)_mm512_movm_epi16(bits); }
FX_INLINE v32 v32_mask_from_bits(uint32_t bits) { return (v32)_mm512_movm_epi32((uint16_t)bits); }
/* clang-format on */

FX_INLINE void v16_store_pairs(uint32_t *p, v16 low, v16 high)
{
    x86 first = _mm512_unpacklo_epi16((x86)low, (x86)high);
    x86 second = _mm512_unpackhi_epi16((x86)low, (x86)high);
    const x86 order = {0, 1, 8, 9, 2, 3, 10, 11};
    v32_store(p, (v32)_mm512_permutex2var_epi64(first, order, second));
    v32_store(p + 16, (v32)_mm512_permutex2var_epi64(first, order + 4, second));
}

/* Compressing straight to memory is microcoded on AMD. */
FX_INLINE int v32_store_picked(void *p, v32 v, uint32_t bits)
{
    v32_store(p, (v32)_mm512_mask_compress_epi32((x86)v, (uint16_t)bits, (x86)v));
    return __builtin_popcount(bits);
}

#endif
