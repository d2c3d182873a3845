/* Finds a mesh's panes: see fx_geometry. */
#include "base/fixed.h"
#include "base/sort.h"
#include "scene/shape.h"

/* How far a vertex may be from its pane: in the pane's sizes, and in repeats of a texture. Both are
 * a few times what floats lose. */
#define MOST_BULGE 0x1p-21
#define MOST_UV_ERROR 0x1p-16

enum { WIDE_PANE_TRIANGLES = 16 };

/* One cluster's connected parts. Each is known by its lowest vertex, its root. */
typedef struct finder {
    const fx_shape *shape;
    const fx_cluster *cluster;
    uint16_t root[FX_CLUSTER_VERTICES];
    uint16_t triangle_count[FX_CLUSTER_VERTICES]; /* this and the rest are kept at the roots */
    uint16_t corners[FX_CLUSTER_VERTICES][2];     /* with the root, a triangle that spans it */
    bool is_bent[FX_CLUSTER_VERTICES];
} finder;

static int find_root(finder *f, int vertex)
{
    while (f->root[vertex] != vertex)
        vertex = f->root[vertex] = f->root[f->root[vertex]];
    return vertex;
}

static bool look_alike(const finder *f, uint32_t a, uint32_t b)
{
    const fx_geometry *g = &f->shape->geometry;
    a += f->cluster->first_vertex, b += f->cluster->first_vertex;
    return (!g->bases || !memcmp(&g->bases[a], &g->bases[b], sizeof *g->bases)) &&
           (!g->colors_q14 || !memcmp(g->colors_q14[a], g->colors_q14[b], sizeof *g->colors_q14));
}

/* Most clusters of most meshes are curved all over, and fail this at once. */
static bool has_even_triangle(const finder *f, const uint32_t *triangles)
{
    for (int t = 0; t < f->cluster->triangle_count; t++)
        if (look_alike(f, fx_corner(triangles[t], 0), fx_corner(triangles[t], 1)) &&
            look_alike(f, fx_corner(triangles[t], 0), fx_corner(triangles[t], 2)))
            return true;
    return false;
}

static void find_parts(finder *f, const uint32_t *triangles)
{
    for (int v = 0; v < f->cluster->vertex_count; v++) {
        f->root[v] = f->corners[v][0] = f->corners[v][1] = (uint16_t)v;
        f->triangle_count[v] = 0;
    }
    for (int t = 0; t < f->cluster->triangle_count; t++) {
        for (int k = 1; k < 3; k++) {
            int a = find_root(f, (int)fx_corner(triangles[t], 0));
            int b = find_root(f, (int)fx_corner(triangles[t], k));
            f->root[fx_max(a, b)] = (uint16_t)fx_min(a, b);
        }
    }
    for (int v = 0; v < f->cluster->vertex_count; v++)
        f->root[v] = f->root[f->root[v]];
    for (int t = 0; t < f->cluster->triangle_count; t++)
        f->triangle_count[f->root[fx_corner(triangles[t], 0)]]++;
    for (int v = 0; v < f->cluster->vertex_count; v++) {
        f->is_bent[v] = f->triangle_count[v] < 2;
        f->is_bent[f->root[v]] |= !look_alike(f, (uint32_t)v, f->root[v]);
    }
}

static void offset_from_root(const finder *f, int vertex, double out[3])
{
    for (int k = 0; k < 3; k++) {
        const int32_t *row = f->shape->geometry.position[k] + f->cluster->first_vertex;
        out[k] = ((double)row[vertex] - row[f->root[vertex]]) * f->shape->unit[k];
    }
}

/* Corner 0 becomes the farthest vertex from the root, and corner 1 the farthest from that line. */
static void choose_corner(finder *f, int corner)
{
    double best[FX_CLUSTER_VERTICES];
    for (int v = 0; v < f->cluster->vertex_count; v++) {
        const int root = f->root[v];
        best[v] = 0;
        if (f->is_bent[root])
            continue;
        double offset[3], side[3], normal[3];
        offset_from_root(f, v, offset);
        offset_from_root(f, f->corners[root][0], side);
        fx_cross(side, offset, normal);
        double score = corner ? fx_dot(normal, normal) : fx_dot(offset, offset);
        if (score > best[root])
            best[root] = score, f->corners[root][corner] = (uint16_t)v;
    }
}

static void find_sides(const finder *f, int root, double sides[2][3], double normal[3])
{
    for (int k = 0; k < 2; k++)
        offset_from_root(f, f->corners[root][k], sides[k]);
    fx_cross(sides[0], sides[1], normal);
}

