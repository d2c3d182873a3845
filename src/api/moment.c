/* From a scene and a shot to what is drawn: pose, camera, instances and lights. */
#include "api/scene.h"

#include "anim/channel.h"
#include "api/bake.h"
#include "effects/particles/particles.h"
#include "effects/portal/portals.h"
#include "effects/terrain/terrain.h"
#include "effects/water/waters.h"
#include "scene/floor.h"
#include "scene/framing.h"
#include "scene/quality.h"
#include "scene/rig.h"

enum { SPARE_INSTANCES = 2 }; /* the sky and the floor */

static bool check_clip(const fx_scene *scene, int clip, fx_error *err)
{
    if (clip < FX_NONE || clip >= fx_scene_clip_count(scene))
        return fx_fail(err, FX_BAD_ARGUMENT, "there is no clip %d: the scene has %d", clip,
                       fx_scene_clip_count(scene));
    return true;
}

static bool check_placements(const fx_scene *scene, const fx_shot *shot, fx_error *err)
{
    for (int i = 0; i < shot->placement_count; i++) {
        const fx_placement *p = &shot->placements[i];
        if (p->movable < 0 || p->movable >= scene->movable_count)
            return fx_fail(err, FX_BAD_ARGUMENT, "placements[%d]: the scene has %d movable things",
                           i, scene->movable_count);
        double sum = p->rotation[3];
        for (int k = 0; k < 3; k++)
            sum += p->position[k] + p->rotation[k] + p->scale[k];
        if (!(fabs(sum) <= FLT_MAX))
            return fx_fail(err, FX_BAD_ARGUMENT, "placements[%d] has a number that is not finite",
                           i);
    }
    return true;
}

static bool check_shot(const fx_scene *scene, const fx_shot *shot, double aspect, fx_error *err)
{
    if (!isfinite(shot->time))
        return fx_fail(err, FX_BAD_ARGUMENT, "the time is not a finite number");
    if (!(shot->fade >= 0 && shot->fade <= 1))
        return fx_fail(err, FX_BAD_ARGUMENT, "the fade must be from 0 to 1");
    if (!(aspect > 0) || !isfinite(aspect))
        return fx_fail(err, FX_BAD_ARGUMENT, "the picture has no width or no height");
    if (shot->bake && scene->script.scene)
        return fx_fail(err, FX_BAD_ARGUMENT, "a bake cannot stand in for a scene file");
    if (shot->bake && !shot->bake->info.is_done)
        return fx_fail(err, FX_BAD_ARGUMENT, "the bake is not finished");
    if (shot->bake && shot->fade > 0)
        return fx_fail(err, FX_BAD_ARGUMENT, "a bake holds one clip, and cannot fade to another");
    if (shot->bake && (shot->crowd > FX_MAX_CROWD ||
                       (double)shot->crowd * shot->bake->instance_count > FX_MAX_INSTANCES))
        return fx_fail(err, FX_OVER_LIMIT, "a crowd may have %d members, and %d pieces in all",
                       FX_MAX_CROWD, FX_MAX_INSTANCES);
    return check_placements(scene, shot, err) && check_clip(scene, shot->clip, err) &&
           (shot->fade == 0 || check_clip(scene, shot->next_clip, err));
}

static double time_in_clip(const fx_model *model, int clip, double time)
{
    return clip == FX_NONE ? 0 : fx_loop_time(time, model->clips[clip].seconds);
}

static void place(fx_local *local, const fx_placement *p)
{
    bool has_scale = p->scale[0] != 0 || p->scale[1] != 0 || p->scale[2] != 0;
    for (int k = 0; k < 3; k++) {
        local->translation[k] = p->position[k];
        local->scale[k] = has_scale ? p->scale[k] : 1;
    }
    for (int k = 0; k < 4; k++)
        local->rotation[k] = p->rotation[k]; /* any length will do, and none turns nothing */
}

static bool pose_scene(const fx_scene *scene, const fx_shot *shot, fx_arena *arena, fx_pose *pose)
{
    const fx_model *model = &scene->model;
    int next_clip = shot->fade > 0 ? shot->next_clip : FX_NONE;
    fx_player player = {.node_count = model->node_count,
                        .clip = shot->clip,
                        .time = time_in_clip(model, shot->clip, shot->time),
                        .fade = shot->fade,
                        .next_clip = next_clip,
                        .next_time = time_in_clip(model, next_clip, shot->time)};
    if (!fx_pose_begin(pose, &scene->hierarchy, arena) || !fx_pose_play(pose, &player) ||
        !fx_script_pose(&scene->script, fx_script_time(&scene->script, shot->time), pose))
        return false;
    for (int i = 0; i < shot->placement_count; i++)
        place(fx_pose_local(pose, scene->movables[shot->placements[i].movable]),
              &shot->placements[i]);
    if (scene->script.terrain)
        fx_terrain_carry(scene->script.terrain, pose);
    fx_pose_set_targets(pose, shot->settings, shot->setting_count);
    fx_pose_finish(pose);
    return !scene->script.waters ||
           fx_waters_float(&scene->script, fx_script_time(&scene->script, shot->time), pose);
}

