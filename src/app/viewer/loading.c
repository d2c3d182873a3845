/* Opening files, and opening them again when they change. */
#include "app/viewer/parts.h"

#include <string.h>

#include "app/builtin.h"
#include "app/sculpt/sculpt.h"
#include "platform/clock.h"
#include "platform/memory.h"

#define QUICK_POLL (250 * MILLISECOND)
#define IDLE_POLL SECOND
#define EDITING_TIME (60 * SECOND) /* after a change, in which another is likely */

enum { FILES_A_POLL = 64 }; /* on average, since each may be a trip over a network */

/* What the user has changed, as option values, which mean the same in the next load. */
typedef struct edits {
    char values[MAX_OPTIONS][MAX_OPTION_TEXT]; /* "" if unchanged */
} edits;

void viewer_open(viewer *v, const char *file)
{
    snprintf(v->file_to_load, sizeof v->file_to_load, "%s", file);
    v->has_announced_load = false;
    viewer_notify(v, "Loading %s" SYMBOL_ELLIPSIS, base_name(file));
}

/* Many characters lead with a clip that only holds a pose. */
static int first_that_moves(const fx_scene_info *scene, int from)
{
    for (int clip = from; clip >= 0 && clip < scene->clip_count; clip++)
        if (scene->clips[clip].moves)
            return clip;
    return from;
}

bool loading_adopt_scene(viewer *v, fx_error *err)
{
    studio *s = v->studio;
    builtin_put_away();
    memory_give_back();
    saving_adopt_scene(v);
    if (s->settings.scene->is_lone_model && !request_has(s->request, "floor"))
        s->settings.shot.look.floor = true;
    settings before = v->live;
    bool is_first_scene = before.scene == NULL; /* the only one that --clip is meant for */
    if (!is_first_scene || !request_has(s->request, "clip"))
        s->settings.shot.clip = first_that_moves(s->settings.scene, s->settings.shot.clip);
    v->live = s->settings;
    v->detail.governor = (governor){.level = v->detail.governor.level};
    if (!is_first_scene) {
        v->live.width = before.width;
        v->live.height = before.height;
    }
    snprintf(v->title, sizeof v->title, "%.200s - Fixel", base_name(s->file));
    fx_make_printable(v->title);
    v->is_picture_stale = true;
    return studio_shot(s, 0, &v->live.shot, err);
}

static bool is_kept_by_name(const option_def *o)
{
    return o->group == OPTIONS_LOOK || o->type == &option_clip;
}

static void note_edits(const viewer *v, edits *out)
{
    settings base = v->studio->settings;
    if (base.scene->clip_count > 0) /* whichever is playing counts as chosen */
        base.shot.clip = v->live.shot.clip < 0 ? 0 : -1;
    for (int i = 0; i < option_count; i++)
        if (!is_kept_by_name(&options[i]) ||
            !option_differs(&options[i], &v->live, &base, out->values[i]))
            out->values[i][0] = '\0';
}

/* One that no longer fits, such as a clip that has gone, is dropped. */
static void restore_edits(viewer *v, const edits *kept)
{
    for (int i = 0; i < option_count; i++) {
        settings changed = v->live;
        if (kept->values[i][0] && option_set(&options[i], &changed, kept->values[i], NULL))
            v->live = changed;
    }
}

static bool swap_scene(viewer *v, const char *file, fx_error *err)
{
    bool is_reload = strcmp(file, v->studio->file) == 0;
    fx_shot old = v->live.shot;
    edits kept;
    note_edits(v, &kept);
    if (!studio_load(v->studio, file, OPTIONS_LOOK, err) || !loading_adopt_scene(v, err))
        return false;
    if (is_reload) {
        restore_edits(v, &kept);
        v->live.shot.time = old.time;
        v->live.shot.has_camera = old.has_camera;
        v->live.shot.camera = old.camera;
    } else {
        v->is_playing = true;
        v->is_flying = false;
    }
    v->was_moving = false; /* the time that loading took is not played */
    int warnings = v->live.scene->warning_count;
    viewer_notify(v, "%s %s", is_reload ? "Reloaded" : "Opened", base_name(file));
    if (warnings)
        append(v->notice, sizeof v->notice, ", with %d warning%s", warnings,
               warnings > 1 ? "s" : "");
    studio_report_warnings(v->studio);
    return true;
}

static void load(viewer *v, const char *file)
{
    const viewer_mode *mode = v->next_mode ? v->next_mode : v->mode;
    viewer_enter(v, NULL, NULL);
    v->error.status = FX_OK;
    v->notice[0] = '\0';
    if (!swap_scene(v, file, &v->error))
        report("%s", v->error.message);
    if (!viewer_enter(v, mode, &v->error))
        v->next_mode = mode;
}

/* The system's notices of changes would need no waking, but a virtual machine's shared folder and a
 * network drive give none for what the other side writes. */
static void poll_files(viewer *v)
{
    sources *files = &v->studio->sources;
    sources_state state = sources_poll(files);
    if (state != SOURCES_SAME)
        v->editing_end = v->now + EDITING_TIME;
    if (state == SOURCES_CHANGED)
        viewer_open(v, v->studio->file);
    uint64_t period = v->was_moving || v->now < v->editing_end ? QUICK_POLL : IDLE_POLL;
    v->next_poll = v->now + period * (uint64_t)max_int(files->count, FILES_A_POLL) / FILES_A_POLL;
}

void loading_update(viewer *v)
{
    if (v->file_to_load[0] && v->has_announced_load) {
        char file[MAX_PATH_BYTES];
        memcpy(file, v->file_to_load, sizeof file);
        v->file_to_load[0] = '\0';
        v->has_announced_load = false;
        load(v, file);
    } else if (!v->file_to_load[0] && v->now >= v->next_poll) {
        poll_files(v);
    }
}

uint64_t loading_wake_at(const viewer *v)
{
    if (v->file_to_load[0])
        return v->next_frame;
    return v->studio->sources.count ? v->next_poll : NEVER;
}
