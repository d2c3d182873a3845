/* Arithmetic in lanes that several kernels share. */
#ifndef FX_RASTER_KERNELS_LANES_H
#define FX_RASTER_KERNELS_LANES_H

#include "asm/vector.h"
#include "base/fixed.h"

#define V32_ALL_BITS ((uint32_t)(((uint64_t)1 << V32_LANES) - 1))
#define V16_ALL_BITS ((uint32_t)(((uint64_t)1 << V16_LANES) - 1))

extern const uint8_t fx_counting_bytes[128]; /* 0 to 63, twice */
extern const uint32_t fx_counting_words[64];

FX_INLINE void fx_prefetch_bytes(const void *first, size_t count)
{
    for (size_t i = 0; i < count; i += 64)
        __builtin_prefetch((const void *)((uintptr_t)first + i)); /* NOLINT: it may pass the end */
}

/* A factor that the compiler must not turn into shifts and sums, which would take longer. */
FX_INLINE v16 v16_hidden_splat(int value)
{
    FX_OPAQUE_TO_COMPILER(value);
    return v16_splat(value);
}

FX_INLINE v32 v32_counting_from(int first)
{
    return v32_load(fx_counting_words + first);
}

/* The bits of the lanes below `count`, which is above 0. */
FX_INLINE uint32_t v32_bits_below(int count)
{
    return V32_ALL_BITS >> fx_max(V32_LANES - count, 0);
}

FX_INLINE int32_t v32_greatest_s(v32 a)
{
    return ~v32_least_s(~a);
}

FX_INLINE int v16_greatest_s(v16 a)
{
    return ~v16_least_s(~a);
}

FX_INLINE v16 v16_clamp_s(v16 a, int low, int high)
{
    return v16_min_s(v16_max_s(a, v16_splat(low)), v16_splat(high));
}

FX_INLINE void v16_fill(uint16_t *row, int value, int count)
{
    FX_EACH_V16(i, count)
        v16_store(row + i, v16_splat(value));
}

FX_INLINE void v32_fill(uint32_t *row, uint32_t value, int count)
{
    FX_EACH_V32(i, count)
        v32_store(row + i, v32_splat(value));
}

/* Repeats the last value to fill any vector that starts before it. */
FX_INLINE void v16_pad(uint16_t *row, int count)
{
    v16_fill(row + count, row[count - 1], V16_LANES - 1);
}

FX_INLINE void v32_pad(uint32_t *row, int count)
{
    v32_fill(row + count, row[count - 1], V16_LANES - 1);
}

/* 1/x in Q14, within 2e-4, where x is in [1/2, 1) and fills all 32 bits. */
FX_INLINE v32 v32_reciprocal_q14(v32 x_q32)
{
    v32 x = v32_shr_u(x_q32, 17);
    v32 slope = v32_shr_u(v32_mul_short(x, v32_splat(10592)), 15) - 23833;
    v32 guess_q12 = v32_shr_s(v32_mul_short(x, slope), 15) + 17377;
    v32 error_q15 = v32_shr_s((1u << 27) - v32_mul_short(x, guess_q12), 12);
    return v32_shl(guess_q12, 2) + v32_shr_s(v32_mul_short(guess_q12, error_q15), 13);
}

/* ---- Vectors of three Q15 parts */

FX_INLINE v16 v16_dot3(const v16 a[3], const v16 b[3])
{
    return v16_mul_q15(a[0], b[0]) + v16_mul_q15(a[1], b[1]) + v16_mul_q15(a[2], b[2]);
}

/* Saturates at 1. The unsigned sums read the wrapped square of -1 rightly. */
FX_INLINE v16 v16_length_squared(const v16 a[3])
{
    v16 sum = v16_add_sat_u(v16_mul_q15(a[0], a[0]), v16_mul_q15(a[1], a[1]));
    return v16_min_u(v16_add_sat_u(sum, v16_mul_q15(a[2], a[2])), v16_splat(32767));
}

FX_INLINE void v16_turn(const int16_t m_q15[3][3], const v16 in[3], v16 out[3])
{
    FX_UNROLL
    for (int r = 0; r < 3; r++) {
        const v16 row[3] = {v16_splat(m_q15[r][0]), v16_splat(m_q15[r][1]), v16_splat(m_q15[r][2])};
        out[r] = v16_dot3(row, in);
    }
}

/* sqrt(1/8) / sqrt(x), within 0.05%, for x in [1/4, 1): a quadratic, then a step of Newton's. */
FX_INLINE v16 v16_inverse_root(v16 x)
{
    v16 slope = v16_splat(38067) - v16_mul_q15(x, v16_splat(18986));
    v16 guess = v16_splat(30945) - v16_mulhi_u(x + x, slope);
    v16 twice = guess + guess;
    v16 error = v16_splat(16398) - v16_mulhi_u(v16_mulhi_u(x + x, twice) * 2, twice);
    return guess + v16_mul_q15(guess, error);
}

/* sqrt(1/2) / sqrt(x), within 0.05%, for x between 1/2 and 1 and at neither. */
FX_INLINE v16 v16_inverse_root_of_long(v16 x)
{
    v16 gap = v16_mul(x, v16_hidden_splat(-4)); /* twice 1 - x, in Q16 */
    v16 sum = v16_splat(699) + v16_mulhi_u(gap, v16_splat(2771));
    return v16_splat(23160) + v16_mulhi_u(gap, v16_splat(6124) + v16_mulhi_u(gap, sum));
}

/* The lanes of a vector that are too short for v16_inverse_root, given its squared length. */
FX_INLINE v16 v16_is_short(v16 length_squared)
{
    return v16_less_s(length_squared, v16_splat(8192));
}

/* Doubles the short lanes until none is left, multiplying their `gain` by 4 each time. */
FX_INLINE v16 v16_lengthen(v16 v[3], v16 length_squared, v16 *gain)
{
    v16 is_short = v16_is_short(length_squared);
    for (int round = 0; round < 14 && v16_any(is_short); round++) {
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v[k] += v[k] & is_short;
        *gain = v16_select(is_short, v16_shl(v16_min_u(*gain, v16_splat(4096)), 2), *gain);
        length_squared = v16_length_squared(v);
        is_short = v16_is_short(length_squared);
    }
    return length_squared;
}

/* Scales a vector by twice `factor`. */
FX_INLINE void v16_scale_twice(v16 v[3], v16 factor)
{
    v16 rest = (v16)(factor + factor) ^ v16_splat(0x8000);
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        v[k] += v16_mul_q15(v[k], rest);
}

/* Gives a vector shorter than 1 the length sqrt(1/2). It is quickest from 1/2 up. */
FX_INLINE void v16_normalize(v16 v[3])
{
    v16 length_squared = v16_length_squared(v), gain = v16_splat(1);
    if (FX_RARELY(v16_any(v16_is_short(length_squared))))
        length_squared = v16_lengthen(v, length_squared, &gain);
    v16_scale_twice(v, v16_inverse_root(length_squared));
}

/* a * b * gain / 2^16, saturating, with none of the product's low bits lost. */
FX_INLINE v16 v16_mulhi_gain(v16 a, v16 b, v16 gain)
{
    v16 high = v16_mulhi_u(a, b);
    v16 fits = v16_equal(v16_mulhi_u(high, gain), v16_splat(0));
    return v16_add_sat_u(v16_mul(high, gain), v16_mulhi_u(v16_mul(a, b), gain)) | (v16)~fits;
}

#endif
