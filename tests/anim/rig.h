/* A seeded, awkward figure, and an evaluator in doubles that shares no code with the library.
 * Every joint turns about a fixed axis at a steady rate, so the evaluator needs no keys. */
#ifndef FX_TESTS_ANIM_RIG_H
#define FX_TESTS_ANIM_RIG_H

#include "tests/support/check.h"

#include <string.h>

#include "anim/bake.h"

enum { RIG_JOINTS = 300, RIG_VERTICES = 40, RIG_INFLUENCES = 6, RIG_TARGETS = 2 };
enum { RIG_ROOT, RIG_MESH, RIG_FIRST_JOINT, RIG_NODES = RIG_FIRST_JOINT + RIG_JOINTS };
#define RIG_SECONDS 2.0

typedef struct rig {
    fx_model model;
    double axes[RIG_NODES][3], rates[RIG_NODES]; /* radians a second */
    const fx_surface **surfaces;
    const fx_shape *shape;
    fx_hierarchy hierarchy;
    fx_cast cast;
} rig;

static inline void rig_turn(const double axis[3], double angle, double p[3])
{
    double along = axis[0] * p[0] + axis[1] * p[1] + axis[2] * p[2], old[3] = {p[0], p[1], p[2]};
    for (int k = 0; k < 3; k++) {
        double across = axis[(k + 1) % 3] * old[(k + 2) % 3] - axis[(k + 2) % 3] * old[(k + 1) % 3];
        p[k] = old[k] * cos(angle) + across * sin(angle) + axis[k] * along * (1 - cos(angle));
    }
}

static inline void rig_to_world(const rig *r, int node, double time, double p[3])
{
    for (; node != FX_NONE; node = r->model.nodes[node].parent) {
        for (int k = 0; k < 3; k++)
            p[k] *= r->model.nodes[node].scale[k];
        rig_turn(r->axes[node], r->rates[node] * time, p);
        for (int k = 0; k < 3; k++)
            p[k] += r->model.nodes[node].translation[k];
    }
}

/* Target 0 goes from weight 0 to 1 over the clip, and target 1 from 0.5 to -0.5. */
static inline void rig_vertex(const rig *r, int vertex, double time, double out[3])
{
    const fx_primitive *mesh = r->model.primitives;
    double share = time / RIG_SECONDS, total = 0;
    out[0] = out[1] = out[2] = 0;
    for (int i = vertex * mesh->influences; i < (vertex + 1) * mesh->influences; i++) {
        double p[3];
        for (int k = 0; k < 3; k++)
            p[k] = mesh->positions[vertex][k] + share * mesh->targets[0].positions[vertex][k] +
                   (0.5 - share) * mesh->targets[1].positions[vertex][k] +
                   r->model.skins->inverse_binds[mesh->joints[i]].m[k][3];
        rig_to_world(r, RIG_FIRST_JOINT + mesh->joints[i], time, p);
        for (int k = 0; k < 3; k++)
            out[k] += mesh->weights[i] * p[k];
        total += mesh->weights[i];
    }
    for (int k = 0; k < 3; k++)
        out[k] /= total;
}

static inline void *rig_random_floats(rig *r, uint64_t *seed, int count, double low, double high)
{
    float *numbers = FX_NEW(&r->model.arena, float, count);
    for (int i = 0; i < count; i++)
        numbers[i] = (float)seeded_real(seed, low, high);
    return numbers;
}

/* Each has key times of its own, and every other key is -q. */
static inline fx_channel rig_turning(rig *r, int node, uint64_t *seed)
{
    int count = 2 + seeded_below(seed, 5);
    float *times = FX_NEW(&r->model.arena, float, count);
    float *values = FX_NEW(&r->model.arena, float, 4 * count);
    for (int key = 0; key < count; key++) {
        times[key] = (float)(RIG_SECONDS * key / (count - 1));
        double half = r->rates[node] * times[key] / 2, sign = key % 2 ? -1 : 1;
        for (int k = 0; k < 4; k++)
            values[4 * key + k] =
                (float)(sign * (k < 3 ? r->axes[node][k] * sin(half) : cos(half)));
    }
    return (fx_channel){node, FX_ROTATION, FX_LINEAR, count, 4, times, values};
}

