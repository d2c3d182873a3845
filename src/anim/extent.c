#include "anim/extent.h"

#include "scene/vertices.h"

/* Budgets that keep a load quick whatever the file's size. Past them the boxes are looser. */
enum { EXACT_VERTICES = 400000, POSED_THINGS = 100000, FEWEST_SAMPLES = 4, MOST_SAMPLES = 24 };

static bool holds(const fx_box *outer, const fx_box *inner)
{
    for (int i = 0; i < 3; i++)
        if (inner->min[i] < outer->min[i] || inner->max[i] > outer->max[i])
            return false;
    return true;
}

static void measure_rest(const fx_cast *cast, fx_box *still, fx_box *moving)
{
    const fx_primitive *primitives = cast->hierarchy->model->primitives;
    int budget = EXACT_VERTICES;
    *still = *moving = FX_EMPTY_BOX;
    for (int i = 0, next = 0; i < cast->instance_count; i++) {
        bool moves = next < cast->moving_count && cast->moving[next] == i;
        next += moves;
        const fx_primitive *primitive = &primitives[cast->primitives[i]];
        fx_box *sum = moves ? moving : still, box = fx_instance_bounds(&cast->instances[i]);
        if (primitive->vertex_count <= budget && !holds(sum, &box)) {
            budget -= primitive->vertex_count;
            box = fx_exact_bounds(primitive, &cast->instances[i]);
        }
        fx_box_add_box(sum, &box);
    }
}

static bool add_pose(const fx_cast *cast, int clip, double time, fx_arena *scratch, fx_box *sum)
{
    fx_pose pose;
    fx_arena_reset(scratch);
    if (!fx_pose_clip(&pose, cast->hierarchy, clip, time, scratch))
        return false;
    for (int i = 0; i < cast->moving_count; i++) {
        fx_instance instance;
        if (!fx_cast_instance(cast, cast->moving[i], &pose, &instance))
            return false;
        fx_box box = fx_instance_bounds(&instance);
        fx_box_add_box(sum, &box);
    }
    return true;
}

/* Posed bounds are loose, and a floor at their foot would leave a figure hovering. So a clip that
 * stays near the ground of the rest pose keeps that ground. */
static void keep_ground(fx_box *clip, const fx_box *rest)
{
    if (!fx_box_is_empty(clip) && clip->min[1] < rest->min[1] &&
        rest->min[1] - clip->min[1] < 0.15 * (clip->max[1] - clip->min[1]))
        clip->min[1] = rest->min[1];
}

bool fx_extents_init(fx_extents *extents, const fx_cast *cast, bool over_clips, fx_arena *arena)
{
    const fx_model *model = cast->hierarchy->model;
    fx_box still;
    measure_rest(cast, &still, &extents->rest);
    fx_box_add_box(&extents->rest, &still);
    extents->clips = FX_NEW(arena, fx_box, model->clip_count);

    fx_arena scratch = {0};
    bool ok = extents->clips != NULL;
    double cost = 1.0 + cast->hierarchy->mover_count + cast->moving_count, spent = 0;
    for (int c = 0; ok && c < model->clip_count; c++) {
        fx_box *box = &extents->clips[c];
        if (!over_clips || spent > 20.0 * POSED_THINGS) {
            *box = extents->rest;
            continue;
        }
        int samples =
            fx_round_within(POSED_THINGS / cost / model->clip_count, FEWEST_SAMPLES, MOST_SAMPLES);
        *box = still;
        for (int i = 0; ok && i <= samples; i++)
            ok = add_pose(cast, c, model->clips[c].seconds * i / samples, &scratch, box);
        keep_ground(box, &extents->rest);
        spent += cost * samples;
    }
    fx_arena_free(&scratch);
    return ok;
}
