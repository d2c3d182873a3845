/* Where a section's nodes go: its parent, its position and its copies. */
#include "base/curves.h"
#include "io/script/reader.h"

#include <string.h>

#define KEY(...) FX_KEY(fx_place_keys, __VA_ARGS__)
static const fx_key placement_keys[] = {
    KEY(parent, NAME, "", FX_ANY,
        "What it moves with: `NAME`, `KIND NAME` if two share the name, or `MODEL/NODE`."),
    KEY(position, KEYED_VECTOR, "0 0 0", FX_ANY, "In its parent's space."),
    KEY(rotation, KEYED_VECTOR, "0 0 0", FX_ANY,
        "Degrees about X, Y and Z, counter-clockwise. It turns about Z first and Y last."),
    KEY(scale, KEYED_VECTOR, "1", FX_ANY, "Along its own axes. Textures stretch with it."),
    KEY(visible, KEYED_SWITCH, "on", FX_UNIT, "Off hides it and its children."),
    KEY(shadow, SWITCH, "on", FX_ANY,
        "Off: it and its children cast no shadow. On a light: it is not blocked."),
};
#undef KEY
const fx_key_group fx_placement_keys = FX_KEY_GROUP("Placement", fx_place_keys, placement_keys);

typedef struct copy_keys {
    int row, grid[3], ring, scatter, seed;
    fx_numbers places;
    double spacing[3], ring_radius, ring_angle, scatter_area[3], clearing;
    double jitter[3], jitter_rotation[3], jitter_scale, jitter_time;
    double delay, wave, wave_from[3];
} copy_keys;

#define COUNT FX_RANGE(0, FX_MAX_COPIES)
#define KEY(...) FX_KEY(copy_keys, __VA_ARGS__)
static const fx_key copy_key_list[] = {
    KEY(row, INTEGER, "", COUNT, "So many copies, from the position on, `spacing` apart."),
    KEY(grid, INTEGERS, "", COUNT,
        "Copies along X, Y and Z, centred on the position and stacked up from it."),
    KEY(spacing, VECTOR, "1", FX_ANY, "Of a row or a grid. A row's default is `1 0 0`."),
    KEY(ring, INTEGER, "", COUNT,
        "So many copies round the position, the first towards -Z, all facing the middle."),
    KEY(ring_radius, NUMBER, "1", FX_ANY, "Below 0, they face outwards."),
    KEY(ring_angle, NUMBER, "360", FX_RANGE(0, 360), "Less than 360 is an arc, centred on -Z."),
    KEY(scatter, INTEGER, "", COUNT, "So many copies at random in `scatter_area`."),
    KEY(scatter_area, VECTOR, "10 0 10", FX_NOT_NEGATIVE, "A box centred on the position."),
    KEY(clearing, NUMBER, "0", FX_NOT_NEGATIVE, "The radius that a scatter leaves empty."),
    KEY(places, POINTS, "", FX_ANY, "A copy at each of these offsets from the position."),
    KEY(jitter, VECTOR, "0", FX_NOT_NEGATIVE, "Moves each copy by up to this, either way."),
    KEY(jitter_rotation, VECTOR, "0", FX_NOT_NEGATIVE, "Turns each by up to this, either way."),
    KEY(jitter_scale, NUMBER, "0", FX_UNIT, "Scales each by up to this fraction, either way."),
    KEY(jitter_time, NUMBER, "0", FX_NOT_NEGATIVE, "Delays each by up to this."),
    KEY(seed, INTEGER, "0", FX_NOT_NEGATIVE,
        "Picks another scatter, jitter, particles or strikes."),
    KEY(delay, NUMBER, "0", FX_ANY, "Seconds that each copy is behind the one before."),
    KEY(wave, NUMBER, "", FX_NOT_NEGATIVE,
        "Delays each copy as if time spread from `wave_from` at this many metres a second."),
    KEY(wave_from, VECTOR, "0 0 0", FX_ANY, "An offset from the position."),
};
#undef KEY
const fx_key_group fx_copy_keys = FX_KEY_GROUP("Copies", copy_keys, copy_key_list);

/* ---- Finding nodes by name */

