/* Sums each lamp's diffuse light and highlight.
 *
 * Sixteen bits cannot hold both a candle and a floodlight, so the batch works in block floating
 * point: the scale of its sums, and of the vectors to each lamp, is chosen from a box round its
 * pixels. */
#include "raster/kernels/effects.h"
#include "raster/kernels/stencil.h"

/* The sums reach 4^3 at most, unless a lamp is bright across the whole batch. */
enum { USUAL_EXPONENT = 3, GREATEST_EXPONENT = 9, LAMPS_KEPT = 32 };

/* A lamp as the batch sees it, in the units of its places. */
typedef struct nearby_lamp {
    const fx_lamp *lamp;
    int64_t position[3], nearest, farthest, unit_distance, range;
} nearby_lamp;

/* (unit_distance / distance)^2 in Q16, up to 2^20. */
static int64_t irradiance_q16(int64_t unit_distance, int64_t distance)
{
    int64_t root_q16 = fx_min64(fx_shl64(unit_distance, 16) / fx_max64(distance, 1), fx_power2(26));
    return root_q16 * root_q16 >> 16;
}

/* Tries the ball round the batch's box. */
static bool misses_cone(const nearby_lamp *nearby, const fx_batch *batch)
{
    const fx_lamp *lamp = nearby->lamp;
    const int down = fx_max(fx_bit_length64((uint64_t)nearby->farthest | 1) - 30, 0);
    int64_t way[3], along = 0, aside[3];
    for (int k = 0; k < 3; k++)
        way[k] = (nearby->position[k] - batch->place_centre[k]) >> down;
    for (int k = 0; k < 3; k++) {
        const int u = (k + 1) % 3, v = (k + 2) % 3;
        along += way[k] * lamp->toward_q15[k];
        aside[k] = fx_abs64(way[u] * lamp->toward_q15[v] - way[v] * lamp->toward_q15[u]) >> 15;
    }
    int64_t off_axis = fx_length_above(aside[0], aside[1], aside[2]);
    int64_t radius =
        fx_length_above(batch->place_reach[0], batch->place_reach[1], batch->place_reach[2]);
    return (off_axis - off_axis / 128) * lamp->cone_cosine_q15 -
               (along >> 15) * lamp->cone_sine_q15 >
           ((radius >> down) + 16) * FX_UNIT_Q15;
}

static bool find_nearby(nearby_lamp *nearby, const fx_batch *batch, const fx_lamp *lamp)
{
    nearby->lamp = lamp;
    if (lamp->is_sun)
        return true;
    int64_t offset[3], largest = lamp->unit_distance;
    for (int k = 0; k < 3; k++) {
        offset[k] = lamp->position[k] - batch->origin[k];
        if (lamp->range && fx_abs64(offset[k]) > lamp->range + batch->extent)
            return false;
        largest |= fx_abs64(offset[k]);
    }
    /* One reciprocal serves all, with a shift that keeps the products within 63 bits. */
    int down = fx_max(fx_bit_length64((uint64_t)(largest | batch->extent)) - 30, 0);
    int64_t per_unit_q31 = fx_power2(31 + 15) / fx_max64(batch->extent >> down, fx_power2(14));
    int64_t near[3], far[3];
    for (int k = 0; k < 3; k++) {
        nearby->position[k] = (offset[k] >> down) * per_unit_q31 >> 31;
        int64_t apart = fx_abs64(nearby->position[k] - batch->place_centre[k]);
        near[k] = fx_max64(apart - batch->place_reach[k], 0);
        far[k] = apart + batch->place_reach[k];
    }
    nearby->nearest = fx_length_above(near[0], near[1], near[2]);
    nearby->nearest -= nearby->nearest / 256; /* keeps rounded vectors from falling short */
    nearby->farthest = fx_length_above(far[0], far[1], far[2]);
    nearby->unit_distance = (lamp->unit_distance >> down) * per_unit_q31 >> 31;
    int64_t range = lamp->range >> down;
    int excess = fx_max(fx_bit_length64((uint64_t)range | 1) - 30, 0); /* past 8, it dims nothing */
    nearby->range =
        lamp->range && excess < 8 ? (range >> excess) * per_unit_q31 >> (31 - excess) : INT64_MAX;
    return nearby->nearest < nearby->range && nearby->nearest < nearby->unit_distance * 512 &&
           !(lamp->is_spot && misses_cone(nearby, batch));
}

/* The least n for which 4^n is at least twice the value. */
static int exponent_for(int64_t value_q16)
{
    return fx_max((fx_bit_length64((uint64_t)value_q16 | 1) - 14) / 2, 0);
}

/* A lamp's `strength` is twice its irradiance, in the units of the sums. */
static int strength_of(const fx_batch *batch, int64_t irradiance)
{
    return (int)fx_min64((2 * irradiance >> 2 * batch->range_exponent) + 1, 65535);
}

