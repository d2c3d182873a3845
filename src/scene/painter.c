#include "scene/painter.h"

#include "raster/pipeline.h"
#include "raster/target.h"
#include "scene/describe.h"
#include "scene/describe_post.h"
#include "scene/describe_water.h"

struct fx_painter {
    fx_pipeline *pipeline;
    fx_clock clock;
    fx_arena frame_memory;
    fx_editor *editor;
};

fx_painter *fx_painter_create(const fx_renderer_desc *desc, fx_error *err)
{
    fx_painter *painter = calloc(1, sizeof *painter);
    if (!painter) {
        fx_fail_memory(err);
        return NULL;
    }
    painter->clock = desc->clock;
    painter->pipeline = fx_pipeline_create(desc, err);
    if (painter->pipeline)
        return painter;
    free(painter);
    return NULL;
}

void fx_painter_destroy(fx_painter *painter)
{
    if (!painter)
        return;
    fx_pipeline_destroy(painter->pipeline);
    fx_arena_free(&painter->frame_memory);
    free(painter);
}

fx_isa fx_painter_isa(const fx_painter *painter)
{
    return fx_pipeline_isa(painter->pipeline);
}

void fx_painter_set_editor(fx_painter *painter, fx_editor *editor)
{
    painter->editor = editor;
}

static bool check_request(const fx_look *look, const fx_target *target, fx_error *err)
{
    if (!fx_check_target(target, err))
        return false;
    if ((unsigned)look->view >= FX_VIEW_COUNT)
        return fx_fail(err, FX_BAD_ARGUMENT, "there is no view %d", (int)look->view);
    if ((unsigned)look->quality >= FX_QUALITY_COUNT)
        return fx_fail(err, FX_BAD_ARGUMENT, "there is no quality %d", (int)look->quality);
    if (!(look->exposure >= 0 && look->exposure <= FLT_MAX))
        return fx_fail(err, FX_BAD_ARGUMENT, "the exposure must be a number, and not negative");
    if (look->samples < 0 || look->samples > FX_MAX_SAMPLES)
        return fx_fail(err, FX_BAD_ARGUMENT, "a pixel may have up to %d samples", FX_MAX_SAMPLES);
    return true;
}

static uint64_t now(const fx_painter *painter)
{
    return painter->clock.nanoseconds ? painter->clock.nanoseconds(painter->clock.user) : 0;
}

static bool expose(fx_painter *painter, const fx_snapshot *snapshot, const fx_camera *camera,
                   const fx_look *look, const fx_post *post, const fx_target *target,
                   fx_stats *stats, fx_error *err)
{
    uint64_t start = now(painter);
    fx_arena_reset(&painter->frame_memory);
    fx_describer d = {.camera = camera,
                      .look = look,
                      .snapshot = snapshot,
                      .arena = &painter->frame_memory,
                      .editor = painter->editor};
    double shift[2];
    fx_exposure_shift(post, shift);
    if (!fx_optics_init(&d.optics, camera, target->width, target->height, shift, err))
        return false;
    /* An editor may read the passes' views after the frame is drawn. */
    d.passes = FX_NEW(d.arena, fx_pass_list, 1);
    if (!d.passes)
        return fx_fail_memory(err);
    fx_viewpoint view;
    fx_frame frame = {.passes = d.passes->passes,
                      .background = look->background,
                      .shows_depth = look->view == FX_VIEW_DEPTH || look->view == FX_VIEW_STENCIL,
                      .keeps_highlights = post->is_filmic || post->glow_level_count,
                      .post = *post};
    if (!fx_describe_views(&d, &view, fx_quality_get_info(look->quality)->portal_views) ||
        !fx_add_last_passes(&d, &view))
        return fx_fail_memory(err);
    frame.pass_count = d.passes->count;
    frame.shown_depth[0] = fx_optics_depth(&d.optics, fx_max_real(d.nearest, d.farthest / 64));
    frame.shown_depth[1] = fx_optics_depth(&d.optics, d.farthest);
    stats->draws += view.draw_count + d.child_draws;
    stats->triangles += d.child_triangles;
    for (int i = 0; i < view.draw_count; i++)
        stats->triangles +=
            fx_shape_triangle_count(snapshot->instances[view.draws[i].source].shape);
    if (d.editor && !d.editor->edit(d.editor, &frame))
        return fx_fail_memory(err);
    stats->nanoseconds[FX_STAGE_SCENE] += now(painter) - start;
    return fx_pipeline_draw(painter->pipeline, &frame, target, stats, err);
}

bool fx_paint(fx_painter *painter, const fx_snapshot *snapshot, const fx_camera *camera,
              const fx_look *look, const fx_target *target, fx_stats *stats, fx_error *err)
{
    if (!check_request(look, target, err))
        return false;
    fx_post post = fx_describe_post(look, target->height);
    for (; post.exposure < post.exposure_count; post.exposure++)
        if (!expose(painter, snapshot, camera, look, &post, target, stats, err))
            return false;
    return true;
}