static bool is_placed(const fx_section *section)
{
    return fx_section_values(section, &fx_placement_keys) != NULL;
}

static fx_section *find_by_kind_and_name(const fx_script_reader *reader, const char *words)
{
    for (const fx_section_kind *const *kind = fx_section_kinds; *kind; kind++) {
        const char *name = fx_after_prefix(words, (*kind)->name);
        if (name && fx_is_blank(*name))
            return fx_find_section(reader, *kind, name + strspn(name, " \t"));
    }
    return NULL;
}

static fx_section *find_placed(fx_script_reader *reader, const fx_section *from, const char *key,
                               const char *name)
{
    fx_section *found = NULL;
    for (const fx_section_kind *const *kind = fx_section_kinds; *kind; kind++) {
        fx_section *section = fx_find_section(reader, *kind, name);
        if (!section || section == from || !is_placed(section))
            continue;
        if (found) {
            fx_section_fail(reader, from, key, "say which: '%s %.64s' or '%s %.64s'",
                            found->kind->name, name, section->kind->name, name);
            return NULL;
        }
        found = section;
    }
    found = found ? found : find_by_kind_and_name(reader, name);
    if (found && is_placed(found))
        return found;
    fx_speller speller = {.word = name};
    for (int i = 0; i < reader->section_count; i++)
        if (reader->sections[i] != from && is_placed(reader->sections[i]))
            fx_speller_offer(&speller, reader->sections[i]->name);
    fx_section_fail(reader, from, key, "nothing else that has a position is called '%.64s'%s", name,
                    speller.hint);
    return NULL;
}

int fx_find_node(fx_script_reader *reader, const fx_section *from, const char *key,
                 const char *name, const fx_node *nodes, int count)
{
    for (int exact = 1; exact >= 0; exact--)
        for (int i = 0; i < count; i++)
            if (exact ? strcmp(nodes[i].name, name) == 0 : fx_same_name(nodes[i].name, name))
                return i;
    fx_speller speller = {.word = name};
    for (int i = 0; i < count; i++)
        fx_speller_offer(&speller, nodes[i].name);
    fx_section_fail(reader, from, key, "the model has no node '%.64s'%s", name, speller.hint);
    return FX_NONE;
}

/* The node called `name` in each of several copies of a model, of `size` nodes each. */
static bool find_in_copies(fx_script_reader *reader, const fx_section *from, const char *key,
                           const char *name, fx_node_list starts, int size, fx_node_list *out)
{
    int node = fx_find_node(reader, from, key, name, &reader->model->nodes[starts.nodes[0]], size);
    if (node == FX_NONE)
        return false;
    int *nodes = FX_NEW(&reader->scratch, int, starts.count);
    if (!nodes)
        return fx_fail_memory(reader->err);
    for (int i = 0; i < starts.count; i++)
        nodes[i] = starts.nodes[i] + node;
    *out = (fx_node_list){starts.count, nodes};
    return true;
}

bool fx_find_nodes(fx_script_reader *reader, const fx_section *from, const char *key,
                   const char *name, fx_node_list *out)
{
    if (from->line == 0)
        return find_in_copies(reader, from, key, name, (fx_node_list){1, &from->scope.first},
                              from->scope.count, out);
    const char *slash = strchr(name, '/');
    const char *outer = slash ? fx_copy_trimmed(&reader->scratch, name, slash) : name;
    if (!outer)
        return fx_fail_memory(reader->err);
    fx_section *section = slash ? fx_need_section(reader, from, key, &fx_model_section, outer)
                                : find_placed(reader, from, key, name);
    if (!section || !fx_section_build(reader, section))
        return false;
    *out = (fx_node_list){section->node_count, section->nodes};
    if (!slash)
        return true;
    fx_node_list starts = {section->node_count, section->inner_starts};
    return find_in_copies(reader, from, key, slash + 1, starts, section->inner_count, out);
}

/* ---- Adding nodes */

