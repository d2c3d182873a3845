#include "effects/particles/particles.h"

/* What all of an emitter's particles share at one time. */
typedef struct fountain {
    const fx_particle_keys *keys;
    const fx_emission *e;
    uint32_t seed;
    double down[3], axis[3]; /* in the emitter's space */
    float first_color[3], last_color[3];
    double alpha;
} fountain;

typedef struct particle {
    double age, life, size, shade, spin, phase;
    double from[3], velocity[3], wander[3];
} particle;

static fountain make_fountain(const fx_particle_keys *keys, const fx_emission *e)
{
    fountain f = {.keys = keys, .e = e, .seed = fx_mix_seed(e->when.seed, 0)};
    fx_affine inverse;
    if (fx_affine_invert(&e->world, &inverse))
        fx_affine_vector(&inverse, (const double[]){0, -keys->gravity, 0}, f.down);
    for (int k = 0; k < 3; k++)
        f.axis[k] = keys->vortex_axis[k];
    fx_normalize(f.axis);
    fx_keyed_color(&keys->color, e->when, f.first_color);
    fx_keyed_color(&keys->end_color, e->when, f.last_color);
    double glow = fx_keyed_number(&keys->glow, e->when);
    for (int c = 0; c < 3; c++) {
        f.first_color[c] = (float)sqrt(f.first_color[c] * glow);
        f.last_color[c] = (float)sqrt(f.last_color[c] * glow);
    }
    f.alpha = fx_keyed_number(&keys->alpha, e->when);
    return f;
}

/* Each particle is born again once in every `life`, at its own moment, as a new one. */
static bool find_particle(const fountain *f, uint32_t index, particle *p)
{
    const fx_particle_keys *keys = f->keys;
    double lives = f->e->when.time / keys->life;
    lives -= keys->burst ? keys->start / keys->life : (double)index / keys->count;
    double generation = keys->burst ? 0 : floor(lives), a[4], b[4], c[4];
    p->age = (lives - generation) * keys->life;
    fx_instant birth = {f->e->when.time - p->age, f->e->when.seed};
    uint32_t round = 3 * fx_round_number(generation);
    fx_dice(f->seed, index, round, a);
    p->life = keys->life * (1 - keys->variation * (a[3] + 1) / 2);
    if (p->age < 0 || p->age >= p->life ||
        (!keys->burst && (birth.time < keys->start || birth.time >= keys->stop)))
        return false;
    fx_dice(f->seed, index, round + 1, b);
    fx_dice(f->seed, index, round + 2, c);
    if ((c[3] + 1) / 2 >= fx_keyed_number(&keys->amount, birth))
        return false;
    fx_keyed_vector(&keys->source, birth, p->from);
    /* Takes a point in a cube to one in a ball. */
    double rounding = keys->spread * fx_max_real(fabs(b[0]), fx_max_real(fabs(b[1]), fabs(b[2]))) /
                      sqrt(fx_dot(b, b) + 1e-12);
    for (int k = 0; k < 3; k++) {
        p->from[k] += a[k] * keys->area[k] / 2;
        p->velocity[k] = keys->velocity[k] + b[k] * rounding;
        p->wander[k] = c[k];
    }
    p->size = 1 + keys->variation * b[3];
    p->shade = 1 - keys->variation * (c[2] + 1) / 2;
    p->phase = FX_PI * c[0] * 7;
    p->spin = keys->spin * c[1] * (FX_PI / 180);
    return true;
}

/* Rodrigues's formula, about the line through the attractor. */
static void swirl(const fountain *f, double angle, double point[3])
{
    double away[3], across[3], sine = fx_sin(angle), cosine = fx_cos(angle);
    for (int k = 0; k < 3; k++)
        away[k] = point[k] - f->keys->attractor[k];
    fx_cross(f->axis, away, across);
    double along = fx_dot(f->axis, away) * (1 - cosine);
    for (int k = 0; k < 3; k++)
        point[k] = f->keys->attractor[k] + away[k] * cosine + across[k] * sine + f->axis[k] * along;
}

