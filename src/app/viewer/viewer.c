#include "app/viewer/parts.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/sculpt/sculpt.h"
#include "app/viewer/camera.h"
#include "platform/clock.h"

#define NOTICE_TIME (3 * SECOND)
#define LONGEST_STEP 1.0 /* seconds; after a stall, carry on rather than leap */
#define SMOOTHING 0.1

static const viewer_mode plain_mode;

viewer *viewer_create(studio *s, fx_error *err)
{
    viewer *v = calloc(1, sizeof *v);
    if (!v) {
        fx_fail_memory(err);
        return NULL;
    }
    v->studio = s;
    v->mode = &plain_mode;
    v->speed = 1;
    v->frame_period = SECOND / 60;
    v->is_fullscreen = s->settings.fullscreen;
    v->ui.pointer_x = -1;
    for (int i = 0; i < FRAME_HISTORY; i++)
        v->timing.ms[i] = NAN;
    if (!loading_adopt_scene(v, err)) {
        free(v);
        return NULL;
    }
    v->is_playing = !request_has(s->request, "time"); /* whoever names a moment wants to see it */
    return v;
}

void viewer_destroy(viewer *v)
{
    if (!v)
        return;
    viewer_enter(v, NULL, NULL);
    if (v->guide)
        v->guide->finish(v);
    free(v->picture.pixels);
    free(v->converted.pixels);
    free(v);
}

bool viewer_follow(viewer *v, const viewer_guide *guide, fx_error *err)
{
    v->guide = guide->start(v, err) ? guide : NULL;
    return v->guide;
}

bool viewer_enter(viewer *v, const viewer_mode *mode, fx_error *err)
{
    if (v->mode->leave)
        v->mode->leave(v);
    v->mode_state = NULL;
    v->next_mode = NULL;
    v->is_picture_stale = true;
    v->mode = mode ? mode : &plain_mode;
    if (!v->mode->enter || v->mode->enter(v, err))
        return true;
    v->mode = &plain_mode;
    return false;
}

void viewer_toggle_panel(viewer *v, viewer_panel *panel)
{
    v->panel = v->panel == panel && !v->hides_interface ? NULL : panel;
    v->hides_interface = false;
    v->needs_paint = true;
}

void viewer_notify(viewer *v, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(v->notice, sizeof v->notice, format, arguments);
    va_end(arguments);
    v->notice_end = v->now + NOTICE_TIME;
    v->needs_paint = true;
}

fx_camera *viewer_take_camera(viewer *v)
{
    fx_shot *shot = &v->live.shot;
    v->is_picture_stale = true;
    if (shot->is_seen_from_outside)
        return &shot->outside;
    double aspect = (double)v->live.width / v->live.height;
    fx_camera camera = shot->camera;
    shot->has_camera = fx_scene_camera(v->studio->scene, shot, aspect, &camera, &v->error);
    shot->camera = camera;
    camera_take_over(&shot->camera);
    return &shot->camera;
}

bool viewer_draw(viewer *v, const fx_target *picture, fx_error *err)
{
    return v->mode->draw ? v->mode->draw(v, picture, err)
                         : studio_draw(v->studio, &v->live.shot, picture, err);
}

bool viewer_draw_to_save(viewer *v, fx_error *err)
{
    bool ok = picture_resize(&v->picture, v->live.width, v->live.height, err) &&
              viewer_draw(v, &v->picture, err);
    if (ok && v->mode->annotate)
        v->mode->annotate(v, &v->picture);
    v->is_picture_stale = true;
    return ok;
}

double viewer_duration(const viewer *v)
{
    int clip = v->live.shot.clip;
    return fmax(v->live.scene->seconds, clip < 0 ? 0 : v->live.scene->clips[clip].seconds);
}

bool viewer_has_motion(const viewer *v)
{
    int clip = v->live.shot.clip;
    return v->live.scene->moves || (clip >= 0 && v->live.scene->clips[clip].moves);
}

