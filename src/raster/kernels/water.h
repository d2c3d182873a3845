/* The stages of water, and the steps that they share. Each works on one block at a time. */
#ifndef FX_RASTER_KERNELS_WATER_H
#define FX_RASTER_KERNELS_WATER_H

#include "raster/kernels/air.h"
#include "raster/kernels/scan.h"
#include "raster/water.h"

#define fx_shade_water FX_KERNEL(shade_water)
#define fx_blend_water FX_KERNEL(blend_water)
#define fx_submerge_tile FX_KERNEL(submerge_tile)
#define fx_sway_tile FX_KERNEL(sway_tile)
#define fx_find_heights FX_KERNEL(find_heights)
#define fx_find_water_places FX_KERNEL(find_water_places)
#define fx_find_offsets FX_KERNEL(find_offsets)
#define fx_read_layer FX_KERNEL(read_layer)
#define fx_read_flow FX_KERNEL(read_flow)
#define fx_read_image FX_KERNEL(read_image)
#define fx_store_in_image FX_KERNEL(store_in_image)
#define fx_find_slopes FX_KERNEL(find_slopes)

typedef uint16_t fx_block_row[64];

typedef struct fx_water_places {
    _Alignas(64) uint32_t z[64], place_q24[2][64];
    fx_block_row place_q16[2], short_z, height;
    fx_corner_pixel corner;
} fx_water_places;

/* ---- For the tile pass */

/* Shades what is visible of one draw of opaque water. */
void fx_shade_water(fx_tile *tile, const fx_draw *draw, const fx_speck_list *lists, int list_count,
                    const fx_patch *patches, int patch_count);

/* Lays one draw of cheap water over the tile. */
void fx_blend_water(fx_tile *tile, const fx_triangle *const *triangles, int count);

/* For a view with an immersion: fills the tile's `submerged`, and lights what is there. */
void fx_submerge_tile(fx_tile *tile);

void fx_sway_tile(fx_tile *tile);

/* ---- water_maps.c */

/* They saturate. */
void fx_find_heights(const fx_gauge *height, fx_corner_pixel corner, const uint32_t z[64],
                     uint16_t out[64]);
void fx_find_water_places(const fx_rays *rays, const fx_water_sight *sight, fx_corner_pixel corner,
                          const uint32_t depths[64], fx_water_places *out);

/* Returns whether any pixel is within the locale's unit along both axes. */
bool fx_find_offsets(const fx_locale *locale, const fx_water_places *at, fx_block_row out_q15[2]);

/* Each channel comes out as its byte times 128. `flow` may be NULL. */
void fx_read_layer(const fx_water_sight *sight, int index, const fx_water_places *at,
                   fx_block_row *flow, fx_block_row out[4]);
void fx_read_flow(const fx_water_finish *water, const fx_water_places *at, fx_block_row out[4]);

/* Filters the image at each pixel's own place, moved by `shift_q6` texels unless that is NULL. */
void fx_read_image(const fx_tile *tile, const fx_image_window *window, fx_corner_pixel corner,
                   fx_block_row *shift_q6, const char *name, fx_block_row out[4]);

void fx_store_in_image(const fx_tile *tile, const fx_hdr_image *image);

/* ---- water_slopes.c */

typedef struct fx_water_slopes {
    _Alignas(64) fx_block_row slope_q15[2];
    fx_block_row nearness_q15; /* 1 at the eye, and 0 where waves are too far to show */
    fx_block_row froth_q15[2]; /* the foam's pattern, and how much of it the flow churns up */
} fx_water_slopes;

void fx_find_slopes(const fx_water_finish *water, const fx_water_places *at, fx_water_slopes *out);

/* ---- Lanes */

FX_INLINE v16 v16_abs(v16 a)
{
    return v16_max_s(a, v16_sub_sat_s(v16_splat(0), a));
}

/* The sine of a share of a turn, within 6%: two parabolas. */
FX_INLINE v16 v16_rough_sine(v16 turn_q16)
{
    v16 half = v16_mul_q15(turn_q16, v16_splat(32767) - v16_abs(turn_q16));
    half = v16_add_sat_s(half, half);
    return v16_add_sat_s(half, half);
}

FX_INLINE v16 v16_wave_phase(const fx_wave *wave, v16 x_q16, v16 z_q16)
{
    return v16_mul(x_q16, v16_splat(wave->repeats[0])) +
           v16_mul(z_q16, v16_splat(wave->repeats[1])) + v16_splat(wave->phase_q16);
}

FX_INLINE v16 v16_mix(v16 from, v16 to, v16 share_q15)
{
    return from + v16_mul_q15(to - from, share_q15);
}

/* x / limit in Q15, held within [0, 1]. `per_limit` is 2^15 / limit, rounded down. */
FX_INLINE v16 v16_share_of(v16 x, int limit, int per_limit)
{
    return v16_mul(v16_clamp_s(x, 0, limit), v16_splat(per_limit));
}

FX_INLINE v16 v16_dot2(const int16_t row_q15[2], v16 a, v16 b)
{
    return v16_add_sat_s(v16_mul_q15(a, v16_splat(row_q15[0])),
                         v16_mul_q15(b, v16_splat(row_q15[1])));
}

#endif
