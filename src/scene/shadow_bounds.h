/* Convex bounds, in view space, round what a lamp lights and what a caster shades. */
#ifndef FX_SCENE_SHADOW_BOUNDS_H
#define FX_SCENE_SHADOW_BOUNDS_H

#include "raster/shadows.h"
#include "scene/optics.h"
#include "scene/snapshot.h"

/* Holds where normal . p + offset is not negative, for every plane. */
typedef struct fx_bound {
    fx_rect pixels;
    int plane_count;
    double planes[FX_REGION_SIDES][4];
} fx_bound;

typedef struct fx_corners8 {
    double at[8][3];
} fx_corners8;

typedef struct fx_view_lamp {
    double place[4]; /* a position and 1; or for a sun, the way to it and 0 */
    double range;
    fx_bound reach;
} fx_view_lamp;

fx_corners8 fx_corners_of(const fx_box *box, const fx_affine *placement);

fx_view_lamp fx_lamp_in_view(const fx_optics *optics, const fx_placed_light *placed);

/* Planes round all that is drawn, facing in. There may be none. */
typedef struct fx_walls {
    int count;
    fx_plane planes[7];
} fx_walls;

/* Bounds the shadow of all that lies among the corners. Returns false if it cannot fall on
 * anything lit that is in the picture and within the walls. */
bool fx_bound_shadow(const fx_optics *optics, const fx_view_lamp *lamp, const fx_corners8 *corners,
                     const fx_walls *walls, fx_bound *out);

bool fx_bound_may_hold_eye(const fx_optics *optics, const fx_bound *bound);

/* The integers hold no less than the bound does. */
fx_region fx_quantize_bound(const fx_optics *optics, const fx_bound *bound);

#endif
