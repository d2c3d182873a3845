/* From a block's depths to places in the world. */
#ifndef FX_RASTER_KERNELS_RAYS_H
#define FX_RASTER_KERNELS_RAYS_H

#include "raster/kernels/tile_pass.h"

/* The first of 8x8 pixels, which are 2^spread apart. */
typedef struct fx_corner_pixel {
    int x, y, spread;
} fx_corner_pixel;

FX_INLINE fx_corner_pixel fx_block_corner(const fx_tile *tile, uint32_t block)
{
    return (fx_corner_pixel){fx_block_x(tile, block), fx_block_y(tile, block), 0};
}

FX_INLINE v32 v32_incline_start(const fx_incline *incline, fx_corner_pixel at)
{
    return v32_splat(incline->at + incline->dx * (uint32_t)at.x + incline->dy * (uint32_t)at.y);
}

FX_INLINE v32 v32_incline_steps(const fx_incline *incline, fx_corner_pixel at, int i)
{
    return v32_shl(v32_load(incline->in_block + i), at.spread);
}

FX_INLINE v32 v32_clamp_within(v32 a, int32_t low, int32_t high)
{
    return v32_min_s(v32_max_s(a, v32_splat((uint32_t)low)), v32_splat((uint32_t)high));
}

FX_INLINE void fx_find_z(const fx_rays *rays, const uint32_t *depths, uint32_t z[64])
{
    const int shift = rays->z_shift;
    if (rays->is_parallel) {
        FX_EACH_V32(i, 64) {
            v32 depth = v32_clamp_within(v32_load(depths + i), 0, FX_NEAREST_DEPTH);
            v32_store(z + i, v32_shr_u(FX_NEAREST_DEPTH - depth, shift) + (uint32_t)rays->z_offset);
        }
        return;
    }
    FX_EACH_V32(i, 64) {
        v32 depth = v32_load(depths + i) | 1, zeros = v32_leading_zeros(depth);
        v32 reciprocal = v32_shl(v32_reciprocal_q14(v32_shl_each(depth, zeros)), 15);
        v32_store(z + i,
                  v32_shr_each_s(reciprocal, v32_clamp_within((uint32_t)shift - zeros, 0, 31)));
    }
}

FX_INLINE void fx_find_plane_depths(const fx_depth_plane *plane, fx_corner_pixel at,
                                    uint32_t depths[64])
{
    int64_t first = plane->at + plane->dx * at.x + plane->dy * at.y;
    if (FX_RARELY(plane->is_steep || at.spread)) {
        const int64_t dx = fx_shl64(plane->dx, at.spread), dy = fx_shl64(plane->dy, at.spread);
        for (int i = 0; i < 64; i++)
            depths[i] = (uint32_t)fx_min64(fx_max64(first + dx * (i % 8) + dy * (i / 8), 0),
                                           FX_NEAREST_DEPTH);
        return;
    }
    const v32 start = v32_splat((uint32_t)fx_min64(fx_max64(first, -(1 << 29)), 3 << 29));
    FX_EACH_V32(i, 64)
        v32_store(depths + i, v32_clamp_within(start + v32_load(plane->rise.in_block + i), 0,
                                               FX_NEAREST_DEPTH));
}

/* The reading wraps, as a texture coordinate may, or else is held near +-2^29. */
FX_INLINE void fx_read_gauge(const fx_gauge *gauge, fx_corner_pixel at, const uint32_t z[64],
                             bool wraps, uint32_t out[64])
{
    const v32 origin = v32_incline_start(&gauge->origin, at),
              slope = v32_incline_start(&gauge->slope, at);
    const int shift = gauge->shift, most = 1 << 29 >> shift;
    FX_EACH_V32(i, 64) {
        v32 rise = v32_mulhi_s(v32_load(z + i), slope + v32_incline_steps(&gauge->slope, at, i));
        rise = v32_shl(wraps ? rise : v32_clamp_within(rise, -most, most), shift);
        v32_store(out + i, origin + v32_incline_steps(&gauge->origin, at, i) + rise);
    }
}

/* The pixels whose value is below `limit`. */
FX_INLINE uint64_t fx_pixels_below(const uint32_t values[64], int32_t limit)
{
    uint64_t bits = 0;
    FX_UNROLL
    FX_EACH_V32(i, 64)
        bits |=
            (uint64_t)v32_sign_bits(v32_less_s(v32_load(values + i), v32_splat((uint32_t)limit)))
            << i;
    return bits;
}

/* log2(x) in Q12, within 0.002, for x in [1, 2^31). */
FX_INLINE v32 v32_log2_q12(v32 x)
{
    v32 zeros = v32_leading_zeros(x), t = v32_shr_u(v32_shl_each(x, zeros), 17) & 0x3fff;
    v32 slope = 9586 - v32_shr_u(v32_mul_short(t, v32_splat(2636)), 14);
    slope = 23334 - v32_shr_u(v32_mul_short(t, slope), 14);
    return v32_shl(31 - zeros, 12) + v32_shr_u(v32_mul_short(t, slope), 16);
}

/* 2^x in Q12, within 0.3%, and below 16. */
FX_INLINE v32 v32_exp2_q12(v32 x_q12)
{
    v32 x = v32_clamp_within(x_q12, -(14 << 12), (4 << 12) - 1), t = x & 0xfff;
    v32 slope = 10757 + v32_shr_u(v32_mul_short(t, v32_splat(5627)), 12);
    return v32_shr_each_s(32768 + v32_shr_u(v32_mul_short(t, slope), 11), 3 - v32_shr_s(x, 12));
}

#endif
