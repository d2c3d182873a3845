#include "raster/kernels/openings.h"

typedef struct saved_colors {
    _Alignas(64) uint16_t color[3][FX_SLOTS];
} saved_colors;

static void set_depth(fx_tile *tile, size_t block, uint64_t mask, uint32_t depth)
{
    uint32_t *depths = tile->depth + block * 64;
    if (mask == FX_WHOLE_BLOCK) {
        v32_fill(depths, depth, 64);
        return;
    }
    FX_EACH_V32(i, 64)
        v32_store(depths + i, v32_select(v32_mask_from_bits((uint32_t)(mask >> i)),
                                         v32_splat(depth), v32_load(depths + i)));
}

static uint64_t outside(const fx_nest *nest, size_t block)
{
    return nest->stencil ? ~nest->stencil->blocks[block] : 0;
}

void fx_close_outside(fx_tile *tile, const fx_pixel_set *stencil)
{
    for (size_t block = 0; block < FX_BLOCKS; block++) {
        if (stencil->blocks[block] != FX_WHOLE_BLOCK)
            set_depth(tile, block, ~stencil->blocks[block], FX_OUTSIDE_DEPTH);
        if (!stencil->blocks[block])
            tile->farthest[block] = FX_OUTSIDE_DEPTH;
    }
}

static bool is_opening(const fx_viewpoint *view, const fx_item *item)
{
    return item->first_vertex < (uint32_t)view->opening_count &&
           item->draw == &view->openings[item->first_vertex].draw;
}

/* Openings were binned first, so their patches lead the list, one opening after another. */
static void gather_patches(fx_tile *tile, fx_nest *nest, fx_pixel_set *foreign)
{
    int count = 0;
    for (; count < tile->patch_count; count++) {
        const fx_patch *patch = &tile->patches[count];
        const fx_item *item = &patch->triangle->item;
        if (!is_opening(tile->view, item))
            break;
        if (!nest->seen || nest->seen->number != item->first_vertex) {
            fx_seen_opening *seen = FX_NEW(&tile->arena, fx_seen_opening, 1);
            if (!seen)
                continue;
            seen->next = nest->seen;
            seen->number = item->first_vertex;
            nest->seen = seen;
        }
        nest->seen->pixels.blocks[patch->block] |= patch->mask;
        foreign->blocks[patch->block] |= patch->mask;
    }
    tile->patch_count -= count;
    if (count)
        memmove(tile->patches, tile->patches + count, (size_t)tile->patch_count * sizeof(fx_patch));
}

void fx_take_openings(fx_tile *tile, fx_nest *nest)
{
    fx_pixel_set foreign;
    for (size_t block = 0; block < FX_BLOCKS; block++)
        foreign.blocks[block] = outside(nest, block);
    gather_patches(tile, nest, &foreign);
    if (!nest->seen && !nest->stencil)
        return;
    uint64_t own = 0;
    for (size_t block = 0; block < FX_BLOCKS; block++) {
        tile->covered[block] |= foreign.blocks[block];
        own |= ~foreign.blocks[block];
    }
    nest->has_own_pixels = own;
    bool hides_foreign = own && tile->view->shadows;
    if (nest->seen || hides_foreign)
        nest->depth = FX_NEW_RAW(&tile->arena, uint32_t, FX_SLOTS + FX_BLOCKS);
    if (!nest->depth)
        return;
    memcpy(nest->depth, tile->depth, sizeof tile->depth);
    memcpy(nest->depth + FX_SLOTS, tile->farthest, sizeof tile->farthest);
    for (size_t block = 0; block < FX_BLOCKS && hides_foreign; block++)
        if (foreign.blocks[block])
            set_depth(tile, block, foreign.blocks[block], 0);
}

static void tint(fx_tile *tile, const fx_opening_view *opening, const fx_pixel_set *pixels)
{
    for (int c = 0; c < 3; c++) {
        if (opening->kept_q15[c] == 32768 && !opening->added[c])
            continue;
        const v16 kept = v16_splat(fx_min(opening->kept_q15[c], 32767));
        const v16 added = v16_splat(opening->added[c]);
        for (size_t block = 0; block < FX_BLOCKS; block++) {
            uint16_t *color = tile->color[c] + block * 64;
            FX_EACH_V16(i, pixels->blocks[block] ? 64 : 0)
                v16_store(color + i, v16_add_sat_s(v16_mul_q15(v16_load(color + i), kept), added));
        }
    }
}

