/* Sorts a cluster's triangles, in lanes, into those that are dropped, those small enough to become
 * specks, and the rest. */
#include "raster/kernels/geometry_pass.h"

/* Small triangles are grouped by size, since each run samples the window of its largest. */
enum { SIZE_COUNT = 3, LIST = FX_CLUSTER_TRIANGLES + 2 * FX_MAX_LANES };

typedef struct triangle_list {
    _Alignas(64) uint32_t corners[LIST];
} triangle_list;

/* Beyond this many pixels, a triangle's area may not fit 32 bits. */
#define WIDEST_IN_LANES 126

/* Specks are interpolated with no perspective, which is within 1/8 pixel at this change of depth.
 */
#define SPECK_DEPTH_SHIFT 4

/* A triangle in a wide pane has no set-up of its own, so only a very small one is better as specks.
 */
#define PANE_SPECK_WINDOW 4

FX_INLINE v32 turned_over(v32 corners)
{
    const uint32_t second = FX_CORNER_MASK << FX_CORNER_BITS;
    v32 swap = (corners ^ v32_shr_u(corners, FX_CORNER_BITS)) & second;
    return corners ^ swap ^ v32_shl(swap, FX_CORNER_BITS);
}

static void bin_lists(fx_binner *binner, const fx_cluster_vertices *vertices, triangle_list *lists,
                      const int *counts)
{
    for (int size = 0; size < SIZE_COUNT; size++) {
        if (counts[size])
            v32_pad(lists[size].corners, counts[size]);
        for (int i = 0; i < counts[size]; i += FX_RUN_TRIANGLES)
            fx_make_specks(binner, vertices, lists[size].corners + i,
                           fx_min(counts[size] - i, FX_RUN_TRIANGLES));
    }
    for (int i = 0; i < counts[SIZE_COUNT]; i++)
        fx_bin_primitive(binner, vertices, lists[SIZE_COUNT].corners[i]);
}

/* `is_simple` promises one-sided, unmirrored triangles whose corners are all within the scissor. */
FX_INLINE void sort_triangles(const fx_binner *binner, const fx_cluster_vertices *vertices,
                              triangle_list *lists, int *counts_out, bool is_simple)
{
    const fx_draw *draw = vertices->draw;
    const uint32_t *triangles = draw->geometry->triangles + vertices->cluster->first_triangle;
    const int count = vertices->cluster->triangle_count;
    _Alignas(64) uint32_t offsets[3][FX_CLUSTER_TRIANGLES];
    FX_EACH_V32(i, count) {
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v32_store(offsets[k] + i, fx_corner_offsets(v32_load(triangles + i), k));
    }
    const uint32_t *const rows[3] = {offsets[0], offsets[1], offsets[2]};
    const fx_screen_vertex *screen = vertices->screen;
    FX_OPAQUE_TO_COMPILER(screen);
    const fx_rect scissor = binner->view->scissor;
    const uint32_t mirrored = !is_simple && draw->is_mirrored ? ~0u : 0;
    const uint32_t keeps_backs = !is_simple && draw->finish->double_sided ? ~0u : 0;
    const uint32_t makes_specks = draw->finish->coverage == FX_OPAQUE &&
                                          !vertices->cluster->has_long_uvs && !draw->keeps_triangles
                                      ? ~0u
                                      : 0;
    const uint32_t window =
        vertices->panes && vertices->cluster->has_wide_panes ? PANE_SPECK_WINDOW : FX_SPECK_WINDOW;
    ptrdiff_t counts[SIZE_COUNT + 1] = {0};
    FX_EACH_V32(i, count) {
        fx_triangle_lanes t = fx_gather_triangles(screen, rows, i);
        v32 area = v32_mul_short(t.x[2] - t.x[0], t.y[1] - t.y[0]) -
                   v32_mul_short(t.x[1] - t.x[0], t.y[2] - t.y[0]);
        v32 width = t.right - t.left, height = t.bottom - t.top, size = v32_max_s(width, height);
        /* Each of these is true in its sign bit. */
        v32 is_back = area ^ mirrored;
        v32 is_hidden =
            is_simple ? area - 1 : (is_back & ~keeps_backs) | v32_equal(area, v32_splat(0));
        v32 is_dropped = (width - 1) | (height - 1) | (is_hidden & (size - (WIDEST_IN_LANES + 1)));
        v32 is_large = (window - size) |
                       (v32_shr_s(t.depth[0], SPECK_DEPTH_SHIFT) -
                        (v32_abs(t.depth[1] - t.depth[0]) | v32_abs(t.depth[2] - t.depth[0])));
        if (!is_simple) {
            v32 needs_clipping = t.depth[0] | t.depth[1] | t.depth[2];
            is_dropped |= (t.right - (uint32_t)(scissor.left + 1)) |
                          (t.bottom - (uint32_t)(scissor.top + 1)) |
                          ((uint32_t)(scissor.right - 1) - t.left) |
                          ((uint32_t)(scissor.bottom - 1) - t.top);
            is_dropped &= ~needs_clipping;
            /* All three are FX_BEHIND_LAST_PLANE if they are negative and even. */
            is_dropped |= t.depth[0] & t.depth[1] & t.depth[2] & ~v32_shl(needs_clipping, 31);
            is_large |= needs_clipping | (t.left - (uint32_t)scissor.left) |
                        (t.top - (uint32_t)scissor.top) | ((uint32_t)scissor.right - t.right) |
                        ((uint32_t)scissor.bottom - t.bottom);
        }
        uint32_t kept = ~v32_sign_bits(is_dropped) & v32_bits_below(count - i);
        if (!kept)
            continue;
        uint32_t small = kept & makes_specks & ~v32_sign_bits(is_large);
        uint32_t over2 = v32_sign_bits(2 - size), over4 = v32_sign_bits(4 - size);
        const uint32_t picks[SIZE_COUNT] = {small & ~over2, small & over2 & ~over4, small & over4};
        v32 corners = v32_load(triangles + i), facing = corners;
        if (mirrored | keeps_backs)
            facing = v32_select(v32_shr_s(area, 31), turned_over(corners), corners) |
                     (is_back & FX_SEEN_FROM_BEHIND);
        FX_UNROLL
        for (int s = 0; s < SIZE_COUNT; s++)
            counts[s] += v32_store_picked(lists[s].corners + counts[s], facing, picks[s]);
        if (kept != small)
            counts[SIZE_COUNT] += v32_store_picked(lists[SIZE_COUNT].corners + counts[SIZE_COUNT],
                                                   corners, kept & ~small);
    }
    FX_UNROLL
    for (int s = 0; s <= SIZE_COUNT; s++)
        counts_out[s] = (int)counts[s];
}

void fx_cull_triangles(fx_binner *binner, const fx_cluster_vertices *vertices)
{
    const fx_draw *draw = vertices->draw;
    const fx_cluster *cluster = vertices->cluster;
    if (draw->geometry->corner_count < 3) {
        for (int i = 0; i < cluster->triangle_count; i++)
            fx_bin_primitive(binner, vertices,
                             draw->geometry->triangles[cluster->first_triangle + i]);
        return;
    }
    triangle_list lists[SIZE_COUNT + 1];
    int counts[SIZE_COUNT + 1];
    if (vertices->are_within_scissor && !draw->is_mirrored && !draw->finish->double_sided &&
        !draw->plane_count)
        sort_triangles(binner, vertices, lists, counts, true);
    else
        sort_triangles(binner, vertices, lists, counts, false);
    bin_lists(binner, vertices, lists, counts);
}
