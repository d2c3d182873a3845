/* Puts the sums of light and the material's colours together. */
#include "raster/kernels/encode.h"
#include "raster/kernels/tile_pass.h"

/* A texel as a share of 255, in Q16 less 0.4%. */
FX_INLINE v16 load_channel(const fx_batch *batch, int channel, int i)
{
    return v16_shl(v16_load(batch->channel[channel] + i) + v16_splat(FX_TEXEL_BIAS), 1);
}

FX_INLINE v16 load_decoded(const fx_batch *batch, int channel, int i)
{
    v16 encoded = load_channel(batch, channel, i);
    return v16_mulhi_u(encoded, encoded);
}

/* A draw's constants, in the units of one batch's sums. */
typedef struct palette {
    v16 ambient[3], emission[3], half_factor[3], tint[3], tint_per_color[3];
    v16 ks, ks_per_roughness, occlusion;
    v16 excess_gain; /* of sums with a greater range than linear light has */
    v16 one, gain;   /* white, and what takes it to Q16 */
} palette;

FX_INLINE void mix_palette(palette *p, const fx_tile *tile, const fx_batch *batch, int exponent)
{
    const fx_draw *draw = batch->draw;
    const fx_finish *finish = draw->finish;
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        const int64_t ambient_q32 = (int64_t)tile->view->ambient_q16[c] * finish->albedo_q16[c];
        p->ambient[c] =
            v16_splat((int)fx_min64(fx_shr_round64(ambient_q32, 16 + 2 * exponent), 65535));
        p->emission[c] = v16_splat((int)fx_min64(draw->emission_q16[c] >> 2 * exponent, 65535));
        p->half_factor[c] = v16_splat((int)(finish->albedo_q16[c] + 1) / 2);
        p->tint[c] = v16_splat(finish->tint_q16[c]);
        p->tint_per_color[c] = v16_splat(finish->tint_per_color_q16[c]);
    }
    p->ks = v16_splat(finish->ks_q16);
    p->ks_per_roughness = v16_splat(finish->ks_per_roughness_q16);
    p->occlusion = v16_splat(finish->occlusion_q16);
    p->excess_gain = v16_splat(1 << 2 * (batch->range_exponent - exponent));
    p->one = v16_splat(65535 >> 2 * exponent);
    p->gain = v16_hidden_splat(1 << 2 * exponent);
}

/* What a batch has, beside a bit for each mapped channel. */
enum {
    HAS_SUMS = 1 << 16,
    HAS_HIGHLIGHTS = 1 << 17,
    IS_TINTED = 1 << 18,
    IS_SCALED = 1 << 19,
    HAS_COLORS = 1 << 20,
    EMITS = 1 << 21,
    CHANNELS = HAS_SUMS - 1,
    UNUSUAL =
        1 << FX_CHANNEL_OCCLUSION | 1 << FX_CHANNEL_SPECULAR_COLOR | IS_SCALED | HAS_COLORS | EMITS,
};

#define EACH_CHANNEL(c)                                                                            \
    FX_UNROLL                                                                                      \
    for (int c = 0; c < 3; c++) /* NOLINT: `c` is declared */

FX_INLINE void find_diffuse(const fx_batch *batch, const palette *p, uint32_t has, int i,
                            v16 albedo[3], v16 light[3])
{
    v16 around[3];
    EACH_CHANNEL(c) {
        albedo[c] = load_decoded(batch, FX_CHANNEL_COLOR + c, i);
        around[c] = p->ambient[c];
    }
    if (has & HAS_COLORS) {
        EACH_CHANNEL(c) {
            v16 color = v16_clamp_s(v16_load(batch->vertex_color_q14[c] + i), 0, 16383);
            albedo[c] = v16_mulhi_u(albedo[c], v16_shl(color, 2));
        }
    }
    if (has >> FX_CHANNEL_OCCLUSION & 1) {
        v16 hidden = v16_splat(2 * FX_TEXEL_ONE) - load_channel(batch, FX_CHANNEL_OCCLUSION, i);
        EACH_CHANNEL(c)
            around[c] = v16_mulhi_u(around[c], ~v16_mulhi_u(hidden, p->occlusion));
    }
    if ((has & (HAS_SUMS | IS_SCALED)) == HAS_SUMS) {
        EACH_CHANNEL(c)
            around[c] = v16_add_sat_u(around[c], v16_load(batch->diffuse[c] + i));
    }
    EACH_CHANNEL(c)
        light[c] = v16_mulhi_u(albedo[c], around[c]);
    if (FX_RARELY(has & IS_SCALED)) {
        EACH_CHANNEL(c)
            light[c] = v16_add_sat_u(
                light[c], v16_mulhi_gain(v16_mulhi_u(albedo[c], p->half_factor[c]),
                                         v16_load(batch->diffuse[c] + i), p->excess_gain * 2));
    }
}

