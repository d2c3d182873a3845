#include "io/read.h"
#include "io/script/reader.h"

#include <string.h>

#define KEY(...) FX_KEY(fx_tint, __VA_ARGS__)
static const fx_key tint_keys[] = {
    KEY(color, KEYED_COLOR, "1", FX_NOT_NEGATIVE, "Multiplies the colour map."),
    KEY(alpha, KEYED_NUMBER, "1", FX_UNIT, "Multiplies the colour map's alpha."),
    KEY(alpha_cutoff, KEYED_NUMBER, "0.5", FX_UNIT, "A mask shows where alpha is at least this."),
    KEY(emission, KEYED_COLOR, "0", FX_NOT_NEGATIVE,
        "Its own light. It multiplies the emission map, and with one its default is 1."),
    KEY(glow, KEYED_NUMBER, "1", FX_NOT_NEGATIVE, "Multiplies the emission."),
    KEY(roughness, KEYED_NUMBER, "0.7", FX_UNIT,
        "0 is polished. It multiplies the roughness map, and with one its default is 1."),
    KEY(metalness, KEYED_NUMBER, "0", FX_UNIT, "How far highlights take the surface's colour."),
};
#undef KEY
static const fx_key_group tint_group = FX_KEY_GROUP(NULL, fx_tint, tint_keys);

typedef struct material_keys {
    double specular, normal_strength, occlusion_strength;
    const char *color_map, *normal_map, *roughness_map, *specular_map, *emission_map,
        *occlusion_map;
    double tile[2], offset[2], turn;
    int alpha_mode, wrap, filter;
    bool double_sided, unlit;
} material_keys;

#define KEY(...) FX_KEY(material_keys, __VA_ARGS__)
static const fx_key keys[] = {
    KEY(alpha_mode, CHOICE, "opaque", FX_ONE_OF("opaque mask blend"),
        "A mask cuts holes. The default is `blend` if `alpha` is not always 1."),
    KEY(specular, NUMBER, "1", FX_UNIT, "Multiplies highlights."),
    KEY(double_sided, SWITCH, "off", FX_ANY, "Whether its back is drawn."),
    KEY(unlit, SWITCH, "off", FX_ANY, "Shows the colour as it is, and casts no shadow."),
    KEY(color_map, PATH, "", FX_ANY, "A picture, with alpha if it has any."),
    KEY(normal_map, PATH, "", FX_ANY, "In tangent space, with green up."),
    KEY(normal_strength, NUMBER, "1", FX_RANGE(-16, 16), "Multiplies the normal map's slopes."),
    KEY(roughness_map, PATH, "", FX_ANY, "Green is roughness, and blue multiplies metalness."),
    KEY(specular_map, PATH, "", FX_ANY,
        "The colour of highlights, in place of metalness and a roughness map."),
    KEY(emission_map, PATH, "", FX_ANY, "Where it glows."),
    KEY(occlusion_map, PATH, "", FX_ANY, "Red is how much ambient light arrives."),
    KEY(occlusion_strength, NUMBER, "1", FX_UNIT, "0 ignores that map."),
    KEY(tile, PAIR, "1", FX_POSITIVE,
        "The width and height of one repeat of the maps: metres on a shape, UVs on a model."),
    KEY(offset, PAIR, "0", FX_ANY, "Shifts the maps left and up, in repeats."),
    KEY(turn, NUMBER, "0", FX_RANGE(-360, 360), "Turns the maps counter-clockwise."),
    KEY(wrap, CHOICE, "repeat", FX_ONE_OF("repeat clamp mirror"), "Beyond a map's edges."),
    KEY(filter, CHOICE, "smooth", FX_ONE_OF("smooth nearest"), "`nearest` shows square texels."),
};
#undef KEY
static const fx_key_group group = FX_KEY_GROUP(NULL, material_keys, keys);

