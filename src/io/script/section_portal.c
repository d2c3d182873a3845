/* Portals, mirrors and tunnels. A section gives its opening a shape, and a tag takes its node's. */
#include "effects/portal/portals.h"
#include "io/script/reader.h"
#include "raster/opening.h"
#include "scene/solids.h"

#include <string.h>

enum { RECTANGLE, ELLIPSE, ELLIPSE_SIDES = 48 };

#define KEY(...) FX_KEY(fx_opening_keys, __VA_ARGS__)
static const fx_key opening_keys[] = {
    KEY(tint, KEYED_COLOR, "1", FX_UNIT, "Multiplies what is seen in it."),
    KEY(depth, INTEGER, "10", FX_RANGE(1, FX_MAX_PORTAL_DEPTH),
        "How many openings deep it is still looked through. It fades over the last two."),
    KEY(fade_color, KEYED_COLOR, "0", FX_NOT_NEGATIVE, "What it fades to."),
    KEY(rim, KEYED_COLOR, "0", FX_RANGE(0, 60),
        "Flames of this colour round it. Above 1, they glow."),
    KEY(rim_width, NUMBER, "0.15", FX_POSITIVE, "How far they reach inwards."),
    KEY(rim_speed, NUMBER, "1", FX_RANGE(-1000, 1000), "0 holds them still."),
};
#undef KEY
static const fx_key_group opening_group = FX_KEY_GROUP("Opening", fx_opening_keys, opening_keys);

/* The fields of all three kinds. */
typedef struct own_keys {
    const char *exit, *carries;
    bool open;
    int shape;
    double size[2];
    fx_numbers outline;
} own_keys;

#define KEY(...) FX_KEY(own_keys, __VA_ARGS__)
static const fx_key outline_keys[] = {
    KEY(size, PAIR, "1.2 2.2", FX_POSITIVE, "Along X and Y. It stands on its position, facing +Z."),
    KEY(shape, CHOICE, "rectangle", FX_ONE_OF("rectangle ellipse"), "What fills that size."),
    KEY(outline, PAIRS, "", FX_ANY, "In place of those two: its corners in X and Y."),
};
static const fx_key_group outline_group = FX_KEY_GROUP("Outline", own_keys, outline_keys);

#define CARRIES                                                                                    \
    KEY(carries, TEXT, "", FX_ANY,                                                                 \
        "A list of things that go through: whatever of them is behind it is on the far side.")
#define OPEN KEY(open, SWITCH, "on", FX_ANY, "What the glTF tag sets. Off leaves a mesh as it is.")
static const fx_key portal_keys[] = {
    KEY(exit, NAME, FX_REQUIRED, FX_ANY,
        "What it looks out of the front of: another portal, or anything with a position."),
    CARRIES,
};
static const fx_key mirror_keys[] = {OPEN}, tunnel_keys[] = {CARRIES, OPEN};
#undef KEY
static const fx_key_group portal_group = FX_KEY_GROUP(NULL, own_keys, portal_keys),
                          mirror_group = FX_KEY_GROUP(NULL, own_keys, mirror_keys),
                          tunnel_group = FX_KEY_GROUP(NULL, own_keys, tunnel_keys);

typedef struct builder {
    fx_script_reader *reader;
    const fx_section *section;
    fx_aperture *aperture;
    double (*triangles)[3][2];
} builder;

static bool add_triangle(builder *b, double corners[3][2])
{
    double area = (corners[1][0] - corners[0][0]) * (corners[2][1] - corners[0][1]) -
                  (corners[2][0] - corners[0][0]) * (corners[1][1] - corners[0][1]);
    fx_aperture *aperture = b->aperture;
    if (area == 0)
        return true;
    if (aperture->triangle_count == FX_MAX_APERTURE_TRIANGLES)
        return fx_section_over_limit(b->reader, b->section, NULL, FX_MAX_APERTURE_TRIANGLES,
                                     "triangles in an opening");
    b->triangles = fx_arena_grow(&b->reader->model->arena, b->triangles,
                                 (size_t)aperture->triangle_count, sizeof *b->triangles);
    if (!b->triangles)
        return fx_fail_memory(b->reader->err);
    for (int k = 0; k < 3; k++) {
        const double *corner = corners[area < 0 ? 2 - k : k];
        memcpy(b->triangles[aperture->triangle_count][k], corner, sizeof corners[0]);
        fx_box_add_point(&aperture->bounds, (const double[]){corner[0], corner[1], 0});
    }
    aperture->triangle_count++;
    aperture->triangles = (const double(*)[3][2])b->triangles;
    return true;
}

