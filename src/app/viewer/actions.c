/* What keys and buttons do. */
#include "app/viewer/parts.h"

#include <math.h>

enum { STEPS_PER_SECOND = 30, USUAL_SAMPLES = 4 };

void act_play(viewer *v, int unused)
{
    (void)unused;
    if (viewer_has_motion(v))
        v->is_playing = !v->is_playing;
    else
        viewer_notify(v, "%s",
                      v->live.scene->clip_count ? "This is a still pose; PgDn gives the next clip"
                                                : "Nothing here moves");
}

void act_step(viewer *v, int frames)
{
    v->is_playing = false;
    v->live.shot.time = (round(v->live.shot.time * STEPS_PER_SECOND) + frames) / STEPS_PER_SECOND;
    if (v->live.shot.time < 0)
        v->live.shot.time = fmax(v->live.shot.time + viewer_duration(v), 0);
}

void act_rewind(viewer *v, int unused)
{
    (void)unused;
    v->live.shot.time = 0;
    v->was_moving = false;
}

const char *clip_name(const fx_scene_info *scene, int clip)
{
    return clip < 0 ? "Rest pose" : *scene->clips[clip].name ? scene->clips[clip].name : "Unnamed";
}

void select_clip(viewer *v, int clip)
{
    v->live.shot.clip = clip;
    act_rewind(v, 0);
}

/* The rest pose comes between the last clip and the first. */
void act_change_clip(viewer *v, int step)
{
    int count = v->live.scene->clip_count;
    if (count == 0) {
        viewer_notify(v, "This file has no clips");
        return;
    }
    int clip = (v->live.shot.clip + 1 + step + count + 1) % (count + 1) - 1;
    select_clip(v, clip);
    viewer_notify(v, "%s", clip_name(v->live.scene, clip));
    if (clip >= 0)
        append(v->notice, sizeof v->notice, ", %d of %d", clip + 1, count);
}

const char *look_switch_name(look_switch which)
{
    static const char *const names[LOOK_SWITCH_COUNT] = {
        "Shadows", "Shadow volumes", "Floor", "Bloom", "Filmic tone map", "Anti-aliasing",
    };
    return names[which];
}

bool look_switch_is_on(const fx_look *look, look_switch which)
{
    const bool states[LOOK_SWITCH_COUNT] = {
        look->shadows,
        look->show_volumes,
        look->floor,
        look->bloom > 0,
        look->tonemap == FX_TONEMAP_FILMIC,
        look->samples > 1,
    };
    return states[which];
}

/* Switched on again, bloom and anti-aliasing are as strong as they were loaded. */
void look_switch_flip(viewer *v, look_switch which)
{
    fx_look *look = &v->live.shot.look;
    const fx_look *loaded = &v->studio->settings.shot.look;
    bool on = !look_switch_is_on(look, which),
         was_loaded_so = look_switch_is_on(loaded, which) == on;
    if (which == LOOK_SHADOWS)
        look->shadows = on;
    else if (which == LOOK_VOLUMES)
        look->show_volumes = on;
    else if (which == LOOK_FLOOR)
        look->floor = on;
    else if (which == LOOK_BLOOM)
        look->bloom = was_loaded_so ? loaded->bloom : (float)on;
    else if (which == LOOK_TONEMAP)
        look->tonemap = on ? FX_TONEMAP_FILMIC : FX_TONEMAP_CLAMP;
    else
        look->samples = was_loaded_so ? loaded->samples : on ? USUAL_SAMPLES : 1;
}

void act_toggle_look(viewer *v, int which)
{
    look_switch_flip(v, which);
    viewer_notify(v, "%s %s", look_switch_name(which),
                  look_switch_is_on(&v->live.shot.look, which) ? "on" : "off");
}

void act_change_view(viewer *v, int step)
{
    fx_look *look = &v->live.shot.look;
    look->view = (fx_view)(((int)look->view + step + FX_VIEW_COUNT) % FX_VIEW_COUNT);
    viewer_notify(v, "View: %s", view_name(look->view));
}

void act_fly(viewer *v, int unused)
{
    (void)unused;
    v->is_flying = !v->is_flying;
    if (v->is_flying)
        viewer_take_camera(v);
    viewer_notify(v, "%s",
                  v->is_flying ? "Flying: drag to look, W A S D to move, wheel for speed"
                               : "Orbiting");
}

void act_reset_camera(viewer *v, int unused)
{
    (void)unused;
    v->live.shot.has_camera = v->is_flying = false;
}

void act_screenshot(viewer *v, int unused)
{
    (void)unused;
    char name[32];
    if (viewer_draw_to_save(v, &v->error) &&
        picture_save_new(&v->picture, name, sizeof name, &v->error))
        viewer_notify(v, "Saved %s", name);
}

void act_copy_command(viewer *v, int unused)
{
    (void)unused;
    const char *file = v->studio->file;
    settings base = default_settings;
    base.scene = v->live.scene;
    base.shot = fx_scene_default_shot(v->studio->scene);
    char path[MAX_PATH_BYTES + 2];
    snprintf(path, sizeof path, "%s%s", file[0] == '-' ? "./" : "", file);
    snprintf(v->clipboard, sizeof v->clipboard, "fixel %s",
             v->mode->command ? v->mode->command : "render");
    append_shell_word(v->clipboard, sizeof v->clipboard, path);
    options_describe(&v->live, &base, v->clipboard, sizeof v->clipboard);
    if (v->mode->describe)
        v->mode->describe(v, v->clipboard, sizeof v->clipboard);
    else
        append(v->clipboard, sizeof v->clipboard, " -o view.png");
    v->has_new_clipboard = true;
    print_line("%s", v->clipboard);
    fflush(stdout);
    viewer_notify(v, "Copied this view as a command line");
}
