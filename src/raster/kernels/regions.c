/* Cuts a triangle's patches into regions, and lists their pixels in the batch. */
#include "raster/kernels/region.h"

typedef struct cutter {
    fx_tile *tile;
    fx_triangle_setup setup;
    uint64_t blocks, masks[FX_BLOCKS];
} cutter;

/* Lists the slots of a block's pixels side by side, and returns the end. */
FX_INLINE uint16_t *pack_slots(uint16_t *slots, int first_slot, uint64_t mask)
{
    if (V16_LANES < 8 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__) {
        while (mask)
            *slots++ = (uint16_t)(first_slot + fx_take_lowest_bit(&mask));
        return slots;
    }
    v16 first_in_row = v16_splat(first_slot);
    FX_UNROLL
    for (int row = 0; row < 8; row++, mask >>= 8) {
        v16_store(slots, v16_load_u8((const uint8_t *)&fx_bit_places[mask & 255]) | first_in_row);
        slots += fx_bit_counts[mask & 255];
        first_in_row += v16_splat(8);
    }
    return slots;
}

/* Lists some whole rows of a block, in their own order. Unused lanes stay within the block. */
FX_INLINE fx_span spread(uint16_t *slots, ptrdiff_t at, const cutter *c, int first_slot,
                         uint64_t mask, int count)
{
    const uint8_t *places = fx_counting_bytes + (count == 64 ? 0 : first_slot % 64);
    const v16 block_slot = v16_splat(first_slot & -64);
    FX_UNROLL
    FX_EACH_V16(i, V16_LANES > 8 ? 64 : count)
        v16_store(slots + at + i, v16_load_u8(places + i) | block_slot);
    return (fx_span){mask, (uint16_t)at, (uint16_t)count, (uint16_t)first_slot, c->setup.triangle};
}

/* Lists the pixels of some blocks until the batch is full, and returns the blocks that are left.
 * Packing costs a scattered store for each pixel, and spreading wastes the uncovered lanes. */
