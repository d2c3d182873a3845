/* Cuts a flat mesh of any outline along a grid, so that it has vertices for the waves to move.
 *
 * Two triangles cut their common edge at the very same points, so no crack opens between them.
 * Beyond the waves' bounds the water is flat, and the grid ends. */
#include "base/fixed.h"
#include "effects/water/waters.h"
#include "scene/mesher.h"
#include "scene/shape.h"

#include <string.h>

enum { MOST_CELLS = 96, MOST_CORNERS = 10, MOST_TRIANGLES = 500000 };

typedef struct polygon {
    int count;
    double corners[MOST_CORNERS][2];
} polygon;

typedef struct cutter {
    fx_mesher mesher;
    int cells[2];
    double lines[2][MOST_CELLS + 1];
    int crossings[MOST_CELLS + 1][MOST_CELLS + 1]; /* each one's vertex, plus 1 */
} cutter;

static void add_corner(polygon *p, const double corner[2])
{
    if (p->count < MOST_CORNERS)
        memcpy(p->corners[p->count++], corner, sizeof *p->corners);
}

/* Returns the part that is before a line, and leaves the rest. */
static polygon cut_off(polygon *whole, int axis, double line)
{
    polygon before = {0}, after = {0};
    for (int i = 0; i < whole->count; i++) {
        const double *a = whole->corners[i], *b = whole->corners[(i + 1) % whole->count];
        if (a[axis] <= line)
            add_corner(&before, a);
        if (a[axis] >= line)
            add_corner(&after, a);
        const double *low = a[axis] < b[axis] ? a : b, *high = low == a ? b : a;
        if (low[axis] < line && line < high[axis]) {
            double cut[2];
            cut[axis] = line;
            cut[!axis] = low[!axis] + (high[!axis] - low[!axis]) *
                                          ((line - low[axis]) / (high[axis] - low[axis]));
            add_corner(&before, cut);
            add_corner(&after, cut);
        }
    }
    *whole = after;
    return before;
}

/* `cell` counts the lines that are before it. */
static int vertex_at(cutter *c, const double corner[2], const int cell[2])
{
    int line[2] = {-1, -1}, spare = 0;
    for (int k = 0; k < 2; k++)
        for (int i = fx_max(cell[k] - 1, 0); i <= fx_min(cell[k], c->cells[k]); i++)
            line[k] = corner[k] == c->lines[k][i] ? i : line[k];
    int *known = line[0] >= 0 && line[1] >= 0 ? &c->crossings[line[0]][line[1]] : &spare;
    if (!*known)
        *known =
            1 + fx_mesher_add_vertex(
                    &c->mesher, (fx_mesher_vertex){{corner[0], 0, corner[1]}, {0, 1, 0}, {0, 0}});
    return *known - 1;
}

static void cut_along(cutter *c, polygon rest, int axis, int cell[2])
{
    if (axis == 2) {
        int vertices[MOST_CORNERS];
        for (int i = 0; i < rest.count; i++)
            vertices[i] = vertex_at(c, rest.corners[i], cell);
        for (int i = 2; i < rest.count; i++)
            fx_mesher_add_triangle(&c->mesher, vertices[0], vertices[i - 1], vertices[i]);
        return;
    }
    double least = DBL_MAX;
    for (int i = 0; i < rest.count; i++)
        least = fx_min_real(least, rest.corners[i][axis]);
    for (int i = 0; i <= c->cells[axis] + 1 && rest.count >= 3; i++) {
        if (i <= c->cells[axis] && c->lines[axis][i] <= least)
            continue;
        polygon piece = i <= c->cells[axis] ? cut_off(&rest, axis, c->lines[axis][i]) : rest;
        cell[axis] = i;
        if (piece.count >= 3)
            cut_along(c, piece, axis + 1, cell);
    }
}

