/* Cheap water, shaded coarsely: a blended sheet, whose map tilts it between the colour of the sky
 * and that of its depths. */
#include "raster/kernels/coarse.h"

#include "raster/kernels/scan.h"
#include "raster/water.h"
#include "raster/words.h"

/* With the eye at height h over water of thickness t, the bed's depth is less than the surface's by
 * the share t / (h + t). So how far the bed is lost needs no division at a pixel. */
static void find_thickness(const fx_tile *tile, const fx_span *span, uint16_t *thickness_q14)
{
    const fx_triangle *t = span->triangle;
    const int block = span->first_slot / 64, first = span->first_slot % 64;
    const int x = fx_block_x(tile, (uint32_t)block),
              y = fx_block_y(tile, (uint32_t)block) + first / 8;
    const int32_t middle = fx_max(
        fx_narrow(fx_plane_depth(t, x + 4, y + span->count / 16), FX_NEAREST_DEPTH), t->farthest);
    const fx_coarse_water *water = t->item.draw->coarse->water;
    const int32_t lost =
        (tile->view->focal_q8 ? fx_mul_shr(middle, water->lost_at, 30) : water->lost_at) | 1;
    const int bits = fx_bit_length((uint32_t)lost), down = fx_max(bits - 14, 0);
    const v32 corner = v32_splat((uint32_t)fx_plane_depth(t, x, y));
    const uint32_t dx = (uint32_t)(t->depth_dx_q16 >> 16), dy = (uint32_t)(t->depth_dy_q16 >> 16);
    const fx_ramp ramp = fx_make_ramp(dx, dy);
    v32 own = corner + ramp.first;
    for (int row = 0; row < span->count; row += fx_max(V32_LANES, 8)) {
        FX_UNROLL
        FX_EACH_V32(i, 8) {
            v32_store_s16(
                thickness_q14 + row + i,
                v32_shr_s(own - v32_load(tile->depth + span->first_slot + row + i), down));
            own += fx_ramp_step(&ramp, i);
        }
    }
    const int32_t most = lost >> down, up = 16 - fx_bit_length((uint32_t)most);
    const v16 limit = v16_splat(most), per_most = v16_splat((1 << 30) / (most << up));
    FX_EACH_V16(i, span->count) {
        v16 gap = v16_min_s(v16_max_s(v16_load(thickness_q14 + i), v16_splat(0)), limit);
        v16_store(thickness_q14 + i, v16_mulhi_u(v16_shl(gap, up), per_most));
    }
}

/* Leaves the slopes in Q15, in place of the first layer's texels. */
static void find_slopes(fx_batch *batch)
{
    fx_row *texels = batch->cell->rows.texels;
    const int16_t(*turns)[2] = batch->draw->coarse->water->to_slope_q15;
    const v16 first = v16_splat(turns[0][0]);
    const v16 second[2] = {v16_splat(turns[1][0]), v16_splat(turns[1][1])};
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 x = v16_load(texels[8 + FX_MAP_SLOPE_X] + i),
            z = v16_load(texels[8 + FX_MAP_SLOPE_Z] + i);
        v16_store(texels[0] + i, v16_mulhi_s(v16_load(texels[FX_MAP_SLOPE_X] + i), first) +
                                     v16_mulhi_s(x, second[0]) - v16_mulhi_s(z, second[1]));
        v16_store(texels[1] + i, v16_mulhi_s(v16_load(texels[FX_MAP_SLOPE_Z] + i), first) +
                                     v16_mulhi_s(x, second[1]) + v16_mulhi_s(z, second[0]));
    }
}

/* Leaves the share of the sky in `gain_q15`, and alpha in place of the thickness. From below, the
 * sky shows where the ray is steep. */
