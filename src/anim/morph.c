/* Morph targets: a few whole poses are stored, and a frame is a blend of the two about it. Each
 * vertex takes the straight line where the limb took an arc, so limbs shrink between the keys. */
#include "anim/bake.h"

#include "anim/channel.h"
#include "anim/key_poses.h"
#include "scene/vertices.h"

enum { DEFAULT_TARGETS = 6, BYTES_A_TARGET_VERTEX = 64 /* in floats, and again in fixed point */ };

typedef struct morph {
    fx_key_poses keys;   /* pose 0 is the mesh itself, and pose i is its target i - 1 */
    fx_instance **poses; /* while baking: the take's parts in each */
} morph;

static double plan(const fx_take *take, int knobs[FX_KNOB_COUNT], fx_knob *dearest)
{
    *dearest = FX_KNOB_TARGETS;
    knobs[FX_KNOB_TARGETS] = knobs[FX_KNOB_TARGETS] ? knobs[FX_KNOB_TARGETS] : DEFAULT_TARGETS;
    return fx_bake_mesh_bytes(take) +
           (double)take->vertex_count * (knobs[FX_KNOB_TARGETS] - 1) * BYTES_A_TARGET_VERTEX;
}

static bool start(fx_bake *bake, fx_error *err)
{
    bake->step_count = 1 + bake->take->cast.instance_count;
    bake->data = FX_NEW(&bake->held, morph, 1);
    return bake->data ? fx_bake_reserve(bake, bake->step_count - 1, err) : fx_fail_memory(err);
}

static bool choose_poses(fx_bake *bake, morph *data)
{
    if (!fx_choose_key_poses(bake->take, bake->recipe.knobs[FX_KNOB_TARGETS], &bake->held,
                             &bake->scratch, &data->keys))
        return false;
    bake->info.frames = data->keys.pose_count;
    data->poses = FX_NEW(&bake->work, fx_instance *, data->keys.pose_count);
    for (int i = 0; data->poses && i < data->keys.pose_count; i++)
        data->poses[i] = fx_take_parts(bake->take, data->keys.times[i], &bake->work);
    return !bake->work.failed;
}

/* The first three floats of each of `count` items, less those of `base`. */
static void *offsets_from(const float *base, const float *posed, size_t width, size_t count,
                          fx_arena *arena)
{
    float *offsets = base ? FX_NEW_RAW(arena, float, 3 * count) : NULL;
    for (size_t i = 0; offsets && i < 3 * count; i++)
        offsets[i] = posed[i / 3 * width + i % 3] - base[i / 3 * width + i % 3];
    return offsets;
}

static bool add_targets(fx_bake *bake, const morph *data, int part)
{
    fx_primitive *base = &bake->pieces[part].primitive, posed;
    fx_arena *study = &bake->study;
    size_t count = (size_t)base->vertex_count;
    double middle[3];
    fx_box_sphere(&bake->take->outline.bounds, middle);
    base->target_count = data->keys.pose_count - 1;
    base->targets = FX_NEW(study, fx_morph_target, base->target_count);
    for (int i = 0; base->targets && i < base->target_count; i++) {
        fx_arena_reset(&bake->scratch);
        if (!fx_freeze(fx_take_primitive(bake->take, part), &data->poses[i + 1][part], middle,
                       &bake->scratch, &posed))
            return false;
        base->targets[i] = (fx_morph_target){
            offsets_from((float *)base->positions, (float *)posed.positions, 3, count, study),
            offsets_from((float *)base->normals, (float *)posed.normals, 3, count, study),
            offsets_from((float *)base->tangents, (float *)posed.tangents, 4, count, study)};
    }
    return !study->failed;
}

static bool step(fx_bake *bake, int index, fx_error *err)
{
    morph *data = bake->data;
    if (index == 0)
        return choose_poses(bake, data) || fx_fail_memory(err);
    int part = index - 1;
    if (!fx_bake_freeze_piece(bake, part, &data->poses[0][part], err))
        return false;
    if (fx_bake_part_moves(bake, part) && !add_targets(bake, data, part))
        return fx_fail_memory(err);
    return fx_bake_shape_piece(bake, part, err);
}

static int play(const fx_bake *bake, const fx_cue *cue, fx_arena *arena, fx_instance *instances)
{
    const fx_key_poses *keys = &((const morph *)bake->data)->keys;
    float *of_poses = FX_NEW(arena, float, keys->pose_count);
    if (!of_poses)
        return -1;
    fx_key_span span = fx_find_key(keys->times, keys->key_count, cue->time);
    of_poses[span.key % keys->pose_count] += (float)(1 - span.fraction);
    of_poses[(span.key + 1) % keys->pose_count] += (float)span.fraction;
    for (int i = 0; i < bake->instance_count; i++)
        instances[i].weights = of_poses + 1;
    return bake->instance_count;
}

const fx_method fx_morph_method = {NULL, plan, start, step, play};
