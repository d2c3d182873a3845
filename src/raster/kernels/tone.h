/* The filmic tone map, and the last step from a tile's colour to a pixel.
 *
 * The curve acts on the greatest of a pixel's three channels. Up to the knee it changes nothing.
 * From there the peak bends towards white, and the other two channels keep their gaps below it in
 * proportion, so the hue stays. The gaps narrow faster than the peak falls behind, so a highlight
 * pales as it brightens. Both are sums of powers of one falling line: no table, no division. */
#ifndef FX_RASTER_KERNELS_TONE_H
#define FX_RASTER_KERNELS_TONE_H

#include "raster/kernels/lanes.h"
#include "raster/probe.h"

enum {
    FX_TONE_KNEE = FX_WHITE * 85 / 100,
    FX_TONE_REACH = 13107, /* past the knee, to where the curve is level: 2^16 / 5 */
    /* Set in the red of a pixel that shows a background brighter than the knee. The curve would
     * dim it, so it is clamped instead, with whatever is blended over it. */
    FX_TONE_SPARED = 0x8000,
};

typedef enum fx_tone_mode {
    FX_TONE_CLAMP,
    FX_TONE_CURVE,
    FX_TONE_CURVE_UNLESS_SPARED
} fx_tone_mode;

FX_INLINE fx_tone_mode fx_tone_mode_of(const fx_frame *frame)
{
    uint32_t rgb = frame->background;
    const int32_t levels[3] = {rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255};
    return !frame->post.is_filmic                ? FX_TONE_CLAMP
           : fx_max3(levels) * 16 > FX_TONE_KNEE ? FX_TONE_CURVE_UNLESS_SPARED
                                                 : FX_TONE_CURVE;
}

FX_INLINE v16 v16_peak(const v16 color[3])
{
    return v16_max_s(color[0], v16_max_s(color[1], color[2]));
}

FX_INLINE v16 v16_square(v16 x_q16)
{
    return v16_mulhi_u(x_q16, x_q16);
}

FX_INLINE v16 v16_times(v16 x, int factor_q16)
{
    return v16_mulhi_u(x, v16_splat(factor_q16));
}

/* Below the knee every term rounds to nothing, so skipping a dim vector changes no bit. */
FX_INLINE void v16_roll_off(v16 color[3], v16 peak)
{
    enum { SHOULDER = FX_WHITE - FX_TONE_KNEE, STEEP = SHOULDER * 56 / 100 };
    v16 excess = v16_sub_sat_u(peak, v16_splat(FX_TONE_KNEE));
    v16 line = ~v16_mul(v16_min_s(excess, v16_splat(FX_TONE_REACH)), v16_splat(5));
    v16 power2 = v16_square(line), power8 = v16_square(v16_square(power2));
    v16 power32 = v16_square(v16_square(power8));
    v16 top = peak - excess + v16_times(~power32, STEEP) + v16_times(~power8, SHOULDER - STEEP + 2);
    v16 narrowing = v16_times(~power2, 38011) - v16_times(~power32, 10355);
    narrowing += v16_times(~power8, 31982) + v16_splat(4);
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        v16 gap = peak - color[c];
        color[c] = v16_sub_sat_u(top + v16_mulhi_u(gap, narrowing), gap);
    }
}

/* Leaves each channel in [0, FX_WHITE]. `is_spared` is a mask. */
FX_INLINE void v16_tone_map(v16 color[3], fx_tone_mode mode, v16 is_spared)
{
    if (mode != FX_TONE_CLAMP) {
        v16 peak = v16_peak(color), before[3] = {color[0], color[1], color[2]};
        if (!v16_any(v16_less_s(v16_splat(FX_TONE_KNEE), peak)))
            return;
        v16_roll_off(color, peak);
        if (mode == FX_TONE_CURVE)
            return;
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            color[c] = v16_select(is_spared, before[c], color[c]);
    }
    FX_UNROLL
    for (int c = 0; c < 3; c++)
        color[c] = v16_min_s(color[c], v16_splat(FX_WHITE));
}

/* Takes FX_TONE_SPARED out of a colour, as a mask. */
FX_INLINE v16 v16_take_spared(v16 color[3], fx_tone_mode mode)
{
    if (mode != FX_TONE_CURVE_UNLESS_SPARED)
        return v16_splat(0);
    v16 is_spared = v16_shr_s(color[0], 15);
    color[0] &= FX_TONE_SPARED - 1;
    return is_spared;
}

/* The probe that watches a pixel of this tile, if any does. */
FX_INLINE fx_probe *fx_post_probe(const fx_frame *frame, int left, int top)
{
    fx_probe *probe = frame->passes[frame->pass_count - 1].view.probe;
    return FX_RARELY(probe) && probe->developed && (probe->pixel[0] & -FX_TILE) == left &&
                   (probe->pixel[1] & -FX_TILE) == top
               ? probe
               : NULL;
}

/* Tells it of the first lane. */
FX_INLINE void v16_tell_post(fx_probe *probe, const char *stage, const v16 color[3], int dither)
{
    uint16_t lanes[3][V16_LANES];
    for (int c = 0; c < 3; c++)
        v16_store(lanes[c], color[c]);
    probe->developed(probe, stage, (const uint16_t[]){lanes[0][0], lanes[1][0], lanes[2][0]},
                     (uint16_t)dither);
}

/* A tone-mapped channel is 16 times its level, and the dither is below 16. */
FX_INLINE void v16_store_pixels(uint32_t *pixels, const v16 color[3], v16 dither)
{
    v16 green_blue =
        (v16)(v16_shl(color[1] + dither, 4) & 0xff00) | v16_shr_u(color[2] + dither, 4);
    v16_store_pairs(pixels, green_blue, v16_shr_u(color[0] + dither, 4) | 0xff00);
}

/* The same pixels in RGB565, as fx_copy_picture would leave them. `dither_565` is below 8. */
FX_INLINE v16 v16_narrow_pixels(const v16 color[3], v16 dither, v16 dither_565)
{
    const v16 red = color[0] + dither, green = color[1] + dither, blue = color[2] + dither;
    return (v16_shl(v16_shr_u(red, 4) - v16_shr_u(red, 9) + dither_565, 8) & 0xf800) |
           (v16_shl(v16_shr_u(green, 4) - v16_shr_u(green, 10) + v16_shr_u(dither_565, 1), 3) &
            0x07e0) |
           v16_shr_u(v16_shr_u(blue, 4) - v16_shr_u(blue, 9) + dither_565, 3);
}

#endif
