/* Quantises the look of water, from above and from within. */
#include "scene/describe_water.h"

#include "base/fixed.h"

#define SHORE_DEPTH 0.012   /* of the clarity: the water fades in over this */
#define FLOW_SECONDS 1.6    /* that a layer is carried before it jumps back */
#define DISTORTION 0.14     /* the angle by which a slope of 1 shifts what is seen */
#define CAUSTIC_TILE 1.1    /* of the map's */
#define LEAST_SUN_RISE 0.66 /* refraction makes any sun's rays at least this steep */

typedef struct viewing {
    const fx_describer *d;
    const fx_water *water;
    fx_sight sight;
    double eye_height; /* above the water, or below it */
    double per_z;      /* short z in a unit of the world's length */
} viewing;

/* ---- Light */

static double brightest(const float color[3])
{
    return fx_max_real(color[0], fx_max_real(color[1], color[2]));
}

/* How much of a light falls on the water, about. A lamp is taken to light a pool round itself. */
static double share_on_water(const fx_water *water, const fx_placed_light *placed)
{
    double strength = placed->light.intensity / FX_PI;
    if (placed->light.kind == FX_LIGHT_DIRECTIONAL)
        return placed->direction[1] < 0 ? strength * (0.25 - 0.75 * placed->direction[1]) : 0;
    double gap[3], area = 1;
    for (int k = 0; k < 3; k++) {
        const double *at = placed->position;
        gap[k] = at[k] - fx_clamp_real(at[k], water->bounds.min[k], water->bounds.max[k]);
        area *= k == 1 ? 1 : water->bounds.max[k] - water->bounds.min[k];
    }
    double range = placed->light.range, squared = fx_dot(gap, gap);
    double within = range > 0 ? fx_max_real(1 - squared / (range * range), 0) : 1;
    return strength * within / (squared + area / 4 + 1e-30);
}

/* Returns the brightest sun, or NULL. */
static const fx_placed_light *sum_light(const viewing *v, double light[3])
{
    const fx_snapshot *snapshot = v->d->snapshot;
    const fx_placed_light *sun = NULL;
    double most = 0;
    for (int c = 0; c < 3; c++)
        light[c] = v->d->look->ambient[c];
    for (const fx_placed_light *l = snapshot->lights;
         l && l < snapshot->lights + snapshot->light_count; l++) {
        double share = share_on_water(v->water, l);
        for (int c = 0; c < 3; c++)
            light[c] += share * l->light.color[c];
        if (l->light.kind == FX_LIGHT_DIRECTIONAL && share * brightest(l->light.color) > most)
            sun = l, most = share * brightest(l->light.color);
    }
    return sun;
}

static fx_locale locale_at(const fx_water *water, double x, double z, double across, double along)
{
    const double from_origin[2] = {x, z}, unit[2] = {across, along}, period = water->swell.period;
    fx_locale locale;
    for (int k = 0; k < 2; k++) {
        locale.centre_q24[k] =
            fx_round_within(from_origin[k] / period * 0x1p24, -INT32_MAX, INT32_MAX);
        locale.gain[k] = fx_round_within(0x1p23 * period / unit[k], 1, INT32_MAX);
    }
    return locale;
}

