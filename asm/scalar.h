/* One lane: the instance for any CPU, and the definition of every operation.
 * A mask has all of a lane's bits set, or none. A shift count is below the lane's width. */
#ifndef FX_ASM_SCALAR_H
#define FX_ASM_SCALAR_H

#define V16_LANES 1
#define V32_LANES 1

typedef uint16_t v16;
typedef uint32_t v32;

/* clang-format off */

/* ---- 16-bit lanes */

FX_INLINE v16 v16_splat(int x) { return (v16)x; }
FX_INLINE v16 v16_load(const void *p) { v16 v; memcpy(&v, p, sizeof v); return v; }
FX_INLINE void v16_store(void *p, v16 v) { *(uint16_t *)p = v; }
FX_INLINE v16 v16_load_u8(const uint8_t *p) { return *p; }

FX_INLINE v16 v16_shl(v16 a, int n) { return (v16)((uint32_t)a << n); }
FX_INLINE v16 v16_shr_u(v16 a, int n) { return (v16)(a >> n); }
FX_INLINE v16 v16_shr_s(v16 a, int n) { return (v16)((int16_t)a >> n); }

FX_INLINE v16 v16_mul(v16 a, v16 b) { return (v16)((uint32_t)a * b); }
FX_INLINE v16 v16_mulhi_u(v16 a, v16 b) { return (v16)((uint32_t)a * b >> 16); }
FX_INLINE v16 v16_mulhi_s(v16 a, v16 b) { return (v16)((int16_t)a * (int16_t)b >> 16); }
/* Signed and rounded. -32768 squared wraps to -32768. */
FX_INLINE v16 v16_mul_q15(v16 a, v16 b) { return (v16)(((int16_t)a * (int16_t)b + 0x4000) >> 15); }

FX_INLINE v16 v16_saturate(int32_t x) { return (v16)(x < -32768 ? -32768 : x > 32767 ? 32767 : x); }
FX_INLINE v16 v16_add_sat_s(v16 a, v16 b) { return v16_saturate((int16_t)a + (int16_t)b); }
FX_INLINE v16 v16_sub_sat_s(v16 a, v16 b) { return v16_saturate((int16_t)a - (int16_t)b); }
FX_INLINE v16 v16_add_sat_u(v16 a, v16 b) { return (v16)(a + b > 65535 ? 65535 : a + b); }
FX_INLINE v16 v16_sub_sat_u(v16 a, v16 b) { return (v16)(a > b ? a - b : 0); }

FX_INLINE v16 v16_min_s(v16 a, v16 b) { return (int16_t)a < (int16_t)b ? a : b; }
FX_INLINE v16 v16_max_s(v16 a, v16 b) { return (int16_t)a > (int16_t)b ? a : b; }
FX_INLINE v16 v16_min_u(v16 a, v16 b) { return a < b ? a : b; }
FX_INLINE int v16_least_s(v16 a) { return (int16_t)a; } /* of all lanes */

FX_INLINE v16 v16_less_s(v16 a, v16 b) { return (int16_t)a < (int16_t)b ? 0xffff : 0; }
FX_INLINE v16 v16_equal(v16 a, v16 b) { return a == b ? 0xffff : 0; }
FX_INLINE v16 v16_select(v16 mask, v16 yes, v16 no) { return mask ? yes : no; }
FX_INLINE bool v16_any(v16 mask) { return mask; }
/* Bit i stands for lane i. Higher bits are zero coming out, and ignored going in. */
FX_INLINE uint32_t v16_mask_bits(v16 mask) { return mask & 1; }
FX_INLINE v16 v16_mask_from_bits(uint32_t bits) { return (v16)(0 - (bits & 1)); }

/* p[i] = low | high << 16 */
FX_INLINE void v16_store_pairs(uint32_t *p, v16 low, v16 high) { *p = low | (uint32_t)high << 16; }

/* ---- 32-bit lanes */

FX_INLINE v32 v32_splat(uint32_t x) { return x; }
FX_INLINE v32 v32_load(const void *p) { v32 v; memcpy(&v, p, sizeof v); return v; }
FX_INLINE void v32_store(void *p, v32 v) { *(uint32_t *)p = v; }
FX_INLINE v32 v32_load_s16(const void *p) { return (v32)(int16_t)v16_load(p); }
FX_INLINE v32 v32_load_u16(const void *p) { return v16_load(p); }
FX_INLINE void v32_store_s16(void *p, v32 v) { v16_store(p, v16_saturate((int32_t)v)); }

FX_INLINE v32 v32_shl(v32 a, int n) { return a << n; }
FX_INLINE v32 v32_shr_u(v32 a, int n) { return a >> n; }
FX_INLINE v32 v32_shr_s(v32 a, int n) { return (v32)((int32_t)a >> n); }
FX_INLINE v32 v32_shl_each(v32 a, v32 n) { return a << n; }
FX_INLINE v32 v32_shr_each_s(v32 a, v32 n) { return (v32)((int32_t)a >> n); }
FX_INLINE v32 v32_leading_zeros(v32 a) { return (v32)__builtin_clz(a); } /* a is not 0 */

