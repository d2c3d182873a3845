/* The world at one moment, in floats: what animation and effects produce, and what is turned into
 * a frame description. It owns nothing. */
#ifndef FX_SCENE_SNAPSHOT_H
#define FX_SCENE_SNAPSHOT_H

#include "base/plane.h"
#include "scene/assets.h"
#include "scene/dual.h"

typedef struct fx_instance {
    const fx_shape *shape;
    const fx_surface *surface;
    fx_affine world;         /* unused if there are joints, but for its handedness */
    const fx_affine *joints; /* world times inverse bind, for each joint; NULL: not skinned */
    const float *weights;    /* one for each morph target; NULL: all zero */
    const fx_dual *duals;    /* not NULL: the joints, less `world`, to be blended in this form */
    double frame;            /* of a shape with vertex frames; a fraction blends two */
    const fx_plane *plane;   /* not NULL: only what is above it is drawn */
    int node;                /* for inspection; may be FX_NONE */
    bool casts_no_shadow;
    bool is_unseen;   /* it only casts */
    bool is_backdrop; /* a sky: drawn round the eye, behind all else, wherever it is placed */
    const fx_shape *only_casts;   /* not NULL: it is not drawn, but casts the shadow of this */
    const struct fx_water *water; /* if not NULL, the shape is its surface */
} fx_instance;

typedef struct fx_placed_light {
    fx_light light;
    double position[3];
    double direction[3]; /* unit; the way that it shines */
    int node;
    const fx_surface *pattern; /* of a spot; may be NULL */
    double up[3];              /* where the top of that points */
} fx_placed_light;

typedef struct fx_snapshot {
    int instance_count, light_count;
    fx_instance *instances;
    fx_placed_light *lights;
    int portal_count, air_box_count;
    struct fx_portal *portals;
    const struct fx_swarm *swarms; /* a list */
    struct fx_air_box *air_boxes;
    fx_surroundings surroundings;
    int decal_count;
    const fx_decal *decals;
    int water_count;
    struct fx_water *waters;
    bool has_chosen_casters; /* by a quality preset; a reflection then keeps that choice */
} fx_snapshot;

/* World bounds that hold the instance as it is posed, and wherever it may sway. */
fx_box fx_instance_bounds(const fx_instance *instance);

#endif
