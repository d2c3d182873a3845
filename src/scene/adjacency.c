#include "scene/adjacency.h"

#include "base/fixed.h"
#include "scene/frames.h"

#define SAME_NORMAL 0.9999f

/* A triangle's edge that waits for its partner. */
typedef struct half_edge {
    uint32_t key;  /* its welded ends; 0 once it is paired */
    uint32_t next; /* 1 + the next in its bucket */
    uint16_t corners[3], triangle;
} half_edge;

typedef struct finder {
    const fx_primitive *primitive;
    const fx_clustering *clustering;
    fx_arena *arena;
    uint32_t *twins;  /* for each of the primitive's vertices, the first that always lies on it */
    uint32_t *places; /* for each twin: 1 + where it first is in the latest piece to have it */

    /* Of the piece in hand. */
    fx_shape_piece *out;
    const uint32_t *sources;
    uint16_t *welds;
    fx_shared_edge *edges;
    half_edge *halves;
    uint32_t *buckets, half_count;
    int bucket_bits, soft_count;
} finder;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
    return (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9u;
}

static uint64_t mix_floats(uint64_t hash, const float *values, int count)
{
    for (int k = 0; k < count; k++) {
        uint32_t bits;
        memcpy(&bits, &values[k], sizeof bits);
        hash = mix(hash, values[k] == 0 ? 0 : bits); /* -0 is 0 */
    }
    return hash;
}

/* Of all that decides where a vertex is in a frame. */
static uint64_t hash_of(const fx_primitive *p, int vertex)
{
    uint64_t hash = mix_floats(1, p->positions[vertex], 3);
    for (int t = 0; t < p->target_count; t++)
        if (p->targets[t].positions)
            hash = mix_floats(hash, p->targets[t].positions[vertex], 3);
    size_t first = (size_t)vertex * (size_t)p->influences;
    for (size_t i = first; i < first + (size_t)p->influences; i++)
        if (p->weights[i] > 0)
            hash += mix_floats(mix(2, p->joints[i]), &p->weights[i], 1); /* in any order */
    for (int frame = 0; p->frames && frame < p->frames->frame_count; frame++) {
        double at[3];
        fx_frames_position(p->frames, frame, vertex, at);
        hash = mix_floats(hash, (const float[]){(float)at[0], (float)at[1], (float)at[2]}, 3);
    }
    return hash;
}

static void find_twins(const finder *f, fx_arena *scratch)
{
    const int count = f->primitive->vertex_count, bits = fx_bit_length((uint32_t)count | 1) + 1;
    uint32_t *table = FX_NEW(scratch, uint32_t, (size_t)1 << bits);
    uint64_t *hashes = FX_NEW_RAW(scratch, uint64_t, count);
    for (int v = 0; hashes && v < count; v++)
        hashes[v] = hash_of(f->primitive, v);
    for (int v = 0; !scratch->failed && v < count; v++) {
        size_t slot = (size_t)(hashes[v] >> (64 - bits));
        while (table[slot] && hashes[table[slot] - 1] != hashes[v])
            slot = (slot + 1) & (((size_t)1 << bits) - 1);
        if (!table[slot])
            table[slot] = (uint32_t)v + 1;
        f->twins[v] = table[slot] - 1;
    }
}

static void offset_to(const fx_primitive *p, uint32_t from, uint32_t to, double out[3])
{
    for (int k = 0; k < 3; k++)
        out[k] = (double)p->positions[to][k] - p->positions[from][k];
}

/* Six times that of the tetrahedron from `apex`, which is above 0 if that is behind the rest. */
static double volume_under(const fx_primitive *p, const uint32_t corners[3], uint32_t apex)
{
    double legs[3][3], normal[3];
    for (int k = 0; k < 3; k++)
        offset_to(p, apex, corners[k], legs[k]);
    fx_cross(legs[0], legs[1], normal);
    return fx_dot(normal, legs[2]);
}

/* ---- Whether it is solid */

static uint32_t root_of(uint32_t *parents, uint32_t vertex)
{
    for (; parents[vertex] != vertex; vertex = parents[vertex])
        parents[vertex] = parents[parents[vertex]];
    return vertex;
}

/* It is closed if each edge is run along as often one way as the other. */
static bool is_closed(const finder *f)
{
    uint64_t balance = 0;
    for (int i = 0; i + 2 < f->primitive->index_count; i += 3) {
        for (int k = 0; k < 3; k++) {
            uint64_t from = f->twins[f->primitive->indices[i + k]];
            uint64_t to = f->twins[f->primitive->indices[i + (k + 1) % 3]];
            balance += mix(1, from << 32 | to) - mix(1, to << 32 | from);
        }
    }
    return !balance;
}

