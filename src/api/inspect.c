/* Frames that are inspected. */
#include "api/renderer.h"

#include "inspect/session.h"

static fx_session session_for(fx_renderer *renderer, const fx_scene *scene, const fx_moment *moment,
                              const fx_target *target, fx_arena *arena)
{
    return (fx_session){.painter = renderer->painter,
                        .model = &scene->model,
                        .snapshot = &moment->snapshot,
                        .camera = moment->camera,
                        .look = moment->look,
                        .target = target,
                        .stats = &renderer->stats,
                        .arena = arena};
}

bool fx_render_inspected(fx_renderer *renderer, const fx_scene *scene, const fx_shot *shot,
                         const fx_moment *moment, const fx_target *target, fx_error *err)
{
    fx_session session = session_for(renderer, scene, moment, target, &renderer->frame);
    if (shot->is_seen_from_outside)
        return fx_paint_outside(&session, &shot->outside, err);
    if (!shot->step)
        return fx_session_paint(&session, err);
    renderer->steps = fx_paint_step(&session, shot->step, err);
    return renderer->steps;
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
    fx_session session = session_for(renderer, scene, &moment, target, &renderer->history);
    return fx_paint_history(&session, x, y, err);
}
