#include "effects/portal/portals.h"
#include "io/script/reader.h"

#define KEY(...) FX_KEY(fx_air_keys, __VA_ARGS__)
static const fx_key keys[] = {
    KEY(size, VECTOR, "4 3 4", FX_POSITIVE, "Along X, Y and Z. It stands on its position."),
    KEY(color, KEYED_COLOR, "#9aa4b0", FX_NOT_NEGATIVE, "What things far into it fade to."),
    KEY(density, KEYED_NUMBER, "0.1", FX_NOT_NEGATIVE,
        "A third of a thing shows through 1 / `density` metres."),
};
static const fx_key_group group = FX_KEY_GROUP(NULL, fx_air_keys, keys);

static bool build(fx_script_reader *reader, fx_section *section)
{
    fx_portal_set *set = fx_need_portal_set(reader->script, &reader->model->arena);
    if (!set)
        return fx_fail_memory(reader->err);
    const int first = set->air_count;
    if (first + section->node_count > FX_MAX_AIR_BOXES)
        return fx_section_over_limit(reader, section, NULL, FX_MAX_AIR_BOXES, "boxes of air");
    if (!fx_script_extend(reader, (void *)&set->airs, &set->air_count, first + section->node_count,
                          sizeof *set->airs))
        return false;
    for (int i = 0; i < section->node_count; i++)
        set->airs[first + i] = (fx_air_source){section->values[0], section->nodes[i]};
    return true;
}

const fx_section_kind fx_air_section = {
    .name = "air",
    .help = "A box of tinted air, such as fills one room.",
    .groups = {&group, FX_PLACED},
    .build = build,
};
