/* A primitive's vertices, posed in floating point: for loading, baking and measuring, never for
 * drawing. An instance's morph weights come first, then its joints or its placement. */
#ifndef FX_SCENE_VERTICES_H
#define FX_SCENE_VERTICES_H

#include "scene/snapshot.h"

/* What takes the morphed vertex to the world. */
fx_affine fx_vertex_placement(const fx_primitive *primitive, const fx_instance *pose, int vertex);

void fx_vertex_position(const fx_primitive *primitive, const fx_instance *pose, int vertex,
                        double out[3]);

/* A copy of the primitive as it is posed, measured from `origin`, with no joints or morph targets.
 * It shares the arrays that a pose leaves alone. False if memory runs out. */
bool fx_freeze(const fx_primitive *primitive, const fx_instance *pose, const double origin[3],
               fx_arena *arena, fx_primitive *out);

/* Unlike fx_instance_bounds these are tight, and cost a pass over the vertices. */
fx_box fx_exact_bounds(const fx_primitive *primitive, const fx_instance *pose);

#endif