FX_INLINE void add_highlight(fx_batch *batch, const palette *p, uint32_t has, int i, v16 albedo[3],
                             v16 light[3])
{
    v16 ks = p->ks;
    if (has >> FX_CHANNEL_ROUGHNESS & 1)
        ks = v16_sub_sat_u(
            ks, v16_mulhi_u(load_channel(batch, FX_CHANNEL_ROUGHNESS, i), p->ks_per_roughness));
    if (FX_RARELY(has >> FX_CHANNEL_SPECULAR & 1))
        ks = v16_mulhi_u(ks, load_channel(batch, FX_CHANNEL_SPECULAR, i));
    v16_store(batch->ks_q16 + i, ks);
    v16 share[3] = {ks, ks, ks};
    if (has >> FX_CHANNEL_SPECULAR_COLOR & 1) {
        EACH_CHANNEL(c)
            albedo[c] = load_decoded(batch, FX_CHANNEL_SPECULAR_COLOR + c, i);
    }
    if (has & IS_TINTED) {
        EACH_CHANNEL(c)
            share[c] = v16_mulhi_u(
                ks, v16_add_sat_u(p->tint[c], v16_mulhi_u(albedo[c], p->tint_per_color[c])));
    }
    EACH_CHANNEL(c) {
        v16 highlight = v16_load(batch->highlight[c] + i);
        light[c] = v16_add_sat_u(light[c], FX_RARELY(has & IS_SCALED)
                                               ? v16_mulhi_gain(share[c], highlight, p->excess_gain)
                                               : v16_mulhi_u(share[c], highlight));
    }
}

FX_INLINE void find_light(fx_batch *batch, const palette *p, uint32_t has)
{
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 albedo[3], light[3];
        find_diffuse(batch, p, has, i, albedo, light);
        if (has & HAS_HIGHLIGHTS)
            add_highlight(batch, p, has, i, albedo, light);
        if (has & EMITS) {
            EACH_CHANNEL(c) {
                v16 own = p->emission[c];
                if (has >> FX_CHANNEL_EMISSION & 1)
                    own = v16_mulhi_u(load_decoded(batch, FX_CHANNEL_EMISSION + c, i), own);
                light[c] = v16_add_sat_u(light[c], own);
            }
        }
        EACH_CHANNEL(c)
            v16_store(batch->color[c] + i, light[c]);
    }
}

/* The same curve serves every exponent, so batches meet with no seam. */
FX_INLINE void encode_rows(fx_batch *batch, const palette *p, int exponent, bool keeps_highlights)
{
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 light[3], encoded[3], brightest = v16_splat(0);
        EACH_CHANNEL(c) {
            light[c] = v16_load(batch->color[c] + i);
            encoded[c] = v16_mul(v16_min_u(light[c], p->one), p->gain);
            brightest |= light[c];
        }
        v16_encode_all(encoded, 3);
        if (keeps_highlights && v16_any(~v16_equal(brightest & ~p->one, v16_splat(0)))) {
            EACH_CHANNEL(c)
                encoded[c] +=
                    v16_encode_excess(v16_shr_u(v16_sub_sat_u(light[c], p->one), 4 - 2 * exponent));
        }
        EACH_CHANNEL(c)
            v16_store(batch->color[c] + i, encoded[c]);
    }
}

void fx_color_lit(const fx_tile *tile, fx_batch *batch)
{
    const fx_draw *draw = batch->draw;
    const fx_finish *finish = draw->finish;
    const int exponent = fx_min(batch->range_exponent, FX_LIGHT_EXPONENT);
    uint32_t has =
        (finish->mapped & CHANNELS) | (finish->is_tinted ? IS_TINTED : 0) |
        (draw->geometry->colors_q14 ? HAS_COLORS : 0) |
        (draw->emission_q16[0] | draw->emission_q16[1] | draw->emission_q16[2] ? EMITS : 0);
    if (batch->has_sums)
        has |= HAS_SUMS | (finish->is_shiny ? HAS_HIGHLIGHTS : 0) |
               (batch->range_exponent > exponent ? IS_SCALED : 0);
    palette p;
    mix_palette(&p, tile, batch, exponent);
    if ((has & (UNUSUAL | HAS_SUMS)) == HAS_SUMS)
        find_light(batch, &p, (has & ~(uint32_t)UNUSUAL) | HAS_SUMS);
    else
        find_light(batch, &p, has);
    if (tile->frame->keeps_highlights && exponent)
        encode_rows(batch, &p, exponent, true);
    else
        encode_rows(batch, &p, exponent, false);
}
