#include "effects/water/waters.h"
#include "io/script/reader.h"
#include "scene/solids.h"

#define KEY(...) FX_KEY(fx_water_keys, __VA_ARGS__)
static const fx_key keys[] = {
    KEY(enabled, SWITCH, "on", FX_ANY, "The tag `water` sets this."),
    KEY(size, PAIR, "20", FX_POSITIVE, "Along X and Z. A tagged mesh keeps its own outline."),
    KEY(depth, NUMBER, "1000", FX_POSITIVE, "An eye further down than this is not under water."),
    KEY(quality, CHOICE, "full", FX_ONE_OF("cheap fast full best"),
        "`cheap` draws no second view, and `fast` no shadows in its views. `best` draws the "
        "reflection and the bed at full size."),
    KEY(color, KEYED_COLOR, "#1c5c68", FX_UNIT, "Of deep water, in white light."),
    KEY(clarity, KEYED_NUMBER, "4", FX_RANGE(1e-4, 1e6), "About how far you can see through it."),
    KEY(reflection, KEYED_NUMBER, "0.04", FX_UNIT,
        "The share that is reflected, looking straight down."),
    KEY(sky, KEYED_COLOR, "#a8c0dc", FX_NOT_NEGATIVE, "What cheap water reflects, in white light."),
    KEY(glint, KEYED_NUMBER, "1", FX_RANGE(0, 100), "The sparkle of suns and lamps."),
    KEY(waves, CHOICE, "gerstner", FX_ONE_OF("gerstner ridged"),
        "`ridged` is one less the size of a sine, which is cheaper."),
    KEY(wavelength, NUMBER, "", FX_POSITIVE,
        "Of the longest wave. If left out, 5, or less in a small pool."),
    KEY(wave_height, KEYED_NUMBER, "", FX_NOT_NEGATIVE,
        "From trough to crest, at most 0.16 wavelengths. If left out, 0.024 of one."),
    KEY(choppiness, NUMBER, "1.5", FX_RANGE(0, 10),
        "How far Gerstner waves gather towards their crests."),
    KEY(wave_speed, NUMBER, "0.7", FX_RANGE(0, 100), "At 1, they run as waves in deep water do."),
    KEY(wind, NUMBER, "20", FX_ANY, "Degrees about Y from +X: the way that the waves run."),
    KEY(focus, PAIR, "0", FX_ANY,
        "X and Z from the middle. The surface rises and falls within 5 wavelengths of here."),
    KEY(normal_map, PATH, "", FX_ANY, "The small waves. If left out, Fixel makes its own."),
    KEY(tile, NUMBER, "", FX_POSITIVE,
        "The size of one repeat of those. If left out, 0.6 wavelengths."),
    KEY(roughness, KEYED_NUMBER, "0.25", FX_UNIT, "How steep they are. 0 is a mirror."),
    KEY(flow, PAIR, "0", FX_RANGE(-1000, 1000),
        "A current along X and Z, each second. It bends round whatever stands in the water."),
    KEY(flow_map, PATH, "", FX_ANY,
        "Paints the current instead: red is towards +X and green towards +Z, from half; blue is "
        "foam."),
    KEY(foam, KEYED_NUMBER, "0.7", FX_UNIT, "How solid the foam is."),
    KEY(foam_depth, KEYED_NUMBER, "0.15", FX_NOT_NEGATIVE,
        "It gathers where the water is shallower than this."),
    KEY(caustics, KEYED_NUMBER, "0.7", FX_UNIT, "The net of light on the bed."),
    KEY(wobble, KEYED_NUMBER, "1", FX_RANGE(0, 10), "How much the view sways under water."),
    KEY(floats, TEXT, "", FX_ANY, "Names of things that ride the waves, with commas between."),
};
static const fx_key_group group = FX_KEY_GROUP(NULL, fx_water_keys, keys);

static fx_waters *waters_of(fx_script_reader *reader)
{
    fx_script *script = reader->script;
    script->changes = true;
    if (!script->waters && !(script->waters = FX_NEW(&reader->model->arena, fx_waters, 1)))
        fx_fail_memory(reader->err);
    return script->waters;
}

static bool add_rectangle(fx_script_reader *reader, const fx_section *section)
{
    const fx_water_keys *values = section->values[0];
    fx_primitive primitive = {.material = fx_use_material(reader, section, NULL, NULL)};
    if (primitive.material == FX_NONE)
        return false;
    fx_mesher mesher = {0};
    fx_make_plane(&mesher, values->size, 1);
    if (!fx_mesher_finish(&mesher, false, &reader->model->geometry, &primitive))
        return fx_fail_memory(reader->err);
    int mesh = fx_script_add_mesh(reader, section->name, primitive);
    for (int i = 0; i < section->node_count; i++)
        reader->model->nodes[section->nodes[i]].mesh = mesh;
    return mesh != FX_NONE;
}

