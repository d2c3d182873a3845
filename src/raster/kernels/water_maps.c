/* Where a block's pixels are in the water, and what its maps and images hold there. */
#include "raster/kernels/water.h"

void fx_find_heights(const fx_gauge *height, fx_corner_pixel corner, const uint32_t z[64],
                     uint16_t out[64])
{
    _Alignas(64) uint32_t wide[64];
    fx_read_gauge(height, corner, z, false, wide);
    FX_EACH_V32(i, 64)
        v32_store_s16(out + i, v32_load(wide + i));
}

void fx_find_water_places(const fx_rays *rays, const fx_water_sight *sight, fx_corner_pixel corner,
                          const uint32_t depths[64], fx_water_places *out)
{
    out->corner = corner;
    fx_find_z(rays, depths, out->z);
    fx_find_heights(&sight->height, corner, out->z, out->height);
    for (int k = 0; k < 2; k++) {
        fx_read_gauge(&sight->place_q24[k], corner, out->z, true, out->place_q24[k]);
        FX_EACH_V32(i, 64)
            v32_store_s16(out->place_q16[k] + i,
                          v32_shr_s(v32_shl(v32_load(out->place_q24[k] + i), 8), 16));
    }
    FX_EACH_V32(i, 64)
        v32_store_s16(out->short_z + i, v32_shr_u(v32_load(out->z + i), sight->z_shift));
}

bool fx_find_offsets(const fx_locale *locale, const fx_water_places *at, fx_block_row out_q15[2])
{
    for (int k = 0; k < 2; k++)
        FX_EACH_V32(i, 64)
            v32_store_s16(out_q15[k] + i, v32_mulhi_s(v32_load(at->place_q24[k] + i) -
                                                          (uint32_t)locale->centre_q24[k],
                                                      v32_splat((uint32_t)locale->gain[k])));
    v16 least = v16_splat(32767);
    FX_EACH_V16(i, 64)
        least = v16_min_s(
            least, v16_max_s(v16_abs(v16_load(out_q15[0] + i)), v16_abs(v16_load(out_q15[1] + i))));
    return v16_least_s(least) < 32767;
}

typedef struct taps {
    _Alignas(64) uint32_t offset[64]; /* x and y as a pair, and then in bytes */
    fx_block_row fraction[2];
} taps;

FX_INLINE void find_byte_offsets(taps *t, int pitch, int texel_shift)
{
    FX_EACH_V32(i, 64) {
        v32 texel = v32_dot_pairs(v32_load(t->offset + i), v32_splat(1 | (uint32_t)pitch << 16));
        v32_store(t->offset + i, v32_shl(texel, texel_shift));
    }
}

FX_INLINE void place_in_map(taps *t, int i, const v16 uv_q16[2], v16 size, v16 first_row)
{
    v16_store_pairs(t->offset + i, v16_mulhi_u(uv_q16[0], size),
                    v16_mulhi_u(uv_q16[1], size) + first_row);
    v16_store(t->fraction[0] + i, v16_shr_u(v16_mul(uv_q16[0], size), 1));
    v16_store(t->fraction[1] + i, v16_shr_u(v16_mul(uv_q16[1], size), 9));
}

static void filter_map(const int8_t *map, taps *t, fx_block_row out[4])
{
    find_byte_offsets(t, FX_WATER_MAP_PITCH, 2);
    FX_EACH_V16(i, 64) {
        v16 mixed[16];
        v16_mix_rows(map, map + (ptrdiff_t)4 * FX_WATER_MAP_PITCH, t->offset + i,
                     v16_load(t->fraction[1] + i), 8, mixed);
        FX_UNROLL
        for (int c = 0; c < 4; c++)
            v16_store(out[c] + i, v16_mix(mixed[c], mixed[4 + c], v16_load(t->fraction[0] + i)));
    }
}

void fx_read_layer(const fx_water_sight *sight, int index, const fx_water_places *at,
                   fx_block_row *flow, fx_block_row out[4])
{
    const fx_map_layer *layer = &sight->layers[index];
    taps t;
    FX_EACH_V16(i, 64) {
        v16 x = v16_load(at->place_q16[0] + i), z = v16_load(at->place_q16[1] + i), uv[2];
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            uv[k] = v16_mul(x, v16_splat(layer->turn[k][0])) +
                    v16_mul(z, v16_splat(layer->turn[k][1])) + v16_splat(layer->offset_q16[k]);
            if (flow)
                uv[k] -= v16_shl(
                    v16_dot2(layer->carried[k], v16_load(flow[0] + i), v16_load(flow[1] + i)), 3);
        }
        v16 size = v16_splat(FX_WATER_MAP), short_z = v16_load(at->short_z + i);
        for (int l = 0; l < FX_WATER_MAP_LEVELS - 1; l++) {
            v16 is_beyond = v16_less_s(v16_splat(layer->level_ends[l]), short_z);
            if (!v16_any(is_beyond))
                break;
            size -= v16_shr_u(size, 1) & is_beyond;
        }
        place_in_map(&t, i, uv, size, v16_splat(3 * FX_WATER_MAP) - size - size - size);
    }
    filter_map(sight->map, &t, out);
}

void fx_read_flow(const fx_water_finish *water, const fx_water_places *at, fx_block_row out[4])
{
    taps t;
    fx_find_offsets(&water->flow_locale, at, out);
    FX_EACH_V16(i, 64) {
        const v16 uv[2] = {v16_load(out[0] + i) ^ 0x8000, v16_load(out[1] + i) ^ 0x8000};
        place_in_map(&t, i, uv, v16_splat(FX_FLOW_MAP), v16_splat(0));
    }
    filter_map(water->flow_map, &t, out);
}