int fx_script_add_node(fx_script_reader *reader, const fx_section *section, fx_node node)
{
    int index = reader->model->node_count;
    if (index >= FX_MAX_SCRIPT_NODES) {
        fx_section_over_limit(reader, section, NULL, FX_MAX_SCRIPT_NODES, "nodes");
        return FX_NONE;
    }
    fx_instant inherited = fx_script_instant(reader->script, node.parent, 0);
    fx_script_node timing = {.delay = -inherited.time, .seed = inherited.seed};
    fx_node *added = fx_model_add_node(reader->model);
    if (!added || !FX_SCRIPT_SET(reader, node, index, fx_script_node, timing)) {
        fx_fail_memory(reader->err);
        return FX_NONE;
    }
    *added = node;
    return index;
}

bool fx_script_set_visible(fx_script_reader *reader, int node, const fx_keyed *visible)
{
    fx_script *script = reader->script;
    reader->model->nodes[node].is_hidden = !visible->motion && visible->value[0] == 0;
    if (!fx_script_extend(reader, (void *)&script->nodes, &script->node_count, node + 1,
                          sizeof *script->nodes))
        return false;
    script->nodes[node].visible = visible->motion ? visible : NULL;
    script->hides_nodes |= visible->motion != NULL;
    return true;
}

static bool count_copies(fx_script_reader *reader, const fx_section *section, const copy_keys *keys,
                         int *out)
{
    static const char *const names[] = {"row", "grid", "ring", "scatter", "places"};
    const double counts[] = {keys->row, (double)keys->grid[0] * keys->grid[1] * keys->grid[2],
                             keys->ring, keys->scatter, keys->places.count};
    if (counts[1] == 0 && (keys->grid[0] || keys->grid[1] || keys->grid[2]))
        return fx_section_fail(reader, section, "grid", "a flat grid is 1 thick, as in '4 1 3'");
    const char *chosen = NULL;
    *out = 1;
    for (int i = 0; i < 5; i++) {
        if (counts[i] == 0)
            continue;
        if (chosen)
            return fx_section_fail(reader, section, names[i],
                                   "there is already a '%s'; to combine them, give one to a "
                                   "[group] that is this section's parent",
                                   chosen);
        if (counts[i] > FX_MAX_COPIES)
            return fx_section_over_limit(reader, section, names[i], FX_MAX_COPIES, "copies");
        chosen = names[i];
        *out = (int)counts[i];
    }
    if (keys->scatter &&
        keys->clearing > 0.45 * fx_max_real(keys->scatter_area[0], keys->scatter_area[2]))
        return fx_section_fail(reader, section, "clearing", "it leaves too little of the area");
    return true;
}

/* Each use of a copy's random numbers has its own, so that adding one leaves the others alone. */
enum { DRAW_JITTER = 0, DRAW_TURN = 3, DRAW_SCALE = 6, DRAW_TIME = 7, DRAW_SCATTER = 16 };

static void scatter(const copy_keys *keys, uint32_t seed, double out[3])
{
    /* At least a tenth of the area is outside the clearing, so this soon ends. */
    for (uint32_t draw = DRAW_SCATTER; draw < 3000; draw += 3) {
        for (uint32_t k = 0; k < 3; k++)
            out[k] = keys->scatter_area[k] / 2 * fx_random_signed(seed, draw + k);
        if (out[0] * out[0] + out[2] * out[2] >= keys->clearing * keys->clearing)
            return;
    }
}

static void lay_out(const copy_keys *keys, int copy, uint32_t seed, fx_move *move)
{
    if (keys->ring) {
        double degrees = keys->ring_angle == 360 || keys->ring == 1
                             ? 360.0 * copy / keys->ring
                             : keys->ring_angle * ((double)copy / (keys->ring - 1) - 0.5);
        move->offset[0] = -keys->ring_radius * fx_sin(degrees * (FX_PI / 180));
        move->offset[2] = -keys->ring_radius * fx_cos(degrees * (FX_PI / 180));
        move->turn[1] = degrees;
    } else if (keys->scatter) {
        scatter(keys, seed, move->offset);
    } else if (keys->places.count) {
        memcpy(move->offset, &keys->places.values[3 * copy], sizeof move->offset);
    } else if (keys->row) {
        for (int k = 0; k < 3; k++)
            move->offset[k] = copy * keys->spacing[k];
    } else if (keys->grid[0]) {
        for (int k = 0; k < 3; copy /= keys->grid[k++]) {
            double middle = k == 1 ? 0 : (keys->grid[k] - 1) / 2.0;
            move->offset[k] = (copy % keys->grid[k] - middle) * keys->spacing[k];
        }
    }
}

