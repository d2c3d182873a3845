/* Quantises the numbers by which stages place a pixel in the world. The view's depth is fitted. */
#ifndef FX_SCENE_DESCRIBE_RAYS_H
#define FX_SCENE_DESCRIBE_RAYS_H

#include "scene/describe.h"

/* A view's rays, in doubles. */
typedef struct fx_sight {
    const fx_optics *optics;
    fx_affine to_world;
    double z_unit;  /* one step of z, in the view */
    double scale;   /* lengths in the world over those in the view */
    double longest; /* ray, at a z of 1 */
} fx_sight;

/* It is `middle` on the view's axis. */
void fx_make_incline(const fx_optics *optics, double middle, double dx, double dy, fx_incline *out);

fx_sight fx_describe_rays(const fx_describer *describer, fx_rays *rays);

/* Its reading is a point's height above the plane, whose normal may have any length. With `wraps`,
 * only the low 32 bits of that are of account. */
void fx_describe_gauge(const fx_sight *sight, const fx_plane *in_world, bool wraps, fx_gauge *out);

void fx_describe_depth_plane(const fx_optics *optics, const fx_plane *in_view, fx_depth_plane *out);

/* ---- describe_air.c */

/* The view's air, which is made if it has none yet. NULL if memory runs out. */
fx_air *fx_describe_air(const fx_describer *describer, fx_viewpoint *view, fx_sight *sight);

/* `density` is for each channel, where `fog` has one for all. NULL if memory runs out. */
fx_haze *fx_describe_haze(const fx_describer *describer, const fx_sight *sight, const fx_fog *fog,
                          const double density[3]);

bool fx_describe_fog(const fx_describer *describer, fx_viewpoint *view);

/* ---- describe_air_boxes.c */

void fx_hold_air_boxes(fx_describer *describer); /* widens `nearest` and `farthest` for them */
bool fx_describe_air_boxes(const fx_describer *describer, fx_viewpoint *view);

static inline uint16_t fx_exposed_color(const fx_look *look, double linear)
{
    return (uint16_t)fx_round_within(sqrt(fx_max_real(linear * look->exposure, 0)) * FX_WHITE, 0,
                                     4 * FX_WHITE);
}

#endif
