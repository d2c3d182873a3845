/* Morph targets, skins and the transform to clip space. */
#include "raster/kernels/geometry_pass.h"

static fx_morph_rows morph_rows(const fx_draw *draw, const fx_cluster *cluster, int morph)
{
    return draw->morphs[morph].clusters[cluster - draw->geometry->clusters];
}

/* Offsets are read once a frame, and are too many to stay in cache. So each target's loop asks for
 * the next one's positions, and for its own normals. */
static void add_morph(fx_cluster_vertices *vertices, int morph)
{
    const fx_draw *draw = vertices->draw;
    const ptrdiff_t count = fx_padded(vertices->cluster->vertex_count);
    fx_morph_rows rows = morph_rows(draw, vertices->cluster, morph);
    fx_morph_rows next =
        morph_rows(draw, vertices->cluster, fx_min(morph + 1, draw->morph_count - 1));
    if (!rows)
        return;
    const int16_t *const wanted[2] = {
        next ? next : rows,
        draw->posed_bases && draw->geometry->morph_row_count > 3 ? rows + 3 * count : rows};
    const v32 weight = v32_splat((uint32_t)draw->morphs[morph].position_weight);
    for (ptrdiff_t axis = 0; axis < 3; axis++) {
        for (ptrdiff_t first = 0; first < count; first += FX_MAX_LANES) {
            const ptrdiff_t at = axis * count + first;
            int32_t *sum = vertices->clip[axis] + first;
            __builtin_prefetch(wanted[0] + at);
            __builtin_prefetch(wanted[1] + at, 0, 2);
            _Pragma("GCC unroll 4") FX_EACH_V32(i, FX_MAX_LANES) v32_store(
                sum + i, v32_load(sum + i) + v32_mul_short(v32_load_s16(rows + at + i), weight));
        }
    }
}

/* Leaves the morphed positions in `clip`. */
static void morph_positions(fx_cluster_vertices *vertices)
{
    const fx_draw *draw = vertices->draw;
    const int count = fx_padded(vertices->cluster->vertex_count);
    const int up = fx_max(draw->morph_shift, 0), down = fx_max(-draw->morph_shift, 0);
    const int32_t *rest[3];
    for (int axis = 0; axis < 3; axis++) {
        rest[axis] = draw->geometry->position[axis] + vertices->cluster->first_vertex;
        fx_prefetch_bytes(rest[axis], (size_t)count * sizeof **rest);
        v32_fill((uint32_t *)vertices->clip[axis], 0, count);
    }
    for (int m = 0; m < draw->morph_count; m++)
        add_morph(vertices, m);
    for (int axis = 0; axis < 3; axis++) {
        int32_t *sum = vertices->clip[axis];
        FX_EACH_V32(i, count)
            v32_store(sum + i,
                      v32_load(rest[axis] + i) + v32_shr_s(v32_shl(v32_load(sum + i), up), down));
    }
}

FX_INLINE v32 to_clip(const fx_to_clip *transform, int row, const v32 position[3])
{
    return v32_dot3_hi(position, transform->linear[row]) + (uint32_t)transform->offset[row];
}

/* Each joint moves the vertex in full precision, so pieces of one skin meet with no crack. */
FX_INLINE void skin(const fx_draw *draw, uint32_t vertex, const v32 position[3], v32 clip[3])
{
    fx_influence_range range = fx_influences_at(draw->geometry, vertex);
    clip[0] = clip[1] = clip[2] = v32_splat(0);
    for (const fx_influence *influence = range.first; influence < range.end; influence++) {
        v32 weight = v32_load_u16(influence->weight_q15 + vertex % FX_MAX_LANES);
        if (!v32_sign_bits(0 - weight))
            continue;
        v32 weight_q30 = v32_shl(weight, 15);
        const fx_to_clip *joint = &draw->joints[influence->joint].to_clip;
        FX_UNROLL
        for (int row = 0; row < 3; row++)
            clip[row] += v32_mulhi_s(to_clip(joint, row, position), weight_q30);
    }
    FX_UNROLL
    for (int row = 0; row < 3; row++)
        clip[row] = v32_shl(clip[row], 2);
}

static void transform_positions(fx_cluster_vertices *vertices, const int32_t *const from[3],
                                bool is_skinned)
{
    const fx_draw *draw = vertices->draw;
    uint32_t first = vertices->cluster->first_vertex;
    int count = vertices->cluster->vertex_count;
    const fx_to_clip transform = draw->to_clip;
    FX_EACH_V32(i, count) {
        const v32 position[3] = {v32_load(from[0] + i), v32_load(from[1] + i),
                                 v32_load(from[2] + i)};
        v32 clip[3];
        if (is_skinned) {
            skin(draw, first + (uint32_t)i, position, clip);
        } else {
            FX_UNROLL
            for (int row = 0; row < 3; row++)
                clip[row] = to_clip(&transform, row, position);
        }
        FX_UNROLL
        for (int row = 0; row < 3; row++)
            v32_store(vertices->clip[row] + i, clip[row]);
    }
}

