#include "effects/portal/portals.h"

#include "scene/motes.h"
#include <string.h>

fx_portal_set *fx_need_portal_set(fx_script *script, fx_arena *arena)
{
    if (!script->portals)
        script->portals = FX_NEW(arena, fx_portal_set, 1);
    return script->portals;
}

bool fx_portals_finish(fx_portal_set *set, fx_model *model)
{
    fx_node_role *roles = FX_NEW(&model->arena, fx_node_role, model->node_count);
    int *tunnels = FX_NEW(&model->arena, int, model->node_count);
    if (!roles || !tunnels)
        return false;
    for (int i = 0; i < set->source_count; i++)
        if (set->sources[i].kind == FX_PORTAL_TUNNEL)
            tunnels[set->sources[i].node] = i + 1;
    for (int i = 0; i < model->node_count; i++) {
        int parent = model->nodes[i].parent;
        roles[i] = fx_role_of(set, i);
        if (parent == FX_NONE)
            continue;
        bool is_inside = tunnels[parent] && set->sources[tunnels[parent] - 1].rim_node != i;
        roles[i].tunnel = is_inside ? tunnels[parent] : roles[parent].tunnel;
        roles[i].carrier = roles[i].carrier ? roles[i].carrier : roles[parent].carrier;
    }
    set->roles = roles;
    set->role_count = model->node_count;
    return true;
}

bool fx_place_portal(const fx_script *script, int index, double time, const fx_pose *pose,
                     fx_portal *out)
{
    const fx_portal_source *source = &script->portals->sources[index];
    fx_instant when = fx_script_instant(script, source->node, time);
    *out = (fx_portal){.world = *fx_pose_world(pose, source->node),
                       .appears = FX_IDENTITY,
                       .depth = source->keys->depth,
                       .node = source->node};
    if (!fx_script_shows(script, pose->hierarchy->model, source->node, time) ||
        !fx_affine_invert(&out->world, &out->to_local))
        return false;
    if (source->kind == FX_PORTAL_MIRROR) {
        fx_plane plane = fx_portal_plane(out);
        for (int k = 0; k < 12; k++)
            out->appears.m[k / 4][k % 4] -=
                2 * plane.normal[k / 4] * (k % 4 < 3 ? plane.normal[k % 4] : plane.offset);
    } else if (source->kind == FX_PORTAL_LINKED) {
        const fx_affine half_turn = {{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0}}};
        fx_affine from_exit;
        if (!fx_affine_invert(fx_pose_world(pose, source->exit_node), &from_exit))
            return false;
        from_exit = fx_affine_mul(&half_turn, &from_exit);
        out->appears = fx_affine_mul(&out->world, &from_exit);
    }
    fx_keyed_color(&source->keys->tint, when, out->tint);
    fx_keyed_color(&source->keys->fade_color, when, out->fade_color);
    out->aperture = fx_affine_invert(&out->appears, &out->leads) ? source->aperture : NULL;
    return out->aperture;
}

static bool animate_rims(const fx_script *script, double time, fx_arena *arena,
                         fx_snapshot *snapshot)
{
    const fx_portal_set *set = script->portals;
    for (const fx_portal_source *s = set->sources; s && s < set->sources + set->source_count; s++)
        for (int i = 0; s->rim_node != FX_NONE && i < snapshot->instance_count; i++)
            if (snapshot->instances[i].node == s->rim_node &&
                !fx_animate_rim(s->keys, fx_script_instant(script, s->node, time), arena,
                                &snapshot->instances[i]))
                return false;
    return true;
}

#define APPEND(arena, array, count, item)                                                          \
    (((array) = fx_arena_grow(arena, array, (size_t)(count), sizeof *(array))) &&                  \
     ((array)[(count)++] = (item), true))