static bool find_image(fx_script_reader *reader, const fx_section *section, const char *key,
                       const char *path, int *out)
{
    *out = path ? fx_use_image(reader, section, key, path) : FX_NONE;
    return !path || *out != FX_NONE;
}

static bool add_floaters(fx_script_reader *reader, const fx_section *section, fx_waters *waters)
{
    for (const char *list = ((const fx_water_keys *)section->values[0])->floats; list;) {
        const int body = waters->body_count - 1; /* finding a name may build more water */
        const char *name = fx_next_item(&reader->scratch, &list);
        fx_node_list found;
        if (!name)
            return fx_fail_memory(reader->err);
        if (!fx_find_nodes(reader, section, "floats", name, &found) ||
            !fx_script_extend(reader, (void *)&waters->floaters, &waters->floater_count,
                              waters->floater_count + found.count, sizeof(fx_floater)))
            return false;
        for (int i = 0; i < found.count; i++)
            waters->floaters[waters->floater_count - found.count + i] =
                (fx_floater){found.nodes[i], body};
    }
    return true;
}

static bool build(fx_script_reader *reader, fx_section *section)
{
    fx_water_keys *values = section->values[0];
    if (!values->enabled)
        return true;
    if (!fx_section_entry(section, "wave_height"))
        values->wave_height.value[0] = -1;
    fx_waters *waters = waters_of(reader);
    fx_water_body body = {.keys = values};
    if (!waters || (section->line && !add_rectangle(reader, section)) ||
        !find_image(reader, section, "normal_map", values->normal_map, &body.normal_image) ||
        !find_image(reader, section, "flow_map", values->flow_map, &body.flow_image))
        return false;
    if (waters->body_count + section->node_count > FX_MAX_WATERS)
        return fx_section_over_limit(reader, section, NULL, FX_MAX_WATERS, "bodies of water");
    for (int i = 0; i < section->node_count; i++) {
        body.node = section->nodes[i];
        if (reader->model->nodes[body.node].mesh == FX_NONE)
            return fx_section_fail(reader, section, NULL, "the node has no mesh to be the surface");
        if (!fx_script_extend(reader, (void *)&waters->bodies, &waters->body_count,
                              waters->body_count + 1, sizeof body))
            return false;
        waters->bodies[waters->body_count - 1] = body;
    }
    return add_floaters(reader, section, waters);
}

const fx_section_kind fx_water_section = {
    .name = "water",
    .help = "A level surface of water, with waves, a reflection, and a view of what lies below.",
    .groups = {&group, FX_PLACED},
    .tag = "water",
    .tag_key = "enabled",
    .build = build,
};

#undef KEY
#define KEY(...) FX_KEY(fx_ripple_keys, __VA_ARGS__)
static const fx_key ripple_keys[] = {
    KEY(reach, NUMBER, "2.5", FX_POSITIVE, "The rings die away by this distance."),
    KEY(wavelength, NUMBER, "0.3", FX_POSITIVE, "From one ring to the next."),
    KEY(speed, NUMBER, "0.6", FX_POSITIVE, "How far they spread each second."),
    KEY(strength, KEYED_NUMBER, "1", FX_RANGE(0, 2), "How steep they are."),
    KEY(start, NUMBER, "0", FX_ANY,
        "If given, there is one splash at this time, and no steady rings."),
    KEY(every, NUMBER, "", FX_POSITIVE, "If given, there is a splash every so many seconds."),
};
static const fx_key_group ripple_group = FX_KEY_GROUP(NULL, fx_ripple_keys, ripple_keys);

static bool build_ripple(fx_script_reader *reader, fx_section *section)
{
    fx_waters *waters = waters_of(reader);
    if (!waters ||
        !fx_script_extend(reader, (void *)&waters->sources, &waters->source_count,
                          waters->source_count + section->node_count, sizeof(fx_ripple_source)))
        return false;
    bool is_splash = fx_section_entry(section, "start") || fx_section_entry(section, "every");
    for (int i = 0; i < section->node_count; i++)
        waters->sources[waters->source_count - section->node_count + i] =
            (fx_ripple_source){section->values[0], section->nodes[i], is_splash};
    return true;
}

const fx_section_kind fx_ripple_section = {
    .name = "ripple",
    .help =
        "Rings that spread from a point, on the water that is there. A water shows 8 at a time.",
    .groups = {&ripple_group, FX_PLACED},
    .build = build_ripple,
};
