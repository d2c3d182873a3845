#include "io/normalize.h"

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

int fx_normalize_weights(fx_primitive *p, fx_model *model)
{
    int highest = 0;
    bool has_negative = false;
    for (size_t v = 0; v < (size_t)p->vertex_count; v++) {
        float *weights = p->weights + v * (size_t)p->influences;
        uint16_t *joints = p->joints + v * (size_t)p->influences;
        double sum = 0;
        for (int k = 0; k < p->influences; k++) {
            has_negative |= weights[k] < 0;
            sum += fx_max_real(weights[k], 0);
        }
        if (sum == 0)
            sum = weights[0] = 1;
        for (int k = 0; k < p->influences; k++) {
            weights[k] = (float)(fx_max_real(weights[k], 0) / sum);
            joints[k] = weights[k] > 0 ? joints[k] : 0;
            highest = joints[k] > highest ? joints[k] : highest;
        }
    }
    if (has_negative && !fx_model_warn(model, "negative skin weights are taken as 0"))
        return FX_NONE;
    return highest;
}
