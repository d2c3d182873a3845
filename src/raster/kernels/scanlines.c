/* The depth test, by rows. Surfaces come from the front, so most pixels are still empty when they
 * are reached, or else lie behind all that their block has. Neither kind is tested. */
#include "raster/kernels/scanlines.h"

#if FX_HAS_FEW_LANES

/* For each row of the tile, the first pixel that is covered, and the first after it that is not. */
typedef struct outline {
    _Alignas(16) int16_t bounds[2][FX_OUTLINE_ROWS];
    int top, bottom;
    int bend_row, bend_x; /* where its middle corner is */
} outline;

/* An edge bounds the rows from its upper end to its lower. Corners are from the tile's own. */
FX_INLINE void walk_edge(int16_t *rows, int top, int bottom, const int32_t upper[2],
                         const int32_t lower[2])
{
    const int first = fx_max((upper[1] + 255) >> 8, top),
              end = fx_min((lower[1] + 255) >> 8, bottom);
    if (first >= end)
        return;
    const int32_t dx = lower[0] - upper[0], dy = lower[1] - upper[1];
    const int64_t across = (int64_t)(upper[0] & 255) * dy + (int64_t)(first * 256 - upper[1]) * dx;
    int64_t n = (across - 1) >> 8;
    int32_t start = (upper[0] >> 8) + 1;
    if (FX_RARELY((int32_t)n != n))
        start += (int32_t)(n / dy), n %= dy;
    const int16_t next = rows[end];
    fx_walk_quotients(rows + first, end - first, start, (int32_t)n, dx, dy);
    rows[end] = next;
}

static void find_outline(outline *o, const fx_tile *tile, const fx_triangle *t)
{
    const int top = o->top, bottom = o->bottom;
    int32_t corners[4][2];
    FX_UNROLL
    for (int k = 0; k < 4; k++)
        corners[k][0] = t->x[k % 3] - tile->left * 256,
        corners[k][1] = t->y[k % 3] - tile->top * 256;
    FX_UNROLL
    for (int side = 0; side < 2; side++) {
        FX_UNROLL
        FX_EACH_V16(i, 8) {
            v16_store(o->bounds[side] + (top & -8) + i, v16_splat(0));
            v16_store(o->bounds[side] + ((bottom - 1) & -8) + i, v16_splat(0));
        }
    }
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        const int is_right = corners[k + 1][1] <= corners[k][1];
        walk_edge(o->bounds[is_right], top, bottom, corners[k + is_right],
                  corners[k + 1 - is_right]);
    }
    const int32_t *y = t->y;
    const int middle = (y[0] < y[1]) == (y[1] < y[2]) ? 1 : (y[1] < y[0]) == (y[0] < y[2]) ? 0 : 2;
    o->bend_row = (y[middle] >> 8) - tile->top;
    o->bend_x = ((t->x[middle] + 255) >> 8) - tile->left;
}

typedef struct tester {
    fx_depth_scan depth;
    fx_tile *tile;
    const fx_triangle *triangle;
    bool has_depth, is_gentle;
    int32_t nearest, farthest;
    uint32_t most_rise, least_rise;
} tester;

FX_INLINE void begin_test(tester *t, fx_tile *tile, const fx_triangle *triangle)
{
    t->tile = tile, t->triangle = triangle, t->has_depth = false;
    t->nearest = triangle->nearest + FX_DEPTH_SLACK,
    t->farthest = triangle->farthest - FX_DEPTH_SLACK;
}

static void begin_depth(tester *t)
{
    const fx_triangle *own = t->triangle;
    const int farthest = fx_farthest_slot(own);
    fx_begin_depth_scan(&t->depth, t->tile, own);
    t->has_depth = true;
    t->is_gentle = (uint64_t)own->depth_dx_q16 + ((uint64_t)1 << 37) < (uint64_t)1 << 38 &&
                   (uint64_t)own->depth_dy_q16 + ((uint64_t)1 << 37) < (uint64_t)1 << 38;
    t->least_rise = t->depth.rise[farthest], t->most_rise = t->depth.rise[63 - farthest];
}

