/* Turns water into the integers of one view, and adds the passes that it samples. */
#ifndef FX_SCENE_DESCRIBE_WATER_H
#define FX_SCENE_DESCRIBE_WATER_H

#include "scene/describe_rays.h"
#include "scene/water.h"

/* Water that comes after these are spent is drawn in plain colours. */
#define FX_MAX_WATER_PASSES 12

typedef struct fx_pass_list {
    int count;
    fx_pass passes[FX_MAX_WATER_PASSES + 2]; /* and the camera's own view, which may sway */
} fx_pass_list;

/* ---- water_views.c. Each returns false if memory runs out. */

/* Whether a view that water samples leaves this instance out. */
bool fx_water_hides(const fx_describer *describer, const fx_instance *instance);

/* The last step of describing a view, whose draws it completes. */
bool fx_describe_waters(const fx_describer *describer, fx_viewpoint *view, fx_draw *draws);

/* Adds the camera's own view to the passes, and another after it if the eye is under water. */
bool fx_add_last_passes(const fx_describer *describer, const fx_viewpoint *view);

/* ---- describe_water.c. Each returns NULL if memory runs out. */

/* All but the images. */
fx_water_finish *fx_describe_water(const fx_describer *describer, const fx_water *water,
                                   const fx_swell *swell, int shrink);

/* Puts the whole view under the water. */
fx_immersion *fx_describe_immersion(const fx_describer *describer, const fx_water *water,
                                    fx_viewpoint *view);

/* Heights above the water's level if `way` is 1, and below it if that is -1. */
static inline fx_plane fx_water_level(const fx_water *water, double way)
{
    double per_length = way * FX_CLARITY_STEPS / water->clarity;
    return (fx_plane){{0, per_length, 0}, -per_length * water->origin[1], 0};
}

#endif
