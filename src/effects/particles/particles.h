/* Particles and lightning. Nothing is simulated: each is a formula of the time and a seed, so any
 * frame can be drawn alone. docs/particles.md gives the formulas. */
#ifndef FX_EFFECTS_PARTICLES_H
#define FX_EFFECTS_PARTICLES_H

#include "anim/script.h"
#include "base/curves.h"
#include "scene/motes.h"

#define FX_MAX_MOTES 1000000 /* in a scene at once, trails and lightning included */
#define FX_TRAIL_LINKS 16
#define FX_BOLT_RODS 32
#define FX_BRANCH_RODS 8

typedef struct fx_particle_keys {
    int count, blend;
    double life, start, stop, variation;
    bool burst;
    fx_keyed amount, source;
    double area[3], velocity[3], spread, gravity, drag, wander;
    double vortex, vortex_axis[3], attractor[3], pull;
    double size, end_size, stretch, trail, spin, softness;
    fx_keyed color, end_color, glow, alpha;
    double fade_in, fade_out;
    const char *material;
} fx_particle_keys;

typedef struct fx_bolt_keys {
    fx_keyed from, to, color, glow, alpha;
    double width, jag, wander, rate;
    int branches;
} fx_bolt_keys;

/* One placed copy of a [particles] or a [lightning]: one of the two pointers is set. */
typedef struct fx_emitter {
    int node, material;
    const fx_particle_keys *particles;
    const fx_bolt_keys *bolt;
} fx_emitter;

/* The most motes that it makes at once. */
int fx_emitter_motes(const fx_emitter *emitter);

/* Adds every emitter's motes to the snapshot, from the pose's arena. False if that runs out. */
bool fx_emit_motes(const fx_script *script, double time, const fx_pose *pose, const fx_model *model,
                   const fx_surface *const *surfaces, int step, fx_snapshot *snapshot);

/* What the two kinds are given. They return how many motes they wrote. */
typedef struct fx_emission {
    fx_instant when;
    fx_affine world;
    double scale; /* of `world` */
    int step;     /* above 1: only one particle in so many is drawn, unless there are few */
} fx_emission;

int fx_emit_particles(const fx_particle_keys *keys, const fx_emission *e, fx_mote *heads,
                      fx_mote *links, int *link_count);
int fx_emit_bolt(const fx_bolt_keys *keys, const fx_emission *e, fx_mote *rods);

/* Four numbers in [-1, 1) that follow from the three given. */
static inline void fx_dice(uint32_t seed, uint32_t index, uint32_t round, double out[4])
{
    uint64_t z = ((uint64_t)seed << 32 | index) * 0x9e3779b97f4a7c15u + round * 0xd1342543de82ef95u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    z ^= z >> 31;
    for (int k = 0; k < 4; k++)
        out[k] = (int16_t)(z >> 16 * k) * 0x1p-15;
}

/* Counts on from 0 and wraps, whatever the time. */
static inline uint32_t fx_round_number(double whole)
{
    return (uint32_t)(whole - 0x1p30 * floor(whole * 0x1p-30));
}

#endif
