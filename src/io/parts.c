#include "io/parts.h"

#include "io/model_limits.h"
#include "scene/tangents.h"

#include <string.h>

static bool are_finite(const float *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static bool check_mesh(const fx_mesh_desc *mesh, int index_count, fx_error *err)
{
    if (!mesh->positions || mesh->vertex_count < 1 || index_count < 3 || index_count % 3)
        return fx_fail(err, FX_BAD_ARGUMENT,
                       "it needs positions, and three corners for each triangle");
    if (mesh->vertex_count > FX_MAX_ELEMENTS || index_count > FX_MAX_ELEMENTS)
        return fx_fail(err, FX_OVER_LIMIT, "it may have %d vertices or indices", FX_MAX_ELEMENTS);
    for (int i = 0; mesh->indices && i < index_count; i++)
        if (mesh->indices[i] >= (uint32_t)mesh->vertex_count)
            return fx_fail(err, FX_BAD_ARGUMENT, "indices[%d] is past its %d vertices", i,
                           mesh->vertex_count);
    size_t count = (size_t)mesh->vertex_count;
    if (!are_finite(mesh->positions, 3 * count) || !are_finite(mesh->normals, 3 * count) ||
        !are_finite(mesh->uvs, 2 * count) || !are_finite(mesh->colors, 4 * count) ||
        !are_finite(mesh->color, 4) || !are_finite(mesh->emission, 3) ||
        !isfinite(mesh->smoothness + mesh->metalness))
        return fx_fail(err, FX_BAD_ARGUMENT, "it has a number that is not finite");
    return true;
}

static bool add_map(const fx_map_desc *desc, fx_model *model, fx_map *map, fx_error *err)
{
    if (!desc->rgba)
        return true;
    if (desc->width < 1 || desc->height < 1 || desc->width > FX_MAX_TEXTURE_SIDE ||
        desc->height > FX_MAX_TEXTURE_SIDE)
        return fx_fail(err, FX_BAD_ARGUMENT, "each side of a map must be from 1 to %d",
                       FX_MAX_TEXTURE_SIDE);
    size_t size = (size_t)desc->width * (size_t)desc->height * 4;
    fx_image *image = fx_model_add_image(model);
    if (!image || !(image->rgba = malloc(size)))
        return fx_fail_memory(err);
    memcpy(image->rgba, desc->rgba, size);
    image->width = desc->width, image->height = desc->height;
    map->image = model->image_count - 1;
    return true;
}

static bool fill_material(const fx_mesh_desc *mesh, fx_model *model, fx_material *material,
                          fx_error *err)
{
    if (mesh->color[0] != 0 || mesh->color[1] != 0 || mesh->color[2] != 0 || mesh->color[3] != 0)
        memcpy(material->color, mesh->color, sizeof material->color);
    memcpy(material->emission, mesh->emission, sizeof material->emission);
    material->alpha_mode = material->color[3] < 1 ? FX_ALPHA_BLEND : FX_ALPHA_OPAQUE;
    material->roughness = (float)(1 - fx_clamp_real(mesh->smoothness, 0, 1));
    material->metalness = mesh->metalness;
    material->double_sided = mesh->double_sided, material->unlit = mesh->unlit;
    return add_map(&mesh->color_map, model, &material->maps[FX_MAP_COLOR], err) &&
           add_map(&mesh->normal_map, model, &material->maps[FX_MAP_NORMAL], err);
}

static bool add_mesh(const fx_mesh_desc *desc, fx_model *model, fx_error *err)
{
    int index = model->mesh_count,
        index_count = desc->indices ? desc->index_count : desc->vertex_count;
    if (!check_mesh(desc, index_count, err))
        return false;
    fx_material *material = fx_model_add_material(model);
    fx_primitive *primitive = fx_model_add_primitive(model);
    fx_mesh *mesh = fx_model_add_mesh(model);
    fx_node *node = fx_model_add_node(model);
    if (!material || !primitive || !mesh || !node)
        return fx_fail_memory(err);
    node->mesh = mesh->first_primitive = index, mesh->primitive_count = 1;
    fx_arena *arena = &model->geometry;
    size_t count = (size_t)desc->vertex_count;
    *primitive =
        (fx_primitive){.material = index,
                       .vertex_count = desc->vertex_count,
                       .index_count = index_count,
                       .indices = FX_NEW_RAW(arena, uint32_t, index_count),
                       .positions = fx_arena_copy(arena, desc->positions, count, sizeof(float[3])),
                       .normals = fx_arena_copy(arena, desc->normals, count, sizeof(float[3])),
                       .uvs = {fx_arena_copy(arena, desc->uvs, count, sizeof(float[2]))},
                       .colors = fx_arena_copy(arena, desc->colors, count, sizeof(float[4]))};
    if (arena->failed)
        return fx_fail_memory(err);
    for (int i = 0; i < index_count; i++)
        primitive->indices[i] = desc->indices ? desc->indices[i] : (uint32_t)i;
    fx_normalize_directions(primitive);
    return fill_material(desc, model, material, err) &&
           (fx_complete_primitive(primitive, material, arena) || fx_fail_memory(err));
}

static bool add_light(const fx_light_desc *desc, fx_model *model, fx_error *err)
{
    if (!are_finite(desc->color, 3) || !isfinite(desc->range))
        return fx_fail(err, FX_BAD_ARGUMENT, "it has a number that is not finite");
    fx_light *light = fx_model_add_light(model);
    fx_node *node = fx_model_add_node(model);
    if (!light || !node)
        return fx_fail_memory(err);
    node->light = model->light_count - 1;
    light->kind = desc->is_sun ? FX_LIGHT_DIRECTIONAL : FX_LIGHT_POINT;
    light->intensity = 1, light->range = desc->range;
    memcpy(light->color, desc->color, sizeof light->color);
    return true;
}

bool fx_read_parts(const fx_parts_desc *desc, fx_model *model, fx_error *err)
{
    if (desc->light_count > FX_MAX_LIGHTS)
        return fx_fail(err, FX_OVER_LIMIT, "a scene may have %d lights", FX_MAX_LIGHTS);
    for (int i = 0; i < desc->mesh_count; i++)
        if (!add_mesh(&desc->meshes[i], model, err))
            return fx_fail_in(err, "meshes[%d]", i);
    for (int i = 0; i < desc->light_count; i++)
        if (!add_light(&desc->lights[i], model, err))
            return fx_fail_in(err, "lights[%d]", i);
    return fx_check_instances(model, 0, err);
}