static void cut_primitive(cutter *c, const fx_primitive *primitive, const fx_affine *to_body)
{
    for (int t = 0; t + 2 < primitive->index_count && c->mesher.triangle_count <= MOST_TRIANGLES;
         t += 3) {
        double at[3][3];
        for (int k = 0; k < 3; k++) {
            const float *p = primitive->positions[primitive->indices[t + k]];
            fx_affine_point(to_body, (const double[]){p[0], p[1], p[2]}, at[k]);
        }
        /* Whichever way it was wound, it faces up. */
        double rise = (at[1][2] - at[0][2]) * (at[2][0] - at[0][0]) -
                      (at[1][0] - at[0][0]) * (at[2][2] - at[0][2]);
        const double *second = at[rise > 0 ? 1 : 2], *third = at[rise > 0 ? 2 : 1];
        polygon whole = {3, {{at[0][0], at[0][2]}, {second[0], second[2]}, {third[0], third[2]}}};
        if (rise != 0)
            cut_along(c, whole, 0, (int[2]){0});
    }
}

/* The shape was made flat. Its bounds, and those of its clusters, must hold any wave. */
static const fx_shape *leave_room(const fx_shape *flat, const fx_real_swell *swell, fx_arena *arena)
{
    fx_shape *shape = fx_arena_copy(arena, flat, 1, sizeof *flat);
    const int count = flat->geometry.cluster_count;
    fx_cluster *clusters =
        fx_arena_copy(arena, flat->geometry.clusters, (size_t)count, sizeof *clusters);
    if (!shape || !clusters)
        return NULL;
    shape->geometry.clusters = clusters;
    shape->unit[1] = swell->reach / 0x1p29;
    shape->bounds.min[1] = -swell->height, shape->bounds.max[1] = swell->height;
    for (int i = 0; i < 3 * count; i++)
        if (shape->unit[i % 3] > 0)
            clusters[i / 3].extent[i % 3] +=
                fx_round_within(swell->reach / shape->unit[i % 3], 0, 1 << 29);
    return shape;
}

bool fx_make_water_shape(fx_water_body *body, fx_model *model, const fx_affine *to_body,
                         fx_error *err)
{
    cutter *c = calloc(1, sizeof *c);
    if (!c)
        return fx_fail_memory(err);
    /* Gentle waves stay as near to their triangles with fewer of them. */
    double cells_in_wave =
        fx_clamp_real(28 * sqrt(body->greatest_wave_height / body->wavelength), 4.5, 9);
    for (int k = 0; k < 2; k++) {
        double reach = body->wave_bounds[k], cells = 2 * reach / body->wavelength * cells_in_wave;
        c->cells[k] = body->greatest_wave_height > 0 ? fx_round_within(cells, 2, MOST_CELLS) : -1;
        for (int i = 0; i <= c->cells[k]; i++)
            c->lines[k][i] = reach * (2.0 * i / c->cells[k] - 1);
    }
    const fx_mesh *mesh = &model->meshes[model->nodes[body->node].mesh];
    for (int p = mesh->first_primitive; p < mesh->first_primitive + mesh->primitive_count; p++)
        if (model->primitives[p].topology == FX_TRIANGLES)
            cut_primitive(c, &model->primitives[p], to_body);
    const int count = c->mesher.triangle_count;
    fx_primitive primitive = {0};
    bool is_made = fx_mesher_finish(&c->mesher, false, &model->geometry, &primitive);
    free(c);
    if (!is_made)
        return fx_fail_memory(err);
    if (count == 0)
        return fx_fail(err, FX_BAD_INPUT, "it has no surface");
    if (count > MOST_TRIANGLES)
        return fx_fail(err, FX_OVER_LIMIT, "it would have more than %d triangles", MOST_TRIANGLES);
    const fx_shape *flat = fx_shape_create(&primitive, body->surface, &model->arena, err);
    const fx_real_swell swell = fx_water_swell(body, body->greatest_wave_height, 0);
    return flat && ((body->shape = leave_room(flat, &swell, &model->arena)) || fx_fail_memory(err));
}