/* 1 - (distance / range)^4, from the squared length of the vector to the lamp. */
typedef struct window {
    uint16_t edge, factor_q16;
    int shift;
} window;

static window make_window(int64_t range, int64_t unit_length)
{
    if (range / 16 > unit_length)
        return (window){.edge = 32767};
    int64_t root_q16 = fx_min64((unit_length << 16) / fx_max64(range, 1), 127 << 16);
    int64_t factor_q16 = root_q16 * root_q16 >> 16;
    int shift = fx_max(fx_bit_length64((uint64_t)factor_q16 | 1) - 16, 0);
    return (window){(uint16_t)fx_min64(fx_power2(31) / fx_max64(factor_q16, 1), 32767),
                    (uint16_t)(factor_q16 >> shift), shift};
}

/* The vectors to a lamp, scaled to be shorter than 1. */
typedef struct aim {
    v16 lamp[3], scale;
    int peak; /* the strength where they are as short as they may be */
} aim;

FX_INLINE aim make_aim(const fx_batch *batch, const nearby_lamp *nearby, int64_t unit_length,
                       int64_t shortest)
{
    int64_t per_unit_q46 = fx_power2(46) / unit_length;
    aim a = {.scale = v16_splat((int)(per_unit_q46 >> 16)),
             .peak = strength_of(batch, irradiance_q16(nearby->unit_distance, shortest))};
    for (int k = 0; k < 3; k++)
        a.lamp[k] = v16_splat((int)(nearby->position[k] * per_unit_q46 >> 31));
    return a;
}

FX_INLINE void find_toward(const fx_batch *batch, const aim *a, int i, v16 toward[3])
{
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        toward[k] = a->lamp[k] - v16_mul_q15(v16_load(batch->place[k] + i), a->scale);
}

FX_INLINE void store_aim(fx_batch *batch, int i, const v16 toward[3], v16 strength)
{
    v16_store(batch->strength + i, strength);
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        v16_store(batch->toward[k] + i, toward[k]);
}

/* For vectors of any length, and a range that may end among them. */
static void aim_from_near(fx_batch *batch, const nearby_lamp *nearby, int64_t unit_length)
{
    const aim a = make_aim(batch, nearby, unit_length, unit_length / 2);
    const v16 peak = v16_splat(a.peak);
    const window w = make_window(nearby->range, unit_length);
    const v16 window_gain = v16_hidden_splat(1 << w.shift);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 toward[3], gain = v16_splat(1);
        find_toward(batch, &a, i, toward);
        v16 squared = v16_length_squared(toward);
        v16 share = v16_mulhi_u(v16_mul(v16_min_s(squared, v16_splat(w.edge)), window_gain),
                                v16_splat(w.factor_q16));
        share = v16_add_sat_u(share, share);
        /* The edge is rounded down, so the share alone would let some light past the range. */
        v16 within = ~(v16_mulhi_u(share, share) | v16_less_s(v16_splat(w.edge), squared));
        bool has_near_lanes = v16_any(v16_is_short(squared));
        if (FX_RARELY(has_near_lanes))
            squared = v16_lengthen(toward, squared, &gain);
        v16 inverse = v16_inverse_root(squared), twice = inverse + inverse;
        v16 falloff = v16_mulhi_u(twice, twice);
        falloff = v16_mulhi_u(v16_add_sat_u(falloff, falloff), within);
        v16_scale_twice(toward, inverse);
        store_aim(batch, i, toward,
                  FX_RARELY(has_near_lanes) ? v16_mulhi_gain(falloff, peak, gain)
                                            : v16_mulhi_u(falloff, peak));
    }
}

/* For vectors of over sqrt(1/2), and a range that is beyond them all. */
static void aim_from_afar(fx_batch *batch, const nearby_lamp *nearby, int64_t unit_length)
{
    const aim a = make_aim(batch, nearby, unit_length, nearby->nearest);
    const int64_t share_q16 = fx_shl64(unit_length, 16) / nearby->range;
    const int64_t squared_q16 = share_q16 * share_q16 >> 16;
    const v16 peak = v16_splat(a.peak),
              dimming = v16_splat((int)(a.peak * squared_q16 * squared_q16 >> 32));
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 toward[3];
        find_toward(batch, &a, i, toward);
        v16 squared = v16_dot3(toward, toward), inverse = v16_inverse_root_of_long(squared);
        v16 within = peak - v16_mulhi_u(v16_mulhi_u(squared + squared, squared + squared), dimming);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            toward[k] = v16_mul_q15(toward[k], inverse);
        store_aim(batch, i, toward,
                  v16_mulhi_u(v16_mulhi_u(inverse + inverse, inverse + inverse), within));
    }
}

