/* The stages of the geometry pass, which takes one cluster from its mesh to the bins. */
#ifndef FX_RASTER_KERNELS_GEOMETRY_PASS_H
#define FX_RASTER_KERNELS_GEOMETRY_PASS_H

#include "raster/kernels/lanes.h"
#include "raster/probe.h"

#define fx_pose_positions FX_KERNEL(pose_positions)
#define fx_pose_bases FX_KERNEL(pose_bases)
#define fx_ride_waves FX_KERNEL(ride_waves)
#define fx_unpack_positions FX_KERNEL(unpack_positions)
#define fx_unpack_basis FX_KERNEL(unpack_basis)
#define fx_apply_duals FX_KERNEL(apply_duals)
#define fx_turn_by_duals FX_KERNEL(turn_by_duals)
#define fx_bend_vertices FX_KERNEL(bend_vertices)
#define fx_project_vertices FX_KERNEL(project_vertices)
#define fx_mark_behind_planes FX_KERNEL(mark_behind_planes)
#define fx_cull_triangles FX_KERNEL(cull_triangles)
#define fx_make_specks FX_KERNEL(make_specks)

#define FX_SPECK_WINDOW 8

/* Morphs, skins and transforms the cluster's positions into `clip`. */
void fx_pose_positions(fx_cluster_vertices *vertices);

/* Does the same for normals and tangents, into the draw's `posed_bases`. */
void fx_pose_bases(const fx_draw *draw, const fx_cluster *cluster);

/* Steps of those two. The first blends stored frames into `clip`, and the third moves what is
 * there. `part_count` is 3 for normals alone, or 6. */
void fx_unpack_positions(fx_cluster_vertices *vertices);
void fx_ride_waves(fx_cluster_vertices *vertices); /* leaves the moved positions in `clip` */
void fx_unpack_basis(const fx_draw *draw, uint32_t vertex, int part_count, v16 basis[6]);
void fx_apply_duals(fx_cluster_vertices *vertices);
void fx_turn_by_duals(const fx_draw *draw, uint32_t vertex, v16 basis[6]);

void fx_bend_vertices(fx_cluster_vertices *vertices); /* in `clip`, as the draw's `bend` says */

typedef struct fx_influence_range {
    const fx_influence *first, *end;
} fx_influence_range;

FX_INLINE fx_influence_range fx_influences_at(const fx_geometry *geometry, uint32_t vertex)
{
    const uint32_t *group = geometry->first_influence + vertex / FX_MAX_LANES;
    return (fx_influence_range){geometry->influences + group[0], geometry->influences + group[1]};
}

/* Fills `screen` from `clip`. */
void fx_project_vertices(const fx_viewpoint *view, fx_cluster_vertices *vertices);

/* Gives a negative depth to each vertex that one of the draw's planes may cut off. */
void fx_mark_behind_planes(fx_cluster_vertices *vertices);

/* Drops the triangles that face away or cover no pixel centre, and bins the rest. */
void fx_cull_triangles(fx_binner *binner, const fx_cluster_vertices *vertices);

/* Samples and bins up to FX_RUN_TRIANGLES small triangles that face the eye, within the scissor.
 * `corners` is padded. */
void fx_make_specks(fx_binner *binner, const fx_cluster_vertices *vertices, const uint32_t *corners,
                    int count);

/* Where each corner's row lies in an array of 16-byte vertices. */
FX_INLINE v32 fx_corner_offsets(v32 corners, int corner)
{
    return v32_shl(v32_shr_u(corners, FX_CORNER_BITS * corner) & FX_CORNER_MASK, 4);
}

/* Some triangles' corners on the screen, and the pixels that they may cover. */
typedef struct fx_triangle_lanes {
    v32 x[3], y[3], depth[3];
    v32 left, top, right, bottom;
} fx_triangle_lanes;

FX_INLINE fx_triangle_lanes fx_gather_triangles(const fx_screen_vertex *screen,
                                                const uint32_t *const offsets[3], int first)
{
    fx_triangle_lanes t;
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        v32 fields[4];
        v32_gather_rows(screen, offsets[k] + first, fields);
        t.x[k] = fields[0], t.y[k] = fields[1], t.depth[k] = fields[2];
    }
    t.left = v32_shr_s(v32_min_s(t.x[0], v32_min_s(t.x[1], t.x[2])) + 255, 8);
    t.top = v32_shr_s(v32_min_s(t.y[0], v32_min_s(t.y[1], t.y[2])) + 255, 8);
    t.right = v32_shr_s(v32_max_s(t.x[0], v32_max_s(t.x[1], t.x[2])) + 255, 8);
    t.bottom = v32_shr_s(v32_max_s(t.y[0], v32_max_s(t.y[1], t.y[2])) + 255, 8);
    return t;
}

#endif
