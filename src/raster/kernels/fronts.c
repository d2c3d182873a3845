/* Surfaces that are partly there: behind a front with a glowing edge, or faded by a dither. */
#include "raster/kernels/effects.h"

void fx_find_front(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    fx_effect_rows *rows = &batch->effect;
    const fx_front *front = &batch->draw->stages->front;
    const int count = batch->count;
    if (front->dissolves)
        fx_read_ruler(batch, &front->ahead, rows->front);
    const fx_range range = fx_row_range(rows->front, count);
    /* Holes reach only as far as the noise does, and the glow further. */
    const bool cuts = batch->job == FX_BATCH_ALPHA_TEST;
    rows->has_front = range.low < (cuts ? front->noise_q15 / 2 + 1 : FX_FRONT_BAND);
    if (!rows->has_front || range.high < -FX_FRONT_BAND || !front->noise_q15)
        return;
    fx_find_noise(tile);
    const v16 gain = v16_splat(front->noise_q15);
    FX_EACH_V16(i, count)
        fx_add_into(rows->front + i, v16_mul_q15(v16_load(rows->noise_q14 + i), gain));
}

/* Bayer's 8x8 thresholds, from 2 to 254, by a pixel's place in its block. */
FX_INLINE v16 threshold_at(v16 slot)
{
    v16 y = v16_shr_u(slot, 3), mixed = slot ^ y;
    return v16_shl(mixed & 1, 7) | v16_shl(y & 1, 6) | v16_shl(mixed & 2, 4) | v16_shl(y & 2, 3) |
           v16_shl(mixed & 4, 1) | (y & 4) | 2;
}

void fx_cut_holes(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const int fade = batch->draw->stages->fade_q8, count = batch->count;
    const bool has_front = batch->effect.has_front;
    /* The alpha test keeps an alpha of 0 if that is its cutoff. */
    const v16 nothing = v16_splat(batch->job == FX_BATCH_ALPHA_TEST ? -1 : 0);
    FX_EACH_V16(i, has_front || fade ? count : 0) {
        v16 is_hole = v16_less_s(threshold_at(v16_load(batch->slot + i)), v16_splat(fade));
        if (has_front)
            is_hole |= v16_shr_s(v16_load(batch->effect.front + i), 15);
        v16_store(batch->alpha_q15 + i,
                  v16_select(is_hole, nothing, v16_load(batch->alpha_q15 + i)));
    }
    if (fade)
        fx_note_rows(tile, "fade", "alpha", batch->alpha_q15, 1, FX_AS_SIGNED(15));
}

void fx_light_edge(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_front front = batch->draw->stages->front;
    if (!batch->effect.has_front || batch->draw->shading == FX_SHADE_NORMAL)
        return;
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 heat = v16_ramp(v16_sub_sat_s(v16_splat(front.edge), v16_load(batch->effect.front + i)),
                            front.edge);
        heat = v16_mul_q15(heat, heat);
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            fx_add_light(tile, batch->color[c] + i, v16_mul_q15(heat, v16_splat(front.color[c])));
    }
    fx_note_rows(tile, "front", "distance behind it", batch->effect.front, 1, FX_AS_SIGNED(13));
    fx_note_batch(tile, "glowing edge");
}
