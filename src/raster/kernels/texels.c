/* Fetches and filters texels. */
#include "raster/kernels/tile_pass.h"

/* Gives the spare lanes a texel to read, and starts the texels on their way from memory. */
static void ask_for_texels(fx_taps *taps, const fx_texture *texture, int count)
{
    v32_pad(taps->texel, count);
    if (!texture->outgrows_cache)
        return;
    const int8_t *top = texture->texels,
                 *bottom = top + ((size_t)texture->pitch << texture->texel_shift);
    for (int i = 0; i + 8 <= count; i += 8) {
        __builtin_prefetch(top + taps->texel[i]);
        __builtin_prefetch(bottom + taps->texel[i + 7]);
    }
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

/* Only the channels from `first` to before `end` are kept, and the compiler drops the rest. */
FX_INLINE void fetch_layer(fx_batch *batch, const fx_layer *layer, const fx_layer_taps *taps,
                           int channel_count, int first, int end)
{
    const int8_t *top = layer->texture->texels;
    const int8_t *bottom = top + (size_t)layer->texture->pitch * channel_count;
    FX_OPAQUE_TO_COMPILER(bottom);
    const int count = batch->count;
    uint16_t *rows[8];
    FX_UNROLL
    for (int c = first; c < end; c++)
        rows[c] = batch->channel[layer->channels[c]];
    v16 filtered[8];
    FX_EACH_V16(i, count) {
        filter(top, bottom, &taps->level[0], i, channel_count, filtered);
        FX_UNROLL
        for (int c = first; c < end; c++)
            v16_store(rows[c] + i, filtered[c]);
    }
    if (!layer->blends_levels)
        return;
    FX_EACH_V16(i, count) {
        v16 share = v16_load(taps->second_share_q15 + i);
        if (!v16_any(v16_less_s(v16_splat(0), share)))
            continue;
        filter(top, bottom, &taps->level[1], i, channel_count, filtered);
        FX_UNROLL
        for (int c = first; c < end; c++) {
            v16 finer = v16_load(rows[c] + i);
            v16_store(rows[c] + i, finer + v16_mul_q15(filtered[c] - finer, share));
        }
    }
}

/* Each 16-bit field of a texel holds two channels. */
FX_INLINE void pick_texels(fx_batch *batch, const fx_layer *layer, const fx_layer_taps *taps,
                           int channel_count)
{
    const int8_t *texels = layer->texture->texels;
    const uint32_t *offsets = taps->level[0].texel;
    const int count = batch->count, low = __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__;
    uint16_t *rows[8];
    FX_UNROLL
    for (int c = 0; c < channel_count; c++)
        rows[c] = batch->channel[layer->channels[c]];
    FX_EACH_V16(i, count) {
        v16 fields[8];
        v16_gather_rows(texels, offsets + i, fields);
        FX_UNROLL
        for (int c = 0; c < channel_count; c++)
            v16_store(
                rows[c] + i,
                v16_shr_s(c % 2 == low ? v16_shl(fields[c / 2], 8) : fields[c / 2] & 0xff00, 1));
    }
}

void fx_find_texels(fx_batch *batch)
{
    for (int l = 0; l < batch->layer_count; l++) {
        const fx_layer *layer = &batch->draw->finish->layers[l];
        for (int level = 0; level <= layer->blends_levels; level++)
            ask_for_texels(&batch->taps[l].level[level], layer->texture, batch->count);
    }
}

static void fetch_channels(fx_batch *batch, const fx_layer *layer, const fx_layer_taps *taps)
{
    const uint8_t *channels = layer->channels;
    bool is_wide = layer->texture->texel_shift == 3;
    if (fx_picks_texels(layer))
        is_wide                            ? pick_texels(batch, layer, taps, 8)
        : channels[3] == FX_CHANNEL_UNUSED ? pick_texels(batch, layer, taps, 3)
                                           : pick_texels(batch, layer, taps, 4);
    else if (batch->job == FX_BATCH_ALPHA_TEST)
        is_wide ? fetch_layer(batch, layer, taps, 8, 3, 4)
                : fetch_layer(batch, layer, taps, 4, 3, 4);
    else if (is_wide)
        channels[7] == FX_CHANNEL_UNUSED ? fetch_layer(batch, layer, taps, 8, 0, 7)
                                         : fetch_layer(batch, layer, taps, 8, 0, 8);
    else
        channels[3] == FX_CHANNEL_UNUSED ? fetch_layer(batch, layer, taps, 4, 0, 3)
                                         : fetch_layer(batch, layer, taps, 4, 0, 4);
}

void fx_fetch_layer(fx_batch *batch, const fx_layer *layer, fx_layer_taps *taps)
{
    for (int level = 0; level <= layer->blends_levels; level++)
        ask_for_texels(&taps->level[level], layer->texture, batch->count);
    fetch_channels(batch, layer, taps);
}

void fx_fetch_texels(fx_batch *batch)
{
    const fx_finish *finish = batch->draw->finish;
    for (int l = 0; l < batch->layer_count; l++)
        fetch_channels(batch, &finish->layers[l], &batch->taps[l]);
    if (batch->job == FX_BATCH_SHADE && !fx_is_mapped(finish, FX_CHANNEL_COLOR))
        for (int c = 0; c < 3; c++)
            v16_fill(batch->channel[FX_CHANNEL_COLOR + c], FX_TEXEL_ONE - FX_TEXEL_BIAS,
                     batch->count);
}
