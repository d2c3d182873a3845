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

FX_INLINE v32 place_axis(axis a, v32 across, v32 size, v32 is_nearest, uint16_t *fraction)
{
    int bits = 32 - a.size_bits;
    v32 place = v32_mul(v32_shr_u(across, a.size_bits), size);
    place = v32_select(is_nearest, place & (~0u << bits), place - (1u << (bits - 1)));
    v32 is_before = v32_shr_s(place, 31);
    place =
        a.edge == FX_EDGE_REPEAT ? place + (v32_shl(size, bits) & is_before) : place & ~is_before;
    v32_store_s16(fraction, v32_shr_s(v32_shl(place, a.size_bits), 16));
    return v32_shr_u(place, bits);
}

FX_INLINE void place_level(fx_taps *taps, int at, const fx_level *levels, const uint32_t *offsets,
                           const axis axes[2], const v32 across[2], v32 is_nearest)
{
    v32 level[4], texel[2];
    v32_gather_rows(levels, offsets, level);
    FX_UNROLL
    for (int k = 0; k < 2; k++)
        texel[k] = level[k] + place_axis(axes[k], across[k], level[2 + k], is_nearest,
                                         taps->fraction_q16[k] + at);
    v32_store(taps->texel + at, texel[0] | v32_shl(texel[1], 16));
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
            v32_store_s16(taps->second_share_q15 + first + i, v32_shl(lod & 255, 7));
    }
    const axis axes[2] = {{texture->edge[0], fx_bit_length(2 * texture->levels[0].width - 1)},
                          {texture->edge[1], fx_bit_length(2 * texture->levels[0].height - 1)}};
    const v32 if_minified = v32_splat(layer->nearest_minified ? ~0u : 0);
    const v32 if_magnified = v32_splat(layer->nearest_magnified ? ~0u : 0);
    FX_EACH_V32(i, count) {
        v32 is_minified = v32_less_s(v32_splat(0), v32_load(lod_q8 + i));
        v32 is_nearest = v32_select(is_minified, if_minified, if_magnified);
        const v32 across[2] = {wrap(v32_load(uv[0] + i), uv_bits, axes[0].edge),
                               wrap(v32_load(uv[1] + i), uv_bits, axes[1].edge)};
        place_level(&taps->level[0], first + i, texture->levels, offsets + i, axes, across,
                    is_nearest);
        if (blends_levels)
            place_level(&taps->level[1], first + i, texture->levels + 1, offsets + i, axes, across,
                        is_nearest);
    }
}
