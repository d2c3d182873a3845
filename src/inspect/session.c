#include "inspect/session.h"

#include <stdarg.h>
#include <stdio.h>

#include "scene/surface.h"

/* ---- Callbacks that the tool, the flaws and the view share */

static bool on_projected(fx_probe *probe, fx_binner *binner, fx_cluster_vertices *vertices)
{
    const fx_probe *tool = &fx_watched_of(probe)->session->tool;
    if (tool->projected)
        tool->projected(probe, binner, vertices);
    return fx_bin_flawed(binner, vertices);
}

static int on_listed(fx_probe *probe, fx_tile *tile, const fx_triangle *const *triangles, int count)
{
    fx_count_coverage(fx_watched_of(probe), tile, triangles, count);
    return fx_test_depth_flawed(tile, triangles, count);
}

static void on_colored(fx_probe *probe, fx_tile *tile)
{
    const fx_watched *w = fx_watched_of(probe);
    const fx_session *s = w->session;
    if (s->tool.colored)
        s->tool.colored(probe, tile);
    if (fx_has_flaw(w->view, FX_FLAW_NO_GAMMA))
        fx_forget_gamma(tile);
    if (!s->paint_span)
        return;
    for (int i = 0; i < tile->batch.span_count; i++)
        s->paint_span(w, tile, &tile->batch.spans[i]);
    fx_note_batch(tile, "view");
}

static void on_finished(fx_probe *probe, fx_tile *tile)
{
    const fx_watched *w = fx_watched_of(probe);
    if (!w->parent && fx_is_in_last_pass(w))
        fx_finish_view(w, tile);
    if (w->session->tool.finished)
        w->session->tool.finished(probe, tile);
}

/* ---- Editing the description */

static fx_probe *watch(fx_editor *editor, const fx_describer *describer)
{
    fx_session *s = (fx_session *)editor;
    fx_watched *w = FX_NEW(describer->arena, fx_watched, 1);
    if (!w)
        return NULL;
    *w = (fx_watched){.probe = s->tool, .session = s, .describer = *describer};
    w->probe.projected = on_projected;
    w->probe.listed = on_listed;
    w->probe.colored = on_colored;
    w->probe.finished = on_finished;
    s->frame_memory = describer->arena;
    return &w->probe;
}

static const char *name_of(const fx_watched *w)
{
    fx_session *s = w->session;
    if (w->parent)
        return fx_session_text(s, "portal view %d, %d deep", w->index, w->describer.level);
    if (!w->describer.for_water)
        return w->view->sway ? "the sway under water" : "camera";
    bool is_mirrored = fx_affine_determinant(&w->describer.optics.to_view) < 0;
    return fx_session_text(s, "%s, pass %d", is_mirrored ? "reflection" : "refraction",
                           w->pass_index + 1);
}

/* Returns the new end of the list. */
static fx_watched **list_views(fx_watched **end, const fx_frame *frame, int pass,
                               const fx_viewpoint *view, fx_watched *parent)
{
    fx_watched *w = *end = fx_watched_of(view->probe);
    w->view = (fx_viewpoint *)view;
    w->pass = &frame->passes[pass];
    w->pass_index = pass;
    w->index = w->session->view_count++;
    w->parent = parent;
    w->name = name_of(w);
    const int whole[2] = {w->session->target->width, w->session->target->height};
    for (int k = 0; k < 2; k++)
        w->size[k] = w->describer.for_water
                         ? fx_round_within(2 * w->describer.optics.centre[k], 1, whole[k])
                         : whole[k];
    w->lamp_count = view->lamp_count;
    end = &w->next;
    for (int i = 0; i < view->opening_count; i++)
        if (view->openings[i].view)
            end = list_views(end, frame, pass, view->openings[i].view, w);
    return end;
}

static void drop_sway(fx_frame *frame)
{
    fx_pass *last = (fx_pass *)&frame->passes[frame->pass_count - 1];
    if (!last->view.sway)
        return;
    last[-1].image = NULL;
    frame->pass_count--;
}

