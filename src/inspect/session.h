/* One inspected frame. The ordinary painter describes and draws it; in between, the session edits
 * the description and gives each view a probe.
 *
 * Flaws and views are always applied. A tool, which is the history, the stepper or the outside
 * camera, adds edits and callbacks of its own, and may paint more than once. */
#ifndef FX_INSPECT_SESSION_H
#define FX_INSPECT_SESSION_H

/* Every instruction set gives the same bits, so the inspector borrows the scalar kernels. */
#define FX_ISA scalar

#include "fixel_inspect.h"
#include "raster/kernels/stencil.h"
#include "raster/opening.h"
#include "scene/describe.h"
#include "scene/painter.h"

typedef struct fx_session fx_session;

typedef struct fx_watched {
    fx_probe probe;
    fx_session *session;
    fx_describer describer;
    fx_viewpoint *view;
    const fx_pass *pass;
    int pass_index, index;
    int size[2];      /* of its pass's picture, which for water may be smaller than the target */
    const char *name; /* lasts as long as the session's arena */
    struct fx_watched *parent; /* NULL for a pass's own view */
    struct fx_watched *next;   /* pass by pass, each view before those that it opens */
    int lamp_count;            /* these two are as they were before any flaw */
    uint32_t ambient_q16[3];
    int32_t clay_light_q8[3];
    void *own; /* the tool's */
} fx_watched;

typedef void fx_span_painter(const fx_watched *w, fx_tile *tile, const fx_span *span);

struct fx_session {
    fx_editor editor;

    /* The caller fills these in. */
    fx_painter *painter;
    const fx_model *model; /* for names */
    const fx_snapshot *snapshot;
    fx_camera camera;
    fx_look look;
    const fx_target *target;
    fx_stats *stats;
    fx_arena *arena;

    fx_probe tool;
    void (*prepare)(fx_session *session, fx_frame *frame);
    void *own;
    bool is_steady; /* leaves out the last pass of a camera under water, which only sways */

    /* These last for one exposure. */
    fx_arena *frame_memory;
    fx_watched *first;
    int view_count, pass_count;
    fx_span_painter *paint_span;
    void *view_memory;
};

bool fx_session_paint(fx_session *session, fx_error *err);

static inline fx_watched *fx_watched_of(fx_probe *probe)
{
    return (fx_watched *)probe;
}

static inline bool fx_is_in_last_pass(const fx_watched *w)
{
    return w->pass_index + 1 == w->session->pass_count;
}

static inline bool fx_has_flaw(const fx_viewpoint *view, fx_flaw flaw)
{
    return view->flaws >> flaw & 1;
}

static inline int fx_slot_at(int x, int y)
{
    return (int)v32_slot_of((uint32_t)x | (uint32_t)y << 16);
}

/* A caster that softens its terminator is counted apart, and leaves only its verdict. */
static inline int32_t fx_stencil_count(const fx_tile *tile, ptrdiff_t lamp, int slot)
{
    const fx_shade *shade = tile->stencil ? tile->stencil->lamps[lamp].shade : NULL;
    if (!shade)
        return 0;
    int32_t count = fx_count_at(&shade->counts, slot);
    return shade->dark[slot / 64] >> slot % 64 & 1 ? fx_max(count, 1) : count;
}

/* The description is in the frame's memory, so it may be edited. These give a draw a copy of its
 * own of what it shares with others, or return NULL if memory runs out. */
static inline fx_draw *fx_own_draws(const fx_watched *w)
{
    return (fx_draw *)w->view->draws;
}

fx_finish *fx_own_finish(const fx_watched *w, fx_draw *draw);
fx_geometry *fx_own_geometry(const fx_watched *w, fx_draw *draw);

/* Has the pipeline bin the frame, but draw none of it. */
void fx_skip_tiles(fx_session *session, fx_frame *frame);

const char *fx_node_name(const fx_watched *w, const fx_draw *draw);
const char *fx_material_name(const fx_watched *w, const fx_draw *draw);
const char *fx_lamp_name(const fx_watched *w, const fx_lamp *lamp);
FX_PRINTF(2) const char *fx_session_text(fx_session *session, const char *format, ...);

/* `share_q8` of the way from a tile's or a batch's colour to 0xRRGGBB. */
static inline void fx_tint_rows(uint16_t *red, size_t row_step, uint32_t rgb, int32_t share_q8)
{
    for (size_t c = 0; c < 3; c++) {
        int32_t from = red[c * row_step], to = fx_channel_of(rgb, c) * 16;
        red[c * row_step] = (uint16_t)(from + ((to - from) * share_q8 >> 8));
    }
}

static inline void fx_tint_slot(fx_tile *tile, int slot, uint32_t rgb, int32_t share_q8)
{
    fx_tint_rows((uint16_t *)tile->color + slot, FX_SLOTS + FX_MAX_LANES, rgb, share_q8);
}

static inline void fx_tint_lane(fx_batch *batch, int lane, uint32_t rgb, int32_t share_q8)
{
    fx_tint_rows((uint16_t *)batch->color + lane, FX_BATCH_ROW, rgb, share_q8);
}

/* ---- flaws.c and vertex_light.c */

void fx_apply_flaws(fx_watched *w);
bool fx_flaw_drops(const fx_viewpoint *view, const fx_cluster_vertices *vertices, uint32_t corners);
bool fx_bin_flawed(fx_binner *binner, const fx_cluster_vertices *vertices);
int fx_test_depth_flawed(fx_tile *tile, const fx_triangle *const *triangles, int count);
void fx_forget_gamma(fx_tile *tile);
void fx_light_by_vertex(fx_watched *w);

/* ---- views.c and costs.c */

fx_look fx_base_look(const fx_look *look); /* what the describers draw, for a view to go over */
void fx_apply_view(fx_session *session);
void fx_apply_cost_view(fx_session *session);
void fx_count_coverage(const fx_watched *w, fx_tile *tile, const fx_triangle *const *triangles,
                       int count);
void fx_finish_view(const fx_watched *w, fx_tile *tile);
void fx_show_costs(const fx_watched *w, fx_tile *tile);

/* Where a lane samples a layer, in the finer of its levels. */
typedef struct fx_texel_place {
    int level;
    int32_t texel[2], fraction_q16[2];
    int32_t uv_q16[2]; /* within the texture */
} fx_texel_place;

fx_texel_place fx_find_texel_place(const fx_batch *batch, int layer, int lane);

/* An effect may sample a layer elsewhere, and then leaves no taps for it. */
static inline fx_layer_route fx_route_of(const fx_batch *batch, int layer)
{
    return batch->draw->stages ? batch->draw->stages->plans[layer].route : FX_ROUTE_DIRECT;
}

/* ---- The tools */

const fx_steps *fx_paint_step(fx_session *session, int step, fx_error *err);
bool fx_paint_outside(fx_session *session, const fx_camera *outside, fx_error *err);
const fx_history *fx_paint_history(fx_session *session, int x, int y, fx_error *err);

#endif
