#include "io/script/reader.h"

#define KEY(...) FX_KEY(fx_light_keys, __VA_ARGS__)
static const fx_key keys[] = {
    KEY(type, CHOICE, "point", FX_ONE_OF("sun point spot"), "A sun is the same everywhere."),
    KEY(color, KEYED_COLOR, "1", FX_NOT_NEGATIVE, "Multiplies the intensity."),
    KEY(intensity, KEYED_NUMBER, "30", FX_NOT_NEGATIVE,
        "As in glTF: 30 lights white fully from 3 metres. So does a sun of 3, its default."),
    KEY(direction, KEYED_VECTOR, "0 -1 0", FX_ANY,
        "The way that a sun or a spot shines, before its rotation."),
    KEY(range, KEYED_NUMBER, "0", FX_NOT_NEGATIVE,
        "Where it has faded to nothing. 0 is nowhere, which is slower."),
    KEY(angle, KEYED_NUMBER, "30", FX_RANGE(0.01, 90), "From a spot's axis to its edge."),
    KEY(softness, KEYED_NUMBER, "0.3", FX_UNIT, "The part of that angle over which it fades."),
    KEY(pattern, PATH, "", FX_ANY,
        "A picture that a spot throws. Where it is clear, all the light passes."),
};
static const fx_key_group group = FX_KEY_GROUP(NULL, fx_light_keys, keys);

static bool build(fx_script_reader *reader, fx_section *section)
{
    fx_model *model = reader->model;
    fx_light_keys *values = section->values[0];
    if (values->type == FX_LIGHT_DIRECTIONAL && !fx_section_entry(section, "intensity"))
        values->intensity.value[0] = 3;
    if (section->node_count > FX_MAX_LIGHTS)
        return fx_section_over_limit(reader, section, NULL, FX_MAX_LIGHTS, "lights");
    if (values->pattern && values->type != FX_LIGHT_SPOT)
        return fx_section_fail(reader, section, "pattern",
                               "only a light of type = spot throws one");
    if (values->pattern && (values->pattern_material = fx_use_picture(reader, section, "pattern",
                                                                      values->pattern)) == FX_NONE)
        return false;
    int index = model->light_count;
    fx_light *light = fx_model_add_light(model);
    if (!light)
        return fx_fail_memory(reader->err);
    light->name = model->nodes[section->nodes[0]].name;
    light->kind = (fx_light_kind)values->type;
    light->casts_no_shadow = model->nodes[section->nodes[0]].casts_no_shadow;
    fx_light_at(values, (fx_instant){0}, light);
    for (int i = 0; i < section->node_count; i++) {
        model->nodes[section->nodes[i]].light = index;
        model->nodes[section->nodes[i]].casts_no_shadow = false;
    }
    return FX_SCRIPT_SET(reader, light, index, const fx_light_keys *, values);
}

const fx_section_kind fx_light_section = {
    .name = "light",
    .help = "A light. A scene with none at all is given two.",
    .groups = {&group, FX_PLACED},
    .build = build,
};
