/* Stages that change a surface's texels and normals before it is lit. */
#include "raster/kernels/effects.h"

/* 1 where a wave of this length spans 8 pixels or more, and 0 from 2 down. */
FX_INLINE v16 resolved_share(const fx_batch *batch, int i, int log_length_q8)
{
    return v16_ramp(v16_splat(log_length_q8 - 256) - v16_load(batch->effect.footprint_q8 + i), 512);
}

void fx_add_rings(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    fx_effect_rows *rows = &batch->effect;
    const fx_rings rings = batch->draw->stages->rings;
    for (int k = 0; k < 3; k++) {
        fx_range range = fx_ruler_range(batch, &rings.from_centre[k]);
        if (range.low > FX_RING_REACH || range.high < -FX_RING_REACH)
            return;
    }
    for (int k = 0; k < 3; k++)
        fx_read_ruler(batch, &rings.from_centre[k], rows->at[k]);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 away[3], way[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            away[k] = way[k] =
                v16_clamp_s(v16_load(rows->at[k] + i), -FX_RING_REACH, FX_RING_REACH);
        v16_normalize(way);
        v16 radius = v16_mul_wide(v16_dot3(away, way), 32768 * 32768 / FX_UNIT_Q15);
        v16 phase = v16_mul_wide(radius, rings.per_step_q15) - v16_splat(rings.phase);
        v16 left = v16_mul_q15(v16_ramp(v16_splat(FX_RING_REACH) - radius, FX_RING_REACH),
                               v16_ramp(radius, 1024));
        left = v16_mul_q15(left, resolved_share(batch, i, rings.log_length_q8));
        v16 swell = v16_mul_q15(v16_wave(phase), left);
        swell += swell + swell;
        v16 tilt = v16_mul_q15(swell, v16_splat(rings.tilt_q14));
        v16 shift = v16_shl(v16_mul_q15(swell, v16_splat(rings.warp_q15)), 2);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            fx_add_into(rows->tilt_q14[k] + i, v16_shl(v16_mul_q15(way[k], tilt), 1));
        fx_add_into(rows->warp_q16[0] + i, v16_mul_q15(way[0], shift));
        fx_add_into(rows->warp_q16[1] + i, v16_mul_q15(v16_sub_sat_s(way[2], way[1]), shift));
    }
    fx_note_rows(tile, "rings", "tilt", rows->tilt_q14[0], 3, FX_AS_SIGNED(14));
    fx_note_rows(tile, "rings", "shift in repeats", rows->warp_q16[0], 2, FX_AS_SIGNED(16));
}

/* The phase rises with height as well as along the wind, so crests bend round a slope. Each has a
 * long back and a short face. */
void fx_add_ripples(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    fx_effect_rows *rows = &batch->effect;
    const fx_ripples ripples = batch->draw->stages->ripples;
    const int count = batch->count;
    if (fx_row_range(rows->footprint_q8, count).low >= ripples.log_length_q8 - 256)
        return;
    fx_find_noise(tile);
    fx_read_phase(batch, &ripples.phase, rows->at[0]);
    FX_EACH_V16(i, count) {
        v16 noise = v16_load(rows->noise_q14 + i);
        v16 phase = v16_load(rows->at[0] + i) + v16_mul(noise, v16_splat(3));
        v16 slope = v16_wave(phase) + v16_shr_s(v16_wave(phase + phase - v16_splat(16384)), 2);
        v16 share = v16_mul_q15(resolved_share(batch, i, ripples.log_length_q8),
                                v16_splat(24000) + v16_shr_s(noise, 1));
        slope = v16_shl(v16_mul_q15(v16_mul_q15(slope, share), v16_splat(ripples.tilt_q14)), 2);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            fx_add_into(rows->tilt_q14[k] + i, v16_mul_q15(slope, v16_splat(ripples.way_q15[k])));
    }
    fx_note_rows(tile, "ripples", "tilt", rows->tilt_q14[0], 3, FX_AS_SIGNED(14));
}

