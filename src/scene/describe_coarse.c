/* Describes a view for the coarse stages, once it has been described for the full ones. */
#include "raster/coarse.h"
#include "raster/water.h"
#include "raster/words.h"
#include "scene/describe_effects.h"
#include "scene/describe_rays.h"
#include "scene/describe_water.h"
#include "scene/shape.h"

/* With more triangles in a view, many are smaller than a pixel, and specks are the cheaper way. */
#define MOST_TRIANGLES_ONE_BY_ONE 20000
#define DENSE_PIXELS                                                                               \
    3.0 /* of its bounds, for each triangle of a draw that then keeps its specks                   \
         */

#define WHITE_ROW (8 * FX_COARSE_LAYERS)
#define LEAST_TIGHT_POWER 20
#define MAPPED_TILT 0.3 /* about the most that a normal map turns a normal */

typedef struct coarsener {
    const fx_describer *d;
    const fx_viewpoint *view;
    fx_sight sight;
    double per_step; /* places in one step of view space */
} coarsener;

/* ---- Lamps */

/* The pixels that a ball may cover, along one axis. */
static void narrow_to_ball(const fx_optics *optics, int axis, const double centre[3], double radius,
                           int *first, int *end)
{
    const double near = centre[2] - radius, far = centre[2] + radius;
    for (int way = -1; way <= 1; way += 2) {
        const double edge = centre[axis] + way * radius;
        const double z = optics->is_parallel ? 1 : edge * way > 0 ? near : far;
        if (z <= 0)
            continue;
        const int pixel =
            fx_round_within(optics->centre[axis] + optics->focal * edge / z, -99999, 99999);
        *first = way < 0 ? fx_max(*first, pixel - FX_TILE / 2) : *first;
        *end = way > 0 ? fx_min(*end, pixel + FX_TILE / 2) : *end;
    }
}

static void describe_lamp(const coarsener *c, const fx_lamp *lamp, fx_coarse_lamp *out)
{
    const uint16_t *color = lamp->color_q16;
    *out = (fx_coarse_lamp){.lamp = lamp,
                            .pixels = c->view->scissor,
                            .color_q11 = {color[0] >> 5, color[1] >> 5, color[2] >> 5},
                            .luminance_q11 = (color[0] + 2 * color[1] + color[2]) >> 7};
    const double origin = c->d->optics.depth_origin / c->sight.z_unit;
    double place[3], way[3], largest = 0;
    for (int k = 0; k < 3; k++) {
        place[k] = (double)lamp->position[k] * c->per_step + (k == 2 ? origin : 0);
        way[k] = lamp->is_sun ? lamp->toward_q15[k] : place[k];
        largest = fx_max_real(largest, fabs(place[k]));
    }
    const double unit = (double)lamp->unit_distance * c->per_step,
                 range = (double)lamp->range * c->per_step;
    if (lamp->is_sun || largest > FX_FARTHEST_PLACE) {
        out->shift = FX_IS_DISTANT;
        const double distance = fx_normalize(way), share = range > 0 ? distance / range : 0;
        const double strength = lamp->is_sun ? lamp->strength_q16
                                             : 65536 * unit * unit / (distance * distance) *
                                                   (1 - share * share * share * share);
        out->strength_q14 = fx_round_within(strength / 4, 0, 61 << 14);
        for (int k = 0; k < 3; k++)
            out->place[k] = fx_to_q(way[k], 14);
        return;
    }
    for (int k = 0; k < 3; k++) {
        out->place[k] = fx_round_within(place[k], -FX_FARTHEST_PLACE, FX_FARTHEST_PLACE);
        place[k] *= c->sight.z_unit;
    }
    out->unit_distance = fx_round_within(unit, 0, INT32_MAX);
    out->shift = FX_HAS_NO_RANGE, out->squared_range = UINT32_MAX;
    if (!(range > 0 && range < 4.0 * FX_FARTHEST_PLACE))
        return;
    out->shift = fx_max(fx_bit_length((uint32_t)range | 1) - 14, 0);
    const double shifted = range / (1 << out->shift),
                 squared = fx_max_real(shifted * shifted, 8192);
    out->squared_range = (uint32_t)squared;
    out->per_squared_range = (uint32_t)(0x1p43 / squared);
    narrow_to_ball(&c->d->optics, 0, place, range * c->sight.z_unit, &out->pixels.left,
                   &out->pixels.right);
    narrow_to_ball(&c->d->optics, 1, place, range * c->sight.z_unit, &out->pixels.top,
                   &out->pixels.bottom);
}

