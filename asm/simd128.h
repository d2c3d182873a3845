/* WebAssembly's SIMD128. */
#ifndef FX_ASM_SIMD128_H
#define FX_ASM_SIMD128_H

#include <wasm_simd128.h>

#define V_BYTES 16

#include "asm/simd.h"

#include "asm/lane_bits.h"

/* clang-format off */
#define WASM(name, a, b) wasm_##name((v128_t)(a), (v128_t)(b))
#define WASM_BINARY(type, name, intrinsic) \
    FX_INLINE type name(type a, type b) { return (type)WASM(intrinsic, a, b); }

WASM_BINARY(v16, v16_add_sat_s, i16x8_add_sat)
WASM_BINARY(v16, v16_sub_sat_s, i16x8_sub_sat)
WASM_BINARY(v16, v16_add_sat_u, u16x8_add_sat)
WASM_BINARY(v16, v16_sub_sat_u, u16x8_sub_sat)
WASM_BINARY(v16, v16_min_s, i16x8_min)
WASM_BINARY(v16, v16_max_s, i16x8_max)
WASM_BINARY(v16, v16_min_u, u16x8_min)
WASM_BINARY(v32, v32_min_s, i32x4_min)
WASM_BINARY(v32, v32_max_s, i32x4_max)
WASM_BINARY(v32, v32_dot_pairs, i32x4_dot_i16x8)

FX_INLINE v16 wasm_high16(v128_t low, v128_t high) { return __builtin_shufflevector((v16)low, (v16)high, 1, 3, 5, 7, 9, 11, 13, 15); }
FX_INLINE v32 wasm_high32(v128_t low, v128_t high) { return __builtin_shufflevector((v32)low, (v32)high, 1, 3, 5, 7); }
FX_INLINE v16 v16_mulhi_u(v16 a, v16 b) { return wasm_high16(WASM(u32x4_extmul_low_u16x8, a, b), WASM(u32x4_extmul_high_u16x8, a, b)); }
FX_INLINE v16 v16_mulhi_s(v16 a, v16 b) { return wasm_high16(WASM(i32x4_extmul_low_i16x8, a, b), WASM(i32x4_extmul_high_i16x8, a, b)); }
FX_INLINE v32 v32_mulhi_s(v32 a, v32 b) { return wasm_high32(WASM(i64x2_extmul_low_i32x4, a, b), WASM(i64x2_extmul_high_i32x4, a, b)); }
FX_INLINE v32 v32_mul_short(v32 a, v32 b) { return a * b; }
FX_INLINE v32 v32_abs(v32 a) { return (v32)wasm_i32x4_abs((v128_t)a); }

FX_INLINE v16 v16_load_u8(const uint8_t *p) { return (v16)wasm_u16x8_load8x8(p); }
FX_INLINE v16 v16_load_s8(const int8_t *p) { return (v16)wasm_i16x8_load8x8(p); }
FX_INLINE v32 v32_load_u16(const void *p) { return (v32)wasm_u32x4_load16x4(p); }
FX_INLINE v32 v32_load_s16(const void *p) { return (v32)wasm_i32x4_load16x4(p); }
FX_INLINE void v32_store_s16(void *p, v32 v) { wasm_v128_store64_lane(p, WASM(i16x8_narrow_i32x4, v, v), 0); }
FX_INLINE v16 v16_splat_lane(v16 v, int lane) { return v16_splat(v[lane]); }

FX_INLINE v16 v16_select(v16 mask, v16 yes, v16 no) { return (v16)wasm_v128_bitselect((v128_t)yes, (v128_t)no, (v128_t)mask); }
FX_INLINE v32 v32_select(v32 mask, v32 yes, v32 no) { return (v32)v16_select((v16)mask, (v16)yes, (v16)no); }
FX_INLINE bool v16_any(v16 mask) { return wasm_v128_any_true((v128_t)mask); }
FX_INLINE uint32_t v16_mask_bits(v16 mask) { return wasm_i16x8_bitmask((v128_t)mask); }
FX_INLINE uint32_t v32_sign_bits(v32 a) { return wasm_i32x4_bitmask((v128_t)a); }

/* A shift takes one count for all lanes, so the compiler does these a lane at a time. */
FX_INLINE v32 v32_shl_each(v32 a, v32 n) { return a << n; }
FX_INLINE v32 v32_shr_each_s(v32 a, v32 n) { return (v32)((v32_signed)a >> (v32_signed)n); }
/* clang-format on */

