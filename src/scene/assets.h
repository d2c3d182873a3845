/* A model's primitives and materials in the pipeline's fixed-point formats. */
#ifndef FX_SCENE_ASSETS_H
#define FX_SCENE_ASSETS_H

#include "scene/model.h"

typedef struct fx_shape fx_shape;     /* a primitive */
typedef struct fx_surface fx_surface; /* a material and its textures */

/* Makes a surface for each of the model's materials, sharing textures where it can. Everything is
 * allocated from `arena`, and nothing points into the model afterwards. */
const fx_surface **fx_surfaces_create(const fx_model *model, const fx_jobs *jobs, fx_arena *arena,
                                      fx_error *err);

/* The same, but frees each image's texels after their last use, so that the two forms of all the
 * images are never in memory together. */
const fx_surface **fx_surfaces_take(fx_model *model, const fx_jobs *jobs, fx_arena *arena,
                                    fx_error *err);

/* A shape is drawn with `surface`, or with another whose maps have the same UV sets and transforms.
 * `primitive->material` is not read, and nothing points into the primitive afterwards. */
const fx_shape *fx_shape_create(const fx_primitive *primitive, const fx_surface *surface,
                                fx_arena *arena, fx_error *err);

int fx_shape_triangle_count(const fx_shape *shape);

#endif
