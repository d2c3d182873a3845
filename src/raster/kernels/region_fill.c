/* Interpolates a region's attributes, in perspective. */
#include "raster/kernels/region.h"

/* Divides by a number of any size, to give Q30. */
typedef struct divisor {
    int up, down;       /* shifts that leave it 30 bits */
    int64_t reciprocal; /* 2^53 over that */
} divisor;

/* Exact to 23 bits for quotients up to 2^10, as a thin triangle's may be. */
FX_INLINE int64_t over(int64_t value, divisor d)
{
    return fx_mul_wrapping(fx_shl64(value, d.up) >> d.down, d.reciprocal) >> 23;
}

FX_INLINE int64_t at_anchor(const fx_slope *plane, const fx_region *r)
{
    uint64_t rise =
        (uint64_t)fx_dot2_wrapping(plane->per[0], r->anchor[0], plane->per[1], r->anchor[1]);
    return (int64_t)((uint64_t)plane->at + rise);
}

/* The weights of corners 1 and 2 at the anchor, in Q30. */
FX_INLINE void find_weights(const fx_triangle_setup *s, fx_region *r, fx_slope weights[2])
{
    int64_t sum = fx_max64(at_anchor(&s->plane[0], r), 1);
    int excess = fx_bit_length64((uint64_t)sum) - 30;
    divisor d = {.up = fx_max(-excess, 0), .down = fx_max(excess, 0)};
    int64_t reciprocal = fx_power2(60) / (sum << d.up >> d.down);
    d.reciprocal = reciprocal >> 7;
    int64_t change[2];
    FX_UNROLL
    for (int k = 0; k < 2; k++) {
        change[k] = over(s->plane[0].per[k], d);
        r->span_bits[k] = fx_bit_length((uint32_t)(r->reach[k] + (r->reach[k] >> 3)) | 1);
        r->depth_change_q15[k] = (int16_t)(change[k] >> (15 - r->span_bits[k]));
    }
    FX_UNROLL
    for (int corner = 0; corner < 2; corner++) {
        const fx_slope *plane = &s->plane[corner + 1];
        /* A huge triangle's UVs need all 30 bits of a weight. */
        int64_t own = fx_shl64(at_anchor(plane, r), d.up) >> d.down;
        int64_t weight = (fx_mul_wrapping(own, d.reciprocal) >> 23) +
                         (fx_mul_wrapping(own, reciprocal & 127) >> 30);
        weights[corner].at = weight;
        FX_UNROLL
        for (int k = 0; k < 2; k++)
            weights[corner].per[k] =
                over(plane->per[k], d) - (fx_mul_wrapping(weight >> 8, change[k]) >> 22);
    }
}

FX_INLINE void fill_offsets(fx_batch *batch, const fx_region *r)
{
    const v16 gain[2] = {v16_hidden_splat(64 >> r->span_bits[0]),
                         v16_hidden_splat(64 >> r->span_bits[1])};
    const v16 anchor[2] = {v16_splat(r->anchor[0] * 512), v16_splat(r->anchor[1] * 512)};
    const v16 per[2] = {v16_splat(r->depth_change_q15[0]), v16_splat(r->depth_change_q15[1])};
    FX_EACH_REGION_V16(i, r) {
        v16 slot = v16_load(batch->slot + i);
        v16 x = v16_mul(v16_slot_x_q9(slot) - anchor[0], gain[0]);
        v16 y = v16_mul(v16_slot_y_q9(slot) - anchor[1], gain[1]);
        /* 1 / (1 + e) - 1 is near enough e^2 - e. */
        v16 change = v16_mul_q15(x, per[0]) + v16_mul_q15(y, per[1]);
        v16 stretch = v16_mul_q15(change, change) - change;
        v16_store(batch->offset[0] + i, x + v16_mul_q15(x, stretch));
        v16_store(batch->offset[1] + i, y + v16_mul_q15(y, stretch));
    }
}

/* Distance is an attribute like any other. */
FX_INLINE void fill_nearness(const fx_tile *tile, fx_batch *batch, const fx_triangle *t,
                             const fx_region *r)
{
    int64_t per_depth_q46 = fx_power2(46) / fx_depth_span(tile->view, r->depth);
    int64_t at_q46 = fx_mul_wrapping((int64_t)r->depth - batch->centre_depth, per_depth_q46);
    if (tile->view->focal_q8)
        per_depth_q46 -=
            fx_mul_wrapping(per_depth_q46, at_q46 >> (31 + fx_lens_shift(tile->view))) >> 15;
    const fx_slope slope = {at_q46,
                            {fx_mul_wrapping(t->depth_dx_q16 >> 10, per_depth_q46) >> 6,
                             fx_mul_wrapping(t->depth_dy_q16 >> 10, per_depth_q46) >> 6}};
    const fx_lane_ramp ramp = fx_make_lane_ramp(r, slope, 31);
    FX_EACH_REGION_V16(i, r)
        v16_store(batch->nearness_q15 + i,
                  v16_clamp_s(fx_lane_ramp_at(&ramp, batch, i), -FX_NEARNESS_LIMIT_Q15,
                              FX_NEARNESS_LIMIT_Q15));
}

