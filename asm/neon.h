/* NEON, on little-endian ARMv7 and on AArch64. */
#ifndef FX_ASM_NEON_H
#define FX_ASM_NEON_H

#include <arm_neon.h>

#define V_BYTES 16

#include "asm/simd.h"

#include "asm/lane_bits.h"

/* clang-format off */
#define NEON_BINARY(type, name, lanes, intrinsic) \
    FX_INLINE type name(type a, type b) { return (type)intrinsic((lanes)a, (lanes)b); }

NEON_BINARY(v16, v16_add_sat_s, int16x8_t, vqaddq_s16)
NEON_BINARY(v16, v16_sub_sat_s, int16x8_t, vqsubq_s16)
NEON_BINARY(v16, v16_add_sat_u, uint16x8_t, vqaddq_u16)
NEON_BINARY(v16, v16_sub_sat_u, uint16x8_t, vqsubq_u16)
NEON_BINARY(v16, v16_min_s, int16x8_t, vminq_s16)
NEON_BINARY(v16, v16_max_s, int16x8_t, vmaxq_s16)
NEON_BINARY(v16, v16_min_u, uint16x8_t, vminq_u16)
NEON_BINARY(v32, v32_min_s, int32x4_t, vminq_s32)
NEON_BINARY(v32, v32_max_s, int32x4_t, vmaxq_s32)
NEON_BINARY(v32, v32_shl_each, int32x4_t, vshlq_s32)

FX_INLINE v32 v32_shr_each_s(v32 a, v32 n) { return v32_shl_each(a, -n); }
FX_INLINE v32 v32_leading_zeros(v32 a) { return (v32)vclzq_u32((uint32x4_t)a); }
FX_INLINE v32 v32_abs(v32 a) { return (v32)vabsq_s32((int32x4_t)a); }
FX_INLINE v32 v32_mul_short(v32 a, v32 b) { return a * b; }
FX_INLINE v16 v16_select(v16 mask, v16 yes, v16 no) { return (v16)vbslq_u16((uint16x8_t)mask, (uint16x8_t)yes, (uint16x8_t)no); }
FX_INLINE v32 v32_select(v32 mask, v32 yes, v32 no) { return (v32)v16_select((v16)mask, (v16)yes, (v16)no); }

FX_INLINE uint8x8_t neon_load_half(const void *p) { return vld1_u8(p); }
FX_INLINE v16 v16_load_u8(const uint8_t *p) { return (v16)vmovl_u8(neon_load_half(p)); }
FX_INLINE v16 v16_load_s8(const int8_t *p) { return (v16)vmovl_s8(vld1_s8(p)); }
FX_INLINE v32 v32_load_u16(const void *p) { return (v32)vmovl_u16((uint16x4_t)neon_load_half(p)); }
FX_INLINE v32 v32_load_s16(const void *p) { return (v32)vmovl_s16((int16x4_t)neon_load_half(p)); }
FX_INLINE void v32_store_s16(void *p, v32 v) { vst1_u8(p, (uint8x8_t)vqmovn_s32((int32x4_t)v)); }
FX_INLINE v16 v16_splat_lane(v16 v, int lane) { return v16_splat(v[lane]); }

/* The wide products of the low (0) or the high (1) half of the lanes. */
#define NEON_HALF(type, v, half) ((half) ? vget_high_##type(v) : vget_low_##type(v))
#define NEON_PRODUCTS(type, lanes, a, b, half) \
    vmull_##type(NEON_HALF(type, (lanes)(a), half), NEON_HALF(type, (lanes)(b), half))
#define NEON_MULHI(vector, name, type, lanes, plain, plain_lanes) \
    FX_INLINE vector name(vector a, vector b) \
    { \
        return (vector)vuzpq_##plain((plain_lanes)NEON_PRODUCTS(type, lanes, a, b, 0), \
                                     (plain_lanes)NEON_PRODUCTS(type, lanes, a, b, 1)).val[1]; \
    }

NEON_MULHI(v16, v16_mulhi_u, u16, uint16x8_t, u16, uint16x8_t)
NEON_MULHI(v16, v16_mulhi_s, s16, int16x8_t, u16, uint16x8_t)
NEON_MULHI(v32, v32_mulhi_s, s32, int32x4_t, u32, uint32x4_t)
/* clang-format on */

/* vqrdmulh saturates -32768 squared, where the definition wraps. */
FX_INLINE v16 v16_mul_q15(v16 a, v16 b)
{
    v16 product = (v16)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
    return product ^ v16_equal(v16_max_s(a, b), v16_splat(-32768));
}

