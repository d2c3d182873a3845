/* Quantises one instance's transforms and morph weights. */
#include "scene/describe.h"

#include "base/fixed.h"
#include "scene/describe_effects.h"
#include "scene/describe_post.h"
#include "scene/quality.h"
#include "scene/shape.h"
#include "scene/surface.h"

#define LARGEST_POSITION 0x1p30
#define LARGEST_CLIP (0.99 * 0x1p29)

static bool blends_matrices(const fx_instance *instance)
{
    return fx_is_skinned(instance) && !instance->duals;
}

/* The length, along each axis, of one step of the integers that a draw's matrices act on. */
static void input_units(const fx_placed_instance *placed, double unit[3])
{
    for (int k = 0; k < 3; k++)
        unit[k] = placed->dual_unit > 0 ? placed->dual_unit / 4 : placed->instance->shape->unit[k];
}

static const fx_affine *own_matrix(const fx_instance *instance, int index)
{
    return blends_matrices(instance) ? &instance->joints[instance->shape->joints[index].joint]
                                     : &instance->world;
}

bool fx_place_instance(fx_placed_instance *placed, fx_arena *arena)
{
    const fx_shape *shape = placed->instance->shape;
    bool is_dual = fx_is_skinned(placed->instance) && placed->instance->duals;
    placed->dual_unit = is_dual ? fx_dual_unit(placed->instance) : 0;
    double unit[3];
    input_units(placed, unit);
    placed->matrix_count = blends_matrices(placed->instance) ? shape->joint_count : 1;
    placed->matrices = FX_NEW_RAW(arena, fx_affine, placed->matrix_count);
    placed->reach = FX_EMPTY_BOX;
    for (int i = 0; placed->matrices && i < placed->matrix_count; i++) {
        placed->matrices[i] = fx_affine_mul(&placed->to_view, own_matrix(placed->instance, i));
        for (int r = 0; r < 3; r++) {
            double *row = placed->matrices[i].m[r], reach = 2 * fx_sway_of(placed->instance);
            row[3] += fx_dot(row, shape->origin);
            for (int k = 0; k < 3; k++)
                reach += fabs(row[k]) * unit[k] * LARGEST_POSITION;
            placed->reach.min[r] = fx_min_real(placed->reach.min[r], row[3] - reach);
            placed->reach.max[r] = fx_max_real(placed->reach.max[r], row[3] + reach);
        }
    }
    return placed->matrices;
}

/* The greatest power of two that keeps `largest` within the range of clip space. */
static int scale_exponent(double largest)
{
    int exponent;
    frexp(LARGEST_CLIP / fx_max_real(largest, 1e-100), &exponent);
    return exponent - 1;
}

/* Chooses the scale of each row of clip space, and sets what depends on it. */
static void choose_scales(const fx_optics *optics, const fx_box *reach, fx_draw *draw,
                          double scales[3])
{
    double per_guard = optics->focal * 256 / (1 << optics->guard_bits), largest[3];
    for (int r = 0; r < 3; r++)
        largest[r] = fx_max_real(-reach->min[r], reach->max[r]);
    double across = fx_max_real(largest[0], largest[1]) * per_guard;
    int exponent = scale_exponent(fx_max_real(across, optics->is_parallel ? 1 : largest[2]));
    if (optics->is_parallel) {
        exponent = fx_max(exponent, 0);
        draw->parallel_divisor = 1 << exponent;
    }
    double scale = ldexp(1, exponent);
    scales[0] = scales[1] = scale * per_guard;
    scales[2] = optics->is_parallel ? optics->depth_scale : scale;
    if (!optics->is_parallel)
        draw->depth_bits =
            fx_bit_length((uint32_t)fx_round_within(optics->depth_scale * scale, 1, 1 << 29)) - 1;
    draw->near = fx_round_within((optics->near - optics->depth_origin) * scales[2],
                                 1 << draw->depth_bits, 1 << 29);
}