static bool trace_outline(builder *b)
{
    const own_keys *keys = fx_section_values(b->section, &outline_group);
    double w = keys->size[0] / 2, h = keys->size[1];
    double corners[ELLIPSE_SIDES][2] = {{-w, 0}, {w, 0}, {w, h}, {-w, h}};
    fx_numbers outline = {keys->shape == ELLIPSE ? ELLIPSE_SIDES : 4, (const double *)corners};
    for (int i = 0; keys->shape == ELLIPSE && i < ELLIPSE_SIDES; i++) {
        corners[i][0] = w * fx_sin(2 * FX_PI * i / ELLIPSE_SIDES);
        corners[i][1] = h / 2 * (1 - fx_cos(2 * FX_PI * i / ELLIPSE_SIDES));
    }
    outline = keys->outline.count ? keys->outline : outline;
    fx_mesher slab = {0};
    bool ok = fx_make_extrusion(&slab, outline.values, outline.count, 1);
    if (slab.arena.failed)
        ok = fx_fail_memory(b->reader->err);
    else if (!ok)
        fx_section_fail(b->reader, b->section, "outline",
                        "it must go once round an area, without crossing itself");
    for (int t = 0; ok && t < slab.triangle_count; t++) {
        for (int k = 0; k < 3; k++)
            memcpy(corners[k], slab.vertices[slab.triangles[t][k]].position, sizeof corners[k]);
        ok = slab.vertices[slab.triangles[t][0]].normal[2] < 0.5 || add_triangle(b, corners);
    }
    fx_arena_free(&slab.arena);
    return ok;
}

/* The node keeps a mesh with nothing in it, since a clip may set its morph weights. */
static bool take_mesh(builder *b)
{
    fx_model *model = b->reader->model;
    fx_node *node = &model->nodes[b->section->nodes[0]];
    if (node->mesh == FX_NONE)
        return true;
    fx_mesh mesh = model->meshes[node->mesh], *emptied = fx_model_add_mesh(model);
    if (!emptied)
        return fx_fail_memory(b->reader->err);
    *emptied = mesh;
    emptied->primitive_count = 0;
    node->mesh = model->mesh_count - 1;
    double thickness = 0;
    for (int i = 0; i < mesh.primitive_count; i++) {
        const fx_primitive *p = &model->primitives[mesh.first_primitive + i];
        for (int first = 0; p->topology == FX_TRIANGLES && first < p->index_count; first += 3) {
            double corners[3][2];
            for (int k = 0; k < 3; k++) {
                const float *position = p->positions[p->indices[first + k]];
                corners[k][0] = position[0], corners[k][1] = position[1];
                thickness = fx_max_real(thickness, fabs(position[2]));
            }
            if (!add_triangle(b, corners))
                return false;
        }
    }
    if (!b->aperture->triangle_count || thickness > 0.01 * fx_aperture_size(b->aperture))
        return fx_section_fail(b->reader, b->section, NULL,
                               "its mesh must be flat in its own XY plane, facing +Z "
                               "(in Blender: in XZ, facing -Y)");
    return true;
}

static int add_rim_mesh(fx_script_reader *reader, const fx_aperture *aperture, double width)
{
    fx_model *model = reader->model;
    fx_primitive primitive = {.material = model->material_count};
    fx_material *material = fx_model_add_material(model);
    float *weights = FX_NEW(&model->arena, float, FX_RIM_TARGETS);
    const char **names = FX_NEW(&model->arena, const char *, FX_RIM_TARGETS);
    if (!material || !weights || !names ||
        !fx_make_rim(aperture, width, &model->geometry, &primitive)) {
        fx_fail_memory(reader->err);
        return FX_NONE;
    }
    *material = fx_rim_material();
    for (int t = 0; t < FX_RIM_TARGETS; t++)
        names[t] = "rim";
    int mesh = fx_script_add_mesh(reader, "rim", primitive);
    if (mesh != FX_NONE) {
        model->meshes[mesh].target_count = FX_RIM_TARGETS;
        model->meshes[mesh].weights = weights;
        model->meshes[mesh].target_names = names;
    }
    return mesh;
}

static bool add_rims(fx_script_reader *reader, const fx_section *section, fx_portal_source *sources)
{
    const fx_opening_keys *keys = sources->keys;
    if (!keys->rim.motion && fx_dot(keys->rim.value, keys->rim.value) == 0)
        return true;
    fx_node rim = fx_default_node();
    rim.name = "rim";
    rim.casts_no_shadow = true;
    rim.mesh = add_rim_mesh(reader, sources->aperture, keys->rim_width);
    for (int i = 0; rim.mesh != FX_NONE && i < section->node_count; i++) {
        rim.parent = section->nodes[i];
        sources[i].rim_node = fx_script_add_node(reader, section, rim);
        if (sources[i].rim_node == FX_NONE)
            return false;
    }
    reader->script->changes |= keys->rim_speed != 0;
    return rim.mesh != FX_NONE;
}

