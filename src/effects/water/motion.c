/* Water at a time: its waves, its ripples, and what floats on it. */
#include "effects/water/waters.h"

#define GRAVITY 9.81

fx_real_swell fx_water_swell(const fx_water_body *body, double wave_height, double time)
{
    static const struct {
        double length, height, degrees;
    } mix[FX_WAVE_COUNT] = {{1, 0.40, 0}, {0.77, 0.28, 34}, {0.57, 0.19, -41}, {0.43, 0.13, 77}};
    const fx_water_keys *keys = body->keys;
    fx_real_swell swell = {.is_ridged = keys->waves == FX_WAVES_RIDGED,
                           .period = FX_WAVES_IN_PERIOD * body->wavelength,
                           .height = wave_height / 2,
                           .bounds = {body->wave_bounds[0], body->wave_bounds[1]}};
    /* Any more, and crests would curl over. */
    double most_shift =
        0.09 * fx_min_real(body->wavelength, 2 * fx_min_real(swell.bounds[0], swell.bounds[1]));
    double shift = swell.is_ridged ? 0 : fx_min_real(keys->choppiness * swell.height, most_shift);
    swell.reach = fx_max_real(swell.height, shift);
    for (int w = 0; w < FX_WAVE_COUNT; w++) {
        fx_real_wave *wave = &swell.waves[w];
        double heading = (keys->wind + mix[w].degrees) * (FX_PI / 180);
        double way[3] = {fx_cos(heading), -fx_sin(heading), 0};
        for (int k = 0; k < 2; k++)
            way[k] = wave->repeats[k] =
                fx_round_within(way[k] * FX_WAVES_IN_PERIOD / mix[w].length, -100, 100);
        double length = swell.period / fx_normalize(way);
        wave->turns = 0.37 * w - time * keys->wave_speed * sqrt(GRAVITY / (2 * FX_PI * length));
        wave->turns -= floor(wave->turns);
        wave->height = swell.height * mix[w].height;
        for (int k = 0; k < 2; k++)
            wave->shift[k] = shift * mix[w].height * way[k];
    }
    return swell;
}

static fx_real_swell swell_at(const fx_water_body *body, fx_instant when)
{
    const fx_keyed *height = &body->keys->wave_height;
    double asked = height->value[0] < 0 ? DBL_MAX : fx_keyed_number(height, when);
    return fx_water_swell(body, fx_clamp_real(asked, 0, body->greatest_wave_height), when.time);
}

static void find_origin(const fx_water_body *body, const fx_pose *pose, double out[3])
{
    for (int k = 0; k < 3; k++)
        out[k] = fx_pose_world(pose, body->node)->m[k][3] + body->offset[k];
}

/* ---- Floating */

/* Carries a node as the waves carry the point of the surface that is under it. It leans with the
 * surface over a quarter of a wavelength, as a hull that spans the small waves does. */
static fx_affine ride(const fx_script *script, const fx_floater *floater, double time,
                      const fx_pose *pose)
{
    const fx_water_body *body = &script->waters->bodies[floater->body];
    const fx_real_swell swell = swell_at(body, fx_script_instant(script, body->node, time));
    const fx_affine *world = fx_pose_world(pose, floater->node);
    double origin[3], moved[3], axes[3][3], step = body->wavelength / 8;
    find_origin(body, pose, origin);
    const double x = world->m[0][3] - origin[0], z = world->m[2][3] - origin[2];
    fx_swell_move(&swell, (const double[]){x, z}, moved);
    moved[1] +=
        fx_pose_world(pose, body->node)->m[1][3] - pose->hierarchy->rest_worlds[body->node].m[1][3];
    for (int k = 0; k < 3; k += 2) {
        double ahead[3], behind[3], dx = k ? 0 : step, dz = k ? step : 0;
        fx_swell_move(&swell, (const double[]){x + dx, z + dz}, ahead);
        fx_swell_move(&swell, (const double[]){x - dx, z - dz}, behind);
        axes[k][0] = 2 * dx, axes[k][1] = ahead[1] - behind[1], axes[k][2] = 2 * dz;
        fx_normalize(axes[k]);
    }
    fx_cross(axes[2], axes[0], axes[1]);
    fx_normalize(axes[1]);
    fx_cross(axes[0], axes[1], axes[2]);
    fx_affine out;
    const double pivot[3] = {world->m[0][3], world->m[1][3], world->m[2][3]};
    for (int r = 0; r < 3; r++) {
        for (int k = 0; k < 3; k++)
            out.m[r][k] = axes[k][r];
        out.m[r][3] = pivot[r] + moved[r] - fx_dot(out.m[r], pivot);
    }
    return out;
}

bool fx_waters_float(const fx_script *script, double time, fx_pose *pose)
{
    const fx_waters *waters = script->waters;
    const fx_hierarchy *h = pose->hierarchy;
    if (!waters->floater_count)
        return true;
    fx_affine *rides = FX_NEW_RAW(pose->arena, fx_affine, waters->floater_count);
    const fx_affine **ride_of = FX_NEW(pose->arena, const fx_affine *, h->mover_count);
    if (!rides || !ride_of)
        return false;
    for (int i = 0; i < waters->floater_count; i++) {
        rides[i] = ride(script, &waters->floaters[i], time, pose);
        ride_of[h->slots[waters->floaters[i].node]] = &rides[i];
    }
    for (int i = 0; i < h->mover_count; i++) {
        int parent = h->movers[i].parent;
        if (!ride_of[i] && parent != FX_NONE && h->slots[parent] != FX_NONE)
            ride_of[i] = ride_of[h->slots[parent]];
        if (ride_of[i])
            pose->worlds[i] = fx_affine_mul(ride_of[i], &pose->worlds[i]);
    }
    return true;
}

