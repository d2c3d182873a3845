/* Packs channels of a model's images into one of the pipeline's textures, with its mip levels. */
#ifndef FX_SCENE_TEXTURE_H
#define FX_SCENE_TEXTURE_H

#include "raster/finish.h"
#include "scene/model.h"

/* One map's part of a texel: `count` of an image's components, from `first` on. */
typedef struct fx_texel_part {
    int image, first, count;
    bool is_normal;
    float normal_scale;
} fx_texel_part;

/* Every image in it has the same size. */
typedef struct fx_texture_recipe {
    int part_count, byte_count;
    fx_texel_part parts[FX_MAP_COUNT];
    fx_wrap wrap[2];
    bool has_levels;
} fx_texture_recipe;

bool fx_same_recipe(const fx_texture_recipe *a, const fx_texture_recipe *b);

/* Lays out the texture and allocates its texels. Returns them, or NULL if memory runs out. */
int8_t *fx_texture_plan(fx_texture *texture, const fx_texture_recipe *recipe,
                        const fx_image *images, fx_arena *arena);

/* Fill them in: all the rows of the first level, in any order, and then the rest. Different
 * textures may be filled on different threads. */
void fx_texture_pack_rows(const fx_texture *texture, int8_t *texels,
                          const fx_texture_recipe *recipe, const fx_image *images, int top,
                          int bottom);
void fx_texture_finish(const fx_texture *texture, int8_t *texels);

#endif
