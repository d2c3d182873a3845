/* Finds the triangles that cover one pixel, and learns from the tile what became of them.
 *
 * The pipeline drops back faces without a trace. So each triangle near the pixel is offered to the
 * real clipper and binner a second time, as if it were double-sided, in a view of that one pixel.
 */
#include "inspect/history.h"

#include <stdlib.h>

const char *fx_fate_name(fx_fate fate)
{
    static const char *const names[FX_FATE_COUNT] = {
        "seen",
        "blended",
        "opening",
        "behind",
        "back-facing",
        "alpha",
        "outside the portal",
        "dropped by a flaw",
    };
    return (unsigned)fate < FX_FATE_COUNT ? names[fate] : "";
}

static bool covers(const fx_triangle *t, const fx_spot *spot, int inset)
{
    int64_t worst = 0;
    for (int k = 0; k < 3; k++) {
        fx_edge_function edge = fx_edge_at(t->x, t->y, k, spot->x, spot->y);
        edge.value -= inset;
        worst |= fx_edge_test(edge);
    }
    return worst >= 0;
}

static void keep(const fx_watched *w, fx_arena *arena, const fx_triangle *t, uint32_t index,
                 fx_fate fate)
{
    fx_trail *trail = w->own;
    fx_candidate *c = covers(t, trail->spot, 0) ? FX_NEW(arena, fx_candidate, 1) : NULL;
    if (!c)
        return;
    if (!covers(t, trail->spot, fx_has_flaw(w->view, FX_FLAW_NO_FILL_RULE)))
        fate = FX_FATE_DROPPED;
    *c = (fx_candidate){.triangle = *t,
                        .index = index,
                        .fate = fate,
                        .depth = fx_depth_at(t, trail->spot->x, trail->spot->y)};
    c->next = atomic_exchange(&trail->found, c);
}

static void try_triangle(const fx_watched *w, fx_binner *lone, fx_cluster_vertices *vertices,
                         const fx_draw *draw, uint32_t index)
{
    const uint32_t corners = draw->geometry->triangles[index];
    fx_bin *bin = &lone->bins[lone->view->scissor.left / FX_TILE];
    *bin = (fx_bin){0};
    fx_bin_primitive(lone, vertices, corners);
    for (const fx_bin_entry *entry = bin->first; entry; entry = entry->next) {
        fx_triangle t = *(const fx_triangle *)entry->item;
        t.item.draw = draw;
        bool is_culled = t.corners & FX_SEEN_FROM_BEHIND && !draw->finish->double_sided;
        keep(w, lone->arena, &t, index,
             is_culled                                   ? FX_FATE_BACK_FACING
             : fx_flaw_drops(w->view, vertices, corners) ? FX_FATE_DROPPED
                                                         : FX_FATE_OUTSIDE_PORTAL);
    }
}

/* A bit for each side of the pixel that a vertex is on. Returns those that all have. */
static unsigned find_sides(const fx_viewpoint *view, const fx_cluster_vertices *vertices,
                           const fx_spot *spot, uint8_t *sides)
{
    const int32_t margin = vertices->draw->geometry->corner_count < 3 ? 2 * view->line_width : 0;
    const int32_t x = spot->x * 256, y = spot->y * 256;
    unsigned shared = 15;
    for (int i = 0; i < vertices->cluster->vertex_count; i++) {
        const fx_screen_vertex *v = &vertices->screen[i];
        sides[i] =
            (uint8_t)(v->depth < 0 ? 0
                                   : (v->x < x - margin) | (v->x > x + margin) << 1 |
                                         (v->y < y - margin) << 2 | (v->y > y + margin) << 3);
        shared &= sides[i];
    }
    return shared;
}

static bool holds(fx_rect r, const fx_spot *spot)
{
    return spot->x >= r.left && spot->x < r.right && spot->y >= r.top && spot->y < r.bottom;
}

