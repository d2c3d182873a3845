/* Groups a material's maps into layers: those that are sampled alike share one texture, and so one
 * fetch. Materials that group the same images in the same way share that texture. */
#include "scene/surface.h"

#include <stdatomic.h>

#include "base/fixed.h"
#include "base/jobs.h"
#include "scene/texture.h"

typedef struct planned_texture {
    fx_texture_recipe recipe;
    fx_texture *texture;
    int8_t *texels;
    struct planned_texture *next; /* with the same first image */
} planned_texture;

typedef struct image_use {
    planned_texture *textures;
    atomic_int readers; /* parts of textures that are still to be filled from it */
    bool has_means;
    float means[4];
} image_use;

typedef struct builder {
    const fx_model *model;
    fx_image *images_to_free; /* the model's, or NULL */
    fx_arena *arena, scratch;
    image_use *uses;
    planned_texture **planned;
    int planned_count;
} builder;

static const struct {
    int first, count;
    fx_channel_id channel;
} MAP_CHANNELS[FX_MAP_COUNT] = {
    [FX_MAP_COLOR] = {0, 3, FX_CHANNEL_COLOR},
    [FX_MAP_NORMAL] = {0, 3, FX_CHANNEL_NORMAL},
    [FX_MAP_ROUGHNESS] = {1, 1, FX_CHANNEL_ROUGHNESS},
    [FX_MAP_SPECULAR] = {3, 1, FX_CHANNEL_SPECULAR},
    [FX_MAP_SPECULAR_COLOR] = {0, 3, FX_CHANNEL_SPECULAR_COLOR},
    [FX_MAP_EMISSION] = {0, 3, FX_CHANNEL_EMISSION},
    [FX_MAP_OCCLUSION] = {0, 1, FX_CHANNEL_OCCLUSION},
    [FX_MAP_METALNESS] = {2, 1, FX_CHANNEL_METALNESS},
    [FX_MAP_HEIGHT] = {1, 1, FX_CHANNEL_HEIGHT},
    [FX_MAP_DETAIL] = {0, 3, FX_CHANNEL_DETAIL},
    [FX_MAP_COAT] = {0, 3, FX_CHANNEL_COAT},
    [FX_MAP_COAT_NORMAL] = {0, 3, FX_CHANNEL_COAT_NORMAL},
    [FX_MAP_ROOM] = {0, 3, FX_CHANNEL_LOOKUP},
};

static const fx_image *image_of(const builder *b, const fx_material *material, fx_map_kind kind)
{
    int index = material->maps[kind].image;
    bool is_metallic_only =
        kind == FX_MAP_ROUGHNESS || kind == FX_MAP_METALNESS || kind == FX_MAP_SPECULAR;
    bool is_used = material->is_classic ? !is_metallic_only : kind != FX_MAP_SPECULAR_COLOR;
    is_used &= kind == FX_MAP_COLOR || !material->unlit;
    return is_used && index != FX_NONE && b->model->images[index].rgba ? &b->model->images[index]
                                                                       : NULL;
}

/* Sixteen sums side by side, which the compiler keeps in vectors. */
static void add_up(const uint8_t *rgba, size_t size, uint64_t sums[4])
{
    enum { LANES = 16, RUN = LANES * 256 };
    size_t at = 0;
    for (; at + RUN <= size; at += RUN) {
        uint16_t lanes[LANES] = {0};
        for (size_t i = 0; i < RUN; i += LANES)
            for (size_t k = 0; k < LANES; k++)
                lanes[k] = (uint16_t)(lanes[k] + rgba[at + i + k]);
        for (size_t k = 0; k < LANES; k++)
            sums[k % 4] += lanes[k];
    }
    for (; at < size; at++)
        sums[at % 4] += rgba[at];
}

/* Of one component of a map, from 0 to 1; and 1 if there is no map. */
static float mean_of(builder *b, const fx_material *material, fx_map_kind kind, int component)
{
    const fx_image *image = image_of(b, material, kind);
    if (!image)
        return 1;
    image_use *use = &b->uses[material->maps[kind].image];
    if (!use->has_means) {
        size_t count = (size_t)image->width * (size_t)image->height;
        uint64_t sums[4] = {0};
        add_up(image->rgba, 4 * count, sums);
        for (int c = 0; c < 4; c++)
            use->means[c] = (float)((double)sums[c] / 255 / (double)count);
        use->has_means = true;
    }
    return use->means[component];
}

