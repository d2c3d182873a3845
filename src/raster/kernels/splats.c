/* Blends splats into a tile. */
#include "raster/kernels/splats.h"

#include "raster/splats.h"

enum { ONE = 1 << FX_SPLAT_BITS, UV_BITS = 21, FADE_BITS = 8 };

typedef struct brush {
    const fx_splat *splat;
    int64_t at_tile_q20[2];
    int32_t reach_q20[2]; /* from a block's middle */
    v16 slope[2][2], color[3], alpha, softness, per_softness;
    int fade_shift;
} brush;

/* Some whole rows of a block. */
typedef struct stroke {
    int block, first, end;
    int32_t at_q20[2];
} stroke;

/* Leaves the texels in the batch's channels. */
static void fetch_texels(fx_tile *tile, const fx_splat *splat, const stroke *s)
{
    fx_batch *batch = &tile->batch;
    _Alignas(64) uint32_t uv[2][64 + FX_MAX_LANES], lod[64];
    int count = s->end - s->first;
    for (int c = 0; c < 2; c++) {
        FX_EACH_V32(i, count) {
            v32 place = v32_counting_from(i) + (uint32_t)s->first;
            v32_store(uv[c] + i, v32_mul(place & 7, v32_splat((uint32_t)splat->slope_q20[c][0])) +
                                     v32_mul(v32_shr_u(place, 3),
                                             v32_splat((uint32_t)splat->slope_q20[c][1])) +
                                     (uint32_t)(s->at_q20[c] + (1 << 20)));
        }
    }
    v32_fill(lod, (uint32_t)splat->lod_q8, count);
    fx_begin_batches(tile, splat->textured, FX_BATCH_SHADE);
    fx_place_taps(batch->taps, splat->textured->finish->layers, UV_BITS,
                  (const uint32_t *const[]){uv[0], uv[1]}, lod, 0, count);
    batch->count = count;
    fx_find_texels(batch);
    fx_fetch_texels(batch);
    if (!fx_is_mapped(splat->textured->finish, FX_CHANNEL_ALPHA))
        v16_fill(batch->channel[FX_CHANNEL_ALPHA], FX_TEXEL_ONE - FX_TEXEL_BIAS, count);
    batch->count = 0;
}

FX_INLINE v16 texel_q15(const fx_batch *batch, int channel, int i)
{
    v16 texel = v16_load(batch->channel[channel] + i) + v16_splat(FX_TEXEL_BIAS);
    return texel + v16_shr_u(texel, 8);
}

/* u and v come as magnitudes in Q15, held to 1. */
FX_INLINE v16 opacity_q15(const fx_splat *splat, v16 u, v16 v)
{
    const v16 one = v16_splat(32767);
    v16 inside = one - v16_mul_q15(v, v);
    if (!splat->end_gain)
        inside = v16_sub_sat_u(inside, v16_mul_q15(u, u));
    inside = v16_mul_q15(inside, inside);
    if (!splat->end_gain)
        return inside;
    v16 to_end = v16_min_s(one - u, v16_splat(32767 / splat->end_gain));
    return v16_mul_q15(inside, v16_mul(to_end, v16_splat(splat->end_gain)));
}

FX_INLINE void paint(fx_tile *tile, const brush *b, const stroke *s, bool is_textured)
{
    const fx_splat *splat = b->splat;
    const int slot = s->block * 64 + s->first, count = s->end - s->first;
    _Alignas(64) uint16_t gap[64];
    FX_EACH_V32(i, count)
        v32_store_s16(gap + i, v32_shr_s((uint32_t)splat->depth - v32_load(tile->depth + slot + i),
                                         b->fade_shift));
    const v16 brightest = v16_splat(tile->frame->keeps_highlights ? 32767 : FX_WHITE);
    FX_EACH_V16(i, count) {
        v16 place = v16_load_u8(fx_counting_bytes + s->first + i), magnitude[2];
        FX_UNROLL
        for (int c = 0; c < 2; c++) {
            v16 value = v16_splat(s->at_q20[c] >> (20 - FX_SPLAT_BITS)) +
                        v16_mul(place & 7, b->slope[c][0]) +
                        v16_mul(v16_shr_u(place, 3), b->slope[c][1]);
            value = v16_min_s(v16_max_s(value, v16_splat(0) - value), v16_splat(ONE));
            magnitude[c] = v16_min_u(v16_shl(value, 15 - FX_SPLAT_BITS), v16_splat(32767));
        }
        v16 alpha = is_textured
                        ? texel_q15(&tile->batch, FX_CHANNEL_ALPHA, i) &
                              v16_less_s(v16_max_s(magnitude[0], magnitude[1]), v16_splat(32767))
                        : opacity_q15(splat, magnitude[0], magnitude[1]);
        v16 fade = v16_mul(v16_min_s(v16_max_s(v16_load(gap + i), v16_splat(0)), b->softness),
                           b->per_softness);
        alpha = v16_mul_q15(v16_mul_q15(alpha, b->alpha), v16_min_u(fade, v16_splat(32767)));
        if (V16_LANES > 8)
            alpha &= v16_less_s(v16_load_u8(fx_counting_bytes + i), v16_splat(count));
        v16 hidden = splat->adds ? v16_splat(0) : alpha;
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            v16 color = is_textured ? v16_mul_q15(b->color[c],
                                                  texel_q15(&tile->batch, FX_CHANNEL_COLOR + c, i))
                                    : b->color[c];
            uint16_t *stored = tile->color[c] + slot + i;
            v16 below = v16_load(stored);
            v16 mixed =
                v16_add_sat_s(below - v16_mul_q15(below, hidden), v16_mul_q15(color, alpha));
            v16_store(stored, v16_min_s(mixed, v16_max_s(brightest, below)));
        }
    }
}

