/* Waves, noise and quotients in 16-bit lanes. A phase is in Q16 turns, and wraps. */
#ifndef FX_RASTER_KERNELS_WAVES_H
#define FX_RASTER_KERNELS_WAVES_H

#include "raster/kernels/encode.h"

FX_INLINE v16 v16_magnitude(v16 a)
{
    return v16_max_s(a, v16_sub_sat_s(v16_splat(0), a));
}

FX_INLINE v16 v16_with_sign_of(v16 magnitude, v16 a)
{
    v16 is_negative = v16_shr_s(a, 15);
    return (v16)(magnitude ^ is_negative) - is_negative;
}

/* Nearly the sine, in Q13: two parabolas. */
FX_INLINE v16 v16_wave(v16 phase)
{
    return v16_mul_q15(phase, v16_splat(32767) - v16_magnitude(phase));
}

/* Three waves that each bend the next. It needs no table, so it costs no gather. */
FX_INLINE v16 v16_tangle(v16 a, v16 b, v16 c)
{
    v16 first = v16_wave(a + v16_wave(b)), second = v16_wave(b + v16_wave(c));
    return first + second + v16_wave(c + first);
}

/* Smooth noise of three phases in Q14, mostly within +-2/3 and always within +-1. */
FX_INLINE v16 v16_noise(v16 a, v16 b, v16 c)
{
    v16 broad = v16_tangle(a, b, c), p = a + a - b, q = b + b + c, r = c + c + a;
    v16 middle = v16_tangle(p + broad, q, r);
    v16 fine = v16_wave(p + q + q + middle) + v16_wave(r + r - p - p - q + broad);
    v16 sum = v16_shr_s(broad, 1) + v16_shr_s(middle, 2) + v16_shr_s(fine, 3);
    return v16_clamp_s(sum, -16383, 16383);
}

/* a * factor / 2^15, wrapping, for a factor of any size. */
FX_INLINE v16 v16_mul_wide(v16 a, int64_t factor_q15)
{
    return v16_mul(a, v16_splat((int)(factor_q15 >> 15 & 0xffff))) +
           v16_mul_q15(a, v16_splat((int)(factor_q15 & 32767)));
}

/* 1/x in Q13, for x in [1/4, 1) in Q15. */
FX_INLINE v16 v16_reciprocal_q13(v16 x)
{
    v16 twice = v16_shl(v16_inverse_root(x), 1);
    return v16_mulhi_u(twice, twice);
}

/* a / b in Q15, held to 1. Neither is negative. */
FX_INLINE v16 v16_share(v16 a, v16 b)
{
    b = v16_max_s(b, v16_splat(32));
    a = v16_min_s(a, b);
    FX_UNROLL
    for (int shift = 4; shift; shift -= 2) {
        FX_UNROLL
        for (int round = 0; round < shift / 2; round++) {
            v16 is_small = v16_less_s(b, v16_splat(32768 >> shift));
            a = v16_select(is_small, v16_shl(a, shift), a);
            b = v16_select(is_small, v16_shl(b, shift), b);
        }
    }
    v16 share_q13 = v16_mulhi_u(a + a, v16_reciprocal_q13(b));
    return v16_shl(v16_min_u(share_q13, v16_splat(8191)), 2);
}

/* From 0 to nearly 1 in Q15 as x goes from 0 to `width`, which is at least 1. */
FX_INLINE v16 v16_ramp(v16 x, int width)
{
    int up = 16 - fx_bit_length((uint32_t)width);
    v16 within = v16_shl(v16_clamp_s(x, 0, width), up);
    return v16_mulhi_u(within, v16_splat(INT32_MAX / (width << up)));
}

#endif