static bool edit(fx_editor *editor, fx_frame *frame)
{
    fx_session *s = (fx_session *)editor;
    if (s->is_steady || s->look.view != FX_VIEW_LIT)
        drop_sway(frame);
    if (s->frame_memory->failed)
        return false;
    s->view_count = 0;
    s->pass_count = frame->pass_count;
    s->paint_span = NULL;
    fx_watched **end = &s->first;
    for (int pass = 0; pass < frame->pass_count; pass++)
        end = list_views(end, frame, pass, &frame->passes[pass].view, NULL);
    for (fx_watched *w = s->first; w; w = w->next)
        fx_apply_flaws(w);
    fx_apply_view(s);
    if (s->prepare && !s->frame_memory->failed)
        s->prepare(s, frame);
    for (fx_watched *w = s->first; w; w = w->next)
        w->probe.paints_pixels = s->paint_span != NULL;
    return !s->frame_memory->failed && !s->arena->failed;
}

bool fx_session_paint(fx_session *s, fx_error *err)
{
    const fx_look base = fx_base_look(&s->look);
    s->editor = (fx_editor){watch, edit};
    fx_painter_set_editor(s->painter, &s->editor);
    bool ok = fx_paint(s->painter, s->snapshot, &s->camera, &base, s->target, s->stats, err);
    fx_painter_set_editor(s->painter, NULL);
    return ok && (!s->arena->failed || fx_fail_memory(err));
}

fx_finish *fx_own_finish(const fx_watched *w, fx_draw *draw)
{
    fx_finish *copy = fx_arena_copy(w->describer.arena, draw->finish, 1, sizeof *copy);
    if (copy)
        draw->finish = copy;
    return copy;
}

fx_geometry *fx_own_geometry(const fx_watched *w, fx_draw *draw)
{
    fx_geometry *copy = fx_arena_copy(w->describer.arena, draw->geometry, 1, sizeof *copy);
    if (!copy)
        return NULL;
    copy->panes = NULL; /* which any change may bend */
    draw->geometry = copy;
    return copy;
}

void fx_skip_tiles(fx_session *s, fx_frame *frame)
{
    frame->post = (fx_post){.exposure_count = 1};
    for (fx_watched *w = s->first; w; w = w->next)
        w->probe.skips_tiles = true;
}

/* ---- Names */

const char *fx_session_text(fx_session *s, const char *format, ...)
{
    char text[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *kept = fx_arena_strdup(s->arena, text);
    return kept ? kept : "";
}

const char *fx_node_name(const fx_watched *w, const fx_draw *draw)
{
    if (draw->source == FX_NONE)
        return "portal";
    const fx_instance *instance = &w->describer.snapshot->instances[draw->source];
    const fx_model *model = w->session->model;
    if (instance->is_backdrop)
        return "sky";
    if (instance->node < 0 || instance->node >= model->node_count)
        return "unnamed";
    const fx_node *node = &model->nodes[instance->node];
    if (*node->name)
        return node->name;
    if (node->mesh != FX_NONE && *model->meshes[node->mesh].name)
        return model->meshes[node->mesh].name;
    return fx_session_text(w->session, "node %d", instance->node);
}

const char *fx_material_name(const fx_watched *w, const fx_draw *draw)
{
    const char *name = draw->source == FX_NONE
                           ? NULL
                           : w->describer.snapshot->instances[draw->source].surface->name;
    return name ? name : "";
}

const char *fx_lamp_name(const fx_watched *w, const fx_lamp *lamp)
{
    const char *name = w->describer.snapshot->lights[lamp->source].light.name;
    const char *kind = lamp->is_sun ? "sun" : lamp->is_spot ? "spot" : "lamp";
    return name && *name ? name : fx_session_text(w->session, "%s %d", kind, lamp->source + 1);
}