static fx_to_clip quantize_matrix(const fx_affine *matrix, const double unit[3],
                                  const double scales[3], double depth_origin)
{
    fx_to_clip out;
    for (int r = 0; r < 3; r++) {
        for (int k = 0; k < 3; k++)
            out.linear[r][k] = fx_round_within(matrix->m[r][k] * unit[k] * scales[r] * 0x1p32,
                                               -INT32_MAX, INT32_MAX);
        double offset = (matrix->m[r][3] - (r == 2 ? depth_origin : 0)) * scales[r];
        out.offset[r] = fx_round_within(offset + 0.5, -(1 << 29), 1 << 29);
    }
    return out;
}

/* Returns whether the matrix only turns, mirrors and scales evenly. */
static bool quantize_turn(const fx_affine *matrix, double sign, fx_turn *out)
{
    /* No stretch is greater than the root of the greatest row sum of M times its transpose. */
    const double(*m)[4] = matrix->m;
    double skew[3] = {fabs(fx_dot(m[1], m[2])), fabs(fx_dot(m[0], m[2])), fabs(fx_dot(m[0], m[1]))};
    double least = DBL_MAX, greatest = 0;
    FX_UNROLL
    for (int r = 0; r < 3; r++) {
        double squared = fx_dot(m[r], m[r]), others = skew[(r + 1) % 3] + skew[(r + 2) % 3];
        least = fx_min_real(least, squared - others);
        greatest = fx_max_real(greatest, squared + others);
    }
    double scale = greatest > 0 ? sign * FX_TURN_Q15 / sqrt(greatest) : 0;
    FX_UNROLL
    for (int k = 0; k < 9; k++)
        out->m_q15[k / 3][k % 3] = (int16_t)fx_round_within(m[k / 3][k % 3] * scale, -32767, 32767);
    return least > 0.998 * greatest;
}

static bool describe_morphs(const fx_instance *instance, fx_arena *arena, fx_draw *draw)
{
    const fx_shape *shape = instance->shape;
    double reach = 0, headroom = 0, longest = 0, heaviest = 1;
    for (int m = 0; instance->weights && m < shape->morph_count; m++) {
        double weight = fabs(instance->weights[m]);
        reach += weight * shape->morphs[m].step;
        longest = fx_max_real(longest, weight * shape->morphs[m].step);
        heaviest = fx_max_real(heaviest, weight);
        headroom += FX_MORPH_HEADROOM * shape->morphs[m].step;
        draw->morph_count += weight > 0;
    }
    if (!instance->weights || !draw->morph_count)
        return true;
    fx_morph *morphs = FX_NEW_RAW(arena, fx_morph, draw->morph_count);
    draw->morphs = morphs;
    /* Each weight must fit 16 bits, and the sum of their products with the offsets 32. */
    double damping = reach > headroom ? headroom / reach : 1;
    frexp(fx_max_real(reach / 64000, longest / 32000) * damping, &draw->morph_shift);
    draw->morph_shift = fx_max(draw->morph_shift, -31);
    /* Offsets can make a normal several times as long, and past 1.4 it would saturate. */
    double basis_scale = 32767 / (4 * heaviest);
    draw->rest_weight_q15 = (int16_t)basis_scale;
    for (int m = 0; morphs && m < shape->morph_count; m++) {
        double weight = instance->weights[m], step = shape->morphs[m].step;
        if (fabs(weight) > 0)
            *morphs++ = (fx_morph){
                shape->morphs[m].clusters,
                fx_round_within(ldexp(weight * step * damping, -draw->morph_shift), -32767, 32767),
                (int16_t)fx_round_within(weight * basis_scale, -32767, 32767)};
    }
    return draw->morphs;
}

static void describe_duals(const fx_placed_instance *placed, fx_arena *arena, fx_draw *draw)
{
    const fx_shape *shape = placed->instance->shape;
    double scale = 1 / placed->dual_unit;
    fx_joint *joints = FX_NEW_RAW(arena, fx_joint, shape->joint_count);
    for (int j = 0; joints && j < shape->joint_count; j++) {
        fx_affine stretch = fx_centred_stretch(placed->instance, j);
        joints[j].to_clip =
            quantize_matrix(&stretch, shape->unit, (double[3]){scale, scale, scale}, 0);
        quantize_turn(&stretch, 1, &joints[j].turn);
    }
    draw->joints = joints;
    draw->duals = fx_describe_duals(placed->instance, placed->dual_unit, arena);
}