/* Returns how bright it is, which is 0 for a light that makes none. */
static double describe_glint(const viewing *v, const fx_placed_light *placed, fx_glint *glint)
{
    const fx_water *water = v->water;
    const fx_light *light = &placed->light;
    double strength = light->intensity / FX_PI * water->glint;
    double height = placed->position[1] - water->origin[1];
    *glint = (fx_glint){.is_sun = light->kind == FX_LIGHT_DIRECTIONAL,
                        .least_height = FX_FARTHEST_HEIGHT - 64};
    if (glint->is_sun) {
        for (int k = 0; k < 3; k++)
            glint->toward[k] = fx_short(-placed->direction[k] * FX_UNIT_Q15);
        strength *= placed->direction[1] < 0 ? 4 : 0;
    } else {
        double reach = light->range > 0 ? 2 * light->range : water->swell.period / 2;
        if (height <= 0 || height >= reach || light->kind == FX_LIGHT_SPOT ||
            share_on_water(water, placed) <= 0)
            return 0;
        glint->toward[1] = fx_short(height / reach * 16384);
        glint->locale = locale_at(water, placed->position[0] - water->origin[0],
                                  placed->position[2] - water->origin[2], reach, reach);
        glint->least_height = fx_short(
            fx_min_real(0.7 * height / water->clarity * FX_CLARITY_STEPS, glint->least_height));
        strength /= height * height + reach * reach / 100;
    }
    for (int c = 0; c < 3; c++)
        glint->color[c] = fx_exposed_color(v->d->look, strength * light->color[c]);
    return strength * brightest(light->color);
}

static void choose_glints(const viewing *v, fx_water_finish *out)
{
    double strengths[FX_MAX_GLINTS + 1] = {0};
    fx_glint glints[FX_MAX_GLINTS + 1];
    for (int i = 0; i < v->d->snapshot->light_count; i++) {
        fx_glint glint;
        double strength = describe_glint(v, &v->d->snapshot->lights[i], &glint);
        if (!(strength * v->d->look->exposure > 0.02))
            continue;
        int at = out->glint_count;
        for (; at > 0 && strengths[at - 1] < strength; at--)
            strengths[at] = strengths[at - 1], glints[at] = glints[at - 1];
        strengths[at] = strength, glints[at] = glint;
        out->glint_count = fx_min(out->glint_count + 1, FX_MAX_GLINTS);
    }
    for (int g = 0; g < out->glint_count; g++)
        out->glints[g] = glints[g];
}

/* ---- Maps */

/* How far off a level surface is where a pixel covers this much of it. Along the view a pixel
 * covers more than across it, and a little of that is let through, for sharpness. */
static double distance_where(const viewing *v, double footprint)
{
    const fx_optics *optics = &v->d->optics;
    double across = footprint * optics->focal;
    if (optics->is_parallel)
        return across > v->sight.scale ? DBL_MAX : 0;
    return fx_min_real(across, sqrt(2 * across * v->eye_height));
}

static void describe_layer(const viewing *v, int index, double tile, fx_map_layer *layer)
{
    /* The second is turned, and larger, so that the two never line up. */
    static const double axes[2][2] = {{1, 0}, {0.52, 0.39}};
    const fx_water *water = v->water;
    double repeats = fx_clamp_real(water->swell.period / tile, 2, 400);
    int a = fx_round_within(axes[index][0] * repeats, 1, 400),
        b = fx_round_within(axes[index][1] * repeats, 0, 400);
    const int turn[2][2] = {{a, b}, {-b, a}};
    const double length = sqrt(a * a + b * b), per_length = 1 / water->swell.period;
    double age = water->time / FLOW_SECONDS + index / 2.0, cycle = floor(age);
    age -= cycle + 0.5;
    double share = water->flow_map ? 1 - 2 * fabs(age) : 0.5;
    /* Two patterns that have nothing in common add up as their squares do. */
    share /= sqrt(share * share + (1 - share) * (1 - share));
    layer->share_q15 = fx_short(share * 32767);
    const double drift[2] = {index ? -0.6 * water->drift[1] : water->drift[0],
                             index ? 0.6 * water->drift[0] : water->drift[1]};
    for (int k = 0; k < 2; k++) {
        double moved = (turn[k][0] * drift[0] + turn[k][1] * drift[1]) * per_length * water->time;
        layer->offset_q16[k] = fx_turns_q16(water->flow_map ? cycle * (k ? 0.382 : 0.245) : -moved);
        for (int j = 0; j < 2; j++) {
            layer->turn[k][j] = (int16_t)turn[k][j];
            layer->carried[k][j] =
                fx_short(turn[k][j] * per_length * water->drift[0] * age * FLOW_SECONDS * 16384);
            layer->to_slope_q15[k][j] =
                fx_short(turn[j][k] / length * share * water->roughness * 32767);
        }
    }
    double texel = water->swell.period / (length * FX_WATER_MAP);
    for (int l = 0; l < FX_WATER_MAP_LEVELS - 1; l++)
        layer->level_ends[l] = fx_short(distance_where(v, ldexp(texel, l)) * v->per_z);
}

