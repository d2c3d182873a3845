#include "scene/vertices.h"

fx_affine fx_vertex_placement(const fx_primitive *primitive, const fx_instance *pose, int vertex)
{
    if (!pose->joints)
        return pose->world;
    fx_affine sum = {0};
    double total = 0;
    size_t first = (size_t)vertex * (size_t)primitive->influences;
    for (int i = 0; i < primitive->influences; i++)
        total += primitive->weights[first + i];
    for (int i = 0; i < primitive->influences; i++) {
        if (primitive->weights[first + i] == 0)
            continue;
        /* Floats do not sum to exactly 1, which would show far from the origin. */
        double weight = primitive->weights[first + i] / total;
        const fx_affine *joint = &pose->joints[primitive->joints[first + i]];
        for (int r = 0; r < 3; r++)
            for (int c = 0; c < 4; c++)
                sum.m[r][c] += weight * joint->m[r][c];
    }
    return sum;
}

void fx_vertex_position(const fx_primitive *primitive, const fx_instance *pose, int vertex,
                        double out[3])
{
    for (int k = 0; k < 3; k++)
        out[k] = primitive->positions[vertex][k];
    for (int t = 0; pose->weights && t < primitive->target_count; t++)
        for (int k = 0; k < 3 && pose->weights[t] != 0 && primitive->targets[t].positions; k++)
            out[k] += (double)pose->weights[t] * primitive->targets[t].positions[vertex][k];
    if (pose->joints) {
        fx_affine placement = fx_vertex_placement(primitive, pose, vertex);
        fx_affine_point(&placement, out, out);
    } else {
        fx_affine_point(&pose->world, out, out);
    }
}

fx_box fx_exact_bounds(const fx_primitive *primitive, const fx_instance *pose)
{
    fx_box box = FX_EMPTY_BOX;
    for (int i = 0; i < primitive->vertex_count; i++) {
        double position[3];
        fx_vertex_position(primitive, pose, i, position);
        fx_box_add_point(&box, position);
    }
    return box;
}