FX_INLINE v32 v32_mul(v32 a, v32 b) { return a * b; }
FX_INLINE v32 v32_mul_short(v32 a, v32 b) { return a * b; } /* cheaper; both fit an int16_t */
FX_INLINE uint64_t v32_product(v32 a, v32 b) { return (uint64_t)((int64_t)(int32_t)a * (int32_t)b); }
FX_INLINE v32 v32_mulhi_s(v32 a, v32 b) { return (v32)(v32_product(a, b) >> 32); }

/* The high half of a[0] b[0] + a[1] b[1] + a[2] b[2], signed. */
FX_INLINE v32 v32_dot3_hi(const v32 a[3], const int32_t b[3])
{
    return (v32)((v32_product(a[0], (v32)b[0]) + v32_product(a[1], (v32)b[1]) +
                  v32_product(a[2], (v32)b[2])) >> 32);
}

/* A pair is two signed halves, `low` in the low bits. Making one saturates. */
FX_INLINE v32 v32_pair(v32 low, v32 high)
{
    return v16_saturate((int32_t)low) | (v32)v16_saturate((int32_t)high) << 16;
}

FX_INLINE v32 v32_dot_pairs(v32 a, v32 b)
{
    return (v32)((int16_t)a * (int16_t)b) + (v32)(((int32_t)a >> 16) * ((int32_t)b >> 16));
}

FX_INLINE v32 v32_min_s(v32 a, v32 b) { return (int32_t)a < (int32_t)b ? a : b; }
FX_INLINE v32 v32_max_s(v32 a, v32 b) { return (int32_t)a > (int32_t)b ? a : b; }
FX_INLINE v32 v32_abs(v32 a) { return (int32_t)a < 0 ? 0 - a : a; }
FX_INLINE int32_t v32_least_s(v32 a) { return (int32_t)a; } /* of all lanes */

FX_INLINE v32 v32_less_s(v32 a, v32 b) { return (int32_t)a < (int32_t)b ? ~0u : 0; }
FX_INLINE v32 v32_equal(v32 a, v32 b) { return a == b ? ~0u : 0; }
FX_INLINE v32 v32_select(v32 mask, v32 yes, v32 no) { return mask ? yes : no; }
FX_INLINE uint32_t v32_sign_bits(v32 a) { return a >> 31; }
FX_INLINE v32 v32_mask_from_bits(uint32_t bits) { return 0 - (bits & 1); }

/* Stores the lanes that `bits` picks side by side, and returns their number. It may write a whole
 * vector. `bits` has none set beyond the lanes. */
FX_INLINE int v32_store_picked(void *p, v32 v, uint32_t bits) { v32_store(p, v); return (int)bits; }

/* clang-format on */

/* ---- Rows: each lane reads or writes 16 bytes of its own, and `fields[k]` is field k of each.
 * Offsets are in bytes, one for each lane. */

FX_INLINE void v16_gather_rows(const void *base, const uint32_t *offsets, v16 fields[8])
{
    FX_UNROLL
    for (size_t k = 0; k < 8; k++)
        fields[k] = v16_load((const char *)base + *offsets + 2 * k);
}

FX_INLINE void v32_gather_rows(const void *base, const uint32_t *offsets, v32 fields[4])
{
    FX_UNROLL
    for (size_t k = 0; k < 4; k++)
        fields[k] = v32_load((const char *)base + *offsets + 4 * k);
}

FX_INLINE void v16_load_rows(const void *rows, v16 fields[8])
{
    v16_gather_rows(rows, (const uint32_t[]){0}, fields);
}

FX_INLINE void v32_load_rows(const void *rows, v32 fields[4])
{
    v32_gather_rows(rows, (const uint32_t[]){0}, fields);
}

FX_INLINE void v16_store_rows(void *rows, const v16 fields[8])
{
    FX_UNROLL
    for (int k = 0; k < 8; k++)
        v16_store((uint16_t *)rows + k, fields[k]);
}

FX_INLINE void v32_store_rows(void *rows, const v32 fields[4])
{
    FX_UNROLL
    for (int k = 0; k < 4; k++)
        v32_store((uint32_t *)rows + k, fields[k]);
}

/* mixed[k] = top[k] * (128 - weight) + bottom[k] * weight for the first `count` (8 or 16) signed
 * bytes at each lane's offset. `weight` is in [0, 128]. All 16 bytes must be readable. */
FX_INLINE void v16_mix_rows(const int8_t *top, const int8_t *bottom, const uint32_t *offsets,
                            v16 weight, int count, v16 *mixed)
{
    top += *offsets;
    bottom += *offsets;
    FX_UNROLL
    for (int k = 0; k < count; k++)
        mixed[k] = (v16)(top[k] * 128 + (bottom[k] - top[k]) * weight);
}

#endif
