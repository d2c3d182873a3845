#include "inspect/steps.h"

#include <limits.h>

#include "scene/shape.h"

typedef struct side_counts {
    const fx_shadows *shadows;
    int (*of)[FX_CASTER_VOLUMES]; /* for each caster */
} side_counts;

void fx_each_built_caster(const fx_view_bins *bins,
                          void (*visit)(void *arg, fx_built_caster *built), void *arg)
{
    for (int i = 0; bins->casters && i < bins->thread_count * bins->tile_count; i++)
        for (const fx_bin_entry *entry = bins->casters[i].first; entry; entry = entry->next)
            visit(arg, (fx_built_caster *)((const fx_caster_visit *)entry->item)->built);
}

void fx_count_everywhere(const fx_viewpoint *view, fx_caster *caster)
{
    const fx_region everywhere = {.pixels = view->scissor};
    caster->softens_terminator = false;
    for (int v = 0; v < caster->volume_count; v++) {
        fx_volume *volume = (fx_volume *)&caster->volumes[v];
        volume->region = everywhere;
        volume->may_hold_eye = !fx_has_flaw(view, FX_FLAW_Z_PASS);
        ((fx_shadow_lamp *)view->shadows->lamps)[volume->lamp].reach = everywhere;
    }
}

static void count_sides(void *arg, fx_built_caster *built)
{
    const side_counts *counts = arg;
    for (int v = 0; v < built->caster->volume_count; v++)
        counts->of[built->caster - counts->shadows->casters][v] =
            fx_max(built->volumes[v].sides.count, built->volumes[v].eye_count != 0);
}

static void on_binned(fx_probe *probe, const fx_view_bins *bins)
{
    fx_watched *w = fx_watched_of(probe);
    side_counts counts = {w->view->shadows, NULL};
    if (counts.shadows)
        w->own = counts.of = fx_arena_alloc(w->session->arena, (size_t)counts.shadows->caster_count,
                                            sizeof *counts.of);
    if (counts.of)
        fx_each_built_caster(bins, count_sides, &counts);
}

/* A frame with more steps than an int can count keeps room for its last few. */
static void add_run(const fx_watched *w, fx_run_place place, const char *subject,
                    const char *detail, int count)
{
    static const fx_phase phases[] = {
        [FX_AT_DEPTH] = FX_PHASE_DEPTH,        [FX_AT_STENCIL] = FX_PHASE_STENCIL,
        [FX_AT_SHADING] = FX_PHASE_SHADING,    [FX_AT_FOG] = FX_PHASE_SHADING,
        [FX_AT_BLENDING] = FX_PHASE_BLENDING,  [FX_AT_BLOOM] = FX_PHASE_POST,
        [FX_AT_TONE_MAP] = FX_PHASE_POST,      [FX_AT_END] = FX_PHASE_POST,
        [FX_AT_PARTICLES] = FX_PHASE_BLENDING,
    };
    fx_step_list *list = w->session->own;
    fx_steps *steps = &list->steps;
    if (place.progress < FX_AT_BLOOM)
        count = fx_min(count, INT_MAX - FX_AT_END - steps->count);
    fx_arena *arena = w->session->arena;
    if (count <= 0 || arena->failed)
        return;
    list->runs = fx_arena_grow(arena, list->runs, (size_t)steps->run_count, sizeof *list->runs);
    list->places = fx_arena_grow(arena, list->places, (size_t)steps->run_count, sizeof place);
    if (arena->failed)
        return;
    place.view = w->index;
    list->places[steps->run_count] = place;
    list->runs[steps->run_count++] =
        (fx_step_run){phases[place.progress],
                      w->name,
                      subject,
                      detail,
                      steps->count + 1,
                      count,
                      place.progress == FX_AT_DEPTH || place.progress == FX_AT_BLENDING};
    steps->count += count;
}

static void add_draws(const fx_watched *w, fx_progress progress)
{
    for (int i = 0; i < w->view->draw_count; i++) {
        const fx_draw *draw = &w->view->draws[i];
        int triangles = w->describer.snapshot->instances[draw->source].shape->triangle_count;
        if ((draw->finish->coverage == FX_BLENDED) == (progress == FX_AT_BLENDING))
            add_run(w, (fx_run_place){.progress = progress, .item = i}, fx_node_name(w, draw),
                    fx_material_name(w, draw), progress == FX_AT_SHADING ? 1 : triangles);
    }
}

static void add_stencil(const fx_watched *w, int lamp)
{
    int(*sides)[FX_CASTER_VOLUMES] = w->own;
    const char *name = fx_lamp_name(w, &w->view->lamps[lamp]);
    for (int i = 0; sides && i < w->view->shadows->caster_count; i++) {
        const fx_caster *caster = &w->view->shadows->casters[i];
        for (int v = 0; v < caster->volume_count; v++)
            if (caster->volumes[v].lamp == lamp)
                add_run(w, (fx_run_place){.progress = FX_AT_STENCIL, .item = i, .lamp = lamp},
                        fx_node_name(w, caster->draw), name, sides[i][v]);
    }
}

/* Returns the view after this one and those inside it. */
static const fx_watched *add_view(const fx_watched *w)
{
    add_draws(w, FX_AT_DEPTH);
    for (int lamp = 0; lamp < w->view->lamp_count; lamp++)
        add_stencil(w, lamp);
    add_draws(w, FX_AT_SHADING);
    const fx_watched *next = w->next;
    while (next && next->parent == w)
        next = add_view(next);
    add_run(w, (fx_run_place){.progress = FX_AT_FOG}, "fog", "", w->view->air != NULL);
    add_draws(w, FX_AT_BLENDING);
    add_run(w, (fx_run_place){.progress = FX_AT_PARTICLES}, "particles", "",
            w->view->splats != NULL);
    return next;
}

static void prepare(fx_session *s, fx_frame *frame)
{
    fx_skip_tiles(s, frame);
    for (const fx_watched *w = s->first; w; w = w->next)
        for (int i = 0; w->view->shadows && i < w->view->shadows->caster_count; i++)
            fx_count_everywhere(w->view, (fx_caster *)&w->view->shadows->casters[i]);
}

bool fx_list_steps(fx_session *s, fx_step_list *list, fx_error *err)
{
    const fx_look look = s->look;
    s->look.samples = 1;
    s->own = list;
    s->is_steady = true;
    s->tool = (fx_probe){.binned = on_binned};
    s->prepare = prepare;
    bool ok = fx_session_paint(s, err);
    s->look = look;
    if (!ok)
        return false;
    const fx_watched *last = s->first;
    for (const fx_watched *next; (next = add_view(last));)
        last = next;
    const bool is_lit = look.view == FX_VIEW_LIT;
    add_run(last, (fx_run_place){.progress = FX_AT_BLOOM}, "bloom", "", is_lit && look.bloom > 0);
    add_run(last, (fx_run_place){.progress = FX_AT_TONE_MAP}, "tone map", "",
            is_lit && look.tonemap != FX_TONEMAP_CLAMP);
    add_run(last, (fx_run_place){.progress = FX_AT_END}, "the end", "", 1);
    list->steps.runs = list->runs;
    return !s->arena->failed || fx_fail_memory(err);
}
