/* Chooses the mip level for a whole region, and steps through its texels in 16-bit lanes. */
#include "raster/kernels/region.h"

typedef struct texel_ramp {
    fx_lane_ramp place; /* from the anchor's texel, with at least 6 bits of fraction */
    v16 per_texel;      /* takes that to Q16 */
    v16 first, last, origin;
} texel_ramp;

/* Fails if the region needs the general way of wrapping, or crosses too many texels. */
FX_INLINE bool make_ramp(texel_ramp *ramp, const fx_region *r, const fx_texture *texture, int axis,
                         int64_t size, uint32_t origin, fx_slope uv_q32, bool is_nearest)
{
    int64_t across =
        texture->edge[axis] == FX_EDGE_REPEAT ? uv_q32.at & UINT32_MAX : fx_limit64(uv_q32.at, 40);
    int64_t place = across * size - (is_nearest ? 0 : fx_power2(31)), first = place >> 32;
    const fx_slope slope = {place & UINT32_MAX, {uv_q32.per[0] * size, uv_q32.per[1] * size}};
    const int bits = 15 - fx_bit_length64((uint64_t)(fx_slope_over_spans(r, slope) >> 32) + 2);
    if (FX_RARELY(bits < 6))
        return false;
    ramp->place = fx_make_lane_ramp(r, slope, 32 - bits);
    ramp->per_texel = v16_hidden_splat(65536 >> bits);
    ramp->first = v16_splat((int)first);
    ramp->origin = v16_splat((int)origin);
    ramp->last = v16_splat((int)size - 1);
    if (texture->wraps_by_mask)
        return true;
    /* Perspective adds up to a ninth. */
    int64_t reach = (fx_abs64(slope.per[0]) >> 29) * (r->reach[0] + 1) +
                    (fx_abs64(slope.per[1]) >> 29) * (r->reach[1] + 1);
    reach = reach / 7 + 2;
    return first >= reach && first + reach < size;
}

/* Uncovered lanes of a spread patch may lie anywhere, but must stay in the level. */
FX_INLINE void step_through_texels(const fx_batch *batch, fx_taps *taps, const fx_region *r,
                                   const texel_ramp ramps[2], fx_texel_steps steps, bool wraps,
                                   bool has_fractions)
{
    FX_EACH_REGION_V16(i, r) {
        v16 texel[2];
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            const texel_ramp *ramp = &ramps[k];
            v16 place = fx_lane_ramp_at(&ramp->place, batch, i);
            v16 whole = v16_mulhi_s(place, ramp->per_texel) + ramp->first;
            texel[k] = (wraps ? whole & ramp->last : v16_min_u(whole, ramp->last)) + ramp->origin;
            if (has_fractions)
                v16_store(taps->fraction_q16[k] + i, v16_mul(place, ramp->per_texel));
        }
        v16_store_offsets(taps->texel + i, steps, texel[0], texel[1]);
    }
}

FX_INLINE bool fill_level(fx_batch *batch, fx_taps *taps, const fx_region *r,
                          const fx_texture *texture, const fx_level *level,
                          const fx_slope uv_q32[2], bool is_nearest)
{
    texel_ramp ramps[2];
    if (!make_ramp(&ramps[0], r, texture, 0, level->width, level->x, uv_q32[0], is_nearest) ||
        !make_ramp(&ramps[1], r, texture, 1, level->height, level->y, uv_q32[1], is_nearest))
        return false;
    if (!texture->wraps_by_mask)
        step_through_texels(batch, taps, r, ramps, fx_steps_of(texture), false, true);
    else if (is_nearest)
        step_through_texels(batch, taps, r, ramps, fx_steps_of(texture), true, false);
    else
        step_through_texels(batch, taps, r, ramps, fx_steps_of(texture), true, true);
    return true;
}

/* The second level's share in Q12, before it is held to [0, 1]. */
FX_INLINE fx_slope share_across(const fx_region *r, int32_t lod_q8)
{
    const int gain = -(FX_LEVELS_PER_DEPTH_Q12 * FX_BLEND_GAIN_Q8 >> 8);
    return (fx_slope){((lod_q8 & 255) - FX_BLEND_MARGIN_Q8) * FX_BLEND_GAIN_Q8 >> 4,
                      {r->depth_change_q15[0] * gain >> 15, r->depth_change_q15[1] * gain >> 15}};
}