/* Returns the copy's delay. */
static double vary(const copy_keys *keys, int copy, uint32_t seed, fx_move *move)
{
    double from_wave[3];
    for (uint32_t k = 0; k < 3; k++) {
        move->offset[k] += keys->jitter[k] * fx_random_signed(seed, DRAW_JITTER + k);
        move->turn[k] += keys->jitter_rotation[k] * fx_random_signed(seed, DRAW_TURN + k);
        from_wave[k] = move->offset[k] - keys->wave_from[k];
    }
    move->scale = 1 + keys->jitter_scale * fx_random_signed(seed, DRAW_SCALE);
    return copy * keys->delay + keys->jitter_time * (fx_random_signed(seed, DRAW_TIME) + 1) / 2 +
           (keys->wave >= FX_TINY ? fx_normalize(from_wave) / keys->wave : 0);
}

static int add_copy(fx_script_reader *reader, const fx_section *section, fx_node node, int copy,
                    bool is_alone)
{
    const fx_place_keys *place = fx_section_values(section, &fx_placement_keys);
    const copy_keys *keys = fx_section_values(section, &fx_copy_keys);
    fx_move move = {.node = fx_script_add_node(reader, section, node), .keys = place};
    if (move.node == FX_NONE || !fx_script_set_visible(reader, move.node, &place->visible))
        return FX_NONE;
    fx_script_node *timing = &reader->script->nodes[move.node];
    uint32_t seed = fx_mix_seed(fx_mix_seed(timing->seed, (uint32_t)keys->seed), (uint32_t)copy);
    lay_out(keys, copy, seed, &move);
    timing->delay += vary(keys, copy, seed, &move);
    timing->seed = is_alone && !keys->seed ? timing->seed : seed;

    fx_local rest = fx_move_local(&move, fx_script_instant(reader->script, move.node, 0));
    fx_node *added = &reader->model->nodes[move.node];
    memcpy(added->translation, rest.translation, sizeof rest.translation);
    memcpy(added->rotation, rest.rotation, sizeof rest.rotation);
    memcpy(added->scale, rest.scale, sizeof rest.scale);
    bool moves = place->position.motion || place->rotation.motion || place->scale.motion;
    return !moves || FX_SCRIPT_ADD(reader, move, move) ? move.node : FX_NONE;
}

bool fx_place_section(fx_script_reader *reader, fx_section *section)
{
    const fx_place_keys *place = fx_section_values(section, &fx_placement_keys);
    copy_keys *keys = fx_section_values(section, &fx_copy_keys);
    fx_node_list parents = {1, (const int[]){FX_NONE}};
    int copies = 1;
    if (!count_copies(reader, section, keys, &copies) ||
        (place->parent && !fx_find_nodes(reader, section, "parent", place->parent, &parents)))
        return false;
    if ((int64_t)copies * parents.count > FX_MAX_COPIES)
        return fx_section_over_limit(reader, section, "parent", FX_MAX_COPIES, "copies");
    if (keys->row && !fx_section_entry(section, "spacing"))
        keys->spacing[1] = keys->spacing[2] = 0;

    fx_node node = fx_default_node();
    node.name = fx_arena_strdup(&reader->model->arena,
                                *section->name ? section->name : section->kind->name);
    node.casts_no_shadow = !place->shadow;
    section->node_count = copies * parents.count;
    section->nodes = FX_NEW(&reader->scratch, int, section->node_count);
    if (!node.name || !section->nodes)
        return fx_fail_memory(reader->err);
    for (int i = 0; i < section->node_count; i++) {
        node.parent = parents.nodes[i / copies];
        section->nodes[i] = add_copy(reader, section, node, i % copies, copies == 1);
        if (section->nodes[i] == FX_NONE)
            return false;
    }
    return true;
}

const fx_section_kind fx_group_section = {
    .name = "group",
    .help = "A place with nothing in it, to be the parent of other things.",
    .groups = {FX_PLACED},
};