/* A bake that is held in place, or is a crowd, takes other room than its clip does. */
static bool is_staged(const fx_shot *shot)
{
    return shot->bake && (shot->crowd > 1 || shot->bake->recipe.in_place);
}

/* The room that the shot's clips take. It goes over smoothly from one to the other in a fade. */
static fx_box extent_in(const fx_scene *scene, const fx_shot *shot)
{
    if (is_staged(shot))
        return fx_crowd_bounds(shot->bake, shot->crowd);
    fx_box box = *fx_extent_of(&scene->extents, shot->clip);
    if (shot->fade > 0 && !fx_box_is_empty(&box)) {
        const fx_box *next = fx_extent_of(&scene->extents, shot->next_clip);
        for (int i = 0; i < 3; i++) {
            box.min[i] += shot->fade * (next->min[i] - box.min[i]);
            box.max[i] += shot->fade * (next->max[i] - box.max[i]);
        }
    }
    return box;
}

static double reach_of(const fx_camera *camera)
{
    double away[3];
    for (int i = 0; i < 3; i++)
        away[i] = camera->eye[i] - camera->target[i];
    return fx_normalize(away);
}

static fx_camera frame_clip(const fx_scene *scene, int clip, double aspect)
{
    fx_camera by_box = fx_frame_box(fx_extent_of(&scene->extents, clip), aspect);
    if (!scene->has_outline || clip != scene->default_clip)
        return by_box;
    fx_camera by_outline = fx_frame_profile(&scene->outline, aspect);
    return reach_of(&by_outline) < reach_of(&by_box) ? by_outline : by_box;
}

static fx_camera frame_shot(const fx_scene *scene, const fx_shot *shot, double aspect)
{
    if (is_staged(shot))
        return fx_bake_camera(shot->bake, shot->crowd, aspect);
    fx_camera camera = frame_clip(scene, shot->clip, aspect);
    if (shot->fade > 0) {
        fx_camera next = frame_clip(scene, shot->next_clip, aspect);
        for (int i = 0; i < 3; i++) {
            camera.eye[i] += shot->fade * (next.eye[i] - camera.eye[i]);
            camera.target[i] += shot->fade * (next.target[i] - camera.target[i]);
        }
    }
    return camera;
}

static fx_camera model_camera(const fx_scene *scene, const fx_shot *shot, double aspect,
                              const fx_pose *pose)
{
    fx_box extent = extent_in(scene, shot);
    int node = scene->camera_node;
    if (node == FX_NONE)
        return frame_shot(scene, shot, aspect);
    return fx_place_lens(&scene->model.lenses[scene->model.nodes[node].lens],
                         fx_pose_world(pose, node), &extent);
}

static fx_camera choose_camera(const fx_scene *scene, const fx_shot *shot, double aspect,
                               const fx_pose *pose)
{
    if (shot->has_camera)
        return shot->camera;
    const fx_script *script = &scene->script;
    double time = fx_script_time(script, shot->time);
    fx_camera camera = script->camera_count ? fx_script_camera_at(script, time, pose)
                                            : model_camera(scene, shot, aspect, pose);
    if (script->portals && script->camera_count)
        fx_portals_follow_path(script, time, pose, &camera);
    fx_script_shake(script, time, &camera);
    return camera;
}

static bool apply_script(const fx_scene *scene, const fx_shot *shot, fx_moment *out)
{
    const fx_script *script = &scene->script;
    double time = fx_script_time(script, shot->time);
    fx_script_update_look(script, time, &out->look);
    const fx_quality_info *preset = fx_quality_get_info(shot->look.quality);
    if (!fx_script_dress(script, time, &scene->cast, &out->pose, &out->camera, &out->look,
                         &out->snapshot) ||
        !fx_emit_motes(script, time, &out->pose, &scene->model, scene->surfaces,
                       preset->particle_step, &out->snapshot))
        return false;
    if (script->terrain)
        fx_terrain_dress(script->terrain, &out->camera, preset->terrain_error, &out->snapshot);
    out->snapshot.surroundings = fx_scene_surroundings(scene, shot->time);
    if (script->decal_count && !fx_script_decals(script, time, &out->pose, &out->snapshot))
        return false;
    if (script->waters && !fx_waters_dress(script, time, &out->pose, &out->snapshot))
        return false;
    if (!script->sky)
        return true;
    int dome = script->sky->primitive;
    fx_instance *sky = &out->snapshot.instances[out->snapshot.instance_count++];
    *sky = (fx_instance){.shape = scene->shapes[dome],
                         .surface = scene->surfaces[scene->model.primitives[dome].material]};
    return fx_script_sky(script, time, &scene->model, out->pose.arena, sky);
}

