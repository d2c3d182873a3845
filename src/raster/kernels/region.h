/* What the stages that fill a batch from a large triangle share.
 *
 * The triangle's pixels in a tile are cut into regions across which depth changes by a few per
 * cent. Exact perspective is worked out once for each, at its middle, the anchor. From there
 * 16-bit lanes and a short series do the rest, with every vertex a constant. */
#ifndef FX_RASTER_KERNELS_REGION_H
#define FX_RASTER_KERNELS_REGION_H

#include "raster/kernels/tile_pass.h"

#define fx_set_up_triangle FX_KERNEL(set_up_triangle)
#define fx_fill_region FX_KERNEL(fill_region)
#define fx_divert_region FX_KERNEL(divert_region)
#define fx_fill_region_taps FX_KERNEL(fill_region_taps)

/* A footprint grows a little more slowly than the square of distance: levels for a unit change. */
#define FX_LEVELS_PER_DEPTH_Q12 9000

/* A quantity at one pixel, and its change there from pixel to pixel, across and down. */
typedef struct fx_slope {
    int64_t at, per[2];
} fx_slope;

/* Some 16-bit attributes at corner 0, and their rises to corners 1 and 2. */
typedef struct fx_rises {
    int16_t at[8], rise[2][8];
} fx_rises;

typedef struct fx_triangle_setup {
    const fx_triangle *triangle;
    /* Edge functions times depths, at the tile's corner: their sum, and those of corners 1 and 2.
     * A corner's weight is its own over the sum. They may wrap far outside the triangle. */
    fx_slope plane[3];
    int64_t uv[FX_MAX_LAYERS][2][3]; /* at corner 0, and the two rises */
    fx_rises basis, color;
    bool is_faceted; /* the basis does not rise */
} fx_triangle_setup;

typedef struct fx_region {
    int anchor[2];    /* in the tile */
    int reach[2];     /* no pixel is further from it */
    int32_t depth;    /* there */
    int first, count; /* its lanes in the batch */

    /* The batch's `offset` rows say how far each pixel lies from the anchor along the surface, in
     * pixels as they are at the anchor, so that every attribute is linear in them. In those rows
     * 2^15 stands for 2^span_bits pixels. */
    int span_bits[2];
    int16_t depth_change_q15[2]; /* over such a span, as a share of the anchor's depth */
} fx_region;

void fx_set_up_triangle(fx_triangle_setup *setup, const fx_tile *tile, const fx_triangle *triangle);

/* Fills the rows of the region's lanes, whose slots are listed already. */
void fx_fill_region(fx_tile *tile, const fx_triangle_setup *setup, fx_region *region);

/* `uv_q32` is in repeats of the texture. */
void fx_fill_region_taps(fx_batch *batch, int layer_index, const fx_region *region,
                         fx_slope uv_q32[2]);

/* For a draw with effects: scrolls the UVs, and returns true if the layer wants no taps yet. */
bool fx_divert_region(fx_batch *batch, int layer, const fx_region *region, fx_slope uv_q32[2],
                      int32_t lod_q8);

/* A linear function of the offsets: two products. */
typedef struct fx_lane_ramp {
    v16 at, per[2];
} fx_lane_ramp;

/* `shift` takes the slope's format to that of the lanes. */
FX_INLINE fx_lane_ramp fx_make_lane_ramp(const fx_region *region, fx_slope slope, int shift)
{
    return (fx_lane_ramp){
        v16_splat((int)(slope.at >> shift)),
        {v16_splat((int)(fx_shl64(slope.per[0], region->span_bits[0]) >> shift)),
         v16_splat((int)(fx_shl64(slope.per[1], region->span_bits[1]) >> shift))}};
}

FX_INLINE v16 fx_lane_ramp_at(const fx_lane_ramp *ramp, const fx_batch *batch, ptrdiff_t i)
{
    return ramp->at + v16_mul_q15(v16_load(batch->offset[0] + i), ramp->per[0]) +
           v16_mul_q15(v16_load(batch->offset[1] + i), ramp->per[1]);
}

/* The most that a slope adds over the spans of the offsets. */
FX_INLINE int64_t fx_slope_over_spans(const fx_region *region, fx_slope slope)
{
    return fx_shl64(fx_abs64(slope.per[0]), region->span_bits[0]) +
           fx_shl64(fx_abs64(slope.per[1]), region->span_bits[1]);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared */
#define FX_EACH_REGION_V16(i, region)                                                              \
    for (ptrdiff_t i = (region)->first, end_ = i + (region)->count; i < end_; i += V16_LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