/* Tries a ball round the instance against each lamp's range and cone. */
static uint32_t find_missing_lamps(const coarsener *c, const fx_instance *instance)
{
    if (!c->view->has_local_lamps)
        return 0;
    const fx_box box = fx_instance_bounds(instance);
    double centre[3], half[3];
    for (int k = 0; k < 3; k++)
        centre[k] = (box.min[k] + box.max[k]) / 2, half[k] = box.max[k] - centre[k];
    const double radius = sqrt(fx_dot(half, half));
    uint32_t missed = 0;
    for (int l = 0; l < fx_min(c->view->lamp_count, 32); l++) {
        const fx_lamp *lamp = &c->view->lamps[l];
        const fx_placed_light *light = &c->d->snapshot->lights[lamp->source];
        double way[3], gap[3];
        for (int k = 0; k < 3; k++) {
            way[k] = centre[k] - light->position[k];
            gap[k] = fx_max_real(fabs(way[k]) - half[k], 0);
        }
        bool misses =
            lamp->range && fx_dot(gap, gap) > (double)light->light.range * light->light.range;
        if (lamp->is_spot && !misses) {
            const double cosine =
                1 - (lamp->cone_edge_q15 + 1) / 32768.0 / (1 << 2 * lamp->cone_shift);
            const double along = fx_dot(way, light->direction);
            const double aside = sqrt(fx_max_real(fx_dot(way, way) - along * along, 0));
            misses = aside * cosine - along * sqrt(1 - cosine * cosine) > radius;
        }
        missed |= (uint32_t)(misses && !lamp->is_sun) << l;
    }
    return missed;
}

/* ---- Materials */

/* A byte of the smallest level, from 0 to 1, or `otherwise` if no layer has the channel. */
static double mean_texel(const fx_finish *finish, int channel, double otherwise)
{
    for (int l = 0; l < finish->layer_count && fx_is_mapped(finish, channel); l++) {
        const fx_layer *layer = &finish->layers[l];
        const uint8_t *byte = memchr(layer->channels, channel, sizeof layer->channels);
        if (!byte)
            continue;
        const fx_texture *texture = layer->texture;
        const fx_level *last = &texture->levels[texture->level_count - 1];
        const size_t first = ((size_t)last->y * (size_t)texture->pitch + last->x)
                             << texture->texel_shift;
        return last->width * last->height > 1
                   ? 0.5
                   : (texture->texels[first + (size_t)(byte - layer->channels)] + 128) / 255.0;
    }
    return otherwise;
}

/* Roughness is not worth a fetch of its own. */
static void add_map(const fx_finish *finish, int channel, int count, fx_coarse_map map,
                    fx_coarse_finish *out)
{
    for (int l = 0; l < finish->layer_count && fx_is_mapped(finish, channel); l++) {
        const fx_layer *layer = &finish->layers[l];
        const uint8_t *byte = memchr(layer->channels, channel, sizeof layer->channels);
        int index = 0;
        while (index < out->layer_count && out->layers[index].layer != layer)
            index++;
        if (!byte || (index == out->layer_count && map == FX_COARSE_ROUGHNESS))
            continue;
        fx_coarse_layer *own = &out->layers[index];
        const fx_edge *edges = layer->texture->edge;
        out->layer_count += index == out->layer_count;
        own->layer = layer;
        own->byte_count = fx_max(own->byte_count, (int)(byte - layer->channels) + count);
        own->is_plain =
            layer->nearest_magnified && edges[0] == FX_EDGE_REPEAT && edges[1] == FX_EDGE_REPEAT;
        out->rows[map] = 8 * index + (int)(byte - layer->channels);
    }
}

/* (1 - 0.34 power angle^2)^4 is close to the highlight, on the way from linear light to its root.
 */
