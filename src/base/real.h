/* Floating point for loading and for work per object, with the same bits on every CPU.
 * Include cglm only through this header. Of libm, only the exactly rounded functions may affect a
 * frame: sqrt, floor, ceil, fabs, fmod, ldexp, frexp. The others have stand-ins here, and the cglm
 * calls that use them (slerp, rotations by an angle, projections) are not to be used. */
#ifndef FX_BASE_REAL_H
#define FX_BASE_REAL_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* cglm's SIMD paths round differently from its plain C. */
#undef __SSE__
#undef __SSE2__
#undef __SSE3__
#undef __SSE4_1__
#undef __SSE4_2__
#undef __AVX__
#undef __ARM_NEON
#undef __ARM_NEON_FP
#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

#define FX_PI 3.14159265358979323846

/* Each is within 1e-14 of the true value, relative to the larger of it and 1. */
double fx_sin(double radians);
double fx_cos(double radians);
double fx_atan2(double y, double x);
double fx_exp2(double x);
double fx_log2(double x); /* x > 0 */

static inline double fx_tan(double radians)
{
    return fx_sin(radians) / fx_cos(radians);
}

static inline double fx_exp(double x)
{
    return fx_exp2(x * 1.4426950408889634);
}

static inline double fx_pow(double x, double power) /* x >= 0, power > 0 */
{
    return x > 0 ? fx_exp2(power * fx_log2(x)) : 0;
}

/* NaN gives `low`. */
static inline double fx_clamp_real(double x, double low, double high)
{
    return x > low ? (x < high ? x : high) : low;
}

static inline double fx_min_real(double a, double b)
{
    return a < b ? a : b;
}

static inline double fx_max_real(double a, double b)
{
    return a > b ? a : b;
}

/* The nearest integer within [low, high]. A plain cast out of range differs from CPU to CPU. */
static inline int32_t fx_round_within(double x, int32_t low, int32_t high)
{
    double within = fx_clamp_real(x, low, high);
    return (int32_t)(within + copysign(0.5, within));
}

#endif
