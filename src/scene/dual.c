#include "scene/dual.h"

/* A rotation that takes the x axis and the xy plane where `a` does. */
static void nearby_rotation(const fx_affine *a, float quaternion[4])
{
    double axes[3][3];
    for (int i = 0; i < 9; i++)
        axes[i / 3][i % 3] = a->m[i % 3][i / 3];
    fx_cross(axes[0], axes[1], axes[2]);
    if (!(fx_normalize(axes[0]) > 0 && fx_normalize(axes[2]) > 0)) {
        glm_quat_identity(quaternion);
        return;
    }
    fx_cross(axes[2], axes[0], axes[1]);
    mat3 columns;
    for (int i = 0; i < 9; i++)
        columns[i / 3][i % 3] = (float)axes[i / 3][i % 3];
    glm_mat3_quat(columns, quaternion);
}

fx_dual fx_dual_from_affine(const fx_affine *a, const double pivot[3])
{
    float q[4];
    nearby_rotation(a, q);
    fx_affine back =
        fx_affine_from_trs((double[3]){0}, (float[4]){-q[0], -q[1], -q[2], q[3]}, GLM_VEC3_ONE);
    fx_dual out = {.stretch = fx_affine_mul(&back, a)};

    /* `excess` is how far the stretch moves the pivot. Turned, it becomes the shift. */
    double excess[3], shift[3], across[3], length = 0;
    fx_affine_point(&out.stretch, pivot, excess);
    for (int i = 0; i < 3; i++) {
        excess[i] -= pivot[i];
        out.stretch.m[i][3] -= excess[i];
    }
    for (int i = 0; i < 3; i++)
        shift[i] = fx_dot(excess, (double[3]){back.m[0][i], back.m[1][i], back.m[2][i]});
    for (int i = 0; i < 4; i++)
        length += (double)q[i] * q[i];
    for (int i = 0; i < 4; i++)
        out.real[i] = q[i] / sqrt(length);
    fx_cross(shift, out.real, across);
    for (int i = 0; i < 3; i++)
        out.dual[i] = (out.real[3] * shift[i] + across[i]) / 2;
    out.dual[3] = -fx_dot(shift, out.real) / 2;
    return out;
}

void fx_dual_add(fx_dual *sum, const fx_dual *joint, double weight)
{
    bool is_opposed = fx_dot(sum->real, joint->real) + sum->real[3] * joint->real[3] < 0;
    for (int i = 0; i < 4; i++) {
        sum->real[i] += (is_opposed ? -weight : weight) * joint->real[i];
        sum->dual[i] += (is_opposed ? -weight : weight) * joint->dual[i];
    }
    for (int i = 0; i < 12; i++)
        sum->stretch.m[i / 4][i % 4] += weight * joint->stretch.m[i / 4][i % 4];
}

fx_affine fx_dual_to_affine(const fx_dual *sum)
{
    const double *real = sum->real, *dual = sum->dual;
    double square = fx_dot(real, real) + real[3] * real[3], shift[3];
    fx_cross(real, dual, shift);
    for (int i = 0; i < 3; i++)
        shift[i] = 2 * (real[3] * dual[i] - dual[3] * real[i] + shift[i]) / square;
    float q[4] = {(float)real[0], (float)real[1], (float)real[2], (float)real[3]};
    fx_affine rigid = fx_affine_from_trs(shift, q, GLM_VEC3_ONE);
    return fx_affine_mul(&rigid, &sum->stretch);
}
