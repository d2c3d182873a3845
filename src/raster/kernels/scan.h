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

/* All 64 values, each plus `bias` and over 2^shift. */
FX_INLINE void fx_store_ramp(uint32_t *out, const fx_ramp *ramp, uint32_t bias, int shift)
{
    v32 value = ramp->first + bias;
    FX_UNROLL
    for (int row = 0; row < 64; row += V32_LANES < 8 ? 8 : V32_LANES) {
        FX_UNROLL
        FX_EACH_V32(i, 8) {
            v32_store(out + row + i, v32_shr_s(value, shift));
            value += fx_ramp_step(ramp, i);
        }
    }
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

/* ---- Blocks */

/* Some blocks, from the start of the first vector that has any. */
typedef struct fx_block_range {
    uint64_t blocks;
    int first, end;
} fx_block_range;

FX_INLINE fx_block_range fx_range_of(uint64_t blocks)
{
    return (fx_block_range){blocks, fx_lowest_bit(blocks) & -(V32_LANES > 8 ? V32_LANES : 8),
                            fx_bit_length64(blocks)};
}

FX_INLINE bool fx_range_has_lanes(fx_block_range range, int first)
{
    return V32_LANES >= 8 || (range.blocks >> first & V32_ALL_BITS);
}

FX_INLINE fx_block_range fx_triangle_blocks(const fx_tile *tile, const fx_triangle *t)
{
    return fx_range_of(fx_blocks_of(
        tile, (fx_rect){fx_max(t->first[0], tile->left), fx_max(t->first[1], tile->top),
                        fx_min(t->last[0], tile->left + FX_TILE - 1) + 1,
                        fx_min(t->last[1], tile->top + FX_TILE - 1) + 1}));
}

/* Those whose number in a row of the tile's is below a depth. */
FX_INLINE uint64_t fx_blocks_below(fx_block_range range, const uint32_t row[FX_BLOCKS],
                                   int32_t depth)
{
    uint64_t below = 0;
    for (int i = range.first; i < range.end; i += V32_LANES)
        below |= (uint64_t)v32_sign_bits(v32_less_s(v32_load(row + i), v32_splat((uint32_t)depth)))
                 << i;
    return range.blocks & below;
}

/* Rounding may take a pixel this far past its triangle's depths. */
#define FX_DEPTH_SLACK 8

/* The blocks within a triangle's bounds that do not hide it. There may be none. */
FX_INLINE fx_block_range fx_open_blocks(const fx_tile *tile, const fx_triangle *t)
{
    fx_block_range range = fx_triangle_blocks(tile, t);
    range.blocks = fx_blocks_below(range, tile->farthest, t->nearest + FX_DEPTH_SLACK);
    return range;
}

/* A linear function over a vector of blocks: its greatest in each, and how far below its least is.
 */
typedef struct fx_block_plane {
    v32 best, spread;
    fx_ramp steps;
} fx_block_plane;

/* `at` is at the first block's first pixel. `within` gets the ramp from a block's greatest. */
FX_INLINE fx_block_plane fx_plane_over_blocks(uint32_t at, int32_t dx, int32_t dy, fx_ramp *within)
{
    const fx_ramp ramp = fx_make_ramp((uint32_t)dx, (uint32_t)dy);
    const v32 slopes[2] = {v32_splat((uint32_t)dx), v32_splat((uint32_t)dy)};
    const v32 up = v32_max_s(slopes[0], v32_splat(0)) + v32_max_s(slopes[1], v32_splat(0));
    const v32 both = v32_abs(slopes[0]) + v32_abs(slopes[1]), rise = v32_shl(up, 3) - up;
    *within = (fx_ramp){ramp.first - rise, ramp.across, ramp.down};
    return (fx_block_plane){v32_shl(ramp.first, 3) + rise + at,
                            v32_shl(both, 3) - both,
                            {.across = v32_shl(ramp.across, 3), .down = v32_shl(ramp.down, 3)}};
}

/* ---- Edges */

typedef struct fx_edge_scan {
    fx_ramp ramps[3]; /* from the pixel of a block that is farthest inside */
    uint32_t best_in_block[3][FX_BLOCKS];
    uint64_t whole, partial; /* the blocks that the triangle covers, and the others that it may */
} fx_edge_scan;

FX_INLINE void fx_begin_edge_scan(fx_edge_scan *scan, const fx_tile *tile, const fx_triangle *t,
                                  fx_block_range range)
{
    const int inset = tile->view->flaws >> FX_FLAW_NO_FILL_RULE & 1;
    const int32_t left = tile->left * 256, top = (tile->top + range.first) * 256;
    const int32_t x[3] = {t->x[0] - left, t->x[1] - left, t->x[2] - left};
    const int32_t y[3] = {t->y[0] - top, t->y[1] - top, t->y[2] - top};
    fx_block_plane planes[3];
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        fx_edge_function edge = fx_edge_at(x, y, k, 0, 0);
        edge.value -= inset;
        /* A tile changes the value by under 2^29, so holding it to 2^30 keeps every sign. */
        planes[k] = fx_plane_over_blocks((uint32_t)fx_limit64(fx_edge_test(edge), 30), edge.dx,
                                         edge.dy, &scan->ramps[k]);
    }
    uint64_t missed = 0, crossed = 0;
    for (int i = range.first; i < range.end; i += V32_LANES) {
        if (fx_range_has_lanes(range, i)) {
            v32 misses = v32_splat(0), crosses = v32_splat(0);
            FX_UNROLL
            for (int k = 0; k < 3; k++) {
                v32_store(scan->best_in_block[k] + i, planes[k].best);
                misses |= planes[k].best, crosses |= planes[k].best - planes[k].spread;
            }
            missed |= (uint64_t)v32_sign_bits(misses) << i;
            crossed |= (uint64_t)v32_sign_bits(crosses) << i;
        }
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            planes[k].best += fx_ramp_step(&planes[k].steps, i);
    }
    scan->whole = range.blocks & ~crossed;
    scan->partial = range.blocks & crossed & ~missed;
}

