/* Quantises the lights. Exposure is folded in first, so that a lamp of any power keeps its bits. */
#include "scene/describe_effects.h"

/* Leaves room for an albedo factor that is a little over 1. */
#define BRIGHTEST_COLOR 65000

static int64_t to_steps(double steps)
{
    return (int64_t)fx_clamp_real(steps, -0x1p59, 0x1p59);
}

static void describe_cone(const fx_light *light, fx_lamp *lamp)
{
    double edge = 1 - fx_cos(light->outer_angle);
    double width = fx_max_real(0.001, fx_cos(light->inner_angle) - fx_cos(light->outer_angle));
    for (; 4 * fx_max_real(edge, width) < 1; lamp->cone_shift++)
        edge *= 4, width *= 4;
    lamp->cone_edge_q15 = (uint16_t)fx_round_within(edge * 32768, 0, 32767);
    lamp->cone_width_q15 = (uint16_t)fx_round_within(width * 32768, 1, 32767);
    double angle = fx_min_real(light->outer_angle + 0.02, FX_PI / 2);
    lamp->cone_cosine_q15 = (int16_t)fx_round_within(fx_cos(angle) * 32767, 0, 32767);
    lamp->cone_sine_q15 = (int16_t)fx_round_within(fx_sin(angle) * 32767, 0, 32767);
}

/* Returns false for a light that cannot reach the picture. */
static bool describe_lamp(const fx_describer *d, const fx_placed_light *placed, fx_lamp *lamp)
{
    const fx_light *light = &placed->light;
    const fx_optics *optics = &d->optics;
    double brightest = fx_max_real(light->color[0], fx_max_real(light->color[1], light->color[2]));
    double strength = brightest * light->intensity / FX_PI * (65536.0 / BRIGHTEST_COLOR);
    if (!(strength * d->look->exposure > 0))
        return false;
    *lamp = (fx_lamp){.is_sun = light->kind == FX_LIGHT_DIRECTIONAL,
                      .is_spot = light->kind == FX_LIGHT_SPOT,
                      .source = (int)(placed - d->snapshot->lights),
                      .strength_q16 = fx_exposed_q16(d->look, strength)};
    double position[3], direction[3], steps = fx_optics_steps(optics);
    fx_affine_point(&optics->to_view, placed->position, position);
    fx_affine_vector(&optics->to_view, placed->direction, direction);
    if (optics->stretch > 1.001)
        fx_normalize(direction);
    fx_box reach;
    for (int k = 0; k < 3; k++) {
        lamp->color_q16[k] =
            (uint16_t)fx_round_within(light->color[k] / brightest * BRIGHTEST_COLOR, 0, 65535);
        lamp->toward_q15[k] =
            (int16_t)fx_round_within(-direction[k] * FX_UNIT_Q15, -FX_UNIT_Q15, FX_UNIT_Q15);
        lamp->position[k] = to_steps((position[k] - (k == 2 ? optics->depth_origin : 0)) * steps);
        reach.min[k] = position[k] - light->range, reach.max[k] = position[k] + light->range;
    }
    lamp->unit_distance = to_steps(sqrt(strength * d->look->exposure) * steps);
    lamp->range = light->range > 0 ? to_steps(light->range * steps + 1) : 0;
    if (lamp->is_spot)
        describe_cone(light, lamp);
    if (lamp->is_spot && placed->pattern)
        lamp->slide = fx_describe_slide(d, placed);
    return lamp->is_sun || !lamp->range || fx_optics_may_see(optics, &reach, &FX_IDENTITY);
}

bool fx_describe_light(const fx_describer *d, fx_viewpoint *view)
{
    for (int c = 0; c < 3; c++)
        view->ambient_q16[c] = fx_exposed_q16(d->look, d->look->ambient[c]);
    fx_lamp *lamps = FX_NEW_RAW(d->arena, fx_lamp, d->snapshot->light_count);
    for (int i = 0; lamps && i < d->snapshot->light_count; i++)
        view->lamp_count += describe_lamp(d, &d->snapshot->lights[i], &lamps[view->lamp_count]);
    for (int i = 0; i < view->lamp_count; i++)
        view->has_local_lamps |= !lamps[i].is_sun;
    view->lamps = lamps;
    return lamps;
}
