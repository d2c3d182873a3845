#include "anim/take.h"

#include "scene/vertices.h"

enum { BOUNDS_POINTS = 6000, BOUNDS_SAMPLES = 24, PATH_POINTS = 512, PATH_KEYS = 65 };

bool fx_take_copy_puppet(const fx_take *take, fx_puppet *out, fx_arena *arena)
{
    const fx_model *model = &take->puppet.model;
    const fx_clip *clip = model->clips;
    fx_figure figure = {.model = model, .first_node = 1, .node_count = model->node_count - 1};
    return fx_puppet_init(out, &figure,
                          take->is_held ? &clip->channels[clip->channel_count - 1] : NULL, arena);
}

fx_instance *fx_take_parts(const fx_take *take, double time, fx_arena *arena)
{
    fx_pose pose;
    fx_snapshot snapshot;
    bool ok = fx_pose_clip(&pose, &take->puppet.hierarchy, 0, time, arena) &&
              fx_cast_snapshot(&take->cast, &pose, 0, 0, &snapshot);
    return ok ? snapshot.instances : NULL;
}

fx_points fx_take_points(const fx_take *take, double time, int most, fx_arena *arena)
{
    int64_t stride = take->vertex_count / most + 1, vertex = 0;
    const fx_instance *parts = fx_take_parts(take, time, arena);
    fx_points points = {0};
    if (parts)
        points.at =
            fx_arena_alloc_raw(arena, (size_t)(take->vertex_count / stride + 1), sizeof *points.at);
    for (int i = 0; points.at && i < take->cast.instance_count; i++) {
        const fx_primitive *primitive = fx_take_primitive(take, i);
        for (; vertex < primitive->vertex_count; vertex += stride)
            fx_vertex_position(primitive, &parts[i], (int)vertex, points.at[points.count++]);
        vertex -= primitive->vertex_count;
    }
    return points;
}

/* The mean of the points on the ground plane, and their box. */
static fx_box find_middle(const fx_points *points, double middle[3])
{
    fx_box box = FX_EMPTY_BOX;
    middle[0] = middle[1] = middle[2] = 0;
    for (int i = 0; i < points->count; i++) {
        fx_box_add_point(&box, points->at[i]);
        middle[0] += points->at[i][0] / points->count;
        middle[2] += points->at[i][2] / points->count;
    }
    return box;
}

/* True if the last pose is the first, moved along the ground: a stride, and not a fall. */
static bool is_stride(const fx_points *first, const fx_points *last, const double drift[3])
{
    double residue = 0;
    for (int i = 0; i < first->count; i++) {
        for (int k = 0; k < 3; k++) {
            double difference = last->at[i][k] - first->at[i][k] - drift[k];
            residue += difference * difference / first->count;
        }
    }
    return fx_dot(drift, drift) > 9 * residue;
}

typedef struct hold_keys {
    int count; /* 0: the figure stays where it is */
    float times[PATH_KEYS], offsets[PATH_KEYS][3];
} hold_keys;

/* A stride loses its steady speed and keeps its sway. A figure that wanders far is pinned. */
static bool plan_hold(const fx_take *take, fx_arena *scratch, hold_keys *keys)
{
    fx_points first = {0}, last = {0};
    double start[3], middle[3], away[3], radius = 0, farthest = 0;
    for (int i = 0; i < PATH_KEYS; i++) {
        keys->times[i] = (float)(take->seconds * i / (PATH_KEYS - 1));
        last = fx_take_points(take, keys->times[i], PATH_POINTS, scratch);
        if (!last.at)
            return false;
        fx_box box = find_middle(&last, i == 0 ? start : middle);
        first = i == 0 ? last : first;
        for (int k = 0; k < 3; k++) {
            away[k] = i == 0 ? 0 : middle[k] - start[k];
            keys->offsets[i][k] = (float)-away[k];
        }
        radius = fx_max_real(radius, fx_box_sphere(&box, middle));
        farthest = fx_max_real(farthest, sqrt(fx_dot(away, away)));
    }
    double drift = sqrt(fx_dot(away, away));
    if (drift > radius / 20 && farthest < drift + radius / 2 && is_stride(&first, &last, away)) {
        keys->count = 2;
        keys->times[1] = keys->times[PATH_KEYS - 1];
        for (int k = 0; k < 3; k++)
            keys->offsets[1][k] = keys->offsets[PATH_KEYS - 1][k];
    } else {
        keys->count = farthest > 1.5 * radius ? PATH_KEYS : 0;
    }
    return true;
}

