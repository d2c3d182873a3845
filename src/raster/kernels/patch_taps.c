/* Chooses the mip level for a whole patch, and steps through its texels in 16-bit lanes. */
#include "raster/kernels/patch.h"

/* An offset from the anchor is at most 7 pixels, stretched by perspective. */
#define OFFSET_REACH 9

/* A footprint grows a little more slowly than the square of distance: levels for a unit change. */
#define LEVELS_PER_DEPTH_Q12 9000

typedef struct texel_ramp {
    uint32_t first; /* the anchor's texel */
    int16_t at, dx, dy, bits;
    uint16_t mask;
} texel_ramp;

/* `uv` is in Q32. Fails if the patch needs the general way of wrapping. */
FX_INLINE bool make_ramp(texel_ramp *ramp, const fx_texture *texture, int axis, int64_t size,
                         fx_slope uv, bool is_nearest)
{
    bool repeats = texture->edge[axis] == FX_EDGE_REPEAT;
    int64_t across = repeats ? uv.at & UINT32_MAX : fx_limit64(uv.at, 40);
    int64_t place = across * size - (is_nearest ? 0 : fx_power2(31));
    int64_t dx = uv.dx * size, dy = uv.dy * size;
    int64_t reach = ((fx_abs64(dx) + fx_abs64(dy)) * OFFSET_REACH >> 32) + 2;
    int64_t first = place >> 32;
    /* The slopes are held times 16, for offsets in Q11, so they need one more bit than `reach`. */
    int bits = 14 - fx_bit_length64((uint64_t)reach);
    *ramp = (texel_ramp){
        .first = (uint32_t)first,
        .at = (int16_t)((place & UINT32_MAX) >> (32 - fx_max(bits, 0))),
        .dx = (int16_t)fx_shr_round64(dx, 28 - fx_max(bits, 0)),
        .dy = (int16_t)fx_shr_round64(dy, 28 - fx_max(bits, 0)),
        .bits = (int16_t)bits,
        .mask = texture->wraps_by_mask ? (uint16_t)(size - 1) : 0xffff,
    };
    return bits >= 6 && (texture->wraps_by_mask || (first >= reach && first + reach < size));
}

FX_INLINE bool fill_level(fx_taps *taps, const fx_texture *texture, const fx_level *level,
                          const fx_patch_lanes *lanes, const fx_slope uv[2], bool is_nearest)
{
    texel_ramp ramps[2];
    bool is_across = make_ramp(&ramps[0], texture, 0, level->width, uv[0], is_nearest);
    bool is_down = make_ramp(&ramps[1], texture, 1, level->height, uv[1], is_nearest);
    if (FX_RARELY(!is_across || !is_down))
        return false;
    const uint32_t origin[2] = {level->x, level->y};
    const v16 keeps_fraction = v16_splat(is_nearest ? 0 : 0xffff);
    const int first = lanes->first;
    FX_EACH_V16(i, lanes->count) {
        v16 x = v16_load(lanes->offset_q11[0] + i), y = v16_load(lanes->offset_q11[1] + i);
        v16 texel[2];
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            texel_ramp r = ramps[k];
            v16 place =
                v16_splat(r.at) + v16_mul_q15(x, v16_splat(r.dx)) + v16_mul_q15(y, v16_splat(r.dy));
            v16 whole = (v16_shr_s(place, r.bits) + v16_splat((int)r.first)) & v16_splat(r.mask);
            texel[k] = whole + v16_splat((int)origin[k]);
            v16_store(taps->fraction_q16[k] + first + i,
                      v16_shl(place, 16 - r.bits) & keeps_fraction);
        }
        v16_store_pairs(taps->texel + first + i, texel[0], texel[1]);
    }
    return true;
}

/* Within a patch the share may reach 0 or 1, but the two levels stay the same. */
FX_INLINE void fill_shares(fx_layer_taps *taps, const fx_patch_lanes *lanes, int share_q8)
{
    FX_EACH_V16(i, lanes->count) {
        v16 change =
            v16_mul_q15(v16_load(lanes->depth_change_q15 + i), v16_splat(LEVELS_PER_DEPTH_Q12));
        v16 share_q12 = v16_clamp_s(v16_splat(share_q8 << 4) - change, 0, 4095);
        v16_store(taps->second_share_q15 + lanes->first + i, v16_shl(share_q12, 3));
    }
}

