/* The viewer in a window. */
#include "app/viewer/viewer.h"

#include "app/destination.h"
#include "app/sculpt/sculpt.h"
#include "platform/clock.h"
#include "platform/memory.h"

typedef struct showing {
    viewer *viewer;
    window *window;
    fx_error *err;
    bool has_failed;
} showing;

static bool step(void *user, const event *events, int count, uint64_t *wake_at)
{
    showing *s = user;
    window *w = s->window;
    fx_target screen;
    s->has_failed = !window_pixels(w, &screen, s->err);
    if (s->has_failed)
        return false;
    s->viewer->frame_period = window_frame_period(w);
    viewer_result result = viewer_step(s->viewer, events, count, clock_now(), &screen);
    if (result.has_drawn)
        window_present(w);
    window_set_title(w, result.title);
    window_set_fullscreen(w, result.is_fullscreen);
    window_set_unsaved(w, saving_is_due(s->viewer));
    if (result.clipboard)
        window_set_clipboard(w, result.clipboard);
    *wake_at = result.wake_at;
    return !result.wants_to_quit;
}

static bool show(viewer *v, window *w, fx_error *err)
{
    showing s = {v, w, err, false};
    v->detail.may_adapt = true;
    window_set_title(w, v->title);
    window_set_fullscreen(w, v->is_fullscreen);
    window_run(w, step, &s);
    return !s.has_failed;
}

static bool save(viewer *v, const char *path, const char *why, fx_error *err)
{
    char new_name[32];
    bool ok = viewer_draw_to_save(v, err) &&
              (path ? picture_save(&v->picture, path, OUTPUT_REPLACE, err)
                    : picture_save_new(&v->picture, new_name, sizeof new_name, err));
    if (ok && why)
        report("%s, so the picture is in %s", why, path ? path : new_name);
    return ok;
}

static bool show_or_save(viewer *v, const request *r, fx_error *err)
{
    if (r->settings.output)
        return save(v, r->settings.output, NULL, err);
    window_desc desc = {v->live.width, v->live.height, .may_shrink = !request_has(r, "size")};
    window *w = window_open(&desc, err);
    if (!w) {
        fx_error cause = *err;
        if (cause.status == FX_UNSUPPORTED && v->guide)
            return v->guide->without_window(v->studio, err);
        if (cause.status == FX_UNSUPPORTED && v->mode->without_window)
            return v->mode->without_window(v->studio, err);
        return cause.status == FX_UNSUPPORTED && save(v, NULL, cause.message, err);
    }
    bool ok = show(v, w, err);
    window_close(w);
    return ok;
}

static bool run(const request *r, const viewer_mode *mode, const viewer_guide *guide, fx_error *err)
{
    memory_stay_small();
    studio s;
    if ((r->settings.output && !destination_check_png(r->settings.output, err)) ||
        !studio_open(&s, r, true, err))
        return false;
    studio_report_warnings(&s);
    viewer *v = viewer_create(&s, err);
    bool ok = v && viewer_enter(v, mode, err) && (!guide || viewer_follow(v, guide, err)) &&
              show_or_save(v, r, err);
    viewer_destroy(v);
    studio_close(&s);
    return ok;
}

bool viewer_run(const request *r, const viewer_mode *mode, fx_error *err)
{
    return run(r, mode, NULL, err);
}

bool viewer_run_guided(const request *r, const viewer_guide *guide, fx_error *err)
{
    return run(r, NULL, guide, err);
}
