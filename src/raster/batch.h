/* Visible pixels of one draw in one tile, on their way through the stages of shading.
 *
 * Each quantity is a row with one 16-bit value a pixel, and each stage is a short loop over a few
 * rows. The pixels are packed side by side, whatever triangles they came from, so every lane works,
 * and whatever belongs to the draw is a constant. */
#ifndef FX_RASTER_BATCH_H
#define FX_RASTER_BATCH_H

#include "raster/bins.h"

/* Lighting has many rows, and the fewer pixels keep them in the first-level cache. */
#define FX_BATCH 1024
#define FX_LIT_BATCH 512
#define FX_BATCH_ROW (FX_BATCH + FX_MAX_LANES)

typedef uint16_t fx_row[FX_BATCH_ROW];
typedef uint32_t fx_wide_row[FX_BATCH_ROW];

/* Where each pixel samples one mip level. */
typedef struct fx_taps {
    fx_wide_row texel; /* the top left of the four, as a byte offset */
    fx_row fraction_q16[2];
} fx_taps;

typedef struct fx_layer_taps {
    fx_taps level[2];
    fx_row second_share_q15; /* if the layer blends levels */
} fx_layer_taps;

/* Some of the batch's pixels. A spread span keeps the places that they have in their block, from
 * `first_slot` on, and the lanes that `mask` leaves out are wasted. A packed one has mask 0. */
typedef struct fx_span {
    uint64_t mask; /* bit i: lane first + i */
    uint16_t first, count, first_slot;
    const fx_triangle *triangle;
} fx_span;

/* Specks wait here until they are interpolated together. */
typedef struct fx_speck_rows {
    fx_speck_triangle triangles[FX_BATCH_ROW];
    fx_wide_row code, depth, first_vertex; /* the first is the slot, modulo FX_SLOTS */
} fx_speck_rows;

/* The rows of a draw that has effects. Each is filled only if a stage wants it. */
typedef struct fx_effect_rows {
    _Alignas(64) fx_row at[3]; /* of the look-up in hand: u and v in Q16, and a mip level in Q8 */
    fx_layer_taps taps;
    fx_row coordinates[FX_MAX_LAYERS][3], warp_q16[2];
    fx_row facing_q14, slope_q12[2];    /* the eye's ray: its cosine, and u and v for a unit down */
    fx_row footprint_q8;                /* log2 of a pixel's length on the surface */
    fx_row upright_q14[3], tilt_q14[3]; /* in the world: the mesh's normal, and what is added */
    fx_row phase[3], noise_q14, front;
    fx_row across[3], true_mirror[3], sums[6];
    bool has_places, has_noise, has_front, has_slide;
} fx_effect_rows;

typedef enum fx_batch_job {
    FX_BATCH_SHADE,
    FX_BATCH_ALPHA_TEST, /* only alpha is worked out */
} fx_batch_job;

typedef struct fx_batch {
    _Alignas(64) fx_row slot; /* the pixel's place in the tile */
    fx_row nearness_q15; /* how much nearer than the centre: 1 is as far as `depth_span` reaches */
    fx_row offset[2], weight_q15[2]; /* of a large triangle's pixels: see region.h */
    fx_row basis[7];                 /* as in fx_basis */
    fx_row vertex_color_q14[4];
    fx_layer_taps taps[FX_MAX_LAYERS];
    fx_row channel[FX_CHANNEL_COUNT]; /* filtered texels */

    fx_row normal[3], mirror[3];     /* the second is the eye's direction, reflected */
    fx_row place[3];                 /* from `origin`, in units of `extent` / 2^15 */
    fx_row toward[3], strength;      /* of the lamp in hand */
    fx_row diffuse[3], highlight[3]; /* sums over lamps; 2^16 stands for 4^range_exponent */
    fx_row ks_q16;
    fx_row color[3], alpha_q15; /* the result: the root of linear light, with FX_WHITE for 1 */

    fx_speck_rows specks;

    fx_span spans[2 * FX_BATCH / 8 + 1]; /* a spread span is at least a row of 8 */

    /* Not NULL: it is shaded coarsely, and this has all but the slots, spans and results. */
    struct fx_cell *cell;
    const fx_draw *draw;
    fx_batch_job job;
    int capacity, count, span_count;
    int layer_count; /* that the job samples */
    bool needs_basis, needs_depth;
    int least_spread_eighths; /* a patch that fills this much of its rows is not packed */
    bool has_one_basis;       /* and it is this, in place of the rows: */
    int16_t one_basis[8];

    int32_t centre_depth, depth_span;

    int64_t origin[3], extent;               /* in view space */
    int16_t place_centre[3], place_reach[3]; /* a box round `place` */
    int16_t tile_width;                      /* in the units of `place` */
    bool has_long_rays;                      /* all those in `mirror` are over 3/4 long */
    int range_exponent;
    bool
        has_near_lamp; /* set, and never cleared, if a lamp may light a spot smaller than a block */
    bool has_sums;     /* some lamp has reached the batch */

    fx_effect_rows effect;
} fx_batch;

/* Linear light is held to 4^2. Sums with a greater range are scaled down to that as they are used.
 * They are too coarse to take the material's colour factor, as the others do, so it follows later.
 */
#define FX_LIGHT_EXPONENT 2

/* A pixel whose depth is further than this share of `depth_span` from the batch's centre starts a
 * new batch, and a region that reaches further than the second is cut. */
#define FX_BATCH_DEPTH_REACH(span) ((span) / 4)
#define FX_REGION_DEPTH_REACH(span) ((span) / 12)
#define FX_NEARNESS_LIMIT_Q15 15500

/* A long lens narrows a batch's range of depths, so that it still resolves far less than a pixel.
 */
FX_INLINE int fx_lens_shift(const fx_viewpoint *view)
{
    return fx_max(fx_bit_length((uint32_t)view->focal_q8 | 1) - 18, 0);
}

#define FX_PARALLEL_SPAN_PIXELS 512

FX_INLINE int32_t fx_depth_span(const fx_viewpoint *view, int32_t depth)
{
    int64_t parallel = view->pixel_size * FX_PARALLEL_SPAN_PIXELS >> FX_PARALLEL_Z_BITS;
    return fx_max(view->focal_q8 ? depth >> fx_lens_shift(view) : (int32_t)parallel, 1);
}

#endif
