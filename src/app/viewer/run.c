/* The viewer in a window. */
#include "app/viewer/viewer.h"

#include "app/destination.h"
#include "platform/clock.h"
#include "platform/memory.h"

static bool show(viewer *v, window *w, fx_error *err)
{
    viewer_result last = {.is_fullscreen = v->is_fullscreen, .title = v->title};
    v->detail.may_adapt = true;
    while (!last.wants_to_quit) {
        window_set_title(w, last.title);
        window_set_fullscreen(w, last.is_fullscreen);
        if (last.clipboard)
            window_set_clipboard(w, last.clipboard);
        const event *events;
        int count = window_wait(w, last.wake_at, &events);
        fx_target screen;
        if (!window_pixels(w, &screen, err))
            return false;
        v->frame_period = window_frame_period(w);
        last = viewer_step(v, events, count, clock_now(), &screen);
        if (last.has_drawn)
            window_present(w);
    }
    return true;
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
