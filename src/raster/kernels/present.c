/* Takes a finished tile to the caller's pixels. */
#include "raster/kernels/tile_pass.h"

/* Equal ratios of distance get equal steps of grey. */
void fx_show_depth(fx_tile *tile)
{
    const fx_frame *frame = tile->frame;
    const int darkest = FX_WHITE / 8;
    int32_t nearest = fx_log2_q8((uint32_t)frame->shown_depth[0] | 1);
    int32_t range = fx_max(nearest - fx_log2_q8((uint32_t)frame->shown_depth[1] | 1), 1);
    int32_t per_step_q8 = (FX_WHITE - darkest) * 256 / range;
    for (int slot = 0; slot < FX_SLOTS; slot++) {
        if (tile->depth[slot] <= (uint32_t)tile->view->far_depth)
            continue;
        int32_t steps = fx_clamp(nearest - fx_log2_q8(tile->depth[slot]), 0, range);
        for (int c = 0; c < 3; c++)
            tile->color[c][slot] = (uint16_t)(FX_WHITE - (steps * per_step_q8 >> 8));
    }
}

FX_INLINE v16 load_level(const fx_tile *tile, int c, int slot)
{
    v16 color = v16_min_s(v16_load(tile->color[c] + slot), v16_splat(FX_WHITE));
    return color + v16_splat(8); /* 16 times the level, and its remainder */
}

static void store_in_image(const fx_tile *tile, const fx_hdr_image *image)
{
    for (uint32_t slot = 0; slot < FX_SLOTS; slot++) {
        int x = fx_block_x(tile, slot / 64) + (int)(slot % 8);
        int y = fx_block_y(tile, slot / 64) + (int)(slot / 8 % 8);
        uint16_t *texel = image->texels[(size_t)y * image->pitch + x];
        for (int c = 0; c < 3; c++)
            texel[c] = tile->color[c][slot];
        texel[3] = (uint16_t)(fx_log2_q8(tile->depth[slot] | 1) * 4);
    }
}

void fx_present_tile(const fx_tile *tile)
{
    if (tile->pass->image) {
        store_in_image(tile, tile->pass->image);
        return;
    }
    const fx_target *target = tile->target;
    const ptrdiff_t pitch = target->pitch;
    const int width = fx_min(target->width - tile->left, FX_TILE);
    const int height = fx_min(target->height - tile->top, FX_TILE);
    for (int top = 0; top < height; top += 8) {
        _Alignas(64) uint32_t pixels[8 * 64];
        FX_EACH_V16(i, (width + 7) / 8 * 64) {
            int slot = top * 64 + i;
            v16 green_blue = (v16)(v16_shl(load_level(tile, 1, slot), 4) & 0xff00) |
                             v16_shr_u(load_level(tile, 2, slot), 4);
            v16_store_pairs(pixels + i, green_blue,
                            v16_shr_u(load_level(tile, 0, slot), 4) | 0xff00);
        }
        for (ptrdiff_t y = 0; y < fx_min(height - top, 8); y++) {
            uint32_t *row = target->pixels + (tile->top + top + y) * pitch + tile->left;
            ptrdiff_t x = 0;
            for (; x + 8 <= width; x += 8)
                memcpy(row + x, pixels + x * 8 + y * 8, 8 * sizeof *row);
            if (x < width)
                memcpy(row + x, pixels + x * 8 + y * 8, (size_t)(width - x) * sizeof *row);
        }
    }
}
