#include "io/normalize.h"
#include "io/script/reader.h"

#include <string.h>

#define KEY(...) FX_KEY(fx_place_keys, __VA_ARGS__)
static const fx_key keys[] = {
    KEY(position, KEYED_VECTOR, "0 0 0", FX_ANY, "Added to its own."),
    KEY(rotation, KEYED_VECTOR, "0 0 0", FX_ANY, "About its own axes, on top of its own."),
    KEY(scale, KEYED_VECTOR, "1", FX_ANY, "Multiplies its own."),
    KEY(visible, KEYED_SWITCH, "on", FX_UNIT, "Off hides it and its children."),
    KEY(shadow, SWITCH, "on", FX_ANY,
        "Off: it and its children cast no shadow, and its light is not blocked."),
};
static const fx_key_group group = FX_KEY_GROUP(NULL, fx_place_keys, keys);

static bool set_shadow(fx_script_reader *reader, fx_node *node, bool shadow)
{
    fx_model *model = reader->model;
    node->casts_no_shadow = !shadow;
    if (node->light == FX_NONE)
        return true;
    fx_light *own = fx_model_add_light(model); /* other nodes may share the file's */
    if (!own)
        return fx_fail_memory(reader->err);
    *own = model->lights[node->light];
    own->casts_no_shadow = !shadow;
    node->light = model->light_count - 1;
    return true;
}

static bool change_node(fx_script_reader *reader, const fx_section *section, int index)
{
    const fx_place_keys *values = section->values[0];
    fx_node *node = &reader->model->nodes[index];
    if ((fx_section_entry(section, "shadow") && !set_shadow(reader, node, values->shadow)) ||
        (fx_section_entry(section, "visible") &&
         !fx_script_set_visible(reader, index, &values->visible)))
        return false;
    if (!fx_section_entry(section, "position") && !fx_section_entry(section, "rotation") &&
        !fx_section_entry(section, "scale"))
        return true;
    fx_decompose_node(node);
    fx_move move = {.node = index, .keys = values, .scale = 1, .is_relative = true};
    return FX_SCRIPT_ADD(reader, move, move);
}

static bool build(fx_script_reader *reader, fx_section *section)
{
    fx_node_list found = {section->node_count, section->nodes};
    if (found.count == 0 && !strchr(section->name, '/'))
        return fx_section_fail(reader, section, NULL, "it needs a name such as [node MODEL/NODE]");
    if (found.count == 0 && !fx_find_nodes(reader, section, NULL, section->name, &found))
        return false;
    for (int i = 0; i < found.count; i++)
        if (!change_node(reader, section, found.nodes[i]))
            return false;
    return true;
}

const fx_section_kind fx_node_section = {
    .name = "node",
    .help = "`[node MODEL/NODE]` changes one node in every copy of a placed model.",
    .groups = {&group},
    .tag = "shadow",
    .tag_key = "shadow",
    .build = build,
};
