/* Fog over a whole tile.
 *
 * Most blocks show one surface, across which the veil hardly changes. So it is first woven at five
 * places in each block, with a lane for each block. Where those show it to be nearly linear in a
 * pixel's place and depth, they stand for all 64. Only the other blocks are woven pixel by pixel.
 */
#include "raster/kernels/air.h"

#include "raster/kernels/scan.h"
#include "raster/water.h"

enum { MIDDLE, FARTHEST, NEAREST, LEFT, TOP, SAMPLES };
enum { LEAST_FOCAL = 200, LEAST_BLOCKS = 12 }; /* with less, it is too coarse or does not pay */
enum { MOST_BEND = 400, MOST_SLOPE = 900, MOST_RISE = 12000 }; /* in Q16 */

typedef struct survey {
    _Alignas(64) uint32_t depths[LEFT][FX_BLOCKS];
    fx_veil veils[SAMPLES];
    const fx_haze *haze;
    uint64_t smooth; /* blocks */
} survey;

static void measure_depths(const fx_tile *tile, uint64_t blocks, survey *s)
{
    const int32_t sky = tile->view->air->rays.sky_depth;
    for (size_t block = 0; block < FX_BLOCKS; block++) {
        v32 least = v32_splat(INT32_MAX), greatest = v32_splat(0);
        FX_UNROLL
        FX_EACH_V32(i, 64) {
            least = v32_min_s(least, v32_load(tile->depth + block * 64 + i));
            greatest = v32_max_s(greatest, v32_load(tile->depth + block * 64 + i));
        }
        const int32_t far = v32_least_s(least), near = v32_greatest_s(greatest);
        const bool is_close = far > tile->view->far_depth && near <= FX_NEAREST_DEPTH &&
                              (near <= sky || (far > sky && near - far < far / 2));
        s->depths[FARTHEST][block] = is_close ? (uint32_t)far : FX_NEAREST_DEPTH;
        s->depths[NEAREST][block] = is_close ? (uint32_t)near : FX_NEAREST_DEPTH;
        s->depths[MIDDLE][block] = (s->depths[FARTHEST][block] + s->depths[NEAREST][block]) / 2;
        s->smooth |= (uint64_t)is_close << block;
    }
    s->smooth &= blocks;
}

FX_INLINE const uint16_t *row_of(const survey *s, int sample, int c, bool is_added)
{
    return is_added ? s->veils[sample].added_q16[c] : s->veils[sample].kept_q16[c];
}

FX_INLINE v16 gap_between(v16 a, v16 b)
{
    return v16_sub_sat_u(a, b) | v16_sub_sat_u(b, a);
}

static uint64_t find_linear(const survey *s, int c, bool is_added)
{
    uint64_t linear = 0;
    FX_EACH_V16(i, FX_BLOCKS) {
        v16 at[SAMPLES];
        FX_UNROLL
        for (int k = 0; k < SAMPLES; k++)
            at[k] = v16_load(row_of(s, k, c, is_added) + i);
        v16 bend = gap_between(v16_shr_u(at[FARTHEST], 1) + v16_shr_u(at[NEAREST], 1), at[MIDDLE]);
        v16 slope =
            v16_add_sat_u(gap_between(at[LEFT], at[MIDDLE]), gap_between(at[TOP], at[MIDDLE]));
        v16 excess = v16_sub_sat_u(bend, v16_splat(MOST_BEND)) |
                     v16_sub_sat_u(slope, v16_splat(MOST_SLOPE)) |
                     v16_sub_sat_u(gap_between(at[FARTHEST], at[NEAREST]), v16_splat(MOST_RISE));
        linear |= (uint64_t)v16_mask_bits(v16_equal(excess, v16_splat(0))) << i;
    }
    return linear;
}