bool fx_find_candidates(fx_probe *probe, fx_binner *binner, fx_cluster_vertices *vertices)
{
    const fx_watched *w = fx_watched_of(probe);
    const fx_trail *trail = w->own;
    uint8_t sides[FX_CLUSTER_VERTICES];
    if (!trail || !holds(w->view->scissor, trail->spot) ||
        find_sides(w->view, vertices, trail->spot, sides))
        return false;
    const fx_draw *draw = vertices->draw;
    fx_finish both_sides = *draw->finish;
    fx_draw stand_in = *draw;
    fx_viewpoint view = *w->view;
    both_sides.double_sided = true;
    stand_in.finish = &both_sides;
    view.scissor =
        (fx_rect){trail->spot->x, trail->spot->y, trail->spot->x + 1, trail->spot->y + 1};
    fx_bin row[FX_MAX_PICTURE_SIDE / FX_TILE];
    fx_binner lone = {.view = &view, .arena = binner->arena, .bins = row};
    vertices->draw = &stand_in;
    for (int i = 0; i < vertices->cluster->triangle_count; i++) {
        const uint32_t index = vertices->cluster->first_triangle + (uint32_t)i;
        const uint32_t corners = draw->geometry->triangles[index];
        if (!(sides[fx_corner(corners, 0)] & sides[fx_corner(corners, 1)] &
              sides[fx_corner(corners, 2)]))
            try_triangle(w, &lone, vertices, draw, index);
    }
    vertices->draw = draw;
    return false;
}

/* An opening's source is FX_NONE, and its draw is not among the view's. */
static int compare_items(const fx_item *a, const fx_item *b)
{
    bool a_opens = a->draw->source == FX_NONE, b_opens = b->draw->source == FX_NONE;
    if (a_opens != b_opens)
        return b_opens - a_opens;
    if (a->draw != b->draw)
        return a->draw < b->draw ? -1 : 1;
    return (a->first_vertex > b->first_vertex) - (a->first_vertex < b->first_vertex);
}

static int compare_candidates(const void *left, const void *right)
{
    const fx_candidate *a = left, *b = right;
    int order = compare_items(&a->triangle.item, &b->triangle.item);
    if (!order && a->index != b->index)
        order = a->index < b->index ? -1 : 1;
    return order ? order : (a->depth > b->depth) - (a->depth < b->depth);
}

static void find_openings(const fx_watched *w, const fx_view_bins *bins)
{
    const fx_spot *spot = ((const fx_trail *)w->own)->spot;
    const fx_bin *bin = &bins->bins[spot->y / FX_TILE * bins->tiles_across + spot->x / FX_TILE];
    for (const fx_bin_entry *e = bin->first; e && e->item->draw->source == FX_NONE; e = e->next)
        keep(w, w->session->arena, (const fx_triangle *)e->item, 0, FX_FATE_OUTSIDE_PORTAL);
}

void fx_sort_candidates(const fx_watched *w, const fx_view_bins *bins)
{
    fx_trail *trail = w->own;
    if (holds(w->view->scissor, trail->spot))
        find_openings(w, bins);
    size_t count = 0;
    for (const fx_candidate *c = trail->found; c; c = c->next)
        count++;
    trail->candidates = FX_NEW_RAW(w->session->arena, fx_candidate, count);
    for (const fx_candidate *c = trail->found; c && trail->candidates; c = c->next)
        trail->candidates[trail->candidate_count++] = *c;
    if (trail->candidate_count)
        qsort(trail->candidates, count, sizeof *trail->candidates, compare_candidates);
}

