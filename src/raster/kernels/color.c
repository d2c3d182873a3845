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

static void find_ks(fx_batch *batch)
{
    const fx_finish *finish = batch->draw->finish;
    const v16 smooth = v16_splat(finish->ks_q16),
              per_roughness = v16_splat(finish->ks_per_roughness_q16);
    const bool has_roughness = fx_is_mapped(finish, FX_CHANNEL_ROUGHNESS);
    const bool has_specular = fx_is_mapped(finish, FX_CHANNEL_SPECULAR);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 ks = smooth;
        if (has_roughness)
            ks = v16_sub_sat_u(
                ks, v16_mulhi_u(load_channel(batch, FX_CHANNEL_ROUGHNESS, i), per_roughness));
        if (has_specular)
            ks = v16_mulhi_u(ks, load_channel(batch, FX_CHANNEL_SPECULAR, i));
        v16_store(batch->ks_q16 + i, ks);
    }
}

/* `is_plain` promises lamps in range, and no vertex colours, emission or occlusion. */
FX_INLINE void find_light(const fx_tile *tile, fx_batch *batch, int c, bool is_plain)
{
    const fx_draw *draw = batch->draw;
    const fx_finish *finish = draw->finish;
    const int exponent = fx_min(batch->range_exponent, FX_LIGHT_EXPONENT), count = batch->count;
    const bool is_scaled = !is_plain && batch->range_exponent > exponent;
    const v16 gain = v16_splat(1 << 2 * (batch->range_exponent - exponent));
    const v16 half_factor = v16_splat((int)(finish->albedo_q16[c] + 1) / 2),
              twice_gain = gain + gain;
    const int64_t ambient_q32 = (int64_t)tile->view->ambient_q16[c] * finish->albedo_q16[c];
    const v16 ambient =
        v16_splat((int)fx_min64(fx_shr_round64(ambient_q32, 16 + 2 * exponent), 65535));
    const v16 emission = v16_splat((int)fx_min64(draw->emission_q16[c] >> 2 * exponent, 65535));
    const v16 tint = v16_splat(finish->tint_q16[c]),
              tint_per_color = v16_splat(finish->tint_per_color_q16[c]);
    const bool has_sums = is_plain || batch->has_sums, is_shiny = has_sums && finish->is_shiny;
    const bool is_tinted = finish->is_tinted;
    const bool has_colors = !is_plain && draw->geometry->colors_q14;
    const uint32_t mapped = is_plain ? 0 : finish->mapped;
    FX_EACH_V16(i, count) {
        v16 albedo = load_decoded(batch, FX_CHANNEL_COLOR + c, i), around = ambient;
        if (has_colors) {
            v16 color = v16_clamp_s(v16_load(batch->vertex_color_q14[c] + i), 0, 16383);
            albedo = v16_mulhi_u(albedo, v16_shl(color, 2));
        }
        if (mapped >> FX_CHANNEL_OCCLUSION & 1) {
            v16 hidden = v16_splat(2 * FX_TEXEL_ONE) - load_channel(batch, FX_CHANNEL_OCCLUSION, i);
            around = v16_mulhi_u(around, ~v16_mulhi_u(hidden, v16_splat(finish->occlusion_q16)));
        }
        v16 diffuse = has_sums ? v16_load(batch->diffuse[c] + i) : v16_splat(0);
        v16 light = is_scaled ? v16_add_sat_u(v16_mulhi_gain(v16_mulhi_u(albedo, half_factor),
                                                             diffuse, twice_gain),
                                              v16_mulhi_u(albedo, around))
                              : v16_mulhi_u(albedo, v16_add_sat_u(diffuse, around));
        if (is_shiny) {
            v16 ks = v16_load(batch->ks_q16 + i), highlight = v16_load(batch->highlight[c] + i);
            if (mapped >> FX_CHANNEL_SPECULAR_COLOR & 1)
                albedo = load_decoded(batch, FX_CHANNEL_SPECULAR_COLOR + c, i);
            if (is_tinted)
                ks = v16_mulhi_u(ks, v16_add_sat_u(tint, v16_mulhi_u(albedo, tint_per_color)));
            light = v16_add_sat_u(light, is_scaled ? v16_mulhi_gain(ks, highlight, gain)
                                                   : v16_mulhi_u(ks, highlight));
        }
        if (mapped >> FX_CHANNEL_EMISSION & 1)
            light = v16_add_sat_u(
                light, v16_mulhi_u(load_decoded(batch, FX_CHANNEL_EMISSION + c, i), emission));
        else if (!is_plain)
            light = v16_add_sat_u(light, emission);
        v16_store(batch->color[c] + i, light);
    }
}

/* The same curve serves every exponent, so batches meet with no seam. */
FX_INLINE void encode_row(uint16_t *row, int count, int exponent, bool keeps_highlights)
{
    const v16 one = v16_splat(65535 >> 2 * exponent), gain = v16_splat(1 << 2 * exponent);
    FX_EACH_V16(i, count) {
        v16 light = v16_load(row + i);
        v16 encoded = v16_encode(v16_mul(v16_min_u(light, one), gain));
        if (keeps_highlights) {
            v16 excess = v16_sub_sat_u(light, one);
            if (v16_any(~v16_equal(excess, v16_splat(0))))
                encoded += v16_encode_excess(v16_shr_u(excess, 4 - 2 * exponent));
        }
        v16_store(row + i, encoded);
    }
}

void fx_color_lit(const fx_tile *tile, fx_batch *batch)
{
    const fx_draw *draw = batch->draw;
    const uint32_t extras = 1u << FX_CHANNEL_OCCLUSION | 1u << FX_CHANNEL_SPECULAR_COLOR;
    bool is_plain = batch->has_sums && batch->range_exponent <= FX_LIGHT_EXPONENT &&
                    !draw->geometry->colors_q14 && !(draw->finish->mapped & extras) &&
                    !(draw->emission_q16[0] | draw->emission_q16[1] | draw->emission_q16[2]);
    if (batch->has_sums && draw->finish->is_shiny)
        find_ks(batch);
    int exponent = fx_min(batch->range_exponent, FX_LIGHT_EXPONENT);
    for (int c = 0; c < 3; c++) {
        is_plain ? find_light(tile, batch, c, true) : find_light(tile, batch, c, false);
        if (tile->frame->keeps_highlights && exponent)
            encode_row(batch->color[c], batch->count, exponent, true);
        else
            encode_row(batch->color[c], batch->count, exponent, false);
    }
}
