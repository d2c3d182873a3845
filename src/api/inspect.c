/* Frames that are inspected. */
#include "api/renderer.h"

#include "inspect/session.h"

/* The inspector reads pixels back, so it paints 16-bit ones in 32 bits first. */
static bool begin_session(fx_renderer *renderer, const fx_scene *scene, const fx_moment *moment,
                          const fx_target *target, fx_arena *arena, fx_session *out, fx_error *err)
{
    fx_target *wide = FX_NEW(&renderer->frame, fx_target, 1);
    if (wide)
        *wide = *target;
    if (wide && target->format == FX_RGB565) {
        wide->pixels = FX_NEW_RAW(&renderer->frame, uint32_t, target->width * target->height);
        wide->pitch = target->width, wide->format = FX_XRGB8888;
    }
    *out = (fx_session){.painter = renderer->painter,
                        .model = &scene->model,
                        .snapshot = &moment->snapshot,
                        .camera = moment->camera,
                        .look = moment->look,
                        .target = wide,
                        .stats = &renderer->stats,
                        .arena = arena};
    return (wide && wide->pixels) || fx_fail_memory(err);
}

static void end_session(const fx_session *session, const fx_target *target)
{
    if (session->target->format != target->format)
        fx_copy_picture(session->target, target);
}

static bool paint(fx_renderer *renderer, fx_session *session, const fx_shot *shot, fx_error *err)
{
    if (shot->is_seen_from_outside)
        return fx_paint_outside(session, &shot->outside, err);
    if (!shot->step)
        return fx_session_paint(session, err);
    renderer->steps = fx_paint_step(session, shot->step, err);
    return renderer->steps;
}

bool fx_render_inspected(fx_renderer *renderer, const fx_scene *scene, const fx_shot *shot,
                         const fx_moment *moment, const fx_target *target, fx_error *err)
{
    fx_session session;
    if (!begin_session(renderer, scene, moment, target, &renderer->frame, &session, err) ||
        !paint(renderer, &session, shot, err))
        return false;
    end_session(&session, target);
    return true;
}

const fx_steps *fx_renderer_steps(const fx_renderer *renderer)
{
    return renderer->steps;
}

const fx_history *fx_explain(fx_renderer *renderer, const fx_scene *scene, const fx_shot *shot,
                             const fx_target *target, int x, int y, fx_error *err)
{
    fx_moment moment;
    if (!fx_renderer_find_moment(renderer, scene, shot, target, &moment, err))
        return NULL;
    if (x < 0 || x >= target->width || y < 0 || y >= target->height) {
        fx_fail(err, FX_BAD_ARGUMENT,
                "the pixel %d,%d is outside the picture: x runs from 0 to %d, and y from 0 to %d",
                x, y, target->width - 1, target->height - 1);
        return NULL;
    }
    fx_arena_reset(&renderer->history);
    fx_session session;
    if (!begin_session(renderer, scene, &moment, target, &renderer->history, &session, err))
        return NULL;
    const fx_history *history = fx_paint_history(&session, x, y, err);
    if (history)
        end_session(&session, target);
    return history;
}