static void position_at(const fountain *f, const particle *p, double age, double out[3])
{
    const fx_particle_keys *keys = f->keys;
    double share = age / p->life, pulled = keys->pull * share * share;
    double coasted = age / (1 + keys->drag * age), fallen = age * age / (2 + keys->drag * age);
    for (int k = 0; k < 3; k++) {
        out[k] = p->from[k] + p->velocity[k] * coasted + f->down[k] * fallen;
        if (keys->wander > 0) {
            double phase = p->phase + 5 * p->wander[(k + 1) % 3], pace = 1.5 + p->wander[k];
            out[k] += keys->wander * fx_sin(phase + pace * age) * age / (age + 0.3);
        }
        out[k] += pulled * (keys->attractor[k] - out[k]);
    }
    if (keys->vortex != 0)
        swirl(f, keys->vortex * (FX_PI / 180) * age * (1 + pulled) / (1 + keys->pull), out);
    fx_affine_point(&f->e->world, out, out);
}

static void dress(const fountain *f, const particle *p, fx_mote *mote)
{
    const fx_particle_keys *keys = f->keys;
    double share = p->age / p->life;
    double rising = share < keys->fade_in ? share / keys->fade_in : 1;
    double falling = 1 - share < keys->fade_out ? (1 - share) / keys->fade_out : 1;
    *mote = (fx_mote){.radius = (float)((keys->size + share * (keys->end_size - keys->size)) *
                                        p->size * f->e->scale / 2),
                      .turn = (float)(keys->spin != 0 ? p->phase + p->spin * p->age : 0),
                      .alpha = (float)(f->alpha * rising * falling)};
    for (int c = 0; c < 3; c++)
        mote->color[c] = (float)(p->shade * (f->first_color[c] +
                                             share * (f->last_color[c] - f->first_color[c])));
    position_at(f, p, p->age, mote->position);
    if (keys->stretch > 0) {
        double before[3];
        position_at(f, p, fx_max_real(p->age - keys->stretch, 0), before);
        for (int k = 0; k < 3; k++)
            mote->axis[k] = (float)((mote->position[k] - before[k]) / 2);
    }
}

/* Each link reaches from the point before its own to the point after. */
static void lay_trail(const fountain *f, const particle *p, const fx_mote *head, fx_mote *links)
{
    double points[FX_TRAIL_LINKS + 2][3],
        step = fx_min_real(f->keys->trail, p->age) / (FX_TRAIL_LINKS + 1);
    for (int i = 0; i < FX_TRAIL_LINKS + 2; i++)
        position_at(f, p, fx_max_real(p->age - i * step, 0), points[i]);
    for (int i = 0; i < FX_TRAIL_LINKS; i++) {
        float left = 1 - (float)i / FX_TRAIL_LINKS;
        links[i] = *head;
        links[i].radius *= 0.25f + 0.45f * left;
        links[i].alpha *= 0.8f * left;
        for (int k = 0; k < 3; k++) {
            links[i].position[k] = points[i + 1][k];
            links[i].axis[k] = (float)((points[i][k] - points[i + 2][k]) / 2);
        }
    }
}

int fx_emit_particles(const fx_particle_keys *keys, const fx_emission *e, fx_mote *heads,
                      fx_mote *links, int *link_count)
{
    const fountain f = make_fountain(keys, e);
    enum { FEW = 24 };
    const int step = keys->count > FEW && e->step > 1 ? e->step : 1;
    int count = 0;
    for (int i = 0; i < keys->count && f.alpha > 0; i += step) {
        particle p;
        if (!find_particle(&f, (uint32_t)i, &p))
            continue;
        dress(&f, &p, &heads[count]);
        if (step > 1) /* it stands for those that are left out */
            heads[count].alpha = (float)fx_min_real((double)heads[count].alpha * step, 1);
        if (keys->trail > 0)
            lay_trail(&f, &p, &heads[count], links + (size_t)count * FX_TRAIL_LINKS);
        count++;
    }
    *link_count = keys->trail > 0 ? count * FX_TRAIL_LINKS : 0;
    return count;
}
