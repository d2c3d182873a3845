/* The air before those pixels of a coarse view that have no samples. */
#include "raster/kernels/coarse.h"

#include "raster/kernels/air.h"
#include "raster/kernels/scan.h"
#include "raster/words.h"

void fx_find_unveiled(const fx_tile *tile, const fx_pixel_set *stencil, fx_unveiled *out)
{
    for (size_t block = 0; block < FX_BLOCKS; block++)
        out->pixels.blocks[block] = stencil ? stencil->blocks[block] : FX_WHOLE_BLOCK;
    out->is_shaded = tile->speck_list_count;
    for (const fx_patch *p = tile->patches; p < tile->patches + tile->patch_count; p++) {
        if (p->triangle->item.draw->coarse)
            out->pixels.blocks[p->block] &= ~p->mask;
        else
            out->is_shaded = true;
    }
}

/* An opening is flat, so one ray serves all its pixels in a block. */
static void veil_evenly(fx_tile *tile, uint32_t block, uint64_t mask, uint64_t boxes)
{
    const int place = mask >> 36 & 1 ? 36 : fx_lowest_bit(mask);
    fx_coarse_veil veil;
    fx_find_pixel_veil(tile->view, fx_block_x(tile, block) + place % 8,
                       fx_block_y(tile, block) + place / 8,
                       (int32_t)tile->depth[block * 64 + (uint32_t)place], boxes, &veil);
    for (int c = 0; c < 3; c++) {
        if (veil.kept_q15[c] > 32700 && veil.added_q20[c] < 16)
            continue;
        const v16 kept =
            v16_splat(fx_min(fx_root_of(fx_find_root((uint32_t)veil.kept_q15[c] << 15), 1), 65535));
        const v16 added = v16_splat(fx_root_of(fx_find_root((uint32_t)veil.added_q20[c]), 2));
        uint16_t *color = tile->color[c] + (size_t)block * 64;
        FX_EACH_V16(i, 64) {
            v16 before = v16_load(color + i);
            v16 after = v16_rough_hypotenuse(v16_mulhi_u(before, kept), added);
            v16_store(color + i, ~mask ? v16_select(v16_mask_at(mask, i), after, before) : after);
        }
    }
}

void fx_veil_the_rest(fx_tile *tile, const fx_unveiled *rest)
{
    const uint64_t boxes = fx_boxes_over(tile->view->air, fx_tile_pixels(tile), 0);
    for (uint64_t blocks = fx_blocks_of(tile, fx_tile_pixels(tile)); blocks;) {
        const size_t block = (size_t)fx_take_lowest_bit(&blocks), slot = block * 64;
        const uint64_t mask = rest->pixels.blocks[block];
        if (!mask)
            continue;
        if (rest->is_shaded) {
            fx_veil_block(tile, (uint32_t)block, tile->depth + slot, 0, mask,
                          (uint16_t *const[]){tile->color[0] + slot, tile->color[1] + slot,
                                              tile->color[2] + slot});
            continue;
        }
        const uint64_t bare = mask & ~tile->covered[block];
        if (bare)
            veil_evenly(tile, (uint32_t)block, bare, boxes);
        if (mask != bare)
            veil_evenly(tile, (uint32_t)block, mask & ~bare, boxes);
    }
}
