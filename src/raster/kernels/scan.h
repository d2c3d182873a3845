/* Walking a triangle's blocks, and the pixels of each, in lanes. The same plane stepper serves
 * both, since a tile is to its blocks as a block is to its pixels. */
#ifndef FX_RASTER_KERNELS_SCAN_H
#define FX_RASTER_KERNELS_SCAN_H

#include "raster/kernels/tile_pass.h"

/* dx x + dy y over an 8x8 grid, a vector at a time. */
typedef struct fx_ramp {
    v32 first, across, down;
} fx_ramp;

FX_INLINE fx_ramp fx_make_ramp(uint32_t dx, uint32_t dy)
{
    uint32_t down = V32_LANES >= 8 ? dy * (V32_LANES / 8) : dy - dx * (8 - V32_LANES);
    v32 places = v32_counting_from(0), first = v32_mul(places & 7, v32_splat(dx));
    if (V32_LANES > 8)
        first += v32_mul(v32_shr_u(places, 3), v32_splat(dy));
    return (fx_ramp){first, v32_splat(dx * V32_LANES), v32_splat(down)};
}

/* From the vector at `place` to the next. */
FX_INLINE v32 fx_ramp_step(const fx_ramp *ramp, int place)
{
    return V32_LANES < 8 && (place + V32_LANES) % 8 ? ramp->across : ramp->down;
}

typedef struct fx_scan {
    fx_ramp edge[3], depth;
    uint32_t edge_at_block[3][FX_BLOCKS];
    uint64_t depth_at_tile_q16, depth_dx_q16, depth_dy_q16;
    int depth_bits; /* of fraction in the ramp: none if the plane is steep */
} fx_scan;

typedef struct fx_block_scan {
    v32 edge[3], depth, rise;
} fx_block_scan;

FX_INLINE bool fx_slopes_are_below(const fx_triangle *t, int bits)
{
    return fx_abs64(t->depth_dx_q16) + fx_abs64(t->depth_dy_q16) < fx_power2(16 + bits);
}

FX_INLINE void fx_begin_depth_scan(fx_scan *scan, const fx_tile *tile, const fx_triangle *t)
{
    scan->depth_dx_q16 = (uint64_t)t->depth_dx_q16;
    scan->depth_dy_q16 = (uint64_t)t->depth_dy_q16;
    scan->depth_at_tile_q16 =
        (uint64_t)t->depth_q16 +
        (uint64_t)fx_dot2_wrapping(t->depth_dx_q16, tile->left, t->depth_dy_q16, tile->top);
    scan->depth_bits = fx_slopes_are_below(t, 23) ? 4 : 0;
    scan->depth = fx_make_ramp((uint32_t)fx_shr_round64(t->depth_dx_q16, 16 - scan->depth_bits),
                               (uint32_t)fx_shr_round64(t->depth_dy_q16, 16 - scan->depth_bits));
}

/* The blocks that a rectangle within the tile touches. */
FX_INLINE uint64_t fx_blocks_of(const fx_tile *tile, fx_rect pixels)
{
    int left = (pixels.left - tile->left) >> 3, right = (pixels.right - 1 - tile->left) >> 3;
    int top = (pixels.top - tile->top) & 56, bottom = (pixels.bottom - 1 - tile->top) & 56;
    uint64_t columns = ((2u << right) - (1u << left)) * 0x0101010101010101u;
    return columns & FX_WHOLE_BLOCK << top & FX_WHOLE_BLOCK >> (56 - bottom);
}

FX_INLINE fx_rect fx_tile_pixels(const fx_tile *tile)
{
    const fx_rect *scissor = &tile->view->scissor;
    return (fx_rect){fx_max(tile->left, scissor->left), fx_max(tile->top, scissor->top),
                     fx_min(tile->left + FX_TILE, scissor->right),
                     fx_min(tile->top + FX_TILE, scissor->bottom)};
}

/* Finds the blocks where the triangle may be nearer than the farthest pixel: those that it covers
 * wholly, and the others. Returns false if there are none. */
