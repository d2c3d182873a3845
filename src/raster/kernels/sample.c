/* Coordinates that stages may move: how the interpolators leave them, and how they become taps. */
#include "raster/kernels/effects.h"
#include "raster/kernels/region.h"

/* `along` is v, and a repeat is 2^bits of it. */
FX_INLINE void store_creep(fx_batch *batch, ptrdiff_t i, v32 along, int bits)
{
    const fx_front *front = &batch->draw->stages->front;
    const int limit = (1 << 30) / front->per_creep_q8;
    along = bits > 16 ? v32_shr_s(along, bits - 16) : v32_shl(along, 16 - bits);
    v32 left = v32_splat((uint32_t)front->creep_at_q16) - along;
    left = v32_min_s(v32_max_s(left, v32_splat((uint32_t)-limit)), v32_splat((uint32_t)limit));
    v32_store_s16(batch->effect.front + i,
                  v32_shr_s(v32_mul(left, v32_splat((uint32_t)front->per_creep_q8)), 8));
}

static void creep_in_region(fx_batch *batch, const fx_region *r, fx_slope v_q32)
{
    v32 per[2];
    for (int k = 0; k < 2; k++)
        per[k] = v32_splat((uint32_t)fx_limit64(fx_shl64(v_q32.per[k], r->span_bits[k]) >> 15, 30));
    FX_EACH_V32(i, r->count) {
        v32 along = v32_splat((uint32_t)(v_q32.at >> 16));
        FX_UNROLL
        for (int k = 0; k < 2; k++)
            along +=
                v32_mulhi_s(v32_shl(v32_load_s16(batch->offset[k] + r->first + i), 16), per[k]);
        store_creep(batch, r->first + i, along, 16);
    }
}

bool fx_divert_region(fx_batch *batch, int layer, const fx_region *r, fx_slope uv_q32[2],
                      int32_t lod_q8)
{
    const fx_stages *stages = batch->draw->stages;
    const fx_layer_plan *plan = &stages->plans[layer];
    if (layer == 0 && stages->front.creeps)
        creep_in_region(batch, r, uv_q32[1]);
    for (int c = 0; c < 2; c++)
        uv_q32[c].at += fx_shl64(plan->scroll_q24[c], 8);
    if (plan->route != FX_ROUTE_WARPED)
        return plan->route == FX_ROUTE_LOOKUP;
    int64_t at[3] = {uv_q32[0].at >> 16, uv_q32[1].at >> 16, lod_q8}, per[3][2];
    for (int k = 0; k < 2; k++) {
        per[0][k] = fx_shl64(uv_q32[0].per[k], r->span_bits[k]) >> 16;
        per[1][k] = fx_shl64(uv_q32[1].per[k], r->span_bits[k]) >> 16;
        per[2][k] = -r->depth_change_q15[k] * FX_LEVELS_PER_DEPTH_Q12 >> 19;
    }
    fx_row *out = batch->effect.coordinates[layer];
    FX_EACH_REGION_V16(i, r) {
        v16 x = v16_load(batch->offset[0] + i), y = v16_load(batch->offset[1] + i);
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            v16_store(out[c] + i, v16_splat((int)(at[c] & 0xffff)) + v16_mul_wide(x, per[c][0]) +
                                      v16_mul_wide(y, per[c][1]));
    }
    return true;
}

bool fx_divert_specks(fx_batch *batch, int layer, fx_wide_row uv[2], const uint32_t *lod_q8,
                      int count)
{
    const fx_draw *draw = batch->draw;
    const fx_layer_plan *plan = &draw->stages->plans[layer];
    const int bits = draw->geometry->uv_bits[draw->finish->layers[layer].uv_set];
    fx_row *out = batch->effect.coordinates[layer];
    FX_EACH_V32(i, layer == 0 && draw->stages->front.creeps ? count : 0)
        store_creep(batch, i, v32_load(uv[1] + i), bits);
    FX_EACH_V32(i, plan->route == FX_ROUTE_LOOKUP ? 0 : count) {
        FX_UNROLL
        for (int c = 0; c < 2; c++) {
            v32 scrolled = v32_load(uv[c] + i) + (uint32_t)(plan->scroll_q24[c] >> (24 - bits));
            v32_store(uv[c] + i, scrolled);
            v32_store_s16(out[c] + i, v32_shr_s(v32_shl(scrolled, 32 - bits), 16));
        }
        v32_store_s16(out[2] + i, v32_load(lod_q8 + i));
    }
    return plan->route != FX_ROUTE_DIRECT;
}

