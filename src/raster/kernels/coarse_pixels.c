/* Shades a cell's pixels. No loop here has a root, a division or a rounded product. */
#include "raster/kernels/coarse.h"

#include "raster/kernels/scan.h"

enum { WHITE_ROW = 8 * FX_COARSE_LAYERS, WHITE = 0x7f00 };

#ifndef V16_GATHERS_BYTES
FX_INLINE void v16_gather_bytes(const int8_t *base, const uint32_t *offsets, int count, v16 *fields)
{
    v16_mix_rows(base, base, offsets, v16_splat(0), 8, fields);
    FX_UNROLL
    for (int k = 0; k < count; k++)
        fields[k] = v16_shl(fields[k], 1);
}
#endif

FX_INLINE void pick_texels(fx_batch *batch, const fx_texture *texture, uint32_t *offsets,
                           fx_row *out, int byte_count)
{
    const int count = batch->count, shift = texture->texel_shift;
    const int8_t *texels = texture->texels;
    const v32 steps = v32_splat(1 | (uint32_t)texture->pitch << 16);
    v32_pad(offsets, count);
    FX_EACH_V16(i, count) {
        FX_UNROLL
        FX_EACH_V32(k, V16_LANES)
            v32_store(offsets + i + k,
                      v32_shl(v32_dot_pairs(v32_load(offsets + i + k), steps), shift));
        v16 fields[16];
        v16_gather_bytes(texels, offsets + i, byte_count > 4 ? 8 : 4, fields);
        FX_UNROLL
        for (int k = 0; k < byte_count; k++)
            v16_store(out[k] + i, fields[k]);
    }
}

static void fetch_layer(fx_batch *batch, int index)
{
    const fx_coarse_layer *own = &batch->draw->coarse->layers[index];
    const fx_texture *texture = own->layer->texture;
    uint32_t *offsets = batch->cell->rows.texel[index];
    fx_row *out = batch->cell->rows.texels + (size_t)8 * index;
    if (own->byte_count <= 4 || batch->job == FX_BATCH_ALPHA_TEST)
        pick_texels(batch, texture, offsets, out, 4);
    else if (own->byte_count <= 6)
        pick_texels(batch, texture, offsets, out, 6);
    else
        pick_texels(batch, texture, offsets, out, 8);
}

/* ---- Light */

/* The root of 1 + t is taken as 1 + t/2. What the lamps do not give, no bump can take away. */
static void find_gain(fx_batch *batch, fx_row *normal)
{
    const fx_cell *cell = batch->cell;
    const int count = batch->count, upright = fx_mean_field(cell, FX_SAMPLE_TILT + 2);
    const v16 tilt[3] = {v16_splat(fx_mean_field(cell, FX_SAMPLE_TILT)),
                         v16_splat(fx_mean_field(cell, FX_SAMPLE_TILT + 1)), v16_splat(upright)};
    const v16 at = v16_splat(8192 + 1 - (upright * WHITE >> 16));
    const v16 least = v16_splat(fx_max(8192 - upright * 3 / 4, 2048));
    FX_EACH_V16(i, count) {
        v16 gain_q13 = at;
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            gain_q13 += v16_mulhi_s(v16_load(normal[k] + i), tilt[k]);
        v16_store(batch->cell->rows.gain_q15 + i,
                  v16_shl(v16_min_s(v16_max_s(gain_q13, least), v16_splat(14000)), 2));
    }
}

static void find_shine(fx_batch *batch, fx_row *normal, const uint16_t *roughness)
{
    const fx_coarse_finish *finish = batch->draw->coarse;
    fx_cell_rows *rows = &batch->cell->rows;
    const fx_lane_field halfway[2] = {fx_splat_field(batch->cell, FX_SAMPLE_HALFWAY),
                                      fx_splat_field(batch->cell, FX_SAMPLE_HALFWAY + 1)};
    const fx_lane_field peak = fx_splat_field(batch->cell, FX_SAMPLE_SHINE);
    const v16 edge = v16_splat(finish->lobe_edge_q14), per_edge = v16_splat(finish->per_lobe_edge);
    const v16 ks[2] = {v16_splat(finish->ks_q13[0]), v16_splat(finish->ks_q13[1])};
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 shares[3], angle[2];
        fx_load_shares(rows, i, shares);
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            angle[k] = fx_field_at(&halfway[k], shares, false);
            angle[k] = v16_add_sat_s(angle[k], angle[k]);
            if (normal)
                angle[k] = v16_sub_sat_s(angle[k], v16_load(normal[k] + i));
        }
        v16 shine = v16_mulhi_u(v16_max_s(fx_field_at(&peak, shares, false), v16_splat(0)),
                                fx_lobe_q16(angle[0], angle[1], edge, per_edge));
        if (roughness) {
            v16 ks_q13 =
                v16_max_s(v16_mulhi_s(v16_load(roughness + i), ks[1]) + ks[0], v16_splat(0));
            shine = v16_shl(v16_min_s(v16_mulhi_s(shine, ks_q13), v16_splat(4095)), 3);
        }
        v16_store(rows->shine + i, shine);
    }
}

