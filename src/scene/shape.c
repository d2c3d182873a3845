#include "scene/shape.h"

#include "base/fixed.h"
#include "scene/surface.h"

enum { POSITION_BITS = 30, MOST_UV_BITS = 20, LEAST_UV_BITS = 4 };

static fx_box bounds_of(float (*points)[3], int count)
{
    fx_box box = FX_EMPTY_BOX;
    for (int i = 0; i < count; i++)
        fx_box_add_point(&box, (const double[]){points[i][0], points[i][1], points[i][2]});
    return box;
}

/* Units are powers of two and the origin is a whole number of them, so most floats stay exact. */
static void choose_units(fx_shape *shape)
{
    for (int k = 0; k < 3; k++) {
        double reach = (shape->bounds.max[k] - shape->bounds.min[k]) / 2;
        double centre = shape->bounds.min[k] + reach;
        for (int m = 0; m < shape->morph_count; m++)
            reach += FX_MORPH_HEADROOM *
                     fx_max_real(shape->morphs[m].offsets.max[k], -shape->morphs[m].offsets.min[k]);
        int exponent;
        frexp(reach * 1.01, &exponent);
        shape->unit[k] = reach > 0 ? ldexp(1, exponent - POSITION_BITS) : 0;
        shape->origin[k] = reach > 0 ? floor(centre / shape->unit[k]) * shape->unit[k] : centre;
    }
}

static void add_positions(fx_shape *shape, const fx_primitive *primitive,
                          const fx_clustering *clustering, fx_arena *arena)
{
    for (int k = 0; k < 3; k++) {
        int32_t *row = FX_NEW_RAW(arena, int32_t, clustering->vertex_count);
        if (!row)
            return;
        double scale = shape->unit[k] > 0 ? 1 / shape->unit[k] : 0;
        for (fx_cluster *cluster = clustering->clusters;
             cluster < clustering->clusters + clustering->cluster_count; cluster++) {
            int32_t low = INT32_MAX, high = INT32_MIN;
            for (int i = 0; i < fx_padded(cluster->vertex_count); i++) {
                uint32_t v = cluster->first_vertex + (uint32_t)i;
                double position = primitive->positions[clustering->source_vertices[v]][k];
                row[v] = fx_round_within((position - shape->origin[k]) * scale,
                                         -(1 << POSITION_BITS), 1 << POSITION_BITS);
                low = fx_min(low, row[v]), high = fx_max(high, row[v]);
            }
            cluster->centre[k] = low / 2 + high / 2;
            cluster->extent[k] = high / 2 - low / 2 + 2;
        }
        shape->geometry.position[k] = row;
    }
}

static void quantize_direction(const float direction[3], int16_t out[3])
{
    double unit[3] = {direction[0], direction[1], direction[2]};
    double squared = fx_dot(unit, unit), scale = squared > 0 ? FX_UNIT_Q14 / sqrt(squared) : 0;
    for (int k = 0; k < 3; k++)
        out[k] = (int16_t)fx_round_within(unit[k] * scale, -FX_UNIT_Q14, FX_UNIT_Q14);
}

static const fx_basis *make_bases(const fx_primitive *primitive, const fx_clustering *clustering,
                                  fx_arena *arena)
{
    fx_basis *bases = FX_NEW(arena, fx_basis, clustering->vertex_count);
    for (uint32_t v = 0; bases && v < clustering->vertex_count; v++) {
        uint32_t source = clustering->source_vertices[v];
        quantize_direction(primitive->normals[source], bases[v].normal_q14);
        if (primitive->tangents) {
            quantize_direction(primitive->tangents[source], bases[v].tangent_q14);
            bases[v].handedness = primitive->tangents[source][3] < 0 ? -32767 : 32767;
        }
    }
    return bases;
}

/* Many exporters write white for every vertex, which need cost nothing. */
static void add_colors(fx_geometry *geometry, const fx_primitive *primitive,
                       const fx_clustering *clustering, fx_arena *arena)
{
    bool is_white = true;
    for (int i = 0; is_white && i < primitive->vertex_count; i++)
        for (int c = 0; c < 4; c++)
            is_white &= primitive->colors[i][c] >= 1;
    int16_t(*colors)[4] =
        is_white ? NULL : fx_arena_alloc_raw(arena, clustering->vertex_count, sizeof *colors);
    for (uint32_t v = 0; colors && v < clustering->vertex_count; v++)
        for (int c = 0; c < 4; c++)
            colors[v][c] = (int16_t)fx_round_within(
                primitive->colors[clustering->source_vertices[v]][c] * 16384.0, 0, 16384);
    geometry->colors_q14 = (const int16_t(*)[4])colors;
}

static bool has_long_uvs(const fx_cluster *cluster, const uint32_t *triangles, int32_t (*uvs)[2],
                         int bits)
{
    uvs += cluster->first_vertex;
    int64_t longest = 0;
    for (int i = 0; i < cluster->triangle_count; i++) {
        uint32_t corners = triangles[cluster->first_triangle + (uint32_t)i];
        for (int n = 0; n < 4; n++)
            longest |= fx_abs64((int64_t)uvs[fx_corner(corners, 1 + n / 2)][n % 2] -
                                uvs[fx_corner(corners, 0)][n % 2]);
    }
    return longest >> bits >= 2;
}

