/* A primitive in the pipeline's formats, with what is needed to place it each frame. */
#ifndef FX_SCENE_SHAPE_H
#define FX_SCENE_SHAPE_H

#include "scene/adjacency.h"
#include "scene/clusters.h"
#include "scene/snapshot.h"
#include "scene/surface.h"

typedef struct fx_shape_joint {
    int joint;     /* in the skin */
    fx_box bounds; /* at rest, of the vertices that it pulls */
} fx_shape_joint;

typedef struct fx_shape_morph {
    const fx_morph_rows *clusters;
    double step;    /* position steps in one step of its offsets */
    fx_box offsets; /* holds every offset, and zero */
} fx_shape_morph;

/* Morph weights are scaled down together if they could take a vertex further than this many times
 * as far as all targets at weight 1. */
#define FX_MORPH_HEADROOM 8

struct fx_shape {
    fx_geometry geometry;
    int triangle_count;
    fx_box bounds;             /* at rest */
    double origin[3], unit[3]; /* a position is origin + unit * its integer */
    bool is_flat;              /* its triangles lie in one plane, so they need no sorting */
    int joint_count, morph_count;
    fx_shape_joint *joints;
    fx_shape_morph *morphs;
    const fx_vertex_frames *frames; /* in the geometry's order; `bounds` then hold them all */
    fx_adjacency adjacency;         /* it has no pieces if the shape casts no shadow itself */
    const fx_shape *outline;        /* of a masked surface: what casts in its place */
};

/* Add a primitive's skin, morph targets and vertex frames to a shape. False if memory runs out. */
bool fx_shape_add_skin(fx_shape *shape, const fx_primitive *primitive,
                       const fx_clustering *clustering, fx_arena *arena, fx_arena *scratch);
bool fx_shape_add_morphs(fx_shape *shape, const fx_primitive *primitive,
                         const fx_clustering *clustering, fx_arena *arena);

bool fx_shape_add_frames(fx_shape *shape, const fx_primitive *primitive,
                         const fx_clustering *clustering, fx_arena *arena);

/* Likewise the panes of a rigid mesh of triangles, once it has all its attributes. */
bool fx_shape_add_panes(fx_shape *shape, const fx_clustering *clustering, bool is_blended,
                        fx_arena *arena);

/* Likewise its adjacency or its outline, in casting.c. */
bool fx_shape_add_shadow(fx_shape *shape, const fx_primitive *primitive, const fx_surface *surface,
                         const fx_clustering *clustering, fx_arena *arena, fx_arena *scratch);

/* Bounds that hold the posed instance, in the space that `outer` takes the world to. */
fx_box fx_instance_bounds_in(const fx_instance *instance, const fx_affine *outer);

static inline bool fx_is_skinned(const fx_instance *instance)
{
    return instance->joints && instance->shape->joint_count;
}

static inline double fx_sway_of(const fx_instance *instance)
{
    return instance->surface ? instance->surface->effects.sway : 0;
}

/* Whether its vertices may have left the shape's bounds. */
static inline bool fx_is_bent(const fx_instance *instance)
{
    return fx_is_skinned(instance) || (instance->weights && instance->shape->morph_count) ||
           fx_sway_of(instance) > 0;
}

#endif
