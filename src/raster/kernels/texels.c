/* Fetches and filters texels. */
#include "raster/kernels/tile_pass.h"

static void find_offsets(fx_taps *taps, const fx_texture *texture, int count)
{
    v32_pad(taps->texel, count);
    const v32 steps = v32_splat(1 | (uint32_t)texture->pitch << 16);
    const int shift = texture->texel_shift;
    FX_EACH_V32(i, (count + V16_LANES - 1) & -V16_LANES)
        v32_store(taps->texel + i, v32_shl(v32_dot_pairs(v32_load(taps->texel + i), steps), shift));
}

/* Bilinear: down with 7-bit weights while the texels are still bytes, then across in Q15. */
FX_INLINE void filter(const int8_t *top, const int8_t *bottom, const fx_taps *taps, int i,
                      int channel_count, v16 *filtered)
{
    v16 down = v16_shr_u(v16_shr_u(v16_load(taps->fraction_q16[1] + i), 8) + 1, 1);
    v16 across = v16_shr_u(v16_load(taps->fraction_q16[0] + i), 1);
    v16 columns[16];
    v16_mix_rows(top, bottom, taps->texel + i, down, 2 * channel_count, columns);
    FX_UNROLL
    for (int c = 0; c < channel_count; c++)
        filtered[c] = columns[c] + v16_mul_q15(columns[channel_count + c] - columns[c], across);
}

FX_INLINE void fetch_layer(fx_batch *batch, const fx_layer *layer, fx_layer_taps *taps,
                           int channel_count)
{
    const fx_texture *texture = layer->texture;
    const int8_t *top = texture->texels, *bottom = top + (size_t)texture->pitch * channel_count;
    const int count = batch->count;
    uint16_t *rows[8];
    FX_UNROLL
    for (int c = 0; c < channel_count; c++)
        rows[c] = batch->channel[layer->channels[c]];
    v16 filtered[8];
    find_offsets(&taps->level[0], texture, count);
    FX_EACH_V16(i, count) {
        filter(top, bottom, &taps->level[0], i, channel_count, filtered);
        FX_UNROLL
        for (int c = 0; c < channel_count; c++)
            v16_store(rows[c] + i, filtered[c]);
    }
    if (!layer->blends_levels)
        return;
    find_offsets(&taps->level[1], texture, count);
    FX_EACH_V16(i, count) {
        v16 share = v16_load(taps->second_share_q15 + i);
        if (!v16_any(v16_less_s(v16_splat(0), share)))
            continue;
        filter(top, bottom, &taps->level[1], i, channel_count, filtered);
        FX_UNROLL
        for (int c = 0; c < channel_count; c++) {
            v16 first = v16_load(rows[c] + i);
            v16_store(rows[c] + i, first + v16_mul_q15(filtered[c] - first, share));
        }
    }
}

void fx_fetch_texels(fx_batch *batch)
{
    const fx_finish *finish = batch->draw->finish;
    for (int l = 0; l < batch->layer_count; l++) {
        const fx_layer *layer = &finish->layers[l];
        if (layer->texture->texel_shift == 3)
            fetch_layer(batch, layer, &batch->taps[l], 8);
        else
            fetch_layer(batch, layer, &batch->taps[l], 4);
    }
    if (!fx_is_mapped(finish, FX_CHANNEL_COLOR))
        for (int c = 0; c < 3; c++)
            v16_fill(batch->channel[FX_CHANNEL_COLOR + c], FX_TEXEL_ONE - FX_TEXEL_BIAS,
                     batch->count);
}
