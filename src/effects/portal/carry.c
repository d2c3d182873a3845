/* Things on their way through a portal. One that is halfway is drawn twice, each time cut by the
 * plane of the opening that it sticks out of. */
#include "effects/portal/portals.h"
#include "scene/shape.h"

#include <string.h>

/* As shares of an opening's size. */
#define OVERLAP 2e-4  /* of the two halves, so that no crack shows */
#define LEEWAY 0.05   /* that a thing's box may reach past the opening's, and still fit */
#define TOUCHING 1e-3 /* what goes no further through the plane is only leaning on it */

typedef struct carrier {
    const fx_portal_set *set;
    const fx_portal *portals;
    fx_arena *arena;
    fx_box *boxes; /* round each opening, in the world */
    int copy_count;
    struct copy {
        fx_instance instance;
        int space;
    } * copies;
} carrier;

static bool overlap(const fx_box *a, const fx_box *b)
{
    for (int k = 0; k < 3; k++)
        if (a->min[k] > b->max[k] || b->min[k] > a->max[k])
            return false;
    return true;
}

/* `box` is in the portal's space. A floor or a wall that crosses the plane is too big to count. */
static bool is_halfway(const fx_aperture *aperture, const fx_box *box)
{
    double size = fx_aperture_size(aperture), middle[2];
    for (int k = 0; k < 2; k++) {
        if (box->min[k] < aperture->bounds.min[k] - LEEWAY * size ||
            box->max[k] > aperture->bounds.max[k] + LEEWAY * size)
            return false;
        middle[k] = (box->min[k] + box->max[k]) / 2;
    }
    return box->min[2] < -TOUCHING * size && box->max[2] > TOUCHING * size &&
           fx_aperture_holds(aperture, middle);
}

/* The portal that some of an instance has gone into, or FX_NONE; and its box in that space. */
static int find_portal(const carrier *c, const fx_instance *instance, fx_box *box)
{
    fx_node_role role = fx_role_of(c->set, instance->node);
    if (role.carrier && c->portals[role.carrier - 1].aperture) {
        *box = fx_instance_bounds_in(instance, &c->portals[role.carrier - 1].to_local);
        if (box->min[2] < 0)
            return role.carrier - 1;
    }
    fx_box in_world = fx_instance_bounds(instance);
    for (int i = 0; i < c->set->source_count; i++) {
        if (!c->portals[i].aperture || !overlap(&in_world, &c->boxes[i]) ||
            instance->node == c->set->sources[i].rim_node ||
            fx_role_of(c->set, c->set->sources[i].node).tunnel != role.tunnel)
            continue;
        *box = fx_instance_bounds_in(instance, &c->portals[i].to_local);
        if (is_halfway(c->portals[i].aperture, box))
            return i;
    }
    return FX_NONE;
}

static bool move_instance(fx_instance *instance, const fx_affine *by, fx_arena *arena)
{
    instance->world = fx_affine_mul(by, &instance->world);
    if (!fx_is_skinned(instance))
        return true;
    const fx_shape *shape = instance->shape;
    int count = 0;
    for (int j = 0; j < shape->joint_count; j++)
        count = shape->joints[j].joint < count ? count : shape->joints[j].joint + 1;
    fx_affine *joints = FX_NEW_RAW(arena, fx_affine, count);
    for (int j = 0; joints && j < count; j++)
        joints[j] = fx_affine_mul(by, &instance->joints[j]);
    instance->joints = joints;
    return joints;
}

static bool split_instance(carrier *c, int index, fx_instance *instance)
{
    const fx_portal *portal = &c->portals[index];
    fx_plane *planes = FX_NEW_RAW(c->arena, fx_plane, 2);
    c->copies = fx_arena_grow(c->arena, c->copies, (size_t)c->copy_count, sizeof *c->copies);
    if (c->arena->failed)
        return false;
    const double *z = portal->to_local.m[2];
    double overlap = OVERLAP * fx_aperture_size(portal->aperture);
    planes[0] = (fx_plane){{z[0], z[1], z[2]}, z[3] + overlap, 0};
    planes[1] = fx_plane_pulled_back(&(fx_plane){{-z[0], -z[1], -z[2]}, overlap - z[3], 0},
                                     &portal->appears);
    struct copy *copy = &c->copies[c->copy_count++];
    *copy = (struct copy){*instance, fx_space_beyond(c->set, index)};
    instance->plane = &planes[0];
    copy->instance.plane = &planes[1];
    return move_instance(&copy->instance, &portal->leads, c->arena);
}

static bool carry_instance(carrier *c, fx_instance *instance, int *space)
{
    fx_box box;
    bool is_free = !instance->is_backdrop && instance->node != FX_NONE;
    int index = is_free ? find_portal(c, instance, &box) : FX_NONE;
    *space = is_free ? fx_role_of(c->set, instance->node).tunnel : 0;
    if (index == FX_NONE)
        return true;
    if (box.max[2] > 0)
        return split_instance(c, index, instance);
    *space = fx_space_beyond(c->set, index);
    return move_instance(instance, &c->portals[index].leads, c->arena);
}

/* Returns its space. */
static int carry_light(const carrier *c, fx_placed_light *light)
{
    fx_node_role role = fx_role_of(c->set, light->node);
    const fx_portal *portal = role.carrier ? &c->portals[role.carrier - 1] : NULL;
    if (!portal || !portal->aperture ||
        fx_dot(portal->to_local.m[2], light->position) + portal->to_local.m[2][3] >= 0)
        return role.tunnel;
    fx_affine_point(&portal->leads, light->position, light->position);
    fx_affine_vector(&portal->leads, light->direction, light->direction);
    fx_normalize(light->direction);
    return fx_space_beyond(c->set, role.carrier - 1);
}

bool fx_carry_things(const fx_portal_set *set, const fx_portal *portals, fx_arena *arena,
                     fx_snapshot *snapshot, int **spaces)
{
    const int count = snapshot->instance_count;
    carrier c = {set, portals, arena, FX_NEW_RAW(arena, fx_box, set->source_count), 0, NULL};
    int *homes = *spaces = FX_NEW_RAW(arena, int, 2 * (size_t)count + snapshot->light_count);
    if (arena->failed)
        return false;
    for (int i = 0; i < set->source_count; i++)
        c.boxes[i] = portals[i].aperture && set->sources[i].kind != FX_PORTAL_MIRROR
                         ? fx_box_transformed(&portals[i].aperture->bounds, &portals[i].world)
                         : FX_EMPTY_BOX;
    for (int i = 0; i < count; i++)
        if (!carry_instance(&c, &snapshot->instances[i], &homes[i]))
            return false;
    if (c.copy_count) {
        fx_instance *all = FX_NEW_RAW(arena, fx_instance, count + c.copy_count);
        if (!all)
            return false;
        snapshot->instances = memcpy(all, snapshot->instances, (size_t)count * sizeof *all);
        for (int i = 0; i < c.copy_count; i++) {
            homes[snapshot->instance_count] = c.copies[i].space;
            all[snapshot->instance_count++] = c.copies[i].instance;
        }
    }
    for (int i = 0; i < snapshot->light_count; i++)
        homes[snapshot->instance_count + i] = carry_light(&c, &snapshot->lights[i]);
    return true;
}
