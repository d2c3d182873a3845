/* glibc's double trigonometry for PowerPC sets the rounding mode with mffscrni, which an older CPU
 * takes as mffs but qemu 7.2 refuses. The tests and the viewer's camera want these functions, so
 * under it they come from the long double ones. */
#include <math.h>

#ifdef __powerpc__
#define THROUGH_LONG_DOUBLE(name)                                                                  \
    double name(double x)                                                                          \
    {                                                                                              \
        volatile long double wide = x; /* or the compiler would call the double function again */  \
        return (double)name##l(wide);                                                              \
    }

THROUGH_LONG_DOUBLE(sin)
THROUGH_LONG_DOUBLE(cos)
THROUGH_LONG_DOUBLE(tan)
THROUGH_LONG_DOUBLE(atan)

double atan2(double y, double x)
{
    volatile long double wide = y;
    return (double)atan2l(wide, x);
}

void sincos(double x, double *sine, double *cosine);
__attribute__((optimize("O0"))) void sincos(double x, double *sine, double *cosine)
{
    *sine = sin(x);
    *cosine = cos(x);
}
#endif
