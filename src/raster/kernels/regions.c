/* Cuts a triangle's patches into regions, and lists their pixels in the batch. */
#include "raster/kernels/region.h"

typedef struct cutter {
    fx_tile *tile;
    fx_triangle_setup setup;
    uint64_t blocks, masks[FX_BLOCKS];
    int32_t nearest, farthest;
    int64_t depth_slope[2];
} cutter;

/* Lists the pixels of some blocks until the batch is full, and returns the blocks that are left.
 * Packing costs a scattered store for each pixel, and spreading wastes the uncovered lanes. */
static uint64_t list_blocks(fx_batch *batch, const cutter *c, uint64_t blocks, uint64_t within)
{
    const int least_spread = batch->least_spread_eighths, last = batch->capacity - 64;
    _Alignas(16) uint8_t packed[64 + 8] = {0};
    int at = batch->count;
    while (blocks && at <= last) {
        int block = fx_take_lowest_bit(&blocks);
        uint64_t mask = c->masks[block] & within;
        if (!mask)
            continue;
        int first = fx_lowest_bit(mask) & -8, count = ((fx_bit_length64(mask) + 7) & -8) - first;
        const uint8_t *places = fx_counting_bytes + first;

        if (fx_count_bits(mask) * 8 >= count * least_spread) {
            batch->spans[batch->span_count++] =
                (fx_span){mask >> first, (uint16_t)at, (uint16_t)count,
                          (uint16_t)(block * 64 + first), c->setup.triangle};
        } else {
            count = fx_list_bits(mask, packed);
            places = packed;
            fx_add_packed_span(batch, at, count);
        }
        FX_UNROLL
        FX_EACH_V16(i, V16_LANES > 8 ? 64 : count)
            v16_store(batch->slot + at + i, v16_load_u8(places + i) | v16_splat(block * 64));
        at += count;
    }
    batch->count = at;
    return blocks;
}

/* The rows and columns of a block, or of a tile's blocks, from `low` to `high` inclusive. */
FX_INLINE uint64_t grid_mask(const int low[2], const int high[2])
{
    uint64_t columns = ((2u << high[0]) - (1u << low[0])) * 0x0101010101010101u;
    return columns & FX_WHOLE_BLOCK << 8 * low[1] & FX_WHOLE_BLOCK >> (56 - 8 * high[1]);
}

/* A rectangle in the tile, inclusive. Along each axis it is whole blocks, or within one. */
typedef struct area {
    int low[2], high[2];
} area;

static void add_region(cutter *c, fx_region *region, const area *a)
{
    fx_tile *tile = c->tile;
    fx_batch *batch = &tile->batch;
    int low[2], high[2], first_block[2], last_block[2];
    FX_UNROLL
    for (int k = 0; k < 2; k++) {
        first_block[k] = a->low[k] >> 3, last_block[k] = a->high[k] >> 3;
        low[k] = first_block[k] == last_block[k] ? a->low[k] & 7 : 0;
        high[k] = first_block[k] == last_block[k] ? a->high[k] & 7 : 7;
    }
    const uint64_t within = grid_mask(low, high);
    uint64_t blocks = c->blocks & grid_mask(first_block, last_block);
    while (blocks) {
        if (batch->count > batch->capacity - 64 ||
            (batch->needs_depth && !fx_batch_reaches(batch, region->depth)))
            fx_finish_batch(tile);
        if (!batch->count)
            fx_centre_batch(tile, region->depth);
        region->first = batch->count;
        blocks = list_blocks(batch, c, blocks, within);
        region->count = batch->count - region->first;
        if (region->count)
            fx_fill_region(tile, &c->setup, region);
    }
}

/* Halves an area, along the axis on which depth changes most, until it changes little enough. */
static void cut(cutter *c, area whole)
{
    const fx_tile *tile = c->tile;
    area stack[2 * FX_TILE_BITS + 1];
    stack[0] = whole;
    for (int waiting = 1; waiting;) {
        area a = stack[--waiting];
        fx_region region;
        int64_t change[2];
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            region.anchor[k] = (a.low[k] + a.high[k] + 1) >> 1;
            region.reach[k] = region.anchor[k] - a.low[k];
            change[k] = c->depth_slope[k] * region.reach[k];
        }
        region.depth = fx_depth_at(c->setup.triangle, tile->left + region.anchor[0],
                                   tile->top + region.anchor[1]);
        int32_t usual = fx_clamp(region.depth, c->farthest, c->nearest);
        int32_t allowed = FX_REGION_DEPTH_REACH(fx_depth_span(tile->view, usual));
        if (change[0] + change[1] <= allowed) {
            /* If the plane is far from the triangle's depths here, the area holds none of it. */
            region.depth = fx_clamp(region.depth, usual - allowed, usual + allowed);
            add_region(c, &region, &a);
            continue;
        }
        int k = change[1] > change[0];
        int middle = a.high[k] & -(1 << (fx_bit_length((uint32_t)(a.low[k] ^ a.high[k])) - 1));
        const int first[2] = {a.low[0] >> 3, a.low[1] >> 3},
                  last[2] = {a.high[0] >> 3, a.high[1] >> 3};
        if (!(c->blocks & grid_mask(first, last)))
            continue;
        stack[waiting] = stack[waiting + 1] = a;
        stack[waiting].low[k] = middle;
        stack[waiting + 1].high[k] = middle - 1;
        waiting += 2;
    }
}

void fx_add_patches(fx_tile *tile, const fx_patch *patches, int count)
{
    const fx_triangle *t = patches->triangle;
    cutter c;
    c.tile = tile;
    c.blocks = 0;
    uint32_t columns = 0;
    for (const fx_patch *patch = patches; patch < patches + count; patch++) {
        /* The alpha test may have passed a block in several pieces. */
        uint64_t bit = (uint64_t)1 << patch->block;
        c.masks[patch->block] = patch->mask | (c.blocks & bit ? c.masks[patch->block] : 0);
        c.blocks |= bit;
        columns |= 1u << (patch->block & 7);
    }
    c.nearest = fx_max3(t->depth), c.farthest = fx_min3(t->depth);
    c.depth_slope[0] = fx_min64(fx_abs64(t->depth_dx_q16 >> 16), INT32_MAX);
    c.depth_slope[1] = fx_min64(fx_abs64(t->depth_dy_q16 >> 16), INT32_MAX);
    fx_set_up_triangle(&c.setup, tile, t);
    fx_rect blocks = {tile->left + 8 * fx_lowest_bit(columns),
                      tile->top + (fx_lowest_bit(c.blocks) & 56),
                      tile->left + 8 * fx_bit_length(columns),
                      tile->top + ((fx_bit_length64(c.blocks) + 7) & -8)};
    fx_rect pixels = fx_triangle_pixels(t->x, t->y, blocks);
    cut(&c, (area){{pixels.left - tile->left, pixels.top - tile->top},
                   {pixels.right - 1 - tile->left, pixels.bottom - 1 - tile->top}});
}
