#include "app/sculpt/sculpt.h"

#include <string.h>

#include "app/builtin.h"

enum { QUESTION_WIDTH = 240 };

void saving_adopt_scene(viewer *v)
{
    fx_terrain *terrain = fx_scene_terrain(v->studio->scene);
    v->saving = (struct saving){0};
    if (!terrain)
        return;
    const fx_terrain_info *info = fx_terrain_get_info(terrain);
    snprintf(v->saving.path, sizeof v->saving.path, "%s", info->saved_path);
    v->saving.may_replace = info->is_from_saved;
}

static uint32_t revision(const viewer *v)
{
    fx_terrain *terrain = fx_scene_terrain(v->studio->scene);
    return terrain ? fx_terrain_get_info(terrain)->revision : 0;
}

bool saving_is_due(const viewer *v)
{
    return revision(v) != v->saving.revision;
}

/* A built-in scene cannot change, so the user gets a scene file of their own that includes it. */
static bool copy_builtin_scene(viewer *v, fx_error *err)
{
    const char *name = base_name(v->saving.path);
    int length = (int)strcspn(name, ".");
    char scene[128], heights[128], text[MAX_PATH_BYTES];
    for (int number = 1; number == 1 || file_stamp(scene) || file_stamp(heights); number++) {
        snprintf(scene, sizeof scene, "%.*s-%d.ini", length, name, number);
        snprintf(heights, sizeof heights, "%.*s-%d" FX_TERRAIN_SUFFIX, length, name, number);
    }
    snprintf(text, sizeof text, "[scene]\nversion = 1\ninclude = %.*s.ini\n",
             (int)(name - v->saving.path) + length, v->saving.path);
    output *out = output_open(scene, OUTPUT_NEW, err);
    if (!out)
        return false;
    fx_sink sink = output_sink(out);
    if (!output_close(out, sink.write(sink.user, text, strlen(text)), err))
        return false;
    report("open %s to see the terrain that you saved", scene);
    snprintf(v->saving.path, sizeof v->saving.path, "%s", heights);
    return true;
}

static bool write_heights(viewer *v, const char *path, output_mode mode, fx_error *err)
{
    output *out = output_open(path, mode, err);
    fx_terrain *terrain = fx_scene_terrain(v->studio->scene);
    if (!out || !output_close(out, fx_terrain_write(terrain, output_sink(out), err), err))
        return false;
    v->saving.revision = revision(v);
    return true;
}

/* A file that was not loaded is never replaced: it holds work that is not on show. */
static bool save(viewer *v, fx_error *err)
{
    struct saving *s = &v->saving;
    if (builtin_is_path(s->path) && !copy_builtin_scene(v, err))
        return false;
    if (!write_heights(v, s->path, s->may_replace ? OUTPUT_REPLACE : OUTPUT_NEW, err))
        return false;
    s->may_replace = true;
    sources_accept(&v->studio->sources, s->path);
    viewer_notify(v, "Saved %s", base_name(s->path));
    return true;
}

void act_save_terrain(viewer *v, int unused)
{
    (void)unused;
    if (!save(v, &v->error))
        report("%s", v->error.message);
}

/* Nobody has asked for the saved file to be replaced. `like` ends in .png. */
static bool save_aside(viewer *v, const char *like, fx_error *err)
{
    char path[MAX_PATH_BYTES + 32];
    int stem = (int)(strlen(like) - strlen(".png"));
    for (int number = 1; number == 1 || file_stamp(path); number++)
        snprintf(path, sizeof path, "%.*s.unsaved-%d.png", stem, like, number);
    if (!write_heights(v, path, OUTPUT_NEW, err))
        return false;
    report("your sculpting is in %s; to use it, rename it to %s", path, v->saving.path);
    return true;
}

void saving_quit_unasked(viewer *v)
{
    const char *path = v->saving.path;
    v->wants_to_quit = true;
    if (!saving_is_due(v))
        return;
    if (builtin_is_path(path))
        act_save_terrain(v, 0);
    else if (!save_aside(v, path, &v->error) && !save_aside(v, base_name(path), &v->error))
        report("%s", v->error.message);
}

void saving_guard(viewer *v)
{
    struct saving *s = &v->saving;
    if (!v->wants_to_quit && !v->file_to_load[0]) {
        s->may_discard = false;
    } else if (saving_is_due(v) && !s->may_discard) {
        s->is_asking = v->needs_paint = true;
        s->then_quits = v->wants_to_quit;
        memcpy(s->then_loads, v->file_to_load, sizeof s->then_loads);
        v->wants_to_quit = false;
        v->file_to_load[0] = v->notice[0] = '\0';
        sources_accept(&v->studio->sources, NULL); /* or a changed file would ask again */
    }
}

static void go_on(viewer *v)
{
    struct saving *s = &v->saving;
    s->is_asking = false;
    s->may_discard = true;
    if (s->then_quits)
        v->wants_to_quit = true;
    else
        viewer_open(v, s->then_loads);
}

void panel_unsaved(viewer *v, rect *room)
{
    ui *u = &v->ui;
    ui_panel_begin(u, "unsaved", rect_inset(*room, max_int(room->width - QUESTION_WIDTH, 0) / 2, 0),
                   UI_MIDDLE);
    ui_heading(u, "The terrain is not saved");
    ui_paragraph(u, COLOR_TEXT,
                 v->saving.then_quits ? "Save your sculpting before quitting?"
                                      : "Save your sculpting before the scene is loaded?");
    ui_columns(u, 3);
    if (ui_button(u, "Save (S)", true) || ui_take_key(u, 's')) {
        act_save_terrain(v, 0);
        if (!saving_is_due(v))
            go_on(v);
    }
    if (ui_button(u, "Discard (D)", false) || ui_take_key(u, 'd'))
        go_on(v);
    if (ui_button(u, "Cancel", false) || ui_take_key(u, KEY_ESCAPE)) {
        v->saving.is_asking = false;
        v->next_mode = NULL; /* it was meant for the scene that will not come */
    }
    ui_panel_end(u);
    v->needs_paint |= !v->saving.is_asking;
    room->width = 0;
}
