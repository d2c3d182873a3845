/* Integer arithmetic for the pipeline's work per triangle, patch and batch.
 * A name that ends in _qN holds a real number times 2^N. */
#ifndef FX_BASE_FIXED_H
#define FX_BASE_FIXED_H

#include "asm/bits.h"

/* clang-format off */
FX_INLINE int32_t fx_min(int32_t a, int32_t b) { return a < b ? a : b; }
FX_INLINE int32_t fx_max(int32_t a, int32_t b) { return a > b ? a : b; }
FX_INLINE int32_t fx_min3(const int32_t v[3]) { return fx_min(v[0], fx_min(v[1], v[2])); }
FX_INLINE int32_t fx_max3(const int32_t v[3]) { return fx_max(v[0], fx_max(v[1], v[2])); }
FX_INLINE int32_t fx_clamp(int32_t x, int32_t low, int32_t high) { return fx_min(fx_max(x, low), high); }
FX_INLINE int64_t fx_min64(int64_t a, int64_t b) { return a < b ? a : b; }
FX_INLINE int64_t fx_max64(int64_t a, int64_t b) { return a > b ? a : b; }
FX_INLINE int64_t fx_abs64(int64_t x) { return x < 0 ? -x : x; }
FX_INLINE int64_t fx_power2(int n) { return (int64_t)1 << n; }

/* Within [-2^bits, 2^bits]. */
FX_INLINE int64_t fx_limit64(int64_t x, int bits) { return fx_min64(fx_max64(x, -fx_power2(bits)), fx_power2(bits)); }

/* These wrap, where C's own operators would be undefined. */
FX_INLINE int64_t fx_shl64(int64_t x, int n) { return (int64_t)((uint64_t)x << n); }
FX_INLINE int64_t fx_mul_wrapping(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * (uint64_t)b); }
FX_INLINE int64_t fx_dot2_wrapping(int64_t a, int64_t x, int64_t b, int64_t y)
{
    return (int64_t)((uint64_t)a * (uint64_t)x + (uint64_t)b * (uint64_t)y);
}

/* x times 2^n, rounded down, for n in [-63, 63]. */
FX_INLINE int64_t fx_scale64(int64_t x, int n) { return n >= 0 ? fx_shl64(x, n) : x >> -n; }
FX_INLINE int64_t fx_shr_round64(int64_t x, int n) { return ((x >> (n - 1)) + 1) >> 1; } /* n > 0 */
/* clang-format on */

/* log2(x) in Q8, within 0.015, for x > 0. */
FX_INLINE int32_t fx_log2_q8(uint64_t x)
{
    int length = fx_bit_length64(x);
    int32_t fraction = (int32_t)(x << (64 - length) >> 55) - 256;
    return (length - 1) * 256 + fraction + ((fraction * (256 - fraction) * 88 + 65535) >> 16);
}

/* The square root, never below the truth, and above it by at most 3 parts in 100,000 and 1:
 * a cubic, then a step of Heron's. */
FX_INLINE uint32_t fx_root_above(uint64_t x)
{
    int half = (fx_bit_length64(x | 1) + 1) / 2;
    uint64_t scaled = x << (64 - 2 * half);
    int32_t t = (int32_t)(scaled >> 49); /* Q15, in [1/4, 1) */
    uint64_t guess =
        (uint64_t)(7228 + (t * (43215 + (t * (-26861 + (t * 9236 >> 15)) >> 15)) >> 15)) << 17;
    uint64_t root = ((guess + scaled / guess + 1) >> (33 - half)) + 1;
    return root < UINT32_MAX ? (uint32_t)root : UINT32_MAX;
}

/* The length of a vector, likewise. Each part is within +-2^60. */
FX_INLINE int64_t fx_length_above(int64_t x, int64_t y, int64_t z)
{
    x = fx_abs64(x), y = fx_abs64(y), z = fx_abs64(z);
    int shift = fx_max(fx_bit_length64((uint64_t)(x | y | z | 1)) - 30, 0);
    x >>= shift, y >>= shift, z >>= shift;
    return (int64_t)fx_root_above((uint64_t)(x * x + y * y + z * z)) << shift;
}

/* Of 0xRRGGBB; channel 0 is red. */
FX_INLINE int fx_channel_of(uint32_t rgb, int channel)
{
    return (int)(rgb >> (16 - 8 * channel) & 255);
}

#endif