/* `slant` is how far along x and z a place moves for each unit of depth. */
static void describe_sight(viewing *v, double tile, const double slant[2], fx_water_sight *out)
{
    const fx_water *water = v->water;
    double z_unit = v->sight.z_unit * v->sight.scale;
    double farthest =
        distance_where(v, fx_max_real(tile, water->swell.period / FX_WAVES_IN_PERIOD) / 4);
    frexp(fx_clamp_real(farthest / z_unit, 1, 0x1p30) / 32000, &out->z_shift);
    out->z_shift = fx_max(out->z_shift, 0);
    v->per_z = 1 / ldexp(z_unit, out->z_shift);
    for (size_t k = 0; k < 2; k++) {
        double per_length = 0x1p24 / water->swell.period;
        fx_plane axis = {{0, -slant[k] * per_length, 0}, 0, 0};
        axis.normal[2 * k] = per_length;
        axis.offset = -fx_dot(axis.normal, water->origin);
        fx_describe_gauge(&v->sight, &axis, true, &out->place_q24[k]);
    }
    fx_plane level = fx_water_level(water, 1);
    fx_describe_gauge(&v->sight, &level, false, &out->height);
    out->map = water->map;
    for (int l = 0; l < 2; l++)
        describe_layer(v, l, tile, &out->layers[l]);
}

static fx_ripple describe_ripple(const fx_water *water, const fx_real_ripple *ripple)
{
    double rings = fx_clamp_real(ripple->reach / ripple->spacing, 1, 100);
    return (fx_ripple){
        .locale = locale_at(water, ripple->centre[0] - water->origin[0],
                            ripple->centre[2] - water->origin[2], ripple->reach, ripple->reach),
        .rings_q4 = (uint16_t)fx_round_within(rings * 16, 16, 1600),
        .phase_q16 = fx_turns_q16(-ripple->travelled / ripple->reach * rings),
        .strength_q15 = fx_short(fx_min_real(ripple->strength / 2, 1) * 32767),
        .front_q15 = fx_short(ripple->travelled / ripple->reach * 32767),
        .narrowness = (int16_t)(ripple->is_splash ? fx_round_within(rings / 2, 2, 50) : 0),
    };
}

/* A slope to the side shifts the picture sideways, and one along the view shifts it up or down. */
static void describe_distortion(const viewing *v, int shrink, fx_water_finish *out)
{
    const fx_optics *optics = &v->d->optics;
    const double(*m)[4] = optics->to_view.m;
    double focal = optics->focal * (optics->is_parallel ? v->water->clarity : 1);
    double gain = ldexp(DISTORTION * focal * 64, -shrink), side[3] = {m[0][0], 0, m[0][2]};
    fx_normalize(side);
    out->to_screen[0][0] = out->to_screen[1][1] = fx_short(gain * side[0]);
    out->to_screen[0][1] = fx_short(gain * side[2]);
    out->to_screen[1][0] = fx_short(-gain * side[2]);
    out->is_upside_down = m[1][1] > 0;
}

static void set_depth(double steps, int16_t *depth, uint16_t *per_depth)
{
    *depth = (int16_t)fx_round_within(steps, 1, FX_CLARITY_STEPS);
    *per_depth = (uint16_t)(32767 / *depth);
}