static void aim_at_point(fx_batch *batch, const nearby_lamp *nearby)
{
    const int64_t least_unit = fx_max64(nearby->farthest + nearby->farthest / 64, 32770);
    const int64_t far_unit = nearby->nearest * FX_UNIT_Q15 >> 14;
    if (least_unit <= far_unit && far_unit < nearby->range)
        aim_from_afar(batch, nearby, far_unit);
    else /* with lengths between 1/2 and 1, if that can be */
        aim_from_near(batch, nearby, fx_max64(least_unit, nearby->nearest * 2));
}

/* A sun that is partly shadowed needs the rows too. */
static void aim_at_sun(fx_batch *batch, const fx_lamp *lamp)
{
    for (int k = 0; k < 3; k++)
        v16_fill(batch->toward[k], lamp->toward_q15[k], batch->count);
    v16_fill(batch->strength, strength_of(batch, lamp->strength_q16), batch->count);
}

static void narrow_to_cone(fx_batch *batch, const fx_lamp *lamp)
{
    const int count = batch->count, limit = 32767 >> lamp->cone_shift;
    const int up = 16 - fx_bit_length(lamp->cone_width_q15);
    const v16 per_width = v16_splat((int)(INT32_MAX / (lamp->cone_width_q15 << up)));
    FX_EACH_V16(i, count) {
        v16 chord[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            v16 part =
                v16_sub_sat_s(v16_load(batch->toward[k] + i), v16_splat(lamp->toward_q15[k]));
            chord[k] = v16_shl(v16_clamp_s(part, -limit, limit), lamp->cone_shift);
        }
        v16 inside = v16_sub_sat_u(v16_splat(lamp->cone_edge_q15), v16_length_squared(chord));
        inside = v16_shl(v16_min_s(inside, v16_splat(lamp->cone_width_q15)), up);
        inside = v16_shl(v16_mulhi_u(inside, per_width), 1);
        v16_store(batch->strength + i,
                  v16_mulhi_u(v16_load(batch->strength + i), v16_mulhi_u(inside, inside)));
    }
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
    const v16 sun_strength = v16_splat(strength_of(batch, lamp->strength_q16));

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
static bool light_by(const fx_tile *tile, fx_batch *batch, const nearby_lamp *nearby)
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
    lamp->is_sun ? aim_at_sun(batch, lamp) : aim_at_point(batch, nearby);
    FX_EACH_V16(i, lit == FX_SOME_LIT ? batch->count : 0)
        v16_store(batch->strength + i,
                  v16_load(batch->strength + i) & v16_load(tile->stencil->lit + i));
    if (lamp->is_spot)
        narrow_to_cone(batch, lamp);
    if (FX_RARELY(is_shaped))
        fx_begin_shaped_lamp(batch, lamp);
    is_shiny ? add_lamp(batch, lamp, false, true) : add_lamp(batch, lamp, false, false);
    if (FX_RARELY(lamp->slide))
        fx_end_shaped_lamp(tile, batch, lamp);
    return true;
}

static void add_nearby(const fx_tile *tile, fx_batch *batch, const nearby_lamp *nearby)
{
    bool is_dark = !light_by(tile, batch, nearby);
    FX_TELL(tile->view, lit, tile, &(fx_lamp_report){nearby->lamp, is_dark, NULL});
}

static bool is_near(const fx_batch *batch, const nearby_lamp *n)
{
    return n->farthest > 2 * n->nearest ||
           fx_is_glint_small(batch->draw->finish, fx_min64(n->nearest, 1 << 20) * FX_TILE,
                             batch->tile_width);
}

void fx_sum_lamps(const fx_tile *tile, fx_batch *batch)
{
    const fx_viewpoint *view = tile->view;
    nearby_lamp kept[LAMPS_KEPT + 1];
    int kept_count = 0, first_unkept = view->lamp_count;
    int64_t most = 0, least = 0;
    for (int c = 0; c < 3; c++)
        most = fx_max64(most, (int64_t)view->ambient_q16[c] + batch->draw->emission_q16[c]);
    for (int l = 0; l < view->lamp_count; l++) {
        nearby_lamp *n = &kept[kept_count];
        if (!find_nearby(n, batch, &view->lamps[l]))
            continue;
        bool is_sun = n->lamp->is_sun;
        int64_t brightest =
            is_sun ? n->lamp->strength_q16 : irradiance_q16(n->unit_distance, n->nearest);
        most += brightest;
        batch->has_near_lamp |= !is_sun && is_near(batch, n);
        if (exponent_for(brightest) > USUAL_EXPONENT)
            least = fx_max64(least, is_sun ? brightest
                                           : 16 * irradiance_q16(n->unit_distance, n->farthest));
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
        if (find_nearby(kept, batch, &view->lamps[l]))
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