static void describe_highlight(const fx_finish *finish, fx_coarse_finish *out)
{
    const double per_roughness =
        fx_is_mapped(finish, FX_CHANNEL_ROUGHNESS) ? finish->ks_per_roughness_q16 : 0;
    const double mean =
        finish->ks_q16 - per_roughness * mean_texel(finish, FX_CHANNEL_ROUGHNESS, 0);
    const double ks = mean / 65536 * mean_texel(finish, FX_CHANNEL_SPECULAR, 1);
    for (int c = 0; c < 3; c++) {
        const double own = out->mean_q15[c] / 32768.0;
        const double texel = mean_texel(finish, FX_CHANNEL_SPECULAR_COLOR + c, own);
        const double tint =
            finish->is_tinted
                ? (finish->tint_q16[c] + finish->tint_per_color_q16[c] * texel * texel) / 65536
                : 1;
        out->ks_q15[c] = fx_round_within(ks * tint * 32768, 0, 32768);
        out->sheen_q11[c] = fx_round_within(ks * tint / (own * own) * 2048, 0, 1 << 16);
        out->is_shiny |= out->ks_q15[c] > 512;
    }
    out->power_q4 = (int32_t)finish->highlight.power_q8 >> 4;
    out->has_tight_highlight = out->is_shiny && out->power_q4 >= LEAST_TIGHT_POWER * 16;
    if (!out->has_tight_highlight)
        return;
    add_map(finish, FX_CHANNEL_ROUGHNESS, 1, FX_COARSE_ROUGHNESS, out);
    out->ks_q13[0] = fx_to_q(fx_min_real((finish->ks_q16 - per_roughness / 2) / mean, 2), 13);
    out->ks_q13[1] = fx_to_q(-per_roughness / mean, 13);
    const double edge = 256 / (0.34 * finish->highlight.power_q8);
    out->per_lobe_edge = (uint16_t)fx_round_within(4 / edge, 2, 65535);
    out->lobe_edge_q14 = (uint16_t)(65535 / out->per_lobe_edge);
    const double reach = 0.8 * sqrt(edge) + (fx_has_map(out, FX_COARSE_NORMAL) ? MAPPED_TILT : 0);
    out->lobe_reach_q26 = fx_round_within(reach * reach * 0x1p26, 0, INT32_MAX);
}

static fx_coarse_ruler make_ruler(const coarsener *c, const fx_plane *in_world)
{
    const fx_plane plane = fx_plane_pulled_back(in_world, &c->sight.to_world);
    int exponent;
    frexp(sqrt(fx_dot(plane.normal, plane.normal)) * c->sight.z_unit, &exponent);
    fx_coarse_ruler ruler = {.at = (int64_t)fx_clamp_real(plane.offset, -0x1p60, 0x1p60),
                             .shift = fx_clamp(29 - exponent, 0, 63)};
    for (int k = 0; k < 3; k++)
        ruler.slope[k] = fx_round_within(ldexp(plane.normal[k] * c->sight.z_unit, ruler.shift),
                                         -(1 << 29), 1 << 29);
    return ruler;
}

static void describe_effects(const coarsener *c, const fx_draw *draw, const fx_instance *instance,
                             fx_coarse_finish *out)
{
    const fx_stages *stages = draw->stages;
    for (int i = 0; i < 2 * out->layer_count; i++)
        out->layers[i / 2].scroll_q16[i % 2] =
            (uint32_t)(stages->plans[out->layers[i / 2].layer - draw->finish->layers]
                           .scroll_q24[i % 2] >>
                       8);
    if (stages->front.dissolves || stages->front.creeps || stages->fade_q8)
        out->stages = stages;
    if (!stages->front.dissolves)
        return;
    const fx_effect_state *state = &instance->surface->effects;
    const double per_unit = FX_FRONT_BAND / fx_front_band(state->fixed);
    fx_plane plane = fx_dissolve_plane(state);
    for (int k = 0; k < 3; k++)
        plane.normal[k] *= per_unit;
    plane.offset *= per_unit;
    out->dissolve = make_ruler(c, &plane);
}