static bool has_linear_uvs(const finder *f, int vertex, const double weights[2])
{
    const fx_geometry *g = &f->shape->geometry;
    const int root = f->root[vertex];
    for (int set = 0; set < FX_MAX_UV_SETS && g->uvs[set]; set++) {
        const int32_t(*uvs)[2] = g->uvs[set] + f->cluster->first_vertex;
        for (int c = 0; c < 2; c++) {
            double error = (double)uvs[root][c] - uvs[vertex][c];
            for (int k = 0; k < 2; k++)
                error += weights[k] * ((double)uvs[f->corners[root][k]][c] - uvs[root][c]);
            if (!(fabs(error) <= MOST_UV_ERROR * (1 << g->uv_bits[set])))
                return false;
        }
    }
    return true;
}

static bool lies_in_pane(const finder *f, int vertex)
{
    double offset[3], sides[2][3], normal[3], parts[2][3];
    offset_from_root(f, vertex, offset);
    find_sides(f, f->root[vertex], sides, normal);
    fx_cross(offset, sides[1], parts[0]);
    fx_cross(sides[0], offset, parts[1]);
    const double squared = fx_dot(normal, normal), height = fx_dot(normal, offset);
    return squared > 0 &&
           height * height <= MOST_BULGE * MOST_BULGE * squared * fx_dot(sides[0], sides[0]) &&
           has_linear_uvs(f, vertex,
                          (const double[]){fx_dot(parts[0], normal) / squared,
                                           fx_dot(parts[1], normal) / squared});
}

/* A blended surface that is folded over itself, or has a triangle twice, must be blended twice. A
 * plain one takes no edge twice the same way, and all its triangles face alike. */
static void refuse_folds(finder *f, const uint32_t *triangles)
{
    uint64_t edges[2][3 * FX_CLUSTER_TRIANGLES];
    double facing[FX_CLUSTER_VERTICES] = {0};
    size_t count = 0;
    for (int t = 0; t < f->cluster->triangle_count; t++) {
        const int root = f->root[fx_corner(triangles[t], 0)];
        double corners[3][3], sides[2][3], own[3], normal[3];
        for (int k = 0; k < 3; k++) {
            const uint32_t from = fx_corner(triangles[t], k);
            edges[0][count++] = fx_corners(from, fx_corner(triangles[t], (k + 1) % 3), 0);
            offset_from_root(f, (int)from, corners[k]);
        }
        for (int n = 0; n < 6; n++)
            sides[n / 3][n % 3] = corners[1 + n / 3][n % 3] - corners[0][n % 3];
        fx_cross(sides[0], sides[1], own);
        find_sides(f, root, sides, normal);
        f->is_bent[root] |= facing[root] * fx_dot(own, normal) < 0;
        facing[root] += fx_dot(own, normal);
    }
    const uint64_t *sorted = fx_sort_keys(edges[0], edges[1], count, 0);
    for (size_t i = 1; i < count; i++)
        f->is_bent[f->root[fx_corner((uint32_t)sorted[i], 0)]] |= sorted[i] == sorted[i - 1];
}

/* Returns how many panes the cluster has. */
static int find_panes(finder *f, fx_cluster *cluster, bool is_blended)
{
    const uint32_t *triangles = f->shape->geometry.triangles + cluster->first_triangle;
    f->cluster = cluster;
    if (!has_even_triangle(f, triangles))
        return 0;
    find_parts(f, triangles);
    choose_corner(f, 0);
    choose_corner(f, 1);
    for (int v = 0; v < cluster->vertex_count; v++)
        f->is_bent[f->root[v]] = f->is_bent[f->root[v]] || !lies_in_pane(f, v);
    if (is_blended)
        refuse_folds(f, triangles);
    int count = 0, in_wide_panes = 0;
    for (int v = 0; v < cluster->vertex_count; v++) {
        count += !f->is_bent[v];
        if (!f->is_bent[v] && f->triangle_count[v] >= WIDE_PANE_TRIANGLES)
            in_wide_panes += f->triangle_count[v];
    }
    cluster->has_wide_panes = 4 * in_wide_panes >= 3 * cluster->triangle_count;
    return count;
}

bool fx_shape_add_panes(fx_shape *shape, const fx_clustering *clustering, bool is_blended,
                        fx_arena *arena)
{
    finder f;
    f.shape = shape;
    uint16_t *panes = NULL;
    for (int c = 0; c < clustering->cluster_count; c++) {
        fx_cluster *cluster = &clustering->clusters[c];
        if (!find_panes(&f, cluster, is_blended))
            continue;
        panes = panes ? panes : FX_NEW(arena, uint16_t, clustering->vertex_count);
        if (!panes)
            return false;
        for (int v = 0; v < cluster->vertex_count; v++)
            panes[cluster->first_vertex + (uint32_t)v] =
                (uint16_t)(f.is_bent[f.root[v]] ? 0 : f.root[v] + 1);
    }
    shape->geometry.panes = panes;
    return true;
}