static void note_sample(const fx_tile *tile, const fx_hdr_image *image, const char *name,
                        const taps *t)
{
    fx_row texel[2];
    for (int k = 0; k < 2; k++)
        for (int i = 0; i < 64; i++)
            texel[k][i] = (uint16_t)((t->offset[i] >> 16 * k) + (t->fraction[k][i] >> 14));
    fx_note_sample(tile, "water", name, image, texel[0], FX_AS_SIGNED(0));
}

/* Places are in Q6 from the block's corner, so that they fit 16 bits in a picture of any size. */
static void place_in_image(const fx_image_window *window, fx_corner_pixel corner,
                           fx_block_row *shift_q6, taps *t)
{
    const int shrink = window->shrink, first[2] = {corner.x >> shrink, corner.y >> shrink};
    const int low[2] = {window->drawn.left, window->drawn.top};
    const int high[2] = {window->drawn.right - 1, window->drawn.bottom - 1};
    FX_EACH_V16(i, 64) {
        v16 slot = v16_load_u8(fx_counting_bytes + i), texel[2];
        const v16 pixel_q6[2] = {v16_shl(slot & 7, 6), v16_shl(slot & 56, 3)};
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            v16 place = v16_shr_u(pixel_q6[k] + v16_splat(32), shrink) - v16_splat(32);
            if (shift_q6)
                place = v16_add_sat_s(place, v16_load(shift_q6[k] + i));
            place = v16_clamp_s(place, fx_clamp(low[k] - first[k], -511, 511) * 64,
                                fx_clamp(high[k] - first[k], -511, 511) * 64);
            texel[k] = v16_clamp_s(v16_shr_s(place, 6) + v16_splat(first[k]), low[k], high[k]);
            v16_store(t->fraction[k] + i, v16_shl(place & 63, 9));
        }
        v16_store_pairs(t->offset + i, texel[0], texel[1]);
    }
}

void fx_read_image(const fx_tile *tile, const fx_image_window *window, fx_corner_pixel corner,
                   fx_block_row *shift_q6, const char *name, fx_block_row out[4])
{
    const fx_hdr_image *image = window->image;
    taps t;
    place_in_image(window, corner, shift_q6, &t);
    if (FX_RARELY(tile->view->probe) && name)
        note_sample(tile, image, name, &t);
    find_byte_offsets(&t, image->pitch, 3);
    FX_EACH_V16(i, 64) {
        v16 above[8], below[8];
        v16_gather_rows(image->texels, t.offset + i, above);
        const v16 across = v16_load(t.fraction[0] + i), down = v16_load(t.fraction[1] + i);
        FX_UNROLL
        for (int c = 0; c < 4; c++)
            above[c] = v16_mix(above[c], above[4 + c], across);
        if (v16_any(v16_less_s(v16_splat(0), down))) {
            v16_gather_rows(image->texels + image->pitch, t.offset + i, below);
            FX_UNROLL
            for (int c = 0; c < 4; c++)
                above[c] = v16_mix(above[c], v16_mix(below[c], below[4 + c], across), down);
        }
        FX_UNROLL
        for (int c = 0; c < 4; c++)
            v16_store(out[c] + i, above[c]);
    }
}

static void find_image_heights(const fx_tile *tile, uint32_t block, uint16_t heights[64])
{
    enum { LIMIT = FX_FARTHEST_HEIGHT - 128 };
    const fx_rays *rays = &tile->view->air->rays;
    const uint32_t *depths = tile->depth + (size_t)block * 64;
    const uint64_t endless = fx_pixels_below(depths, rays->sky_depth + 1);
    _Alignas(64) uint32_t z[64];
    fx_find_z(rays, depths, z);
    fx_find_heights(tile->pass->height, fx_block_corner(tile, block), z, heights);
    FX_EACH_V16(i, 64)
        v16_store(heights + i, v16_select(v16_mask_at(endless, i), v16_splat(FX_FARTHEST_HEIGHT),
                                          v16_clamp_s(v16_load(heights + i), -LIMIT, LIMIT)));
}

/* Puts the lanes of two rows side by side, in the order of memory. */
FX_INLINE void interleave(const void *first, const void *second, int count, uint32_t *out)
{
    const bool is_low_half_first = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    const uint16_t *low = is_low_half_first ? first : second;
    const uint16_t *high = is_low_half_first ? second : first;
    FX_EACH_V16(i, count)
        v16_store_pairs(out + i, v16_load(low + i), v16_load(high + i));
}

/* The image's rows are a whole number of blocks long. */
void fx_store_in_image(const fx_tile *tile, const fx_hdr_image *image)
{
    _Alignas(64) uint16_t heights[64] = {0};
    for (uint64_t blocks = fx_blocks_of(tile, fx_tile_pixels(tile)); blocks;) {
        const uint32_t block = (uint32_t)fx_take_lowest_bit(&blocks);
        const fx_corner_pixel corner = fx_block_corner(tile, block);
        const size_t slot = (size_t)block * 64;
        if (tile->pass->height)
            find_image_heights(tile, block, heights);
        _Alignas(64) uint32_t even[64], odd[64], texels[128];
        interleave(tile->color[0] + slot, tile->color[2] + slot, 64, even);
        interleave(tile->color[1] + slot, heights, 64, odd);
        interleave(even, odd, 128, texels);
        for (ptrdiff_t y = 0; y < fx_min(image->height - corner.y, 8); y++)
            memcpy(image->texels + (corner.y + y) * image->pitch + corner.x, texels + y * 16,
                   8 * sizeof *image->texels);
    }
}
