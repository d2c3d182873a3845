#include "effects/particles/particles.h"

int fx_emitter_motes(const fx_emitter *emitter)
{
    if (emitter->bolt)
        return 2 * (FX_BOLT_RODS + emitter->bolt->branches * FX_BRANCH_RODS);
    return emitter->particles->count * (emitter->particles->trail > 0 ? 1 + FX_TRAIL_LINKS : 1);
}

static void add_swarm(fx_snapshot *snapshot, fx_swarm *room, fx_swarm swarm)
{
    *room = swarm;
    room->next = snapshot->swarms;
    snapshot->swarms = room;
}

bool fx_emit_motes(const fx_script *script, double time, const fx_pose *pose, const fx_model *model,
                   const fx_surface *const *surfaces, int step, fx_snapshot *snapshot)
{
    for (int i = 0; i < script->emitter_count; i++) {
        const fx_emitter *emitter = &script->emitters[i];
        if (!fx_script_shows(script, model, emitter->node, time))
            continue;
        fx_emission e = {fx_script_instant(script, emitter->node, time),
                         *fx_pose_world(pose, emitter->node), 0, step};
        e.scale = fx_pow(fabs(fx_affine_determinant(&e.world)), 1.0 / 3);
        fx_mote *motes = FX_NEW_RAW(pose->arena, fx_mote, fx_emitter_motes(emitter));
        fx_swarm *swarms = FX_NEW_RAW(pose->arena, fx_swarm, 2);
        if (!motes || !swarms)
            return false;
        if (emitter->bolt) {
            int count = fx_emit_bolt(emitter->bolt, &e, motes);
            add_swarm(snapshot, swarms,
                      (fx_swarm){.node = emitter->node,
                                 .count = count,
                                 .motes = motes,
                                 .form = FX_MOTE_ROD,
                                 .adds = true});
            continue;
        }
        const fx_particle_keys *keys = emitter->particles;
        fx_swarm heads = {.node = emitter->node,
                          .motes = motes,
                          .adds = keys->blend == 0,
                          .softness = keys->softness},
                 links = heads;
        links.motes = motes + keys->count, links.form = FX_MOTE_LINK;
        heads.count = fx_emit_particles(keys, &e, motes, motes + keys->count, &links.count);
        heads.surface = emitter->material == FX_NONE ? NULL : surfaces[emitter->material];
        add_swarm(snapshot, &swarms[0], heads);
        add_swarm(snapshot, &swarms[1], links);
    }
    return true;
}
