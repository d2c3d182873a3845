/* A cubic, and seeded noise, for work per object. */
#ifndef FX_BASE_CURVES_H
#define FX_BASE_CURVES_H

#include "base/real.h"

/* Goes from 0 to `change` as t goes from 0 to 1, with the given slopes at its ends. */
static inline double fx_hermite(double change, double start_slope, double end_slope, double t)
{
    return t * (t * (3 - 2 * t) * change + (1 - t) * ((1 - t) * start_slope - t * end_slope));
}

/* A new seed, unrelated to that of any other pair. */
static inline uint32_t fx_mix_seed(uint32_t seed, uint32_t index)
{
    uint32_t x = seed * 0x9e3779b1u + 0x7f4a7c15u;
    x = (x ^ x >> 15) * 0x85ebca6bu + index;
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

/* Evenly spread over [-1, 1). */
static inline double fx_random_signed(uint32_t seed, uint32_t index)
{
    return fx_mix_seed(seed, index) * 0x1p-31 - 1;
}

/* Within [-1, 1], passing smoothly through a new random value at each whole x. */
static inline double fx_smooth_noise(uint32_t seed, double x)
{
    double cell = floor(x);
    uint32_t index = (uint32_t)fx_round_within(fmod(cell, 0x1p30), INT32_MIN, INT32_MAX);
    double from = fx_random_signed(seed, index), to = fx_random_signed(seed, index + 1);
    return from + fx_hermite(to - from, 0, 0, x - cell);
}

#endif
