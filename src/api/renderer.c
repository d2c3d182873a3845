#include "api/renderer.h"

#include "raster/target.h"

const char *fx_stage_name(fx_stage stage)
{
    static const char *const names[FX_STAGE_COUNT] = {
        "scene", "geometry", "visibility", "shadows", "shading", "blending", "post",
    };
    return (unsigned)stage < FX_STAGE_COUNT ? names[stage] : "";
}

fx_renderer *fx_renderer_create(const fx_renderer_desc *desc, fx_error *err)
{
    fx_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        fx_fail_memory(err);
        return NULL;
    }
    renderer->clock = desc->clock;
    renderer->painter = fx_painter_create(desc, err);
    if (renderer->painter)
        return renderer;
    free(renderer);
    return NULL;
}

void fx_renderer_destroy(fx_renderer *renderer)
{
    if (!renderer)
        return;
    fx_painter_destroy(renderer->painter);
    fx_arena_free(&renderer->frame);
    fx_arena_free(&renderer->history);
    free(renderer);
}

fx_isa fx_renderer_isa(const fx_renderer *renderer)
{
    return fx_painter_isa(renderer->painter);
}

const fx_stats *fx_renderer_stats(const fx_renderer *renderer)
{
    return &renderer->stats;
}

uint64_t fx_renderer_now(const fx_renderer *renderer)
{
    return renderer->clock.nanoseconds ? renderer->clock.nanoseconds(renderer->clock.user) : 0;
}

bool fx_renderer_find_moment(fx_renderer *renderer, const fx_scene *scene, const fx_shot *shot,
                             const fx_target *target, fx_moment *moment, fx_error *err)
{
    uint64_t start = fx_renderer_now(renderer);
    fx_arena_reset(&renderer->frame);
    renderer->stats = (fx_stats){0};
    renderer->steps = NULL;
    if (!fx_check_target(target, err) ||
        !fx_scene_moment(scene, shot, (double)target->width / target->height, &renderer->frame,
                         moment, err))
        return false;
    renderer->stats.nanoseconds[FX_STAGE_SCENE] = fx_renderer_now(renderer) - start;
    return true;
}

bool fx_render(fx_renderer *renderer, const fx_scene *scene, const fx_shot *shot,
               const fx_target *target, fx_error *err)
{
    fx_moment moment;
    if (!fx_renderer_find_moment(renderer, scene, shot, target, &moment, err))
        return false;
    if (shot->look.view > FX_VIEW_STENCIL || shot->look.flaws || shot->step ||
        shot->is_seen_from_outside)
        return fx_render_inspected(renderer, scene, shot, &moment, target, err);
    return fx_paint(renderer->painter, &moment.snapshot, &moment.camera, &moment.look, target,
                    &renderer->stats, err);
}