/* Centimetres under a root of scale 0.01, far from the origin. Some joints scale or mirror. */
static inline void rig_add_nodes(rig *r, uint64_t *seed)
{
    static const float times[2] = {0, RIG_SECONDS}, weights[4] = {0, 0.5f, 1, -0.5f};
    fx_arena *arena = &r->model.arena;
    fx_skin *skin = fx_model_add_skin(&r->model);
    *skin =
        (fx_skin){RIG_JOINTS, FX_NEW(arena, int, RIG_JOINTS), FX_NEW(arena, fx_affine, RIG_JOINTS)};
    fx_clip *clip = fx_model_add_clip(&r->model);
    *clip = (fx_clip){"turn", RIG_SECONDS, 1, FX_NEW(arena, fx_channel, RIG_JOINTS + 1)};
    clip->channels[0] = (fx_channel){RIG_MESH, FX_WEIGHTS, FX_LINEAR, 2, 2, times, weights};
    for (int i = 0; i < RIG_NODES; i++) {
        fx_node *node = fx_model_add_node(&r->model);
        int joint = i - RIG_FIRST_JOINT, odd = seeded_below(seed, 16);
        node->parent = i == RIG_ROOT ? FX_NONE
                       : joint <= 0  ? RIG_ROOT
                                     : RIG_FIRST_JOINT + (joint - 1) / 4;
        for (int k = 0; k < 3; k++) {
            node->translation[k] = (i == RIG_ROOT ? 1000 : 0) + seeded_real(seed, -15, 15);
            node->scale[k] = i == RIG_ROOT ? 0.01f : odd == k ? 1.3f : odd == 3 + k ? -1.0f : 1.0f;
            r->axes[i][k] = seeded_real(seed, -1, 1);
        }
        fx_normalize(r->axes[i]);
        if (joint < 0)
            continue;
        r->rates[i] = seeded_real(seed, -0.6, 0.6);
        skin->joints[joint] = i;
        skin->inverse_binds[joint] = fx_affine_shift((double[3]){seeded_real(seed, -9, 9), 4, -7});
        clip->channels[clip->channel_count++] = rig_turning(r, i, seed);
    }
    r->model.nodes[RIG_MESH].mesh = r->model.nodes[RIG_MESH].skin = 0;
}

/* Points, so that each can be found in a picture. */
static inline void rig_add_mesh(rig *r, uint64_t *seed)
{
    fx_arena *arena = &r->model.arena;
    fx_model_add_material(&r->model)->unlit = true;
    fx_mesh *mesh = fx_model_add_mesh(&r->model);
    mesh->primitive_count = 1;
    mesh->target_count = RIG_TARGETS;
    mesh->weights = FX_NEW(arena, float, RIG_TARGETS);
    fx_primitive *p = fx_model_add_primitive(&r->model);
    *p = (fx_primitive){.topology = FX_POINTS,
                        .vertex_count = RIG_VERTICES,
                        .index_count = RIG_VERTICES,
                        .indices = FX_NEW(arena, uint32_t, RIG_VERTICES),
                        .positions = rig_random_floats(r, seed, 3 * RIG_VERTICES, -50, 50),
                        .influences = RIG_INFLUENCES,
                        .joints = FX_NEW(arena, uint16_t, RIG_VERTICES * RIG_INFLUENCES),
                        .weights = rig_random_floats(r, seed, RIG_VERTICES * RIG_INFLUENCES, 0, 1),
                        .target_count = RIG_TARGETS,
                        .targets = FX_NEW(arena, fx_morph_target, RIG_TARGETS)};
    for (int t = 0; t < RIG_TARGETS; t++)
        p->targets[t].positions = rig_random_floats(r, seed, 3 * RIG_VERTICES, -10, 10);
    for (int v = 0; v < RIG_VERTICES; v++) {
        float *weights = p->weights + v * RIG_INFLUENCES, total = 0;
        p->indices[v] = (uint32_t)v;
        for (int i = 0; i < RIG_INFLUENCES; i++)
            total += weights[i];
        for (int i = 0; i < RIG_INFLUENCES; i++) {
            weights[i] /= total;
            p->joints[v * RIG_INFLUENCES + i] = (uint16_t)seeded_below(seed, RIG_JOINTS);
        }
    }
}

/* Change the model if you wish, and then call rig_prepare. */
static inline rig *rig_create(uint64_t seed)
{
    rig *r = calloc(1, sizeof *r);
    assert_non_null(r);
    rig_add_nodes(r, &seed);
    rig_add_mesh(r, &seed);
    return r;
}

static inline void rig_prepare(rig *r)
{
    fx_arena *arena = &r->model.arena;
    r->surfaces = fx_surfaces_create(&r->model, &(fx_jobs){0}, arena, NULL);
    r->shape = fx_shape_create(r->model.primitives, r->surfaces[0], arena, NULL);
    assert_true(fx_hierarchy_init(&r->hierarchy, &r->model, NULL, arena));
    assert_true(fx_cast_init(&r->cast, &r->hierarchy, &r->shape, r->surfaces, arena, NULL));
}

static inline fx_recipe rig_recipe(const rig *r, fx_technique technique)
{
    return (fx_recipe){.figure = {.model = &r->model, .node_count = r->model.node_count},
                       .shapes = &r->shape,
                       .surfaces = r->surfaces,
                       .technique = technique};
}

static inline void rig_destroy(rig *r)
{
    fx_model_free(&r->model);
    free(r);
}

#endif
