/* The least, the greatest, and keeping a number between two others. */
#ifndef APP_NUMBERS_H
#define APP_NUMBERS_H

#include <math.h>

static inline int min_int(int a, int b)
{
    return a < b ? a : b;
}

static inline int max_int(int a, int b)
{
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high)
{
    return max_int(low, min_int(value, high));
}

static inline double clamp_real(double value, double low, double high)
{
    return fmax(low, fmin(value, high));
}

#endif
