/* A material in the pipeline's formats. */
#ifndef FX_SCENE_SURFACE_H
#define FX_SCENE_SURFACE_H

#include "raster/finish.h"
#include "raster/geometry.h"
#include "scene/assets.h"

/* How a shape makes one of its UV sets from the primitive's. */
typedef struct fx_uv_mapping {
    int source;
    float transform[2][3];
} fx_uv_mapping;

static inline double fx_mapped_uv(const fx_primitive *primitive, const fx_uv_mapping *mapping,
                                  uint32_t vertex, int c)
{
    const float *row = mapping->transform[c];
    float(*uvs)[2] = primitive->uvs[mapping->source];
    return uvs ? (double)row[0] * uvs[vertex][0] + (double)row[1] * uvs[vertex][1] + row[2]
               : row[2];
}

/* The factors that reflections need. Each multiplies its map. */
typedef struct fx_gloss {
    double roughness, metalness;
} fx_gloss;

struct fx_surface {
    fx_finish finish;
    const char *name; /* of its material; may be NULL */
    int mapping_count;
    fx_uv_mapping mappings[FX_MAX_UV_SETS];
    bool is_unlit;
    float emission[3]; /* it is quantised each frame, with the exposure */
    float mean_roughness, mean_metalness, mean_glossiness; /* of the maps; 1 without one */
    fx_gloss gloss;
    fx_effect_state effects;
};

/* A copy with the same maps, and `material`'s colours and other factors. NULL if memory runs out.
 */
const fx_surface *fx_surface_with_factors(const fx_surface *surface, const fx_material *material,
                                          fx_arena *arena);

/* Sets all of a surface that does not come from its maps. */
void fx_surface_set_factors(fx_surface *surface, const fx_material *material);

#endif
