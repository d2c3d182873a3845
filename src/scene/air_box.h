/* A room's own air: a box of even haze. */
#ifndef FX_SCENE_AIR_BOX_H
#define FX_SCENE_AIR_BOX_H

#include "base/affine.h"

#define FX_MAX_AIR_BOXES 64

typedef struct fx_air_box {
    fx_affine world; /* from the cube of -1 to 1 */
    float color[3];  /* linear */
    float density;   /* per unit of distance; above 0 */
} fx_air_box;

#endif
