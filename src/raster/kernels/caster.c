/* Poses a caster, and finds which way each triangle faces each lamp.
 *
 * A facing need not be exact. Volumes are closed whatever the signs are, and a triangle with the
 * wrong one is edge-on to the lamp, so that its shadow has no width. */
#include "raster/kernels.h"
#include "raster/kernels/geometry_pass.h"
#include "raster/volumes.h"

/* Two planes through the eye and a lamp. Only a triangle that meets both can lie between them. */
typedef struct sight_line {
    int32_t planes[2][3];
} sight_line;

typedef struct cluster_work {
    _Alignas(64) int32_t places[FX_CLUSTER_VERTICES][4]; /* clip space: x, y, distance, divisor */
    uint32_t offsets[3][FX_CLUSTER_TRIANGLES];
    uint32_t planes[4][FX_CLUSTER_TRIANGLES];
    const uint32_t *triangles;
    fx_point *points;
    uint32_t *facings;
    int count;
} cluster_work;

/* A vertex that the rasteriser snaps is taken as snapped, so that sides meet the mesh exactly. */
static void store_points(cluster_work *w, const fx_viewpoint *view,
                         const fx_cluster_vertices *vertices)
{
    const fx_draw *draw = vertices->draw;
    const int up = FX_SNAPPED_BITS - view->guard_bits;
    const uint32_t parallel = (uint32_t)draw->parallel_divisor;
    const int parallel_down = FX_SNAPPED_BITS + 1 - fx_bit_length(parallel | 1);
    const int count = vertices->cluster->vertex_count;
    FX_EACH_V32(i, count) {
        v32 screen[4], place[4], point[4];
        v32_load_rows(vertices->screen + i, screen);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            place[k] = v32_load(vertices->clip[k] + i);
        place[3] = parallel ? v32_splat(parallel) : place[2];
        v32_store_rows(w->places + i, place);
        v32 is_loose = v32_shr_s(screen[2], 31);
        FX_UNROLL
        for (int k = 0; k < 2; k++)
            point[k] =
                v32_select(is_loose, place[k], v32_shl(screen[k] - (uint32_t)view->centre[k], up));
        /* A vertex at the very eye would have no direction, so it is moved a step behind. */
        v32 is_at_eye = v32_equal(place[0] | place[1] | place[3], v32_splat(0));
        point[2] = v32_select(is_loose, place[3] | is_at_eye, v32_splat(FX_SNAPPED_W));
        v32 d = parallel ? v32_shr_s(FX_NEAREST_DEPTH - place[2], parallel_down)
                         : v32_splat(2u << draw->depth_bits);
        point[3] = v32_select(is_loose, d, screen[2]);
        v32_store_rows(w->points + i, point);
    }
}

static void store_heights(int32_t *heights, const fx_cluster_vertices *vertices)
{
    const fx_draw *draw = vertices->draw;
    FX_EACH_V32(i, vertices->cluster->vertex_count) {
        const v32 place[3] = {v32_load(vertices->clip[0] + i), v32_load(vertices->clip[1] + i),
                              v32_load(vertices->clip[2] + i)};
        v32 any = v32_splat(0);
        for (const fx_clip_plane *p = draw->planes; p < draw->planes + draw->plane_count; p++)
            any |= v32_dot3_hi(place, p->normal) + (uint32_t)(p->offset - p->thickness - 1);
        v32_store(heights + i, any);
    }
}

/* The direction from one corner to another, in 14 bits and a sign. */
FX_INLINE void direction_to(const v32 from[4], const v32 to[4], v32 out[3])
{
    v32 size = v32_splat(1);
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        out[k] = to[k] - from[k];
        size |= v32_abs(out[k]);
    }
    v32 up = v32_leading_zeros(size) - 1;
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        out[k] = v32_shr_s(v32_shl_each(out[k], up), 17);
}

static void find_planes(cluster_work *w)
{
    const int count = w->count;
    FX_EACH_V32(i, count) {
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v32_store(w->offsets[k] + i, fx_corner_offsets(v32_load(w->triangles + i), k));
    }
    FX_EACH_V32(i, count) {
        v32 corners[3][4], u[3], v[3], offset = v32_splat(0);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v32_gather_rows(w->places, w->offsets[k] + i, corners[k]);
        direction_to(corners[0], corners[1], u);
        direction_to(corners[0], corners[2], v);
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            v32 normal = v32_shl(v32_mul_short(u[(k + 1) % 3], v[(k + 2) % 3]) -
                                     v32_mul_short(u[(k + 2) % 3], v[(k + 1) % 3]),
                                 1);
            v32_store(w->planes[k] + i, normal);
            offset += v32_mulhi_s(normal, v32_shl(corners[0][k], 1));
        }
        v32_store(w->planes[3] + i, v32_shl(offset, 1));
    }
}

static void find_facings(cluster_work *w, const fx_volume *volume, int v)
{
    const int32_t light[3] = {volume->light[0], volume->light[1], volume->light[2]};
    const v32 weight = v32_splat((uint32_t)volume->light_weight_q30);
    const int count = w->count;
    uint32_t *facings = w->facings;
    FX_EACH_V32(i, count) {
        const v32 normal[3] = {v32_load(w->planes[0] + i), v32_load(w->planes[1] + i),
                               v32_load(w->planes[2] + i)};
        v32 is_clockwise =
            v32_less_s(v32_dot3_hi(normal, light), v32_mulhi_s(v32_load(w->planes[3] + i), weight));
        v32 bit = is_clockwise & (1u << v);
        v32_store(facings + i, v ? v32_load(facings + i) | bit : bit);
    }
}

