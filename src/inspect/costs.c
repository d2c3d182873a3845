/* The views of overdraw and of each tile's cost. Cost is counted, not timed, so that the picture is
 * the same on every CPU. */
#include <stdatomic.h>

#include "inspect/palette.h"
#include "inspect/session.h"

enum { HEAT_COLORS = 7 };

/* Rough steps of work, where one is a short loop's visit to one pixel. */
enum {
    PER_TRIANGLE = 160,
    PER_SPECK = 12,
    PER_PIXEL = 2,
    PER_LAYER = 4,
    PER_LAMP = 5,
    PER_WATER_PIXEL = 24,
    PER_SHADOW_FACE = 1,
    PER_STENCIL_BLOCK = 256,
};

static int tiles_along(int pixels)
{
    return (pixels + FX_TILE - 1) / FX_TILE;
}

static atomic_uint *cost_at(const fx_session *s, int x, int y)
{
    int index = fx_min(y, s->target->height - 1) / FX_TILE * tiles_along(s->target->width) +
                fx_min(x, s->target->width - 1) / FX_TILE;
    return (atomic_uint *)s->view_memory + index;
}

static uint8_t *layers_of(const fx_watched *w, const fx_tile *tile)
{
    size_t index = (size_t)tile->top / FX_TILE * (size_t)tiles_along(w->session->target->width) +
                   (size_t)tile->left / FX_TILE;
    return (uint8_t *)w->session->view_memory + index * FX_SLOTS;
}

/* A tile of a half-size pass is shared among the four of the picture that it stands for. */
static void charge(const fx_watched *w, const fx_tile *tile, int work)
{
    const int scale = (w->session->target->width + w->size[0] / 2) / w->size[0];
    for (int i = 0; i < scale * scale; i++)
        atomic_fetch_add(cost_at(w->session, tile->left * scale + i % scale * FX_TILE,
                                 tile->top * scale + i / scale * FX_TILE),
                         (unsigned)(work / (scale * scale)));
}

static void on_block(fx_probe *probe, const fx_tile *tile, uint32_t block, uint64_t mask)
{
    const fx_watched *w = fx_watched_of(probe);
    charge(w, tile, 64 * PER_WATER_PIXEL);
    if (w->session->tool.block_begun)
        w->session->tool.block_begun(probe, tile, block, mask);
}

static void on_fetched(fx_probe *probe, fx_tile *tile)
{
    const fx_watched *w = fx_watched_of(probe);
    charge(w, tile, tile->batch.count * (PER_PIXEL + PER_LAYER * tile->batch.layer_count));
    if (w->session->tool.fetched)
        w->session->tool.fetched(probe, tile);
}

static void on_lit(fx_probe *probe, const fx_tile *tile, const fx_lamp_report *report)
{
    const fx_watched *w = fx_watched_of(probe);
    if (!report->even_q16 && !report->is_dark)
        charge(w, tile, tile->batch.count * PER_LAMP);
    if (w->session->tool.lit)
        w->session->tool.lit(probe, tile, report);
}

static int shadow_work(const fx_tile *tile)
{
    int work = 0;
    for (int l = 0; l < tile->view->lamp_count; l++) {
        const fx_shade *shade = tile->stencil->lamps[l].shade;
        if (shade) /* the blocks on a shadow's edge, which every way of counting agrees on */
            work += fx_count_bits(shade->darkened & shade->lightened) * PER_STENCIL_BLOCK;
    }
    for (int thread = 0; thread < tile->bins->thread_count; thread++) {
        for (const fx_bin_entry *e = fx_first_caster(tile, thread); e; e = e->next) {
            const fx_caster_visit *visit = (const fx_caster_visit *)e->item;
            for (int v = 0; v < visit->built->caster->volume_count; v++)
                if (visit->volumes >> v & 1)
                    work += visit->built->volumes[v].sides.count * PER_SHADOW_FACE;
        }
    }
    return work;
}

static void on_shaded(fx_probe *probe, fx_tile *tile)
{
    const fx_watched *w = fx_watched_of(probe);
    if (tile->stencil)
        charge(w, tile, shadow_work(tile));
    if (w->session->tool.shaded)
        w->session->tool.shaded(probe, tile);
}

/* The depth buffer is still clear, so the rasteriser reports every pixel that is covered. */
void fx_count_coverage(const fx_watched *w, fx_tile *tile, const fx_triangle *const *triangles,
                       int count)
{
    if (w->session->look.view == FX_VIEW_COST) {
        int lists = tile->speck_list_count;
        int specks = lists ? (int)tile->speck_lists[lists - 1].end : 0;
        charge(w, tile, FX_SLOTS * PER_PIXEL + count * PER_TRIANGLE + specks * PER_SPECK);
    }
    if (w->session->look.view != FX_VIEW_OVERDRAW || !fx_is_in_last_pass(w))
        return;
    uint8_t *layers = layers_of(w, tile);
    for (int t = 0; t < count; t++) {
        fx_patch patches[FX_BLOCKS];
        for (int i = fx_rasterize_untested(tile, triangles[t], patches) - 1; i >= 0; i--) {
            while (patches[i].mask) {
                uint8_t *own =
                    layers + (size_t)patches[i].block * 64 + fx_take_lowest_bit(&patches[i].mask);
                *own += *own < HEAT_COLORS;
            }
        }
    }
}

static void show_overdraw(const fx_watched *w, fx_tile *tile)
{
    const uint8_t *layers = layers_of(w, tile);
    for (int slot = 0; slot < FX_SLOTS; slot++) {
        uint32_t ink = fx_ramp_color(FX_VIEW_OVERDRAW, HEAT_COLORS, layers[slot] * 256);
        uint32_t shade_q8 = layers[slot] ? 192 + tile->color[1][slot] / 64u % 64 : 256;
        fx_tint_slot(tile, slot, fx_mix_rgb(0, ink, shade_q8), 256);
    }
}

static void show_cost(const fx_watched *w, fx_tile *tile)
{
    const int32_t octaves_q8 =
        fx_log2_q8(atomic_load(cost_at(w->session, tile->left, tile->top)) | 1) - (12 + 1) * 256;
    const uint32_t ink = fx_ramp_color(FX_VIEW_COST, HEAT_COLORS, octaves_q8);
    for (int slot = 0; slot < FX_SLOTS; slot++) {
        uint32_t grey_q8 = (uint32_t)fx_min(120 + tile->color[1][slot] / 16, 256);
        bool is_edge = !v16_slot_x((v16)slot) || !v16_slot_y((v16)slot);
        fx_tint_slot(tile, slot, is_edge ? FX_INK_DARK : fx_mix_rgb(0, ink, grey_q8), 256);
    }
}

void fx_show_costs(const fx_watched *w, fx_tile *tile)
{
    w->session->look.view == FX_VIEW_COST ? show_cost(w, tile) : show_overdraw(w, tile);
    fx_note_tile(tile, "view");
}

void fx_apply_cost_view(fx_session *s)
{
    size_t tiles = (size_t)tiles_along(s->target->width) * (size_t)tiles_along(s->target->height);
    if (s->look.view == FX_VIEW_OVERDRAW)
        s->view_memory = fx_arena_alloc(s->frame_memory, tiles, FX_SLOTS);
    if (s->look.view != FX_VIEW_COST)
        return;
    s->view_memory = FX_NEW(s->frame_memory, atomic_uint, tiles);
    for (fx_watched *w = s->first; w; w = w->next) {
        w->probe.fetched = on_fetched;
        w->probe.lit = on_lit;
        w->probe.block_begun = on_block;
        w->probe.shaded = on_shaded;
    }
}
