/* What lies under water: which pixels those are, the light that reaches them, and their sway. */
#include "raster/kernels/water.h"

static uint64_t find_submerged(const fx_immersion *immersion, const fx_water_places *at)
{
    _Alignas(64) uint32_t height[64], start[64];
    const v32 first = v32_incline_start(&immersion->start_height, at->corner);
    FX_EACH_V32(i, 64) {
        v32_store(height + i, v32_load_s16(at->height + i));
        v32_store(start + i, first + v32_load(immersion->start_height.in_block + i));
    }
    return fx_pixels_below(height, -immersion->wave_height) |
           (fx_pixels_below(height, immersion->wave_height) & fx_pixels_below(start, 0));
}

/* Two nets of bright lines drift across each other, and the bed is brightest where they meet. */
static void light_the_bed(const fx_immersion *immersion, const fx_water_places *at, uint64_t mask,
                          fx_tile *tile, size_t first_slot)
{
    _Alignas(64) fx_block_row nets[2][4];
    for (int l = 0; l < 2 && immersion->caustics_q15; l++)
        fx_read_layer(&immersion->sight, l, at, NULL, nets[l]);
    FX_EACH_V16(i, 64) {
        v16 depth = v16_sub_sat_s(v16_splat(0), v16_load(at->height + i)) & v16_mask_at(mask, i);
        v16 deep = v16_shl(v16_share_of(depth, 2 * FX_CLARITY_STEPS - 1, 4), 1);
        v16 gain_q14 = v16_splat(16384);
        if (immersion->caustics_q15) {
            v16 a = v16_load(nets[0][FX_MAP_CAUSTIC] + i),
                b = v16_load(nets[1][FX_MAP_CAUSTIC] + i);
            v16 net = v16_shr_s(a + b, 2) + v16_mul_q15(a + a, b) - v16_splat(2600);
            v16 focus = v16_mulhi_u(v16_share_of(depth, 255, 128), ~v16_shr_u(deep, 1));
            gain_q14 += v16_mul_q15(net, v16_mul_q15(focus, v16_splat(immersion->caustics_q15)));
        }
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            uint16_t *color = tile->color[c] + first_slot + i;
            v16 lost =
                v16_mulhi_u(gain_q14, v16_mulhi_u(deep, v16_splat(immersion->dimming_q16[c])));
            v16 before = v16_load(color);
            v16_store(
                color,
                v16_add_sat_s(before,
                              v16_mul_q15(before, v16_shl(gain_q14 - lost - v16_splat(16384), 1))));
        }
    }
}

void fx_submerge_tile(fx_tile *tile)
{
    const fx_air *air = tile->view->air;
    for (uint64_t blocks = fx_blocks_of(tile, fx_tile_pixels(tile)); blocks;) {
        uint32_t block = (uint32_t)fx_take_lowest_bit(&blocks);
        const uint32_t *depths = tile->depth + (size_t)block * 64;
        uint64_t surface = tile->surfaced[block];
        uint64_t solid = ~fx_pixels_below(depths, air->rays.sky_depth + 1) & ~surface;
        uint64_t under = FX_WHOLE_BLOCK;
        fx_water_places at;
        if (solid || air->immersion->is_partial)
            fx_find_water_places(&air->rays, &air->immersion->sight, fx_block_corner(tile, block),
                                 depths, &at);
        if (air->immersion->is_partial)
            under = (find_submerged(air->immersion, &at) & ~surface) |
                    (tile->submerged[block] & surface);
        if (under & solid)
            light_the_bed(air->immersion, &at, under & solid, tile, (size_t)block * 64);
        tile->submerged[block] = under;
    }
    memset(tile->surfaced, 0, sizeof tile->surfaced);
    fx_note_tile(tile, "caustics");
}

void fx_sway_tile(fx_tile *tile)
{
    const fx_sway *sway = tile->view->sway;
    const fx_image_window window = {sway->image, tile->view->scissor, 0};
    for (uint64_t blocks = fx_blocks_of(tile, fx_tile_pixels(tile)); blocks;) {
        uint32_t block = (uint32_t)fx_take_lowest_bit(&blocks);
        const fx_corner_pixel corner = fx_block_corner(tile, block);
        _Alignas(64) fx_block_row shift[2], texels[4];
        FX_EACH_V16(i, 64) {
            v16 slot = v16_load_u8(fx_counting_bytes + i);
            v16 x = v16_mul((slot & 7) + v16_splat(corner.x), v16_splat(sway->per_pixel_q16));
            v16 y =
                v16_mul(v16_shr_u(slot, 3) + v16_splat(corner.y), v16_splat(sway->per_pixel_q16));
            /* Only sideways, which needs half the texels. */
            v16 sine = v16_shr_s(v16_rough_sine(y + y + y + x + v16_splat(sway->phase_q16[0])), 1) +
                       v16_shr_s(v16_rough_sine(x + x - y + v16_splat(sway->phase_q16[1])), 1);
            v16_store(shift[0] + i, v16_mul_q15(sine, v16_splat(sway->reach_q6)));
            v16_store(shift[1] + i, v16_splat(0));
        }
        FX_TELL(tile->view, block_begun, tile, block, FX_WHOLE_BLOCK);
        fx_read_image(tile, &window, corner, shift, "wobble", texels);
        for (int c = 0; c < 3; c++)
            memcpy(tile->color[c] + (size_t)block * 64, texels[c], sizeof texels[c]);
        FX_TELL(tile->view, block_stored, tile, "water");
    }
    v32_fill(tile->depth, FX_NEAREST_DEPTH, FX_SLOTS); /* none of it is background */
}