/* A mip level in each lane: its corner, its size, and half a texel in Q16 repeats. */
typedef struct level_lanes {
    v16 corner[2], size[2], half[2];
} level_lanes;

FX_INLINE level_lanes lanes_of(const fx_level *level)
{
    return (level_lanes){
        {v16_splat((int)level->x), v16_splat((int)level->y)},
        {v16_splat((int)level->width), v16_splat((int)level->height)},
        {v16_splat((int)(32768 / level->width)), v16_splat((int)(32768 / level->height))}};
}

/* A batch spans few levels, so a lane picks among them with no gather. */
static void place_level(fx_taps *taps, const fx_texture *texture, const fx_level *levels,
                        fx_range used, fx_row *at, const uint16_t *chosen_q8, int count)
{
    level_lanes each[FX_MAX_LEVELS];
    const int low = (int)used.low, more = (int)(used.high - used.low);
    const level_lanes first = lanes_of(&levels[low]);
    for (int l = 0; l < more; l++)
        each[l] = lanes_of(&levels[low + 1 + l]);
    const bool repeats = texture->edge[0] == FX_EDGE_REPEAT;
    const fx_texel_steps steps = fx_steps_of(texture);
    FX_EACH_V16(i, count) {
        level_lanes own = first;
        for (int l = 0; l < more; l++) {
            v16 is_past = v16_less_s(v16_splat((low + l) * 256 + 255), v16_load(chosen_q8 + i));
            FX_UNROLL
            for (int k = 0; k < 2; k++) {
                own.corner[k] = v16_select(is_past, each[l].corner[k], own.corner[k]);
                own.size[k] = v16_select(is_past, each[l].size[k], own.size[k]);
                own.half[k] = v16_select(is_past, each[l].half[k], own.half[k]);
            }
        }
        v16 texel[2];
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            v16 across = v16_load(at[k] + i);
            across = repeats ? across - own.half[k] : v16_sub_sat_u(across, own.half[k]);
            texel[k] = own.corner[k] + v16_mulhi_u(across, own.size[k]);
            v16_store(taps->fraction_q16[k] + i, v16_mul(across, own.size[k]));
        }
        v16_store_offsets(taps->texel + i, steps, texel[0], texel[1]);
    }
}

void fx_sample(fx_batch *batch, const fx_layer *layer)
{
    fx_row *at = batch->effect.at;
    const fx_texture *texture = layer->texture;
    fx_layer_taps *taps = &batch->effect.taps;
    const int count = batch->count, last = (texture->level_count - 1) * 256;
    const v16 rounding = v16_splat(layer->blends_levels ? 0 : 128);
    uint16_t *chosen = at[2];
    FX_EACH_V16(i, count)
        v16_store(chosen + i, v16_clamp_s(v16_add_sat_s(v16_load(at[2] + i), rounding), 0, last));
    fx_range lods = fx_row_range(chosen, count);
    if (layer->blends_levels && lods.low >> 8 == lods.high >> 8 &&
        (lods.low & 255) >= 256 - FX_BLEND_MARGIN_Q8)
        lods.low = lods.high = (lods.high | 255) + 1;
    const fx_range used = {lods.low >> 8, lods.high >> 8};
    fx_layer own = *layer;
    own.blends_levels &= used.low < used.high || (lods.high & 255) > FX_BLEND_MARGIN_Q8;
    FX_EACH_V16(i, own.blends_levels ? count : 0)
        v16_store(taps->second_share_q15 + i,
                  v16_ramp((v16_load(chosen + i) & 255) - v16_splat(FX_BLEND_MARGIN_Q8),
                           256 - 2 * FX_BLEND_MARGIN_Q8));
    for (int l = 0; l <= own.blends_levels; l++)
        place_level(&taps->level[l], texture, texture->levels + l, used, at, chosen, count);
    fx_fetch_layer(batch, &own, taps);
}