static void describe_material(const coarsener *c, const fx_draw *draw, fx_coarse_finish *out)
{
    const fx_finish *finish = draw->finish;
    const bool is_lit = draw->shading == FX_SHADE_LIT;
    const bool glows =
        is_lit && (draw->emission_q16[0] | draw->emission_q16[1] | draw->emission_q16[2]);
    out->rows[FX_COARSE_COLOR] = WHITE_ROW;
    add_map(finish, FX_CHANNEL_COLOR, 3, FX_COARSE_COLOR, out);
    add_map(finish, FX_CHANNEL_ALPHA, 1, FX_COARSE_ALPHA, out);
    if (is_lit)
        add_map(finish, FX_CHANNEL_NORMAL, 3, FX_COARSE_NORMAL, out);
    if (glows)
        add_map(finish, FX_CHANNEL_EMISSION, 3, FX_COARSE_EMISSION, out);
    out->has_emission = glows && !fx_has_map(out, FX_COARSE_EMISSION);
    for (int k = 0; k < 3; k++) {
        const double unlit = finish->unlit_q15[k] / 4096.0;
        out->albedo_q15[k] = fx_round_within(is_lit ? finish->albedo_q16[k] * (0.5 * 65025 / 65536)
                                                    : 32768 * unlit * unlit,
                                             0, 32768);
        out->mean_q15[k] =
            fx_round_within(mean_texel(finish, FX_CHANNEL_COLOR + k, 1) * 32768, 2048, 32768);
        out->ambient_q16[k] = fx_round_within(
            is_lit ? c->view->ambient_q16[k] : 65536 * fx_max_real(unlit * unlit, 1), 0, 64 << 16);
        const int32_t emission_q16 = (int32_t)fx_min64(draw->emission_q16[k], 15 << 16);
        out->emission_q20[k] = out->has_emission ? emission_q16 * 16 : 0;
        out->glow[k] = (uint16_t)(glows ? sqrt(emission_q16) * 16 : 0);
    }
    if (is_lit && finish->is_shiny)
        describe_highlight(finish, out);
}

/* ---- Water */

static void describe_water_layers(const coarsener *c, const fx_water *water, const fx_draw *draw,
                                  fx_coarse_water *out, fx_coarse_finish *finish)
{
    out->texture = (fx_texture){.texels = water->map,
                                .texel_shift = 2,
                                .pitch = FX_WATER_MAP_PITCH,
                                .level_count = FX_WATER_MAP_LEVELS};
    for (uint32_t l = 0; l < FX_WATER_MAP_LEVELS; l++) {
        const uint32_t side = FX_WATER_MAP >> l;
        out->texture.levels[l] = (fx_level){0, 3 * (FX_WATER_MAP - side), side, side};
    }
    out->layer = (fx_layer){.texture = &out->texture, .nearest_magnified = true};
    finish->layer_count = 2;
    const double *eye = c->d->optics.eye;
    for (int i = 0; i < 4; i++) {
        const int16_t *turn = draw->water->sight.layers[i / 2].turn[i % 2];
        const double per_length = 1 / water->swell.period;
        fx_plane axis = {{turn[0] * per_length, 0, turn[1] * per_length}, 0, 0};
        /* Whole repeats are taken off, so that the numbers are least near the eye. */
        const double drift =
            (i / 2 ? (i % 2 ? 0.6 : -0.6) : 1) * water->drift[i / 2 ? !(i % 2) : i % 2];
        const double at_eye = fx_dot(axis.normal, eye);
        const double offset =
            -fx_dot(axis.normal, water->origin) - drift * water->time / water->tile;
        axis.offset = (offset - floor(at_eye + offset)) * 0x1p18;
        axis.normal[0] *= 0x1p18, axis.normal[2] *= 0x1p18;
        out->uv_q18[i / 2][i % 2] = make_ruler(c, &axis);
        finish->layers[i / 2] =
            (fx_coarse_layer){.layer = &out->layer, .byte_count = 2, .is_plain = true};
        /* The second layer is turned, and its slopes with it. */
        const int layer = i / 2;
        const double turned = draw->water->sight.layers[layer].turn[0][i % 2];
        out->to_slope_q15[i / 2][i % 2] =
            fx_to_q(1.41 * water->roughness * turned /
                        sqrt((double)turn[0] * turn[0] + (double)turn[1] * turn[1]) / 2,
                    15);
    }
}

static bool describe_water(const coarsener *c, const fx_water *water, const fx_draw *draw,
                           fx_coarse_finish *finish)
{
    const fx_optics *optics = &c->d->optics;
    fx_coarse_water *out = FX_NEW(c->d->arena, fx_coarse_water, 1);
    if (!out)
        return false;
    finish->water = out;
    describe_water_layers(c, water, draw, out, finish);
    for (int axis = 0; axis < 3; axis++)
        for (int k = 0; k < 3; k++)
            out->axes_q14[axis][k] =
                fx_to_q(optics->to_view.m[k][(3 - axis) % 3] * c->sight.scale, 14);
    const double height = fabs(optics->eye[1] - water->origin[1]), lost = 1.2 * water->clarity;
    out->lost_at = fx_round_within(optics->is_parallel ? lost * optics->depth_scale
                                                       : 0x1p30 * lost / (height + lost),
                                   1, 1 << 30);
    out->glint_q15 = fx_round_within(water->glint * 32768, 0, 32768);
    const double reach = 0.1 + water->roughness;
    finish->lobe_reach_q26 =
        draw->water->glint_count ? fx_round_within(reach * reach * 0x1p26, 0, INT32_MAX) : 0;
    return true;
}

