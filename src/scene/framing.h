/* Cameras: a file's own, and one that frames a model. */
#ifndef FX_SCENE_FRAMING_H
#define FX_SCENE_FRAMING_H

#include "scene/model.h"

typedef struct fx_camera_axes {
    double right[3], up[3], forward[3]; /* unit, and at right angles */
} fx_camera_axes;

fx_camera_axes fx_axes_of(const fx_camera *camera);

/* Writes the centre, and returns half the diagonal. An empty box or a point has a radius of 1. */
double fx_box_sphere(const fx_box *box, double centre[3]);

/* A three-quarter view that `bounds` just fits into, in a picture of this width over height. */
fx_camera fx_frame_box(const fx_box *bounds, double aspect);

/* A shape as a lathe would turn it about the upright through its box's centre: the greatest radius
 * in each of some bands of equal height. */
#define FX_PROFILE_BANDS 16
typedef struct fx_profile {
    fx_box bounds;
    double radii[FX_PROFILE_BANDS];
} fx_profile;

void fx_profile_add_point(fx_profile *profile, const double point[3]); /* within its bounds */

/* Closer than fx_frame_box for most shapes, and they still fit as the camera goes round them. */
fx_camera fx_frame_profile(const fx_profile *profile, double aspect);

/* A lens placed by its node. The target is put among `bounds`, so that a viewer can orbit it. */
fx_camera fx_place_lens(const fx_lens *lens, const fx_affine *world, const fx_box *bounds);

#endif
