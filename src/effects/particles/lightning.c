/* A bolt is a line whose midpoints are pushed aside again and again, with shorter ones that fork
 * from it. One strike fades as the next grows, so the light is steady and does not strobe. */
#include "effects/particles/particles.h"

#include <string.h>

typedef struct strike {
    const fx_bolt_keys *keys;
    const fx_emission *e;
    uint32_t seed, number, draws;
    fx_mote look, *next;
} strike;

static void roll(strike *s, double out[4])
{
    fx_dice(s->seed, s->draws++, s->number, out);
}

/* The ends are set, and `count` is a power of two. */
static void jag(strike *s, double (*points)[3], int count)
{
    double way[3], dice[4];
    for (int k = 0; k < 3; k++)
        way[k] = points[count][k] - points[0][k];
    double reach = fx_normalize(way) * s->keys->jag;
    for (int step = count / 2; step; step /= 2) {
        for (int i = step; i < count; i += 2 * step) {
            roll(s, dice);
            double along = fx_dot(dice, way);
            for (int k = 0; k < 3; k++)
                points[i][k] = (points[i - step][k] + points[i + step][k]) / 2 +
                               (dice[k] - along * way[k]) * reach;
        }
        reach *= 0.58;
    }
}

static void add_rods(strike *s, double (*points)[3], int count, float first_share, float last_share)
{
    for (int i = 0; i < count; i++) {
        float share = first_share + (last_share - first_share) * (float)i / (float)count;
        fx_mote *rod = s->next++;
        *rod = s->look;
        rod->radius *= 0.4f + 0.6f * share;
        rod->alpha *= share;
        double axis[3];
        for (int k = 0; k < 3; k++) {
            rod->position[k] = (points[i][k] + points[i + 1][k]) / 2;
            axis[k] = (points[i + 1][k] - points[i][k]) / 2;
        }
        fx_affine_point(&s->e->world, rod->position, rod->position);
        fx_affine_vector(&s->e->world, axis, axis);
        for (int k = 0; k < 3; k++)
            rod->axis[k] = (float)axis[k];
    }
}

static void add_strike(strike *s)
{
    double trunk[FX_BOLT_RODS + 1][3], branch[FX_BRANCH_RODS + 1][3], dice[4], way[3];
    fx_keyed_vector(&s->keys->from, s->e->when, trunk[0]);
    fx_keyed_vector(&s->keys->to, s->e->when, trunk[FX_BOLT_RODS]);
    roll(s, dice);
    for (int k = 0; k < 3; k++) {
        trunk[FX_BOLT_RODS][k] += dice[k] * s->keys->wander;
        way[k] = trunk[FX_BOLT_RODS][k] - trunk[0][k];
    }
    double length = sqrt(fx_dot(way, way));
    jag(s, trunk, FX_BOLT_RODS);
    add_rods(s, trunk, FX_BOLT_RODS, 1, 0.8f);
    for (int b = 0; b < s->keys->branches; b++) {
        roll(s, dice);
        memcpy(branch[0], trunk[(int)((0.45 + 0.35 * dice[3]) * FX_BOLT_RODS)], sizeof branch[0]);
        for (int k = 0; k < 3; k++)
            branch[FX_BRANCH_RODS][k] = branch[0][k] + 0.2 * way[k] + 0.18 * length * dice[k];
        jag(s, branch, FX_BRANCH_RODS);
        add_rods(s, branch, FX_BRANCH_RODS, 0.6f, 0);
    }
}

int fx_emit_bolt(const fx_bolt_keys *keys, const fx_emission *e, fx_mote *rods)
{
    strike s = {.keys = keys, .e = e, .seed = fx_mix_seed(e->when.seed, 0), .next = rods};
    double alpha = fx_keyed_number(&keys->alpha, e->when),
           glow = fx_keyed_number(&keys->glow, e->when);
    fx_keyed_color(&keys->color, e->when, s.look.color);
    for (int c = 0; c < 3; c++)
        s.look.color[c] = (float)sqrt(s.look.color[c] * glow);
    s.look.radius = (float)(keys->width * e->scale / 2);
    double strikes = e->when.time * keys->rate, latest = floor(strikes);
    double grown = keys->rate > 0 ? fx_min_real(2.5 * (strikes - latest), 1) : 1;
    for (int age = 0; age < 2; age++) {
        s.look.alpha = (float)(alpha * (age ? 1 - grown : grown));
        s.number = fx_round_number(latest - age), s.draws = 0;
        if (s.look.alpha > 0)
            add_strike(&s);
    }
    return (int)(s.next - rods);
}
