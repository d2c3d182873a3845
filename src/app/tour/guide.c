/* The tour in the viewer. Every change of scene goes through viewer_open(), as the user's do. It
 * costs nothing there, because the studio has loaded that scene ahead. */
#include "app/tour/tour.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/compare/lab.h"
#include "app/destination.h"
#include "platform/clock.h"

#define FADE_SECONDS 0.6
#define LAST_INSTANT 1e-3 /* seconds before the end of a scene, which is its start again */
#define LOADING_LEAD 12.0 /* seconds that a slow machine has for loading the next scene */
#define HINT_TIME (5 * SECOND)

typedef struct tour {
    itinerary plan;
    request request; /* the studio's, while the tour lasts: the lab needs more of a file loaded */
    const request *original;
    int stop;         /* the one on show, or the last that was */
    int awaited;      /* the one that is being opened; -1: none */
    bool was_touched; /* by the user, who may have work to lose in this scene */
    bool has_started, fades_in, is_low;
} tour;

static void show_hint(viewer *v)
{
    viewer_notify(v, "Any key takes the camera " SYMBOL_DOT " M scenes " SYMBOL_DOT
                     " I inspector " SYMBOL_DOT " L lab");
    v->notice_end = v->now + HINT_TIME;
}

static void open_stop(viewer *v, tour *t, int stop)
{
    t->awaited = stop;
    viewer_open(v, t->plan.stops[stop].file);
}

/* ---- Handing over, and taking back */

static void stand_aside(viewer *v, tour *t)
{
    if (t->awaited >= 0 && !t->was_touched)
        v->file_to_load[0] = '\0';
    t->awaited = -1;
    t->was_touched = true;
    v->is_guided = false;
    v->curtain = 0;
}

/* Keys for the window itself, or for the desktop, leave the tour running. */
static bool takes_over(const event *e)
{
    if (e->kind != EVENT_KEY_DOWN)
        return e->kind == EVENT_BUTTON_DOWN || e->kind == EVENT_WHEEL || e->kind == EVENT_DROP;
    return !e->is_repeat && !(e->modifiers & (WITH_CTRL | WITH_ALT)) && e->key != KEY_SHIFT &&
           e->key != KEY_F(11) && e->key != KEY_F(12);
}

static bool watch(viewer *v, const event *e)
{
    if (v->is_guided && e->kind == EVENT_POINTER_MOVE)
        show_hint(v);
    if (!v->is_guided || !takes_over(e))
        return false;
    stand_aside(v, v->guide_state);
    viewer_take_camera(v);
    viewer_notify(v, "The camera is yours; Enter resumes the tour");
    return e->kind == EVENT_KEY_DOWN && e->key == KEY_ENTER;
}

static void resume(viewer *v, int unused)
{
    (void)unused;
    tour *t = v->guide_state;
    viewer_enter(v, NULL, NULL);
    t->request.settings.compares = t->fades_in = false;
    v->is_guided = v->is_playing = true;
    v->is_flying = false;
    v->speed = 1;
    v->panel = NULL;
    v->notice[0] = v->file_to_load[0] = '\0';
    v->error.status = FX_OK;
    if (itinerary_find(&t->plan, v->studio->file) < 0) {
        open_stop(v, t, t->stop);
        return;
    }
    double time = v->live.shot.time, length = viewer_duration(v);
    v->live.shot = v->studio->settings.shot;
    v->live.shot.has_camera = false;
    v->live.shot.time = length > 0 ? time - floor(time / length) * length : 0;
}

/* ---- The lab */

static const char *figure_for(const viewer *v, const tour *t)
{
    if (!v->live.scene->is_scene_file && viewer_has_motion(v) && v->live.scene->clip_count > 0)
        return v->studio->file;
    int stop = itinerary_find(&t->plan, v->studio->file);
    return stop >= 0 && t->plan.stops[stop].figure[0] ? t->plan.stops[stop].figure : LAB_FIGURE;
}

static void open_lab(viewer *v, int unused)
{
    (void)unused;
    tour *t = v->guide_state;
    t->request.settings.compares = true;
    v->next_mode = &lab_mode;
    v->panel = NULL;
    viewer_open(v, figure_for(v, t));
}

