/* AVX2. */
#ifndef FX_ASM_AVX2_H
#define FX_ASM_AVX2_H

#include <immintrin.h>

#define V_BYTES 32
#define X86(name) _mm256_##name
typedef __m256i x86;

#include "asm/simd.h"

/* clang-format off */
FX_INLINE __m128i x86_low(x86 r) { return _mm256_castsi256_si128(r); }
FX_INLINE __m128i x86_high(x86 r) { return _mm256_extracti128_si256(r, 1); }
FX_INLINE x86 x86_join(const void *const parts[2]) { return _mm256_loadu2_m128i(parts[1], parts[0]); }
FX_INLINE void x86_split(void *const parts[2], x86 r) { _mm256_storeu2_m128i(parts[1], parts[0], r); }
FX_INLINE v32 x86_high_halves(x86 even, x86 odd) { return (v32)_mm256_blend_epi32(_mm256_shuffle_epi32(even, 0xf5), odd, 0xaa); }

#include "asm/x86_ssse3.h"

X86_BINARY(v32, v32_shl_each, sllv_epi32)
X86_BINARY(v32, v32_shr_each_s, srav_epi32)

FX_INLINE v16 v16_load_u8(const uint8_t *p) { return (v16)_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)p)); }
FX_INLINE v32 v32_load_u16(const void *p) { return (v32)_mm256_cvtepu16_epi32(_mm_loadu_si128(p)); }
FX_INLINE v32 v32_load_s16(const void *p) { return (v32)_mm256_cvtepi16_epi32(_mm_loadu_si128(p)); }
FX_INLINE void v32_store_s16(void *p, v32 v) { _mm_storeu_si128(p, _mm_packs_epi32(x86_low((x86)v), x86_high((x86)v))); }

FX_INLINE int v16_least_s(v16 a) { return x86_least16(_mm_min_epi16(x86_low((x86)a), x86_high((x86)a))); }
FX_INLINE int32_t v32_least_s(v32 a) { return x86_least32(_mm_min_epi32(x86_low((x86)a), x86_high((x86)a))); }
FX_INLINE v32 v32_leading_zeros(v32 a) { return x86_leading_zeros(a); }

FX_INLINE v16 v16_select(v16 mask, v16 yes, v16 no) { return (v16)_mm256_blendv_epi8((x86)no, (x86)yes, (x86)mask); }
FX_INLINE v32 v32_select(v32 mask, v32 yes, v32 no) { return (v32)v16_select((v16)mask, (v16)yes, (v16)no); }
FX_INLINE bool v16_any(v16 mask) { return _mm256_movemask_epi8((x86)mask); }
FX_INLINE uint32_t v16_mask_bits(v16 mask) { return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(x86_low((x86)mask), x86_high((x86)mask))); }
FX_INLINE uint32_t v32_sign_bits(v32 a) { return (uint32_t)_mm256_movemask_ps((__m256)a); }
/* clang-format on */

FX_INLINE v16 v16_mask_from_bits(uint32_t bits)
{
    const v16 lane = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return v16_equal(v16_splat((uint16_t)bits) & lane, lane);
}

FX_INLINE v32 v32_mask_from_bits(uint32_t bits)
{
    const v32 lane = {1, 2, 4, 8, 16, 32, 64, 128};
    return v32_equal(v32_splat(bits) & lane, lane);
}

FX_INLINE void v16_store_pairs(uint32_t *p, v16 low, v16 high)
{
    x86 first = _mm256_unpacklo_epi16((x86)low, (x86)high);
    x86 second = _mm256_unpackhi_epi16((x86)low, (x86)high);
    v32_store(p, (v32)_mm256_inserti128_si256(first, x86_low(second), 1));
    v32_store(p + 8, (v32)_mm256_permute2x128_si256(first, second, 0x31));
}

FX_INLINE int v32_store_picked(void *p, v32 v, uint32_t bits)
{
    x86 places = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&fx_bit_places[bits]));
    v32_store(p, (v32)_mm256_permutevar8x32_epi32((x86)v, places));
    return __builtin_popcount(bits);
}

#endif