void fx_add_shine(fx_batch *batch)
{
    const fx_cell *cell = batch->cell;
    int32_t tint[3];
    fx_find_mean_tint(cell, tint);
    const v16 tint_q15[3] = {v16_splat(tint[0]), v16_splat(tint[1]), v16_splat(tint[2])};
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        const v16 shine = v16_load(cell->rows.shine + i);
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            v16_store(batch->color[c] + i, v16_add_sat_s(v16_load(batch->color[c] + i),
                                                         v16_mulhi_u(shine, tint_q15[c])));
    }
}

FX_INLINE void mix_colors(fx_batch *batch, fx_row *texels, bool is_twisted, bool has_uneven_haze)
{
    const fx_cell *cell = batch->cell;
    fx_lane_field light[3], haze[3];
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        light[c] = fx_splat_field(cell, FX_SAMPLE_LIGHT + c);
        haze[c] = fx_splat_field(cell, FX_SAMPLE_HAZE + c);
    }
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 shares[3], gain = v16_load(cell->rows.gain_q15 + i);
        fx_load_shares(&cell->rows, i, shares);
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            v16 own_q15 = v16_mulhi_u(v16_load(texels[c] + i) ^ 0x8000, gain);
            v16 color = v16_mulhi_u(own_q15, fx_field_at(&light[c], shares, is_twisted));
            v16_store(batch->color[c] + i,
                      v16_add_sat_s(color, has_uneven_haze
                                               ? fx_field_at(&haze[c], shares, is_twisted)
                                               : haze[c].middle));
        }
    }
}

/* Haze that changes by under a level across the cell is taken for even. */
FX_INLINE bool has_uneven_haze(const fx_cell *cell)
{
    uint32_t changes = 0;
    FX_UNROLL
    for (int c = FX_SAMPLE_HAZE; c < FX_SAMPLE_HAZE + 3; c++)
        changes |=
            (uint32_t)(cell->slopes.rise[0][c] + 16) | (uint32_t)(cell->slopes.rise[1][c] + 16);
    return changes >= 32;
}

FX_INLINE void add_light(uint16_t *color, v16 added)
{
    v16_store(color, v16_rough_hypotenuse(v16_load(color), added));
}

static void add_glow(fx_batch *batch, fx_row *texels)
{
    const fx_lane_field clear = fx_splat_field(batch->cell, FX_SAMPLE_CLEAR);
    const uint16_t *glow = batch->draw->coarse->glow;
    const v16 color[3] = {v16_splat(2 * glow[0]), v16_splat(2 * glow[1]), v16_splat(2 * glow[2])};
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 shares[3];
        fx_load_shares(&batch->cell->rows, i, shares);
        v16 clear_q15 = v16_shl(v16_max_s(fx_field_at(&clear, shares, false), v16_splat(0)), 2);
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            add_light(
                batch->color[c] + i,
                v16_mulhi_u(v16_mulhi_u(v16_load(texels[c] + i) ^ 0x8000, color[c]), clear_q15));
    }
}

static void light_the_edge(fx_batch *batch)
{
    const fx_front front = batch->draw->coarse->stages->front;
    const v16 edge = v16_splat(front.edge), per_edge = v16_splat(65535 / front.edge);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 heat =
            v16_sub_sat_u(edge, v16_max_s(v16_load(batch->cell->rows.front + i), v16_splat(0)));
        heat = v16_mulhi_u(v16_mul(heat, per_edge), v16_mul(heat, per_edge));
        for (int c = 0; c < 3; c++)
            add_light(batch->color[c] + i, v16_mulhi_u(heat, v16_splat(front.color[c])));
    }
}

