/* The square root that takes linear light to shaded colour.
 *
 * It is a quadratic spline, written as a sum of parabolas that each level off at a knot. So it
 * needs no table and no normalising, its terms run side by side, and it never steps backwards by
 * more than its rounding. */
#ifndef FX_RASTER_KERNELS_ENCODE_H
#define FX_RASTER_KERNELS_ENCODE_H

#include "raster/finish.h"
#include "raster/kernels/lanes.h"

/* How far below its top a parabola is: ((knot - x) * steepness)^2 / 2^16, or 0 past the knot. */
FX_INLINE v16 v16_below_top(v16 x, int knot, int steepness)
{
    v16 left = v16_mul(v16_sub_sat_u(v16_splat(knot), x),
                       steepness == 2 ? v16_splat(2) : v16_hidden_splat(steepness));
    return v16_mulhi_u(left, left);
}

#define FX_PARABOLA_TOP(knot, steepness) ((knot) * (steepness) * (knot) * (steepness) >> 16)

/* For up to three x in [0, 1), in Q16: within 0.6 of an 8-bit level from level 4 up, and within 1.1
 * below that. */
FX_INLINE void v16_encode_all(v16 *x, int count)
{
    enum {
        WIDE_KNOT = 24628,
        WIDE_WEIGHT = 38138,
        TOPS = FX_PARABOLA_TOP(27, 251) + FX_PARABOLA_TOP(372, 24) + FX_PARABOLA_TOP(1969, 6) +
               FX_PARABOLA_TOP(7770, 2) + ((WIDE_KNOT * WIDE_WEIGHT >> 16) * WIDE_KNOT >> 16),
    };
    v16 sums[3], darkest = x[0];
    FX_UNROLL
    for (int c = 0; c < count; c++) {
        v16 wide = v16_sub_sat_u(v16_splat(WIDE_KNOT), x[c]);
        sums[c] = v16_splat(TOPS) - v16_mulhi_u(v16_mulhi_u(wide, v16_splat(WIDE_WEIGHT)), wide);
        sums[c] += v16_mulhi_u(x[c], v16_splat(42010) - v16_mulhi_u(x[c], v16_splat(10415)));
        sums[c] -= v16_below_top(x[c], 7770, 2) + v16_below_top(x[c], 1969, 6);
        darkest = c ? v16_min_u(darkest, x[c]) : darkest;
    }
    if (v16_any(v16_equal(v16_sub_sat_u(darkest, v16_splat(372)), v16_splat(0)))) {
        FX_UNROLL
        for (int c = 0; c < count; c++)
            sums[c] -= v16_below_top(x[c], 372, 24) + v16_below_top(x[c], 27, 251);
    }
    FX_UNROLL
    for (int c = 0; c < count; c++)
        x[c] = v16_mulhi_u(sums[c], v16_splat(FX_WHITE * 65536 / 44700 + 1));
}

FX_INLINE v16 v16_encode(v16 x_q16)
{
    v16_encode_all(&x_q16, 1);
    return x_q16;
}

/* What to add to FX_WHITE for light of 1 + x, with x in [0, 15]: within 2% of the total. */
FX_INLINE v16 v16_encode_excess(v16 x_q12)
{
    enum { KNOT = 9500, WEIGHT = 42953 };
    v16 left = v16_sub_sat_u(v16_splat(KNOT), x_q12);
    v16 sum = v16_splat((KNOT * WEIGHT >> 16) * KNOT >> 16) -
              v16_mulhi_u(v16_mulhi_u(left, v16_splat(WEIGHT)), left);
    return sum + v16_mulhi_u(x_q12, v16_splat(17911) - v16_mulhi_u(x_q12, v16_splat(6512)));
}

/* The root of a^2 + b^2 within 0.4%: the longest of its shadows on five lines. */
FX_INLINE v16 v16_hypotenuse(v16 a, v16 b)
{
    static const uint16_t lines_q16[4][2] = {
        {64663, 11402}, {61701, 22457}, {56864, 32830}, {50299, 42206}};
    v16 longer = v16_max_s(a, b), shorter = v16_min_s(a, b), longest = longer;
    FX_UNROLL
    for (int k = 0; k < 4; k++)
        longest = v16_max_s(longest, v16_mulhi_u(longer, v16_splat(lines_q16[k][0])) +
                                         v16_mulhi_u(shorter, v16_splat(lines_q16[k][1])));
    return longest;
}

#endif
