#include "raster/bins.h"

FX_INLINE void add_to_bin(fx_binner *binner, const fx_item *item, int tile_x, int tile_y)
{
    enum { CHUNK = 8 }; /* entries that lie side by side, so that a tile finds them in cache */
    fx_bin *bin = &binner->bins[tile_y * binner->tiles_across + tile_x];
    fx_bin_entry *entry = bin->item_count % CHUNK
                              ? bin->last + 1
                              : fx_arena_push(binner->arena, CHUNK * sizeof *entry);
    if (!entry)
        return;
    size_t bytes = item->speck_count ? sizeof(fx_speck_run) + 8 * (size_t)item->speck_count + 64
                                     : sizeof(fx_triangle);
    *entry = (fx_bin_entry){NULL, item, (uint16_t)bytes, item->speck_count > 0, binner->job};
    *(bin->last ? &bin->last->next : &bin->first) = entry;
    bin->last = entry;
    bin->item_count++;
    bin->speck_count += item->speck_count;
}

void fx_bin_in_rect(fx_binner *binner, const fx_item *item, fx_rect pixels)
{
    for (int y = pixels.top >> FX_TILE_BITS; y * FX_TILE < pixels.bottom; y++)
        for (int x = pixels.left >> FX_TILE_BITS; x * FX_TILE < pixels.right; x++)
            add_to_bin(binner, item, x, y);
}

static bool may_cover_tile(const fx_triangle *t, int tile_x, int tile_y)
{
    int64_t worst = 0;
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        fx_edge_function edge = fx_edge_at(t->x, t->y, k, tile_x * FX_TILE, tile_y * FX_TILE);
        int64_t rise = (int64_t)(fx_max(edge.dx, 0) + fx_max(edge.dy, 0)) * (FX_TILE - 1);
        worst |= fx_edge_test(edge) + rise;
    }
    return worst >= 0;
}

/* rise * 2^24 / area: a slope per sub-pixel, as Q16 per pixel. */
static int64_t depth_slope(int64_t rise, int64_t area)
{
    if (fx_abs64(rise) < fx_power2(38))
        return rise * (1 << 24) / area;
    int64_t whole = rise * (1 << 8) / area, rest = rise * (1 << 8) % area;
    return fx_limit64(whole, 46) * (1 << 16) + rest * (1 << 16) / area;
}

void fx_set_depth_plane(fx_triangle *t, int64_t area)
{
    int64_t rise1 = t->depth[1] - t->depth[0], rise2 = t->depth[2] - t->depth[0];
    int64_t dx = depth_slope(rise1 * (t->y[0] - t->y[2]) + rise2 * (t->y[1] - t->y[0]), area);
    int64_t dy = depth_slope(rise1 * (t->x[2] - t->x[0]) + rise2 * (t->x[0] - t->x[1]), area);
    uint64_t whole = (uint64_t)fx_dot2_wrapping(dx, t->x[0] >> 8, dy, t->y[0] >> 8);
    uint64_t part = (uint64_t)fx_dot2_wrapping(dx >> 8, t->x[0] & 255, dy >> 8, t->y[0] & 255);
    t->depth_q16 = (int64_t)(((uint64_t)t->depth[0] << 16) + 0x8000 - whole - part);
    t->depth_dx_q16 = dx;
    t->depth_dy_q16 = dy;
}

static const fx_cut *keep_cut(fx_arena *arena, const fx_cut *cut, bool is_turned)
{
    fx_cut *kept = FX_NEW_RAW(arena, fx_cut, 1);
    for (int k = 0; kept && k < 3; k++)
        memcpy(kept->weight_q30[k], cut->weight_q30[is_turned && k ? 3 - k : k],
               sizeof cut->weight_q30[k]);
    return kept;
}

/* The two sides of a pane are shaded differently, and edge-on it may show both. */
FX_INLINE uint32_t pane_of(const fx_cluster_vertices *vertices, uint32_t corners, bool is_back)
{
    uint32_t own = vertices->panes ? vertices->panes[fx_corner(corners, 0)] : 0;
    return own ? (vertices->cluster->first_vertex + own) * 2 + is_back : 0;
}

void fx_bin_triangle(fx_binner *binner, const fx_cluster_vertices *vertices,
                     const fx_screen_vertex *const screen[3], uint32_t corners, const fx_cut *cut)
{
    const fx_draw *draw = vertices->draw;
    const fx_screen_vertex *a = screen[0], *b = screen[1], *c = screen[2];
    int64_t area = (int64_t)(c->x - a->x) * (b->y - a->y) - (int64_t)(b->x - a->x) * (c->y - a->y);
    bool is_turned = area < 0;
    bool is_back = is_turned != draw->is_mirrored && draw->geometry->corner_count == 3;
    if (area == 0 || (is_back && !draw->finish->double_sided))
        return;
    if (is_turned) {
        b = screen[2], c = screen[1];
        if (!cut)
            corners =
                fx_corners(fx_corner(corners, 0), fx_corner(corners, 2), fx_corner(corners, 1));
    }
    const int32_t x[3] = {a->x, b->x, c->x}, y[3] = {a->y, b->y, c->y};
    const fx_rect *scissor = &binner->view->scissor;
    const fx_rect own = fx_triangle_pixels(x, y), pixels = fx_rect_overlap(own, *scissor);
    if (fx_rect_is_empty(pixels))
        return;
    fx_triangle *t = fx_arena_push(binner->arena, sizeof *t);
    if (!t)
        return;
    t->item = (fx_item){.draw = draw, .first_vertex = vertices->cluster->first_vertex};
    t->depth[0] = a->depth, t->depth[1] = b->depth, t->depth[2] = c->depth;
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        t->x[k] = x[k], t->y[k] = y[k];
    t->corners = corners | (is_back ? FX_SEEN_FROM_BEHIND : 0);
    t->nearest = fx_max3(t->depth), t->farthest = fx_min3(t->depth);
    t->first[0] = (int16_t)fx_max(own.left, scissor->left & ~7);
    t->first[1] = (int16_t)fx_max(own.top, scissor->top & ~7);
    t->last[0] = (int16_t)fx_min(own.right - 1, (scissor->right - 1) | 7);
    t->last[1] = (int16_t)fx_min(own.bottom - 1, (scissor->bottom - 1) | 7);
    t->pane = cut ? 0 : pane_of(vertices, corners, is_back);
    t->cut = cut ? keep_cut(binner->arena, cut, is_turned) : NULL;
    fx_set_depth_plane(t, fx_abs64(area));

    int left = pixels.left >> FX_TILE_BITS, top = pixels.top >> FX_TILE_BITS;
    bool is_one_strip =
        pixels.right <= (left + 1) * FX_TILE || pixels.bottom <= (top + 1) * FX_TILE;
    for (int row = top; row * FX_TILE < pixels.bottom; row++)
        for (int column = left; column * FX_TILE < pixels.right; column++)
            if (is_one_strip || may_cover_tile(t, column, row))
                add_to_bin(binner, &t->item, column, row);
}