static int mapping_of(fx_surface *surface, const fx_map *map)
{
    for (int i = 0; i < surface->mapping_count; i++) {
        bool same = surface->mappings[i].source == map->uv_set;
        for (int k = 0; k < 6; k++)
            same &= surface->mappings[i].transform[k / 3][k % 3] == map->transform[k / 3][k % 3];
        if (same)
            return i;
    }
    fx_uv_mapping *mapping = &surface->mappings[surface->mapping_count];
    mapping->source = map->uv_set;
    memcpy(mapping->transform, map->transform, sizeof mapping->transform);
    return surface->mapping_count++;
}

static bool are_sampled_alike(const builder *b, const fx_layer *layer,
                              const fx_texture_recipe *recipe, const fx_layer *other,
                              const fx_texture_recipe *other_recipe)
{
    const fx_image *image = &b->model->images[recipe->parts[0].image];
    const fx_image *other_image = &b->model->images[other_recipe->parts[0].image];
    return image->width == other_image->width && image->height == other_image->height &&
           layer->uv_set == other->uv_set && layer->blends_levels == other->blends_levels &&
           layer->nearest_magnified == other->nearest_magnified &&
           layer->nearest_minified == other->nearest_minified &&
           recipe->wrap[0] == other_recipe->wrap[0] && recipe->wrap[1] == other_recipe->wrap[1] &&
           recipe->has_levels == other_recipe->has_levels;
}

static void add_map(builder *b, fx_surface *surface, fx_texture_recipe *recipes,
                    const fx_material *material, fx_map_kind kind)
{
    const fx_map *map = &material->maps[kind];
    fx_texel_part part = {map->image, MAP_CHANNELS[kind].first, MAP_CHANNELS[kind].count,
                          kind == FX_MAP_NORMAL,
                          kind == FX_MAP_NORMAL ? material->normal_scale : 0};
    if (kind == FX_MAP_COLOR && material->alpha_mode != FX_ALPHA_OPAQUE &&
        mean_of(b, material, kind, 3) < 1)
        part.count++;
    fx_layer alone = {.uv_set = mapping_of(surface, map),
                      .blends_levels = map->sampler.mip == FX_MIP_LINEAR,
                      .nearest_magnified = map->sampler.nearest_magnified,
                      .nearest_minified = map->sampler.nearest_minified};
    memset(alone.channels, FX_CHANNEL_UNUSED, sizeof alone.channels);
    fx_texture_recipe own = {.parts = {part},
                             .wrap = {map->sampler.wrap[0], map->sampler.wrap[1]},
                             .has_levels = map->sampler.mip != FX_MIP_NONE};
    fx_finish *finish = &surface->finish;
    int l = 0;
    while (l < finish->layer_count &&
           (recipes[l].byte_count + part.count > 8 ||
            !are_sampled_alike(b, &alone, &own, &finish->layers[l], &recipes[l])))
        l++;
    if (l == finish->layer_count) {
        finish->layers[finish->layer_count++] = alone;
        recipes[l] = own;
    }
    recipes[l].parts[recipes[l].part_count++] = part;
    for (int c = 0; c < part.count; c++) {
        int channel = c == 3 ? FX_CHANNEL_ALPHA : (int)MAP_CHANNELS[kind].channel + c;
        finish->layers[l].channels[recipes[l].byte_count++] = (uint8_t)channel;
        finish->mapped |= 1u << channel;
    }
}

static const fx_texture *texture_for(builder *b, const fx_texture_recipe *recipe)
{
    image_use *use = &b->uses[recipe->parts[0].image];
    for (const planned_texture *known = use->textures; known; known = known->next)
        if (fx_same_recipe(&known->recipe, recipe))
            return known->texture;
    planned_texture *planned = FX_NEW(&b->scratch, planned_texture, 1);
    fx_texture *texture = FX_NEW(b->arena, fx_texture, 1);
    if (!planned || !texture)
        return NULL;
    *planned = (planned_texture){*recipe, texture,
                                 fx_texture_plan(texture, recipe, b->model->images, b->arena),
                                 use->textures};
    use->textures = b->planned[b->planned_count++] = planned;
    for (int i = 0; i < recipe->part_count; i++)
        atomic_fetch_add(&b->uses[recipe->parts[i].image].readers, 1);
    return texture;
}

