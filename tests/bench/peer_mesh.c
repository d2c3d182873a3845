/* The peer's work on vertices. Skinning, morphing and culling back faces are all faster here than
 * in llvmpipe's vertex shaders. */
#include "tests/bench/peer.h"

#include <string.h>

static float4 widen(float (*rows)[3], int index, float fourth)
{
    return rows ? (float4){rows[index][0], rows[index][1], rows[index][2], fourth} : (float4){0};
}

static inline float4 face_normal(const vertex *vertices, const uint32_t corners[3])
{
    float4 u = vertices[corners[1]].position_u - vertices[corners[0]].position_u;
    float4 v = vertices[corners[2]].position_u - vertices[corners[0]].position_u;
    float4 turned = u * (float4){v[1], v[2], v[0], v[3]} - v * (float4){u[1], u[2], u[0], u[3]};
    return (float4){turned[1], turned[2], turned[0], turned[3]};
}

static inline float dot3(float4 a, float4 b)
{
    float4 terms = a * b;
    return terms[0] + terms[1] + terms[2];
}

static void gather_deltas(mesh *m, fx_arena *arena)
{
    const fx_primitive *source = m->source;
    m->delta_width = 2;
    for (int t = 0; t < source->target_count; t++)
        m->delta_width = source->targets[t].tangents ? 3 : m->delta_width;
    float4 *delta = m->deltas = take(arena, (size_t)source->vertex_count * source->target_count,
                                     m->delta_width * sizeof(float4));
    for (int i = 0; i < source->vertex_count; i++) {
        for (int t = 0; t < source->target_count; t++) {
            *delta++ = widen(source->targets[t].positions, i, 0);
            *delta++ = widen(source->targets[t].normals, i, 0);
            if (m->delta_width == 3)
                *delta++ = widen(source->targets[t].tangents, i, 0);
        }
    }
}

void mesh_init(mesh *m, const fx_primitive *source, fx_arena *arena)
{
    int count = source->index_count / 3;
    *m = (mesh){source, count, .vertices = take(arena, source->vertex_count, sizeof(vertex)),
                .planes = take(arena, count, 4 * sizeof(float))};
    for (int i = 0; i < source->vertex_count; i++) {
        const float *uv = source->uvs[0] ? source->uvs[0][i] : (const float[]){0, 0};
        m->vertices[i].position_u = widen(source->positions, i, uv[0]);
        m->vertices[i].normal_v = widen(source->normals, i, uv[1]);
        if (source->tangents)
            memcpy(&m->vertices[i].tangent, source->tangents[i], sizeof(float4));
    }
    for (int t = 0; t < count; t++) {
        float4 plane = face_normal(m->vertices, &source->indices[3 * t]);
        plane[3] = -dot3(plane, m->vertices[source->indices[3 * t]].position_u);
        for (int i = 0; i < 4; i++)
            m->planes[i * count + t] = plane[i];
    }
    for (int i = 0; i < source->vertex_count * source->influences; i++)
        if (source->joints[i] >= m->joint_count)
            m->joint_count = source->joints[i] + 1;
    gather_deltas(m, arena);
}

/* ---- Edges, for shadow volumes */

typedef struct record {
    uint32_t key[3], value;
} record;

static int by_key(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(record));
}

static void weld(mesh *m, fx_arena *arena)
{
    const fx_primitive *source = m->source;
    record *places = take(arena, source->vertex_count, sizeof *places);
    uint32_t *first = take(arena, source->vertex_count, sizeof *first);
    for (int i = 0; i < source->vertex_count; i++) {
        float4 position = m->vertices[i].position_u + 0.0f; /* turns -0 into 0 */
        memcpy(places[i].key, &position, sizeof places[i].key);
        places[i].value = (uint32_t)i;
    }
    qsort(places, source->vertex_count, sizeof *places, by_key);
    for (int i = 0; i < source->vertex_count; i++) {
        bool is_twin = i && memcmp(places[i - 1].key, places[i].key, sizeof places->key) == 0;
        first[places[i].value] = is_twin ? first[places[i - 1].value] : places[i].value;
    }
    m->welded = take(arena, source->index_count, sizeof *m->welded);
    for (int i = 0; i < source->index_count; i++)
        m->welded[i] = first[source->indices[i]];
}

static edge half_edge(const mesh *m, uint32_t corner)
{
    uint32_t next = corner % 3 == 2 ? corner - 2 : corner + 1;
    return (edge){m->welded[corner], m->welded[next], (int)corner / 3, FX_NONE};
}

