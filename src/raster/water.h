/* Water as the pipeline reads it. docs/water.md says how the parts fit together.
 *
 * Every wave and map repeats a whole number of times in one "period" of the world's x and z. So a
 * place is two 16-bit shares of the period, and any phase is a product that may wrap. */
#ifndef FX_RASTER_WATER_H
#define FX_RASTER_WATER_H

#include "raster/frame.h"

#define FX_WAVE_COUNT 4
#define FX_WAVES_IN_PERIOD 16 /* of the longest */
#define FX_WAVE_FADE_BITS 11  /* waves die down over 2^this / 2^16 periods, towards their bounds */
#define FX_MAX_RIPPLES 8
#define FX_MAX_GLINTS 3

/* A water map has texels of four signed bytes, which stand at the corners of its cells, and one
 * more row and column. A level that is n texels a side begins at row 3 (FX_WATER_MAP - n). */
#define FX_WATER_MAP 256
#define FX_WATER_MAP_LEVELS 7
#define FX_WATER_MAP_PITCH (FX_WATER_MAP + 4)
#define FX_FLOW_MAP 128 /* it has one level, from row 0, and does not repeat */

/* The bytes of a texel. In a flow map, the first two are a velocity and the last is not used. */
enum { FX_MAP_SLOPE_X, FX_MAP_SLOPE_Z, FX_MAP_FOAM, FX_MAP_CAUSTIC };

/* Heights near water are in this share of its clarity, and so reach 8 times that. */
#define FX_CLARITY_STEPS 4096

typedef struct fx_wave {
    int16_t repeats[2];               /* in a period */
    uint16_t phase_q16;               /* a crest is at 0 */
    int16_t height_q15, shift_q15[2]; /* shares of the swell's reach */
    int16_t slope_q15[2];
} fx_wave;

typedef struct fx_swell {
    fx_wave waves[FX_WAVE_COUNT];
    bool is_ridged; /* 1 - |sin|, in place of Gerstner's */
    /* A vertex's place is its position times the first over 2^32, plus the second. */
    int32_t to_place[2], place_q16[2];
    int32_t bounds_q16[2]; /* beyond which there are no waves, either side of 0 */
    int32_t reach[3];      /* twice over, in the steps of each of a position's axes */
} fx_swell;

/* One reading of a map. Its coordinates are `turn` times the place, plus the offset. */
typedef struct fx_map_layer {
    int16_t turn[2][2];
    uint16_t offset_q16[2];
    int16_t carried[2][2];                       /* how far the fastest flow has moved them */
    int16_t to_slope_q15[2][2], share_q15;       /* the first includes the second */
    int16_t level_ends[FX_WATER_MAP_LEVELS - 1]; /* as a short z */
} fx_map_layer;

/* Where a block's pixels are, and how they read a map. */
typedef struct fx_water_sight {
    fx_gauge place_q24[2], height;
    int z_shift; /* makes a short z */
    const int8_t *map;
    fx_map_layer layers[2];
} fx_water_sight;

/* Takes a place to its Q15 offset from a centre, in some unit. The offset saturates. */
typedef struct fx_locale {
    int32_t centre_q24[2], gain[2];
} fx_locale;

typedef struct fx_ripple {
    fx_locale locale; /* the unit is its reach */
    uint16_t rings_q4, phase_q16;
    int16_t strength_q15;
    int16_t front_q15, narrowness; /* it is gone at 1 / narrowness from its front */
} fx_ripple;

typedef struct fx_glint {
    bool is_sun;
    int16_t toward[3]; /* a sun's direction; of a lamp, only its height in the locale's unit */
    fx_locale locale;
    int16_t least_height; /* of what the water mirrors there: anything lower hides the light */
    uint16_t color[3];
} fx_glint;

typedef struct fx_image_window {
    const fx_hdr_image *image; /* may be NULL */
    fx_rect drawn;             /* the part of it that may be read */
    int shrink;                /* it is 2^this times smaller than the view */
} fx_image_window;

/* What one side of the surface shows. An image's fourth channel is how far each point is from the
 * water's level, on the side that was drawn. Without images, plain colours stand in. */
typedef struct fx_water_side {
    fx_image_window through, mirrored;
} fx_water_side;

typedef struct fx_water_finish {
    fx_rays rays;
    fx_water_sight sight;
    const fx_swell *swell;
    int16_t calm_z;         /* the short z from which waves are too small to show, */
    uint16_t per_calm_z_q8; /* and 2^15 over it */
    const int8_t *flow_map; /* may be NULL */
    fx_locale flow_locale;
    int ripple_count, glint_count;
    fx_ripple ripples[FX_MAX_RIPPLES];
    fx_glint glints[FX_MAX_GLINTS];

    int only_side; /* or -1, if the eye is so near that it may see both */
    bool is_upside_down;
    fx_water_side sides[2];  /* from above, and from below */
    int16_t to_screen[2][2]; /* takes a slope to a shift in their texels, in Q6 */
    uint16_t least_reflection_q16;
    int16_t wave_height, shore_depth, foam_depth;
    uint16_t per_shore_depth, per_foam_depth; /* 2^15 over each */
    int16_t foam_q15;
    uint16_t deep_color[3], sky_color[3], foam_color[3];
} fx_water_finish;

/* A view that is under water, wholly or in part. */
typedef struct fx_immersion {
    fx_water_sight sight; /* its places slant with the sun's rays */
    const fx_haze *haze;
    int16_t caustics_q15;
    uint16_t dimming_q16[3]; /* lost on the way down through twice the clarity */

    /* If the surface cuts the near plane, a pixel is under water if it shows the surface from
     * below, or else something under it. Among the waves, where it is hard to say, the pixel's
     * own place on the near plane decides. */
    bool is_partial;
    int32_t wave_height;
    fx_incline start_height;
} fx_immersion;

/* The view shows an earlier pass, swaying. */
typedef struct fx_sway {
    const fx_hdr_image *image;
    uint16_t per_pixel_q16, phase_q16[2];
    int16_t reach_q6; /* in pixels */
} fx_sway;

#endif