void fx_pose_positions(fx_cluster_vertices *vertices)
{
    const fx_draw *draw = vertices->draw;
    const int32_t *rest[3], *so_far[3];
    for (int axis = 0; axis < 3; axis++) {
        rest[axis] = draw->geometry->position[axis] + vertices->cluster->first_vertex;
        so_far[axis] = vertices->clip[axis];
    }
    if (draw->frames)
        fx_unpack_positions(vertices);
    else if (draw->morph_count)
        morph_positions(vertices);
    else if (draw->swell)
        fx_ride_waves(vertices);
    transform_positions(vertices, draw->frames || draw->morph_count || draw->swell ? so_far : rest,
                        draw->joints);
    if (draw->duals) {
        fx_apply_duals(vertices);
        transform_positions(vertices, so_far, false);
    }
    if (FX_RARELY(draw->bend))
        fx_bend_vertices(vertices);
}

/* `basis` is a normal and a tangent. Their length is of no account: they are normalised later. */
FX_INLINE void morph_basis(const fx_draw *draw, const fx_cluster *cluster, int lane, v16 basis[6])
{
    size_t stride = (size_t)fx_padded(cluster->vertex_count);
    int row_count = draw->geometry->morph_row_count - 3;
    FX_UNROLL
    for (int k = 0; k < 6; k++)
        basis[k] = v16_mul_q15(basis[k], v16_splat(draw->rest_weight_q15));
    for (int m = 0; m < draw->morph_count; m++) {
        fx_morph_rows rows = morph_rows(draw, cluster, m);
        if (!rows)
            continue;
        v16 weight = v16_splat(draw->morphs[m].basis_weight_q15);
        FX_UNROLL
        for (int k = 0; k < 6; k++)
            if (k < row_count)
                basis[k] = v16_add_sat_s(
                    basis[k],
                    v16_mul_q15(v16_load(rows + (3 + (size_t)k) * stride + lane), weight));
    }
}

FX_INLINE void skin_basis(const fx_draw *draw, uint32_t vertex, const v16 basis[6], v16 turned[6])
{
    fx_influence_range range = fx_influences_at(draw->geometry, vertex);
    v16 turn[3][3];
    FX_UNROLL
    for (int k = 0; k < 9; k++)
        turn[k / 3][k % 3] = v16_splat(0);
    for (const fx_influence *influence = range.first; influence < range.end; influence++) {
        v16 weight = v16_load(influence->weight_q15 + vertex % FX_MAX_LANES);
        if (V16_LANES == 1 && v16_any(v16_equal(weight, v16_splat(0))))
            continue;
        weight = v16_min_u(weight, v16_splat(32767));
        const fx_turn *joint = &draw->joints[influence->joint].turn;
        FX_UNROLL
        for (int k = 0; k < 9; k++)
            turn[k / 3][k % 3] += v16_mul_q15(weight, v16_splat(joint->m_q15[k / 3][k % 3]));
    }
    FX_UNROLL
    for (int r = 0; r < 3; r++) {
        turned[r] = v16_dot3(turn[r], basis);
        turned[3 + r] = v16_dot3(turn[r], basis + 3);
    }
}

/* Works on a copy, so that the usual path's basis can stay in registers. */
FX_INLINE void pose_rarer_basis(const fx_draw *draw, uint32_t vertex, bool has_tangents,
                                v16 basis[6])
{
    v16 posed[6] = {basis[0], basis[1], basis[2], basis[3], basis[4], basis[5]};
    if (draw->frames) {
        fx_unpack_basis(draw, vertex, has_tangents ? 6 : 3, posed);
    } else {
        skin_basis(draw, vertex, basis, posed);
        fx_turn_by_duals(draw, vertex, posed);
    }
    FX_UNROLL
    for (int k = 0; k < 6; k++)
        basis[k] = posed[k];
}

FX_INLINE void restore_length(const v16 turned[3], v16 out[3])
{
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        out[k] = v16_add_sat_s(turned[k], turned[k]);
    v16_normalize(out);
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        out[k] = v16_mul_q15(out[k], v16_splat(FX_UNIT_Q14 * 32768 / FX_UNIT_Q15));
}

void fx_pose_bases(const fx_draw *draw, const fx_cluster *cluster)
{
    bool has_tangents = fx_is_mapped(draw->finish, FX_CHANNEL_NORMAL);
    FX_EACH_V16(i, cluster->vertex_count) {
        uint32_t vertex = cluster->first_vertex + (uint32_t)i;
        v16 basis[8], turned[6];
        v16_load_rows(draw->geometry->bases + vertex, basis);
        if (draw->morph_count)
            morph_basis(draw, cluster, i, basis);
        if (FX_RARELY(draw->frames || draw->duals))
            pose_rarer_basis(draw, vertex, has_tangents, basis);
        if (draw->joints && !draw->duals) {
            skin_basis(draw, vertex, basis, turned);
        } else {
            v16_turn(draw->turn.m_q15, basis, turned);
            v16_turn(draw->tangent_turn.m_q15, basis + 3, turned + 3);
        }
        restore_length(turned, basis);
        if (has_tangents)
            restore_length(turned + 3, basis + 3);
        if (draw->is_mirrored)
            basis[6] = v16_splat(0) - basis[6];
        v16_store_rows(draw->posed_bases + vertex, basis);
    }
}
