#include "scene/tangents.h"

#include <string.h>

/* ---- Copying vertices */

typedef struct gathering {
    const uint32_t *sources; /* the old vertex that each new one copies */
    int count;
    fx_arena *arena;
} gathering;

static void *gather(const gathering *g, const void *old, size_t size)
{
    char *copy = old ? fx_arena_alloc_raw(g->arena, g->count, size) : NULL;
    for (size_t i = 0; copy && i < (size_t)g->count; i++)
        memcpy(copy + i * size, (const char *)old + g->sources[i] * size, size);
    return copy;
}

static bool gather_vertices(fx_primitive *p, const gathering *g)
{
    p->positions = gather(g, p->positions, sizeof *p->positions);
    p->normals = gather(g, p->normals, sizeof *p->normals);
    p->uvs[0] = gather(g, p->uvs[0], sizeof *p->uvs[0]);
    p->uvs[1] = gather(g, p->uvs[1], sizeof *p->uvs[1]);
    p->colors = gather(g, p->colors, sizeof *p->colors);
    p->joints = gather(g, p->joints, p->influences * sizeof *p->joints);
    p->weights = gather(g, p->weights, p->influences * sizeof *p->weights);
    const fx_morph_target *old = p->targets;
    p->targets = FX_NEW(g->arena, fx_morph_target, p->target_count);
    for (int i = 0; p->targets && i < p->target_count; i++) {
        p->targets[i].positions = gather(g, old[i].positions, sizeof *old->positions);
        p->targets[i].normals = p->normals ? gather(g, old[i].normals, sizeof *old->normals) : NULL;
    }
    p->vertex_count = g->count;
    return !g->arena->failed;
}

/* ---- Normals */

static void subtract(const float a[3], const float b[3], double out[3])
{
    for (int k = 0; k < 3; k++)
        out[k] = (double)a[k] - b[k];
}

static void store(const double v[3], float out[3])
{
    for (int k = 0; k < 3; k++)
        out[k] = (float)v[k];
}

static void face_normal(const fx_primitive *p, const uint32_t corners[3], float out[3])
{
    double a[3], b[3], normal[3];
    subtract(p->positions[corners[1]], p->positions[corners[0]], a);
    subtract(p->positions[corners[2]], p->positions[corners[0]], b);
    fx_cross(a, b, normal);
    if (fx_normalize(normal) == 0)
        normal[2] = 1;
    store(normal, out);
}

static bool shares_vertices(const fx_primitive *p)
{
    for (int i = 0; i < p->index_count; i++)
        if (p->indices[i] != (uint32_t)i)
            return true;
    return p->index_count != p->vertex_count;
}

static bool add_flat_normals(fx_primitive *p, fx_arena *arena)
{
    p->tangents = NULL;
    if (shares_vertices(p)) {
        if (!gather_vertices(p, &(gathering){p->indices, p->index_count, arena}))
            return false;
        p->indices = FX_NEW_RAW(arena, uint32_t, p->index_count);
        for (int i = 0; p->indices && i < p->index_count; i++)
            p->indices[i] = (uint32_t)i;
    }
    p->normals = fx_arena_alloc_raw(arena, p->vertex_count, sizeof *p->normals);
    if (!p->indices || !p->normals)
        return false;
    for (int i = 0; i < p->index_count; i += 3) {
        face_normal(p, p->indices + i, p->normals[i]);
        memcpy(p->normals[i + 1], p->normals[i], sizeof *p->normals);
        memcpy(p->normals[i + 2], p->normals[i], sizeof *p->normals);
    }
    p->is_faceted = true;
    return true;
}

static bool is_zero(const float v[3])
{
    return v[0] == 0 && v[1] == 0 && v[2] == 0;
}

/* False if it is zero. Most are unit already, and keep their bits. */
static bool make_unit(float v[3])
{
    double wide[3] = {v[0], v[1], v[2]};
    if (fabs(fx_dot(wide, wide) - 1) < 1e-6)
        return true;
    bool has_length = fx_normalize(wide) > 0;
    store(wide, v);
    return has_length;
}