/* The slopes add. The sum is shortened, since what follows expects no more than a unit. */
void fx_add_detail(fx_tile *tile)
{
    enum { STEEPEST = 13000, SHORTENING_Q15 = 24576 };
    fx_batch *batch = &tile->batch;
    const v16 strength = v16_splat(batch->draw->stages->detail_q14);
    const int count = batch->count;
    for (int k = 0; k < 3; k++) {
        uint16_t *row = batch->channel[FX_CHANNEL_NORMAL + k];
        FX_EACH_V16(i, count) {
            v16 part = v16_load(row + i);
            if (k < 2) {
                v16 fine =
                    v16_mul_q15(v16_load(batch->channel[FX_CHANNEL_DETAIL + k] + i), strength);
                part = v16_clamp_s(v16_add_sat_s(part + fine, fine), -STEEPEST, STEEPEST);
            }
            v16_store(row + i, v16_mul_q15(part, v16_splat(SHORTENING_Q15)));
        }
    }
    fx_note_rows(tile, "detail", "fine normal", batch->channel[FX_CHANNEL_DETAIL], 3, FX_AS_TEXEL);
}

static void find_coat_shares(fx_tile *tile, uint16_t *share_q15)
{
    fx_batch *batch = &tile->batch;
    const fx_coat coat = batch->draw->stages->coat;
    const fx_effect_rows *rows = &batch->effect;
    const bool is_painted = coat.vertex_channel >= 0 && batch->draw->geometry->colors_q14;
    const int height = fx_is_mapped(batch->draw->finish, FX_CHANNEL_HEIGHT) ? FX_CHANNEL_HEIGHT
                                                                            : FX_CHANNEL_COLOR + 1;
    const int count = batch->count;
    if (coat.patches_q13)
        fx_find_noise(tile);
    FX_EACH_V16(i, count) {
        v16 level = v16_splat(coat.level_q12);
        if (is_painted)
            level = v16_mul_q15(level + level,
                                v16_load(batch->vertex_color_q14[coat.vertex_channel] + i));
        if (coat.up_q14)
            level += v16_mul_q15(v16_shr_s(v16_load(rows->upright_q14[1] + i), 1) - v16_splat(8175),
                                 v16_splat(coat.up_q14));
        if (coat.patches_q13)
            level += v16_mul_q15(v16_load(rows->noise_q14 + i), v16_splat(coat.patches_q13));
        v16_store(share_q15 + i,
                  v16_ramp(level - v16_shr_u(fx_texel_at(batch, height, i), 3), coat.softness_q12));
    }
    for (int c = 0; is_painted && c < (coat.vertex_channel < 3 ? 3 : 1); c++)
        v16_fill(batch->vertex_color_q14[coat.vertex_channel < 3 ? c : 3], 16384, count);
}

/* With no map of its own, a coat keeps some of the grain of what it lies on. */
void fx_add_coat(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_finish *finish = batch->draw->finish;
    const fx_coat coat = batch->draw->stages->coat;
    uint16_t *share_q15 = batch->effect.at[0];
    find_coat_shares(tile, share_q15);
    const bool has_map = fx_is_mapped(finish, FX_CHANNEL_COAT);
    const bool has_bumps = fx_is_mapped(finish, FX_CHANNEL_COAT_NORMAL);
    const bool has_roughness = fx_is_mapped(finish, FX_CHANNEL_ROUGHNESS);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 share = v16_load(share_q15 + i);
        if (!v16_any(v16_less_s(v16_splat(0), share)))
            continue;
        v16 grain = v16_shr_u(fx_texel_at(batch, FX_CHANNEL_COLOR + 1, i), 1) + v16_splat(16320);
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            v16 texel = has_map ? fx_texel_at(batch, FX_CHANNEL_COAT + c, i) : grain;
            texel = v16_mul_q15(texel, v16_splat(coat.color_q15[c])) - v16_splat(FX_TEXEL_BIAS);
            fx_mix_into(batch->channel[FX_CHANNEL_COLOR + c] + i, texel, share);
            if (has_bumps)
                fx_mix_into(batch->channel[FX_CHANNEL_NORMAL + c] + i,
                            v16_load(batch->channel[FX_CHANNEL_COAT_NORMAL + c] + i), share);
        }
        if (has_roughness)
            fx_mix_into(batch->channel[FX_CHANNEL_ROUGHNESS] + i, v16_splat(coat.roughness), share);
    }
    fx_note_rows(tile, "coat", "share", share_q15, 1, FX_AS_SIGNED(15));
}