/* LLVM lifts a count's splat out of a loop, forgets that the lanes are equal, and shifts them one
 * at a time. So a count that is not a constant goes by assembly. */
#define WASM_SHIFT(type, name, instruction)                                                        \
    FX_INLINE type wasm_##name(type a, int n)                                                      \
    {                                                                                              \
        if (__builtin_constant_p(n))                                                               \
            return name(a, n);                                                                     \
        type shifted;                                                                              \
        __asm__("local.get %1\nlocal.get %2\n" instruction "\nlocal.set %0"                        \
                : "=r"(shifted)                                                                    \
                : "r"(a), "r"(n));                                                                 \
        return shifted;                                                                            \
    }

WASM_SHIFT(v16, v16_shl, "i16x8.shl")
WASM_SHIFT(v16, v16_shr_u, "i16x8.shr_u")
WASM_SHIFT(v16, v16_shr_s, "i16x8.shr_s")
WASM_SHIFT(v32, v32_shl, "i32x4.shl")
WASM_SHIFT(v32, v32_shr_u, "i32x4.shr_u")
WASM_SHIFT(v32, v32_shr_s, "i32x4.shr_s")
#define v16_shl wasm_v16_shl
#define v16_shr_u wasm_v16_shr_u
#define v16_shr_s wasm_v16_shr_s
#define v32_shl wasm_v32_shl
#define v32_shr_u wasm_v32_shr_u
#define v32_shr_s wasm_v32_shr_s

/* q15mulr saturates -32768 squared, where the definition wraps. */
FX_INLINE v16 v16_mul_q15(v16 a, v16 b)
{
    return (v16)WASM(i16x8_q15mulr_sat, a, b) ^ v16_equal(v16_max_s(a, b), v16_splat(-32768));
}

FX_INLINE v32 v32_dot3_hi(const v32 a[3], const int32_t b[3])
{
    v128_t low = {0}, high = {0};
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        v32 factor = v32_splat((uint32_t)b[k]);
        low = wasm_i64x2_add(low, WASM(i64x2_extmul_low_i32x4, a[k], factor));
        high = wasm_i64x2_add(high, WASM(i64x2_extmul_high_i32x4, a[k], factor));
    }
    return wasm_high32(low, high);
}

FX_INLINE v32 v32_pair(v32 low, v32 high)
{
    v16 halves = (v16)WASM(i16x8_narrow_i32x4, low, high);
    return (v32)__builtin_shufflevector(halves, halves, 0, 4, 1, 5, 2, 6, 3, 7);
}

/* Sets every bit below the highest, and counts those that are left clear. */
FX_INLINE v32 v32_leading_zeros(v32 a)
{
    FX_UNROLL
    for (int n = 1; n < 32; n *= 2)
        a |= a >> n;
    v128_t in_bytes = wasm_i8x16_popcnt((v128_t)~a);
    return (v32)wasm_u32x4_extadd_pairwise_u16x8(wasm_u16x8_extadd_pairwise_u8x16(in_bytes));
}

FX_INLINE int v16_least_s(v16 a)
{
    a = v16_min_s(a, (v16)__builtin_shufflevector((v32)a, (v32)a, 2, 3, 0, 1));
    a = v16_min_s(a, (v16)__builtin_shufflevector((v32)a, (v32)a, 1, 0, 3, 2));
    return (int16_t)v16_min_s(a, (v16)((v32)a >> 16))[0];
}

FX_INLINE int32_t v32_least_s(v32 a)
{
    a = v32_min_s(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
    return (int32_t)v32_min_s(a, __builtin_shufflevector(a, a, 1, 0, 3, 2))[0];
}

FX_INLINE int v32_store_picked(void *p, v32 v, uint32_t bits)
{
    v32_store(p, (v32)WASM(i8x16_swizzle, v, v32_picked_bytes(bits)));
    return __builtin_popcount(bits);
}

FX_INLINE void v16_zip(v16 a, v16 b, v16 out[2])
{
    out[0] = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
    out[1] = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

FX_INLINE void v32_zip(v32 a, v32 b, v32 out[2])
{
    out[0] = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    out[1] = __builtin_shufflevector(a, b, 2, 6, 3, 7);
}

#include "asm/rows.h"

#endif