static bool measure_outline(fx_take *take, fx_arena *scratch)
{
    fx_points poses[BOUNDS_SAMPLES + 1];
    take->outline = (fx_profile){.bounds = FX_EMPTY_BOX};
    fx_arena_reset(scratch);
    for (int i = 0; i <= BOUNDS_SAMPLES; i++) {
        poses[i] = fx_take_points(take, take->seconds * i / BOUNDS_SAMPLES, BOUNDS_POINTS, scratch);
        if (!poses[i].at)
            return false;
        for (int p = 0; p < poses[i].count; p++)
            fx_box_add_point(&take->outline.bounds, poses[i].at[p]);
    }
    for (int i = 0; i <= BOUNDS_SAMPLES; i++)
        for (int p = 0; p < poses[i].count; p++)
            fx_profile_add_point(&take->outline, poses[i].at[p]);
    return true;
}

/* Returns the share of the vertices that can move. */
static double survey(fx_take *take)
{
    const fx_clip *clip = take->puppet.model.clips;
    take->seconds = clip->seconds;
    for (int i = 0; i < clip->channel_count; i++) {
        take->moves_weights |= clip->channels[i].path == FX_WEIGHTS;
        take->moves_nodes |= clip->channels[i].path != FX_WEIGHTS;
    }
    double moving = 0;
    for (int i = 0; i < take->cast.instance_count; i++) {
        take->vertex_count += fx_take_primitive(take, i)->vertex_count;
        take->has_skin |= take->cast.instances[i].joints != NULL;
    }
    for (int i = 0; i < take->cast.moving_count; i++)
        moving += fx_take_primitive(take, take->cast.moving[i])->vertex_count;
    return moving / fx_max_real((double)take->vertex_count, 1);
}

typedef struct source {
    const fx_figure *figure;
    const fx_shape *const *shapes;
    const fx_surface *const *surfaces;
} source;

static bool cut_out(fx_take *take, const source *from, const fx_channel *hold, fx_arena *arena,
                    fx_error *err)
{
    *take = (fx_take){.is_held = hold != NULL};
    if (!fx_puppet_init(&take->puppet, from->figure, hold, arena))
        return fx_fail_memory(err);
    return fx_cast_init(&take->cast, &take->puppet.hierarchy, from->shapes, from->surfaces, arena,
                        err);
}

static bool prepare(fx_take *take, const source *from, bool in_place, fx_arena *arena,
                    fx_arena *scratch, fx_error *err)
{
    if (!cut_out(take, from, NULL, arena, err))
        return false;
    /* A part that slides in a still machine is not root motion. */
    bool can_travel = survey(take) > 0.9 && take->moves_nodes;
    hold_keys keys = {0};
    if (in_place && can_travel && !plan_hold(take, scratch, &keys))
        return fx_fail_memory(err);
    if (keys.count) {
        fx_channel hold = {.path = FX_TRANSLATION,
                           .key_count = keys.count,
                           .width = 3,
                           .times = keys.times,
                           .values = keys.offsets[0]};
        if (!cut_out(take, from, &hold, arena, err))
            return false;
        survey(take);
    }
    return measure_outline(take, scratch) || fx_fail_memory(err);
}

bool fx_take_init(fx_take *take, const fx_figure *figure, const fx_shape *const *shapes,
                  const fx_surface *const *surfaces, bool in_place, fx_arena *arena, fx_error *err)
{
    fx_arena scratch = {0};
    bool ok = prepare(take, &(source){figure, shapes, surfaces}, in_place, arena, &scratch, err);
    fx_arena_free(&scratch);
    return ok;
}
