#include "io/placement.h"

void fx_normalize_rotation(const double rotation[4], float out[4])
{
    double length = sqrt(fx_dot(rotation, rotation) + rotation[3] * rotation[3]);
    for (int k = 0; k < 4; k++)
        out[k] = length > 0 ? (float)(rotation[k] / length) : (float)(k == 3);
}

/* Row i of the table is the quaternion times 4 q[i]; the longest row is the most exact. */
static void rotation_from_axes(double a[3][3], float out[4])
{
    double xy = a[0][1] + a[1][0], xz = a[0][2] + a[2][0], yz = a[1][2] + a[2][1];
    double xw = a[1][2] - a[2][1], yw = a[2][0] - a[0][2], zw = a[0][1] - a[1][0];
    const double products[4][4] = {{1 + a[0][0] - a[1][1] - a[2][2], xy, xz, xw},
                                   {xy, 1 - a[0][0] + a[1][1] - a[2][2], yz, yw},
                                   {xz, yz, 1 - a[0][0] - a[1][1] + a[2][2], zw},
                                   {xw, yw, zw, 1 + a[0][0] + a[1][1] + a[2][2]}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = products[i][i] > products[best][best] ? i : best;
    fx_normalize_rotation(products[best], out);
}

void fx_decompose_node(fx_node *node)
{
    const fx_affine *matrix = node->matrix;
    if (!matrix)
        return;
    double axes[3][3];
    for (int c = 0; c < 3; c++) {
        double sign = c == 0 && fx_affine_determinant(matrix) < 0 ? -1 : 1;
        for (int r = 0; r < 3; r++)
            axes[c][r] = sign * matrix->m[r][c];
        node->scale[c] = (float)(sign * fx_min_real(fx_normalize(axes[c]), FLT_MAX));
        node->translation[c] = matrix->m[c][3];
    }
    rotation_from_axes(axes, node->rotation);
    node->matrix = NULL;
}