/* Returns those of some pixels of half a block that are not nearer. */
FX_INLINE uint32_t find_hidden(const uint32_t *depths, const uint32_t *rise, uint32_t first,
                               uint32_t pixels)
{
    uint32_t hidden = 0;
    if (pixels == UINT32_MAX) {
        FX_UNROLL
        FX_EACH_V32(i, 32)
            hidden |= v32_sign_bits(v32_less_s(v32_load(depths + i), v32_load(rise + i) + first))
                      << i;
        return ~hidden;
    }
    for (; pixels; pixels &= pixels - 1) {
        const int i = __builtin_ctz(pixels);
        if ((int32_t)(first + rise[i]) <= (int32_t)depths[i])
            hidden |= 1u << i;
    }
    return hidden;
}

FX_INLINE void write_depths(uint32_t *depths, const uint32_t *rise, uint32_t first, uint32_t pixels)
{
    if (pixels == UINT32_MAX) {
        FX_UNROLL
        FX_EACH_V32(i, 32)
            v32_store(depths + i, v32_load(rise + i) + first);
        return;
    }
    for (; pixels; pixels &= pixels - 1)
        depths[__builtin_ctz(pixels)] = first + rise[__builtin_ctz(pixels)];
}

/* Returns the pixels that pass. Once the opaque surfaces are done, all count as written. */
FX_INLINE uint64_t test_block(tester *t, uint32_t block, uint64_t mask, bool writes,
                              bool is_blended)
{
    fx_tile *tile = t->tile;
    const bool is_clipped = t->farthest <= tile->view->far_depth;
    uint64_t doubtful = is_blended || is_clipped ? mask : mask & tile->written[block];
    const int32_t least =
        (int32_t)(is_blended || is_clipped ? tile->farthest[block] : tile->least_written[block]);
    if (doubtful == mask && t->nearest <= least)
        return 0;
    if (!t->has_depth)
        begin_depth(t);
    const uint32_t first = fx_depth_at_block(&t->depth, block);
    const int32_t nearest =
        t->is_gentle ? fx_min((int32_t)(first + t->most_rise), t->nearest) : t->nearest;
    const int32_t farthest =
        t->is_gentle ? fx_max((int32_t)(first + t->least_rise), t->farthest) : t->farthest;
    uint32_t *depths = tile->depth + (size_t)block * 64;
    if (nearest <= least)
        mask &= ~doubtful;
    else if (doubtful && farthest - FX_DEPTH_SLACK <= (int32_t)tile->nearest[block])
        mask &= ~(find_hidden(depths, t->depth.rise, first, (uint32_t)doubtful) |
                  (uint64_t)find_hidden(depths + 32, t->depth.rise + 32, first,
                                        (uint32_t)(doubtful >> 32))
                      << 32);
    if (!mask || !writes)
        return mask;
    const bool replaces = !(tile->written[block] & ~mask);
    tile->least_written[block] =
        (uint32_t)(replaces ? farthest : fx_min(farthest, (int32_t)tile->least_written[block]));
    tile->written[block] |= mask;
    write_depths(depths, t->depth.rise, first, (uint32_t)mask);
    write_depths(depths + 32, t->depth.rise + 32, first, (uint32_t)(mask >> 32));
    tile->nearest[block] = (uint32_t)fx_max((int32_t)tile->nearest[block], nearest);
    if (tile->written[block] == FX_WHOLE_BLOCK)
        tile->farthest[block] =
            (uint32_t)fx_max((int32_t)tile->farthest[block], (int32_t)tile->least_written[block]);
    return mask;
}

FX_INLINE bool hides_band(const fx_tile *tile, int32_t nearest, int row, int left, int right)
{
    for (int block = (row & -8) + (left >> 3); block <= (row & -8) + (right >> 3); block++)
        if ((int32_t)tile->farthest[block] < nearest)
            return false;
    return true;
}

