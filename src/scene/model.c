#include "scene/model.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WARNINGS = 100 };

fx_material fx_default_material(void)
{
    fx_material material = {
        .name = "",
        .color = {1, 1, 1, 1},
        .roughness = 1,
        .metalness = 1,
        .specular = 1,
        .specular_color = {1, 1, 1},
        .glossiness = 1,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5f,
    };
    for (int i = 0; i < FX_MAP_COUNT; i++)
        material.maps[i] = (fx_map){.image = FX_NONE, .transform = {{1, 0, 0}, {0, 1, 0}}};
    return material;
}

fx_node fx_default_node(void)
{
    return (fx_node){
        .name = "",
        .parent = FX_NONE,
        .rotation = {0, 0, 0, 1},
        .scale = {1, 1, 1},
        .mesh = FX_NONE,
        .skin = FX_NONE,
        .light = FX_NONE,
        .lens = FX_NONE,
    };
}

#define DEFINE_ADD(item, array, initial)                                                           \
    fx_##item *fx_model_add_##item(fx_model *model)                                                \
    {                                                                                              \
        fx_##item *items =                                                                         \
            fx_arena_grow(&model->arena, model->array, model->item##_count, sizeof *items);        \
        if (!items)                                                                                \
            return NULL;                                                                           \
        model->array = items;                                                                      \
        items[model->item##_count] = (initial);                                                    \
        return &items[model->item##_count++];                                                      \
    }

DEFINE_ADD(image, images, (fx_image){.name = ""})
DEFINE_ADD(material, materials, fx_default_material())
DEFINE_ADD(primitive, primitives, (fx_primitive){0})
DEFINE_ADD(mesh, meshes, (fx_mesh){.name = ""})
DEFINE_ADD(skin, skins, (fx_skin){0})
DEFINE_ADD(light, lights, (fx_light){.name = ""})
DEFINE_ADD(lens, lenses, (fx_lens){0})
DEFINE_ADD(node, nodes, fx_default_node())
DEFINE_ADD(clip, clips, (fx_clip){.name = ""})

bool fx_model_warn(fx_model *model, const char *format, ...)
{
    if (model->warning_count > MAX_WARNINGS)
        return true;
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fx_make_printable(line);
    for (int i = 0; i < model->warning_count; i++)
        if (!strcmp(model->warnings[i], line))
            return true;

    const char *copy = model->warning_count < MAX_WARNINGS ? fx_arena_strdup(&model->arena, line)
                                                           : "further warnings are left out";
    const char **warnings =
        fx_arena_grow(&model->arena, model->warnings, model->warning_count, sizeof *warnings);
    if (!copy || !warnings)
        return false;
    model->warnings = warnings;
    warnings[model->warning_count++] = copy;
    return true;
}

void fx_model_free_images(fx_model *model)
{
    for (int i = 0; i < model->image_count; i++) {
        fx_image *image = &model->images[i];
        free(image->rgba);
        free((void *)image->encoded.data);
        image->rgba = NULL;
        image->encoded = (fx_bytes){0};
    }
}

void fx_model_free(fx_model *model)
{
    fx_model_free_images(model);
    fx_arena_free(&model->geometry);
    fx_arena_free(&model->arena);
    *model = (fx_model){0};
}
