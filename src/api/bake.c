/* Bakes of a scene's clips, and crowds of them. The rest of their interface is in src/anim. */
#include "api/bake.h"

#include "api/renderer.h"
#include "api/scene.h"
#include "scene/framing.h"

#include <string.h>

#define GOLDEN 0.6180339887498949

fx_bake *fx_bake_create(const fx_scene *scene, const fx_bake_desc *desc, fx_error *err)
{
    if (scene->script.scene) {
        fx_fail(err, FX_BAD_ARGUMENT, "only a model can be baked on its own, and not a scene file");
        return NULL;
    }
    if (!scene->has_geometry) {
        fx_fail(err, FX_BAD_ARGUMENT, "baking needs a scene that was loaded with keep_geometry");
        return NULL;
    }
    fx_recipe recipe = {
        .figure = {.model = &scene->model,
                   .node_count = scene->model.node_count,
                   .clip = desc->clip},
        .shapes = scene->shapes,
        .surfaces = scene->surfaces,
        .technique = desc->technique,
        .in_place = desc->in_place,
        .memory_limit = desc->memory_limit,
        .painter = desc->renderer ? desc->renderer->painter : NULL,
        .look = desc->look ? *desc->look : scene->look,
        .for_export = desc->for_export,
    };
    memcpy(recipe.knobs, desc->knobs, sizeof recipe.knobs);
    fx_bake *bake = fx_bake_begin(&recipe, err);
    if (!bake || desc->technique != FX_TECHNIQUE_SPRITE)
        return bake;

    fx_pose pose;
    fx_snapshot snapshot;
    if (!fx_pose_clip(&pose, &scene->hierarchy, desc->clip, 0, &bake->work) ||
        !fx_cast_lights(&scene->cast, &pose, 0, &snapshot)) {
        fx_bake_destroy(bake);
        fx_fail_memory(err);
        return NULL;
    }
    bake->recipe.lights = snapshot.lights;
    bake->recipe.light_count = snapshot.light_count;
    return bake;
}

/* A crowd stands like the seeds of a sunflower, so that it is round at any size and no member
 * moves when another joins. This is how far out one stands. */
static double distance_out(const fx_bake *bake, int member)
{
    const fx_bake_info *info = &bake->info;
    double width = fx_max_real(info->max[0] - info->min[0], info->max[2] - info->min[2]);
    return member ? 0.52 * width * sqrt(member + 1.0) : 0;
}

fx_box fx_crowd_bounds(const fx_bake *bake, int crowd)
{
    fx_box box = bake->outline.bounds;
    double reach = distance_out(bake, crowd > 1 ? crowd - 1 : 0);
    for (int i = 0; i < 3; i += 2) {
        box.min[i] -= reach;
        box.max[i] += reach;
    }
    return box;
}

bool fx_crowd_play(const fx_shot *shot, const fx_camera *camera, fx_arena *arena,
                   fx_snapshot *snapshot)
{
    const fx_bake *bake = shot->bake;
    int crowd = shot->crowd > 1 ? shot->crowd : 1;
    snapshot->instance_count = 0;
    snapshot->instances = FX_NEW_RAW(arena, fx_instance, crowd * bake->instance_count + 1);
    fx_cue cue = {.camera = camera,
                  .look = &shot->look,
                  .setting_count = shot->setting_count,
                  .settings = shot->settings,
                  .shows_paint = shot->shows_paint};
    for (int i = 0; snapshot->instances && i < crowd; i++) {
        double out = distance_out(bake, i), turn = 2 * FX_PI * GOLDEN * i;
        cue.placement = fx_affine_shift((double[3]){out * fx_sin(turn), 0, out * fx_cos(turn)});
        cue.time = shot->time + bake->info.seconds * sqrt(2) * i; /* out of step */
        int count = fx_bake_play(bake, &cue, arena, snapshot->instances + snapshot->instance_count);
        if (count < 0)
            return false;
        snapshot->instance_count += count;
    }
    return snapshot->instances != NULL;
}

fx_camera fx_bake_camera(const fx_bake *bake, int crowd, double aspect)
{
    fx_profile outline = bake->outline;
    outline.bounds = fx_crowd_bounds(bake, crowd);
    for (int band = 0; band < FX_PROFILE_BANDS; band++)
        outline.radii[band] += distance_out(bake, crowd > 1 ? crowd - 1 : 0);
    return fx_frame_profile(&outline, aspect);
}
