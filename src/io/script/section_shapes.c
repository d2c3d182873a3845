/* The simple shapes: for each, its keys and a function that checks them and makes its triangles. */
#include "io/script/reader.h"
#include "scene/solids.h"
#include "scene/tangents.h"

#include <string.h>

typedef struct surface_keys {
    const char *material;
    int uv;
    bool faceted;
} surface_keys;

enum { UV_METRES, UV_FIT };

static const fx_key surface_key_list[] = {
    FX_KEY(surface_keys, material, NAME, "", FX_ANY, "If left out, plain grey."),
    FX_KEY(surface_keys, uv, CHOICE, "metres", FX_ONE_OF("metres fit"),
           "`fit` stretches one repeat of the maps over the shape."),
    FX_KEY(surface_keys, faceted, SWITCH, "off", FX_ANY, "Shades each triangle flat."),
};
static const fx_key_group surface_group = FX_KEY_GROUP("Surface", surface_keys, surface_key_list);

/* The fields of every shape. Each uses a few. */
typedef struct shape_keys {
    double size[3], radius, top_radius, tube_radius, height, bevel, depth, sag;
    double opening[2], arch, sill, opening_offset;
    int sides, tube_sides, segments, cells, steps;
    fx_numbers profile, outline, points;
} shape_keys;

typedef struct shaper {
    fx_script_reader *reader;
    const fx_section *section;
    const shape_keys *keys;
    fx_mesher mesher;
} shaper;

int fx_script_add_mesh(fx_script_reader *reader, const char *name, fx_primitive primitive)
{
    fx_model *model = reader->model;
    fx_primitive *added = fx_model_add_primitive(model);
    fx_mesh *mesh = fx_model_add_mesh(model);
    if (!added || !mesh ||
        !fx_complete_primitive(&primitive, &model->materials[primitive.material],
                               &model->geometry)) {
        fx_fail_memory(reader->err);
        return FX_NONE;
    }
    *added = primitive;
    *mesh = (fx_mesh){
        .name = name, .first_primitive = model->primitive_count - 1, .primitive_count = 1};
    return model->mesh_count - 1;
}

static void find_tile(const fx_material *material, double tile[2])
{
    const fx_map *map = &material->maps[FX_MAP_COLOR]; /* all have the same transform */
    for (int axis = 0; axis < 2; axis++) {
        double repeats[3] = {map->transform[0][axis], map->transform[1][axis], 0};
        double length = fx_normalize(repeats);
        tile[axis] = length > 0 ? 1 / length : 0;
    }
}

static bool has_room(shaper *s, double triangles)
{
    return s->reader->shape_triangles + triangles <= FX_MAX_SHAPE_TRIANGLES ||
           fx_section_over_limit(s->reader, s->section, NULL, FX_MAX_SHAPE_TRIANGLES,
                                 "triangles in shapes");
}

static bool build_shape(fx_script_reader *reader, fx_section *section, bool (*make)(shaper *s))
{
    fx_model *model = reader->model;
    const surface_keys *surface = fx_section_values(section, &surface_group);
    fx_primitive primitive = {.material =
                                  fx_use_material(reader, section, "material", surface->material)};
    if (primitive.material == FX_NONE)
        return false;
    shaper s = {.reader = reader, .section = section, .keys = section->values[0]};
    if (surface->uv == UV_METRES)
        find_tile(&model->materials[primitive.material], s.mesher.tile);
    if (!make(&s) || !has_room(&s, s.mesher.triangle_count)) {
        fx_arena_free(&s.mesher.arena);
        return false;
    }
    if (surface->uv == UV_FIT)
        fx_mesher_fit_uvs(&s.mesher);
    reader->shape_triangles += s.mesher.triangle_count;
    if (!fx_mesher_finish(&s.mesher, surface->faceted, &model->geometry, &primitive))
        return fx_fail_memory(reader->err);
    if (primitive.index_count == 0)
        return fx_section_fail(reader, section, NULL, "the shape has no surface");
    int mesh = fx_script_add_mesh(reader, model->nodes[section->nodes[0]].name, primitive);
    for (int i = 0; i < section->node_count; i++)
        model->nodes[section->nodes[i]].mesh = mesh;
    return mesh != FX_NONE;
}

static bool require(shaper *s, bool is_met, const char *key, const char *cause)
{
    return is_met || fx_section_fail(s->reader, s->section, key, "%s", cause);
}