/* Space 0 is the world, and each tunnel's is its index plus 1. The world keeps the arrays. */
static bool share_out(const fx_portal_set *set, const int *homes, bool shares_lights,
                      fx_arena *arena, fx_snapshot *spaces)
{
    const fx_snapshot all = spaces[0];
    spaces[0].instance_count = spaces[0].light_count = 0;
    for (int i = 0; i < all.instance_count; i++) {
        fx_snapshot *home = &spaces[homes[i]];
        if (home == spaces)
            home->instances[home->instance_count++] = all.instances[i];
        else if (!APPEND(arena, home->instances, home->instance_count, all.instances[i]))
            return false;
    }
    for (int s = 0; shares_lights && s <= set->source_count; s++)
        spaces[s].lights = all.lights, spaces[s].light_count = all.light_count;
    for (int i = 0; !shares_lights && i < all.light_count; i++) {
        fx_snapshot *home = &spaces[homes[all.instance_count + i]];
        if (home == spaces)
            home->lights[home->light_count++] = all.lights[i];
        else if (!APPEND(arena, home->lights, home->light_count, all.lights[i]))
            return false;
    }
    return true;
}

static bool share_swarms(const fx_portal_set *set, fx_arena *arena, fx_snapshot *spaces)
{
    const fx_swarm *swarm = spaces[0].swarms;
    const fx_swarm ***ends = fx_arena_alloc_raw(arena, (size_t)set->source_count + 1, sizeof *ends);
    for (int s = 0; ends && s <= set->source_count; s++)
        *(ends[s] = &spaces[s].swarms) = NULL;
    for (; ends && swarm; swarm = swarm->next) {
        fx_swarm *copy = fx_arena_copy(arena, swarm, 1, sizeof *swarm);
        if (!copy)
            return false;
        int home = fx_role_of(set, swarm->node).tunnel;
        copy->next = NULL;
        *ends[home] = copy;
        ends[home] = &copy->next;
    }
    return ends != NULL;
}

static bool add_air(const fx_script *script, double time, const fx_pose *pose, fx_snapshot *spaces)
{
    const fx_portal_set *set = script->portals;
    for (int i = 0; i < set->air_count; i++) {
        const fx_air_source *air = &set->airs[i];
        const double *size = air->keys->size;
        const fx_affine from_cube = {
            {{size[0] / 2, 0, 0, 0}, {0, size[1] / 2, 0, size[1] / 2}, {0, 0, size[2] / 2, 0}}};
        fx_instant when = fx_script_instant(script, air->node, time);
        fx_air_box box = {.world = fx_affine_mul(fx_pose_world(pose, air->node), &from_cube),
                          .density = (float)fx_keyed_number(&air->keys->density, when)};
        fx_keyed_color(&air->keys->color, when, box.color);
        fx_snapshot *home = &spaces[fx_role_of(set, air->node).tunnel];
        if (box.density > 0 && fx_script_shows(script, pose->hierarchy->model, air->node, time) &&
            !APPEND(pose->arena, home->air_boxes, home->air_box_count, box))
            return false;
    }
    return true;
}

bool fx_portals_dress(const fx_script *script, double time, const fx_pose *pose, bool shares_lights,
                      fx_snapshot *snapshot)
{
    const fx_portal_set *set = script->portals;
    fx_arena *arena = pose->arena;
    fx_portal *portals = FX_NEW_RAW(arena, fx_portal, set->source_count);
    fx_snapshot *spaces = FX_NEW(arena, fx_snapshot, set->source_count + 1);
    if (arena->failed)
        return false;
    for (int i = 0; i < set->source_count; i++)
        fx_place_portal(script, i, time, pose, &portals[i]);
    int *homes;
    if (!animate_rims(script, time, arena, snapshot) ||
        !fx_carry_things(set, portals, arena, snapshot, &homes))
        return false;
    spaces[0] = *snapshot;
    for (int i = 1; i <= set->source_count; i++) {
        spaces[i].surroundings = snapshot->surroundings;
        spaces[i].decals = snapshot->decals, spaces[i].decal_count = snapshot->decal_count;
    }
    if (!share_out(set, homes, shares_lights, arena, spaces) || !share_swarms(set, arena, spaces) ||
        !add_air(script, time, pose, spaces))
        return false;
    for (int i = 0; i < set->source_count; i++) {
        fx_snapshot *home = &spaces[fx_role_of(set, set->sources[i].node).tunnel];
        portals[i].beyond = &spaces[fx_space_beyond(set, i)];
        if (portals[i].aperture && !APPEND(arena, home->portals, home->portal_count, portals[i]))
            return false;
    }
    *snapshot = spaces[0];
    return true;
}
