#include "scene/describe.h"

#include "base/sort.h"
#include "scene/describe_water.h"
#include "scene/quality.h"
#include "scene/shape.h"
#include "scene/surface.h"

typedef struct seen_instance {
    fx_placed_instance placed;
    double nearest, farthest;
} seen_instance;

static bool is_seen(const fx_describer *d, const fx_instance *instance, seen_instance *seen)
{
    const fx_optics *optics = &d->optics;
    const fx_shape *shape = instance->shape;
    *seen = (seen_instance){.placed = {.instance = instance, .to_view = optics->to_view}};
    if (instance->is_unseen)
        return false;
    if (!shape->geometry.cluster_count || instance->is_backdrop)
        return shape->geometry.cluster_count && !optics->is_parallel;
    fx_box box;
    if (fx_is_bent(instance)) {
        box = fx_instance_bounds_in(instance, &optics->to_view);
        if (!fx_optics_may_see(optics, &box, &FX_IDENTITY))
            return false;
    } else {
        fx_affine placement = fx_affine_mul(&optics->to_view, &instance->world);
        if (!fx_optics_may_see(optics, &shape->bounds, &placement))
            return false;
        box = fx_box_transformed(&shape->bounds, &placement);
    }
    seen->nearest = box.min[2];
    seen->farthest = box.max[2];
    if (!optics->is_parallel && seen->nearest < seen->farthest / 64) {
        fx_box in_world = fx_instance_bounds(instance);
        seen->nearest = fx_max_real(
            seen->nearest, fx_optics_least_z(optics, fx_box_distance(&in_world, optics->eye)));
    }
    double size = box.max[0] - box.min[0] + box.max[1] - box.min[1] + box.max[2] - box.min[2];
    return size < 1e60 && seen->farthest < 1e60 &&
           seen->farthest > fx_max_real(d->camera->znear, 1e-60) &&
           !(d->camera->zfar > 0 && seen->nearest > d->camera->zfar);
}

/* Centres a backdrop on the eye, and makes it larger than all else. */
static void push_back(const fx_describer *d, seen_instance *seen)
{
    fx_box box = fx_instance_bounds(seen->placed.instance);
    double centre[3], radius = DBL_MAX;
    for (int k = 0; k < 3; k++) {
        centre[k] = (box.min[k] + box.max[k]) / 2;
        radius = fx_min_real(radius, box.max[k] - centre[k]);
    }
    double scale = 2 * d->farthest / fx_max_real(fx_optics_least_z(&d->optics, radius), 1e-30);
    for (int r = 0; r < 3; r++) {
        double *row = seen->placed.to_view.m[r];
        for (int k = 0; k < 3; k++)
            row[k] *= scale;
        row[3] = -fx_dot(row, centre);
    }
    seen->nearest = seen->farthest = 2 * d->farthest;
}

static double middle_of(const seen_instance *seen)
{
    return (fx_max_real(seen->nearest, 0) + seen->farthest) / 2;
}

static uint64_t sort_key(const fx_describer *d, const seen_instance *seen, int index)
{
    enum { STEPS = (1 << 22) - 1 };
    fx_coverage coverage = seen->placed.instance->surface->finish.coverage;
    double share = (middle_of(seen) - d->nearest) / fx_max_real(d->farthest - d->nearest, 1e-60);
    int32_t step = fx_round_within(share * STEPS, 0, STEPS);
    return (uint64_t)coverage << 62 |
           (uint64_t)(coverage == FX_BLENDED ? STEPS - step : step) << 40 | (uint64_t)index;
}

/* Returns how many may be seen. */
static int list_seen(fx_describer *d, seen_instance *seen)
{
    int count = 0;
    d->nearest = DBL_MAX, d->farthest = 0;
    fx_hold_portals(d);
    for (int i = 0; i < d->snapshot->instance_count; i++) {
        const fx_instance *instance = &d->snapshot->instances[i];
        if (!is_seen(d, instance, &seen[count]) || (d->screen_count && fx_is_screened(d, instance)))
            continue;
        if (!instance->is_backdrop) {
            d->nearest = fx_min_real(d->nearest, seen[count].nearest);
            d->farthest = fx_max_real(d->farthest, seen[count].farthest);
        }
        /* Water is not drawn in its own views, but their depth must reach it: rays begin there. */
        count += !(d->for_water && fx_water_hides(d, instance));
    }
    fx_hold_motes(d);
    fx_hold_air_boxes(d);
    if (d->farthest == 0)
        d->nearest = d->farthest = fx_max_real(1, 2 * d->camera->znear);
    return count;
}

bool fx_describe_view(fx_describer *d, fx_viewpoint *view)
{
    seen_instance *seen = FX_NEW_RAW(d->arena, seen_instance, d->snapshot->instance_count);
    d->snapshot = fx_lights_at_quality(d->snapshot, d->optics.eye, d->look->quality, d->arena);
    if (!seen || !d->snapshot)
        return false;
    int count = list_seen(d, seen);
    uint64_t *keys = FX_NEW_RAW(d->arena, uint64_t, 2 * (size_t)count);
    fx_draw *draws = FX_NEW_RAW(d->arena, fx_draw, count);
    if (!keys || !draws)
        return false;
    double reach = fx_caster_reach(d);
    bool has_backdrop = false;
    for (int i = 0; i < count; i++) {
        if (seen[i].placed.instance->is_backdrop) {
            push_back(d, &seen[i]);
            has_backdrop = true;
        }
        if (!fx_place_instance(&seen[i].placed, d->arena))
            return false;
        const fx_box *box = &seen[i].placed.reach;
        reach = fx_max_real(reach, fx_max_real(box->max[2] - d->nearest, d->nearest - box->min[2]));
        keys[i] = sort_key(d, &seen[i], i);
    }
    if (d->snapshot->portal_count || d->snapshot->swarms)
        reach = fx_max_real(reach, d->farthest - d->nearest);
    fx_optics_fit_depth(&d->optics, d->camera, d->nearest, d->farthest, reach);
    if (has_backdrop)
        d->optics.far = DBL_MAX;

    *view = (fx_viewpoint){.draws = draws};
    fx_optics_describe(&d->optics, view);
    if (d->editor)
        view->probe = d->editor->watch(d->editor, d);
    const uint64_t *sorted = fx_sort_keys(keys, keys + count, (size_t)count, 5);
    for (int i = 0; i < count; i++) {
        const seen_instance *next = &seen[(uint32_t)sorted[i]];
        if (next->farthest <= d->optics.near)
            continue;
        fx_draw *draw = &draws[view->draw_count++];
        if (!fx_describe_draw(d, &next->placed, draw))
            return false;
        draw->middle_depth = fx_optics_depth(&d->optics, middle_of(next));
    }
    return fx_describe_light(d, view) && fx_describe_fog(d, view) &&
           fx_describe_waters(d, view, draws) && fx_describe_air_boxes(d, view) &&
           fx_describe_shadows(d, view) && fx_describe_motes(d, view) &&
           fx_describe_coarse(d, view, draws);
}