FX_INLINE bool fx_begin_scan(fx_scan *scan, const fx_tile *tile, const fx_triangle *t,
                             uint64_t *whole, uint64_t *partial)
{
    uint64_t bounds = fx_blocks_of(tile, fx_triangle_pixels(t->x, t->y, fx_tile_pixels(tile)));
    const int first = fx_lowest_bit(bounds) & -(V32_LANES > 8 ? V32_LANES : 8),
              top = tile->top + first;
    const uint32_t nearest = (uint32_t)fx_max3(t->depth) + 8;
    const int end = fx_bit_length64(bounds);
    uint64_t open = 0;
    for (int i = first; i < end; i += V32_LANES)
        open |= (uint64_t)v32_sign_bits(v32_load(tile->farthest + i) - nearest) << i;
    bounds &= open;
    if (!bounds)
        return false;
    v32 value[3], to_best[3], to_worst[3];
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        fx_edge_function edge = fx_edge_at(t->x, t->y, k, tile->left, top);
        edge.value -= tile->view->flaws >> FX_FLAW_NO_FILL_RULE & 1;
        scan->edge[k] = fx_make_ramp((uint32_t)edge.dx, (uint32_t)edge.dy);
        /* A tile changes the value by under 2^29, so holding it to 2^30 keeps every sign. */
        value[k] = v32_shl(scan->edge[k].first, 3) + (uint32_t)fx_limit64(fx_edge_test(edge), 30);
        int32_t rise = fx_max(edge.dx, 0) + fx_max(edge.dy, 0);
        to_best[k] = v32_splat(7 * (uint32_t)rise);
        to_worst[k] = v32_splat(7 * (uint32_t)(edge.dx + edge.dy - rise));
    }
    /* An upper bound of depth in each block: by the plane, unless that could wrap. */
    const bool is_gentle = fx_slopes_are_below(t, 22);
    int32_t rise_x = is_gentle ? (int32_t)(t->depth_dx_q16 >> 16) + 1 : 0;
    int32_t rise_y = is_gentle ? (int32_t)(t->depth_dy_q16 >> 16) + 1 : 0;
    const fx_ramp rise = fx_make_ramp(8 * (uint32_t)rise_x, 8 * (uint32_t)rise_y);
    v32 depth = rise.first + (is_gentle ? (uint32_t)fx_depth_at(t, tile->left, top) + 2 : nearest) +
                7 * (uint32_t)(fx_max(rise_x, 0) + fx_max(rise_y, 0));

    uint64_t missed = 0, crossed = 0;
    for (int i = first; i < end; i += V32_LANES) {
        if (V32_LANES >= 8 || (bounds >> i & V32_ALL_BITS)) {
            v32 misses = ~v32_less_s(v32_load(tile->farthest + i), depth);
            v32 crosses = v32_splat(0);
            FX_UNROLL
            for (int k = 0; k < 3; k++) {
                v32_store(scan->edge_at_block[k] + i, value[k]);
                misses |= value[k] + to_best[k];
                crosses |= value[k] + to_worst[k];
            }
            missed |= (uint64_t)v32_sign_bits(misses) << i;
            crossed |= (uint64_t)v32_sign_bits(crosses) << i;
        }
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            value[k] += v32_shl(fx_ramp_step(&scan->edge[k], i), 3);
        depth += fx_ramp_step(&rise, i);
    }
    uint64_t touched = bounds & ~missed;
    *whole = touched & ~crossed;
    *partial = touched & crossed;
    if (touched)
        fx_begin_depth_scan(scan, tile, t);
    return touched;
}

/* `has_edges` is false if only depth is wanted. */
FX_INLINE fx_block_scan fx_begin_block(const fx_scan *scan, uint32_t block, bool has_edges)
{
    uint32_t x = (block & 7) * 8, y = block & 56;
    fx_block_scan s = {0};
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        if (has_edges)
            s.edge[k] = scan->edge[k].first + scan->edge_at_block[k][block];
    uint64_t depth_q16 = scan->depth_at_tile_q16 + scan->depth_dx_q16 * x + scan->depth_dy_q16 * y;
    s.depth = v32_splat((uint32_t)(depth_q16 >> 16));
    s.rise = scan->depth.first + (((uint32_t)depth_q16 & 0xffff) >> (16 - scan->depth_bits));
    return s;
}

/* Negative in the lanes that the triangle does not cover. */
FX_INLINE v32 fx_block_outside(const fx_block_scan *s)
{
    return s->edge[0] | s->edge[1] | s->edge[2];
}

FX_INLINE v32 fx_block_depth(const fx_scan *scan, const fx_block_scan *s)
{
    return s->depth + v32_shr_s(s->rise, scan->depth_bits);
}

FX_INLINE void fx_step_block(const fx_scan *scan, fx_block_scan *s, int place, bool has_edges)
{
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        if (has_edges)
            s->edge[k] += fx_ramp_step(&scan->edge[k], place);
    s->rise += fx_ramp_step(&scan->depth, place);
}

#endif
