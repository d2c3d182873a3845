/* Maps of all directions, for reflections. The zenith is in the middle and the nadir all round the
 * rim of a disc, and equal areas stand for equal solid angles, so mip levels blur it evenly. */
#ifndef FX_SCENE_SURROUNDINGS_H
#define FX_SCENE_SURROUNDINGS_H

#include "scene/surface.h"

/* What a white texel of the studio stands for. */
#define FX_STUDIO_GAIN 3.0
#define FX_ROUGHEST_MIRROR 0.85

/* From an equirectangular picture or, if that is NULL, a photographer's studio. Returns NULL if
 * memory runs out. */
const fx_texture *fx_make_surroundings(const fx_image *panorama, fx_arena *arena);

int fx_surroundings_level(const fx_texture *texture, double roughness);

/* Gives each material that is metal only in parts a map that says where. */
void fx_map_metalness(fx_model *model);

/* A metal with no polish at all, which is what glTF makes of a material that says nothing, is
 * left as it is. */
static inline bool fx_may_reflect(const fx_surface *surface)
{
    const fx_effects *effects = surface->effects.fixed;
    return (effects && effects->reflection > 0) ||
           (surface->gloss.metalness * surface->mean_metalness > 0.02 &&
            surface->gloss.roughness * surface->mean_roughness < FX_ROUGHEST_MIRROR &&
            !surface->is_unlit);
}

#endif