int fx_use_image(fx_script_reader *reader, const fx_section *from, const char *key,
                 const char *path)
{
    int image = fx_add_image_file(path, reader->files, reader->model, reader->err);
    if (image == FX_NONE)
        fx_section_blame(reader, from, key);
    return image;
}

static bool set_maps(fx_script_reader *reader, const fx_section *section, fx_material *material)
{
    const material_keys *values = fx_section_values(section, &group);
    const struct {
        const char *key, *path;
        fx_map_kind kind;
    } maps[] = {
        {"color_map", values->color_map, FX_MAP_COLOR},
        {"normal_map", values->normal_map, FX_MAP_NORMAL},
        {"roughness_map", values->roughness_map, FX_MAP_ROUGHNESS},
        {"specular_map", values->specular_map, FX_MAP_SPECULAR_COLOR},
        {"emission_map", values->emission_map, FX_MAP_EMISSION},
        {"occlusion_map", values->occlusion_map, FX_MAP_OCCLUSION},
    };
    if (values->specular_map && values->roughness_map)
        return fx_section_fail(reader, section, "specular_map",
                               "a material takes this or a roughness_map, not both");
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        fx_map *map = &material->maps[maps[i].kind];
        if (!maps[i].path)
            continue;
        map->image = fx_use_image(reader, section, maps[i].key, maps[i].path);
        if (map->image == FX_NONE)
            return false;
    }
    return true;
}

static void arrange_map(const fx_section *section, fx_map *map)
{
    const material_keys *values = fx_section_values(section, &group);
    double angle = values->turn * (FX_PI / 180), sine = fx_sin(angle), cosine = fx_cos(angle);
    const double turn[2][2] = {{cosine, -sine}, {sine, cosine}};
    for (int column = 0; column < 3; column++) {
        double u = map->transform[0][column], v = map->transform[1][column];
        for (int row = 0; row < 2; row++)
            map->transform[row][column] =
                (float)((turn[row][0] * u + turn[row][1] * v) / values->tile[row] +
                        (column == 2 ? values->offset[row] : 0));
    }
    if (fx_section_entry(section, "wrap"))
        map->sampler.wrap[0] = map->sampler.wrap[1] = (fx_wrap)values->wrap;
    if (fx_section_entry(section, "filter"))
        map->sampler.nearest_magnified = values->filter == 1;
}

