#include "base/affine.h"

#include <string.h>

void fx_cross(const double a[3], const double b[3], double out[3])
{
    double cross[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                       a[0] * b[1] - a[1] * b[0]};
    memcpy(out, cross, sizeof cross);
}

double fx_normalize(double v[3])
{
    double length = sqrt(fx_dot(v, v));
    for (int i = 0; i < 3 && length > 0; i++)
        v[i] /= length;
    return length;
}

fx_affine fx_affine_from_trs(const double translation[3], const float rotation[4],
                             const float scale[3])
{
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    double sx = scale[0], sy = scale[1], sz = scale[2];
    return (fx_affine){{
        {sx * (1 - s * (y * y + z * z)), sy * s * (x * y - w * z), sz * s * (x * z + w * y),
         translation[0]},
        {sx * s * (x * y + w * z), sy * (1 - s * (x * x + z * z)), sz * s * (y * z - w * x),
         translation[1]},
        {sx * s * (x * z - w * y), sy * s * (y * z + w * x), sz * (1 - s * (x * x + y * y)),
         translation[2]},
    }};
}

fx_affine fx_affine_mul(const fx_affine *outer, const fx_affine *inner)
{
    const fx_affine a = *outer, b = *inner; /* copies, so that the compiler may work in vectors */
    fx_affine product;
#pragma GCC unroll 3
    for (int r = 0; r < 3; r++) {
#pragma GCC unroll 4
        for (int c = 0; c < 4; c++)
            product.m[r][c] = a.m[r][0] * b.m[0][c] + a.m[r][1] * b.m[1][c] + a.m[r][2] * b.m[2][c];
    }
#pragma GCC unroll 3
    for (int r = 0; r < 3; r++)
        product.m[r][3] += a.m[r][3];
    return product;
}

fx_affine fx_affine_cofactors(const fx_affine *a)
{
    fx_affine cofactors = {0};
    for (int r = 0; r < 3; r++)
        fx_cross(a->m[(r + 1) % 3], a->m[(r + 2) % 3], cofactors.m[r]);
    return cofactors;
}

double fx_affine_determinant(const fx_affine *a)
{
    double cross[3];
    fx_cross(a->m[1], a->m[2], cross);
    return fx_dot(a->m[0], cross);
}

bool fx_affine_invert(const fx_affine *a, fx_affine *out)
{
    fx_affine cofactors = fx_affine_cofactors(a), inverse;
    double scale = 1 / fx_dot(a->m[0], cofactors.m[0]);
    if (!isfinite(scale))
        return false;
    double origin[3] = {a->m[0][3], a->m[1][3], a->m[2][3]};
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 3; c++)
            inverse.m[r][c] = cofactors.m[c][r] * scale;
        inverse.m[r][3] = -fx_dot(inverse.m[r], origin);
    }
    *out = inverse;
    return true;
}

void fx_affine_vector(const fx_affine *a, const double vector[3], double out[3])
{
    double v[3] = {vector[0], vector[1], vector[2]};
    for (int r = 0; r < 3; r++)
        out[r] = fx_dot(a->m[r], v);
}

void fx_affine_point(const fx_affine *a, const double point[3], double out[3])
{
    fx_affine_vector(a, point, out);
    for (int r = 0; r < 3; r++)
        out[r] += a->m[r][3];
}

void fx_box_add_point(fx_box *box, const double point[3])
{
    for (int i = 0; i < 3; i++) {
        box->min[i] = fx_min_real(box->min[i], point[i]);
        box->max[i] = fx_max_real(box->max[i], point[i]);
    }
}

void fx_box_add_box(fx_box *box, const fx_box *other)
{
    if (fx_box_is_empty(other))
        return;
    fx_box_add_point(box, other->min);
    fx_box_add_point(box, other->max);
}

fx_box fx_box_transformed(const fx_box *box, const fx_affine *a)
{
    if (fx_box_is_empty(box))
        return *box;
    fx_box out;
    for (int r = 0; r < 3; r++) {
        out.min[r] = out.max[r] = a->m[r][3];
        for (int c = 0; c < 3; c++) {
            double low = a->m[r][c] * box->min[c], high = a->m[r][c] * box->max[c];
            out.min[r] += fx_min_real(low, high);
            out.max[r] += fx_max_real(low, high);
        }
    }
    return out;
}

double fx_box_distance(const fx_box *box, const double point[3])
{
    double gap[3];
    for (int k = 0; k < 3; k++)
        gap[k] = point[k] - fx_clamp_real(point[k], box->min[k], box->max[k]);
    return sqrt(fx_dot(gap, gap));
}