static bool faces_outwards(const finder *f, fx_arena *scratch)
{
    const fx_primitive *p = f->primitive;
    uint32_t *parents = fx_arena_copy(scratch, f->twins, (size_t)p->vertex_count, sizeof *parents);
    double *volumes = FX_NEW(scratch, double, p->vertex_count);
    if (!parents || !volumes)
        return false;
    for (int i = 0; i + 2 < p->index_count; i += 3) {
        for (int k = 1; k < 3; k++) {
            uint32_t a = root_of(parents, p->indices[i]), b = root_of(parents, p->indices[i + k]);
            parents[a > b ? a : b] = a > b ? b : a;
        }
    }
    for (int i = 0; i + 2 < p->index_count; i += 3) {
        uint32_t root = root_of(parents, p->indices[i]);
        volumes[root] += volume_under(p, p->indices + i, root);
    }
    bool is_outward = true;
    for (int v = 0; v < p->vertex_count; v++)
        is_outward &= volumes[v] >= 0;
    return is_outward;
}

/* ---- Pairing edges */

static bool are_shaded_alike(const finder *f, uint16_t a, uint16_t b)
{
    const float *m = f->primitive->normals[f->sources[a]],
                *n = f->primitive->normals[f->sources[b]];
    return a == b || m[0] * n[0] + m[1] * n[1] + m[2] * n[2] > SAME_NORMAL;
}

static bool is_soft(const finder *f, const uint16_t first[3], const uint16_t second[3])
{
    return f->primitive->normals && are_shaded_alike(f, first[0], second[1]) &&
           are_shaded_alike(f, first[1], second[0]) &&
           !(are_shaded_alike(f, first[0], first[1]) && are_shaded_alike(f, first[2], second[2]));
}

static bool is_convex(const finder *f, const uint16_t first[3], const uint16_t second[3])
{
    const uint32_t corners[3] = {f->sources[first[0]], f->sources[first[1]], f->sources[first[2]]};
    return volume_under(f->primitive, corners, f->sources[second[2]]) > 0;
}

static uint32_t *bucket_of(const finder *f, uint32_t key)
{
    return &f->buckets[key * 0x9e3779b1u >> (32 - f->bucket_bits)];
}

/* The edge runs from the first corner to the second. */
static void add_half_edge(finder *f, const uint16_t corners[3], uint16_t triangle)
{
    uint32_t from = f->welds[corners[0]], to = f->welds[corners[1]];
    uint32_t *link = bucket_of(f, to << 16 | from);
    while (*link && f->halves[*link - 1].key != (to << 16 | from))
        link = &f->halves[*link - 1].next;
    if (!*link) {
        link = bucket_of(f, from << 16 | to);
        f->halves[f->half_count] =
            (half_edge){from << 16 | to, *link, {corners[0], corners[1], corners[2]}, triangle};
        *link = ++f->half_count;
        return;
    }
    half_edge *partner = &f->halves[*link - 1];
    *link = partner->next;
    partner->key = 0;
    bool soft = is_soft(f, corners, partner->corners);
    f->edges[f->out->piece.paired_count++] =
        (fx_shared_edge){corners[0] & 0x7fff,
                         soft,
                         corners[1] & 0x7fff,
                         soft && is_convex(f, corners, partner->corners),
                         triangle,
                         partner->triangle};
    if (soft) {
        double along[3];
        offset_to(f->primitive, f->sources[corners[0]], f->sources[corners[1]], along);
        f->out->soft_length += sqrt(fx_dot(along, along));
        f->soft_count++;
    }
}

static void add_cluster(finder *f, const fx_cluster *first, const fx_cluster *cluster)
{
    for (uint32_t t = cluster->first_triangle;
         t < cluster->first_triangle + (uint32_t)cluster->triangle_count; t++) {
        uint16_t corners[5];
        for (int k = 0; k < 5; k++)
            corners[k] = (uint16_t)(cluster->first_vertex - first->first_vertex +
                                    fx_corner(f->clustering->triangles[t], k % 3));
        /* With two corners in one place it has no shadow, and its neighbours meet each other. */
        uint16_t a = f->welds[corners[0]], b = f->welds[corners[1]], c = f->welds[corners[2]];
        for (int k = 0; k < 3 && a != b && b != c && c != a; k++)
            add_half_edge(f, corners + k, (uint16_t)(t - first->first_triangle));
    }
}