/* These two set what the section gives, and leave the rest of the material as it is. */
static void set_factors(const fx_section *section, fx_material *material)
{
    const material_keys *values = fx_section_values(section, &group);
    if (values->roughness_map)
        material->roughness = 1;
    else if (material->is_classic)
        material->roughness = 1 - material->glossiness;
#define SET(field, key, type)                                                                      \
    material->field = fx_section_entry(section, #key) ? (type)values->key : material->field
    SET(specular, specular, float);
    SET(normal_scale, normal_strength, float);
    SET(occlusion_strength, occlusion_strength, float);
    SET(alpha_mode, alpha_mode, fx_alpha_mode);
    SET(double_sided, double_sided, bool);
    SET(unlit, unlit, bool);
#undef SET
    if (values->specular_map || values->roughness_map)
        material->is_classic = values->specular_map != NULL;
    for (int k = 0; k < 3 && fx_section_entry(section, "specular"); k++)
        material->specular_color[k] = material->specular;
}

static void keep_unless_given(const fx_section *section, const char *key, const float *own,
                              int count, fx_keyed *keyed)
{
    for (int k = 0; k < count && !fx_section_entry(section, key); k++)
        keyed->value[k] = own[k];
}

/* Returns the tint if it changes over time. */
static const fx_tint *set_tint(const fx_section *section, fx_material *material)
{
    const material_keys *values = fx_section_values(section, &group);
    fx_tint *tint = fx_section_values(section, &tint_group);
    keep_unless_given(section, "color", material->color, 3, &tint->color);
    keep_unless_given(section, "alpha", &material->color[3], 1, &tint->alpha);
    keep_unless_given(section, "alpha_cutoff", &material->alpha_cutoff, 1, &tint->alpha_cutoff);
    keep_unless_given(section, "roughness", &material->roughness, 1, &tint->roughness);
    keep_unless_given(section, "metalness", &material->metalness, 1, &tint->metalness);
    keep_unless_given(section, "emission",
                      values->emission_map ? (float[]){1, 1, 1} : material->emission, 3,
                      &tint->emission);
    if (fx_section_entry(section, "alpha") && !fx_section_entry(section, "alpha_mode") &&
        material->alpha_mode == FX_ALPHA_OPAQUE && (tint->alpha.motion || tint->alpha.value[0] < 1))
        material->alpha_mode = FX_ALPHA_BLEND;
    fx_tint_at(tint, (fx_instant){0}, material);
    bool changes = tint->color.motion || tint->alpha.motion || tint->alpha_cutoff.motion ||
                   tint->emission.motion || tint->glow.motion || tint->roughness.motion ||
                   tint->metalness.motion || tint->effects;
    return changes ? tint : NULL;
}

static int add_material(fx_script_reader *reader, fx_material material, const fx_tint *tint)
{
    int index = reader->model->material_count;
    fx_material *added = fx_model_add_material(reader->model);
    if (!added || !material.name ||
        (tint && !FX_SCRIPT_SET(reader, tint, index, const fx_tint *, tint))) {
        fx_fail_memory(reader->err);
        return FX_NONE;
    }
    *added = material;
    return index;
}

static int apply(fx_script_reader *reader, fx_section *section, fx_material material)
{
    if (!set_maps(reader, section, &material))
        return FX_NONE;
    for (int i = 0; i < FX_MAP_COUNT; i++)
        arrange_map(section, &material.maps[i]);
    set_factors(section, &material);
    fx_tint *own = fx_section_values(section, &tint_group);
    if (!fx_add_effects(reader, section, &material, &own->effects))
        return FX_NONE;
    const fx_tint *tint = set_tint(section, &material);
    material.name = fx_arena_strdup(&reader->model->arena, section->name);
    section->material = add_material(reader, material, tint) + 1;
    return section->material - 1;
}

static fx_material plain_material(float grey)
{
    fx_material material = fx_default_material();
    material.color[0] = material.color[1] = material.color[2] = grey;
    material.roughness = 0.7f;
    material.metalness = 0;
    return material;
}

int fx_use_material(fx_script_reader *reader, const fx_section *from, const char *key,
                    const char *name)
{
    if (!name) {
        if (!reader->plain_material)
            reader->plain_material = add_material(reader, plain_material(0.5f), NULL) + 1;
        return reader->plain_material - 1;
    }
    fx_section *section = fx_need_section(reader, from, key, &fx_material_section, name);
    if (!section || !fx_section_build(reader, section))
        return FX_NONE;
    return section->material ? section->material - 1 : apply(reader, section, plain_material(1));
}

int fx_edit_material(fx_script_reader *reader, fx_section *edit, int original)
{
    /* A model may have two materials of one name, and each needs a tint of its own. */
    if (edit->material && !fx_section_parse(reader, edit))
        return FX_NONE;
    return apply(reader, edit, reader->model->materials[original]);
}

/* A material waits until something uses it. One of a model's is used by building the model. */
static bool build(fx_script_reader *reader, fx_section *section)
{
    const char *slash = strchr(section->name, '/');
    if (!*section->name)
        return fx_section_fail(reader, section, NULL, "it needs a name, as in [material stone]");
    return !slash || section->material || fx_check_material_edit(reader, section, slash);
}

const fx_section_kind fx_material_section = {
    .name = "material",
    .help = "What a surface is made of. `[material MODEL/NAME]` changes one of a placed model's "
            "own, and there the keys that are left out keep the model's values.",
    .groups = {&tint_group, &group, &fx_effect_group},
    .build = build,
};