static sight_line sight_line_to(const fx_point *lamp)
{
    const int32_t along[3] = {lamp->x, lamp->y, lamp->w};
    int longest = 0;
    for (int k = 1; k < 3; k++)
        longest = fx_abs64(along[k]) > fx_abs64(along[longest]) ? k : longest;
    int up = 30 - fx_bit_length((uint32_t)fx_abs64(along[longest]));
    sight_line line = {0};
    for (int p = 0; p < 2; p++) {
        int other = (longest + 1 + p) % 3;
        line.planes[p][other] = (int32_t)fx_shl64(along[longest], up);
        line.planes[p][longest] = (int32_t)-fx_shl64(along[other], up);
    }
    return line;
}

FX_INLINE uint32_t may_meet(v32 corners[3][4], const int32_t plane[3], uint32_t margin)
{
    v32 heights[3];
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        heights[k] = v32_dot3_hi((const v32[]){corners[k][0], corners[k][1], corners[k][3]}, plane);
    v32 least = v32_min_s(heights[0], v32_min_s(heights[1], heights[2]));
    v32 greatest = v32_max_s(heights[0], v32_max_s(heights[1], heights[2]));
    return v32_sign_bits((least - margin) & ~(greatest + margin));
}

static int32_t count_at_eye(const cluster_work *w, const fx_viewpoint *view, int lamp, int v)
{
    const fx_point *opposite = &view->shadows->lamps[lamp].opposite;
    const sight_line line = sight_line_to(opposite);
    const uint32_t margin = FX_SNAPPED_W >> view->guard_bits; /* more than snapping moves */
    int32_t count = 0;
    FX_EACH_V32(i, w->count) {
        v32 corners[3][4];
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v32_gather_rows(w->places, w->offsets[k] + i, corners[k]);
        uint64_t near = may_meet(corners, line.planes[0], margin) & v32_bits_below(w->count - i);
        for (near = near ? near & may_meet(corners, line.planes[1], margin) : 0; near;) {
            int t = i + fx_take_lowest_bit(&near);
            fx_point points[3];
            fx_points_of(w->points, w->triangles[t], points);
            count += fx_eye_crossing(points, opposite) * (w->facings[t] >> v & 1 ? 1 : -1);
        }
    }
    return count;
}

static void add_cluster(fx_posed_caster *posed, cluster_work *w, const fx_viewpoint *view,
                        fx_cluster_vertices *vertices)
{
    const fx_caster *caster = posed->caster;
    const fx_geometry *geometry = caster->draw->geometry;
    const fx_cluster *first = geometry->clusters + caster->piece->first_cluster;
    const uint32_t first_vertex = vertices->cluster->first_vertex - first->first_vertex;
    const uint32_t first_triangle = vertices->cluster->first_triangle - first->first_triangle;
    w->triangles = geometry->triangles + vertices->cluster->first_triangle;
    w->points = posed->points + first_vertex;
    w->facings = posed->facings + first_triangle;
    w->count = vertices->cluster->triangle_count;
    fx_pose_positions(vertices);
    fx_project_vertices(view, vertices);
    store_points(w, view, vertices);
    if (posed->heights)
        store_heights(posed->heights + first_vertex, vertices);
    find_planes(w);
    for (int v = 0; v < caster->volume_count; v++)
        find_facings(w, &caster->volumes[v], v);
    const bool *is_hole = caster->piece->is_hole;
    for (int t = 0; is_hole && t < w->count; t++)
        w->facings[t] ^= is_hole[first_triangle + (uint32_t)t] * fx_all_volumes(caster);
    for (int v = 0; v < caster->volume_count; v++)
        if (caster->volumes[v].may_hold_eye)
            posed->eye_counts[v] += count_at_eye(w, view, caster->volumes[v].lamp, v);
}

void FX_KERNEL(bin_caster)(fx_binner *binner, fx_cluster_vertices *vertices,
                           const fx_caster *caster, fx_arena *scratch)
{
    const fx_piece *piece = caster->piece;
    fx_arena_reset(scratch);
    cluster_work *w = FX_NEW_RAW(scratch, cluster_work, 1);
    fx_posed_caster posed = {
        .caster = caster,
        .points = FX_NEW_RAW(scratch, fx_point, piece->vertex_count),
        .facings = FX_NEW_RAW(scratch, uint32_t, piece->triangle_count + FX_MAX_LANES),
        .heights =
            caster->draw->plane_count ? FX_NEW_RAW(scratch, int32_t, piece->vertex_count) : NULL};
    vertices->draw = caster->draw;
    for (int c = 0; c < piece->cluster_count && !scratch->failed; c++) {
        vertices->cluster = &caster->draw->geometry->clusters[piece->first_cluster + c];
        add_cluster(&posed, w, binner->view, vertices);
    }
    if (!scratch->failed)
        vertices->shadow_faces += fx_build_volumes(binner, &posed, scratch);
    binner->arena->failed |= scratch->failed;
}