static fx_shading shading_of(const fx_look *look, const fx_instance *instance)
{
    if (!instance->shape->geometry.bases)
        return FX_SHADE_UNLIT;
    if (look->view == FX_VIEW_NORMAL)
        return FX_SHADE_NORMAL;
    return look->view == FX_VIEW_LIT && !instance->surface->is_unlit ? FX_SHADE_LIT
                                                                     : FX_SHADE_UNLIT;
}

/* The normal view shows world space, so there the turns leave the camera out. */
static fx_affine turning_matrix(const fx_describer *d, const fx_placed_instance *placed,
                                const fx_draw *draw, int index)
{
    return draw->shading == FX_SHADE_NORMAL
               ? fx_affine_mul(&d->optics.to_shown_world, own_matrix(placed->instance, index))
               : placed->matrices[index];
}

bool fx_describe_draw(const fx_describer *d, const fx_placed_instance *placed, fx_draw *draw)
{
    const fx_instance *instance = placed->instance;
    const fx_shape *shape = instance->shape;
    *draw = (fx_draw){
        .geometry = &shape->geometry,
        .finish = fx_finish_at_quality(instance, d->look->quality, d->arena),
        .shading = shading_of(d->look, instance),
        .is_mirrored =
            fx_affine_determinant(&instance->world) * fx_affine_determinant(&placed->to_view) < 0,
        .sorts_triangles = !shape->is_flat,
        .sharpening_q8 = fx_sharpening_q8(d->look),
        .source = (int)(instance - d->snapshot->instances),
    };
    if (!draw->finish)
        return false;
    double emission = d->look->emission > 0 ? d->look->emission : 1;
    for (int c = 0; c < 3; c++)
        draw->emission_q16[c] = fx_exposed_q16(
            d->look, emission * instance->surface->emission[c] *
                         (fx_is_mapped(draw->finish, FX_CHANNEL_EMISSION) ? 65536.0 / 65025 : 1));
    if (!describe_morphs(instance, d->arena, draw))
        return false;
    double scales[3];
    choose_scales(&d->optics, &placed->reach, draw, scales);
    if (d->optics.plane_count || instance->plane)
        fx_describe_planes(d, placed, scales, draw);
    fx_describe_bend(d, placed, scales, draw);
    fx_describe_stages(d, placed, draw);
    bool needs_normals = draw->shading != FX_SHADE_UNLIT || (draw->stages && shape->geometry.bases);
    bool poses_bases = draw->morph_count && shape->geometry.morph_row_count > 3;
    if (shape->frames)
        draw->frames = fx_describe_frames(instance, d->arena);
    if (placed->dual_unit > 0)
        describe_duals(placed, d->arena, draw);
    poses_bases |= draw->frames || draw->duals;
    if (blends_matrices(instance)) {
        fx_joint *joints = FX_NEW_RAW(d->arena, fx_joint, placed->matrix_count);
        for (int j = 0; joints && j < placed->matrix_count; j++) {
            joints[j].to_clip =
                quantize_matrix(&placed->matrices[j], shape->unit, scales, d->optics.depth_origin);
            fx_affine matrix = turning_matrix(d, placed, draw, j);
            quantize_turn(&matrix, 1, &joints[j].turn);
        }
        draw->joints = joints;
        poses_bases = true;
    } else {
        double unit[3];
        input_units(placed, unit);
        draw->to_clip = quantize_matrix(placed->matrices, unit, scales, d->optics.depth_origin);
        const fx_affine turning = turning_matrix(d, placed, draw, 0), *matrix = &turning;
        bool is_even = !needs_normals || quantize_turn(matrix, 1, &draw->tangent_turn);
        draw->turn = draw->tangent_turn;
        if (!is_even) {
            fx_affine cofactors = fx_affine_cofactors(matrix);
            quantize_turn(&cofactors, fx_affine_determinant(matrix) < 0 ? -1 : 1, &draw->turn);
            poses_bases = true;
        }
    }
    if (needs_normals && poses_bases)
        draw->posed_bases = FX_NEW_RAW(d->arena, fx_basis, shape->geometry.vertex_count);
    if (draw->stages)
        fx_orient_stages(d, placed, draw);
    return !d->arena->failed;
}