static void find_colors(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_coarse_finish *finish = batch->draw->coarse;
    fx_row *texels = batch->cell->rows.texels, *color = texels + finish->rows[FX_COARSE_COLOR];
    fx_row *normal =
        fx_has_map(finish, FX_COARSE_NORMAL) ? texels + finish->rows[FX_COARSE_NORMAL] : NULL;
    const uint16_t *roughness =
        fx_has_map(finish, FX_COARSE_ROUGHNESS) ? texels[finish->rows[FX_COARSE_ROUGHNESS]] : NULL;
    for (int c = 0; c < 3 && finish->rows[FX_COARSE_COLOR] == WHITE_ROW; c++)
        v16_fill(color[c], WHITE, batch->count);
    fx_cell *cell = batch->cell;
    const bool is_twisted = cell->sample_count == 4;
    if (normal && cell->has_bumps && fx_mean_field(cell, FX_SAMPLE_TILT + 2) > 64)
        find_gain(batch, normal);
    else
        v16_fill(cell->rows.gain_q15, 32768, batch->count);
    if (cell->has_haze && has_uneven_haze(cell))
        is_twisted ? mix_colors(batch, color, true, true) : mix_colors(batch, color, false, true);
    else
        is_twisted ? mix_colors(batch, color, true, false) : mix_colors(batch, color, false, false);
    cell->shines = finish->has_tight_highlight && fx_may_shine(cell, finish);
    if (cell->shines) {
        find_shine(batch, normal, roughness);
        fx_add_shine(batch);
    }
    FX_TELL(tile->view, colored, tile);
    if (fx_has_map(finish, FX_COARSE_EMISSION)) {
        add_glow(batch, texels + finish->rows[FX_COARSE_EMISSION]);
        fx_note_batch(tile, "emission map");
    }
    if (FX_RARELY(batch->cell->has_front)) {
        light_the_edge(batch);
        fx_note_batch(tile, "glowing edge");
    }
    for (int c = 0; c < 3 && !tile->frame->keeps_highlights; c++)
        FX_EACH_V16(i, batch->count)
            v16_store(batch->color[c] + i,
                      v16_min_s(v16_load(batch->color[c] + i), v16_splat(FX_WHITE)));
    if (!tile->frame->keeps_highlights)
        fx_note_batch(tile, "held to white");
}

/* ---- Holes */

static void find_alpha(fx_batch *batch)
{
    const fx_coarse_finish *finish = batch->draw->coarse;
    const fx_cell_rows *rows = &batch->cell->rows;
    const int count = batch->count, fade = finish->stages ? finish->stages->fade_q8 : 0;
    const v16 factor = v16_splat(batch->draw->finish->alpha_q15);
    const uint16_t *texels =
        fx_has_map(finish, FX_COARSE_ALPHA) ? rows->texels[finish->rows[FX_COARSE_ALPHA]] : NULL;
    FX_EACH_V16(i, count)
        v16_store(batch->alpha_q15 + i,
                  v16_mulhi_u((texels ? v16_load(texels + i) : v16_splat(WHITE)) ^ 0x8000, factor));
    if (batch->draw->geometry->colors_q14) {
        const fx_lane_field own = fx_splat_field(batch->cell, FX_SAMPLE_ALPHA);
        FX_EACH_V16(i, count) {
            v16 shares[3];
            fx_load_shares(rows, i, shares);
            v16 lost = v16_splat(8192) - v16_clamp_s(fx_field_at(&own, shares, false), 1, 8192);
            v16 alpha = v16_load(batch->alpha_q15 + i);
            v16_store(batch->alpha_q15 + i, alpha - v16_mulhi_u(alpha, v16_shl(lost, 3)));
        }
    }
    /* The alpha test keeps an alpha of 0 if that is its cutoff. */
    const v16 nothing = v16_splat(batch->job == FX_BATCH_ALPHA_TEST ? -1 : 0);
    FX_EACH_V16(i, fade || batch->cell->has_front ? count : 0) {
        v16 is_hole = v16_less_s(fx_threshold_at(rows, i), v16_splat(fade));
        if (batch->cell->has_front)
            is_hole |= v16_shr_s(v16_load(rows->front + i), 15);
        v16_store(batch->alpha_q15 + i,
                  v16_select(is_hole, nothing, v16_load(batch->alpha_q15 + i)));
    }
}

static void tell_lamps(const fx_tile *tile)
{
    const fx_viewpoint *view = tile->view;
    for (int l = 0; l < view->lamp_count; l++)
        if (fx_may_light(view, tile->batch.draw, l, fx_tile_pixels(tile)))
            FX_TELL(view, lit, tile, &(fx_lamp_report){&view->lamps[l], true, NULL});
}

void fx_shade_cell(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_draw *draw = batch->draw;
    FX_TELL(tile->view, filled, tile);
    for (int l = 0; l < batch->layer_count; l++)
        fetch_layer(batch, l);
    if (batch->job == FX_BATCH_ALPHA_TEST || (draw->finish->coverage == FX_BLENDED && !draw->water))
        find_alpha(batch);
    FX_TELL(tile->view, fetched, tile);
    if (batch->job == FX_BATCH_ALPHA_TEST) {
        fx_commit_solid_pixels(tile);
        return;
    }
    if (FX_RARELY(tile->view->probe) && draw->shading == FX_SHADE_LIT)
        tell_lamps(tile);
    draw->water ? fx_color_water_cell(tile) : find_colors(tile);
    fx_store_batch(tile);
}
