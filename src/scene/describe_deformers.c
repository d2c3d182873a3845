/* Quantises an instance's vertex frames and dual quaternions. */
#include "scene/describe.h"

#include "scene/frames.h"
#include "scene/shape.h"

/* Stretched points and shifts are kept within this, which leaves the kernel's sums room. */
#define DUAL_REACH 0x1p25

static void describe_frame(const fx_shape *shape, int frame, double weight, fx_frame_mix *out)
{
    const fx_vertex_frames *frames = shape->frames;
    const fx_frame_grid *grid = &frames->grids[frame];
    out->words =
        frames->words + (size_t)frame * (size_t)frames->word_count * (size_t)frames->vertex_count;
    for (int k = 0; k < 3; k++) {
        double scale = shape->unit[k] > 0 ? weight / shape->unit[k] : 0;
        out->low[k] =
            fx_round_within((grid->low[k] - shape->origin[k]) * scale, -(1 << 30), 1 << 30);
        out->half_span[k] =
            fx_round_within(ldexp(grid->step[k], frames->bits - 1) * scale, 0, INT32_MAX);
    }
    double steps = 1 << frames->direction_bits;
    out->direction_span_q14 =
        (uint16_t)fx_round_within(weight * 2 * FX_UNIT_Q14 * steps / (steps - 1), 0, UINT16_MAX);
}

const fx_frame_mix *fx_describe_frames(const fx_instance *instance, fx_arena *arena)
{
    const fx_shape *shape = instance->shape;
    fx_frame_mix *mix = FX_NEW_RAW(arena, fx_frame_mix, 2);
    int before = (int)fx_clamp_real(instance->frame, 0, shape->frames->frame_count - 2);
    double fraction = fx_clamp_real(instance->frame - before, 0, 1);
    for (int i = 0; mix && i < 2; i++)
        describe_frame(shape, before + i, i ? fraction : 1 - fraction, &mix[i]);
    return mix;
}

/* The joint's dual part, for points that are measured from the shape's origin. */
static void centred_dual(const fx_shape *shape, const fx_dual *joint, double out[4])
{
    fx_cross(joint->real, shape->origin, out);
    for (int k = 0; k < 3; k++)
        out[k] += joint->dual[k];
    out[3] = joint->dual[3];
}

fx_affine fx_centred_stretch(const fx_instance *instance, int index)
{
    const fx_shape *shape = instance->shape;
    fx_affine stretch = instance->duals[shape->joints[index].joint].stretch;
    for (int r = 0; r < 3; r++)
        stretch.m[r][3] += fx_dot(stretch.m[r], shape->origin) - shape->origin[r];
    return stretch;
}

double fx_dual_unit(const fx_instance *instance)
{
    const fx_shape *shape = instance->shape;
    double largest = 1e-100, dual[4];
    for (int j = 0; j < shape->joint_count; j++) {
        fx_affine stretch = fx_centred_stretch(instance, j);
        for (int r = 0; r < 3; r++) {
            double reach = fabs(stretch.m[r][3]);
            for (int k = 0; k < 3; k++)
                reach += fabs(stretch.m[r][k]) * shape->unit[k] * 0x1p30;
            largest = fx_max_real(largest, reach);
        }
        centred_dual(shape, &instance->duals[shape->joints[j].joint], dual);
        largest = fx_max_real(largest, 2 * sqrt(fx_dot(dual, dual) + dual[3] * dual[3]));
    }
    return largest / DUAL_REACH;
}

const fx_dual_joint *fx_describe_duals(const fx_instance *instance, double unit, fx_arena *arena)
{
    const fx_shape *shape = instance->shape;
    fx_dual_joint *joints = FX_NEW_RAW(arena, fx_dual_joint, shape->joint_count);
    for (int j = 0; joints && j < shape->joint_count; j++) {
        const fx_dual *joint = &instance->duals[shape->joints[j].joint];
        double dual[4];
        centred_dual(shape, joint, dual);
        for (int k = 0; k < 4; k++) {
            joints[j].parts[k] = fx_round_within(joint->real[k] * 0x1p30, -(1 << 30), 1 << 30);
            joints[j].parts[4 + k] = fx_round_within(dual[k] / unit, -(1 << 25), 1 << 25);
        }
    }
    return joints;
}
