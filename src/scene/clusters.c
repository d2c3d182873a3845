#include "scene/clusters.h"

#include "base/fixed.h"
#include "base/sort.h"

typedef struct cutter {
    const fx_primitive *primitive;
    fx_clustering *out;
    uint32_t *place; /* for each vertex of the primitive: 1 + where it was last put */
} cutter;

/* Puts two zero bits after each of ten. */
static uint32_t spread_bits(uint32_t x)
{
    x = (x | x << 16) & 0x030000ff;
    x = (x | x << 8) & 0x0300f00f;
    x = (x | x << 4) & 0x030c30c3;
    return (x | x << 2) & 0x09249249;
}

/* Morton's order, by first corners, keeps neighbours together. */
static uint32_t *order_by_place(const fx_primitive *primitive, const fx_box *bounds, size_t count,
                                fx_arena *arena)
{
    fx_arena scratch = {0};
    uint32_t *order = FX_NEW_RAW(arena, uint32_t, count);
    uint64_t *keys = FX_NEW_RAW(&scratch, uint64_t, 2 * count);
    if (order && keys) {
        double size = DBL_MIN * 1024;
        for (int k = 0; k < 3; k++)
            size = fx_max_real(size, bounds->max[k] - bounds->min[k]);
        double scale = 1023 / size;
        for (size_t i = 0; i < count; i++) {
            const float *position =
                primitive->positions[primitive->indices[i * (size_t)fx_corner_count(primitive)]];
            uint32_t code = 0;
            for (int k = 0; k < 3; k++)
                code |= spread_bits((uint32_t)((position[k] - bounds->min[k]) * scale)) << k;
            keys[i] = (uint64_t)code << 32 | i;
        }
        const uint64_t *sorted = fx_sort_keys(keys, keys + count, count, 4);
        for (size_t i = 0; i < count; i++)
            order[i] = (uint32_t)sorted[i];
    }
    fx_arena_free(&scratch);
    return keys ? order : NULL;
}

/* A vertex's first four joints, from the lowest up. */
static uint64_t joint_key(const fx_primitive *primitive, uint32_t vertex)
{
    size_t first = (size_t)vertex * (size_t)primitive->influences;
    uint64_t key = 0;
    int last = -1;
    for (int n = 0; n < 4; n++) {
        int next = FX_MAX_JOINTS - 1;
        for (size_t i = first; i < first + (size_t)primitive->influences; i++)
            if (primitive->weights[i] > 0 && primitive->joints[i] > last)
                next = fx_min(next, primitive->joints[i]);
        key = key * FX_MAX_JOINTS + (uint64_t)next;
        last = next;
    }
    return key;
}

/* A group of vertices pays for every joint that any of them has, so like ones go together. */
static void sort_by_joints(const cutter *c, const fx_cluster *cluster)
{
    uint64_t keys[2][FX_CLUSTER_VERTICES];
    uint32_t before[FX_CLUSTER_VERTICES], moved_to[FX_CLUSTER_VERTICES];
    uint32_t *vertices = c->out->source_vertices + cluster->first_vertex;
    for (int v = 0; v < cluster->vertex_count; v++) {
        before[v] = vertices[v];
        keys[0][v] = joint_key(c->primitive, vertices[v]) << 16 | (uint64_t)v;
    }
    const uint64_t *sorted = fx_sort_keys(keys[0], keys[1], (size_t)cluster->vertex_count, 2);
    for (int v = 0; v < cluster->vertex_count; v++) {
        vertices[v] = before[sorted[v] & 0xffff];
        moved_to[sorted[v] & 0xffff] = (uint32_t)v;
    }
    uint32_t *triangles = c->out->triangles + cluster->first_triangle;
    for (int i = 0; i < cluster->triangle_count; i++)
        triangles[i] =
            fx_corners(moved_to[fx_corner(triangles[i], 0)], moved_to[fx_corner(triangles[i], 1)],
                       moved_to[fx_corner(triangles[i], 2)]);
}

static fx_cluster cut_cluster(const cutter *c, uint32_t first, uint32_t end)
{
    fx_clustering *out = c->out;
    fx_cluster cluster = {.first_vertex = out->vertex_count, .first_triangle = first};
    int corner_count = fx_corner_count(c->primitive);
    uint32_t *vertices = out->source_vertices + cluster.first_vertex;
    for (uint32_t i = first; i < end && cluster.vertex_count + 3 <= FX_CLUSTER_VERTICES; i++) {
        size_t source = out->source_triangles ? out->source_triangles[i] : i;
        uint32_t corners[3];
        for (int k = 0; k < 3; k++) {
            uint32_t vertex =
                c->primitive
                    ->indices[source * (size_t)corner_count + (size_t)fx_min(k, corner_count - 1)];
            if (c->place[vertex] <= cluster.first_vertex) {
                vertices[cluster.vertex_count++] = vertex;
                c->place[vertex] = cluster.first_vertex + (uint32_t)cluster.vertex_count;
            }
            corners[k] = c->place[vertex] - 1 - cluster.first_vertex;
        }
        out->triangles[i] = fx_corners(corners[0], corners[1], corners[2]);
        cluster.triangle_count++;
    }
    if (c->primitive->influences)
        sort_by_joints(c, &cluster);
    for (int v = cluster.vertex_count; v < fx_padded(cluster.vertex_count); v++)
        vertices[v] = vertices[v - 1];
    out->vertex_count += (uint32_t)fx_padded(cluster.vertex_count);
    return cluster;
}

bool fx_make_clusters(fx_clustering *out, const fx_primitive *primitive, const fx_box *bounds,
                      bool keeps_order, fx_arena *arena, fx_arena *scratch)
{
    uint32_t count = (uint32_t)(primitive->index_count / fx_corner_count(primitive));
    size_t most_clusters = count / (FX_CLUSTER_VERTICES / 3 - 1) + 1;
    *out = (fx_clustering){
        .clusters = FX_NEW_RAW(arena, fx_cluster, most_clusters),
        .triangles = FX_NEW(arena, uint32_t, count + FX_MAX_LANES),
        .source_vertices = FX_NEW_RAW(
            scratch, uint32_t, (size_t)primitive->index_count + most_clusters * FX_MAX_LANES),
    };
    cutter c = {primitive, out, FX_NEW(scratch, uint32_t, primitive->vertex_count)};
    if (!keeps_order && count > FX_CLUSTER_TRIANGLES) {
        out->source_triangles = order_by_place(primitive, bounds, count, arena);
        if (!out->source_triangles)
            return false;
    }
    if (arena->failed || scratch->failed)
        return false;
    for (uint32_t first = 0; first < count;) {
        uint32_t end = count - first > FX_CLUSTER_TRIANGLES ? first + FX_CLUSTER_TRIANGLES : count;
        fx_cluster cluster = cut_cluster(&c, first, end);
        out->clusters[out->cluster_count++] = cluster;
        first += (uint32_t)cluster.triangle_count;
    }
    return true;
}
