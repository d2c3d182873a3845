#include "scene/mesher.h"

int fx_mesher_add_vertex(fx_mesher *mesher, fx_mesher_vertex vertex)
{
    fx_mesher_vertex *vertices = fx_arena_grow(&mesher->arena, mesher->vertices,
                                               (size_t)mesher->vertex_count, sizeof vertex);
    if (!vertices)
        return 0;
    mesher->vertices = vertices;
    vertices[mesher->vertex_count] = vertex;
    return mesher->vertex_count++;
}

static bool coincide(const fx_mesher *mesher, int a, int b)
{
    const double *p = mesher->vertices[a].position, *q = mesher->vertices[b].position;
    return p[0] == q[0] && p[1] == q[1] && p[2] == q[2];
}

void fx_mesher_add_triangle(fx_mesher *mesher, int a, int b, int c)
{
    if (mesher->arena.failed || coincide(mesher, a, b) || coincide(mesher, b, c) ||
        coincide(mesher, c, a))
        return;
    int(*triangles)[3] = fx_arena_grow(&mesher->arena, mesher->triangles,
                                       (size_t)mesher->triangle_count, sizeof *triangles);
    if (!triangles)
        return;
    mesher->triangles = triangles;
    int *corners = triangles[mesher->triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

void fx_mesher_add_grid(fx_mesher *mesher, int first, int columns, int rows)
{
    for (int row = 0; row + 1 < rows; row++) {
        for (int column = 0; column + 1 < columns; column++) {
            int low = first + row * columns + column, high = low + columns;
            fx_mesher_add_triangle(mesher, low, low + 1, high + 1);
            fx_mesher_add_triangle(mesher, low, high + 1, high);
        }
    }
}

fx_mesher_vertex fx_flat_vertex(const double position[3], const double normal[3])
{
    double right[3] = {normal[2], 0, -normal[0]}, down[3];
    if (fx_normalize(right) < 1e-9) {
        right[0] = 1;
        right[2] = 0;
    }
    fx_cross(right, normal, down);
    return (fx_mesher_vertex){{position[0], position[1], position[2]},
                              {normal[0], normal[1], normal[2]},
                              {fx_dot(position, right), fx_dot(position, down)}};
}

static void face_normal(const double a[3], const double b[3], const double c[3], double out[3])
{
    double ab[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    double ac[3] = {c[0] - a[0], c[1] - a[1], c[2] - a[2]};
    fx_cross(ab, ac, out);
    if (fx_normalize(out) == 0)
        out[1] = 1;
}

void fx_mesher_add_face(fx_mesher *mesher, double (*corners)[3], int count)
{
    double normal[3];
    face_normal(corners[0], corners[1], corners[2], normal);
    int first = mesher->vertex_count;
    for (int i = 0; i < count; i++)
        fx_mesher_add_vertex(mesher, fx_flat_vertex(corners[i], normal));
    for (int i = 2; i < count; i++)
        fx_mesher_add_triangle(mesher, first, first + i - 1, first + i);
}

double fx_mesher_whole_tiles(const fx_mesher *mesher, int axis, double metres)
{
    double tile = fabs(mesher->tile[axis]);
    /* On a thin shape one whole tile would be crushed, which shows more than a seam does. */
    return tile > 0 && metres >= tile / 2 ? floor(metres / tile + 0.5) * tile : metres;
}

void fx_mesher_fit_uvs(fx_mesher *mesher)
{
    for (int axis = 0; axis < 2; axis++) {
        double low = DBL_MAX, high = -DBL_MAX;
        for (int i = 0; i < mesher->vertex_count; i++) {
            low = fx_min_real(low, mesher->vertices[i].uv[axis]);
            high = fx_max_real(high, mesher->vertices[i].uv[axis]);
        }
        for (int i = 0; i < mesher->vertex_count && high > low; i++)
            mesher->vertices[i].uv[axis] = (mesher->vertices[i].uv[axis] - low) / (high - low);
    }
}

static void store_vertex(fx_primitive *out, int index, const fx_mesher_vertex *vertex)
{
    for (int k = 0; k < 3; k++) {
        out->positions[index][k] = (float)vertex->position[k];
        out->normals[index][k] = (float)vertex->normal[k];
    }
    out->uvs[0][index][0] = (float)vertex->uv[0];
    out->uvs[0][index][1] = (float)vertex->uv[1];
}

static void store_smooth(const fx_mesher *mesher, fx_primitive *out)
{
    for (int i = 0; i < out->vertex_count; i++)
        store_vertex(out, i, &mesher->vertices[i]);
    for (int i = 0; i < out->index_count; i++)
        out->indices[i] = (uint32_t)mesher->triangles[i / 3][i % 3];
}

static void store_faceted(const fx_mesher *mesher, fx_primitive *out)
{
    const fx_mesher_vertex *vertices = mesher->vertices;
    for (int i = 0; i < out->index_count; i++) {
        const int *corners = mesher->triangles[i / 3];
        fx_mesher_vertex vertex = vertices[corners[i % 3]];
        face_normal(vertices[corners[0]].position, vertices[corners[1]].position,
                    vertices[corners[2]].position, vertex.normal);
        store_vertex(out, i, &vertex);
        out->indices[i] = (uint32_t)i;
    }
}

bool fx_mesher_finish(fx_mesher *mesher, bool faceted, fx_arena *arena, fx_primitive *out)
{
    out->topology = FX_TRIANGLES;
    out->index_count = 3 * mesher->triangle_count;
    out->vertex_count = faceted ? out->index_count : mesher->vertex_count;
    size_t count = (size_t)out->vertex_count;
    out->indices = FX_NEW_RAW(arena, uint32_t, out->index_count);
    out->positions = fx_arena_alloc_raw(arena, count, sizeof *out->positions);
    out->normals = fx_arena_alloc_raw(arena, count, sizeof *out->normals);
    out->uvs[0] = fx_arena_alloc_raw(arena, count, sizeof *out->uvs[0]);
    bool ok = !arena->failed && !mesher->arena.failed;
    if (ok)
        (faceted ? store_faceted : store_smooth)(mesher, out);
    fx_arena_free(&mesher->arena);
    *mesher = (fx_mesher){0};
    return ok;
}