typedef struct fx_edge_lanes {
    v32 values[3];
} fx_edge_lanes;

FX_INLINE fx_edge_lanes fx_first_edge_lanes(const fx_edge_scan *scan, size_t block)
{
    fx_edge_lanes lanes;
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        lanes.values[k] = scan->ramps[k].first + scan->best_in_block[k][block];
    return lanes;
}

/* Negative in the lanes at `place` that the triangle does not cover. Steps on to the next. */
FX_INLINE v32 fx_take_outside(const fx_edge_scan *scan, fx_edge_lanes *lanes, int place)
{
    v32 outside = lanes->values[0] | lanes->values[1] | lanes->values[2];
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        lanes->values[k] += fx_ramp_step(&scan->ramps[k], place);
    return outside;
}

FX_INLINE uint64_t fx_covered_pixels(const fx_edge_scan *scan, size_t block)
{
    fx_edge_lanes lanes = fx_first_edge_lanes(scan, block);
    uint64_t outside = 0;
    FX_UNROLL
    FX_EACH_V32(i, 64)
        outside |= (uint64_t)v32_sign_bits(fx_take_outside(scan, &lanes, i)) << i;
    return ~outside;
}

/* ---- Depth */

/* Outside the triangle its depths may have wrapped. */
typedef struct fx_depth_scan {
    _Alignas(64) uint32_t rise[64]; /* from a block's first pixel */
    uint64_t at_tile_q16, dx_q16, dy_q16;
} fx_depth_scan;

FX_INLINE bool fx_slopes_are_below(const fx_triangle *t, int bits)
{
    return fx_abs64(t->depth_dx_q16) + fx_abs64(t->depth_dy_q16) < fx_power2(16 + bits);
}

/* A 32-bit CPU shifts far more cheaply by a constant. */
FX_INLINE uint32_t fx_depth_step(int64_t slope_q16, int bits)
{
    if (sizeof(void *) < 8)
        return (uint32_t)(bits ? (slope_q16 + 2048) >> 12 : (slope_q16 + 32768) >> 16);
    return (uint32_t)fx_shr_round64(slope_q16, 16 - bits);
}

FX_INLINE void fx_begin_depth_scan(fx_depth_scan *scan, const fx_tile *tile, const fx_triangle *t)
{
    scan->dx_q16 = (uint64_t)t->depth_dx_q16;
    scan->dy_q16 = (uint64_t)t->depth_dy_q16;
    scan->at_tile_q16 =
        (uint64_t)t->depth_q16 +
        (uint64_t)fx_dot2_wrapping(t->depth_dx_q16, tile->left, t->depth_dy_q16, tile->top);
    const int bits = fx_slopes_are_below(t, 23) ? 4 : 0; /* of fraction */
    const fx_ramp ramp =
        fx_make_ramp(fx_depth_step(t->depth_dx_q16, bits), fx_depth_step(t->depth_dy_q16, bits));
    fx_store_ramp(scan->rise, &ramp, 2 * (uint32_t)bits, bits);
}

/* The corner of a block at which a triangle's plane is farthest. */
FX_INLINE int fx_farthest_slot(const fx_triangle *t)
{
    return (t->depth_dx_q16 < 0 ? 7 : 0) + (t->depth_dy_q16 < 0 ? 56 : 0);
}

FX_INLINE uint32_t fx_depth_at_block(const fx_depth_scan *scan, uint32_t block)
{
    return (uint32_t)((scan->at_tile_q16 + scan->dx_q16 * (block * 8 & 56) +
                       scan->dy_q16 * (block & 56)) >>
                      16);
}

#endif