static void find_reflection(fx_batch *batch)
{
    const fx_cell *cell = batch->cell;
    fx_cell_rows *rows = &batch->cell->rows;
    const fx_lane_field cosine = fx_splat_field(cell, FX_SAMPLE_CLEAR);
    const v16 tilt[2] = {v16_splat(fx_mean_field(cell, FX_SAMPLE_TILT)),
                         v16_splat(fx_mean_field(cell, FX_SAMPLE_TILT + 1))};
    const v16 least = v16_splat(batch->draw->water->least_reflection_q16 / 2);
    const bool is_below = cell->is_from_below;
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 shares[3];
        fx_load_shares(rows, i, shares);
        v16 facing_q13 = fx_field_at(&cosine, shares, false) +
                         v16_mulhi_s(v16_load(rows->texels[0] + i), tilt[0]) +
                         v16_mulhi_s(v16_load(rows->texels[1] + i), tilt[1]);
        if (is_below) {
            v16_store(rows->gain_q15 + i,
                      v16_shl(v16_clamp_s(facing_q13 - v16_splat(3600), 0, 4095), 3));
            v16_store(batch->alpha_q15 + i, v16_splat(32767));
            continue;
        }
        v16 grazing = ~v16_shl(v16_clamp_s(facing_q13, 0, 8191), 3);
        v16 square = v16_mulhi_u(grazing, grazing);
        v16 sky = v16_add_sat_s(v16_shr_u(v16_mulhi_u(square, square), 1), least);
        v16_store(rows->gain_q15 + i, sky);
        v16 thickness_q14 = v16_load(batch->alpha_q15 + i);
        v16 clear = v16_shl(v16_sub_sat_u(v16_splat(16383), thickness_q14), 2);
        v16 shore = v16_shl(v16_min_s(thickness_q14, v16_splat(511)), 7);
        v16 seen = v16_mulhi_u(v16_mulhi_u(clear, clear), v16_splat(32767) - sky);
        v16_store(batch->alpha_q15 + i, v16_mulhi_u(v16_splat(32767) - seen, shore | 127));
    }
}

static void mix_colors(fx_batch *batch)
{
    fx_lane_field sky[3];
    fx_lane_field depths[3];
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        sky[c] = fx_splat_field(batch->cell, FX_SAMPLE_LIGHT + c);
        depths[c] = fx_splat_field(batch->cell, FX_SAMPLE_HAZE + c);
    }
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 shares[3], mirrored = v16_load(batch->cell->rows.gain_q15 + i);
        fx_load_shares(&batch->cell->rows, i, shares);
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            v16 low = fx_field_at(&depths[c], shares, false),
                rise = fx_field_at(&sky[c], shares, false) - low;
            v16_store(batch->color[c] + i,
                      v16_max_s(low + v16_mulhi_s(rise + rise, mirrored), v16_splat(0)));
        }
    }
}

static void find_glint(fx_batch *batch)
{
    enum { EDGE_Q14 = 160 };
    const fx_cell *cell = batch->cell;
    fx_cell_rows *rows = &batch->cell->rows;
    const fx_lane_field halfway[2] = {fx_splat_field(cell, FX_SAMPLE_HALFWAY),
                                      fx_splat_field(cell, FX_SAMPLE_HALFWAY + 1)};
    const fx_lane_field peak = fx_splat_field(cell, FX_SAMPLE_SHINE);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 shares[3], angle[2];
        fx_load_shares(rows, i, shares);
        FX_UNROLL
        for (int k = 0; k < 2; k++)
            angle[k] = v16_add_sat_s(
                v16_shl(v16_clamp_s(fx_field_at(&halfway[k], shares, false), -16000, 16000), 1),
                v16_load(rows->texels[k] + i));
        v16 lobe =
            fx_lobe_q16(angle[0], angle[1], v16_splat(EDGE_Q14), v16_splat(65535 / EDGE_Q14));
        v16_store(rows->shine + i,
                  v16_mulhi_u(v16_max_s(fx_field_at(&peak, shares, false), v16_splat(0)), lobe));
    }
}

void fx_color_water_cell(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    for (int s = 0; s < batch->span_count && !batch->cell->is_from_below; s++)
        find_thickness(tile, &batch->spans[s], batch->alpha_q15 + batch->spans[s].first);
    find_slopes(batch);
    find_reflection(batch);
    mix_colors(batch);
    FX_TELL(tile->view, colored, tile);
    if (!fx_may_shine(batch->cell, batch->draw->coarse))
        return;
    find_glint(batch);
    fx_add_shine(batch);
    fx_note_batch(tile, "glint");
}