/* Fills `at`, and the share of each pixel that lies in the box and faces its front. */
static void find_sticker_places(fx_batch *batch, const fx_sticker *sticker, uint16_t *share_q15)
{
    fx_effect_rows *rows = &batch->effect;
    const v16 facing[3] = {v16_splat(sticker->facing_q15[0]), v16_splat(sticker->facing_q15[1]),
                           v16_splat(sticker->facing_q15[2])};
    const v16 bias = v16_splat(-sticker->log_texel_q8 - batch->draw->sharpening_q8);
    const int count = batch->count;
    for (int k = 0; k < 3; k++)
        fx_read_ruler(batch, &sticker->box[k], rows->at[k]);
    FX_EACH_V16(i, count) {
        v16 place[3], upright[3], farthest = v16_splat(0);
        fx_load3(rows->at[0], i, place);
        fx_load3(rows->upright_q14[0], i, upright);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            farthest = v16_max_s(farthest, v16_magnitude(place[k]));
        v16_store(share_q15 + i,
                  v16_mul_q15(v16_ramp(v16_splat(16384) - farthest, 256),
                              v16_ramp(v16_dot3(upright, facing) - v16_splat(2048), 4096)));
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            v16 across = v16_shl(v16_clamp_s(place[k], -16384, 16383), 1) ^ 0x8000;
            v16_store(rows->at[k] + i,
                      v16_add_sat_u(v16_splat(sticker->corner_q16[k]),
                                    v16_mulhi_u(across, v16_splat(sticker->span_q16[k]))));
        }
        v16_store(rows->at[2] + i, v16_load(rows->footprint_q8 + i) + bias);
    }
}

static void add_sticker(fx_tile *tile, const fx_sticker *sticker)
{
    fx_batch *batch = &tile->batch;
    _Alignas(64) fx_row share_q15;
    find_sticker_places(batch, sticker, share_q15);
    const int count = batch->count;
    if (!fx_row_range(share_q15, count).high)
        return;
    fx_sample(batch, &sticker->layer);
    const bool has_alpha = sticker->layer.channels[3] != FX_CHANNEL_UNUSED;
    FX_EACH_V16(i, count) {
        v16 share = v16_mul_q15(v16_load(share_q15 + i), v16_splat(sticker->alpha_q15));
        if (has_alpha)
            share = v16_mul_q15(share, fx_texel_at(batch, FX_CHANNEL_LOOKUP + 3, i));
        v16_store(share_q15 + i, share);
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            v16 texel = v16_mul_q15(fx_texel_at(batch, FX_CHANNEL_LOOKUP + c, i),
                                    v16_splat(sticker->color_q15[c]));
            fx_mix_into(batch->channel[FX_CHANNEL_COLOR + c] + i, texel - v16_splat(FX_TEXEL_BIAS),
                        share);
        }
    }
    FX_EACH_V16(i, fx_is_mapped(batch->draw->finish, FX_CHANNEL_NORMAL) ? count : 0) {
        v16 share = v16_mul_q15(v16_load(share_q15 + i), v16_splat(sticker->flatten_q15));
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            fx_mix_into(batch->channel[FX_CHANNEL_NORMAL + k] + i, v16_splat(k == 2 ? 16256 : 0),
                        share);
    }
    fx_note_rows(tile, "decal", "place in its picture", batch->effect.at[0], 2, FX_AS_UNSIGNED(16));
    fx_note_rows(tile, "decal", "share", share_q15, 1, FX_AS_SIGNED(15));
}

static bool may_touch(const fx_batch *batch, const fx_sticker *sticker)
{
    for (int k = 0; k < 3; k++) {
        fx_range range = fx_ruler_range(batch, &sticker->box[k]);
        if (range.low > 16384 || range.high < -16384)
            return false;
    }
    return true;
}

/* Most batches lie outside every box, and so measure nothing. */
void fx_add_stickers(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    bool is_measured = false;
    for (int s = 0; s < stages->sticker_count; s++) {
        if (!may_touch(batch, &stages->stickers[s]))
            continue;
        if (!is_measured && !stages->needs_upright)
            fx_turn_basis(batch, 0, stages->own_to_world.m_q15, batch->effect.upright_q14);
        if (!is_measured && !stages->needs_footprints)
            fx_find_footprints(tile);
        is_measured = true;
        add_sticker(tile, &stages->stickers[s]);
    }
}
