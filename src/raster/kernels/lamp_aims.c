#include "raster/kernels/lamp_aims.h"

/* Tries the ball round the batch's box. */
static bool misses_cone(const fx_nearby_lamp *nearby, const fx_batch *batch)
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

bool fx_find_nearby(fx_nearby_lamp *nearby, const fx_batch *batch, const fx_lamp *lamp)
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

FX_INLINE aim make_aim(const fx_batch *batch, const fx_nearby_lamp *nearby, int64_t unit_length,
                       int64_t shortest)
{
    int64_t per_unit_q46 = fx_power2(46) / unit_length;
    aim a = {.scale = v16_splat((int)(per_unit_q46 >> 16)),
             .peak = fx_strength_of(batch, fx_irradiance_q16(nearby->unit_distance, shortest))};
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
static void aim_from_near(fx_batch *batch, const fx_nearby_lamp *nearby, int64_t unit_length)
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
static void aim_from_afar(fx_batch *batch, const fx_nearby_lamp *nearby, int64_t unit_length)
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

void fx_aim_at_point(fx_batch *batch, const fx_nearby_lamp *nearby)
{
    const int64_t least_unit = fx_max64(nearby->farthest + nearby->farthest / 64, 32770);
    const int64_t far_unit = nearby->nearest * FX_UNIT_Q15 >> 14;
    if (least_unit <= far_unit && far_unit < nearby->range)
        aim_from_afar(batch, nearby, far_unit);
    else /* with lengths between 1/2 and 1, if that can be */
        aim_from_near(batch, nearby, fx_max64(least_unit, nearby->nearest * 2));
}

/* A sun that is partly shadowed needs the rows too. */
void fx_aim_at_sun(fx_batch *batch, const fx_lamp *lamp)
{
    for (int k = 0; k < 3; k++)
        v16_fill(batch->toward[k], lamp->toward_q15[k], batch->count);
    v16_fill(batch->strength, fx_strength_of(batch, lamp->strength_q16), batch->count);
}

void fx_narrow_to_cone(fx_batch *batch, const fx_lamp *lamp)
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
