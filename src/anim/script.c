#include "anim/script.h"

#include "anim/channel.h"
#include "scene/surface.h"

#include <string.h>

double fx_script_time(const fx_script *script, double time)
{
    const fx_scene_keys *scene = script->scene;
    return scene && scene->loop && scene->length > 0 ? fx_loop_time(time, scene->length) : time;
}

fx_instant fx_script_instant(const fx_script *script, int node, double time)
{
    if (node == FX_NONE || node >= script->node_count)
        return (fx_instant){.time = time};
    return (fx_instant){time - script->nodes[node].delay, script->nodes[node].seed};
}

void fx_script_mark_movers(const fx_script *script, bool *is_moved)
{
    for (int i = 0; i < script->move_count; i++)
        is_moved[script->moves[i].node] = true;
    for (int i = 0; i < script->actor_count; i++) {
        const fx_player *player = &script->actors[i].player;
        for (int k = 0; k < player->node_count; k++)
            is_moved[player->first_node + k] = true;
    }
}

/* About Z, then X, then Y: roll, pitch and heading. */
static void rotation_from_degrees(const double degrees[3], float out[4])
{
    double s[3], c[3];
    for (int k = 0; k < 3; k++) {
        double half = fmod(degrees[k], 720) * (FX_PI / 360);
        s[k] = half == 0 ? 0 : fx_sin(half);
        c[k] = half == 0 ? 1 : fx_cos(half);
    }
    out[0] = (float)(c[1] * s[0] * c[2] + s[1] * c[0] * s[2]);
    out[1] = (float)(s[1] * c[0] * c[2] - c[1] * s[0] * s[2]);
    out[2] = (float)(c[1] * c[0] * s[2] - s[1] * s[0] * c[2]);
    out[3] = (float)(c[1] * c[0] * c[2] + s[1] * s[0] * s[2]);
}

fx_local fx_move_local(const fx_move *move, fx_instant when)
{
    fx_local local;
    double degrees[3], scale[3];
    fx_keyed_vector(&move->keys->position, when, local.translation);
    fx_keyed_vector(&move->keys->rotation, when, degrees);
    fx_keyed_vector(&move->keys->scale, when, scale);
    for (int k = 0; k < 3; k++) {
        local.translation[k] += move->offset[k];
        degrees[k] += move->turn[k];
        local.scale[k] = (float)(scale[k] * move->scale);
    }
    rotation_from_degrees(degrees, local.rotation);
    return local;
}

static void add_local(fx_local *local, fx_local extra)
{
    float rotation[4];
    glm_quat_mul(local->rotation, extra.rotation, rotation);
    memcpy(local->rotation, rotation, sizeof rotation);
    for (int k = 0; k < 3; k++) {
        local->translation[k] += extra.translation[k];
        local->scale[k] *= extra.scale[k];
    }
}

static double clip_time(const fx_model *model, int clip, double time, bool loop)
{
    return clip != FX_NONE && loop ? fx_loop_time(time, model->clips[clip].seconds) : time;
}

static fx_player player_at(const fx_actor *actor, const fx_model *model, fx_instant when)
{
    fx_player player = actor->player;
    player.time =
        clip_time(model, player.clip, when.time * actor->speed + actor->offset, actor->loop);
    player.next_time =
        clip_time(model, player.next_clip, when.time * actor->next_speed + actor->next_offset,
                  actor->next_loop);
    player.fade = fx_keyed_number(&actor->fade, when);
    return player;
}

bool fx_script_pose(const fx_script *script, double time, fx_pose *pose)
{
    for (int i = 0; i < script->actor_count; i++) {
        const fx_actor *actor = &script->actors[i];
        fx_player player = player_at(actor, pose->hierarchy->model,
                                     fx_script_instant(script, actor->player.first_node, time));
        if (!fx_pose_play(pose, &player))
            return false;
    }
    for (int i = 0; i < script->move_count; i++) {
        const fx_move *move = &script->moves[i];
        fx_local local = fx_move_local(move, fx_script_instant(script, move->node, time));
        if (move->is_relative)
            add_local(fx_pose_local(pose, move->node), local);
        else
            *fx_pose_local(pose, move->node) = local;
    }
    return true;
}

