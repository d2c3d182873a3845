/* A camera as one view of one picture uses it. View space is as in raster/frame.h. */
#ifndef FX_SCENE_OPTICS_H
#define FX_SCENE_OPTICS_H

#include "base/plane.h"
#include "raster/frame.h"

#define FX_MAX_VIEW_PLANES (FX_MAX_DRAW_PLANES - 1) /* an instance may have one of its own */

typedef struct fx_optics {
    fx_affine to_view;
    double eye[3];
    bool is_parallel;
    double focal;       /* pixels for a unit across at distance 1, or at any distance if parallel */
    double centre[2];   /* where the axis meets the picture, in pixels from its corner */
    double sides[2][2]; /* the picture's bounds: x then y over `focal`, each low then high */
    int guard_bits;
    fx_rect scissor;
    int line_width; /* in pixels */

    /* These differ from the camera's in a child view. */
    int plane_count;
    fx_plane planes[FX_MAX_VIEW_PLANES]; /* in view space */
    fx_affine to_shown_world;            /* to where a thing seems to be, in the camera's world */
    double stretch; /* no length in the world is more than this times its length in the view */

    /* Set by fx_optics_fit_depth. */
    double near, far;
    double depth_origin; /* the z that is 0 in a parallel view's integers */
    double depth_scale;  /* the z whose depth is 2^30; or if parallel, steps of depth in a unit */
} fx_optics;

/* Fails if the camera is not usable. `shift` moves the picture by a fraction of a pixel. */
bool fx_optics_init(fx_optics *optics, const fx_camera *camera, int width, int height,
                    const double shift[2], fx_error *err);

/* Whether any of a box may be in the picture. `placement` takes the box to view space. */
bool fx_optics_may_see(const fx_optics *optics, const fx_box *box, const fx_affine *placement);

/* The least z that the picture can show of something this far from the eye. */
double fx_optics_least_z(const fx_optics *optics, double distance);

/* Spends the depth buffer's range on the z from `nearest` to `farthest`, which hold all that can be
 * seen. In a parallel view, the integers must also hold z as far as `reach` from `nearest`. */
void fx_optics_fit_depth(fx_optics *optics, const fx_camera *camera, double nearest,
                         double farthest, double reach);

int32_t fx_optics_depth(const fx_optics *optics, double z);

/* The integer steps of view space in one unit of length. */
double fx_optics_steps(const fx_optics *optics);

/* Fills all of a view but its draws and light. */
void fx_optics_describe(const fx_optics *optics, fx_viewpoint *view);

/* ---- optics_child.c. Each changes a copy of the parent's optics, before depth is fitted. */

/* What is at p will be seen where `appears` p was, which may mirror or scale. Planes stay where
 * they are in the world. False if the transform is singular. */
bool fx_optics_move(fx_optics *optics, const fx_affine *appears);

void fx_optics_narrow(fx_optics *optics, fx_rect scissor);
void fx_optics_add_plane(fx_optics *optics, const fx_plane *in_world); /* if full, for the last */
fx_plane fx_optics_plane(const fx_optics *optics, const fx_plane *in_world); /* in view space */

#endif
