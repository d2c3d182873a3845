#include "anim/bake.h"

#include "anim/channel.h"
#include "scene/vertices.h"

#include <string.h>

const char *fx_technique_name(fx_technique technique)
{
    static const char *const names[FX_TECHNIQUE_COUNT] = {"file",   "sprite", "rigid",
                                                          "vertex", "morph",  "skinned"};
    return (unsigned)technique < FX_TECHNIQUE_COUNT ? names[technique] : "";
}

const fx_knob_info *fx_knob_get_info(fx_knob knob)
{
    static const fx_knob_info knobs[FX_KNOB_COUNT] = {
        {"angles", "directions that it is pictured from", FX_TECHNIQUE_SPRITE, 1, 64},
        {"sprite-fps", "pictures a second", FX_TECHNIQUE_SPRITE, 1, 60},
        {"sprite-size", "pixels along a picture's longer side", FX_TECHNIQUE_SPRITE, 16, 1024},
        {"bake-rate", "frames stored a second", FX_TECHNIQUE_VERTEX, 1, 120},
        {"bits", "bits for each coordinate", FX_TECHNIQUE_VERTEX, 4, 16},
        {"targets", "key poses", FX_TECHNIQUE_MORPH, 2, 64},
        {"weights", "joints that move each vertex", FX_TECHNIQUE_SKINNED, 1, 8},
        {"dual-quaternion", "1 blends joints as dual quaternions", FX_TECHNIQUE_SKINNED, 0, 1},
    };
    return (unsigned)knob < FX_KNOB_COUNT ? &knobs[knob] : NULL;
}

static bool check_recipe(const fx_recipe *recipe, fx_error *err)
{
    if ((unsigned)recipe->technique >= FX_TECHNIQUE_COUNT)
        return fx_fail(err, FX_BAD_ARGUMENT, "there is no technique %d", (int)recipe->technique);
    if (recipe->figure.model->clip_count == 0)
        return fx_fail(err, FX_BAD_INPUT, "it has no animation");
    if (recipe->figure.clip < 0 || recipe->figure.clip >= recipe->figure.model->clip_count)
        return fx_fail(err, FX_BAD_ARGUMENT, "a technique needs one of the %d clips to play",
                       recipe->figure.model->clip_count);
    for (int i = 0; i < FX_KNOB_COUNT; i++) {
        const fx_knob_info *knob = fx_knob_get_info((fx_knob)i);
        int value = recipe->knobs[i];
        if (value != 0 && (value < knob->min || value > knob->max))
            return fx_fail(err, FX_BAD_ARGUMENT, "%s is %d, and must be from %d to %d", knob->name,
                           value, knob->min, knob->max);
    }
    return true;
}

static bool check_suits(const fx_bake *bake, fx_error *err)
{
    const fx_take *take = bake->take;
    const char *reason = bake->method->unsuited ? bake->method->unsuited(take) : NULL;
    if (take->vertex_count == 0)
        reason = "there is nothing to draw";
    else if (bake->recipe.technique != FX_TECHNIQUE_FILE &&
             !(take->seconds > 0 && (take->moves_nodes || take->moves_weights)))
        reason = "the clip moves nothing that is drawn";
    return !reason || fx_fail(err, FX_UNSUPPORTED, "%s", reason);
}

static bool check_fits(fx_bake *bake, fx_error *err)
{
    fx_knob dearest = FX_KNOB_COUNT;
    int *knobs = bake->recipe.knobs;
    double bytes = bake->method->plan(bake->take, knobs, &dearest), megabyte = 1 << 20;
    double limit =
        (double)(bake->recipe.memory_limit ? bake->recipe.memory_limit : FX_BAKE_MEMORY_LIMIT);
    if (bytes <= limit)
        return true;
    if (dearest == FX_KNOB_COUNT || knobs[dearest] == fx_knob_get_info(dearest)->min)
        return fx_fail(err, FX_OVER_LIMIT,
                       "the bake needs %.0f MB, and the limit is %.0f MB: use a lighter model or a "
                       "shorter clip",
                       ceil(bytes / megabyte), limit / megabyte);
    return fx_fail(err, FX_OVER_LIMIT,
                   "the bake needs %.0f MB, and the limit is %.0f MB: turn %s down from %d",
                   ceil(bytes / megabyte), limit / megabyte, fx_knob_get_info(dearest)->name,
                   knobs[dearest]);
}

static void describe(fx_bake *bake)
{
    fx_bake_info *info = &bake->info;
    info->technique = bake->recipe.technique;
    info->clip = bake->recipe.figure.clip;
    info->seconds = bake->take->seconds;
    bake->outline = bake->take->outline;
    info->is_held = bake->take->is_held;
    for (int i = 0; i < FX_KNOB_COUNT; i++)
        if (fx_knob_get_info((fx_knob)i)->technique == info->technique)
            info->knobs[i] = bake->recipe.knobs[i];
    memcpy(info->min, bake->take->outline.bounds.min, sizeof info->min);
    memcpy(info->max, bake->take->outline.bounds.max, sizeof info->max);
}

static bool begin(fx_bake *bake, const fx_recipe *recipe, fx_error *err)
{
    static const fx_method *const methods[FX_TECHNIQUE_COUNT] = {
        &fx_file_method,   &fx_sprite_method, &fx_rigid_method,
        &fx_vertex_method, &fx_morph_method,  &fx_skinned_method};
    bake->recipe = *recipe;
    bake->held.is_tight = true;
    bake->method = methods[recipe->technique];
    bake->take = FX_NEW(&bake->study, fx_take, 1);
    if (!bake->take)
        return fx_fail_memory(err);
    if (!fx_take_init(bake->take, &recipe->figure, recipe->shapes, recipe->surfaces,
                      recipe->in_place, &bake->study, err) ||
        !check_suits(bake, err) || !check_fits(bake, err))
        return false;
    describe(bake);
    return bake->method->start(bake, err);
}

