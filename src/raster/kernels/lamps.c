/* Sums each lamp's diffuse light and highlight.
 *
 * Sixteen bits cannot hold both a candle and a floodlight, so the batch works in block floating
 * point: the scale of its sums, and of the vectors to each lamp, is chosen from a box round its
 * pixels. */
#include "raster/kernels/effects.h"
#include "raster/kernels/lamp_aims.h"
#include "raster/kernels/stencil.h"

/* The sums reach 4^3 at most, unless a lamp is bright across the whole batch. */
enum { USUAL_EXPONENT = 3, GREATEST_EXPONENT = 9, LAMPS_KEPT = 32 };

/* The least n for which 4^n is at least twice the value. */
static int exponent_for(int64_t value_q16)
{
    return fx_max((fx_bit_length64((uint64_t)value_q16 | 1) - 14) / 2, 0);
}

/* cos^power in Q15, from 1 - cos within its reach. That comes from the chord between the two
 * directions, because their dot product would turn an error of 0.1% in length into 25% at a power
 * of 256. */
FX_INLINE v16 raise(const fx_highlight *h, v16 one_less_cosine)
{
    v16 t = v16_mul(one_less_cosine, v16_splat(h->stretch));
    v16 sum = v16_splat(h->k_q13[1]) - v16_mul_q15(t, v16_splat(h->k_q13[2]));
    sum = v16_splat(h->k_q13[0]) - v16_mul_q15(t, sum);
    v16 root = v16_sub_sat_u(v16_splat(32767), v16_shl(v16_mul_q15(t, sum), 2));
    v16 power = v16_mul_q15(root, root);
    if (h->squarings > 1)
        power = v16_mul_q15(power, power);
    if (h->squarings > 2)
        power = v16_mul_q15(power, power);
    return power;
}

FX_INLINE void add_to_sums(fx_row *sums, int i, v16 amount, const int16_t color_q15[3])
{
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        v16 term = v16_mul_q15(amount, v16_splat(color_q15[c]));
        v16_store(sums[c] + i, v16_add_sat_u(v16_load(sums[c] + i), term));
    }
}

/* A sun has one direction and strength for all pixels. Any other lamp has them in the rows. */
FX_INLINE void add_lamp(fx_batch *batch, const fx_lamp *lamp, bool is_sun, bool is_shiny)
{
    const fx_finish *finish = batch->draw->finish;
    const fx_highlight highlight = finish->highlight;
    const v16 sun_strength = v16_splat(fx_strength_of(batch, lamp->strength_q16));

    const int count = batch->count;
    int16_t color[3], diffuse_color[3], sun[3];
    for (int c = 0; c < 3; c++) {
        color[c] = (int16_t)(lamp->color_q16[c] >> 1), sun[c] = lamp->toward_q15[c];
        uint32_t factor_q16 =
            batch->range_exponent > FX_LIGHT_EXPONENT ? 65536 : finish->albedo_q16[c];
        diffuse_color[c] =
            (int16_t)fx_min64(fx_shr_round64((int64_t)color[c] * factor_q16, 16), 32767);
    }
    FX_EACH_V16(i, count) {
        v16 toward[3], normal[3], chord[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            toward[k] = is_sun ? v16_splat(sun[k]) : v16_load(batch->toward[k] + i);
            normal[k] = v16_load(batch->normal[k] + i);
        }
        v16 strength = is_sun ? sun_strength : v16_load(batch->strength + i);
        v16 facing_q14 = v16_max_s(v16_dot3(normal, toward), v16_splat(0));
        v16 amount = v16_mulhi_u(v16_add_sat_s(facing_q14, facing_q14), strength);
        v16 is_lit = v16_less_s(v16_splat(0), v16_min_u(facing_q14, strength));
        if (!v16_any(is_lit))
            continue;
        /* Rounding to odd leaves no bias, which hundreds of lamps would add up. */
        add_to_sums(batch->diffuse, i, amount | v16_shr_u(is_lit, 15), diffuse_color);
        if (!is_shiny)
            continue;
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            chord[k] = v16_sub_sat_s(v16_load(batch->mirror[k] + i), toward[k]);
        v16 apart = v16_length_squared(chord);
        v16 shines = is_lit & v16_less_s(apart, v16_splat(highlight.reach_q15));
        if (v16_any(shines))
            add_to_sums(batch->highlight, i,
                        v16_mulhi_u(raise(&highlight, apart) & shines, strength), color);
    }
}

static void clear_sums(fx_batch *batch)
{
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            v16_store(batch->diffuse[c] + i, v16_splat(0));
            v16_store(batch->highlight[c] + i, v16_splat(0));
        }
    }
    batch->has_sums = true;
}