static bool name_portal(fx_error *err, const fx_section *section)
{
    const fx_error cause = *err;
    if (cause.status == FX_BAD_INPUT && section->line && *section->name)
        fx_fail(err, cause.status, "%s (the exit of portal '%.64s')", cause.message, section->name);
    return false;
}

/* There is one exit for all copies, or one for each. */
static bool find_exits(fx_script_reader *reader, const fx_section *section, fx_node_list *exits)
{
    const own_keys *keys = section->values[0];
    if (section->line && fx_same_name(keys->exit, section->name)) {
        *exits = (fx_node_list){section->node_count, section->nodes};
        return true;
    }
    if (!fx_find_nodes(reader, section, "exit", keys->exit, exits))
        return name_portal(reader->err, section);
    return exits->count == 1 || exits->count == section->node_count ||
           fx_section_fail(reader, section, "exit", "'%.64s' has %d copies, and this portal has %d",
                           keys->exit, exits->count, section->node_count);
}

static bool mark_carried(fx_script_reader *reader, const fx_section *section, int first_source)
{
    fx_portal_set *set = reader->script->portals;
    const own_keys *keys = section->values[0];
    for (const char *list = keys->carries; list;) {
        const char *name = fx_next_item(&reader->scratch, &list);
        fx_node_list found;
        if (!name)
            return fx_fail_memory(reader->err);
        if (!fx_find_nodes(reader, section, "carries", name, &found))
            return false;
        if (found.count % section->node_count)
            return fx_section_fail(reader, section, "carries",
                                   "the %d of '%.64s' cannot be shared among %d openings",
                                   found.count, name, section->node_count);
        for (int i = 0; i < found.count; i++) {
            if (!fx_script_extend(reader, (void *)&set->roles, &set->role_count, found.nodes[i] + 1,
                                  sizeof *set->roles))
                return false;
            if (set->roles[found.nodes[i]].carrier)
                return fx_section_fail(reader, section, "carries",
                                       "'%.64s' already goes through an opening", name);
            set->roles[found.nodes[i]].carrier =
                first_source + i / (found.count / section->node_count) + 1;
        }
    }
    return true;
}

static bool add_portals(fx_script_reader *reader, fx_section *section, fx_portal_kind kind)
{
    fx_node_list exits = {1, (const int[]){FX_NONE}};
    if (kind != FX_PORTAL_LINKED && !((const own_keys *)section->values[0])->open)
        return true;
    if (kind == FX_PORTAL_LINKED && !find_exits(reader, section, &exits))
        return false;
    builder b = {reader, section, FX_NEW(&reader->model->arena, fx_aperture, 1), NULL};
    fx_portal_set *set = fx_need_portal_set(reader->script, &reader->model->arena);
    if (!set || !b.aperture)
        return fx_fail_memory(reader->err);
    const int first = set->source_count;
    if (first + section->node_count > FX_MAX_PORTALS)
        return fx_section_over_limit(reader, section, NULL, FX_MAX_PORTALS, "openings");
    b.aperture->bounds = FX_EMPTY_BOX;
    if (!(section->line ? trace_outline : take_mesh)(&b))
        return false;
    if (!b.aperture->triangle_count) /* a tagged node with no mesh is only an exit */
        return true;
    b.aperture->is_convex = fx_aperture_is_convex(b.aperture);
    if (!fx_script_extend(reader, (void *)&set->sources, &set->source_count,
                          first + section->node_count, sizeof *set->sources))
        return false;
    for (int i = 0; i < section->node_count; i++)
        set->sources[first + i] =
            (fx_portal_source){.kind = kind,
                               .keys = fx_section_values(section, &opening_group),
                               .aperture = b.aperture,
                               .node = section->nodes[i],
                               .exit_node = exits.nodes[i % exits.count],
                               .rim_node = FX_NONE};
    return add_rims(reader, section, &set->sources[first]) && mark_carried(reader, section, first);
}

/* Defines a kind of section, and the glTF tag of the same name. */
#define KIND(word, kind, key, text)                                                                \
    static bool link_##word(fx_script_reader *reader, fx_section *section)                         \
    {                                                                                              \
        return add_portals(reader, section, kind);                                                 \
    }                                                                                              \
    const fx_section_kind fx_##word##_section = {                                                  \
        .name = #word,                                                                             \
        .help = (text),                                                                            \
        .groups = {&word##_group, &outline_group, &opening_group, FX_PLACED},                      \
        .tag = #word,                                                                              \
        .tag_key = (key),                                                                          \
        .link = link_##word,                                                                       \
    }

KIND(portal, FX_PORTAL_LINKED, "exit", "An opening that leads somewhere else. It works one way.");
KIND(mirror, FX_PORTAL_MIRROR, "open", "A flat mirror.");
KIND(tunnel, FX_PORTAL_TUNNEL, "open",
     "An opening into a space of its own, which holds whatever has the tunnel as its parent.");