fx_bake *fx_bake_begin(const fx_recipe *recipe, fx_error *err)
{
    if (!check_recipe(recipe, err))
        return NULL;
    fx_bake *bake = calloc(1, sizeof *bake);
    if (bake ? begin(bake, recipe, err) : fx_fail_memory(err))
        return bake;
    fx_bake_destroy(bake);
    return NULL;
}

void fx_bake_destroy(fx_bake *bake)
{
    if (!bake)
        return;
    fx_arena *arenas[] = {&bake->held, &bake->study, &bake->work, &bake->scratch, &bake->paint};
    for (size_t i = 0; i < sizeof arenas / sizeof arenas[0]; i++)
        fx_arena_free(arenas[i]);
    free(bake);
}

const fx_bake_info *fx_bake_get_info(const fx_bake *bake)
{
    return &bake->info;
}

bool fx_bake_step(fx_bake *bake, fx_error *err)
{
    if (bake->has_failed)
        return fx_fail(err, FX_BAD_ARGUMENT, "the bake has failed already");
    if (bake->info.is_done)
        return true;
    fx_arena_reset(&bake->scratch);
    bake->has_failed = !bake->method->step(bake, bake->step++, err);
    bake->info.progress = (double)bake->step / bake->step_count;
    if (!bake->has_failed && bake->step == bake->step_count) {
        fx_arena_free(&bake->work);
        fx_arena_free(&bake->scratch);
        bake->info.bytes = sizeof *bake + fx_arena_footprint(&bake->held);
        bake->info.is_done = true;
    }
    return !bake->has_failed;
}

void fx_bake_trim(fx_bake *bake)
{
    if (!bake->info.is_done)
        return;
    fx_arena_free(&bake->study);
    fx_arena_free(&bake->paint);
    bake->take = NULL;
    bake->pieces = NULL;
    bake->painted = NULL;
}

bool fx_bake_whole(fx_bake *bake, fx_error *err)
{
    while (!bake->info.is_done)
        if (!fx_bake_step(bake, err))
            return false;
    fx_bake_trim(bake);
    return true;
}

int fx_bake_play(const fx_bake *bake, const fx_cue *cue, fx_arena *arena, fx_instance *out)
{
    fx_cue within = *cue;
    within.time = fx_loop_time(cue->time, bake->info.seconds);
    memcpy(out, bake->instances, (size_t)bake->instance_count * sizeof *out);
    int count = bake->method->play(bake, &within, arena, out);
    for (int i = 0; i < count; i++)
        out[i].world = fx_affine_mul(&cue->placement, &out[i].world);
    for (int i = 0; cue->shows_paint && bake->painted && i < count; i++) {
        out[i].shape = bake->painted[i].shape;
        out[i].surface = bake->painted[i].surface;
    }
    return count;
}

bool fx_bake_pose(const fx_puppet *puppet, const fx_cue *cue, fx_arena *arena, fx_pose *pose)
{
    fx_player player = {.node_count = puppet->model.node_count, .time = cue->time};
    if (!fx_pose_begin(pose, &puppet->hierarchy, arena) || !fx_pose_play(pose, &player))
        return false;
    fx_pose_set_targets(pose, cue->settings, cue->setting_count);
    fx_pose_finish(pose);
    return true;
}

bool fx_bake_reserve(fx_bake *bake, int instance_count, fx_error *err)
{
    bake->instance_count = instance_count;
    bake->instances = FX_NEW(&bake->held, fx_instance, instance_count);
    bake->pieces = FX_NEW(&bake->study, fx_piece, instance_count);
    return (bake->instances && bake->pieces) || fx_fail_memory(err);
}

bool fx_bake_shape_piece(fx_bake *bake, int piece, fx_error *err)
{
    const fx_instance *part = &bake->take->cast.instances[bake->pieces[piece].part];
    fx_instance *instance = &bake->instances[piece];
    instance->surface = part->surface;
    instance->casts_no_shadow = part->casts_no_shadow;
    instance->node = FX_NONE;
    instance->shape =
        fx_shape_create(&bake->pieces[piece].primitive, part->surface, &bake->held, err);
    return instance->shape != NULL;
}

bool fx_bake_freeze_piece(fx_bake *bake, int part, const fx_instance *pose, fx_error *err)
{
    double middle[3];
    fx_box_sphere(&bake->take->outline.bounds, middle);
    bake->instances[part].world = fx_affine_shift(middle);
    bake->pieces[part].part = part;
    return fx_freeze(fx_take_primitive(bake->take, part), pose, middle, &bake->study,
                     &bake->pieces[part].primitive) ||
           fx_fail_memory(err);
}

static int by_value(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

bool fx_bake_part_moves(const fx_bake *bake, int part)
{
    const fx_cast *cast = &bake->take->cast;
    return bsearch(&part, cast->moving, (size_t)cast->moving_count, sizeof part, by_value) != NULL;
}

double fx_bake_mesh_bytes(const fx_take *take)
{
    double bytes = 0;
    for (int i = 0; i < take->cast.instance_count; i++) {
        const fx_primitive *primitive = fx_take_primitive(take, i);
        bytes += 1024 + 80.0 * primitive->vertex_count + 16.0 * primitive->index_count;
    }
    return bytes;
}