static void replace_zero_normals(fx_primitive *p)
{
    for (int i = 0; p->topology == FX_TRIANGLES && i < p->index_count; i++)
        if (is_zero(p->normals[p->indices[i]]))
            face_normal(p, p->indices + i - i % 3, p->normals[p->indices[i]]);
    for (int v = 0; v < p->vertex_count; v++)
        if (is_zero(p->normals[v]))
            p->normals[v][2] = 1;
}

static void any_tangent(const float n[3], float out[3])
{
    bool is_near_y = fabs((double)n[1]) > 0.7;
    double any[3];
    fx_cross((double[3]){0, !is_near_y, -is_near_y}, (double[3]){n[0], n[1], n[2]}, any);
    fx_normalize(any);
    store(any, out);
}

void fx_normalize_directions(fx_primitive *p)
{
    bool has_zero_normal = false;
    for (int v = 0; p->normals && v < p->vertex_count; v++)
        has_zero_normal |= !make_unit(p->normals[v]);
    if (has_zero_normal)
        replace_zero_normals(p);
    int sound = 0;
    for (int v = 0; p->normals && p->tangents && v < p->vertex_count; v++) {
        p->tangents[v][3] = p->tangents[v][3] < 0 ? -1 : 1;
        if (make_unit(p->tangents[v]))
            sound++;
        else
            any_tangent(p->normals[v], p->tangents[v]);
    }
    if (sound <= p->vertex_count / 2)
        p->tangents = NULL;
    for (int i = 0; !p->tangents && i < p->target_count; i++)
        p->targets[i].tangents = NULL;
}

/* ---- Tangents
 * As in MikkTSpace, against which most normal maps are baked: each corner adds its triangle's
 * dP/du, laid in the vertex's tangent plane and weighted by the corner's angle. Mirrored and
 * plain corners are summed apart, and a vertex that has both is split. */

typedef struct tangent_sums {
    float sum[2][3]; /* indexed by is_mirrored */
    bool has[2];
} tangent_sums;

/* Within 1e-4 of acos. */
static double angle_of(double cosine)
{
    double x = fx_min_real(fabs(cosine), 1);
    double angle = sqrt(1 - x) * (1.5707288 + x * (-0.2121144 + x * (0.074261 - x * 0.0187293)));
    return cosine < 0 ? FX_PI - angle : angle;
}

/* dP/du and -dP/dv, both times one positive factor. False if the UVs enclose no area. */
static bool picture_axes(const fx_primitive *p, const fx_map *map, const uint32_t corners[3],
                         double edges[3][3], double right[3], double up[3])
{
    float(*uvs)[2] = p->uvs[map->uv_set];
    double step[2][2]; /* in (u, v), along the first two edges */
    for (int e = 0; e < 2; e++) {
        double du = (double)uvs[corners[e + 1]][0] - uvs[corners[e]][0];
        double dv = (double)uvs[corners[e + 1]][1] - uvs[corners[e]][1];
        for (int k = 0; k < 2; k++)
            step[e][k] = map->transform[k][0] * du + map->transform[k][1] * dv;
    }
    double area = step[0][0] * step[1][1] - step[1][0] * step[0][1];
    double sign = area < 0 ? -1 : 1;
    for (int k = 0; k < 3; k++) {
        right[k] = sign * (edges[0][k] * step[1][1] - edges[1][k] * step[0][1]);
        up[k] = sign * (edges[0][k] * step[1][0] - edges[1][k] * step[0][0]);
    }
    return area != 0;
}

