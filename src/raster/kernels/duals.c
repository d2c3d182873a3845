/* Dual-quaternion skinning. The joints' stretches have been blended as matrices already, and what
 * is left is to blend their turns and shifts, and apply the result.
 *
 * Each joint is added with the sign that is nearer to the sum so far. So the sum's real part r has
 * a squared length of at least 1/n for n joints, and can be divided by. With d for the dual part,
 * and u and w for the vector and scalar of r, a point p goes to
 *     p + 2 (u x (u x p + w p + d.xyz) + w d.xyz - d.w u) / (r . r). */
#include "raster/kernels/geometry_pass.h"

FX_INLINE v32 times_q30(v32 a, v32 b_q30)
{
    return v32_shl(v32_mulhi_s(a, b_q30), 2);
}

FX_INLINE v32 cross_part(const v32 a_q30[3], const v32 b[3], int k)
{
    return times_q30(b[(k + 2) % 3], a_q30[(k + 1) % 3]) -
           times_q30(b[(k + 1) % 3], a_q30[(k + 2) % 3]);
}

/* `sum` is the real part in Q30, and then the dual part. */
FX_INLINE void blend_joints(const fx_draw *draw, uint32_t vertex, v32 sum[8])
{
    fx_influence_range range = fx_influences_at(draw->geometry, vertex);
    FX_UNROLL
    for (int k = 0; k < 8; k++)
        sum[k] = v32_splat(0);
    for (const fx_influence *influence = range.first; influence < range.end; influence++) {
        v32 weight_q30 = v32_shl(v32_load_u16(influence->weight_q15 + vertex % FX_MAX_LANES), 15);
        if (!v32_sign_bits(0 - weight_q30))
            continue;
        const int32_t *joint = draw->duals[influence->joint].parts;
        v32 dot = v32_dot3_hi(sum, joint) + v32_mulhi_s(sum[3], v32_splat((uint32_t)joint[3]));
        v32 is_opposed = v32_shr_s(dot, 31);
        FX_UNROLL
        for (int k = 0; k < 8; k++)
            sum[k] +=
                (times_q30(v32_splat((uint32_t)joint[k]), weight_q30) ^ is_opposed) - is_opposed;
    }
}

/* 1 / (r . r) in Q24, held to 64. */
FX_INLINE v32 inverse_square_q24(const v32 real_q30[4])
{
    v32 square_q28 = v32_splat(0);
    FX_UNROLL
    for (int k = 0; k < 4; k++)
        square_q28 += v32_mulhi_s(real_q30[k], real_q30[k]);
    square_q28 = v32_max_s(square_q28, v32_splat(1 << 22));
    v32 zeros = v32_leading_zeros(square_q28), mantissa_q32 = v32_shl_each(square_q28, zeros);
    v32 guess_q29 = v32_shl(v32_reciprocal_q14(mantissa_q32), 15);
    v32 error_q28 = (1u << 28) - v32_mulhi_s(v32_shr_u(mantissa_q32, 1), guess_q29);
    return v32_shr_each_s(guess_q29 + v32_mulhi_s(guess_q29, v32_shl(error_q28, 4)), 9 - zeros);
}

void fx_apply_duals(fx_cluster_vertices *vertices)
{
    const v32 most = v32_splat(1 << 28);
    FX_EACH_V32(i, vertices->cluster->vertex_count) {
        v32 sum[8], point[3], inner[3];
        const v32 *real = sum, *dual = sum + 4;
        blend_joints(vertices->draw, vertices->cluster->first_vertex + (uint32_t)i, sum);
        v32 inverse_q24 = inverse_square_q24(real);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            point[k] = v32_load(vertices->clip[k] + i);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            inner[k] = cross_part(real, point, k) + times_q30(point[k], real[3]) + dual[k];
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            v32 move = cross_part(real, inner, k) + times_q30(dual[k], real[3]) -
                       times_q30(dual[3], real[k]);
            v32 moved = point[k] + v32_shl(v32_mulhi_s(v32_shl(move, 3), inverse_q24), 6);
            v32_store(vertices->clip[k] + i,
                      v32_shl(v32_max_s(v32_min_s(moved, most), 0 - most), 2));
        }
    }
}

/* Turns a vector, and scales it by r . r: (w^2 - u . u) v + 2 (u . v) u + 2 w (u x v). Sums may
 * wrap on the way, but the result is no longer than the vector. */
FX_INLINE void turn_vector(const v16 real[4], v16 v[3])
{
    v16 of_vector = v16_mul_q15(real[3], real[3]) - v16_dot3(real, real), along = v16_dot3(real, v);
    const v16 old[3] = {v[0], v[1], v[2]};
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        v16 across = v16_mul_q15(real[(k + 1) % 3], old[(k + 2) % 3]) -
                     v16_mul_q15(real[(k + 2) % 3], old[(k + 1) % 3]);
        v16 half = v16_mul_q15(along, real[k]) + v16_mul_q15(across, real[3]);
        v[k] = v16_mul_q15(of_vector, old[k]) + half + half;
    }
}

void fx_turn_by_duals(const fx_draw *draw, uint32_t vertex, v16 basis[6])
{
    fx_influence_range range = fx_influences_at(draw->geometry, vertex);
    v16 real[4] = {v16_splat(0), v16_splat(0), v16_splat(0), v16_splat(0)};
    for (const fx_influence *influence = range.first; influence < range.end; influence++) {
        v16 weight =
            v16_min_u(v16_load(influence->weight_q15 + vertex % FX_MAX_LANES), v16_splat(32767));
        v16 joint[4];
        FX_UNROLL
        for (int k = 0; k < 4; k++) /* a little under Q15, so that rounding cannot wrap a sum */
            joint[k] = v16_splat(draw->duals[influence->joint].parts[k] / 32900);
        v16 dot = v16_dot3(real, joint) + v16_mul_q15(real[3], joint[3]);
        v16 is_opposed = v16_shr_s(dot, 15);
        FX_UNROLL
        for (int k = 0; k < 4; k++)
            real[k] += (v16)(v16_mul_q15(weight, joint[k]) ^ is_opposed) - is_opposed;
    }
    turn_vector(real, basis);
    turn_vector(real, basis + 3);
}
