/* A body of water at one moment. Lengths are the world's, and pairs are along its x and z. */
#ifndef FX_SCENE_WATER_H
#define FX_SCENE_WATER_H

#include "raster/water.h"
#include "scene/snapshot.h"

typedef struct fx_real_wave {
    int repeats[2]; /* in a period */
    double turns;   /* its phase at the origin */
    double height, shift[2];
} fx_real_wave;

typedef struct fx_real_swell {
    fx_real_wave waves[FX_WAVE_COUNT];
    bool is_ridged;
    double period;
    double reach;     /* nothing moves further than this along any axis */
    double height;    /* or than this, up or down */
    double bounds[2]; /* either side of the origin: beyond them it is flat */
} fx_real_swell;

typedef struct fx_real_ripple {
    double centre[3], reach, spacing, strength;
    double travelled; /* by each ring */
    bool is_splash;   /* a few rings at that distance, and no others */
} fx_real_ripple;

typedef enum fx_water_quality {
    FX_WATER_CHEAP,
    FX_WATER_FAST,
    FX_WATER_FULL,
    FX_WATER_BEST
} fx_water_quality;

typedef struct fx_water {
    double origin[3]; /* on the surface at rest */
    fx_box bounds;    /* of the surface at rest, and down to the water's depth */
    double time;
    fx_water_quality quality;
    fx_real_swell swell;

    const int8_t *map, *flow_map; /* the second may be NULL */
    double tile, roughness;
    double drift[2]; /* of the map, each second; with a flow map, its fastest */
    double flow_centre[2], flow_reach[2]; /* from the origin */
    int ripple_count;
    fx_real_ripple ripples[FX_MAX_RIPPLES];

    float color[3], sky[3];
    double clarity, reflection, glint, foam, foam_depth, caustics, wobble;
} fx_water;

/* How far the waves move the point of the surface that is at rest at `place`, from the origin. */
void fx_swell_move(const fx_real_swell *swell, const double place[2], double out[3]);

/* The height of the surface above its level, at a place that is measured from the origin. */
double fx_swell_height(const fx_real_swell *swell, const double place[2]);

/* For a shape whose own space is the world's, less the origin. */
void fx_describe_swell(const fx_real_swell *swell, const fx_shape *shape, fx_swell *out);

static inline uint16_t fx_turns_q16(double turns)
{
    return (uint16_t)fx_round_within((turns - floor(turns)) * 65536, 0, 65535);
}

static inline int16_t fx_short(double x)
{
    return (int16_t)fx_round_within(x, -32767, 32767);
}

#endif