static void add_triangle(const fx_primitive *p, const fx_map *map, const uint32_t corners[3],
                         tangent_sums *sums, bool is_mirrored[3])
{
    double edges[3][3], lengths[3], right[3], up[3], facing[3];
    for (int c = 0; c < 3; c++) {
        subtract(p->positions[corners[(c + 1) % 3]], p->positions[corners[c]], edges[c]);
        lengths[c] = sqrt(fx_dot(edges[c], edges[c]));
    }
    if (!picture_axes(p, map, corners, edges, right, up))
        return;
    fx_cross(right, up, facing);
    for (int c = 0; c < 3; c++) {
        const float *n = p->normals[corners[c]];
        double normal[3] = {n[0], n[1], n[2]}, tangent[3];
        double along = fx_dot(right, normal), span = lengths[c] * lengths[(c + 2) % 3];
        for (int k = 0; k < 3; k++)
            tangent[k] = right[k] - along * normal[k];
        double length = sqrt(fx_dot(tangent, tangent));
        if (!(length > 0 && span > 0))
            continue;
        double weight = angle_of(-fx_dot(edges[c], edges[(c + 2) % 3]) / span) / length;
        is_mirrored[c] = fx_dot(facing, normal) < 0;
        tangent_sums *s = &sums[corners[c]];
        s->has[is_mirrored[c]] = true;
        for (int k = 0; k < 3; k++)
            s->sum[is_mirrored[c]][k] += (float)(weight * tangent[k]);
    }
}

static void finish_tangent(const tangent_sums *sums, bool is_mirrored, const float normal[3],
                           float out[4])
{
    memcpy(out, sums->sum[is_mirrored], 3 * sizeof *out);
    out[3] = is_mirrored ? -1 : 1;
    if (!make_unit(out))
        any_tangent(normal, out);
}

/* Appends a copy of each vertex that has both kinds of corner, for the mirrored ones. */
static bool split_seams(fx_primitive *p, const tangent_sums *sums, const bool *is_mirrored,
                        fx_arena *arena, fx_arena *scratch)
{
    int old_count = p->vertex_count, count = old_count;
    uint32_t *sources = FX_NEW_RAW(scratch, uint32_t, 2 * (size_t)old_count);
    uint32_t *twins = FX_NEW_RAW(scratch, uint32_t, old_count);
    if (!sources || !twins)
        return false;
    for (int v = 0; v < old_count; v++) {
        twins[v] = (uint32_t)(sums[v].has[0] && sums[v].has[1] ? count++ : v);
        sources[v] = sources[twins[v]] = (uint32_t)v;
    }
    if (count > old_count) {
        const uint32_t *old = p->indices;
        p->indices = FX_NEW_RAW(arena, uint32_t, p->index_count);
        if (!p->indices || !gather_vertices(p, &(gathering){sources, count, arena}))
            return false;
        for (int i = 0; i < p->index_count; i++)
            p->indices[i] = is_mirrored[i] ? twins[old[i]] : old[i];
    }
    p->tangents = fx_arena_alloc_raw(arena, count, sizeof *p->tangents);
    if (!p->tangents || !p->normals)
        return false;
    for (int v = 0; v < count; v++) {
        const tangent_sums *s = &sums[sources[v]];
        finish_tangent(s, v >= old_count || (s->has[1] && !s->has[0]), p->normals[v],
                       p->tangents[v]);
    }
    return true;
}

static bool add_tangents(fx_primitive *p, const fx_map *map, fx_arena *arena)
{
    fx_arena scratch = {0};
    tangent_sums *sums = FX_NEW(&scratch, tangent_sums, p->vertex_count);
    bool *is_mirrored = FX_NEW(&scratch, bool, p->index_count);
    bool ok = sums && is_mirrored;
    if (ok && p->topology == FX_TRIANGLES && p->uvs[map->uv_set])
        for (int i = 0; i < p->index_count; i += 3)
            add_triangle(p, map, p->indices + i, sums, is_mirrored + i);
    ok = ok && split_seams(p, sums, is_mirrored, arena, &scratch);
    fx_arena_free(&scratch);
    return ok;
}

bool fx_complete_primitive(fx_primitive *p, const fx_material *material, fx_arena *arena)
{
    if (!p->normals && p->topology == FX_TRIANGLES && !add_flat_normals(p, arena))
        return false;
    const fx_map *map = &material->maps[FX_MAP_NORMAL];
    return p->tangents || !p->normals || map->image == FX_NONE || add_tangents(p, map, arena);
}