/* Pairs each half-edge with one that runs the other way. Those left over are borders. */
void mesh_find_edges(mesh *m, fx_arena *arena)
{
    weld(m, arena);
    int count = m->source->index_count;
    record *halves = take(arena, count, sizeof *halves);
    for (int i = 0; i < count; i++) {
        edge e = half_edge(m, i);
        halves[i] = e.from < e.to ? (record){{e.from, e.to, 0}, i} : (record){{e.to, e.from, 1}, i};
    }
    qsort(halves, count, sizeof *halves, by_key);
    m->edges = take(arena, count, sizeof(edge));
    for (int low = 0, high = 0; low < count; low = high) {
        while (high < count && memcmp(&halves[low], &halves[high], 2 * sizeof(uint32_t)) == 0)
            high++;
        for (int i = low, j = high - 1; i <= j; i++) {
            edge e = half_edge(m, halves[i].value);
            if (halves[i].key[2] != halves[j].key[2])
                e.right = (int)halves[j--].value / 3;
            if (e.from == e.to)
                continue;
            m->is_open |= e.right == FX_NONE;
            m->edges[m->edge_count++] = e;
        }
    }
}

/* ---- A frame's work */

static void morph(const mesh *m, const float *weights, vertex *restrict out)
{
    const float4 *delta = m->deltas;
    const int targets = m->source->target_count, width = m->delta_width;
    for (int i = 0; i < m->source->vertex_count; i++) {
        vertex v = m->vertices[i];
        for (int t = 0; t < targets; t++, delta += width) {
            v.position_u += delta[0] * weights[t];
            v.normal_v += delta[1] * weights[t];
            if (width == 3)
                v.tangent += delta[2] * weights[t];
        }
        out[i] = v;
    }
}

static void skin(const fx_primitive *source, const matrix *joints, const vertex *in, vertex *out)
{
    const uint16_t *joint = source->joints;
    const float *weight = source->weights;
    const float4 fourth = {0, 0, 0, 1};
    for (int i = 0; i < source->vertex_count; i++) {
        float4 x = {0}, y = {0}, z = {0}, w = {0};
        for (int k = 0; k < source->influences; k++, joint++, weight++) {
            x += joints[*joint].columns[0] * *weight;
            y += joints[*joint].columns[1] * *weight;
            z += joints[*joint].columns[2] * *weight;
            w += joints[*joint].columns[3] * *weight;
        }
        float4 p = in[i].position_u, n = in[i].normal_v, t = in[i].tangent;
        out[i].position_u = x * p[0] + y * p[1] + z * p[2] + w * (1 - fourth) + p * fourth;
        out[i].normal_v = x * n[0] + y * n[1] + z * n[2] + n * fourth;
        out[i].tangent = x * t[0] + y * t[1] + z * t[2] + t * fourth;
    }
}

static bool is_morphed(const item *it)
{
    for (int t = 0; it->instance->weights && t < it->mesh->source->target_count; t++)
        if (it->instance->weights[t] != 0)
            return true;
    return false;
}

const vertex *item_vertices(peer *p, item *it)
{
    const fx_instance *instance = it->instance;
    const fx_primitive *source = it->mesh->source;
    if (it->posed)
        return it->posed;
    it->posed = it->mesh->vertices;
    bool morphs = is_morphed(it);
    if (!morphs && !instance->joints)
        return it->posed;
    /* Without shadows an item is drawn once, as soon as it is posed, so one warm buffer serves. */
    vertex *out =
        p->look.shadows ? FX_NEW_RAW(&p->scratch, vertex, source->vertex_count) : p->posed;
    if (!out)
        die("out of memory");
    if (morphs) {
        morph(it->mesh, instance->weights, out);
        it->posed = out;
    }
    if (instance->joints) {
        matrix *joints = take(&p->scratch, it->mesh->joint_count, sizeof *joints);
        for (int j = 0; j < it->mesh->joint_count; j++)
            joints[j] = matrix_of(&instance->joints[j]);
        skin(source, joints, it->posed, out);
    }
    return it->posed = out;
}

void item_find_facing(peer *p, item *it, float4 point)
{
    fx_affine inverse = FX_IDENTITY;
    fx_affine_invert(&it->world, &inverse);
    matrix to_local = matrix_of(&inverse);
    to_local.columns[3] *= point[3];
    const float4 q = transform(&to_local, point);
    const int count = it->mesh->triangle_count;
    const vertex *vertices = item_vertices(p, it);
    uint8_t *restrict facing = p->facing;
    if (vertices == it->mesh->vertices) {
        const float *a = it->mesh->planes, *b = a + count, *c = b + count, *d = c + count;
        for (int t = 0; t < count; t++)
            facing[t] = a[t] * q[0] + b[t] * q[1] + c[t] * q[2] + d[t] * q[3] > 0;
        return;
    }
    const uint32_t *corners = it->mesh->source->indices;
    for (int t = 0; t < count; t++, corners += 3)
        facing[t] =
            dot3(face_normal(vertices, corners), q - vertices[*corners].position_u * q[3]) > 0;
}
