/* Walking a triangle's blocks, and the pixels of each, in lanes. The same plane stepper serves
 * both, since a tile is to its blocks as a block is to its pixels. */
#ifndef FX_RASTER_KERNELS_SCAN_H
#define FX_RASTER_KERNELS_SCAN_H

#include "raster/kernels/tile_pass.h"

/* dx x + dy y over an 8x8 grid, a vector at a time. */
typedef struct fx_ramp {
    v32 first, across, down;
} fx_ramp;

FX_INLINE v32 fx_ramp_at(uint32_t dx, uint32_t dy, int place)
{
    v32 places = v32_counting_from(place);
    return v32_mul(places & 7, v32_splat(dx)) + v32_mul(v32_shr_u(places, 3), v32_splat(dy));
}

FX_INLINE fx_ramp fx_make_ramp(uint32_t dx, uint32_t dy)
{
    uint32_t down = V32_LANES >= 8 ? dy * (V32_LANES / 8) : dy - dx * (8 - V32_LANES);
    return (fx_ramp){fx_ramp_at(dx, dy, 0), v32_splat(dx * V32_LANES), v32_splat(down)};
}

/* From the vector at `place` to the next. */
FX_INLINE v32 fx_ramp_step(const fx_ramp *ramp, int place)
{
    return (place + V32_LANES) % 8 ? ramp->across : ramp->down;
}

typedef struct fx_scan {
    fx_ramp edge[3], depth;
    uint32_t edge_at_tile[3], edge_dx[3], edge_dy[3];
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
    uint32_t best[3], spread[3];
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        fx_edge_function edge = fx_edge_at(t->x, t->y, k, tile->left, tile->top);
        /* A tile changes the value by under 2^29, so holding it to 2^30 keeps every sign. */
        scan->edge_at_tile[k] = (uint32_t)fx_limit64(fx_edge_test(edge), 30);
        scan->edge_dx[k] = (uint32_t)edge.dx;
        scan->edge_dy[k] = (uint32_t)edge.dy;
        best[k] = scan->edge_at_tile[k] + 7 * (uint32_t)(fx_max(edge.dx, 0) + fx_max(edge.dy, 0));
        spread[k] = 7 * (uint32_t)(fx_abs64(edge.dx) + fx_abs64(edge.dy));
    }
    /* An upper bound of depth in each block: by the plane, unless that could wrap. */
    uint32_t nearest = (uint32_t)fx_max3(t->depth) + 8, corner = nearest, dx = 0, dy = 0;
    if (fx_slopes_are_below(t, 22)) {
        int32_t rise_x = (int32_t)(t->depth_dx_q16 >> 16) + 1;
        int32_t rise_y = (int32_t)(t->depth_dy_q16 >> 16) + 1;
        corner = (uint32_t)fx_depth_at(t, tile->left, tile->top) + 2 +
                 7 * (uint32_t)(fx_max(rise_x, 0) + fx_max(rise_y, 0));
        dx = 8 * (uint32_t)rise_x, dy = 8 * (uint32_t)rise_y;
    }
    uint64_t touched = 0, inside = 0;
    for (uint64_t left = bounds; left;) {
        int i = fx_lowest_bit(left) & -V32_LANES;
        left &= ~((uint64_t)V32_ALL_BITS << i);
        v32 depth = v32_min_s(fx_ramp_at(dx, dy, i) + corner, v32_splat(nearest));
        v32 misses = ~v32_less_s(v32_load(tile->farthest + i), depth), crosses = v32_splat(0);
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            v32 value = fx_ramp_at(8 * scan->edge_dx[k], 8 * scan->edge_dy[k], i) + best[k];
            misses |= value;
            crosses |= value - spread[k];
        }
        touched |= (uint64_t)(v32_sign_bits(misses) ^ V32_ALL_BITS) << i;
        inside |= (uint64_t)(v32_sign_bits(crosses) ^ V32_ALL_BITS) << i;
    }
    touched &= bounds;
    *whole = touched & inside;
    *partial = touched & ~inside;
    if (!touched)
        return false;
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        scan->edge[k] = fx_make_ramp(scan->edge_dx[k], scan->edge_dy[k]);
    fx_begin_depth_scan(scan, tile, t);
    return true;
}

FX_INLINE fx_block_scan fx_begin_block(const fx_scan *scan, uint32_t block)
{
    uint32_t x = (block & 7) * 8, y = block & 56;
    fx_block_scan s;
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        s.edge[k] = scan->edge[k].first +
                    (scan->edge_at_tile[k] + scan->edge_dx[k] * x + scan->edge_dy[k] * y);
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

FX_INLINE void fx_step_block(const fx_scan *scan, fx_block_scan *s, int place)
{
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        s->edge[k] += fx_ramp_step(&scan->edge[k], place);
    s->rise += fx_ramp_step(&scan->depth, place);
}

#endif
