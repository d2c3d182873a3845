#include "scene/vertices.h"

#include "scene/frames.h"

static fx_affine blend_duals(const fx_primitive *primitive, const fx_instance *pose, size_t first,
                             double total)
{
    fx_dual sum = {0};
    for (size_t i = first; i < first + (size_t)primitive->influences; i++)
        if (primitive->weights[i] > 0)
            fx_dual_add(&sum, &pose->duals[primitive->joints[i]], primitive->weights[i] / total);
    fx_affine blended = fx_dual_to_affine(&sum);
    return fx_affine_mul(&pose->world, &blended);
}

fx_affine fx_vertex_placement(const fx_primitive *primitive, const fx_instance *pose, int vertex)
{
    if (!pose->joints)
        return pose->world;
    fx_affine sum = {0};
    double total = 0;
    size_t first = (size_t)vertex * (size_t)primitive->influences;
    for (int i = 0; i < primitive->influences; i++)
        total += primitive->weights[first + i];
    if (pose->duals)
        return blend_duals(primitive, pose, first, total);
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

typedef enum attribute { POSITION, NORMAL, TANGENT } attribute;

static void morph(const fx_primitive *p, const float *weights, attribute which, int vertex,
                  double out[3])
{
    const float *rest = which == POSITION ? p->positions[vertex]
                        : which == NORMAL ? p->normals[vertex]
                                          : p->tangents[vertex];
    for (int k = 0; k < 3; k++)
        out[k] = rest[k];
    for (int t = 0; weights && t < p->target_count; t++) {
        const fx_morph_target *target = &p->targets[t];
        float(*offsets)[3] = which == POSITION ? target->positions
                             : which == NORMAL ? target->normals
                                               : target->tangents;
        for (int k = 0; k < 3 && weights[t] != 0 && offsets; k++)
            out[k] += (double)weights[t] * offsets[vertex][k];
    }
}

static void blend_frames(const fx_vertex_frames *frames, double frame, int vertex, double out[3])
{
    int before = (int)fx_clamp_real(frame, 0, frames->frame_count - 2);
    double after[3];
    fx_frames_position(frames, before, vertex, out);
    fx_frames_position(frames, before + 1, vertex, after);
    for (int k = 0; k < 3; k++)
        out[k] += (frame - before) * (after[k] - out[k]);
}

void fx_vertex_position(const fx_primitive *primitive, const fx_instance *pose, int vertex,
                        double out[3])
{
    if (primitive->frames)
        blend_frames(primitive->frames, pose->frame, vertex, out);
    else
        morph(primitive, pose->weights, POSITION, vertex, out);
    if (pose->joints) {
        fx_affine placement = fx_vertex_placement(primitive, pose, vertex);
        fx_affine_point(&placement, out, out);
    } else {
        fx_affine_point(&pose->world, out, out);
    }
}

/* One that a pose has squashed to nothing stays as it was. */
static void store_direction(double direction[3], double sign, const float rest[3], float out[3])
{
    double length = fx_normalize(direction);
    for (int k = 0; k < 3; k++)
        out[k] = length > 0 && isfinite(length) ? (float)(sign * direction[k]) : rest[k];
}

static void freeze_vertex(const fx_primitive *p, const fx_instance *pose, const double origin[3],
                          int vertex, double handedness, const fx_primitive *out)
{
    fx_affine placement = fx_vertex_placement(p, pose, vertex);
    double v[3];
    morph(p, pose->weights, POSITION, vertex, v);
    fx_affine_point(&placement, v, v);
    for (int k = 0; k < 3; k++)
        out->positions[vertex][k] = (float)fx_clamp_real(v[k] - origin[k], -1e37, 1e37);
    if (p->normals) {
        fx_affine cofactors = fx_affine_cofactors(&placement);
        morph(p, pose->weights, NORMAL, vertex, v);
        fx_affine_vector(&cofactors, v, v);
        store_direction(v, handedness, p->normals[vertex], out->normals[vertex]);
    }
    if (p->tangents) {
        morph(p, pose->weights, TANGENT, vertex, v);
        fx_affine_vector(&placement, v, v);
        store_direction(v, 1, p->tangents[vertex], out->tangents[vertex]);
        out->tangents[vertex][3] = (float)handedness * p->tangents[vertex][3];
    }
}

static void flatten_normals(const fx_primitive *p)
{
    for (const uint32_t *corner = p->indices; corner < p->indices + p->index_count; corner += 3) {
        double sides[2][3], normal[3];
        for (int i = 0; i < 6; i++)
            sides[i / 3][i % 3] =
                (double)p->positions[corner[1 + i / 3]][i % 3] - p->positions[corner[0]][i % 3];
        fx_cross(sides[0], sides[1], normal);
        for (int i = 0; i < 3; i++)
            store_direction(normal, 1, p->normals[corner[i]], p->normals[corner[i]]);
    }
}

bool fx_freeze(const fx_primitive *p, const fx_instance *pose, const double origin[3],
               fx_arena *arena, fx_primitive *out)
{
    size_t count = (size_t)p->vertex_count;
    bool is_mirrored = fx_affine_determinant(&pose->world) < 0;
    bool rewinds = is_mirrored && p->topology == FX_TRIANGLES;
    *out = *p;
    out->influences = out->target_count = 0;
    out->joints = NULL;
    out->weights = NULL;
    out->targets = NULL;
    out->positions = fx_arena_alloc_raw(arena, count, sizeof *p->positions);
    out->normals = p->normals ? fx_arena_alloc_raw(arena, count, sizeof *p->normals) : NULL;
    out->tangents = p->tangents ? fx_arena_alloc_raw(arena, count, sizeof *p->tangents) : NULL;
    out->indices = rewinds ? FX_NEW_RAW(arena, uint32_t, p->index_count) : p->indices;
    if (arena->failed)
        return false;
    for (int i = 0; rewinds && i < p->index_count; i++)
        out->indices[i] = p->indices[i - i % 3 + 2 - i % 3];
    for (int v = 0; v < p->vertex_count; v++)
        freeze_vertex(p, pose, origin, v, is_mirrored ? -1 : 1, out);
    if (p->is_faceted && p->topology == FX_TRIANGLES)
        flatten_normals(out);
    return true;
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