/* The largest that leaves a roomy interface, or at the user's wish any that leaves 320 by 240. */
int viewer_scale(viewer *v, const fx_target *screen)
{
    int usual = max_int(min_int(screen->width / 480, screen->height / 330), 1);
    int scale =
        clamp_int(usual + v->scale_offset, 1, min_int(screen->width / 320, screen->height / 240));
    v->scale_offset = scale - usual;
    return scale;
}

static ui_result run_pass(viewer *v, const fx_target *screen, const event *e, bool draws)
{
    canvas on = canvas_on(screen, viewer_scale(v, screen));
    if (!draws)
        on.target.pixels = NULL;
    ui_begin(&v->ui, on, e);
    interface_run(v);
    return ui_end(&v->ui);
}

static void handle_input(viewer *v, const event *e, const fx_target *screen)
{
    ui_result widgets = run_pass(v, screen, e, false);
    v->is_scrubbing &= v->ui.pressed != 0;
    v->needs_paint |= widgets.needs_paint;
    v->is_picture_stale |= widgets.has_changed;
    if (v->guide && v->guide->watch(v, e))
        return;
    if (widgets.is_taken || (v->mode->handle && v->mode->handle(v, e)))
        return;
    if (keys_handle(v, e))
        v->is_picture_stale = true;
    else
        controls_handle(v, e);
}

static void handle_event(viewer *v, const event *e, const fx_target *screen)
{
    if (e->kind == EVENT_DROP && v->guide)
        v->guide->watch(v, e);
    if (e->kind == EVENT_QUIT)
        v->wants_to_quit = true;
    else if (e->kind == EVENT_TERMINATE)
        saving_quit_unasked(v);
    else if (e->kind == EVENT_DROP)
        viewer_open(v, e->path);
    else if (e->kind == EVENT_HIDDEN || e->kind == EVENT_EXPOSED)
        v->needs_paint = !(v->is_hidden = e->kind == EVENT_HIDDEN);
    else
        handle_input(v, e, screen);
    controls_track(v, e);
}

static bool is_clock_running(const viewer *v)
{
    return v->is_playing && viewer_has_motion(v) && !v->is_scrubbing;
}

static bool wants_frame(const viewer *v)
{
    return !v->is_hidden && (v->needs_paint || v->is_picture_stale || v->was_moving ||
                             is_clock_running(v) || controls_are_moving(v));
}

static void smooth(double *mean, double value, bool is_fresh_start)
{
    *mean += (value - *mean) * (is_fresh_start ? 1 : SMOOTHING);
}

static void advance(viewer *v)
{
    double interval = (double)(v->was_moving ? v->now - v->last_frame : v->frame_period) / SECOND;
    double seconds = fmin(interval, LONGEST_STEP);
    smooth(&v->timing.mean_interval_ms, interval * 1000, !v->was_moving);
    if (is_clock_running(v)) {
        v->live.shot.time += v->was_moving ? seconds * v->speed : 0;
        v->is_picture_stale = true;
    }
    controls_update(v, seconds);
    if (v->guide)
        v->guide->update(v);
    bool mode_is_moving = v->mode->update && v->mode->update(v, seconds);
    v->was_moving = mode_is_moving || is_clock_running(v) || controls_are_moving(v);
    v->is_picture_stale |= mode_is_moving;
    v->last_frame = v->now;
}

static void record_timing(viewer *v, double ms)
{
    struct timing *t = &v->timing;
    const fx_stats *stats = fx_renderer_stats(v->studio->renderer);
    memmove(t->ms, t->ms + 1, sizeof t->ms - sizeof *t->ms);
    t->ms[FRAME_HISTORY - 1] = (float)ms;
    bool is_fresh_start = !v->was_moving || t->mean_ms == 0;
    smooth(&t->mean_ms, ms, is_fresh_start);
    for (int stage = 0; stage < FX_STAGE_COUNT; stage++)
        smooth(&t->stage_ms[stage], (double)stats->nanoseconds[stage] / MILLISECOND,
               is_fresh_start);
}

