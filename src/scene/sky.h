/* A sky is an equirectangular picture, with -Z in its middle, on a sphere round the eye. */
#ifndef FX_SCENE_SKY_H
#define FX_SCENE_SKY_H

#include "scene/mesher.h"

typedef struct fx_sky_gradient {
    double zenith[3], horizon[3], ground[3], glow[3]; /* linear */
    double towards_sun[3];                            /* unit, or zero */
    double horizon_height, glow_angle;                /* radians, at which each has halved */
} fx_sky_gradient;

bool fx_paint_sky(const fx_sky_gradient *gradient, fx_image *out); /* false if memory runs out */

void fx_make_sky_dome(fx_mesher *mesher, int sides); /* of radius 1, facing inwards */

#endif