/* Of triangles with the very same corners, it gives the first that is not tested yet. */
fx_candidate *fx_candidate_for(const fx_trail *trail, const fx_item *item, uint32_t corners)
{
    int low = 0;
    for (int high = trail->candidate_count; low < high;) {
        int middle = low + (high - low) / 2;
        if (compare_items(&trail->candidates[middle].triangle.item, item) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    fx_candidate *first = NULL;
    for (int i = low;
         i < trail->candidate_count && !compare_items(&trail->candidates[i].triangle.item, item);
         i++) {
        fx_candidate *c = &trail->candidates[i];
        if (c->triangle.corners == corners && !c->is_tested)
            return c;
        if (c->triangle.corners == corners && !first)
            first = c;
    }
    return first;
}

fx_candidate *fx_nearest_water(const fx_trail *trail)
{
    fx_candidate *nearest = NULL;
    for (fx_candidate *c = trail->candidates; c && c < trail->candidates + trail->candidate_count;
         c++)
        if (c->triangle.item.draw->water && c->fate == FX_FATE_BEHIND &&
            (!nearest || c->depth > nearest->depth))
            nearest = c;
    return nearest;
}

/* Takes the depth and the weights of each small triangle from its speck. */
static void read_specks(fx_trail *trail, const fx_speck_run *run, uint32_t nearest)
{
    const uint32_t x = (uint32_t)trail->spot->x, y = (uint32_t)trail->spot->y;
    for (uint32_t i = 0; i < run->item.speck_count; i++) {
        const uint32_t code = run->codes[i];
        if ((code & FX_SPECK_PIXEL) != (x | y << 16))
            continue;
        const fx_speck_triangle *t = &run->triangles[(code >> 13 & 7) | (code >> 26 & 56)];
        fx_candidate *c = fx_candidate_for(trail, &run->item, t->corners);
        if (!c)
            continue;
        c->is_speck = c->is_tested = true;
        c->depth = (int32_t)run->depths[i];
        c->speck_weights =
            (t->weights & ~15u) + ((t->weights_dx * x + t->weights_dy * y) << (t->weights & 15));
        if (run->depths[i] == nearest && !trail->winner)
            trail->winner = c;
    }
}

fx_candidate *fx_candidate_under(const fx_trail *trail, const fx_triangle *t)
{
    for (fx_candidate *c = trail->candidates;
         t->pane && c && c < trail->candidates + trail->candidate_count; c++)
        if (fx_share_pane(&c->triangle, t) && !c->is_tested)
            return c;
    return fx_candidate_for(trail, &t->item, t->corners);
}

static void find_winning_patch(fx_trail *trail, const fx_tile *tile, int slot)
{
    for (const fx_patch *p = tile->patches; p && p < tile->patches + tile->patch_count; p++) {
        if (p->block != (uint32_t)slot / 64 || !(p->mask >> slot % 64 & 1))
            continue;
        trail->winner = fx_candidate_under(trail, p->triangle);
    }
}

void fx_find_winner(fx_trail *trail, const fx_tile *tile)
{
    const int slot = fx_slot_at(trail->spot->x, trail->spot->y);
    trail->holds_pixel = tile->depth[slot] != FX_OUTSIDE_DEPTH;
    if (!trail->holds_pixel)
        return;
    for (int i = 0; i < trail->candidate_count; i++)
        if (trail->candidates[i].fate == FX_FATE_OUTSIDE_PORTAL)
            trail->candidates[i].fate = FX_FATE_BEHIND;
    for (int i = 0; i < tile->speck_list_count; i++)
        read_specks(trail, tile->speck_lists[i].run, tile->depth[slot]);
    find_winning_patch(trail, tile, slot);
    if (!trail->winner)
        return;
    bool is_opening = trail->winner->triangle.item.draw->source == FX_NONE;
    trail->winner->fate = is_opening ? FX_FATE_OPENING : FX_FATE_SEEN;
    trail->winner->depth = (int32_t)tile->depth[slot];
}

fx_fragment fx_describe_candidate(const fx_watched *w, const fx_candidate *c)
{
    const fx_draw *draw = c->triangle.item.draw;
    const fx_optics *optics = &w->describer.optics;
    const uint32_t *sources = draw->geometry->source_triangles;
    fx_fragment fragment = {
        .view = ((const fx_trail *)w->own)->name,
        .node = fx_node_name(w, draw),
        .material = fx_material_name(w, draw),
        .triangle = draw->source == FX_NONE ? -1 : (int)(sources ? sources[c->index] : c->index),
        .fate = c->fate,
        .depth_q30 = c->depth,
        .distance =
            optics->is_parallel
                ? optics->depth_origin + ((double)FX_NEAREST_DEPTH - c->depth) / optics->depth_scale
                : optics->depth_scale * FX_NEAREST_DEPTH / fx_max(c->depth, 1),
        .is_in_last_pass = fx_is_in_last_pass(w),
    };
    for (int k = 0; k < 3; k++) {
        fragment.corners[k][0] = c->triangle.x[k] / 256.0 + 0.5;
        fragment.corners[k][1] = c->triangle.y[k] / 256.0 + 0.5;
    }
    return fragment;
}
