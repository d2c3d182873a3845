/* What a draw's effects add to its batches. docs/effects.md says how each looks.
 *
 * They are built from a few general parts: rulers, which measure the world at each pixel; one field
 * of noise; coordinates that wait for a warp before they become taps; and light that is added once
 * the colour is known. A stage whose numbers are zero does not run. */
#ifndef FX_RASTER_STAGES_H
#define FX_RASTER_STAGES_H

#include "raster/finish.h"

/* A number that is linear in the world: at + (slope . p) / 2^shift, for p in view space. */
typedef struct fx_ruler {
    int64_t at;
    int32_t slope[3]; /* within +-2^29 */
    int shift;
} fx_ruler;

typedef struct fx_rotation {
    int16_t m_q15[3][3];
} fx_rotation;

typedef enum fx_layer_route {
    FX_ROUTE_DIRECT, /* the interpolators place its taps */
    FX_ROUTE_WARPED, /* they leave coordinates, which stages move */
    FX_ROUTE_LOOKUP, /* a stage finds the coordinates */
} fx_layer_route;

typedef struct fx_layer_plan {
    fx_layer_route route;
    int32_t scroll_q24[2]; /* in repeats, within +-2 */
    int32_t per_warp_q15;  /* its repeats in one of the colour map's */
    int32_t log_size_q8;   /* of its longer side */
} fx_layer_plan;

/* The surface ends where a reading, with noise added, falls below 0. It glows just above that. */
#define FX_FRONT_BAND 8192 /* no reading beyond this shows, whatever the noise */

typedef struct fx_front {
    bool dissolves, creeps;
    fx_ruler ahead;
    int32_t creep_at_q16, per_creep_q8; /* the reading is (at - v) times that, v being in repeats */
    int16_t noise_q15, edge;
    uint16_t color[3]; /* as in a tile */
} fx_front;

typedef struct fx_coat {
    bool is_used;
    int vertex_channel; /* -1: none */
    /* It covers heights below: level * vertex + up * (the normal's y - 1) + patches * noise. */
    int16_t level_q12, up_q14, patches_q13, softness_q12;
    int16_t color_q15[3], roughness; /* the second as a filtered channel */
} fx_coat;

/* Rings are measured from their centre, and fade out at this reading. */
#define FX_RING_REACH 18000

typedef struct fx_rings {
    int16_t tilt_q14, warp_q15;
    fx_ruler from_centre[3];
    int32_t per_step_q15; /* phases are Q16 turns */
    uint16_t phase;
    int16_t log_length_q8;
} fx_rings;

typedef struct fx_ripples {
    int16_t tilt_q14;
    fx_ruler phase;
    int16_t way_q15[3]; /* in the world */
    int16_t log_length_q8;
} fx_ripples;

/* The length of each of the two directions that are added to find the one halfway. */
#define FX_HALFWAY_Q15 22900

typedef struct fx_reflection {
    const fx_texture *surroundings; /* equal in area, about the zenith; NULL: none */
    fx_rotation to_map;             /* from view space */
    int level;
    int16_t gain_q15[3]; /* takes a texel to shaded colour */
    int16_t metal_q15, tint_q15[3];
    int16_t strength_q15, roughness_q15; /* the second multiplies its map */
} fx_reflection;

/* A picture in a box. Each ruler reads +-16384 at its faces, and the last runs into the surface. */
typedef struct fx_sticker {
    fx_ruler box[3];
    fx_layer layer;
    uint16_t corner_q16[2], span_q16[2];
    int16_t facing_q15[3]; /* in the world */
    int16_t color_q15[3], alpha_q15, flatten_q15;
    int32_t log_texel_q8;
} fx_sticker;

typedef struct fx_stages {
    bool needs_places, needs_sight, needs_footprints, needs_upright;
    fx_layer_plan plans[FX_MAX_LAYERS];

    /* "Own" space is that of the batch's basis rows, and "shown" space that of its normals. */
    fx_rotation view_to_own, own_to_world, world_to_shown;
    int32_t log_pixel_q8; /* a pixel's width in the world; in perspective, for each step of z */
    fx_ruler noise[3];    /* phases */

    int16_t warp_q15, parallax_q15, undertow_q15; /* in repeats */
    uint16_t undertow_shift[2];
    int16_t room_grid[2], per_room_q15, room_depth_q12[2], room_clarity_q15, room_lod_q8;
    bool is_triplanar;
    fx_ruler planar[3]; /* Q16 repeats along the world's axes */
    int32_t log_repeat_q8;
    int16_t detail_q14;
    fx_coat coat;
    fx_rings rings;
    fx_ripples ripples;
    int sticker_count;
    const fx_sticker *stickers;

    fx_front front;
    int16_t fade_q8; /* the share of pixels that are left out */

    bool shapes_lamps;
    int16_t brushed_q15; /* along the tangent, or if negative across it */
    int16_t contrast_q15, sheen_q15, glitter_q15;
    fx_ruler grains[3];
    int32_t log_grain_q8; /* one step of those */
    fx_reflection reflection;
    uint16_t rim[3]; /* as in a tile */
    int16_t rim_width_q14;
} fx_stages;

/* A spot's slide. The axes are in view space, scaled so that the cone's edge gives 1/2 of the
 * cosine, after a shift up. */
typedef struct fx_slide {
    fx_layer layer;
    int16_t axes_q15[2][3];
    int shift, lod_q8;
} fx_slide;

/* In clip space, a reading is (slope . p) / 2^32 + at, wrapping. */
typedef struct fx_clip_ruler {
    int32_t slope[3];
    uint32_t at;
} fx_clip_ruler;

/* How a draw's vertices move, once they are posed. */
typedef struct fx_bend {
    bool sways, curves; /* the second: by the square of the height, and not the height itself */
    fx_clip_ruler height_q15, phase[2];
    int32_t push[2][3]; /* four times the furthest that each wave takes a vertex */
    /* What has dissolved casts no shadow, because it is pressed flat against what is left. */
    fx_clip_ruler gone_q15;
    int32_t press[3]; /* twice the way that a reading of 1 is moved */
} fx_bend;

#endif