static void fill_each_lane(fx_layer_taps *taps, const fx_layer *layer, const fx_patch_lanes *lanes,
                           const fx_slope uv[2], int uv_bits, int32_t lod_q8)
{
    _Alignas(64) uint32_t rows[2][64], lod[64];
    for (int k = 0; k < 2; k++) {
        /* Q27 offsets times slopes with 5 more bits of fraction leave the UVs' own format. */
        v32 dx = v32_splat((uint32_t)fx_limit64(uv[k].dx >> (FX_PATCH_UV_BITS - 5), 30));
        v32 dy = v32_splat((uint32_t)fx_limit64(uv[k].dy >> (FX_PATCH_UV_BITS - 5), 30));
        uint32_t at = (uint32_t)(uv[k].at >> FX_PATCH_UV_BITS) + 1;
        FX_EACH_V32(i, lanes->count) {
            v32 x = v32_shl(v32_load_s16(lanes->offset_q11[0] + i), 16);
            v32 y = v32_shl(v32_load_s16(lanes->offset_q11[1] + i), 16);
            v32_store(rows[k] + i, v32_mulhi_s(x, dx) + v32_mulhi_s(y, dy) + at);
        }
    }
    v32_fill(lod, (uint32_t)lod_q8, lanes->count);
    fx_place_taps(taps, layer, uv_bits, (const uint32_t *const[]){rows[0], rows[1]}, lod,
                  lanes->first, lanes->count);
}

/* log2 of the longer side of a pixel's footprint, in texels. */
FX_INLINE int32_t footprint_q8(const fx_level *top, const fx_slope uv[2])
{
    int64_t ux = uv[0].dx * top->width >> 23, vx = uv[1].dx * top->height >> 23;
    int64_t uy = uv[0].dy * top->width >> 23, vy = uv[1].dy * top->height >> 23;
    return fx_log2_q8((uint64_t)fx_max64(ux * ux + vx * vx, uy * uy + vy * vy) | 1) / 2 - 9 * 256;
}

void fx_fill_patch_taps(fx_batch *batch, int layer_index, const fx_patch_lanes *lanes,
                        const fx_slope uv[2])
{
    const fx_layer *layer = &batch->draw->finish->layers[layer_index];
    const fx_texture *texture = layer->texture;
    fx_layer_taps *taps = &batch->taps[layer_index];
    int uv_bits = batch->draw->geometry->uv_bits[layer->uv_set];
    int up = 32 - FX_PATCH_UV_BITS - uv_bits;
    fx_slope uv_q32[2];
    for (int k = 0; k < 2; k++)
        uv_q32[k] = (fx_slope){fx_shl64(uv[k].at, up), fx_limit64(fx_shl64(uv[k].dx, up), 38),
                               fx_limit64(fx_shl64(uv[k].dy, up), 38)};
    int32_t lod_q8 = footprint_q8(texture->levels, uv_q32);
    bool is_nearest = lod_q8 > 0 ? layer->nearest_minified : layer->nearest_magnified;
    int32_t last = (texture->level_count - 1) * 256;
    int32_t chosen = fx_clamp(lod_q8 + (layer->blends_levels ? 0 : 128), 0, last);
    const fx_level *level = &texture->levels[chosen >> 8];
    bool is_filled = fill_level(&taps->level[0], texture, level, lanes, uv_q32, is_nearest);
    if (is_filled && layer->blends_levels && (chosen & 255)) {
        is_filled = fill_level(&taps->level[1], texture, level + 1, lanes, uv_q32, is_nearest);
        fill_shares(taps, lanes, chosen & 255);
    } else if (is_filled && layer->blends_levels) {
        v16_fill(taps->second_share_q15 + lanes->first, 0, lanes->count);
        v32_fill(taps->level[1].texel + lanes->first, 0, lanes->count);
    }
    if (!is_filled)
        fill_each_lane(taps, layer, lanes, uv, uv_bits, lod_q8);
}
