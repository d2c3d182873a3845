#include "anim/extent.h"

#include "scene/framing.h"
#include "scene/vertices.h"

/* Budgets that keep a load quick whatever the file's size. Past them the boxes are looser. */
enum { EXACT_VERTICES = 400000, POSED_THINGS = 100000, FEWEST_SAMPLES = 4, MOST_SAMPLES = 24 };

/* A dome or a ground this many times the size of a model is only its backdrop. Such a dome has room
 * inside for a camera that frames the model. A sheet is so many times as wide as it is thick. */
enum { BACKDROP_SIZES = 5, SHEET_WIDTHS = 20 };

static bool holds(const fx_box *outer, const fx_box *inner)
{
    for (int i = 0; i < 3; i++)
        if (inner->min[i] < outer->min[i] || inner->max[i] > outer->max[i])
            return false;
    return true;
}

static double side_of(const fx_box *box, int axis)
{
    return box->max[axis] - box->min[axis];
}

static double longest_side(const fx_box *box)
{
    return fx_max_real(side_of(box, 0), fx_max_real(side_of(box, 1), side_of(box, 2)));
}

static bool turns_no_back_on(const fx_primitive *p, const fx_affine *world, const double point[3])
{
    fx_affine inverse;
    if (p->topology != FX_TRIANGLES || !fx_affine_invert(world, &inverse))
        return false;
    double local[3], ab[3], ac[3], to[3], normal[3];
    fx_affine_point(&inverse, point, local);
    int backs = 0;
    for (int first = 0; first + 2 < p->index_count; first += 3) {
        const float *a = p->positions[p->indices[first]];
        for (int k = 0; k < 3; k++) {
            ab[k] = (double)p->positions[p->indices[first + 1]][k] - a[k];
            ac[k] = (double)p->positions[p->indices[first + 2]][k] - a[k];
            to[k] = local[k] - a[k];
        }
        fx_cross(ab, ac, normal);
        backs += fx_dot(normal, to) < 0;
    }
    return backs <= p->index_count / 30; /* a tenth: the slivers at a pole face any way */
}

static bool is_level_sheet(const fx_box *box)
{
    return SHEET_WIDTHS * side_of(box, 1) < fx_min_real(side_of(box, 0), side_of(box, 2));
}

/* Along every `step`th axis: 1 for all three, or 2 for the level ones. */
static bool reaches_far_round(const fx_box *outer, const fx_box *subject, int step)
{
    double centre[3];
    fx_box_sphere(subject, centre);
    for (int k = 0; k < 3; k += step)
        if (side_of(outer, k) < BACKDROP_SIZES * longest_side(subject) ||
            centre[k] < outer->min[k] || centre[k] > outer->max[k])
            return false;
    return !fx_box_is_empty(subject);
}

/* What a file is a model of, as against the sky and the ground that it is shown in. */
typedef struct subject {
    fx_box bounds; /* of all but the dome and level sheets */
    int dome;      /* the instance that stands far out round it and faces it, or FX_NONE */
} subject;

static subject find_subject(const fx_cast *cast)
{
    subject s = {FX_EMPTY_BOX, FX_NONE};
    fx_box largest = FX_EMPTY_BOX;
    for (int i = 0; i < cast->instance_count; i++) {
        fx_box box = fx_instance_bounds(&cast->instances[i]);
        if (is_level_sheet(&box))
            continue;
        bool is_larger = s.dome == FX_NONE || longest_side(&box) > longest_side(&largest);
        fx_box_add_box(&s.bounds, is_larger ? &largest : &box);
        if (is_larger)
            largest = box, s.dome = i;
    }
    double centre[3];
    fx_box_sphere(&s.bounds, centre);
    if (reaches_far_round(&largest, &s.bounds, 1) &&
        turns_no_back_on(&cast->hierarchy->model->primitives[cast->primitives[s.dome]],
                         &cast->instances[s.dome].world, centre))
        return s;
    fx_box_add_box(&s.bounds, &largest);
    s.dome = FX_NONE;
    return s;
}

static bool is_ground(const fx_box *box, const subject *s)
{
    return is_level_sheet(box) && box->min[1] < s->bounds.max[1] &&
           reaches_far_round(box, &s->bounds, 2);
}

/* Returns whether it left out a ground. */
static bool measure_rest(const fx_cast *cast, const subject *s, fx_box *still, fx_box *moving)
{
    const fx_primitive *primitives = cast->hierarchy->model->primitives;
    int budget = EXACT_VERTICES;
    bool has_ground = false;
    *still = *moving = FX_EMPTY_BOX;
    for (int i = 0, next = 0; i < cast->instance_count; i++) {
        bool moves = next < cast->moving_count && cast->moving[next] == i;
        next += moves;
        const fx_primitive *primitive = &primitives[cast->primitives[i]];
        fx_box *sum = moves ? moving : still, box = fx_instance_bounds(&cast->instances[i]);
        has_ground |= is_ground(&box, s);
        if (i == s->dome || is_ground(&box, s))
            continue;
        if (primitive->vertex_count <= budget && !holds(sum, &box)) {
            budget -= primitive->vertex_count;
            box = fx_exact_bounds(primitive, &cast->instances[i]);
        }
        fx_box_add_box(sum, &box);
    }
    return has_ground;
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
    subject s = over_clips ? find_subject(cast) : (subject){FX_EMPTY_BOX, FX_NONE};
    extents->has_ground = measure_rest(cast, &s, &still, &extents->rest);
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