/* Returns false if a shadow covers the whole batch. */
static bool light_by(const fx_tile *tile, fx_batch *batch, const fx_nearby_lamp *nearby)
{
    const fx_lamp *lamp = nearby->lamp;
    bool is_shiny = batch->draw->finish->is_shiny;
    if (!batch->has_sums)
        clear_sums(batch);
    fx_lit lit = tile->stencil ? fx_find_lit(tile, batch, lamp) : FX_ALL_LIT;
    if (lit == FX_NONE_LIT)
        return false;
    const bool is_shaped =
        lamp->slide || (batch->draw->stages && batch->draw->stages->shapes_lamps);
    if (lamp->is_sun && lit == FX_ALL_LIT && !is_shaped) {
        is_shiny ? add_lamp(batch, lamp, true, true) : add_lamp(batch, lamp, true, false);
        return true;
    }
    lamp->is_sun ? fx_aim_at_sun(batch, lamp) : fx_aim_at_point(batch, nearby);
    FX_EACH_V16(i, lit == FX_SOME_LIT ? batch->count : 0)
        v16_store(batch->strength + i,
                  v16_load(batch->strength + i) & v16_load(tile->stencil->lit + i));
    if (lamp->is_spot)
        fx_narrow_to_cone(batch, lamp);
    if (FX_RARELY(is_shaped))
        fx_begin_shaped_lamp(batch, lamp);
    is_shiny ? add_lamp(batch, lamp, false, true) : add_lamp(batch, lamp, false, false);
    if (FX_RARELY(lamp->slide))
        fx_end_shaped_lamp(tile, batch, lamp);
    return true;
}

static void add_nearby(const fx_tile *tile, fx_batch *batch, const fx_nearby_lamp *nearby)
{
    bool is_dark = !light_by(tile, batch, nearby);
    FX_TELL(tile->view, lit, tile, &(fx_lamp_report){nearby->lamp, is_dark, NULL});
}

static bool is_near(const fx_batch *batch, const fx_nearby_lamp *n)
{
    return n->farthest > 2 * n->nearest ||
           fx_is_glint_small(batch->draw->finish, fx_min64(n->nearest, 1 << 20) * FX_TILE,
                             batch->tile_width);
}

void fx_sum_lamps(const fx_tile *tile, fx_batch *batch)
{
    const fx_viewpoint *view = tile->view;
    fx_nearby_lamp kept[LAMPS_KEPT + 1];
    int kept_count = 0, first_unkept = view->lamp_count;
    int64_t most = 0, least = 0;
    for (int c = 0; c < 3; c++)
        most = fx_max64(most, (int64_t)view->ambient_q16[c] + batch->draw->emission_q16[c]);
    for (int l = 0; l < view->lamp_count; l++) {
        fx_nearby_lamp *n = &kept[kept_count];
        if (!fx_find_nearby(n, batch, &view->lamps[l]))
            continue;
        bool is_sun = n->lamp->is_sun;
        int64_t brightest =
            is_sun ? n->lamp->strength_q16 : fx_irradiance_q16(n->unit_distance, n->nearest);
        most += brightest;
        batch->has_near_lamp |= !is_sun && is_near(batch, n);
        if (exponent_for(brightest) > USUAL_EXPONENT)
            least = fx_max64(least, is_sun ? brightest
                                           : 16 * fx_irradiance_q16(n->unit_distance, n->farthest));
        if (kept_count < LAMPS_KEPT)
            kept_count++;
        else
            first_unkept = fx_min(first_unkept, l);
    }
    batch->range_exponent = fx_min(
        exponent_for(most), fx_clamp(exponent_for(least), USUAL_EXPONENT, GREATEST_EXPONENT));
    batch->has_sums = false;
    for (int l = 0; l < kept_count; l++)
        add_nearby(tile, batch, &kept[l]);
    for (int l = first_unkept; l < view->lamp_count; l++)
        if (fx_find_nearby(kept, batch, &view->lamps[l]))
            add_nearby(tile, batch, kept);
}

bool fx_light_evenly(const fx_tile *tile, const fx_batch *batch, int16_t factor_q15[3])
{
    const fx_viewpoint *view = tile->view;
    const fx_draw *draw = batch->draw;
    const uint32_t uneven = 1u << FX_CHANNEL_NORMAL | 1u << FX_CHANNEL_OCCLUSION;
    if (!batch->has_one_basis || view->has_local_lamps || draw->finish->is_shiny ||
        draw->finish->mapped & uneven ||
        draw->emission_q16[0] | draw->emission_q16[1] | draw->emission_q16[2])
        return false;
    int16_t normal[3];
    fx_find_one_normal(batch, normal);
    int64_t light_q16[3] = {view->ambient_q16[0], view->ambient_q16[1], view->ambient_q16[2]};
    for (const fx_lamp *sun = view->lamps; sun < view->lamps + view->lamp_count; sun++) {
        fx_lit lit = tile->stencil ? fx_find_lit(tile, batch, sun) : FX_ALL_LIT;
        if (lit == FX_SOME_LIT)
            return false;
        int32_t facing_q29 = 0;
        for (int k = 0; k < 3 && lit == FX_ALL_LIT; k++)
            facing_q29 += normal[k] * sun->toward_q15[k];
        for (int c = 0; c < 3; c++)
            light_q16[c] +=
                ((int64_t)fx_max(facing_q29, 0) * sun->strength_q16 >> 29) * sun->color_q16[c] >>
                16;
        FX_TELL(view, lit, tile, &(fx_lamp_report){sun, false, light_q16});
    }
    for (int c = 0; c < 3; c++) {
        uint64_t product_q32 =
            (uint64_t)fx_min64(light_q16[c], fx_power2(32)) * draw->finish->albedo_q16[c];
        int64_t factor = (int64_t)fx_root_above(product_q32) * FX_WHITE >> 16;
        if (factor > 32767)
            return false;
        factor_q15[c] = (int16_t)factor;
    }
    return true;
}