static void add_uvs(fx_geometry *geometry, int set, const fx_uv_mapping *mapping,
                    const fx_primitive *primitive, const fx_clustering *clustering, fx_arena *arena)
{
    double largest = 1;
    for (int i = 0; i < primitive->vertex_count; i++)
        for (int c = 0; c < 2; c++)
            largest = fx_max_real(largest, fabs(fx_mapped_uv(primitive, mapping, (uint32_t)i, c)));
    int exponent;
    frexp(largest, &exponent);
    int bits = fx_clamp(30 - exponent, LEAST_UV_BITS, MOST_UV_BITS);
    int32_t(*uvs)[2] = fx_arena_alloc_raw(arena, clustering->vertex_count, sizeof *uvs);
    for (uint32_t v = 0; uvs && v < clustering->vertex_count; v++)
        for (int c = 0; c < 2; c++)
            uvs[v][c] = fx_round_within(
                fx_mapped_uv(primitive, mapping, clustering->source_vertices[v], c) * (1 << bits),
                1 - (1 << 30), (1 << 30) - 1);
    for (int i = 0; uvs && i < clustering->cluster_count; i++)
        clustering->clusters[i].has_long_uvs |=
            has_long_uvs(&clustering->clusters[i], clustering->triangles, uvs, bits);
    geometry->uvs[set] = (const int32_t(*)[2])uvs;
    geometry->uv_bits[set] = bits;
}

static bool is_rigid(const fx_primitive *primitive)
{
    return primitive->topology == FX_TRIANGLES && !primitive->influences &&
           !primitive->target_count && !primitive->frames;
}

static bool is_flat(const fx_primitive *primitive, const fx_box *bounds)
{
    if (!is_rigid(primitive))
        return false;
    double normal[3] = {0}, corner[3][3] = {{0}}, size = 0;
    for (int i = 0; i + 2 < primitive->index_count && fx_normalize(normal) == 0; i += 3) {
        for (int n = 0; n < 9; n++)
            corner[n / 3][n % 3] = primitive->positions[primitive->indices[i + n / 3]][n % 3] -
                                   (n < 3 ? 0 : corner[0][n % 3]);
        fx_cross(corner[1], corner[2], normal);
    }
    fx_normalize(normal);
    for (int k = 0; k < 3; k++)
        size += bounds->max[k] - bounds->min[k];
    for (int i = 0; i < primitive->vertex_count; i++) {
        const float *p = primitive->positions[i];
        if (fabs(fx_dot(normal, (const double[]){p[0], p[1], p[2]}) - fx_dot(normal, corner[0])) >
            1e-5 * size)
            return false;
    }
    return true;
}

static bool build_shape(fx_shape *shape, const fx_primitive *primitive, const fx_surface *surface,
                        fx_arena *arena, fx_arena *scratch)
{
    shape->bounds = bounds_of(primitive->positions, primitive->vertex_count);
    bool is_blended = surface->finish.coverage == FX_BLENDED;
    fx_clustering clustering;
    shape->morphs = FX_NEW(arena, fx_shape_morph, primitive->target_count);
    if (!fx_make_clusters(&clustering, primitive, &shape->bounds, is_blended, arena, scratch))
        return false;
    fx_geometry *geometry = &shape->geometry;
    *geometry = (fx_geometry){.corner_count = fx_corner_count(primitive),
                              .cluster_count = clustering.cluster_count,
                              .vertex_count = clustering.vertex_count,
                              .clusters = clustering.clusters,
                              .triangles = clustering.triangles,
                              .source_triangles = clustering.source_triangles};
    shape->triangle_count = primitive->topology == FX_TRIANGLES ? primitive->index_count / 3 : 0;
    shape->is_flat = is_blended && is_flat(primitive, &shape->bounds);
    shape->morph_count = primitive->target_count;
    for (int m = 0; m < shape->morph_count; m++) {
        float(*offsets)[3] = primitive->targets[m].positions;
        shape->morphs[m].offsets = bounds_of(offsets, offsets ? primitive->vertex_count : 0);
        fx_box_add_point(&shape->morphs[m].offsets, (const double[]){0, 0, 0});
    }
    if (primitive->frames && !fx_shape_add_frames(shape, primitive, &clustering, arena))
        return false;
    choose_units(shape);
    add_positions(shape, primitive, &clustering, arena);
    if (primitive->normals)
        geometry->bases = make_bases(primitive, &clustering, arena);
    if (primitive->colors)
        add_colors(geometry, primitive, &clustering, arena);
    for (int set = 0; set < surface->mapping_count; set++)
        add_uvs(geometry, set, &surface->mappings[set], primitive, &clustering, arena);
    if (arena->failed ||
        (is_rigid(primitive) && !fx_shape_add_panes(shape, &clustering, is_blended, arena)))
        return false;
    return fx_shape_add_shadow(shape, primitive, surface, &clustering, arena, scratch) &&
           fx_shape_add_morphs(shape, primitive, &clustering, arena) &&
           fx_shape_add_skin(shape, primitive, &clustering, arena, scratch) && !arena->failed;
}

const fx_shape *fx_shape_create(const fx_primitive *primitive, const fx_surface *surface,
                                fx_arena *arena, fx_error *err)
{
    fx_arena scratch = {0};
    fx_shape *shape = FX_NEW(arena, fx_shape, 1);
    bool is_built = shape && build_shape(shape, primitive, surface, arena, &scratch);
    fx_arena_free(&scratch);
    if (!is_built)
        fx_fail_memory(err);
    return is_built ? shape : NULL;
}

int fx_shape_triangle_count(const fx_shape *shape)
{
    return shape->triangle_count;
}
