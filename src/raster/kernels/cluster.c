/* The geometry pass for one cluster. */
#include "raster/kernels.h"
#include "raster/kernels/geometry_pass.h"

static bool is_behind_a_plane(const fx_draw *draw, const fx_cluster *cluster)
{
    enum { ROUNDING = 4 };
    const fx_to_clip *to_clip = &draw->to_clip;
    for (const fx_clip_plane *p = draw->planes; p < draw->planes + draw->plane_count; p++) {
        int64_t greatest = 0;
        for (int axis = 0; axis < 3; axis++) {
            int64_t slope = 0;
            for (int row = 0; row < 3; row++)
                slope += (int64_t)p->normal[row] * to_clip->linear[row][axis] >> 32;
            greatest += slope * cluster->centre[axis] + fx_abs64(slope) * cluster->extent[axis] +
                        (int64_t)p->normal[axis] * to_clip->offset[axis];
        }
        if ((greatest >> 32) + p->offset + ROUNDING < p->thickness)
            return true;
    }
    return false;
}

static bool is_out_of_sight(const fx_viewpoint *view, const fx_draw *draw,
                            const fx_cluster *cluster)
{
    int64_t low[3], high[3];
    for (int row = 0; row < 3; row++) {
        int64_t centre = 0, reach = 0;
        for (int axis = 0; axis < 3; axis++) {
            int64_t factor = draw->to_clip.linear[row][axis];
            centre += factor * cluster->centre[axis];
            reach += fx_abs64(factor) * cluster->extent[axis];
        }
        low[row] = ((centre - reach) >> 32) + draw->to_clip.offset[row];
        high[row] = ((centre + reach) >> 32) + draw->to_clip.offset[row] + 1;
    }
    if (high[2] < draw->near || (draw->plane_count && is_behind_a_plane(draw, cluster)))
        return true;
    int64_t nearest =
        draw->parallel_divisor ? draw->parallel_divisor : fx_max64(low[2], draw->near);
    int64_t farthest = draw->parallel_divisor ? draw->parallel_divisor : high[2];
    const fx_rect *scissor = &view->scissor;
    const int first[2] = {scissor->left, scissor->top}, end[2] = {scissor->right, scissor->bottom};
    for (int axis = 0; axis < 2; axis++) {
        int64_t from = (first[axis] - 1) * 256 - view->centre[axis] - view->line_width;
        int64_t to = end[axis] * 256 - view->centre[axis] + view->line_width;
        if (fx_shl64(high[axis], view->guard_bits) < fx_min64(from * nearest, from * farthest) ||
            fx_shl64(low[axis], view->guard_bits) > fx_max64(to * nearest, to * farthest))
            return true;
    }
    return false;
}

static uint64_t deform_clock(const fx_cluster_vertices *vertices, bool is_deformed)
{
    const fx_clock *clock = &vertices->clock;
    return is_deformed && clock->nanoseconds ? clock->nanoseconds(clock->user) : 0;
}

void FX_KERNEL(bin_cluster)(fx_binner *binner, fx_cluster_vertices *vertices)
{
    const fx_draw *draw = vertices->draw;
    bool is_deformed = draw->joints || draw->morph_count || draw->frames || draw->bend;
    if (!is_deformed && is_out_of_sight(binner->view, draw, vertices->cluster))
        return;
    uint64_t start = deform_clock(vertices, is_deformed);
    fx_pose_positions(vertices);
    vertices->deform_nanoseconds += deform_clock(vertices, is_deformed) - start;
    fx_project_vertices(binner->view, vertices);
    if (draw->plane_count)
        fx_mark_behind_planes(vertices);
    bool keeps_panes = draw->geometry->panes && !is_deformed && !draw->swell && !draw->water &&
                       !draw->keeps_triangles && !binner->view->flaws;
    vertices->panes = keeps_panes ? draw->geometry->panes + vertices->cluster->first_vertex : NULL;
    size_t bytes_before = binner->arena->bytes;
    fx_probe *probe = binner->view->probe;
    if (!FX_RARELY(probe) || !probe->projected(probe, binner, vertices))
        fx_cull_triangles(binner, vertices);
    bool is_seen = binner->arena->bytes > bytes_before;
    if (is_seen && draw->posed_bases) {
        start = deform_clock(vertices, is_deformed);
        fx_pose_bases(draw, vertices->cluster);
        vertices->deform_nanoseconds += deform_clock(vertices, is_deformed) - start;
    }
    if (is_seen)
        FX_TELL(binner->view, posed, vertices);
}
