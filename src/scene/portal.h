/* A portal at one moment: a flat opening, and what is seen in it. */
#ifndef FX_SCENE_PORTAL_H
#define FX_SCENE_PORTAL_H

#include "scene/snapshot.h"

/* In a portal's own XY plane. Its front is towards +Z. */
typedef struct fx_aperture {
    int triangle_count;
    const double (*triangles)[3][2]; /* counter-clockwise */
    fx_box bounds;
    bool is_convex;
} fx_aperture;

typedef struct fx_portal {
    const fx_aperture *aperture;
    fx_affine world, to_local;
    fx_affine appears, leads; /* from the far side's world to this one, and back */
    const fx_snapshot *beyond;
    int depth; /* the most openings, this one included, that it is looked through */
    float tint[3], fade_color[3]; /* linear */
    int node;
} fx_portal;

bool fx_aperture_holds(const fx_aperture *aperture, const double point[2]);
bool fx_aperture_is_convex(const fx_aperture *aperture);

/* Whether all of a box in the world is behind a convex opening, as seen from `eye`. */
bool fx_portal_hides(const fx_portal *portal, const double eye[3], const fx_box *box);

static inline double fx_aperture_size(const fx_aperture *aperture)
{
    const fx_box *box = &aperture->bounds;
    return fx_max_real(box->max[0] - box->min[0], box->max[1] - box->min[1]);
}

/* A point in the plane is in front, whatever rounding has done to it. Drawing and travelling share
 * this rule, so an eye is always on the side that it sees. */
static inline bool fx_is_in_front(const fx_portal *portal, double local_z)
{
    return local_z >= -1e-9 * fx_aperture_size(portal->aperture);
}

/* In the world, with the front above it, and heights in the world's units. */
static inline fx_plane fx_portal_plane(const fx_portal *portal)
{
    const double *row = portal->to_local.m[2];
    fx_plane plane = {{row[0], row[1], row[2]}, 0, 0};
    plane.offset = row[3] / fx_normalize(plane.normal);
    return plane;
}

#endif
