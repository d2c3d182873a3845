#include "raster/kernels/pane.h"

typedef struct corner {
    const fx_triangle *triangle;
    int index;
} corner;

/* The corner with the greatest |a x + b y| + |c y|, where x and y are measured from the first. */
FX_INLINE corner farthest_corner(fx_triangle_list list, int step, int32_t a, int32_t b, int32_t c)
{
    const int32_t left = (*list.first)->x[0], top = (*list.first)->y[0];
    corner best = {*list.first, 0};
    int64_t greatest = 0;
    for (ptrdiff_t i = 0; i < list.end - list.first; i += step) {
        const fx_triangle **t = list.first + i;
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            int64_t x = (*t)->x[k] - left, y = (*t)->y[k] - top;
            int64_t sum = fx_abs64(a * x + b * y) + fx_abs64(c * y);
            if (sum > greatest)
                greatest = sum, best = (corner){*t, k};
        }
    }
    return best;
}

/* No corner of the pane then has a weight beyond a few units, so snapping is not magnified.
 * Returns twice the area. */
static int64_t choose_corners(fx_triangle *stand_in, fx_triangle_list list, int step)
{
    corner picks[2];
    picks[0] = farthest_corner(list, step, 1, 0, 1);
    const int32_t dx = picks[0].triangle->x[picks[0].index] - stand_in->x[0];
    const int32_t dy = picks[0].triangle->y[picks[0].index] - stand_in->y[0];
    picks[1] = farthest_corner(list, step, dy, -dx, 0);
    const int64_t area = (int64_t)(picks[1].triangle->x[picks[1].index] - stand_in->x[0]) * dy -
                         (int64_t)(picks[1].triangle->y[picks[1].index] - stand_in->y[0]) * dx;
    stand_in->corners &= FX_CORNER_MASK | FX_SEEN_FROM_BEHIND;
    for (int k = 1; k < 3; k++) {
        const corner pick = picks[(k == 2) == (area > 0)];
        stand_in->x[k] = pick.triangle->x[pick.index];
        stand_in->y[k] = pick.triangle->y[pick.index];
        stand_in->depth[k] = pick.triangle->depth[pick.index];
        stand_in->corners |= fx_corner(pick.triangle->corners, pick.index) << FX_CORNER_BITS * k;
    }
    return fx_abs64(area);
}

/* Returns false if the pane is under half a pixel thick. Snapping has then bent it so much that a
 * stand-in's depths could pass its own, and show through a wall. */
static bool make_stand_in(fx_triangle *stand_in, fx_triangle_list list)
{
    fx_triangle all = **list.first;
    int sizes = 0;
    for (const fx_triangle **t = list.first; t < list.end; t++) {
        all.nearest = fx_max(all.nearest, (*t)->nearest);
        all.farthest = fx_min(all.farthest, (*t)->farthest);
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            sizes |= (*t)->last[k] - (*t)->first[k];
            all.first[k] = (int16_t)fx_min(all.first[k], (*t)->first[k]);
            all.last[k] = (int16_t)fx_max(all.last[k], (*t)->last[k]);
        }
    }
    *stand_in = all;
    /* Among many small triangles, every fifth usually has corners that are nearly as far apart. */
    const int64_t bounds = (int64_t)(all.last[0] - all.first[0]) * (all.last[1] - all.first[1]);
    int64_t area =
        list.end - list.first >= 40 && sizes < 32 ? choose_corners(stand_in, list, 5) : 0;
    if (area <= bounds << 2 * FX_SUBPIXEL_BITS >> 2)
        area = choose_corners(stand_in, list, 1);
    fx_set_depth_plane(stand_in, area);
    const int64_t length = fx_max(fx_max3(stand_in->x) - fx_min3(stand_in->x),
                                  fx_max3(stand_in->y) - fx_min3(stand_in->y));
    return area >= length << (FX_SUBPIXEL_BITS - 1);
}

/* Puts copies in the list that are in no pane. Returns false if there is no memory. */
static bool break_up(fx_tile *tile, fx_triangle_list list)
{
    fx_triangle *copy = FX_NEW_RAW(&tile->arena, fx_triangle, (size_t)(list.end - list.first));
    for (const fx_triangle **t = list.first; copy && t < list.end; t++) {
        *copy = **t;
        copy->pane = 0;
        *t = copy++;
    }
    return copy;
}

FX_INLINE void add_triangle(fx_pane *pane, const fx_tile *tile, const fx_triangle *t)
{
    const fx_block_range range = fx_open_blocks(tile, t);
    if (!range.blocks)
        return;
    fx_edge_scan edges;
    fx_begin_edge_scan(&edges, tile, t, range);
    pane->whole |= edges.whole;
    pane->partial |= edges.partial;
    while (edges.partial) {
        const size_t block = (size_t)fx_take_lowest_bit(&edges.partial);
        pane->masks[block] |= fx_covered_pixels(&edges, block);
    }
}

void fx_take_pane(fx_tile *tile, fx_triangle_list *list, fx_pane *pane)
{
    fx_triangle_list own = {list->first, list->first};
    pane->whole = pane->partial = 0;
    FX_UNROLL
    for (size_t i = 0; i < sizeof pane->masks; i += sizeof(v32))
        memset((char *)pane->masks + i, 0, sizeof(v32));
    do
        add_triangle(pane, tile, *own.end++);
    while (own.end < list->end && fx_share_pane(*own.first, *own.end));
    for (uint64_t blocks = pane->partial; blocks;) {
        const int block = fx_take_lowest_bit(&blocks);
        pane->whole |= (uint64_t)(pane->masks[block] == FX_WHOLE_BLOCK) << block;
        pane->partial ^= (uint64_t)(pane->masks[block] == 0) << block;
    }
    pane->partial &= ~pane->whole;
    fx_triangle *stand_in =
        pane->whole | pane->partial ? FX_NEW_RAW(&tile->arena, fx_triangle, 1) : NULL;
    const bool is_sliver = stand_in && !make_stand_in(stand_in, own);
    pane->stand_in = is_sliver ? NULL : stand_in;
    list->first = is_sliver && break_up(tile, own) ? own.first : own.end;
}