/* Fills the batch's `weight_q15`. A thin triangle gives up low bits, so that its slopes fit. */
FX_INLINE void fill_weights(fx_batch *batch, const fx_region *r, const fx_slope weights[2])
{
    int64_t largest = fx_slope_over_spans(r, weights[0]) | fx_slope_over_spans(r, weights[1]);
    int lost = fx_clamp(fx_bit_length64((uint64_t)largest | 1) - 31, 0, 14);
    const fx_lane_ramp ramps[2] = {fx_make_lane_ramp(r, weights[0], 16 + lost),
                                   fx_make_lane_ramp(r, weights[1], 16 + lost)};
    FX_EACH_REGION_V16(i, r) {
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            v16 q14 = v16_max_s(v16_shl(fx_lane_ramp_at(&ramps[k], batch, i), lost), v16_splat(0));
            v16_store(batch->weight_q15[k] + i, v16_add_sat_s(q14, q14));
        }
    }
}

FX_INLINE void fill_attribute(fx_batch *batch, const fx_region *r, fx_row *rows,
                              const fx_rises *values, int first_row, int row_count)
{
    v16 at[4], rise[2][4];
    FX_UNROLL
    for (int f = 0; f < row_count; f++) {
        at[f] = v16_splat(values->at[first_row + f]);
        rise[0][f] = v16_splat(values->rise[0][first_row + f]);
        rise[1][f] = v16_splat(values->rise[1][first_row + f]);
    }
    FX_EACH_REGION_V16(i, r) {
        v16 first = v16_load(batch->weight_q15[0] + i), second = v16_load(batch->weight_q15[1] + i);
        FX_UNROLL
        for (int f = 0; f < row_count; f++)
            v16_store(rows[first_row + f] + i,
                      at[f] + v16_mul_q15(first, rise[0][f]) + v16_mul_q15(second, rise[1][f]));
    }
}

static void fill_constant_basis(fx_batch *batch, const int16_t values[8], int first, int count)
{
    bool is_mapped = fx_is_mapped(batch->draw->finish, FX_CHANNEL_NORMAL);
    for (int f = 0; f < (is_mapped ? 7 : 3); f++)
        v16_fill(batch->basis[f] + first, values[f], count);
}

/* While every pixel of a batch has the same basis, as on a wall, its rows are not filled at all. */
FX_INLINE void fill_basis(fx_batch *batch, const fx_triangle_setup *s, const fx_region *r)
{
    if (r->first == 0) {
        batch->has_one_basis = s->is_faceted;
        memcpy(batch->one_basis, s->basis.at, sizeof batch->one_basis);
    } else if (batch->has_one_basis && (!s->is_faceted || memcmp(batch->one_basis, s->basis.at,
                                                                 sizeof batch->one_basis) != 0)) {
        batch->has_one_basis = false;
        fill_constant_basis(batch, batch->one_basis, 0, r->first);
    }
    if (batch->has_one_basis)
        return;
    if (s->is_faceted) {
        fill_constant_basis(batch, s->basis.at, r->first, r->count);
        return;
    }
    fill_attribute(batch, r, batch->basis, &s->basis, 0, 3);
    if (fx_is_mapped(batch->draw->finish, FX_CHANNEL_NORMAL)) {
        fill_attribute(batch, r, batch->basis, &s->basis, 3, 3);
        v16_fill(batch->basis[6] + r->first, s->basis.at[6], r->count);
    }
}

void fx_fill_region(fx_tile *tile, const fx_triangle_setup *s, fx_region *r)
{
    fx_batch *batch = &tile->batch;
    const fx_draw *draw = batch->draw;
    fx_slope weights[2];
    find_weights(s, r, weights);
    fill_offsets(batch, r);
    if (batch->needs_depth)
        fill_nearness(tile, batch, s->triangle, r);
    if (!s->is_faceted || draw->geometry->colors_q14 || tile->view->probe)
        fill_weights(batch, r, weights);
    if (draw->geometry->colors_q14)
        fill_attribute(batch, r, batch->vertex_color_q14, &s->color, 0, 4);
    if (batch->needs_basis)
        fill_basis(batch, s, r);
    for (int l = 0; l < batch->layer_count; l++) {
        const int bits = draw->geometry->uv_bits[draw->finish->layers[l].uv_set];
        fx_slope uv_q32[2];
        FX_UNROLL
        for (int c = 0; c < 2; c++) {
            const int64_t *v = s->uv[l][c];
            uv_q32[c].at =
                fx_shl64(v[0], 32 - bits) +
                (fx_dot2_wrapping(v[1], weights[0].at, v[2], weights[1].at) >> (bits - 2));
            FX_UNROLL
            for (int k = 0; k < 2; k++)
                uv_q32[c].per[k] =
                    fx_limit64(fx_dot2_wrapping(v[1], weights[0].per[k], v[2], weights[1].per[k]) >>
                                   (bits - 2),
                               38);
        }
        fx_fill_region_taps(batch, l, r, uv_q32);
    }
}
