#include "anim/cast.h"

#include <string.h>

static const fx_mesh *shown_mesh(const fx_model *model, int node)
{
    const fx_node *n = &model->nodes[node];
    return n->is_hidden || n->mesh == FX_NONE ? NULL : &model->meshes[n->mesh];
}

static int main_joint(const fx_primitive *primitive)
{
    if (primitive->influences == 0)
        return FX_NONE;
    float totals[FX_MAX_JOINTS] = {0};
    int best = 0;
    for (size_t i = 0; i < (size_t)primitive->vertex_count * (size_t)primitive->influences; i++) {
        int joint = primitive->weights[i] > 0 ? primitive->joints[i] : best;
        totals[joint] += primitive->weights[i];
        best = totals[joint] > totals[best] ? joint : best;
    }
    return best;
}

bool fx_cast_instance(const fx_cast *cast, int index, fx_pose *pose, fx_instance *out)
{
    *out = cast->instances[index];
    int skin = cast->hierarchy->model->nodes[out->node].skin;
    int joint = cast->main_joints[cast->primitives[index]];
    out->weights = fx_pose_weights(pose, out->node);
    if (skin == FX_NONE || joint == FX_NONE) {
        out->world = *fx_pose_world(pose, out->node);
        return true;
    }
    /* A skinned mesh ignores its own node, so it is the joints that may mirror it. */
    out->joints = fx_pose_joints(pose, skin);
    if (out->joints)
        out->world = out->joints[joint];
    return out->joints != NULL;
}

static bool can_move(const fx_hierarchy *h, int node)
{
    int skin = h->model->nodes[node].skin;
    for (int i = 0; skin != FX_NONE && i < h->model->skins[skin].joint_count; i++)
        if (h->slots[h->model->skins[skin].joints[i]] != FX_NONE)
            return true;
    return h->slots[node] != FX_NONE;
}

static bool add_instances(fx_cast *cast, int node, const fx_shape *const *shapes,
                          const fx_surface *const *surfaces, fx_pose *rest)
{
    const fx_model *model = cast->hierarchy->model;
    const fx_mesh *mesh = shown_mesh(model, node);
    bool moves = mesh && can_move(cast->hierarchy, node);
    for (int i = 0; mesh && i < mesh->primitive_count; i++) {
        int primitive = mesh->first_primitive + i, index = cast->instance_count++;
        cast->primitives[index] = primitive;
        cast->instances[index] = (fx_instance){
            .shape = shapes[primitive],
            .surface = surfaces[model->primitives[primitive].material],
            .node = node,
            .casts_no_shadow = model->nodes[node].casts_no_shadow,
        };
        if (!fx_cast_instance(cast, index, rest, &cast->instances[index]))
            return false;
        if (moves)
            cast->moving[cast->moving_count++] = index;
    }
    return true;
}

bool fx_cast_init(fx_cast *cast, const fx_hierarchy *hierarchy, const fx_shape *const *shapes,
                  const fx_surface *const *surfaces, fx_arena *arena, fx_error *err)
{
    const fx_model *model = hierarchy->model;
    int64_t instances = 0, lights = 0;
    for (int i = 0; i < model->node_count; i++) {
        instances += shown_mesh(model, i) ? shown_mesh(model, i)->primitive_count : 0;
        lights += !model->nodes[i].is_hidden && model->nodes[i].light != FX_NONE;
    }
    if (instances > FX_MAX_INSTANCES)
        return fx_fail(err, FX_OVER_LIMIT, "the nodes show %lld primitives, and the limit is %d",
                       (long long)instances, FX_MAX_INSTANCES);
    if (lights > FX_MAX_LIGHTS)
        return fx_fail(err, FX_OVER_LIMIT, "the nodes carry %lld lights, and the limit is %d",
                       (long long)lights, FX_MAX_LIGHTS);

    *cast = (fx_cast){.hierarchy = hierarchy};
    cast->instances = FX_NEW_RAW(arena, fx_instance, instances);
    cast->primitives = FX_NEW_RAW(arena, int, instances);
    cast->moving = FX_NEW_RAW(arena, int, instances);
    cast->main_joints = FX_NEW_RAW(arena, int, model->primitive_count);
    cast->light_nodes = FX_NEW_RAW(arena, int, lights);
    fx_pose rest;
    if (arena->failed || !fx_pose_clip(&rest, hierarchy, FX_NONE, 0, arena))
        return fx_fail_memory(err);
    for (int i = 0; i < model->primitive_count; i++)
        cast->main_joints[i] = main_joint(&model->primitives[i]);
    for (int i = 0; i < model->node_count; i++) {
        if (!add_instances(cast, i, shapes, surfaces, &rest))
            return fx_fail_memory(err);
        if (!model->nodes[i].is_hidden && model->nodes[i].light != FX_NONE)
            cast->light_nodes[cast->light_count++] = i;
    }
    return true;
}

static fx_placed_light place_light(const fx_light *light, const fx_affine *world)
{
    fx_placed_light placed = {.light = *light};
    for (int i = 0; i < 3; i++) {
        placed.position[i] = world->m[i][3];
        placed.direction[i] = -world->m[i][2];
    }
    if (!(fx_normalize(placed.direction) > 0))
        placed.direction[2] = -1;
    return placed;
}

bool fx_cast_lights(const fx_cast *cast, fx_pose *pose, int spare_lights, fx_snapshot *out)
{
    const fx_model *model = cast->hierarchy->model;
    *out = (fx_snapshot){.light_count = cast->light_count};
    out->lights = FX_NEW_RAW(pose->arena, fx_placed_light, cast->light_count + spare_lights);
    for (int i = 0; out->lights && i < cast->light_count; i++) {
        int node = cast->light_nodes[i];
        out->lights[i] =
            place_light(&model->lights[model->nodes[node].light], fx_pose_world(pose, node));
        out->lights[i].node = node;
    }
    return out->lights != NULL;
}

bool fx_cast_snapshot(const fx_cast *cast, fx_pose *pose, int spare_instances, int spare_lights,
                      fx_snapshot *out)
{
    if (!fx_cast_lights(cast, pose, spare_lights, out))
        return false;
    out->instance_count = cast->instance_count;
    out->instances = FX_NEW_RAW(pose->arena, fx_instance, cast->instance_count + spare_instances);
    if (!out->instances)
        return false;
    memcpy(out->instances, cast->instances, (size_t)cast->instance_count * sizeof(fx_instance));
    for (int i = 0; i < cast->moving_count; i++)
        if (!fx_cast_instance(cast, cast->moving[i], pose, &out->instances[cast->moving[i]]))
            return false;
    return true;
}