static void note_bare(const fx_tile *tile, const fx_pixel_set *pixels, fx_pixel_set *bare)
{
    const v32 least_drawn = v32_splat((uint32_t)tile->view->far_depth + 1);
    for (size_t block = 0; block < FX_BLOCKS; block++) {
        if (!pixels->blocks[block] || (int32_t)tile->farthest[block] > tile->view->far_depth)
            continue;
        uint64_t mask = 0;
        FX_EACH_V32(i, 64)
            mask |= (uint64_t)v32_sign_bits(v32_load(tile->depth + block * 64 + i) - least_drawn)
                    << i;
        bare->blocks[block] |= mask & pixels->blocks[block];
    }
}

static bool is_whole(const fx_pixel_set *pixels)
{
    uint64_t all = FX_WHOLE_BLOCK;
    for (size_t block = 0; block < FX_BLOCKS; block++)
        all &= pixels->blocks[block];
    return all == FX_WHOLE_BLOCK;
}

static void run_child(fx_tile *tile, const fx_seen_opening *seen, fx_pixel_set *bare)
{
    const fx_view_bins *parent = tile->bins;
    const fx_opening_view *opening = &parent->view->openings[seen->number];
    if (parent->children[seen->number].view) {
        tile->bins = &parent->children[seen->number];
        tile->view = opening->view;
        fx_draw_view(tile, is_whole(&seen->pixels) ? NULL : &seen->pixels);
        note_bare(tile, &seen->pixels, bare);
        tile->bins = parent;
        tile->view = parent->view;
    }
    tint(tile, opening, &seen->pixels);
    FX_TELL(tile->view, opened, tile, seen->number);
}

/* The child may write any pixel, so those of the parent that it must not are put back. */
static void draw_child(fx_tile *tile, fx_nest *nest, const fx_seen_opening *seen,
                       saved_colors *saved)
{
    uint64_t shared = 0;
    for (size_t block = 0; block < FX_BLOCKS; block++) {
        if ((seen->pixels.blocks[block] | outside(nest, block)) == FX_WHOLE_BLOCK)
            continue;
        shared |= (uint64_t)1 << block;
        for (int c = 0; c < 3; c++)
            memcpy(saved->color[c] + block * 64, tile->color[c] + block * 64, 128);
    }
    run_child(tile, seen, nest->bare);
    while (shared) {
        size_t first = (size_t)fx_take_lowest_bit(&shared) * 64;
        const uint64_t mask = seen->pixels.blocks[first / 64];
        for (int c = 0; c < 3; c++) {
            uint16_t *color = tile->color[c] + first;
            const uint16_t *before = saved->color[c] + first;
            if (!mask)
                memcpy(color, before, 128);
            FX_EACH_V16(i, mask ? 64 : 0)
                v16_store(color + i, v16_select(v16_mask_at(mask, i), v16_load(color + i),
                                                v16_load(before + i)));
        }
    }
}

void fx_draw_children(fx_tile *tile, fx_nest *nest)
{
    if (nest->seen) {
        struct fx_stencil *shadows = tile->stencil;
        saved_colors *saved = FX_NEW_RAW(&tile->arena, saved_colors, 1);
        nest->bare = FX_NEW(&tile->arena, fx_pixel_set, 1);
        for (const fx_seen_opening *seen = nest->seen; seen && !tile->arena.failed;
             seen = seen->next)
            draw_child(tile, nest, seen, saved);
        tile->stencil = shadows;
    }
    memcpy(tile->depth, nest->depth, sizeof tile->depth);
    memcpy(tile->farthest, nest->depth + FX_SLOTS, sizeof tile->farthest);
}

void fx_pass_on_bareness(fx_tile *tile, const fx_nest *nest)
{
    for (size_t block = 0; block < FX_BLOCKS; block++) {
        if (!nest->bare->blocks[block])
            continue;
        set_depth(tile, block, nest->bare->blocks[block], (uint32_t)tile->view->far_depth);
        tile->farthest[block] = (uint32_t)tile->view->far_depth;
    }
}
