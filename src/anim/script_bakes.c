/* Models that a scene file plays by one of the techniques. */
#include "anim/script.h"

#include "anim/bake.h"
#include "scene/rig.h"

#include <string.h>

void fx_script_impose(fx_script *script, fx_technique technique, const int knobs[FX_KNOB_COUNT])
{
    for (int i = 0; i < script->actor_count; i++) {
        fx_technique_keys *keys = script->actors[i].technique;
        *keys = (fx_technique_keys){.technique = (int)technique,
                                    .angles = knobs[FX_KNOB_ANGLES],
                                    .sprite_fps = knobs[FX_KNOB_SPRITE_FPS],
                                    .sprite_size = knobs[FX_KNOB_SPRITE_SIZE],
                                    .bake_rate = knobs[FX_KNOB_BAKE_RATE],
                                    .bits = knobs[FX_KNOB_BITS],
                                    .targets = knobs[FX_KNOB_TARGETS],
                                    .weights = knobs[FX_KNOB_WEIGHTS],
                                    .dual_quaternion = knobs[FX_KNOB_DUAL_QUATERNION] != 0,
                                    .is_imposed = true,
                                    .file = keys->file,
                                    .line = keys->line};
    }
}

static fx_bake *bake_clip(const fx_actor *actor, int clip, fx_recipe recipe, fx_error *err)
{
    const fx_player *player = &actor->player;
    const fx_technique_keys *keys = actor->technique;
    const int knobs[FX_KNOB_COUNT] = {
        [FX_KNOB_ANGLES] = keys->angles,
        [FX_KNOB_SPRITE_FPS] = keys->sprite_fps,
        [FX_KNOB_SPRITE_SIZE] = keys->sprite_size,
        [FX_KNOB_BAKE_RATE] = keys->bake_rate,
        [FX_KNOB_BITS] = keys->bits,
        [FX_KNOB_TARGETS] = keys->targets,
        [FX_KNOB_WEIGHTS] = keys->weights,
        [FX_KNOB_DUAL_QUATERNION] = keys->dual_quaternion,
    };
    memcpy(recipe.knobs, knobs, sizeof knobs);
    recipe.figure = (fx_figure){recipe.figure.model, player->first_node, player->node_count,
                                player->node_offset, clip};
    recipe.technique = (fx_technique)keys->technique;
    recipe.look = fx_default_look(1);
    bool needs_painter = recipe.technique == FX_TECHNIQUE_SPRITE;
    recipe.painter = needs_painter ? fx_painter_create(&(fx_renderer_desc){0}, err) : NULL;
    if (needs_painter && !recipe.painter)
        return NULL;
    fx_bake *bake = fx_bake_begin(&recipe, err);
    if (bake && !fx_bake_whole(bake, err)) {
        fx_bake_destroy(bake);
        bake = NULL;
    }
    if (needs_painter)
        fx_painter_destroy(recipe.painter);
    return bake;
}

static bool bake_actor(fx_actor *actor, fx_recipe recipe, size_t *bytes, fx_error *err)
{
    fx_technique_keys *keys = actor->technique;
    const int clips[2] = {actor->player.clip, actor->player.next_clip};
    for (int i = 0; i < 2; i++) {
        if (keys->bakes[i] || clips[i] == FX_NONE)
            continue;
        recipe.memory_limit = *bytes < FX_BAKE_MEMORY_LIMIT ? FX_BAKE_MEMORY_LIMIT - *bytes : 1;
        fx_error cause;
        keys->bakes[i] = bake_clip(actor, clips[i], recipe, &cause);
        if (keys->bakes[i])
            *bytes += keys->bakes[i]->info.bytes;
        else if (!keys->is_imposed || cause.status != FX_UNSUPPORTED)
            return fx_fail(err, cause.status, "%s:%d: technique: %s", keys->file, keys->line,
                           cause.message);
    }
    return true;
}

bool fx_script_bake(fx_script *script, const fx_model *model, const fx_shape *const *shapes,
                    const fx_surface *const *surfaces, fx_error *err)
{
    fx_recipe recipe = {.figure.model = model, .shapes = shapes, .surfaces = surfaces};
    size_t bytes = 0;
    for (int i = 0; i < script->actor_count; i++) {
        fx_actor *actor = &script->actors[i];
        const fx_technique_keys *keys = actor->technique;
        if (keys->technique == FX_TECHNIQUE_FILE || model->nodes[actor->holder].is_hidden)
            continue;
        if (!bake_actor(actor, recipe, &bytes, err))
            return false;
        for (int k = 0; k < 2; k++)
            script->baked_instance_count += keys->bakes[k] ? keys->bakes[k]->instance_count : 0;
        if (script->baked_instance_count > FX_MAX_INSTANCES)
            return fx_fail(err, FX_OVER_LIMIT, "%s:%d: technique: this makes more than %d pieces",
                           keys->file, keys->line, FX_MAX_INSTANCES);
    }
    return true;
}

void fx_script_free_bakes(fx_script *script)
{
    for (int i = 0; i < script->actor_count; i++) {
        for (int k = 0; k < 2; k++) {
            fx_bake_destroy(script->actors[i].technique->bakes[k]);
            script->actors[i].technique->bakes[k] = NULL;
        }
    }
}

bool fx_actor_play_bake(const fx_actor *actor, const fx_player *player, const fx_pose *pose,
                        const fx_camera *camera, const fx_look *look, fx_snapshot *snapshot)
{
    bool is_next = player->fade >= 0.5;
    const fx_bake *bake = actor->technique->bakes[is_next];
    /* A bake always loops, so a clip that has ended is held just short of its end. */
    fx_cue cue = {.time = fx_clamp_real(is_next ? player->next_time : player->time, 0,
                                        bake->info.seconds * (1 - 1e-9)),
                  .placement = *fx_pose_world(pose, actor->holder),
                  .camera = camera,
                  .look = look};
    fx_instance *instances = snapshot->instances + snapshot->instance_count;
    int count = fx_bake_play(bake, &cue, pose->arena, instances);
    for (int i = 0; i < count; i++) {
        instances[i].node = actor->holder;
        instances[i].casts_no_shadow |=
            pose->hierarchy->model->nodes[actor->holder].casts_no_shadow;
    }
    snapshot->instance_count += count > 0 ? count : 0;
    return count >= 0;
}