static void weld_piece(const finder *f, uint32_t first_vertex)
{
    for (int v = 0; v < f->out->piece.vertex_count; v++) {
        uint32_t *place = &f->places[f->twins[f->sources[v]]];
        if (*place <= first_vertex)
            *place = first_vertex + (uint32_t)v + 1;
        f->welds[v] = (uint16_t)(*place - 1 - first_vertex);
        const float *p = f->primitive->positions[f->sources[v]];
        fx_box_add_point(&f->out->bounds, (const double[]){p[0], p[1], p[2]});
    }
}

static bool build_piece(finder *f, int first_cluster, int cluster_count, fx_arena *scratch)
{
    const fx_cluster *first = f->clustering->clusters + first_cluster;
    const fx_cluster *last = first + cluster_count - 1;
    fx_piece *piece = &f->out->piece;
    *f->out = (fx_shape_piece){.bounds = FX_EMPTY_BOX};
    *piece = (fx_piece){.first_cluster = first_cluster,
                        .cluster_count = cluster_count,
                        .vertex_count = (int)(last->first_vertex - first->first_vertex) +
                                        fx_padded(last->vertex_count),
                        .triangle_count = (int)(last->first_triangle - first->first_triangle) +
                                          last->triangle_count};
    fx_arena_reset(scratch);
    f->sources = f->clustering->source_vertices + first->first_vertex;
    f->bucket_bits = fx_bit_length((uint32_t)piece->triangle_count) + 1;
    f->buckets = FX_NEW(scratch, uint32_t, 1 << f->bucket_bits);
    f->halves = FX_NEW_RAW(scratch, half_edge, 3 * piece->triangle_count);
    f->edges = FX_NEW_RAW(scratch, fx_shared_edge, 3 * piece->triangle_count);
    f->welds = FX_NEW_RAW(scratch, uint16_t, piece->vertex_count);
    f->half_count = 0, f->soft_count = 0;
    if (scratch->failed)
        return false;
    weld_piece(f, first->first_vertex);
    for (const fx_cluster *cluster = first; cluster <= last; cluster++)
        add_cluster(f, first, cluster);
    piece->edge_count = piece->paired_count;
    for (const half_edge *h = f->halves; h < f->halves + f->half_count; h++)
        if (h->key)
            f->edges[piece->edge_count++] = (fx_shared_edge){.from = h->corners[0] & 0x7fff,
                                                             .to = h->corners[1] & 0x7fff,
                                                             .triangle = h->triangle};
    piece->edges = fx_arena_copy(f->arena, f->edges, (size_t)piece->edge_count, sizeof *f->edges);
    if (f->soft_count) {
        piece->welds =
            fx_arena_copy(f->arena, f->welds, (size_t)piece->vertex_count, sizeof *f->welds);
        f->out->soft_length /= f->soft_count;
    }
    return !f->arena->failed;
}

bool fx_find_adjacency(fx_adjacency *out, const fx_primitive *primitive,
                       const fx_clustering *clustering, fx_arena *arena)
{
    fx_arena kept = {0}, scratch = {0};
    finder f = {.primitive = primitive,
                .clustering = clustering,
                .arena = arena,
                .twins = FX_NEW_RAW(&kept, uint32_t, primitive->vertex_count),
                .places = FX_NEW(&kept, uint32_t, primitive->vertex_count)};
    out->piece_count = (clustering->cluster_count + FX_PIECE_CLUSTERS - 1) / FX_PIECE_CLUSTERS;
    out->pieces = FX_NEW_RAW(arena, fx_shape_piece, out->piece_count);
    bool ok = out->pieces && !kept.failed;
    if (ok)
        find_twins(&f, &scratch);
    ok &= !scratch.failed;
    fx_arena_reset(&scratch);
    out->is_solid = ok && is_closed(&f) && faces_outwards(&f, &scratch);
    ok &= !scratch.failed;
    for (int p = 0; ok && p < out->piece_count; p++) {
        int first = p * FX_PIECE_CLUSTERS;
        f.out = &out->pieces[p];
        ok = build_piece(&f, first, fx_min(clustering->cluster_count - first, FX_PIECE_CLUSTERS),
                         &scratch);
    }
    fx_arena_free(&kept);
    fx_arena_free(&scratch);
    return ok;
}
