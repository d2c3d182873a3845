#include "base/real.h"

#define LN2 0.69314718055994530942

/* x + x^3/3 + x^5/5 + ... if `step` is x^2, and the alternating series if it is -x^2. */
static double odd_series(double x, double step)
{
    double sum = 0;
    for (int n = 21; n >= 1; n -= 2)
        sum = sum * step + 1.0 / n;
    return sum * x;
}

static double sin_of_turns(double turns)
{
    double t = turns - floor(turns + 0.5);
    if (fabs(t) > 0.25)
        t = (t < 0 ? -0.5 : 0.5) - t;
    double x = t * (2 * FX_PI), square = x * x, sum = 1;
#pragma GCC unroll 9
    for (int n = 19; n >= 3; n -= 2)
        sum = 1 - sum * square * (1.0 / (n * (n - 1)));
    return sum * x;
}

double fx_sin(double radians)
{
    return sin_of_turns(radians * (0.5 / FX_PI));
}

double fx_cos(double radians)
{
    return sin_of_turns(radians * (0.5 / FX_PI) + 0.25);
}

double fx_atan2(double y, double x)
{
    double across = fabs(x), up = fabs(y);
    if (across == 0 && up == 0)
        return 0;
    double t = up > across ? across / up : up / across;
    for (int i = 0; i < 2; i++) /* halve the angle twice, so that the series is short */
        t /= 1 + sqrt(1 + t * t);
    double angle = 4 * odd_series(t, -t * t);
    if (up > across)
        angle = FX_PI / 2 - angle;
    if (x < 0)
        angle = FX_PI - angle;
    return y < 0 ? -angle : angle;
}

double fx_exp2(double x)
{
    x = fx_clamp_real(x, -1000, 1000);
    double whole = floor(x + 0.5), rest = (x - whole) * LN2, sum = 1;
#pragma GCC unroll 12
    for (int n = 12; n >= 1; n--)
        sum = 1 + sum * rest * (1.0 / n);
    return ldexp(sum, (int)whole);
}

double fx_log2(double x)
{
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071) {
        mantissa *= 2;
        exponent--;
    }
    double t = (mantissa - 1) / (mantissa + 1);
    return exponent + odd_series(t, t * t) * (2 / LN2);
}