void fx_light_at(const fx_light_keys *keys, fx_instant when, fx_light *light)
{
    double angle = fx_keyed_number(&keys->angle, when) * (FX_PI / 180);
    fx_keyed_color(&keys->color, when, light->color);
    light->intensity = (float)fx_keyed_number(&keys->intensity, when);
    light->range = (float)fx_keyed_number(&keys->range, when);
    light->outer_angle = (float)angle;
    light->inner_angle = (float)(angle * (1 - fx_keyed_number(&keys->softness, when)));
}

void fx_tint_at(const fx_tint *tint, fx_instant when, fx_material *material)
{
    float glow = (float)fx_keyed_number(&tint->glow, when);
    fx_keyed_color(&tint->color, when, material->color);
    fx_keyed_color(&tint->emission, when, material->emission);
    for (int k = 0; k < 3; k++)
        material->emission[k] *= glow;
    material->color[3] = (float)fx_keyed_number(&tint->alpha, when);
    material->roughness = (float)fx_keyed_number(&tint->roughness, when);
    material->glossiness = 1 - material->roughness;
    material->metalness = (float)fx_keyed_number(&tint->metalness, when);
    material->alpha_cutoff = (float)fx_keyed_number(&tint->alpha_cutoff, when);
    if (tint->effects)
        material->effects = fx_effects_at(tint->effects, when);
}

/* Sets `*is_hidden` to a flag for each node, or leaves it NULL if none can hide. */
static bool is_keyed_off(const fx_script *script, int node, double time)
{
    const fx_keyed *visible = node < script->node_count ? script->nodes[node].visible : NULL;
    return visible && !fx_keyed_switch(visible, fx_script_instant(script, node, time));
}

bool fx_script_shows(const fx_script *script, const fx_model *model, int node, double time)
{
    for (int i = node; script->hides_nodes && i != FX_NONE; i = model->nodes[i].parent)
        if (is_keyed_off(script, i, time))
            return false;
    return !model->nodes[node].is_hidden;
}

static bool find_hidden(const fx_script *script, double time, const fx_pose *pose, bool **is_hidden)
{
    if (!script->hides_nodes && script->baked_instance_count == 0)
        return true;
    const fx_model *model = pose->hierarchy->model;
    bool *flags = *is_hidden = FX_NEW_RAW(pose->arena, bool, model->node_count);
    for (int i = 0; flags && i < model->node_count; i++) {
        int parent = model->nodes[i].parent;
        flags[i] = (parent != FX_NONE && flags[parent]) || is_keyed_off(script, i, time);
    }
    return flags != NULL;
}

static void aim_light(const fx_light_keys *keys, fx_instant when, const fx_affine *world,
                      fx_placed_light *placed)
{
    fx_keyed_vector(&keys->direction, when, placed->direction);
    fx_affine_vector(world, placed->direction, placed->direction);
    if (!(fx_normalize(placed->direction) > 0))
        memcpy(placed->direction, (double[]){0, -1, 0}, sizeof placed->direction);
}

/* A pattern stands upright, or if the spot points along Y, with its top towards -Z. */
static void load_pattern(const fx_script *script, const fx_light_keys *keys, const fx_affine *world,
                         fx_placed_light *placed)
{
    bool is_upright = keys->direction.value[0] != 0 || keys->direction.value[2] != 0;
    placed->pattern = script->surfaces[keys->pattern_material];
    fx_affine_vector(world, (const double[]){0, is_upright, -!is_upright}, placed->up);
}

static void dress_lights(const fx_script *script, double time, const fx_cast *cast,
                         const fx_pose *pose, const bool *is_hidden, fx_snapshot *snapshot)
{
    snapshot->light_count = 0;
    for (int i = 0; i < cast->light_count; i++) {
        int node = cast->light_nodes[i], light = pose->hierarchy->model->nodes[node].light;
        fx_placed_light placed = snapshot->lights[i];
        if (light < script->light_count && script->lights[light]) {
            fx_instant when = fx_script_instant(script, node, time);
            fx_light_at(script->lights[light], when, &placed.light);
            aim_light(script->lights[light], when, fx_pose_world(pose, node), &placed);
            if (script->lights[light]->pattern)
                load_pattern(script, script->lights[light], fx_pose_world(pose, node), &placed);
            if (placed.light.intensity == 0)
                continue;
        }
        if (!is_hidden || !is_hidden[node])
            snapshot->lights[snapshot->light_count++] = placed;
    }
}