static void refresh_picture(viewer *v)
{
    v->is_picture_stale = false;
    v->studio->is_timing = v->shows_timing;
    uint64_t start = clock_now();
    if (detail_draw(v, &v->error))
        record_timing(v, (double)(clock_now() - start) / MILLISECOND);
    else
        v->is_playing = false;
}

/* Returns NULL if there is none. */
static const fx_target *picture_for(viewer *v, const fx_target *screen)
{
    const fx_target *own = &v->picture;
    if (!own->pixels || own->format == screen->format)
        return own->pixels ? own : NULL;
    if (!picture_reshape(&v->converted, own->width, own->height, screen->format, &v->error))
        return NULL;
    fx_copy_picture(own, &v->converted);
    return &v->converted;
}

static void paint(viewer *v, const fx_target *screen)
{
    const canvas whole = canvas_on(screen, 1);
    const fx_target *picture = picture_for(v, screen);
    if (picture)
        canvas_picture(&whole, whole.clip, picture);
    else
        canvas_fill(&whole, whole.clip, 0xff000000);
    if (v->curtain > 0)
        canvas_fill(&whole, whole.clip, color_faded(0xff000000, v->curtain));
    /* The first pass measures the panels, and the second finds those that depend on them. */
    run_pass(v, screen, NULL, false);
    run_pass(v, screen, NULL, false);
    run_pass(v, screen, NULL, true);
    v->needs_paint = false;
}

static void draw_frame(viewer *v, const fx_target *screen)
{
    advance(v);
    if (v->is_picture_stale)
        refresh_picture(v);
    paint(v, screen);
    v->has_announced_load = v->file_to_load[0] != '\0';
    /* Keep to the beat through a late wake-up, but never hurry to make up for a slow frame. */
    bool is_on_beat = v->now - v->next_frame < v->frame_period;
    v->next_frame = (is_on_beat ? v->next_frame : v->now) + v->frame_period;
}

static void follow_screen(viewer *v, const fx_target *screen)
{
    int longest = max_int(screen->width, screen->height);
    int divisor = (longest + FX_MAX_PICTURE_SIDE - 1) / FX_MAX_PICTURE_SIDE;
    int width = max_int(screen->width / divisor, 1), height = max_int(screen->height / divisor, 1);
    v->is_picture_stale |= width != v->live.width || height != v->live.height;
    v->screen_format = screen->format;
    v->live.width = width;
    v->live.height = height;
}

static uint64_t earliest(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t next_wake(const viewer *v)
{
    if (v->is_hidden)
        return NEVER;
    return earliest(wants_frame(v) ? v->next_frame : detail_wake_at(v),
                    earliest(v->notice[0] ? v->notice_end : NEVER, loading_wake_at(v)));
}

viewer_result viewer_step(viewer *v, const event *events, int event_count, uint64_t now,
                          const fx_target *screen)
{
    const rect area = resolution_area(v->live.resolution, screen->width, screen->height);
    const canvas whole = canvas_on(screen, 1);
    const fx_target part = canvas_pixels(&whole, area), *inner = &part;
    v->now = now;
    v->is_picture_stale |= now >= detail_wake_at(v);
    v->has_new_clipboard = false;
    follow_screen(v, inner);
    for (int i = 0; i < event_count; i++) {
        event e = events[i];
        e.x -= area.x, e.y -= area.y;
        handle_event(v, &e, inner);
    }
    if (v->notice[0] && now >= v->notice_end) {
        v->notice[0] = '\0';
        v->needs_paint = true;
    }
    saving_guard(v);
    if (v->is_hidden)
        v->was_moving = false;
    else
        loading_update(v);
    bool draws = wants_frame(v) && now >= v->next_frame;
    if (draws) {
        draw_frame(v, inner);
        fill_borders(screen, area);
    }
    return (viewer_result){.has_drawn = draws,
                           .wake_at = next_wake(v),
                           .wants_to_quit = v->wants_to_quit,
                           .is_fullscreen = v->is_fullscreen,
                           .title = v->title,
                           .clipboard = v->has_new_clipboard ? v->clipboard : NULL};
}
