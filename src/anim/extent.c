#include "anim/extent.h"

#include "scene/framing.h"
#include "scene/vertices.h"

/* Budgets that keep a load quick whatever the file's size. Past them the boxes are looser. */
enum { EXACT_VERTICES = 400000, POSED_THINGS = 100000, FEWEST_SAMPLES = 4, MOST_SAMPLES = 24 };

/* A dome this many times the size of a model has room inside for a camera that frames it. */
enum { DOME_SIZES = 5 };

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

/* The instance that stands far out round all the others and faces them, or FX_NONE. */
static int find_sky_dome(const fx_cast *cast)
{
    int largest = FX_NONE;
    fx_box dome = FX_EMPTY_BOX, others = FX_EMPTY_BOX;
    for (int i = 0; i < cast->instance_count; i++) {
        fx_box box = fx_instance_bounds(&cast->instances[i]);
        bool is_larger = largest == FX_NONE || longest_side(&box) > longest_side(&dome);
        fx_box_add_box(&others, is_larger ? &dome : &box);
        if (is_larger)
            dome = box, largest = i;
    }
    if (fx_box_is_empty(&others))
        return FX_NONE;
    double centre[3];
    fx_box_sphere(&others, centre);
    for (int k = 0; k < 3; k++)
        if (side_of(&dome, k) < DOME_SIZES * longest_side(&others) || centre[k] < dome.min[k] ||
            centre[k] > dome.max[k])
            return FX_NONE;
    const fx_primitive *p = &cast->hierarchy->model->primitives[cast->primitives[largest]];
    return turns_no_back_on(p, &cast->instances[largest].world, centre) ? largest : FX_NONE;
}

static void measure_rest(const fx_cast *cast, int left_out, fx_box *still, fx_box *moving)
{
    const fx_primitive *primitives = cast->hierarchy->model->primitives;
    int budget = EXACT_VERTICES;
    *still = *moving = FX_EMPTY_BOX;
    for (int i = 0, next = 0; i < cast->instance_count; i++) {
        bool moves = next < cast->moving_count && cast->moving[next] == i;
        next += moves;
        if (i == left_out)
            continue;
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
    measure_rest(cast, over_clips ? find_sky_dome(cast) : FX_NONE, &still, &extents->rest);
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