/* ---- Dressing */

static void add_ripple(const fx_script *script, const fx_ripple_source *source, double time,
                       const fx_pose *pose, fx_water *water)
{
    const fx_ripple_keys *keys = source->keys;
    const fx_instant when = fx_script_instant(script, source->node, time);
    double age = when.time - keys->start;
    if (keys->every > 0)
        age -= keys->every * floor(age / keys->every);
    fx_real_ripple ripple = {.reach = keys->reach,
                             .spacing = keys->wavelength,
                             .strength = fx_keyed_number(&keys->strength, when),
                             .travelled = age * keys->speed,
                             .is_splash = source->is_splash};
    bool shows = water->ripple_count < FX_MAX_RIPPLES;
    for (int k = 0; k < 3; k++) {
        ripple.centre[k] = fx_pose_world(pose, source->node)->m[k][3];
        shows &= k == 1 ? fabs(ripple.centre[k] - water->origin[k]) < keys->reach
                        : ripple.centre[k] > water->bounds.min[k] &&
                              ripple.centre[k] < water->bounds.max[k];
    }
    if (source->is_splash) /* it swells from nothing, and is gone by the time that it reaches the
                              end */
        ripple.strength *= fx_clamp_real(fx_min_real(ripple.travelled / keys->wavelength,
                                                     4 - 4 * ripple.travelled / keys->reach),
                                         0, 1);
    if (shows && ripple.strength > 0)
        water->ripples[water->ripple_count++] = ripple;
}

static void water_at(const fx_script *script, const fx_water_body *body, double time,
                     const fx_pose *pose, fx_water *out)
{
    const fx_water_keys *keys = body->keys;
    const fx_instant when = fx_script_instant(script, body->node, time);
    const double drift = 0.07 * body->tile * keys->wave_speed, heading = keys->wind * (FX_PI / 180);
    *out = (fx_water){
        .time = when.time,
        .quality = (fx_water_quality)keys->quality,
        .swell = swell_at(body, when),
        .map = body->map,
        .flow_map = body->flow_map,
        .tile = body->tile,
        .roughness = fx_keyed_number(&keys->roughness, when),
        .drift = {body->flow_map ? body->fastest_flow : drift * fx_cos(heading),
                  -drift * fx_sin(heading)},
        .flow_centre = {body->flow_centre[0], body->flow_centre[1]},
        .flow_reach = {body->flow_reach[0], body->flow_reach[1]},
        .clarity = fx_keyed_number(&keys->clarity, when),
        .reflection = fx_keyed_number(&keys->reflection, when),
        .glint = fx_keyed_number(&keys->glint, when),
        .foam = fx_keyed_number(&keys->foam, when),
        .foam_depth = fx_keyed_number(&keys->foam_depth, when),
        .caustics = fx_keyed_number(&keys->caustics, when),
        .wobble = fx_keyed_number(&keys->wobble, when),
    };
    fx_keyed_color(&keys->color, when, out->color);
    fx_keyed_color(&keys->sky, when, out->sky);
    find_origin(body, pose, out->origin);
    const fx_affine placement = fx_affine_shift(out->origin);
    out->bounds = fx_box_transformed(&body->bounds, &placement);
    out->bounds.min[1] -= keys->depth;
    for (int i = 0; i < script->waters->source_count; i++)
        add_ripple(script, &script->waters->sources[i], time, pose, out);
}

bool fx_waters_dress(const fx_script *script, double time, const fx_pose *pose,
                     fx_snapshot *snapshot)
{
    const fx_waters *waters = script->waters;
    snapshot->waters = FX_NEW_RAW(pose->arena, fx_water, waters->body_count);
    if (!snapshot->waters)
        return false;
    bool is_dressed[FX_MAX_WATERS] = {0};
    int kept = 0;
    for (int i = 0; i < snapshot->instance_count; i++) {
        fx_instance instance = snapshot->instances[i];
        int b = 0;
        while (b < waters->body_count && waters->bodies[b].node != instance.node)
            b++;
        if (b < waters->body_count && is_dressed[b])
            continue; /* a further primitive of its mesh */
        if (b < waters->body_count) {
            const fx_water_body *body = &waters->bodies[b];
            fx_water *water = &snapshot->waters[snapshot->water_count++];
            water_at(script, body, time, pose, water);
            instance = (fx_instance){.shape = body->shape,
                                     .surface = body->surface,
                                     .world = fx_affine_shift(water->origin),
                                     .node = body->node,
                                     .casts_no_shadow = true,
                                     .water = water};
            is_dressed[b] = true;
        }
        snapshot->instances[kept++] = instance;
    }
    snapshot->instance_count = kept;
    return true;
}
