#include "io/script/reader.h"
#include "scene/sky.h"

#include <string.h>

typedef struct sky_keys {
    const char *panorama, *sun;
    double zenith[3], horizon[3], ground[3], horizon_height, glow[3], glow_angle;
    fx_keyed tint, turn;
    int sides;
} sky_keys;

#define KEY(...) FX_KEY(sky_keys, __VA_ARGS__)
static const fx_key keys[] = {
    KEY(panorama, PATH, "", FX_ANY,
        "An equirectangular picture with -Z in its middle, in place of the gradient."),
    KEY(zenith, COLOR, "#3868b8", FX_UNIT, "Straight up."),
    KEY(horizon, COLOR, "#c0d0e0", FX_UNIT, "Level with the eye."),
    KEY(ground, COLOR, "", FX_UNIT, "Straight down. If left out, as the horizon."),
    KEY(horizon_height, NUMBER, "15", FX_RANGE(1, 60), "Degrees up to where the two mix evenly."),
    KEY(sun, NAME, "", FX_ANY, "A light: the sky glows where it shines from at time 0."),
    KEY(glow, COLOR, "", FX_NOT_NEGATIVE, "If left out, that light's colour."),
    KEY(glow_angle, NUMBER, "8", FX_RANGE(1, 90), "The radius of the glow."),
    KEY(tint, KEYED_COLOR, "1", FX_NOT_NEGATIVE, "Multiplies all of it."),
    KEY(turn, KEYED_NUMBER, "0", FX_ANY, "Degrees about Y."),
    KEY(sides, INTEGER, "32", FX_RANGE(8, 256),
        "Of the dome, which has their square in triangles."),
};
static const fx_key_group group = FX_KEY_GROUP(NULL, sky_keys, keys);

static bool find_sun(fx_script_reader *reader, const fx_section *section, fx_sky_gradient *gradient)
{
    const sky_keys *values = section->values[0];
    fx_section *sun = fx_need_section(reader, section, "sun", &fx_light_section, values->sun);
    if (!sun || !fx_section_build(reader, sun))
        return false;
    const fx_light_keys *light = sun->values[0];
    double *towards = gradient->towards_sun;
    for (int k = 0; k < 3; k++) {
        towards[k] = -light->direction.value[k];
        gradient->glow[k] =
            fx_section_entry(section, "glow") ? values->glow[k] : light->color.value[k];
    }
    for (int i = sun->nodes[0]; i != FX_NONE; i = reader->model->nodes[i].parent) {
        fx_affine local = fx_node_matrix(&reader->model->nodes[i]);
        fx_affine_vector(&local, towards, towards);
        fx_normalize(towards);
    }
    return true;
}

static int paint_gradient(fx_script_reader *reader, const fx_section *section)
{
    const sky_keys *values = section->values[0];
    fx_sky_gradient gradient = {.horizon_height = values->horizon_height * (FX_PI / 180),
                                .glow_angle = values->glow_angle * (FX_PI / 180)};
    memcpy(gradient.zenith, values->zenith, sizeof gradient.zenith);
    memcpy(gradient.horizon, values->horizon, sizeof gradient.horizon);
    memcpy(gradient.ground, fx_section_entry(section, "ground") ? values->ground : values->horizon,
           sizeof gradient.ground);
    if (values->sun && !find_sun(reader, section, &gradient))
        return FX_NONE;
    fx_image *image = fx_model_add_image(reader->model);
    if (image && fx_paint_sky(&gradient, image))
        return reader->model->image_count - 1;
    fx_fail_memory(reader->err);
    return FX_NONE;
}

static bool add_material(fx_script_reader *reader, const sky_keys *values, int image)
{
    int index = reader->model->material_count;
    fx_material *material = fx_model_add_material(reader->model);
    fx_tint *tint = FX_NEW(&reader->model->arena, fx_tint, 1);
    if (!material || !tint)
        return fx_fail_memory(reader->err);
    material->name = "sky";
    material->unlit = true;
    material->maps[FX_MAP_COLOR].image = image;
    /* Mip levels would blur the poles, where a row of texels shrinks to a point. */
    material->maps[FX_MAP_COLOR].sampler =
        (fx_sampler){.wrap = {FX_WRAP_REPEAT, FX_WRAP_CLAMP}, .mip = FX_MIP_NONE};
    *tint = (fx_tint){.color = values->tint, .alpha.value = {1}};
    fx_tint_at(tint, (fx_instant){0}, material);
    return !values->tint.motion || FX_SCRIPT_SET(reader, tint, index, const fx_tint *, tint);
}

static bool build(fx_script_reader *reader, fx_section *section)
{
    const sky_keys *values = section->values[0];
    fx_model *model = reader->model;
    int image = values->panorama ? fx_use_image(reader, section, "panorama", values->panorama)
                                 : paint_gradient(reader, section);
    if (image == FX_NONE || !add_material(reader, values, image))
        return false;
    fx_primitive dome = {.material = model->material_count - 1};
    fx_mesher mesher = {0};
    fx_make_sky_dome(&mesher, values->sides);
    fx_sky *sky = FX_NEW(&model->arena, fx_sky, 1);
    if (!fx_mesher_finish(&mesher, false, &model->geometry, &dome) || !sky)
        return fx_fail_memory(reader->err);
    *sky = (fx_sky){model->primitive_count, values->turn, values->tint};
    reader->script->sky = sky;
    return fx_script_add_mesh(reader, "sky", dome) != FX_NONE;
}

const fx_section_kind fx_sky_section = {
    .name = "sky",
    .help = "What lies behind everything: a gradient with a sun's glow, or a picture.",
    .groups = {&group},
    .is_single = true,
    .build = build,
};
