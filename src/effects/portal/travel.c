/* Taking a camera through portals.
 *
 * A path is written as if the rooms were really joined. No frame knows of the one before, so each
 * walks the path from its start, and gathers the crossings into one transform. */
#include "effects/portal/portals.h"

#include <string.h>

enum { MOST_CROSSINGS_IN_A_STEP = 16, MOST_STEPS = 4096 };
#define SHORTEST_STEP 0.0625 /* seconds */

typedef struct journey {
    int door_count;
    fx_portal *doors;
    fx_affine fold; /* from the path's space to the world */
    bool has_crossed;
} journey;

static bool set_out(journey *j, const fx_script *script, double time, const fx_pose *pose)
{
    const fx_portal_set *set = script->portals;
    *j = (journey){.doors = FX_NEW_RAW(pose->arena, fx_portal, set->source_count),
                   .fold = FX_IDENTITY};
    for (int i = 0; j->doors && i < set->source_count; i++)
        if (set->sources[i].kind == FX_PORTAL_LINKED && !fx_space_beyond(set, i) &&
            !fx_role_of(set, set->sources[i].node).tunnel)
            j->door_count += fx_place_portal(script, i, time, pose, &j->doors[j->door_count]);
    return j->doors;
}

static double local_z(const fx_portal *door, const double point[3])
{
    return fx_dot(door->to_local.m[2], point) + door->to_local.m[2][3];
}

/* The first door that a line goes into, and how far along the line that is. */
static const fx_portal *first_door(const journey *j, const double from[3], const double to[3],
                                   double *share)
{
    const fx_portal *first = NULL;
    for (const fx_portal *door = j->doors; door && door < j->doors + j->door_count; door++) {
        double before = local_z(door, from), after = local_z(door, to), point[3];
        if (!fx_is_in_front(door, before) || fx_is_in_front(door, after))
            continue;
        double t = fx_clamp_real(before / (before - after), 0, 1);
        for (int k = 0; k < 3; k++)
            point[k] = from[k] + t * (to[k] - from[k]);
        fx_affine_point(&door->to_local, point, point);
        if ((!first || t < *share) && fx_aperture_holds(door->aperture, point))
            first = door, *share = t;
    }
    return first;
}

static void cross(journey *j, const fx_portal *door)
{
    j->fold = fx_affine_mul(&door->leads, &j->fold);
    j->has_crossed = true;
}

/* Both ends are in the path's space. */
static void walk(journey *j, const double start[3], const double end[3])
{
    double from[3], to[3], share = 0;
    fx_affine_point(&j->fold, start, from);
    for (int i = 0; i < MOST_CROSSINGS_IN_A_STEP; i++) {
        fx_affine_point(&j->fold, end, to);
        const fx_portal *door = first_door(j, from, to, &share);
        if (!door)
            return;
        for (int k = 0; k < 3; k++)
            from[k] += share * (to[k] - from[k]);
        fx_affine_point(&door->leads, from, from);
        cross(j, door);
    }
}

static void arrive(const journey *j, bool keeps_target, fx_camera *camera)
{
    if (!j->has_crossed)
        return;
    fx_affine_point(&j->fold, camera->eye, camera->eye);
    if (keeps_target)
        return;
    fx_affine_point(&j->fold, camera->target, camera->target);
    fx_affine_vector(&j->fold, camera->up, camera->up);
    fx_normalize(camera->up);
}

bool fx_portals_step(const fx_script *script, double time, const fx_pose *pose,
                     const double from[3], fx_camera *camera)
{
    journey j;
    if (!set_out(&j, script, time, pose))
        return false;
    walk(&j, from, camera->eye);
    arrive(&j, false, camera);
    return true;
}

/* The steps fall at the same times in every frame, so that frames agree on what was crossed. */
static void walk_path(journey *j, const fx_keyed *position, double start, double end)
{
    double step = SHORTEST_STEP, from[3], to[3];
    while ((end - start) / step > MOST_STEPS)
        step *= 2;
    fx_keyed_vector(position, (fx_instant){.time = start}, to);
    for (int i = 0; i <= MOST_STEPS && start + i * step < end; i++) {
        memcpy(from, to, sizeof from);
        fx_keyed_vector(position, (fx_instant){.time = fx_min_real(start + (i + 1) * step, end)},
                        to);
        walk(j, from, to);
    }
}

bool fx_portals_follow_path(const fx_script *script, double time, const fx_pose *pose,
                            fx_camera *camera)
{
    const fx_script_camera *chosen = fx_script_camera_in_use(script, time);
    const fx_motion *motion = chosen->keys->position.motion;
    journey j;
    if (!set_out(&j, script, time, pose))
        return false;
    if (chosen->eye_node != FX_NONE) {
        int carrier = fx_role_of(script->portals, chosen->eye_node).carrier;
        for (const fx_portal *door = j.doors; carrier && door && door < j.doors + j.door_count;
             door++)
            if (door->node == script->portals->sources[carrier - 1].node &&
                !fx_is_in_front(door, local_z(door, camera->eye)))
                cross(&j, door);
    } else if (motion && j.door_count) {
        bool ends = motion->key_count && !motion->wobble_count && motion->looping == FX_PLAY_ONCE;
        walk_path(&j, &chosen->keys->position, fx_max_real(chosen->keys->start, 0),
                  ends ? fx_min_real(time, motion->keys[motion->key_count - 1].time) : time);
    }
    arrive(&j, chosen->target_node != chosen->eye_node, camera);
    return true;
}