/* ---- The view */

/* Without these a surface would have no texture, or lack a picture that was put there on purpose.
 * The other effects are left out. */
static bool needs_full_stages(const fx_draw *draw)
{
    return draw->water
               ? draw->finish->coverage != FX_BLENDED
               : draw->stages && (draw->stages->is_triplanar || draw->stages->sticker_count);
}

static bool is_dense(const coarsener *c, const fx_instance *instance)
{
    const fx_optics *optics = &c->d->optics;
    const fx_box box = fx_instance_bounds_in(instance, &optics->to_view);
    const double scale =
        optics->focal /
        (optics->is_parallel ? 1 : fx_max_real((box.min[2] + box.max[2]) / 2, optics->near));
    return instance->surface->finish.coverage == FX_OPAQUE &&
           (box.max[0] - box.min[0]) * (box.max[1] - box.min[1]) * scale * scale <
               DENSE_PIXELS * instance->shape->triangle_count;
}

static bool describe_finish(const coarsener *c, const fx_instance *instance, fx_draw *draw)
{
    fx_coarse_finish *out = FX_NEW(c->d->arena, fx_coarse_finish, 1);
    if (!out)
        return false;
    for (int map = 0; map < FX_COARSE_MAPS; map++)
        out->rows[map] = FX_NO_ROW;
    out->mip_gain_q8 = draw->sharpening_q8
                           ? fx_round_within(320 * fx_exp2(-draw->sharpening_q8 / 256.0), 0, 1024)
                           : 320;
    draw->coarse = out;
    draw->keeps_triangles = true;
    if (draw->water)
        return describe_water(c, instance->water, draw, out);
    describe_material(c, draw, out);
    if (draw->shading == FX_SHADE_LIT)
        out->missed_by = find_missing_lamps(c, instance);
    if (draw->stages)
        describe_effects(c, draw, instance, out);
    return true;
}

bool fx_describe_coarse(const fx_describer *d, fx_viewpoint *view, fx_draw *draws)
{
    if (d->look->quality != FX_QUALITY_LOW || d->look->view != FX_VIEW_LIT || d->look->flaws)
        return true;
    fx_coarse_view *out = FX_NEW_RAW(d->arena, fx_coarse_view, 1);
    fx_coarse_lamp *lamps = FX_NEW_RAW(d->arena, fx_coarse_lamp, view->lamp_count);
    if (!out || !lamps)
        return false;
    const fx_optics *optics = &d->optics;
    coarsener c = {d, view, fx_describe_rays(d, &out->rays), 0};
    c.per_step = 1 / (fx_optics_steps(optics) * c.sight.z_unit);
    const double width_q12 = 16 / optics->focal;
    out->per_focal = optics->is_parallel ? 0 : fx_round_within(width_q12 * 0x1p24, 0, INT32_MAX);
    out->width_q12 =
        optics->is_parallel ? fx_round_within(width_q12 / c.sight.z_unit, 0, (1 << 30) - 1) : 0;
    out->grid_bits = d->optics.centre[1] > 80 ? 5 : 4;
    out->has_full_stages = false;
    out->lamps = lamps;
    for (int l = 0; l < view->lamp_count; l++)
        describe_lamp(&c, &view->lamps[l], &lamps[l]);
    int64_t triangles = 0;
    for (int i = 0; i < view->draw_count; i++)
        triangles += d->snapshot->instances[draws[i].source].shape->triangle_count;
    for (int i = 0; i < view->draw_count; i++) {
        const fx_instance *instance = &d->snapshot->instances[draws[i].source];
        if (needs_full_stages(&draws[i]) ||
            (triangles > MOST_TRIANGLES_ONE_BY_ONE && is_dense(&c, instance)))
            out->has_full_stages = true;
        else if (!describe_finish(&c, instance, &draws[i]))
            return false;
    }
    view->coarse = out;
    return true;
}
