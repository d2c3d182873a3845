/* What several effects want to know about a pixel: where it is in the world, the noise there, which
 * way it is seen from, and how much of the surface it covers. */
#include "raster/kernels/effects.h"

/* A ruler in the units of a batch's places. */
typedef struct local_ruler {
    int64_t at, per_q15[3];
} local_ruler;

static local_ruler localize(const fx_batch *batch, const fx_ruler *ruler)
{
    const int64_t *origin = batch->origin;
    int64_t largest = fx_abs64(origin[0]) | fx_abs64(origin[1]) | fx_abs64(origin[2]);
    int down = fx_max(fx_bit_length64((uint64_t)(largest | batch->extent)) - 30, 0);
    int shift = fx_clamp(ruler->shift - down, 0, 63);
    local_ruler local = {0};
    for (int k = 0; k < 3; k++) {
        local.at += (origin[k] >> down) * ruler->slope[k];
        local.per_q15[k] = fx_limit64((batch->extent >> down) * ruler->slope[k] >> shift, 40);
    }
    local.at = (local.at >> shift) + ruler->at;
    return local;
}

static fx_range range_of(const fx_batch *batch, const local_ruler *local)
{
    int64_t middle = 0, reach = 0;
    for (int k = 0; k < 3; k++) {
        middle += local->per_q15[k] * batch->place_centre[k];
        reach += fx_abs64(local->per_q15[k]) * (batch->place_reach[k] + 1);
    }
    return (fx_range){local->at + ((middle - reach) >> 15) - 4,
                      local->at + ((middle + reach) >> 15) + 4};
}

fx_range fx_ruler_range(const fx_batch *batch, const fx_ruler *ruler)
{
    const local_ruler local = localize(batch, ruler);
    return range_of(batch, &local);
}

static void read_wrapping(const fx_batch *batch, const local_ruler *local, int down, uint16_t *row)
{
    const int64_t per[3] = {local->per_q15[0] >> down, local->per_q15[1] >> down,
                            local->per_q15[2] >> down};
    const v16 at = v16_splat((int)(local->at >> down & 0xffff));
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 sum = at;
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            sum += v16_mul_wide(v16_load(batch->place[k] + i), per[k]);
        v16_store(row + i, sum);
    }
}

void fx_read_phase(const fx_batch *batch, const fx_ruler *ruler, uint16_t *row)
{
    const local_ruler local = localize(batch, ruler);
    read_wrapping(batch, &local, 0, row);
}

/* Where the readings would not fit, they give up low bits until they do. */
void fx_read_ruler(const fx_batch *batch, const fx_ruler *ruler, uint16_t *row)
{
    const local_ruler local = localize(batch, ruler);
    const fx_range range = range_of(batch, &local);
    const int count = batch->count;
    if (range.low > 32767 || range.high < -32767) {
        v16_fill(row, range.low > 0 ? 32767 : -32767, count);
        return;
    }
    int64_t largest = fx_max64(range.high, -range.low);
    int down = fx_max(fx_bit_length64((uint64_t)(largest + largest / 256)) - 15, 0);
    read_wrapping(batch, &local, down, row);
    const int up = fx_min(down, 14), limit = 32767 >> up;
    FX_EACH_V16(i, down ? count : 0)
        v16_store(row + i, v16_shl(v16_clamp_s(v16_load(row + i), -limit, limit), up));
}

void fx_find_noise(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    fx_effect_rows *rows = &batch->effect;
    if (rows->has_noise)
        return;
    rows->has_noise = true;
    fx_need_places(tile);
    for (int k = 0; k < 3; k++)
        fx_read_phase(batch, &batch->draw->stages->noise[k], rows->phase[k]);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 phase[3];
        fx_load3(rows->phase[0], i, phase);
        v16_store(rows->noise_q14 + i, v16_noise(phase[0], phase[1], phase[2]));
    }
    fx_note_rows(tile, "noise", "value", rows->noise_q14, 1, FX_AS_SIGNED(14));
}

void fx_turn_basis(const fx_batch *batch, int first_row, const int16_t m_q15[3][3], fx_row out[3])
{
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 own[3], turned[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            own[k] = fx_basis_at(batch, first_row + k, i);
        v16_turn(m_q15, own, turned);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v16_store(out[k] + i, turned[k]);
    }
}

/* The batch's `mirror` rows still hold the rays from the eye. */
void fx_find_sight(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    const fx_rotation to_own = stages->view_to_own;
    const bool wants_slopes = stages->parallax_q15 || stages->undertow_q15 || stages->per_room_q15;
    fx_effect_rows *rows = &batch->effect;
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 ray[3], own[3], normal[3], tangent[3], bitangent[3];
        fx_load3(batch->mirror[0], i, ray);
        v16_turn(to_own.m_q15, ray, own);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            normal[k] = fx_basis_at(batch, k, i);
        v16 facing = v16_magnitude(v16_dot3(own, normal));
        v16_store(rows->facing_q14 + i, facing);
        if (!wants_slopes)
            continue;
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            tangent[k] = fx_basis_at(batch, 3 + k, i);
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            int a = (k + 1) % 3, b = (k + 2) % 3;
            bitangent[k] =
                v16_shl(v16_mul_q15(normal[b], tangent[a]) - v16_mul_q15(normal[a], tangent[b]), 1);
        }
        /* The bitangent points up the picture, against v, and so was taken the other way round. */
        const v16 along[2] = {v16_dot3(own, tangent),
                              v16_mul_q15(v16_dot3(own, bitangent), fx_basis_at(batch, 6, i))};
        v16 per_facing = v16_reciprocal_q13(v16_shl(v16_clamp_s(facing, 4096, 16383), 1));
        per_facing = v16_min_u(per_facing, v16_splat(32767));
        FX_UNROLL
        for (int k = 0; k < 2; k++)
            v16_store(rows->slope_q12[k] + i, v16_mul_q15(along[k], per_facing));
    }
    if (wants_slopes)
        fx_note_rows(tile, "sight", "sideways for each unit of depth", rows->slope_q12[0], 2,
                     FX_AS_SIGNED(12));
}

/* How a slant lengthens a footprint: -log2 of the cosine in Q8, as the greatest of four lines. */
FX_INLINE v16 slant_q8(v16 facing_q14)
{
    v16 c = v16_shr_u(facing_q14, 5), c2 = c + c, c4 = c2 + c2;
    return v16_max_s(v16_max_s(v16_splat(512) - c, v16_splat(768) - c2),
                     v16_max_s(v16_splat(1024) - c4, v16_splat(1280) - c4 - c4));
}

void fx_find_footprints(fx_tile *tile)
{
    enum { PER_CHANGE_Q8 = 369 }; /* the slope of log2 at 1 */
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    int32_t middle = stages->log_pixel_q8, per_place = 0;
    if (tile->view->focal_q8) {
        int64_t z = fx_max64(batch->origin[2], 1);
        middle += fx_log2_q8((uint64_t)z);
        per_place = (int32_t)fx_min64(batch->extent / fx_max64(z / PER_CHANGE_Q8, 1), 1024);
    }
    const v16 at = v16_splat(fx_clamp(middle, -8192, 8192)), per = v16_splat(per_place);
    const bool has_slant = stages->needs_sight;
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 log = at + v16_mul_q15(v16_load(batch->place[2] + i), per);
        if (has_slant)
            log += slant_q8(v16_load(batch->effect.facing_q14 + i));
        v16_store(batch->effect.footprint_q8 + i, log);
    }
}