FX_INLINE void fill_shares(fx_batch *batch, fx_layer_taps *taps, const fx_region *r, fx_slope share)
{
    const fx_lane_ramp ramp = {v16_splat((int)share.at),
                               {v16_splat((int)share.per[0]), v16_splat((int)share.per[1])}};
    FX_EACH_REGION_V16(i, r)
        v16_store(taps->second_share_q15 + i,
                  v16_shl(v16_clamp_s(fx_lane_ramp_at(&ramp, batch, i), 0, 4095), 3));
}

static void fill_each_lane(fx_batch *batch, int layer_index, const fx_region *r,
                           const fx_slope uv_q32[2], int32_t lod_q8)
{
    const fx_layer *layer = &batch->draw->finish->layers[layer_index];
    const int bits = batch->draw->geometry->uv_bits[layer->uv_set], count = r->count;
    _Alignas(64) fx_wide_row uv[2], lod;
    for (int c = 0; c < 2; c++) {
        v32 per[2];
        for (int k = 0; k < 2; k++)
            per[k] = v32_splat((uint32_t)fx_limit64(
                fx_shl64(uv_q32[c].per[k], r->span_bits[k]) >> (31 - bits), 30));
        const uint32_t at = (uint32_t)(uv_q32[c].at >> (32 - bits)) + 1;
        FX_EACH_V32(i, count) {
            v32 x = v32_shl(v32_load_s16(batch->offset[0] + r->first + i), 16);
            v32 y = v32_shl(v32_load_s16(batch->offset[1] + r->first + i), 16);
            v32_store(uv[c] + i, v32_mulhi_s(x, per[0]) + v32_mulhi_s(y, per[1]) + at);
        }
    }
    v32_fill(lod, (uint32_t)lod_q8, count);
    fx_place_taps(&batch->taps[layer_index], layer, bits, (const uint32_t *const[]){uv[0], uv[1]},
                  lod, r->first, count);
}

/* log2 of the longer side of a pixel's footprint, in texels. */
FX_INLINE int32_t footprint_q8(const fx_level *top, const fx_slope uv_q32[2])
{
    int64_t longer = 1;
    FX_UNROLL
    for (int k = 0; k < 2; k++) {
        int64_t u = uv_q32[0].per[k] * top->width >> 23, v = uv_q32[1].per[k] * top->height >> 23;
        longer = fx_max64(longer, u * u + v * v);
    }
    return (fx_log2_q8((uint64_t)longer) >> 1) - 9 * 256;
}

void fx_fill_region_taps(fx_batch *batch, int layer_index, const fx_region *r, fx_slope uv_q32[2])
{
    const fx_layer *layer = &batch->draw->finish->layers[layer_index];
    const fx_texture *texture = layer->texture;
    fx_layer_taps *taps = &batch->taps[layer_index];
    int32_t lod_q8 = footprint_q8(texture->levels, uv_q32) - batch->draw->sharpening_q8;
    if (FX_RARELY(batch->draw->stages) && fx_divert_region(batch, layer_index, r, uv_q32, lod_q8))
        return;
    bool is_nearest = lod_q8 > 0 ? layer->nearest_minified : layer->nearest_magnified;
    int32_t chosen =
        fx_clamp(lod_q8 + (layer->blends_levels ? 0 : 128), 0, (texture->level_count - 1) * 256);
    int level = chosen >> 8;
    bool has_two = layer->blends_levels && (chosen & 255);
    fx_slope share = {0};
    if (has_two) {
        share = share_across(r, chosen);
        int64_t reach = (fx_abs64(share.per[0]) * r->reach[0] >> r->span_bits[0]) +
                        (fx_abs64(share.per[1]) * r->reach[1] >> r->span_bits[1]);
        level += share.at - reach >= 4096;
        has_two = share.at + reach > 0 && share.at - reach < 4096;
    }
    for (int l = 0; l <= has_two; l++) {
        if (!fill_level(batch, &taps->level[l], r, texture, &texture->levels[level + l], uv_q32,
                        is_nearest)) {
            fill_each_lane(batch, layer_index, r, uv_q32, lod_q8);
            return;
        }
        for (int k = 0; k < 2 && is_nearest && !fx_picks_texels(layer); k++)
            v16_fill(taps->level[l].fraction_q16[k] + r->first, 0, r->count);
    }
    if (has_two) {
        fill_shares(batch, taps, r, share);
    } else if (layer->blends_levels) {
        v16_fill(taps->second_share_q15 + r->first, 0, r->count);
        v32_fill(taps->level[1].texel + r->first, 0, r->count);
    }
}