/* Leaves the instance without a surface if it has faded to nothing. */
static bool tint_instance(const fx_script *script, double time, const fx_model *model,
                          int primitive, fx_arena *arena, fx_instance *instance)
{
    int index = model->primitives[primitive].material;
    if (index >= script->tint_count || !script->tints[index])
        return true;
    fx_material material = model->materials[index];
    fx_tint_at(script->tints[index], fx_script_instant(script, instance->node, time), &material);
    const fx_effect_state *effects = &material.effects;
    instance->casts_no_shadow |= effects->fade > 0.5 || (effects->fixed && effects->fixed->creeps);
    if ((material.alpha_mode == FX_ALPHA_BLEND && material.color[3] == 0) || effects->fade >= 1 ||
        effects->dissolve >= 1) {
        instance->surface = NULL;
        return true;
    }
    instance->surface = fx_surface_with_factors(instance->surface, &material, arena);
    return instance->surface != NULL;
}

static bool dress_instances(const fx_script *script, double time, const fx_cast *cast,
                            const fx_pose *pose, const bool *is_hidden, fx_snapshot *snapshot)
{
    snapshot->instance_count = 0;
    for (int i = 0; i < cast->instance_count; i++) {
        fx_instance instance = snapshot->instances[i];
        if (is_hidden && is_hidden[instance.node])
            continue;
        if (!tint_instance(script, time, pose->hierarchy->model, cast->primitives[i], pose->arena,
                           &instance))
            return false;
        if (instance.surface)
            snapshot->instances[snapshot->instance_count++] = instance;
    }
    return true;
}

/* Whether a bake stands in for the actor's own meshes at this time. */
static bool shows_bake(const fx_script *script, const fx_actor *actor, double time,
                       const fx_pose *pose, const bool *is_hidden, fx_player *player)
{
    const fx_model *model = pose->hierarchy->model;
    *player = player_at(actor, model, fx_script_instant(script, actor->holder, time));
    return actor->technique->bakes[player->fade >= 0.5] && !is_hidden[actor->holder] &&
           !model->nodes[actor->holder].is_hidden;
}

bool fx_script_dress(const fx_script *script, double time, const fx_cast *cast, fx_pose *pose,
                     const fx_camera *camera, const fx_look *look, fx_snapshot *snapshot)
{
    bool *is_hidden = NULL;
    if (!find_hidden(script, time, pose, &is_hidden))
        return false;
    dress_lights(script, time, cast, pose, is_hidden, snapshot);
    if (!is_hidden)
        return script->tint_count == 0 || dress_instances(script, time, cast, pose, NULL, snapshot);

    int actors = script->baked_instance_count ? script->actor_count : 0;
    fx_player player;
    for (int i = 0; i < actors; i++)
        if (shows_bake(script, &script->actors[i], time, pose, is_hidden, &player))
            memset(is_hidden + player.first_node, true, (size_t)player.node_count * sizeof(bool));
    bool ok = dress_instances(script, time, cast, pose, is_hidden, snapshot);
    for (int i = 0; ok && i < actors; i++)
        if (shows_bake(script, &script->actors[i], time, pose, is_hidden, &player))
            ok = fx_actor_play_bake(&script->actors[i], &player, pose, camera, look, snapshot);
    return ok;
}

bool fx_script_sky(const fx_script *script, double time, const fx_model *model, fx_arena *arena,
                   fx_instance *instance)
{
    float rotation[4];
    double turn = fx_keyed_number(&script->sky->turn, (fx_instant){.time = time});
    rotation_from_degrees((double[]){0, turn, 0}, rotation);
    instance->world = fx_affine_from_trs((double[]){0, 0, 0}, rotation, (float[]){1, 1, 1});
    instance->node = FX_NONE;
    instance->casts_no_shadow = instance->is_backdrop = true;
    return tint_instance(script, time, model, script->sky->primitive, arena, instance);
}
