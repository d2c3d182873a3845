/* Arithmetic that needs only 32-bit words and their full products, for the coarse stages. */
#ifndef FX_RASTER_WORDS_H
#define FX_RASTER_WORDS_H

#include "base/fixed.h"

/* 1 / sqrt(i / 64) in Q14, for i from 16 to 64. */
extern const uint16_t fx_inverse_roots_q14[49];

/* The bits of a byte from bit i - 64 up. */
extern const uint32_t fx_bits_from[129];

/* a b / 2^shift, rounded down. It wraps. */
FX_INLINE int32_t fx_mul_shr(int32_t a, int32_t b, int shift)
{
    return (int32_t)((int64_t)a * b >> shift);
}

FX_INLINE int32_t fx_abs(int32_t x)
{
    return x < 0 ? -x : x;
}

/* x within +-limit. */
FX_INLINE int32_t fx_narrow(int64_t x, int32_t limit)
{
    return (int32_t)x == x ? fx_clamp((int32_t)x, -limit, limit) : x < 0 ? -limit : limit;
}

/* 2^48 / x within 1 part in 30,000, for an x whose top bit is set. */
FX_INLINE uint32_t fx_rough_reciprocal(uint32_t x)
{
    return UINT32_MAX / (x >> 16);
}

/* 2^61 / x, within 1 part in 2^27: a step of Newton's more. */
FX_INLINE int32_t fx_reciprocal(uint32_t x)
{
    const uint32_t guess = fx_rough_reciprocal(x);
    const int32_t error = (int32_t)((fx_power2(48) - (int64_t)((uint64_t)x * guess)) >> 18);
    return (int32_t)(guess << 13) + fx_mul_shr((int32_t)guess, error, 17);
}

/* Of x = scaled / 4^half, the inverse root is inverse_q14 2^(half - 30), within 0.05%. */
typedef struct fx_root {
    uint32_t scaled;
    int32_t inverse_q14;
    int half;
} fx_root;

FX_INLINE fx_root fx_find_root(uint32_t x)
{
    const int half = (32 - fx_bit_length(x | 1)) >> 1;
    const uint32_t scaled = (x | 1) << 2 * half;
    const uint16_t *entry = fx_inverse_roots_q14 + ((scaled >> 26) - 16);
    const int32_t along = (int32_t)(scaled >> 18 & 255);
    return (fx_root){scaled, entry[0] - ((entry[0] - entry[1]) * along >> 8), half};
}

/* The root of the number itself, times 2^bits, where bits is at most 14. */
FX_INLINE int32_t fx_root_of(fx_root root, int bits)
{
    return (int32_t)((root.scaled >> 16) * (uint32_t)root.inverse_q14 >> (14 - bits + root.half));
}

FX_INLINE int32_t fx_dot_q14(const int32_t a[3], const int32_t b[3])
{
    return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) >> 14;
}

/* A vector's length, and 2^30 over it as inverse_q14 / 2^shift. */
typedef struct fx_length {
    int32_t length, inverse_q14;
    int shift;
} fx_length;

/* Leaves a direction in Q14. Each part is within +-2^30. */
FX_INLINE fx_length fx_make_unit(int32_t v[3])
{
    const uint32_t size =
        (uint32_t)((v[0] ^ v[0] >> 31) | (v[1] ^ v[1] >> 31) | (v[2] ^ v[2] >> 31));
    const int down = fx_bit_length(size | 1 << 14) - 15;
    const int32_t x = v[0] >> down, y = v[1] >> down, z = v[2] >> down;
    const fx_root root = fx_find_root((uint32_t)(x * x) + (uint32_t)(y * y) + (uint32_t)(z * z));
    const int shift = 16 - root.half;
    v[0] = x * root.inverse_q14 >> shift;
    v[1] = y * root.inverse_q14 >> shift;
    v[2] = z * root.inverse_q14 >> shift;
    return (fx_length){fx_root_of(root, 0) << down, root.inverse_q14, down - root.half};
}

/* log2(x) in Q12, within 0.008, for x above 0. */
FX_INLINE int32_t fx_log2_q12(uint32_t x)
{
    const int length = fx_bit_length(x);
    const int32_t t = (int32_t)(x << (32 - length) >> 19) - 4096;
    return (length - 1) * 4096 + t + (t * (4096 - t) * 89 >> 20);
}

/* 2^x in Q15, within 0.3%, for x in Q12 and below 15. */
FX_INLINE int32_t fx_exp2_q15(int32_t x_q12)
{
    const int32_t t = x_q12 & 4095, down = 14 - (x_q12 >> 12);
    const int32_t power = 32768 + (t * (10757 + (t * 5627 >> 12)) >> 11);
    return down > 31 ? 0 : power << 14 >> down;
}

#endif