FX_INLINE uint64_t list_blocks(fx_batch *batch, const cutter *c, uint64_t blocks, uint64_t within)
{
    const ptrdiff_t least_spread = batch->least_spread_eighths, last = batch->capacity - 64;
    ptrdiff_t at = batch->count;
    fx_span *span = batch->spans + batch->span_count;
    bool follows_packed = span > batch->spans && !span[-1].mask;
    while (blocks && at <= last) {
        const int block = fx_take_lowest_bit(&blocks);
        const uint64_t mask = c->masks[block] & within;
        if (mask == FX_WHOLE_BLOCK) {
            *span++ = spread(batch->slot, at, c, block * 64, mask, 64);
            follows_packed = false, at += 64;
            continue;
        }
        if (!mask)
            continue;
        int first = fx_lowest_bit(mask) & -8, count = ((fx_bit_length64(mask) + 7) & -8) - first;
        if (fx_count_bits(mask) * 8 >= count * least_spread) {
            *span++ = spread(batch->slot, at, c, block * 64 + first, mask >> first, count);
            follows_packed = false;
        } else {
            if (!follows_packed)
                *span++ = (fx_span){.first = (uint16_t)at};
            count = (int)(pack_slots(batch->slot + at, block * 64, mask) - (batch->slot + at));
            span[-1].count += (uint16_t)count;
            follows_packed = true;
        }
        at += count;
    }
    batch->count = (int)at;
    batch->span_count = (int)(span - batch->spans);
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

FX_INLINE uint64_t blocks_in(const cutter *c, const area *a)
{
    return c->blocks & grid_mask((const int[]){a->low[0] >> 3, a->low[1] >> 3},
                                 (const int[]){a->high[0] >> 3, a->high[1] >> 3});
}

FX_INLINE uint64_t pixels_in(const area *a)
{
    int low[2], high[2];
    FX_UNROLL
    for (int k = 0; k < 2; k++) {
        bool is_narrow = a->low[k] >> 3 == a->high[k] >> 3;
        low[k] = is_narrow ? a->low[k] & 7 : 0;
        high[k] = is_narrow ? a->high[k] & 7 : 7;
    }
    return grid_mask(low, high);
}

/* `within` picks the pixels of each block. */
FX_INLINE void add_region(cutter *c, fx_region *region, uint64_t blocks, uint64_t within)
{
    fx_tile *tile = c->tile;
    fx_batch *batch = &tile->batch;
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

/* Anchors a region in the middle of an area. Returns -1 if depth changes little enough across it,
 * else the axis on which it changes most. */
FX_INLINE int try_region(const cutter *c, const area *a, fx_region *region)
{
    const fx_tile *tile = c->tile;
    const fx_triangle *t = c->setup.triangle;
    int64_t change[2];
    FX_UNROLL
    for (int k = 0; k < 2; k++) {
        region->anchor[k] = (a->low[k] + a->high[k] + 1) >> 1;
        region->reach[k] = region->anchor[k] - a->low[k];
        change[k] = fx_abs64((k ? t->depth_dy_q16 : t->depth_dx_q16) >> 16) * region->reach[k];
    }
    const int32_t depth =
        fx_depth_at(t, tile->left + region->anchor[0], tile->top + region->anchor[1]);
    const int32_t usual = fx_clamp(depth, t->farthest, t->nearest);
    const int32_t allowed = FX_REGION_DEPTH_REACH(fx_depth_span(tile->view, usual));
    /* If the plane is far from the triangle's depths here, the area holds none of it. */
    region->depth = fx_clamp(depth, usual - allowed, usual + allowed);
    /* A thin triangle has far less change in it than the area has. The slopes must still fit. */
    const bool is_shallow = t->nearest - region->depth <= allowed &&
                            region->depth - t->farthest <= allowed && region->depth == depth;
    return change[0] + change[1] <= (is_shallow ? 3 * (int64_t)allowed : allowed)
               ? -1
               : change[1] > change[0];
}

/* Halves an area until each part makes a region. */
FX_INLINE void cut(cutter *c, area a)
{
    area stack[2 * FX_TILE_BITS];
    uint64_t blocks = c->blocks, within = FX_WHOLE_BLOCK;
    for (int waiting = 0;;) {
        fx_region region;
        const int k = blocks ? try_region(c, &a, &region) : -1;
        if (k < 0) {
            add_region(c, &region, blocks, within);
            if (!waiting)
                return;
            a = stack[--waiting];
        } else {
            const int low = k ? a.low[1] : a.low[0], high = k ? a.high[1] : a.high[0];
            const int middle = high & -(1 << (fx_bit_length((uint32_t)(low ^ high)) - 1));
            stack[waiting] = a;
            stack[waiting++].low[k] = middle;
            a.high[0] = k ? a.high[0] : middle - 1;
            a.high[1] = k ? middle - 1 : a.high[1];
        }
        blocks = blocks_in(c, &a), within = pixels_in(&a);
    }
}

/* Returns the first patch of the next triangle. */
FX_INLINE const fx_patch *add_triangle(fx_tile *tile, const fx_patch *patch, const fx_patch *end)
{
    const fx_triangle *t = patch->triangle;
    cutter c;
    c.tile = tile;
    uint64_t blocks = 0;
    for (; patch < end && patch->triangle == t; patch++) {
        /* The alpha test may have passed a block in several pieces. */
        const uint32_t block = patch->block;
        c.masks[block] =
            FX_RARELY(blocks >> block & 1) ? c.masks[block] | patch->mask : patch->mask;
        blocks |= (uint64_t)1 << block;
    }
    c.blocks = blocks;
    fx_set_up_triangle(&c.setup, tile, t);
    const fx_rect seen = fx_rect_round_blocks(blocks);
    cut(&c, (area){{fx_max(t->first[0] - tile->left, seen.left),
                    fx_max(t->first[1] - tile->top, seen.top)},
                   {fx_min(t->last[0] - tile->left, seen.right - 1),
                    fx_min(t->last[1] - tile->top, seen.bottom - 1)}});
    return patch;
}

void fx_add_patches(fx_tile *tile, const fx_patch *patches, int count)
{
    for (const fx_patch *end = patches + count; patches < end;)
        patches = add_triangle(tile, patches, end);
}
