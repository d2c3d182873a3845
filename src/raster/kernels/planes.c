/* A draw's own clip planes, such as a portal's exit or the surface of water. */
#include "raster/kernels/geometry_pass.h"

void fx_mark_behind_planes(fx_cluster_vertices *vertices)
{
    const fx_draw *draw = vertices->draw;
    const int count = vertices->cluster->vertex_count;
    for (int p = 0; p < draw->plane_count; p++) {
        const fx_clip_plane plane = draw->planes[p];
        const int32_t mark = p + 1 == draw->plane_count ? FX_BEHIND_LAST_PLANE : -1;
        FX_EACH_V32(i, count) {
            const v32 clip[3] = {v32_load(vertices->clip[0] + i), v32_load(vertices->clip[1] + i),
                                 v32_load(vertices->clip[2] + i)};
            uint64_t behind = v32_sign_bits(v32_dot3_hi(clip, plane.normal) +
                                            (uint32_t)(plane.offset - plane.thickness));
            while (behind)
                vertices->screen[i + fx_take_lowest_bit(&behind)].depth = mark;
        }
    }
}
