/* Sections that are a picture and no mesh: decals, and the environment. */
#include "io/script/reader.h"

#define FX_MAX_DECALS 1024

int fx_use_picture(fx_script_reader *reader, const fx_section *from, const char *key,
                   const char *path)
{
    int image = fx_use_image(reader, from, key, path);
    if (image == FX_NONE)
        return FX_NONE;
    fx_material *material = fx_model_add_material(reader->model);
    if (!material) {
        fx_fail_memory(reader->err);
        return FX_NONE;
    }
    material->name = key;
    material->unlit = true;
    material->alpha_mode = FX_ALPHA_BLEND;
    material->maps[FX_MAP_COLOR].image = image;
    material->maps[FX_MAP_COLOR].sampler = (fx_sampler){.wrap = {FX_WRAP_CLAMP, FX_WRAP_CLAMP}};
    return reader->model->material_count - 1;
}

#define KEY(...) FX_KEY(fx_decal_keys, __VA_ARGS__)
static const fx_key decal_keys[] = {
    KEY(picture, PATH, FX_REQUIRED, FX_ANY, "With alpha if it has any. It may be an atlas."),
    KEY(corner, PAIR, "0", FX_UNIT,
        "The top left of the part that is used, as shares of the picture."),
    KEY(span, PAIR, "1", FX_RANGE(0.0001, 1), "The width and height of that part, likewise."),
    KEY(size, PAIR, "1", FX_POSITIVE, "Its width and height."),
    KEY(depth, NUMBER, "0.2", FX_POSITIVE,
        "Of its box. Half lies before its position, and half behind."),
    KEY(flatten, NUMBER, "0.75", FX_UNIT,
        "How far it hides the bumps below. 0 is paint, and 1 is card."),
    KEY(color, KEYED_COLOR, "1", FX_UNIT, "Multiplies the picture."),
    KEY(alpha, KEYED_NUMBER, "1", FX_UNIT, "Multiplies its alpha."),
};
#undef KEY
static const fx_key_group decal_group = FX_KEY_GROUP(NULL, fx_decal_keys, decal_keys);

static bool build_decal(fx_script_reader *reader, fx_section *section)
{
    fx_decal_keys *values = section->values[0];
    if (values->corner[0] + values->span[0] > 1.001 || values->corner[1] + values->span[1] > 1.001)
        return fx_section_fail(reader, section, "span", "from that corner, it leaves the picture");
    if (reader->script->decal_count + section->node_count > FX_MAX_DECALS)
        return fx_section_over_limit(reader, section, NULL, FX_MAX_DECALS, "decals");
    values->material = fx_use_picture(reader, section, "picture", values->picture);
    bool ok = values->material != FX_NONE;
    for (int i = 0; ok && i < section->node_count; i++) {
        const fx_placed_decal decal = {section->nodes[i], values};
        ok = FX_SCRIPT_ADD(reader, decal, decal);
    }
    return ok;
}

const fx_section_kind fx_decal_section = {
    .name = "decal",
    .help = "A picture thrown along -Z onto the lit surfaces in a box. It takes the place of their "
            "colour map.",
    .groups = {&decal_group, FX_PLACED},
    .build = build_decal,
};

#define KEY(...) FX_KEY(fx_environment_keys, __VA_ARGS__)
static const fx_key environment_keys[] = {
    KEY(panorama, PATH, FX_REQUIRED, FX_ANY, "An equirectangular picture with -Z in its middle."),
    KEY(tint, KEYED_COLOR, "1", FX_NOT_NEGATIVE, "Multiplies it."),
    KEY(turn, KEYED_NUMBER, "0", FX_ANY, "Degrees about Y."),
};
#undef KEY
static const fx_key_group environment_group =
    FX_KEY_GROUP(NULL, fx_environment_keys, environment_keys);

static bool build_environment(fx_script_reader *reader, fx_section *section)
{
    fx_environment_keys *values = section->values[0];
    values->material = fx_use_picture(reader, section, "panorama", values->panorama);
    reader->script->environment = values;
    return values->material != FX_NONE;
}

const fx_section_kind fx_environment_section = {
    .name = "environment",
    .help = "What metals and other mirrors reflect, in place of the sky. It is not drawn itself.",
    .groups = {&environment_group},
    .is_single = true,
    .build = build_environment,
};