/* Leaves room in the snapshot for the floor and the default rig. */
static bool populate(const fx_scene *scene, const fx_shot *shot, double aspect, fx_arena *arena,
                     fx_moment *out)
{
    /* A bake plays from its own data, so the scene is posed only for its camera and lights. */
    out->pose = (fx_pose){.arena = arena};
    out->look = shot->look;
    bool needs_pose = !shot->bake || scene->cast.light_count || scene->camera_node != FX_NONE;
    if (needs_pose && !pose_scene(scene, shot, arena, &out->pose))
        return false;
    out->camera = choose_camera(scene, shot, aspect, &out->pose);
    if (!shot->bake)
        return fx_cast_snapshot(&scene->cast, &out->pose,
                                SPARE_INSTANCES + scene->script.baked_instance_count +
                                    fx_terrain_instance_count(scene->script.terrain),
                                FX_RIG_LIGHTS, &out->snapshot) &&
               apply_script(scene, shot, out);
    return fx_cast_lights(&scene->cast, &out->pose, FX_RIG_LIGHTS, &out->snapshot) &&
           fx_crowd_play(shot, &out->camera, arena, &out->snapshot);
}

bool fx_scene_moment(const fx_scene *scene, const fx_shot *shot, double aspect, fx_arena *arena,
                     fx_moment *out, fx_error *err)
{
    if (!check_shot(scene, shot, aspect, err))
        return false;
    fx_snapshot *snapshot = &out->snapshot;
    if (!populate(scene, shot, aspect, arena, out))
        return fx_fail_memory(err);
    if (shot->bake)
        snapshot->surroundings = fx_scene_surroundings(scene, shot->time);
    out->look = fx_look_at_quality(&out->look);
    if (scene->cast.light_count == 0) {
        fx_default_rig(&out->camera, snapshot->lights);
        snapshot->light_count = FX_RIG_LIGHTS;
    }
    if (shot->look.floor) {
        fx_box extent = extent_in(scene, shot);
        snapshot->instances[snapshot->instance_count++] = fx_floor_under(&scene->floor, &extent);
    }
    const fx_script *script = &scene->script;
    if (script->portals && !shot->bake)
        fx_portals_dress(script, fx_script_time(script, shot->time), &out->pose,
                         scene->cast.light_count == 0, snapshot);
    return !arena->failed || fx_fail_memory(err);
}

bool fx_scene_camera(const fx_scene *scene, const fx_shot *shot, double aspect, fx_camera *out,
                     fx_error *err)
{
    if (!check_shot(scene, shot, aspect, err))
        return false;
    fx_arena arena = {0};
    fx_pose pose = {0};
    bool needs_pose =
        !shot->has_camera && (scene->camera_node != FX_NONE || scene->script.camera_count);
    bool ok = !needs_pose || pose_scene(scene, shot, &arena, &pose);
    if (ok)
        *out = choose_camera(scene, shot, aspect, &pose);
    ok &= !arena.failed;
    fx_arena_free(&arena);
    return ok || fx_fail_memory(err);
}

bool fx_scene_travel(const fx_scene *scene, const fx_shot *shot, const double from[3],
                     fx_camera *camera, fx_error *err)
{
    const fx_script *script = &scene->script;
    if (!check_shot(scene, shot, 1, err))
        return false;
    if (!script->portals || shot->bake)
        return true;
    fx_arena arena = {0};
    fx_pose pose;
    bool ok = pose_scene(scene, shot, &arena, &pose) &&
              fx_portals_step(script, fx_script_time(script, shot->time), &pose, from, camera);
    fx_arena_free(&arena);
    return ok || fx_fail_memory(err);
}

fx_shot fx_scene_default_shot(const fx_scene *scene)
{
    return (fx_shot){.clip = fx_scene_clip_count(scene) ? scene->default_clip : FX_NONE,
                     .look = scene->look};
}

fx_caption fx_scene_caption(const fx_scene *scene, double time)
{
    return fx_script_caption(&scene->script, fx_script_time(&scene->script, time));
}