/* Defines the kind of section from make_NAME and its keys. */
#define SHAPE(shape, text, ...)                                                                    \
    static const fx_key shape##_keys[] = {__VA_ARGS__};                                            \
    static const fx_key_group shape##_group = FX_KEY_GROUP(NULL, shape_keys, shape##_keys);        \
    static bool build_##shape(fx_script_reader *reader, fx_section *section)                       \
    {                                                                                              \
        return build_shape(reader, section, make_##shape);                                         \
    }                                                                                              \
    const fx_section_kind fx_##shape##_section = {                                                 \
        .name = #shape,                                                                            \
        .help = (text),                                                                            \
        .groups = {&shape##_group, &surface_group, FX_PLACED},                                     \
        .build = build_##shape,                                                                    \
    }

#define KEY(...) FX_KEY(shape_keys, __VA_ARGS__)
#define SIZE(fallback) KEY(size, VECTOR, fallback, FX_POSITIVE, "Along X, Y and Z.")
#define RADIUS(fallback, help) KEY(radius, NUMBER, fallback, FX_POSITIVE, help)
#define HEIGHT KEY(height, NUMBER, "1", FX_POSITIVE, "Along Y.")
#define SIDES(fallback) KEY(sides, INTEGER, fallback, FX_RANGE(3, 512), "Round it.")

static bool make_box(shaper *s)
{
    const double *size = s->keys->size;
    if (!require(s, 2 * s->keys->bevel < fx_min_real(size[0], fx_min_real(size[1], size[2])),
                 "bevel", "it must be less than half of the shortest side"))
        return false;
    fx_make_box(&s->mesher, size, s->keys->bevel);
    return true;
}
SHAPE(box, "A box.", SIZE("1"),
      KEY(bevel, NUMBER, "0", FX_NOT_NEGATIVE, "Cuts this much off its edges, to catch light."));

static bool make_plane(shaper *s)
{
    fx_make_plane(&s->mesher, s->keys->size, s->keys->cells);
    return true;
}
SHAPE(plane, "A rectangle that faces up.", KEY(size, PAIR, "1", FX_POSITIVE, "Along X and Z."),
      KEY(cells, INTEGER, "1", FX_RANGE(1, 512), "Along each side."));

static bool make_disc(shaper *s)
{
    fx_make_disc(&s->mesher, s->keys->radius, s->keys->sides);
    return true;
}
SHAPE(disc, "A circle that faces up.", RADIUS("0.5", "To its corners."), SIDES("32"));

static bool make_sphere(shaper *s)
{
    fx_make_sphere(&s->mesher, s->keys->radius, s->keys->sides);
    return true;
}
SHAPE(sphere, "A ball, centred on its position.", RADIUS("0.5", "To its corners."), SIDES("24"));

static bool make_cylinder(shaper *s)
{
    const shape_keys *keys = s->keys;
    double top = fx_section_entry(s->section, "top_radius") ? keys->top_radius : keys->radius;
    fx_make_cylinder(&s->mesher, keys->radius, top, keys->height, keys->sides);
    return true;
}
SHAPE(cylinder, "An upright cylinder.", RADIUS("0.5", "At its foot."),
      KEY(top_radius, NUMBER, "", FX_NOT_NEGATIVE, "If left out, the same."), HEIGHT, SIDES("24"));

static bool make_cone(shaper *s)
{
    fx_make_cylinder(&s->mesher, s->keys->radius, 0, s->keys->height, s->keys->sides);
    return true;
}
SHAPE(cone, "A cone. With 4 sides and `faceted`, a pyramid.", RADIUS("0.5", "At its foot."), HEIGHT,
      SIDES("24"));

static bool make_torus(shaper *s)
{
    const shape_keys *keys = s->keys;
    if (!require(s, keys->tube_radius < keys->radius, "tube_radius",
                 "the tube_radius must be less than the radius"))
        return false;
    fx_make_torus(&s->mesher, keys->radius, keys->tube_radius, keys->sides, keys->tube_sides);
    return true;
}
SHAPE(torus, "A ring that lies flat, centred on its position.",
      RADIUS("0.5", "To the middle of its tube."),
      KEY(tube_radius, NUMBER, "0.1", FX_POSITIVE, "Half of its thickness."), SIDES("32"),
      KEY(tube_sides, INTEGER, "12", FX_RANGE(3, 512), "Round its tube."));

static bool make_lathe(shaper *s)
{
    fx_numbers profile = s->keys->profile;
    for (int i = 0; i < profile.count; i++)
        if (!require(s, profile.values[2 * i] >= 0, "profile", "a radius is below 0"))
            return false;
    fx_make_lathe(&s->mesher, profile.values, profile.count, s->keys->sides);
    return true;
}
SHAPE(lathe, "A profile turned about Y. Corners of less than 40 degrees are shaded as curves.",
      KEY(profile, PAIRS, FX_REQUIRED, FX_ANY,
          "Pairs of radius and height. Start and end at radius 0 for a solid."),
      SIDES("24"));

static bool make_extrusion(shaper *s)
{
    fx_numbers outline = s->keys->outline;
    return require(s, fx_make_extrusion(&s->mesher, outline.values, outline.count, s->keys->depth),
                   "outline", "it must go once round an area, without crossing itself");
}
SHAPE(extrusion, "A flat polygon that is given a thickness.",
      KEY(outline, PAIRS, FX_REQUIRED, FX_ANY, "Its corners in X and Y, either way round."),
      KEY(depth, NUMBER, "0.1", FX_POSITIVE, "Along Z, half to each side."));

static bool make_wall(shaper *s)
{
    const shape_keys *keys = s->keys;
    fx_opening opening = {.size = {keys->opening[0], keys->opening[1]},
                          .arch = keys->arch,
                          .sill = keys->sill,
                          .offset = keys->opening_offset,
                          .segments = keys->segments};
    bool fits = fabs(opening.offset) + opening.size[0] / 2 < keys->size[0] / 2 &&
                opening.sill + opening.size[1] < keys->size[1];
    if (!require(s, fits, "opening", "it must leave some wall above it and on both sides") ||
        !require(s, opening.arch <= opening.size[1], "arch", "it is higher than the opening"))
        return false;
    fx_make_wall(&s->mesher, keys->size, &opening);
    return true;
}
SHAPE(wall, "A wall along X, with a doorway, an arch or a window.", SIZE("4 3 0.3"),
      KEY(opening, PAIR, "0", FX_NOT_NEGATIVE, "Its width, and its height with the arch."),
      KEY(arch, NUMBER, "0", FX_NOT_NEGATIVE,
          "The rise of its top. Half the width is round, and more is pointed."),
      KEY(sill, NUMBER, "0", FX_NOT_NEGATIVE, "The height of its bottom."),
      KEY(opening_offset, NUMBER, "0", FX_ANY, "From the wall's middle, along X."),
      KEY(segments, INTEGER, "6", FX_RANGE(1, 128), "In each half of the arch."));

static bool make_stairs(shaper *s)
{
    fx_make_stairs(&s->mesher, s->keys->size, s->keys->steps);
    return true;
}
SHAPE(stairs, "A solid flight of steps that rises towards -Z.", SIZE("1 1 1.5"),
      KEY(steps, INTEGER, "6", FX_RANGE(1, 256), "How many."));

static bool check_sweep(shaper *s, fx_sweep *sweep)
{
    fx_numbers points = s->keys->points;
    *sweep = (fx_sweep){s->keys->radius, s->keys->sides, s->keys->segments};
    for (int i = 1; i < points.count; i++) {
        const double *p = &points.values[3 * i];
        if (p[0] == p[-3] && p[1] == p[-2] && p[2] == p[-1])
            return fx_section_fail(s->reader, s->section, "points",
                                   "point %d is the same as the one before it", i + 1);
    }
    return require(s, points.count >= 2, "points", "it needs at least two") &&
           has_room(s, 2.0 * sweep->sides * sweep->segments * (points.count - 1));
}

#define SEGMENTS(fallback)                                                                         \
    KEY(segments, INTEGER, fallback, FX_RANGE(1, 256), "From each point to the next.")

static bool make_tube(shaper *s)
{
    fx_sweep sweep;
    if (!check_sweep(s, &sweep))
        return false;
    fx_make_tube(&s->mesher, s->keys->points.values, s->keys->points.count, &sweep);
    return true;
}
SHAPE(tube, "A pipe along a spline. It does not twist, and is the same from either end.",
      KEY(points, POINTS, FX_REQUIRED, FX_ANY,
          "It curves through these. End on the first for a loop."),
      RADIUS("0.05", "Half of its thickness."), SIDES("8"), SEGMENTS("6"));

static bool make_wire(shaper *s)
{
    fx_sweep sweep;
    if (!check_sweep(s, &sweep))
        return false;
    const double *points = s->keys->points.values;
    for (int i = 0; i + 1 < s->keys->points.count; i++)
        fx_make_wire(&s->mesher, &points[3 * i], &points[3 * i + 3], s->keys->sag, &sweep);
    return true;
}
SHAPE(wire, "A cable that hangs as a chain does.",
      KEY(points, POINTS, FX_REQUIRED, FX_ANY, "Where it is held."),
      KEY(sag, NUMBER, "0.3", FX_NOT_NEGATIVE, "How far each middle is below a straight line."),
      RADIUS("0.01", "Half of its thickness."), SIDES("4"), SEGMENTS("12"));
