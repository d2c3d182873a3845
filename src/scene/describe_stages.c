/* Quantises a material's effects for one draw. */
#include "scene/describe_effects.h"
#include "scene/describe_rays.h"
#include "scene/shape.h"

static const double AXES[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* The smallest grain of glitter. Each larger size is twice the last. */
#define GRAIN_METRES 0.001

/* A ripple's phase rises this much faster with height than along the wind. */
#define RIPPLE_CLIMB 2.0

typedef struct stage_maker {
    const fx_describer *d;
    const fx_optics *optics;
    const fx_surface *surface;
    const fx_effect_state *state;
    const fx_effects *effects;
    fx_stages *out;
} stage_maker;

/* How many repeats a mapping makes of one unit of v. */
static double repeats_of(const fx_uv_mapping *mapping)
{
    const float *row = mapping->transform[1];
    return fx_max_real(sqrt((double)row[0] * row[0] + (double)row[1] * row[1]), 1e-9);
}

static void describe_front(const stage_maker *m)
{
    const fx_effects *effects = m->effects;
    fx_front *front = &m->out->front;
    double band = fx_front_band(effects), per_unit = FX_FRONT_BAND / band;
    front->dissolves = m->state->dissolve > 0;
    front->creeps = effects->creeps && m->surface->finish.layer_count;
    front->noise_q15 = fx_to_q(effects->edge_roughness / band / 2, 15);
    front->edge = (int16_t)fx_round_within(effects->edge_width * per_unit, 1, FX_FRONT_BAND);
    for (int c = 0; c < 3; c++)
        front->color[c] = fx_exposed_color(m->d->look, effects->edge_color[c]);
    if (front->dissolves) {
        const fx_plane plane = fx_dissolve_plane(m->state);
        front->ahead = fx_make_ruler(m->optics, plane.normal, per_unit, plane.offset * per_unit);
    }
    const fx_uv_mapping *mapping = &m->surface->mappings[m->surface->finish.layers[0].uv_set];
    double repeats = repeats_of(mapping);
    front->creep_at_q16 = fx_round_within(
        (m->state->creep * repeats + mapping->transform[1][2]) * 65536, -(1 << 30), 1 << 30);
    front->per_creep_q8 = fx_round_within(per_unit / repeats / 256, 1, 1 << 22);
}

static void describe_coat(const stage_maker *m)
{
    const fx_effects *effects = m->effects;
    double amount = m->state->coat;
    fx_coat *coat = &m->out->coat;
    *coat = (fx_coat){
        .is_used = amount > 0,
        .vertex_channel = effects->coat_paint - FX_COAT_BY_RED,
        .level_q12 = fx_to_q(amount * (1 + effects->coat_softness), 12),
        .up_q14 = fx_to_q(effects->coat_up, 14),
        .patches_q13 = fx_to_q(effects->coat_patches * 4 * amount * (1 - amount), 13),
        .softness_q12 = fx_to_q(effects->coat_softness, 12),
        .roughness = (int16_t)(fx_round_within(effects->coat_roughness * FX_TEXEL_ONE, 0, 32767) -
                               FX_TEXEL_BIAS)};
    for (int c = 0; c < 3; c++)
        coat->color_q15[c] = fx_to_q(sqrt(effects->coat_color[c]), 15);
}

static void describe_rings(const stage_maker *m)
{
    const fx_effects *effects = m->effects;
    fx_rings *rings = &m->out->rings;
    double per_unit = FX_RING_REACH / effects->ring_radius;
    rings->tilt_q14 = fx_to_q(m->state->rings / 2, 14);
    rings->warp_q15 = fx_to_q(m->state->rings * 0.04, 15);
    rings->per_step_q15 = fx_round_within(0x1p31 / (effects->ring_length * per_unit), 0, INT32_MAX);
    rings->phase = fx_to_phase(m->state->time * effects->ring_speed / effects->ring_length);
    rings->log_length_q8 = fx_log_q8(effects->ring_length);
    for (int k = 0; k < 3; k++)
        rings->from_centre[k] =
            fx_make_ruler(m->optics, AXES[k], per_unit, -per_unit * effects->ring_centre[k]);
}

static void describe_sand(const stage_maker *m)
{
    const fx_effects *effects = m->effects;
    fx_stages *out = m->out;
    double way[3] = {effects->wind[0], 0, effects->wind[2]};
    fx_normalize(way);
    way[1] = RIPPLE_CLIMB;
    out->ripples.tilt_q14 = fx_to_q(effects->ripples / 2, 14);
    out->ripples.log_length_q8 = fx_log_q8(effects->ripple_length);
    if (out->ripples.tilt_q14)
        out->ripples.phase = fx_make_ruler(m->optics, way, 65536 / effects->ripple_length, 0);
    way[1] = 0.5;
    for (int k = 0; k < 3; k++)
        out->ripples.way_q15[k] = fx_to_q(way[k], 15);
    out->contrast_q15 = fx_to_q(effects->contrast, 15);
    out->sheen_q15 = fx_to_q(effects->sheen, 15);
    out->glitter_q15 = fx_to_q(effects->glitter, 15);
    out->log_grain_q8 = fx_log_q8(GRAIN_METRES / 2);
    /* Askew, so that no floor or wall lies between two layers of cubes. */
    static const double ASKEW[3][3] = {{0.8, 0.36, 0.48}, {-0.6, 0.48, 0.64}, {0, -0.8, 0.6}};
    for (int k = 0; k < 3 && out->glitter_q15; k++)
        out->grains[k] = fx_make_ruler(m->optics, ASKEW[k], 1 / GRAIN_METRES, 0);
}

static void describe_depths(const stage_maker *m)
{
    const fx_effects *effects = m->effects;
    const fx_finish *finish = &m->surface->finish;
    fx_stages *out = m->out;
    out->parallax_q15 =
        fx_to_q(fx_is_mapped(finish, FX_CHANNEL_HEIGHT) ? effects->parallax : 0, 15);
    out->detail_q14 =
        fx_to_q(fx_is_mapped(finish, FX_CHANNEL_DETAIL) ? effects->detail_strength : 0, 14);
    out->undertow_q15 = fx_to_q(effects->undertow, 15);
    for (int k = 0; k < 2; k++) {
        out->undertow_shift[k] = fx_to_phase(-m->state->scroll[k] / 2); /* it flows at half speed */
        out->room_grid[k] = (int16_t)effects->rooms[k];
        out->room_depth_q12[k] = fx_to_q(2 * effects->room_depth, 12);
    }
    bool has_rooms =
        fx_is_mapped(finish, FX_CHANNEL_LOOKUP) && fx_is_mapped(finish, FX_CHANNEL_EMISSION);
    out->per_room_q15 = fx_to_q(has_rooms ? 1 / effects->room_size : 0, 15);
    out->room_lod_q8 = fx_log_q8(effects->rooms[1] / effects->room_size / 1.5);
    out->room_clarity_q15 = fx_to_q(effects->room_clarity, 15);
    out->is_triplanar = effects->triplanar && finish->layer_count;
    double repeats = repeats_of(&m->surface->mappings[0]);
    out->log_repeat_q8 = fx_log_q8(1 / repeats);
    for (int k = 0; k < 3 && out->is_triplanar; k++)
        out->planar[k] = fx_make_ruler(m->optics, AXES[k], (k == 1 ? -65536 : 65536) * repeats, 0);
}

static void describe_shine(const stage_maker *m)
{
    fx_stages *out = m->out;
    /* At most 9 tenths of the chord are lost, or the highlight would have no ends. */
    double stretch = fabs(m->effects->brushed), lost = 0.9 * stretch * (2 - stretch);
    out->brushed_q15 = fx_to_q(m->effects->brushed < 0 ? -lost : lost, 15);
    for (int c = 0; c < 3; c++)
        out->rim[c] = fx_exposed_color(m->d->look, m->state->rim[c]);
    if (out->rim[0] | out->rim[1] | out->rim[2])
        out->rim_width_q14 = fx_to_q(m->effects->rim_width, 14);
    out->shapes_lamps = out->brushed_q15 || out->contrast_q15 || out->sheen_q15;
}

static fx_layer_route route_of(const fx_stages *stages, const fx_layer *layer)
{
    int first = layer->channels[0];
    if (stages->is_triplanar && layer->uv_set == 0)
        return FX_ROUTE_LOOKUP;
    bool shifts = stages->parallax_q15 && first != FX_CHANNEL_HEIGHT;
    return shifts || stages->warp_q15 || stages->rings.warp_q15 || stages->undertow_q15 ||
                   first == FX_CHANNEL_LOOKUP
               ? FX_ROUTE_WARPED
               : FX_ROUTE_DIRECT;
}

static void plan_layers(const stage_maker *m)
{
    const fx_surface *surface = m->surface;
    for (int l = 0; l < surface->finish.layer_count; l++) {
        const fx_layer *layer = &surface->finish.layers[l];
        const fx_level *top = layer->texture->levels;
        double ratio =
            repeats_of(&surface->mappings[layer->uv_set]) / repeats_of(surface->mappings);
        fx_layer_plan *plan = &m->out->plans[l];
        plan->route = route_of(m->out, layer);
        plan->per_warp_q15 = fx_round_within(ratio * 32768, 0, 1 << 30);
        plan->log_size_q8 = fx_log_q8(top->width > top->height ? top->width : top->height);
        for (int k = 0; k < 2; k++)
            plan->scroll_q24[k] =
                fx_round_within(fmod(m->state->scroll[k] * ratio, 2) * 0x1p24, -(1 << 25), 1 << 25);
    }
}

static void describe_material(const stage_maker *m, bool has_normals)
{
    fx_stages *out = m->out;
    out->warp_q15 = fx_to_q(m->effects->warp, 15);
    out->fade_q8 = fx_to_q(m->state->fade, 8);
    if (fx_cuts_holes(m->state))
        describe_front(m);
    if (m->state->rings > 0)
        describe_rings(m);
    if (has_normals) {
        describe_depths(m);
        describe_coat(m);
        describe_sand(m);
        describe_shine(m);
    }
    plan_layers(m);
    fx_plane planes[3];
    fx_noise_planes(m->effects->noise_size, m->state->time * m->effects->noise_speed, planes);
    for (int k = 0; k < 3; k++)
        out->noise[k] = fx_make_ruler(m->optics, planes[k].normal, 65536, planes[k].offset * 65536);
}

static void note_needs(fx_stages *s)
{
    s->needs_sight = s->parallax_q15 || s->undertow_q15 || s->per_room_q15 || s->is_triplanar ||
                     s->ripples.tilt_q14 || s->rings.tilt_q14;
    s->needs_footprints =
        s->is_triplanar || s->ripples.tilt_q14 || s->rings.tilt_q14 || s->glitter_q15;
    s->needs_upright = s->is_triplanar || (s->coat.is_used && s->coat.up_q14);
    s->needs_places = s->needs_sight || s->needs_footprints || s->warp_q15 || s->shapes_lamps ||
                      s->front.dissolves || s->front.creeps || s->coat.patches_q13 ||
                      s->rim_width_q14 || s->reflection.surroundings || s->sticker_count;
}

void fx_describe_stages(const fx_describer *d, const fx_placed_instance *placed, fx_draw *draw)
{
    const fx_instance *instance = placed->instance;
    const fx_surface *surface = instance->surface;
    const bool has_normals = draw->geometry->bases != NULL;
    if (instance->only_casts)
        return;
    fx_reflection reflection = {0};
    const fx_sticker *stickers = NULL;
    if (draw->shading == FX_SHADE_LIT)
        fx_describe_reflection(d, surface, &reflection);
    int sticker_count = has_normals ? fx_describe_stickers(d, instance, &stickers) : 0;
    bool has_any = surface->effects.fixed || reflection.surroundings || sticker_count;
    fx_stages *out = has_any ? FX_NEW(d->arena, fx_stages, 1) : NULL;
    if (!out)
        return;
    out->reflection = reflection, out->stickers = stickers, out->sticker_count = sticker_count;
    const fx_optics *optics = &d->optics;
    if (surface->effects.fixed) {
        describe_material(
            &(stage_maker){d, optics, surface, &surface->effects, surface->effects.fixed, out},
            has_normals);
        draw->sharpening_q8 += fx_to_q(surface->effects.fixed->sharpen, 8);
    }
    double pixel = 1 / (optics->focal * (optics->is_parallel ? 1 : fx_optics_steps(optics)));
    out->log_pixel_q8 = fx_round_within(256 * fx_log2(fx_max_real(pixel, 1e-200)), -65536, 65536);
    note_needs(out);
    draw->stages = out;
}

void fx_orient_stages(const fx_describer *d, const fx_placed_instance *placed, fx_draw *draw)
{
    const fx_affine *to_view = &d->optics.to_view;
    const fx_affine to_shown = draw->shading == FX_SHADE_NORMAL ? FX_IDENTITY : *to_view;
    fx_affine own_to_world = placed->instance->world;
    if (draw->posed_bases)
        fx_affine_invert(&to_shown, &own_to_world);
    const fx_affine own_to_view = fx_affine_mul(to_view, &own_to_world);
    draw->stages->view_to_own = fx_make_rotation(&own_to_view, true, 1);
    draw->stages->own_to_world = fx_make_rotation(&own_to_world, false, 1);
    draw->stages->world_to_shown = fx_make_rotation(&to_shown, false, 1);
}
