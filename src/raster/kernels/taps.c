/* Chooses mip levels and texels, lane by lane, for any size and way of wrapping. */
#include "raster/kernels/tile_pass.h"

/* How far across the texture a coordinate falls, in Q32. */
FX_INLINE v32 wrap(v32 u, int uv_bits, fx_edge edge)
{
    if (edge == FX_EDGE_CLAMP)
        u = v32_min_s(v32_max_s(u, v32_splat(0)), v32_splat((1u << uv_bits) - 1));
    v32 across = v32_shl(u, 32 - uv_bits);
    return edge == FX_EDGE_MIRROR ? across ^ v32_shr_s(v32_shl(u, 31 - uv_bits), 31) : across;
}

typedef struct axis {
    fx_edge edge;
    int size_bits; /* with one to spare: the texel's place has 32 less this bits of fraction */
} axis;

/* `offsets` picks each lane's level. `is_plain` promises a bilinear texture that repeats. */
FX_INLINE void place_level(fx_taps *taps, const fx_layer *layer, const fx_level *levels,
                           int uv_bits, const uint32_t *const uv[2], const uint32_t *lod_q8,
                           const uint32_t *offsets, int first, int count, bool is_plain)
{
    const fx_texture *texture = layer->texture;
    const axis axes[2] = {{is_plain ? FX_EDGE_REPEAT : texture->edge[0],
                           fx_bit_length(2 * texture->levels[0].width - 1)},
                          {is_plain ? FX_EDGE_REPEAT : texture->edge[1],
                           fx_bit_length(2 * texture->levels[0].height - 1)}};
    const v32 if_minified = v32_splat(layer->nearest_minified ? ~0u : 0);
    const v32 if_magnified = v32_splat(layer->nearest_magnified ? ~0u : 0);
    const fx_texel_steps steps = fx_steps_of(texture);
    const uint32_t *const rows[2] = {uv[0], uv[1]};
    FX_EACH_V32(i, count) {
        v32 level[4], texel[2];
        v32_gather_rows(levels, offsets + i, level);
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            int bits = 32 - axes[k].size_bits;
            v32 across = wrap(v32_load(rows[k] + i), uv_bits, axes[k].edge);
            v32 exact = v32_mul(v32_shr_u(across, axes[k].size_bits), level[2 + k]);
            v32 place = exact - (1u << (bits - 1));
            if (!is_plain) {
                v32 is_minified = v32_less_s(v32_splat(0), v32_load(lod_q8 + i));
                place = v32_select(v32_select(is_minified, if_minified, if_magnified),
                                   exact & (~0u << bits), place);
            }
            v32 is_before = v32_shr_s(place, 31);
            place = axes[k].edge == FX_EDGE_REPEAT
                        ? place + (v32_shl(level[2 + k], bits) & is_before)
                        : place & ~is_before;
            v32_store_s16(taps->fraction_q16[k] + first + i,
                          v32_shr_s(v32_shl(place, axes[k].size_bits), 16));
            texel[k] = level[k] + v32_shr_u(place, bits);
        }
        v32_store(taps->texel + first + i,
                  v32_texel_offset(steps, texel[0] | v32_shl(texel[1], 16)));
    }
}

void fx_place_taps(fx_layer_taps *taps, const fx_layer *layer, int uv_bits,
                   const uint32_t *const uv[2], const uint32_t *lod_q8, int first, int count)
{
    const fx_texture *texture = layer->texture;
    const bool blends_levels = layer->blends_levels;
    const v32 last_level = v32_splat((uint32_t)(texture->level_count - 1) << 8);
    _Alignas(64) fx_wide_row offsets;
    FX_EACH_V32(i, count) {
        v32 lod = v32_load(lod_q8 + i) + (blends_levels ? 0u : 128u);
        lod = v32_min_s(v32_max_s(lod, v32_splat(0)), last_level);
        v32_store(offsets + i, v32_shl(v32_shr_u(lod, 8), 4));
        if (blends_levels)
            v32_store_s16(taps->second_share_q15 + first + i,
                          v32_mul_short(v32_max_s((lod & 255) - FX_BLEND_MARGIN_Q8, v32_splat(0)),
                                        v32_splat(FX_BLEND_GAIN_Q8 / 2)));
    }
    bool is_plain = texture->edge[0] == FX_EDGE_REPEAT && texture->edge[1] == FX_EDGE_REPEAT &&
                    !layer->nearest_minified && !layer->nearest_magnified;
    for (int l = 0; l <= blends_levels; l++) {
        if (is_plain)
            place_level(&taps->level[l], layer, texture->levels + l, uv_bits, uv, lod_q8, offsets,
                        first, count, true);
        else
            place_level(&taps->level[l], layer, texture->levels + l, uv_bits, uv, lod_q8, offsets,
                        first, count, false);
    }
}