/* The lab has no use for a scene from the menu, so choosing one leaves it. */
static void leave_lab_for_scene(viewer *v, tour *t)
{
    builtin_scene scene;
    if (!t->request.settings.compares || !builtin_scene_named(v->file_to_load, &scene))
        return;
    t->request.settings.compares = false;
    viewer_enter(v, NULL, NULL);
}

/* ---- Playing */

static double curtain_at(const tour *t, double time, double length)
{
    double from_edge = t->fades_in ? fmin(time, length - time) : length - time;
    double light = fmax(0, fmin((from_edge - LAST_INSTANT) / FADE_SECONDS, 1));
    return 1 - light * light * (3 - 2 * light);
}

/* If the next scene is late, this one holds at black, and the window still answers. */
static void play(viewer *v, tour *t)
{
    int next = (t->stop + 1) % t->plan.count;
    double length = viewer_duration(v), *time = &v->live.shot.time;
    bool is_over = *time >= length - LAST_INSTANT;
    if (is_over)
        *time = length - LAST_INSTANT;
    v->curtain = curtain_at(t, *time, length);
    if (t->awaited >= 0 || *time < length - LOADING_LEAD)
        return;
    if (studio_load_ahead(v->studio, t->plan.stops[next].file) && is_over) {
        open_stop(v, t, next);
        v->notice[0] = '\0';
    }
}

/* A smaller picture saves nothing on vertices and shadow volumes, so an old machine needs the
 * scenes that were made for it. */
static void change_to_low_forms(viewer *v, tour *t)
{
    t->is_low = true;
    if (itinerary_read(&t->plan, FX_QUALITY_LOW, &v->error))
        open_stop(v, t, t->stop);
}

static void update(viewer *v)
{
    tour *t = v->guide_state;
    t->request.settings.compares &= v->mode == &lab_mode || v->next_mode == &lab_mode;
    leave_lab_for_scene(v, t);
    int stop = itinerary_find(&t->plan, v->studio->file);
    if (stop >= 0)
        t->stop = stop;
    if (v->is_guided && v->error.status != FX_OK)
        stand_aside(v, t);
    if (!v->is_guided || stop < 0)
        return;
    if (stop == t->awaited) {
        t->awaited = -1;
        t->was_touched = false;
        t->fades_in = true;
        v->notice[0] = '\0';
    }
    if (!t->has_started)
        show_hint(v);
    t->has_started = true;
    if (!t->is_low && t->awaited < 0 && governor_is_overwhelmed(&v->detail.governor))
        change_to_low_forms(v, t);
    else
        play(v, t);
}

static bool start(viewer *v, fx_error *err)
{
    tour *t = calloc(1, sizeof *t);
    if (!t)
        return fx_fail_memory(err);
    if (!itinerary_read(&t->plan, v->studio->request->settings.shot.look.quality, err)) {
        free(t);
        return false;
    }
    t->awaited = -1;
    t->original = v->studio->request;
    t->request = *t->original;
    v->studio->request = &t->request;
    v->guide_state = t;
    v->is_guided = v->is_playing && !v->live.shot.has_camera; /* or the options name a view */
    return true;
}

static void finish(viewer *v)
{
    tour *t = v->guide_state;
    v->studio->request = t->original;
    free(t);
}

static bool save_new_sheet(studio *s, fx_error *err)
{
    return tour_save_sheet(s, NULL, err);
}

static const key_binding keys[] = {
    {KEY_ENTER, "Resume the tour", .act = resume},
    {'l', "The animation lab", .act = open_lab},
    {KEY_F(2), "", .act = open_lab}, /* for the page's button: the lab has its own use for L */
};

const viewer_guide tour_guide = {.start = start,
                                 .finish = finish,
                                 .watch = watch,
                                 .update = update,
                                 .resume = resume,
                                 .keys = {"Tour", keys, COUNT_OF(keys)},
                                 .without_window = save_new_sheet};

bool tour_play(const request *r, fx_error *err)
{
    itinerary plan;
    if (!itinerary_read(&plan, r->settings.shot.look.quality, err))
        return false;
    request own = *r;
    own.file = plan.stops[0].file;
    const char *sheet = r->settings.output;
    if (!sheet)
        return viewer_run_guided(&own, &tour_guide, err);
    studio s;
    if (!destination_check_png(sheet, err) || !studio_open(&s, &own, false, err))
        return false;
    bool ok = tour_save_sheet(&s, sheet, err);
    studio_close(&s);
    return ok;
}