FX_INLINE int scan(fx_tile *tile, const fx_triangle *triangle, bool writes, fx_patch *patches)
{
    const int left = fx_max(triangle->first[0] - tile->left, 0);
    const int right = fx_min(triangle->last[0] - tile->left, FX_TILE - 1);
    outline o;
    o.top = fx_max(fx_max(triangle->first[1], (fx_min3(triangle->y) + 255) >> 8) - tile->top, 0);
    o.bottom = fx_min(fx_min(triangle->last[1] + 1, (fx_max3(triangle->y) + 255) >> 8) - tile->top,
                      FX_TILE);
    tester t;
    begin_test(&t, tile, triangle);
    while (o.top < o.bottom && hides_band(tile, t.nearest, o.top, left, right))
        o.top = (o.top | 7) + 1;
    if (o.top >= o.bottom)
        return 0;
    while (hides_band(tile, t.nearest, o.bottom - 1, left, right))
        o.bottom = (o.bottom - 1) & -8;
    find_outline(&o, tile, triangle);
    const bool is_blended = !writes && triangle->item.draw->finish->coverage == FX_BLENDED;
    fx_patch *next = patches;
    for (int y = o.top & -8; y < o.bottom; y += 8) {
        FX_UNROLL
        FX_EACH_V16(i, 8) {
            const v16 start = v16_clamp_s(v16_load(o.bounds[0] + y + i), 0, FX_TILE);
            const v16 end = v16_min_s(v16_load(o.bounds[1] + y + i), v16_splat(FX_TILE));
            v16_store(o.bounds[0] + y + i, start);
            v16_store(o.bounds[1] + y + i, v16_max_s(end, start));
        }
        const int a = fx_max(y, o.top), b = fx_min(y + 8, o.bottom) - 1;
        const int16_t *starts = o.bounds[0], *ends = o.bounds[1];
        int from = fx_min(starts[a], starts[b]), to = fx_max(ends[a], ends[b]);
        if ((o.bend_row & -8) == y)
            from = fx_min(from, o.bend_x), to = fx_max(to, o.bend_x);
        const int inner_from = b - a < 7 ? FX_TILE : fx_max(starts[a], starts[b]);
        const int inner_to = fx_min(ends[a], ends[b]) - 8;
        to = fx_min(to, right + 1);
        for (int x = fx_max(from, left) & -8; x < to; x += 8) {
            const uint32_t block = (uint32_t)(y + (x >> 3));
            if ((int32_t)tile->farthest[block] >= t.nearest)
                continue;
            uint64_t mask = x >= inner_from && x <= inner_to
                                ? FX_WHOLE_BLOCK
                                : fx_covered_rows(o.bounds, x, y) |
                                      (uint64_t)fx_covered_rows(o.bounds, x, y + 4) << 32;
            mask = mask ? test_block(&t, block, mask, writes, is_blended) : 0;
            if (mask)
                *next++ = (fx_patch){mask, triangle, block};
        }
    }
    return (int)(next - patches);
}

void fx_begin_scanlines(fx_tile *tile, const fx_pixel_set *stencil)
{
    for (size_t block = 0; block < FX_BLOCKS; block++) {
        tile->written[block] = stencil ? ~stencil->blocks[block] : 0;
        tile->least_written[block] = FX_OUTSIDE_DEPTH;
        tile->nearest[block] =
            tile->written[block] ? FX_OUTSIDE_DEPTH : (uint32_t)tile->view->far_depth;
    }
}

void fx_scan_opaque(fx_tile *tile, const fx_triangle *triangle)
{
    fx_patch *patches = fx_room_for_patches(tile);
    tile->patch_count += scan(tile, triangle, true, patches);
}

int fx_scan_untested(fx_tile *tile, const fx_triangle *triangle, fx_patch patches[FX_BLOCKS])
{
    return scan(tile, triangle, false, patches);
}

void fx_commit_by_rows(fx_tile *tile, const fx_patch *patches, int count)
{
    if (!count)
        return;
    tester t;
    begin_test(&t, tile, patches->triangle);
    fx_room_for_patches(tile);
    for (const fx_patch *patch = patches; patch < patches + count; patch++) {
        test_block(&t, patch->block, patch->mask, true, false);
        tile->patches[tile->patch_count++] = *patch;
    }
}

#endif