static void draw_splat(fx_tile *tile, const fx_splat *splat)
{
    brush b;
    b.splat = splat;
    FX_UNROLL
    for (int c = 0; c < 2; c++) {
        const int32_t *slope = splat->slope_q20[c];
        b.at_tile_q20[c] = ((int64_t)slope[0] * (tile->left * 256 - splat->centre[0]) +
                            (int64_t)slope[1] * (tile->top * 256 - splat->centre[1])) >>
                           8;
        b.reach_q20[c] = (int32_t)((fx_abs64(slope[0]) + fx_abs64(slope[1])) * 7 / 2 + (1 << 20));
        FX_UNROLL
        for (int k = 0; k < 2; k++)
            b.slope[c][k] = v16_splat((int)fx_shr_round64(slope[k], 20 - FX_SPLAT_BITS));
    }
    FX_UNROLL
    for (int c = 0; c < 3; c++)
        b.color[c] = v16_splat(splat->color[c]);
    b.fade_shift = fx_max(fx_bit_length((uint32_t)splat->softness) - FADE_BITS, 0);
    b.alpha = v16_splat(splat->alpha_q15);
    b.softness = v16_splat(splat->softness >> b.fade_shift);
    b.per_softness = v16_splat(32767 / (splat->softness >> b.fade_shift) + 1);

    const int left = fx_max(splat->left - tile->left, 0),
              right = fx_min(splat->right - tile->left, FX_TILE);
    const int top = fx_max(splat->top - tile->top, 0),
              bottom = fx_min(splat->bottom - tile->top, FX_TILE);
    for (int y = top & -8; y < bottom; y += 8) {
        for (int x = left & -8; x < right; x += 8) {
            stroke s = {y + x / 8, 8 * fx_max(top - y, 0), 8 * fx_min(bottom - y, 8), {0}};
            bool is_seen = tile->farthest[s.block] < (uint32_t)splat->depth;
            FX_UNROLL
            for (int c = 0; c < 2; c++) {
                const int64_t across = splat->slope_q20[c][0], down = splat->slope_q20[c][1];
                int64_t at = b.at_tile_q20[c] + across * x + down * y;
                is_seen &= fx_abs64(at + ((across + down) * 7 >> 1)) < b.reach_q20[c];
                s.at_q20[c] = (int32_t)at;
            }
            if (is_seen && splat->textured) {
                fetch_texels(tile, splat, &s);
                paint(tile, &b, &s, true);
            } else if (is_seen) {
                paint(tile, &b, &s, false);
            }
        }
    }
}

uint32_t fx_draw_splats(fx_tile *tile, uint32_t drawn, int32_t depth)
{
    const fx_splats *all = tile->view->splats;
    const uint32_t *start = all->tile_starts +
                            (ptrdiff_t)(tile->top >> FX_TILE_BITS) * all->tiles_across +
                            (tile->left >> FX_TILE_BITS);
    const uint32_t *listed = all->listed + start[0], count = start[1] - start[0], before = drawn;
    for (; drawn < count && all->splats[listed[drawn]].depth < depth; drawn++) {
        if (drawn + 2 < count)
            __builtin_prefetch(&all->splats[listed[drawn + 2]]);
        draw_splat(tile, &all->splats[listed[drawn]]);
    }
    if (drawn > before)
        fx_note_tile(tile, "particles");
    return drawn;
}
