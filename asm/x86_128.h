/* What SSE2 and SSE4.1 share: 128-bit registers. */
#ifndef FX_ASM_X86_128_H
#define FX_ASM_X86_128_H

#define V_BYTES 16
#define X86(name) _mm_##name
typedef __m128i x86;

#include "asm/simd.h"

/* clang-format off */
FX_INLINE x86 x86_join(const void *const parts[1]) { return _mm_loadu_si128(parts[0]); }
FX_INLINE void x86_split(void *const parts[1], x86 r) { _mm_storeu_si128(parts[0], r); }

FX_INLINE v16 v16_load_u8(const uint8_t *p)
{
    return (v16)_mm_unpacklo_epi8(_mm_loadl_epi64((const void *)p), (x86){0});
}

FX_INLINE v32 v32_load_u16(const void *p) { return (v32)_mm_unpacklo_epi16(_mm_loadl_epi64(p), (x86){0}); }
FX_INLINE v32 v32_load_s16(const void *p) { return v32_shr_s((v32)_mm_unpacklo_epi16((x86){0}, _mm_loadl_epi64(p)), 16); }
FX_INLINE void v32_store_s16(void *p, v32 v) { _mm_storel_epi64(p, _mm_packs_epi32((x86)v, (x86)v)); }

FX_INLINE v16 v16_select(v16 mask, v16 yes, v16 no) { return (mask & yes) | (~mask & no); }
FX_INLINE v32 v32_select(v32 mask, v32 yes, v32 no) { return (mask & yes) | (~mask & no); }
FX_INLINE bool v16_any(v16 mask) { return _mm_movemask_epi8((x86)mask); }
FX_INLINE uint32_t v16_mask_bits(v16 mask) { return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16((x86)mask, (x86){0})); }
FX_INLINE uint32_t v32_sign_bits(v32 a) { return (uint32_t)_mm_movemask_ps((__m128)a); }
/* clang-format on */

FX_INLINE v16 v16_mask_from_bits(uint32_t bits)
{
    const v16 lane = {1, 2, 4, 8, 16, 32, 64, 128};
    return v16_equal(v16_splat((uint16_t)bits) & lane, lane);
}

FX_INLINE v32 v32_mask_from_bits(uint32_t bits)
{
    const v32 lane = {1, 2, 4, 8};
    return v32_equal(v32_splat(bits) & lane, lane);
}

FX_INLINE void v16_store_pairs(uint32_t *p, v16 low, v16 high)
{
    v32_store(p, (v32)_mm_unpacklo_epi16((x86)low, (x86)high));
    v32_store(p + 4, (v32)_mm_unpackhi_epi16((x86)low, (x86)high));
}

/* A shift takes one count for all lanes, so shift four times and keep one lane of each. */
#define X86_SHIFT_EACH(name, shift)                                                                \
    FX_INLINE v32 name(v32 a, v32 n)                                                               \
    {                                                                                              \
        x86 first = _mm_unpacklo_epi32((x86)n, (x86){0});                                          \
        x86 third = _mm_unpackhi_epi32((x86)n, (x86){0});                                          \
        x86 low =                                                                                  \
            _mm_unpacklo_epi64(shift((x86)a, first), shift((x86)a, _mm_srli_si128(first, 8)));     \
        x86 high =                                                                                 \
            _mm_unpackhi_epi64(shift((x86)a, third), shift((x86)a, _mm_srli_si128(third, 8)));     \
        return (v32)_mm_shuffle_ps((__m128)low, (__m128)high, 0xcc);                               \
    }

X86_SHIFT_EACH(v32_shl_each, _mm_sll_epi32)
X86_SHIFT_EACH(v32_shr_each_s, _mm_sra_epi32)

FX_INLINE v32 x86_high_halves(x86 even, x86 odd)
{
    return (v32)_mm_shuffle_epi32((x86)_mm_shuffle_ps((__m128)even, (__m128)odd, 0xdd), 0xd8);
}

#endif
