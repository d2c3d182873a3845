/* How a script is seen: its cameras, its look and its captions. */
#include "anim/script.h"

#include "base/curves.h"
#include "scene/framing.h"

#include <string.h>

#define CAPTION_FADE_SECONDS 0.4

/* The last to have started, or else the first to start. */
const fx_script_camera *fx_script_camera_in_use(const fx_script *script, double time)
{
    const fx_script_camera *best = script->cameras;
    for (int i = 1; i < script->camera_count; i++) {
        double start = script->cameras[i].keys->start, so_far = best->keys->start;
        if (so_far > time ? start < so_far : start > so_far && start <= time)
            best = &script->cameras[i];
    }
    return best;
}

static void point_in(const fx_keyed *point, int node, double time, const fx_pose *pose,
                     double out[3])
{
    fx_keyed_vector(point, (fx_instant){.time = time}, out);
    if (node != FX_NONE)
        fx_affine_point(fx_pose_world(pose, node), out, out);
}

/* Turns the view to the right, up and clockwise, by these degrees. */
static void turn_camera(fx_camera *camera, double heading, double pitch, double roll)
{
    if (heading == 0 && pitch == 0 && roll == 0)
        return;
    const double radians = FX_PI / 180;
    fx_camera_axes axes = fx_axes_of(camera);
    double line[3], right = fx_tan(fx_clamp_real(heading, -80, 80) * radians),
                    up = fx_tan(fx_clamp_real(pitch, -80, 80) * radians);
    double sine = fx_sin(fmod(roll, 360) * radians), cosine = fx_cos(fmod(roll, 360) * radians);
    for (int k = 0; k < 3; k++)
        line[k] = camera->target[k] - camera->eye[k];
    double distance = fx_normalize(line);
    for (int k = 0; k < 3; k++) {
        camera->target[k] += distance * (right * axes.right[k] + up * axes.up[k]);
        camera->up[k] = cosine * axes.up[k] + sine * axes.right[k];
    }
}

/* A path may pass through its target, or straight over it. */
static void keep_view_defined(fx_camera *camera)
{
    double line[3], side[3];
    for (int k = 0; k < 3; k++)
        line[k] = camera->target[k] - camera->eye[k];
    if (fx_normalize(line) == 0) {
        line[2] = -1;
        camera->target[2] -= 1;
    }
    fx_normalize(camera->up);
    fx_cross(line, camera->up, side);
    if (fx_normalize(side) < 1e-6)
        memcpy(camera->up, fabs(line[1]) > 0.5 ? (double[]){0, 0, -1} : (double[]){0, 1, 0},
               sizeof camera->up);
}

fx_camera fx_script_camera_at(const fx_script *script, double time, const fx_pose *pose)
{
    const fx_script_camera *chosen = fx_script_camera_in_use(script, time);
    const fx_camera_keys *keys = chosen->keys;
    fx_instant when = {.time = time};
    fx_camera camera = {.up = {0, 1, 0},
                        .fov_degrees = fx_keyed_number(&keys->fov, when),
                        .ortho_height = keys->ortho_height,
                        .znear = keys->near_plane,
                        .zfar = keys->far_plane};
    point_in(&keys->position, chosen->eye_node, time, pose, camera.eye);
    point_in(&keys->target, chosen->target_node, time, pose, camera.target);
    if (chosen->eye_node != FX_NONE)
        fx_affine_vector(fx_pose_world(pose, chosen->eye_node), camera.up, camera.up);
    keep_view_defined(&camera);
    turn_camera(&camera, 0, 0, fx_keyed_number(&keys->roll, when));
    return camera;
}

void fx_script_shake(const fx_script *script, double time, fx_camera *camera)
{
    double angles[3] = {0};
    for (int i = 0; i < script->shake_count; i++) {
        const fx_shake_keys *shake = &script->shakes[i];
        double age = time - shake->start;
        if (age < 0 || (shake->seconds > 0 && age >= shake->seconds))
            continue;
        double trauma = shake->trauma * (shake->seconds > 0 ? 1 - age / shake->seconds : 1);
        for (uint32_t k = 0; k < 3; k++)
            angles[k] +=
                trauma * trauma * shake->angle *
                fx_smooth_noise(fx_mix_seed((uint32_t)i, k), age * shake->frequency + k / 3.0);
    }
    turn_camera(camera, angles[0], angles[1], angles[2]);
}

fx_look fx_script_look(const fx_script *script, double time)
{
    const fx_scene_keys *keys = script->scene;
    fx_instant when = {.time = time};
    fx_look look = {.exposure = (float)fx_keyed_number(&keys->exposure, when),
                    .tonemap = (fx_tonemap)keys->tonemap,
                    .bloom = (float)fx_keyed_number(&keys->bloom, when),
                    .shadows = keys->shadows};
    fx_keyed_color(&keys->ambient, when, look.ambient);
    double background[3];
    fx_keyed_vector(&keys->background, when, background);
    for (int k = 0; k < 3; k++)
        look.background =
            look.background << 8 | (uint32_t)fx_round_within(255 * sqrt(background[k]), 0, 255);
    if (script->fog) {
        fx_keyed_color(&script->fog->color, when, look.fog.color);
        look.fog.density = (float)fx_keyed_number(&script->fog->density, when);
        look.fog.height = (float)fx_keyed_number(&script->fog->height, when);
        look.fog.falloff = (float)fx_keyed_number(&script->fog->falloff, when);
        look.fog.billows = (float)fx_keyed_number(&script->fog->billows, when);
        look.fog.billow_size = (float)script->fog->billow_size;
        for (int k = 0; k < 3; k++)
            look.fog.drift[k] = (float)fx_clamp_real(script->fog->wind[k] * time, -1e12, 1e12);
    }
    return look;
}

static void update(void *field, const void *start, const void *now, size_t size)
{
    if (memcmp(field, start, size) == 0)
        memcpy(field, now, size);
}

void fx_script_update_look(const fx_script *script, double time, fx_look *look)
{
    if (!script->scene)
        return;
    fx_look start = fx_script_look(script, 0), now = fx_script_look(script, time);
#define UPDATE(field) update(&look->field, &start.field, &now.field, sizeof now.field)
    UPDATE(ambient);
    UPDATE(exposure);
    UPDATE(bloom);
    UPDATE(background);
    UPDATE(fog);
#undef UPDATE
}

fx_caption fx_script_caption(const fx_script *script, double time)
{
    const fx_caption_keys *shown = NULL;
    for (int i = 0; i < script->caption_count; i++) {
        const fx_caption_keys *caption = &script->captions[i];
        if (caption->start <= time && time < caption->end &&
            (!shown || caption->start >= shown->start))
            shown = caption;
    }
    if (!shown)
        return (fx_caption){"", "", 0};
    double edge = fx_min_real(time - shown->start, shown->end - time);
    return (fx_caption){shown->text, shown->detail ? shown->detail : "",
                        fx_min_real(edge / CAPTION_FADE_SECONDS, 1)};
}