static void build_surface(builder *b, fx_surface *surface, const fx_material *material)
{
    fx_texture_recipe recipes[FX_MAX_LAYERS] = {0};
    for (int kind = 0; kind < FX_MAP_COUNT; kind++)
        if (image_of(b, material, (fx_map_kind)kind))
            add_map(b, surface, recipes, material, (fx_map_kind)kind);
    for (int l = 0; l < surface->finish.layer_count; l++)
        surface->finish.layers[l].texture = texture_for(b, &recipes[l]);
    surface->name = material->name ? fx_arena_strdup(b->arena, material->name) : NULL;
    surface->mean_roughness = mean_of(b, material, FX_MAP_ROUGHNESS, 1);
    surface->mean_metalness = mean_of(b, material, FX_MAP_ROUGHNESS, 2);
    surface->mean_glossiness = mean_of(b, material, FX_MAP_SPECULAR_COLOR, 3);
    fx_surface_set_factors(surface, material);
}

/* Frees what lies below row `top` of the images that only this texture still reads. */
static void trim_images(const builder *b, const fx_texture_recipe *recipe, int top)
{
    for (int i = 0; i < recipe->part_count; i++) {
        int index = recipe->parts[i].image, own_parts = 0;
        for (int k = 0; k < recipe->part_count; k++)
            own_parts += recipe->parts[k].image == index;
        if (atomic_load(&b->uses[index].readers) != own_parts)
            continue;
        fx_image *image = &b->images_to_free[index];
        uint8_t *shorter = realloc(image->rgba, 4 * (size_t)image->width * (size_t)top);
        image->rgba = shorter ? shorter : image->rgba;
    }
}

/* From the bottom up, so that the images can shrink as the texture grows. */
static void fill_texture(void *arg, int index, int thread)
{
    enum { BAND_TEXELS = 1 << 17 };
    (void)thread;
    const builder *b = arg;
    const planned_texture *planned = b->planned[index];
    const fx_level *level = planned->texture->levels;
    for (int bottom = (int)level->height, top; bottom > 0; bottom = top) {
        top = fx_max(bottom - BAND_TEXELS / (int)level->width, 0);
        fx_texture_pack_rows(planned->texture, planned->texels, &planned->recipe, b->model->images,
                             top, bottom);
        if (b->images_to_free && top > 0)
            trim_images(b, &planned->recipe, top);
    }
    for (int i = 0; b->images_to_free && i < planned->recipe.part_count; i++) {
        int image = planned->recipe.parts[i].image;
        if (atomic_fetch_sub(&b->uses[image].readers, 1) == 1) {
            free(b->images_to_free[image].rgba);
            b->images_to_free[image].rgba = NULL;
        }
    }
    fx_texture_finish(planned->texture, planned->texels);
}

static const fx_surface **create(const fx_model *model, fx_image *images_to_free,
                                 const fx_jobs *jobs, fx_arena *arena, fx_error *err)
{
    builder b = {.model = model, .images_to_free = images_to_free, .arena = arena};
    const fx_surface **list = FX_NEW(arena, const fx_surface *, model->material_count);
    fx_surface *surfaces = FX_NEW(arena, fx_surface, model->material_count);
    b.uses = FX_NEW(&b.scratch, image_use, model->image_count);
    b.planned =
        FX_NEW_RAW(&b.scratch, planned_texture *, (size_t)model->material_count * FX_MAX_LAYERS);
    for (int i = 0; i < model->material_count && !arena->failed && !b.scratch.failed; i++) {
        build_surface(&b, &surfaces[i], &model->materials[i]);
        list[i] = &surfaces[i];
    }
    bool failed = arena->failed || b.scratch.failed;
    if (failed)
        fx_fail_memory(err);
    else
        fx_parallel_for(jobs ? jobs : &(fx_jobs){0}, b.planned_count, fill_texture, &b);
    fx_arena_free(&b.scratch);
    return failed ? NULL : list;
}

const fx_surface **fx_surfaces_create(const fx_model *model, const fx_jobs *jobs, fx_arena *arena,
                                      fx_error *err)
{
    return create(model, NULL, jobs, arena, err);
}

const fx_surface **fx_surfaces_take(fx_model *model, const fx_jobs *jobs, fx_arena *arena,
                                    fx_error *err)
{
    return create(model, model->images, jobs, arena, err);
}