/* Leaves the blocks that the samples can stand for in `smooth`. */
static void take_survey(const fx_tile *tile, uint64_t blocks, survey *s)
{
    const fx_air *air = tile->view->air;
    s->haze = !air->immersion ? air->fog : air->immersion->is_partial ? NULL : air->immersion->haze;
    s->smooth = 0;
    if (!s->haze || tile->view->focal_q8 < LEAST_FOCAL * 256)
        return;
    measure_depths(tile, blocks, s);
    if (fx_count_bits(s->smooth) < LEAST_BLOCKS) {
        s->smooth = 0;
        return;
    }
    for (int k = 0; k < SAMPLES; k++) {
        const fx_corner_pixel first = {tile->left + 4 * (k != LEFT), tile->top + 4 * (k != TOP), 3};
        fx_stretch stretch;
        fx_find_stretch(air, first, s->depths[k < LEFT ? k : MIDDLE], &stretch);
        fx_weave_veil(tile->view, s->haze, &stretch, &s->veils[k]);
    }
    for (int c = 0; c < (s->haze->is_tinted ? 3 : 1); c++)
        s->smooth &= find_linear(s, c, false) & find_linear(s, c, true);
}

/* `nearness` is each pixel's depth above the block's middle one, and `per_range` is 2^27 over the
 * whole range of that. */
FX_INLINE void spread_row(const survey *s, size_t block, int c, bool is_added,
                          const uint16_t nearness[64], int32_t per_range, uint16_t *out_q16)
{
    int32_t at[SAMPLES];
    FX_UNROLL
    for (int k = 0; k < SAMPLES; k++)
        at[k] = row_of(s, k, c, is_added)[block];
    const v16 across = v16_splat((at[MIDDLE] - at[LEFT] + 2) >> 2);
    const v16 down = v16_splat((at[MIDDLE] - at[TOP] + 2) >> 2);
    const v16 rise = v16_splat((at[NEAREST] - at[FARTHEST]) * per_range >> 12);
    const v16 middle = v16_splat(at[MIDDLE] ^ 0x8000);
    FX_UNROLL
    FX_EACH_V16(i, 64) {
        v16 slot = v16_load_u8(fx_counting_bytes + i);
        v16 change = v16_mul((slot & 7) - v16_splat(4), across) +
                     v16_mul(v16_shr_u(slot, 3) - v16_splat(4), down) +
                     v16_mul_q15(v16_load(nearness + i), rise);
        v16_store(out_q16 + i, v16_add_sat_s(middle, change) ^ 0x8000);
    }
}

static void spread_veil(const survey *s, size_t block, const uint32_t depths[64], fx_veil *out)
{
    const uint32_t range = (s->depths[NEAREST][block] - s->depths[FARTHEST][block]) | 1;
    const int up = 31 - fx_bit_length(range);
    const int32_t per_range = (1 << 27) / (int32_t)(range << up >> 16);
    _Alignas(64) uint16_t nearness[64];
    FX_UNROLL
    FX_EACH_V32(i, 64)
        v32_store_s16(nearness + i,
                      v32_shr_s(v32_shl(v32_load(depths + i) - s->depths[MIDDLE][block], up), 16));
    for (int c = 0; c < (s->haze->is_tinted ? 3 : 1); c++) {
        spread_row(s, block, c, false, nearness, per_range, out->kept_q16[c]);
        spread_row(s, block, c, true, nearness, per_range, out->added_q16[c]);
    }
}

void fx_veil_tile(fx_tile *tile)
{
    uint64_t blocks = fx_blocks_of(tile, fx_tile_pixels(tile));
    survey s;
    take_survey(tile, blocks, &s);
    while (blocks) {
        const size_t block = (size_t)fx_take_lowest_bit(&blocks), slot = block * 64;
        const uint32_t *depths = tile->depth + slot;
        uint16_t *const color[3] = {tile->color[0] + slot, tile->color[1] + slot,
                                    tile->color[2] + slot};
        if (s.smooth >> block & 1) {
            fx_veil veil;
            if (tile->view->air->box_count)
                fx_veil_with_boxes(tile, (uint32_t)block, depths, 0, FX_WHOLE_BLOCK, color);
            spread_veil(&s, block, depths, &veil);
            fx_draw_veil(s.haze, &veil, 0, FX_WHOLE_BLOCK, color);
            continue;
        }
        const uint64_t shown = fx_pixels_below(depths, FX_NEAREST_DEPTH + (1 << 29));
        if (shown)
            fx_veil_block(tile, (uint32_t)block, depths, 0, shown, color);
    }
}