fx_water_finish *fx_describe_water(const fx_describer *d, const fx_water *water,
                                   const fx_swell *swell, int shrink)
{
    fx_water_finish *out = FX_NEW(d->arena, fx_water_finish, 1);
    if (!out)
        return NULL;
    viewing v = {.d = d, .water = water, .sight = fx_describe_rays(d, &out->rays)};
    v.eye_height = fx_max_real(fabs(d->optics.eye[1] - water->origin[1]), water->tile / 8);
    describe_sight(&v, water->tile, (const double[]){0, 0}, &out->sight);
    describe_distortion(&v, shrink, out);
    choose_glints(&v, out);
    double calm = distance_where(&v, water->swell.period / FX_WAVES_IN_PERIOD / 4) * v.per_z;
    out->calm_z = (int16_t)fx_round_within(calm, 256, 32767);
    out->per_calm_z_q8 = (uint16_t)(32767 * 256 / out->calm_z);
    out->swell = swell;
    out->flow_map = water->flow_map;
    if (water->flow_map)
        out->flow_locale = locale_at(water, water->flow_centre[0], water->flow_centre[1],
                                     water->flow_reach[0], water->flow_reach[1]);
    for (; out->ripple_count < water->ripple_count; out->ripple_count++)
        out->ripples[out->ripple_count] =
            describe_ripple(water, &water->ripples[out->ripple_count]);
    out->least_reflection_q16 = (uint16_t)fx_round_within(water->reflection * 65535, 0, 65535);
    set_depth(SHORE_DEPTH * FX_CLARITY_STEPS, &out->shore_depth, &out->per_shore_depth);
    set_depth(water->foam_depth / water->clarity * FX_CLARITY_STEPS, &out->foam_depth,
              &out->per_foam_depth);
    out->wave_height = fx_short(water->swell.height / water->clarity * FX_CLARITY_STEPS);
    out->foam_q15 = fx_short(water->foam * 32767);
    double light[3];
    sum_light(&v, light);
    for (int c = 0; c < 3; c++) {
        out->deep_color[c] = fx_exposed_color(d->look, water->color[c] * light[c]);
        out->sky_color[c] = fx_exposed_color(d->look, water->sky[c] * light[c]);
        out->foam_color[c] = fx_exposed_color(d->look, 0.8 * light[c]);
    }
    return out;
}

/* The channels that the water's colour lacks are the ones that it takes first. */
static double density_of(const fx_water *water, int c)
{
    double share = water->color[c] / fx_max_real(brightest(water->color), 1e-9);
    return (2.2 - 1.6 * sqrt(share)) / water->clarity;
}

fx_immersion *fx_describe_immersion(const fx_describer *d, const fx_water *water,
                                    fx_viewpoint *view)
{
    viewing v = {.d = d, .water = water, .eye_height = DBL_MAX / 1e30};
    fx_air *air = fx_describe_air(d, view, &v.sight);
    fx_immersion *out = FX_NEW(d->arena, fx_immersion, 1);
    if (!air || !out)
        return NULL;
    double light[3], density[3], slant[2] = {0.3, 0.2};
    const fx_placed_light *sun = sum_light(&v, light);
    for (size_t k = 0; sun && k < 2; k++)
        slant[k] = -0.75 * sun->direction[2 * k] / fx_max_real(-sun->direction[1], LEAST_SUN_RISE);
    fx_water still = *water; /* caustics drift at their own pace, whatever the flow */
    still.flow_map = NULL;
    still.drift[0] = 0.09 * water->tile, still.drift[1] = 0.05 * water->tile;
    v.water = &still;
    describe_sight(&v, CAUSTIC_TILE * water->tile, slant, &out->sight);
    fx_fog fog = {0};
    for (int c = 0; c < 3; c++) {
        density[c] = density_of(water, c);
        fog.color[c] = (float)(water->color[c] * light[c]);
        out->dimming_q16[c] = (uint16_t)fx_round_within(
            65535 * (1 - fx_exp2(-0.9 * density[c] * water->clarity)), 0, 65535);
    }
    fx_haze *haze = fx_describe_haze(d, &v.sight, &fog, density);
    if (!haze)
        return NULL;
    haze->log_sky_q12 = 64 << 12; /* there is no end to it */
    out->haze = haze;
    out->caustics_q15 = fx_short(water->caustics * 32767);
    air->immersion = out;
    return out;
}
