#include "anim/script.h"

fx_effect_state fx_effects_at(const fx_effect_keys *keys, fx_instant when)
{
    fx_effect_state state = {
        .fixed = &keys->fixed,
        .time = when.time,
        .scroll = {fx_keyed_number(&keys->scroll_u, when), fx_keyed_number(&keys->scroll_v, when)},
        .coat = fx_keyed_number(&keys->coat, when),
        .rings = fx_keyed_number(&keys->rings, when),
        .creep = fx_keyed_number(&keys->creep, when),
        .dissolve = fx_keyed_number(&keys->dissolve, when),
        .fade = fx_keyed_number(&keys->fade, when),
        .sway = fx_keyed_number(&keys->sway, when)};
    fx_keyed_vector(&keys->rim, when, state.rim);
    return state;
}

bool fx_script_decals(const fx_script *script, double time, const fx_pose *pose,
                      fx_snapshot *snapshot)
{
    fx_decal *decals = FX_NEW_RAW(pose->arena, fx_decal, script->decal_count);
    snapshot->decals = decals;
    snapshot->decal_count = 0;
    for (int i = 0; decals && i < script->decal_count; i++) {
        const fx_decal_keys *keys = script->decals[i].keys;
        int node = script->decals[i].node;
        fx_instant when = fx_script_instant(script, node, time);
        const fx_affine box = {
            {{keys->size[0] / 2}, {0, keys->size[1] / 2}, {0, 0, keys->depth / 2}}};
        fx_decal decal = {.picture = script->surfaces[keys->material],
                          .world = fx_affine_mul(fx_pose_world(pose, node), &box),
                          .corner = {keys->corner[0], keys->corner[1]},
                          .span = {keys->span[0], keys->span[1]},
                          .flatten = keys->flatten,
                          .alpha = fx_keyed_number(&keys->alpha, when)};
        fx_keyed_vector(&keys->color, when, decal.color);
        if (decal.alpha > 0 && fx_script_shows(script, pose->hierarchy->model, node, time))
            decals[snapshot->decal_count++] = decal;
    }
    return decals != NULL;
}
