/* A grid of heights. Each tile is two triangles, split from its least corner to its greatest. */
#ifndef FX_EFFECTS_TERRAIN_HEIGHTS_H
#define FX_EFFECTS_TERRAIN_HEIGHTS_H

#include "base/affine.h"
#include "base/fixed.h"

#define FX_HIGHEST_SAMPLE 65535

typedef struct fx_heights {
    int size[2];       /* samples along x, and along z */
    uint16_t *samples; /* in rows of growing z */
    double origin[3];  /* where the first sample is when it is 0 */
    double tile, step; /* metres from one sample to the next, and from one value to the next */
} fx_heights;

static inline uint16_t *fx_sample_at(const fx_heights *heights, int x, int z)
{
    return &heights->samples[z * heights->size[0] + x];
}

/* The border's samples go on for ever. */
static inline int fx_sample_near(const fx_heights *heights, int x, int z)
{
    return *fx_sample_at(heights, fx_clamp(x, 0, heights->size[0] - 1),
                         fx_clamp(z, 0, heights->size[1] - 1));
}

/* The value at (x, z), in tiles, of the surface through every `stride`th sample. */
double fx_heights_value(const fx_heights *heights, int stride, double x, double z);

double fx_heights_y(const fx_heights *heights, double x, double z); /* all in metres */
void fx_heights_normal(const fx_heights *heights, int x, int z, float out[3]);

/* The first point at which a ray meets the surface, from either side. */
bool fx_heights_pick(const fx_heights *heights, const double from[3], const double direction[3],
                     double hit[3]);

/* Fills `heights` from a grid of any size, corner to corner. */
void fx_heights_resample(fx_heights *heights, const uint16_t *samples, int width, int depth);

/* ---- landforms.c */

typedef enum fx_landform_kind { FX_HILLS, FX_DUNES, FX_PLAIN } fx_landform_kind;

typedef struct fx_landform {
    int kind, seed;
    double relief, spacing, wind;
    double clearing[3]; /* x, z and radius */
} fx_landform;

void fx_heights_invent(fx_heights *heights, const fx_landform *form);

#endif