FX_INLINE v32 v32_dot3_hi(const v32 a[3], const int32_t b[3])
{
    int64x2_t low = vmull_n_s32(vget_low_s32((int32x4_t)a[0]), b[0]);
    int64x2_t high = vmull_n_s32(vget_high_s32((int32x4_t)a[0]), b[0]);
    FX_UNROLL
    for (int k = 1; k < 3; k++) {
        low = vmlal_n_s32(low, vget_low_s32((int32x4_t)a[k]), b[k]);
        high = vmlal_n_s32(high, vget_high_s32((int32x4_t)a[k]), b[k]);
    }
    return (v32)vuzpq_s32((int32x4_t)low, (int32x4_t)high).val[1];
}

FX_INLINE v32 v32_pair(v32 low, v32 high)
{
    int16x4x2_t pairs = vzip_s16(vqmovn_s32((int32x4_t)low), vqmovn_s32((int32x4_t)high));
    return (v32)vcombine_s16(pairs.val[0], pairs.val[1]);
}

FX_INLINE v32 v32_dot_pairs(v32 a, v32 b)
{
    int32x4_t low = NEON_PRODUCTS(s16, int16x8_t, a, b, 0);
    int32x4_t high = NEON_PRODUCTS(s16, int16x8_t, a, b, 1);
#ifdef __aarch64__
    return (v32)vpaddq_s32(low, high);
#else
    return (v32)vcombine_s32(vpadd_s32(vget_low_s32(low), vget_high_s32(low)),
                             vpadd_s32(vget_low_s32(high), vget_high_s32(high)));
#endif
}

/* ---- Across the lanes. ARMv7 has only pairwise steps. */

#ifdef __aarch64__
/* clang-format off */
FX_INLINE int v16_least_s(v16 a) { return vminvq_s16((int16x8_t)a); }
FX_INLINE int32_t v32_least_s(v32 a) { return vminvq_s32((int32x4_t)a); }
FX_INLINE uint32_t neon_sum(v16 a) { return vaddvq_u16((uint16x8_t)a); }
/* clang-format on */
#else
FX_INLINE int v16_least_s(v16 a)
{
    int16x4_t least = vmin_s16(vget_low_s16((int16x8_t)a), vget_high_s16((int16x8_t)a));
    least = vpmin_s16(least, least);
    return vget_lane_s16(vpmin_s16(least, least), 0);
}

FX_INLINE int32_t v32_least_s(v32 a)
{
    int32x2_t least = vmin_s32(vget_low_s32((int32x4_t)a), vget_high_s32((int32x4_t)a));
    return vget_lane_s32(vpmin_s32(least, least), 0);
}

FX_INLINE uint32_t neon_sum(v16 a)
{
    uint16x4_t sum = vadd_u16(vget_low_u16((uint16x8_t)a), vget_high_u16((uint16x8_t)a));
    sum = vpadd_u16(sum, sum);
    return vget_lane_u16(vpadd_u16(sum, sum), 0);
}
#endif

/* clang-format off */
FX_INLINE bool v16_any(v16 mask) { return vget_lane_u64((uint64x1_t)vmovn_u16((uint16x8_t)mask), 0); }
FX_INLINE uint32_t v16_mask_bits(v16 mask) { return neon_sum(mask & V16_LANE_BITS); }
FX_INLINE uint32_t v32_sign_bits(v32 a) { return neon_sum((v16)(v32_shr_s(a, 31) & V32_LANE_BITS)); }
/* clang-format on */

FX_INLINE int v32_store_picked(void *p, v32 v, uint32_t bits)
{
    v32 places = v32_picked_bytes(bits);
#ifdef __aarch64__
    v32_store(p, (v32)vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)places));
#else
    uint8x8x2_t table = {{vget_low_u8((uint8x16_t)v), vget_high_u8((uint8x16_t)v)}};
    v32_store(p, (v32)vcombine_u8(vtbl2_u8(table, vget_low_u8((uint8x16_t)places)),
                                  vtbl2_u8(table, vget_high_u8((uint8x16_t)places))));
#endif
    return fx_bit_counts[bits];
}

FX_INLINE void v16_zip(v16 a, v16 b, v16 out[2])
{
    uint16x8x2_t zipped = vzipq_u16((uint16x8_t)a, (uint16x8_t)b);
    out[0] = (v16)zipped.val[0];
    out[1] = (v16)zipped.val[1];
}

FX_INLINE void v32_zip(v32 a, v32 b, v32 out[2])
{
    uint32x4x2_t zipped = vzipq_u32((uint32x4_t)a, (uint32x4_t)b);
    out[0] = (v32)zipped.val[0];
    out[1] = (v32)zipped.val[1];
}

#include "asm/rows.h"

#endif
