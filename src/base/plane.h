/* Planes that cut things, in doubles. */
#ifndef FX_BASE_PLANE_H
#define FX_BASE_PLANE_H

#include "base/affine.h"

/* What has a positive height, normal . p + offset, is kept. Faces that lie within `slack` of the
 * plane are dropped, and those that cross it are cut that far behind it, so that no crack opens. */
typedef struct fx_plane {
    double normal[3], offset, slack;
} fx_plane;

static inline double fx_plane_height(const fx_plane *plane, const double point[3])
{
    return fx_dot(plane->normal, point) + plane->offset;
}

/* The plane that gives a point the height that `plane` gives to its image under `a`. */
static inline fx_plane fx_plane_pulled_back(const fx_plane *plane, const fx_affine *a)
{
    double row[4];
    for (int k = 0; k < 4; k++)
        row[k] = fx_dot(plane->normal, (const double[]){a->m[0][k], a->m[1][k], a->m[2][k]});
    return (fx_plane){{row[0], row[1], row[2]}, row[3] + plane->offset, plane->slack};
}

/* The greatest height in a box if `way` is 1, and the least if it is -1. */
static inline double fx_plane_extreme(const fx_plane *plane, const fx_box *box, double way)
{
    double corner[3];
    for (int k = 0; k < 3; k++)
        corner[k] = plane->normal[k] * way > 0 ? box->max[k] : box->min[k];
    return fx_plane_height(plane, corner);
}

#endif
