/* Quantises the moves that effects make to vertices. */
#include "scene/describe_effects.h"
#include "scene/shape.h"

/* Gusts travel with the wind. Leaves flutter sideways, faster and out of step. */
#define GUST_METRES 9.0
#define FLUTTER_METRES 0.8
#define FLUTTER_RATE 2.7
#define FLUTTER_SHARE 0.3

typedef struct clip_space {
    const fx_optics *optics;
    const double *scales;
} clip_space;

static fx_clip_ruler make_ruler(clip_space space, const double way[3], double per_unit,
                                double offset)
{
    const fx_plane in_world = {
        {way[0] * per_unit, way[1] * per_unit, way[2] * per_unit}, offset, 0};
    fx_affine to_world = FX_IDENTITY;
    fx_affine_invert(&space.optics->to_view, &to_world);
    const fx_plane plane = fx_plane_pulled_back(&in_world, &to_world);
    double at = plane.offset + plane.normal[2] * space.optics->depth_origin;
    fx_clip_ruler ruler = {.at = (uint32_t)(int64_t)fx_clamp_real(at, -0x1p60, 0x1p60)};
    for (int k = 0; k < 3; k++)
        ruler.slope[k] =
            fx_round_within(plane.normal[k] / space.scales[k] * 0x1p32, -INT32_MAX, INT32_MAX);
    return ruler;
}

static void make_move(clip_space space, const double way[3], double length, int32_t out[3])
{
    double in_view[3];
    fx_affine_vector(&space.optics->to_view, way, in_view);
    for (int k = 0; k < 3; k++)
        out[k] = fx_round_within(in_view[k] * length * space.scales[k], -INT32_MAX, INT32_MAX);
}

/* A cut-out and the outline that casts for it have different vertices, so any curve would part them
 * and the one would shade the other. They lean as a whole, with the wind at their centre. */
static void stiffen(const fx_box *rest, const double way[3], double per_unit, fx_clip_ruler *phase,
                    double turns)
{
    for (int k = 0; k < 3; k++)
        turns += way[k] * per_unit * (rest->min[k] + rest->max[k]) / 2;
    *phase = (fx_clip_ruler){.at = fx_to_phase(turns)};
}

static void describe_sway(clip_space space, const fx_effect_state *state, const fx_box *rest,
                          fx_bend *bend)
{
    const fx_effects *effects = state->fixed;
    double wind[3] = {effects->wind[0], effects->wind[1], effects->wind[2]};
    fx_normalize(wind);
    const double aside[3] = {-wind[2], 0.4, wind[0]}, askew[3] = {0.6, 0.55, -0.58};
    double tall = fx_max_real(rest->max[1] - rest->min[1], 1e-6);
    double per_height = (effects->sway_from ? -32768 : 32768) / tall;
    double turns = state->time / effects->sway_seconds;
    bend->sways = true;
    bend->height_q15 = make_ruler(space, (const double[]){0, 1, 0}, per_height,
                                  -per_height * (effects->sway_from ? rest->max[1] : rest->min[1]));
    bend->phase[0] = make_ruler(space, wind, -65536 / GUST_METRES, fx_to_phase(turns));
    bend->phase[1] =
        make_ruler(space, askew, 65536 / FLUTTER_METRES, fx_to_phase(FLUTTER_RATE * turns));
    if (!bend->curves) {
        stiffen(rest, wind, -1 / GUST_METRES, &bend->phase[0], turns);
        stiffen(rest, askew, 1 / FLUTTER_METRES, &bend->phase[1], FLUTTER_RATE * turns);
    }
    make_move(space, wind, 4 * state->sway * (1 - FLUTTER_SHARE), bend->push[0]);
    make_move(space, aside, 4 * state->sway * FLUTTER_SHARE / 1.08, bend->push[1]);
}

fx_plane fx_dissolve_plane(const fx_effect_state *state)
{
    const fx_effects *effects = state->fixed;
    fx_plane plane = {0};
    for (int k = 0; k < 3; k++)
        plane.normal[k] = effects->dissolve_to[k] - effects->dissolve_from[k];
    double length = fx_normalize(plane.normal), band = fx_front_band(effects);
    plane.offset = band - state->dissolve * (length + band + effects->edge_roughness) -
                   fx_dot(plane.normal, effects->dissolve_from);
    return plane;
}

/* The lid lies behind the deepest holes, so that nothing that is gone leaves a shadow. */
static void describe_press(clip_space space, const fx_effect_state *state, const fx_box *bounds,
                           fx_bend *bend)
{
    fx_plane lid = fx_dissolve_plane(state);
    lid.offset -= state->fixed->edge_roughness / 2;
    double deepest = -fx_plane_extreme(&lid, bounds, -1);
    if (!(deepest > 1e-6))
        return;
    bend->gone_q15 = make_ruler(space, lid.normal, -32767 / deepest, -32767 / deepest * lid.offset);
    make_move(space, lid.normal, 2 * deepest, bend->press);
}

void fx_describe_bend(const fx_describer *d, const fx_placed_instance *placed,
                      const double scales[3], fx_draw *draw)
{
    const fx_instance *instance = placed->instance;
    const fx_effect_state *state = &instance->surface->effects;
    bool is_pressed = instance->only_casts && state->dissolve > 0;
    fx_bend *bend = state->sway > 0 || is_pressed ? FX_NEW(d->arena, fx_bend, 1) : NULL;
    if (!bend)
        return;
    const clip_space space = {&d->optics, scales};
    fx_instance whole = *instance;
    whole.shape = instance->only_casts ? instance->only_casts : instance->shape;
    fx_box bounds = fx_instance_bounds(&whole);
    if (is_pressed)
        describe_press(space, state, &bounds, bend);
    bounds.min[1] += state->sway, bounds.max[1] -= state->sway;
    bend->curves = !whole.shape->outline || instance->casts_no_shadow;
    if (state->sway > 0)
        describe_sway(space, state, &bounds, bend);
    draw->bend = bend;
}
