#include "inspect/palette.h"
#include "inspect/steps.h"

enum { MOST_PIECES = 16 };

/* A triangle as the rasteriser tests it: three lines that are not negative inside. */
typedef struct outline {
    fx_line edges[3];
} outline;

typedef struct stepper {
    fx_step_list list;
    fx_run_place place;
    int done; /* steps of the run, the one on show included */
    bool ends_run;

    const fx_watched *current;
    int size[2]; /* of its pass */
    uint32_t first_vertex, corners;
    int outline_count;
    outline outlines[MOST_PIECES];
    fx_rect bounds;
    bool *holds_triangle; /* for each tile */
} stepper;

static stepper *stepper_of(const fx_watched *w)
{
    return w->session->own;
}

static fx_progress progress_of(const fx_watched *w)
{
    const stepper *st = stepper_of(w);
    if (w == st->current || st->place.progress >= FX_AT_BLOOM)
        return st->place.progress;
    for (const fx_watched *outer = st->current->parent; outer; outer = outer->parent)
        if (outer == w)
            return FX_AT_CHILDREN;
    for (const fx_watched *outer = w->parent; outer; outer = outer->parent)
        if (outer == st->current)
            return st->place.progress > FX_AT_CHILDREN ? FX_AT_END : FX_AT_NOTHING;
    return w->index < st->current->index ? FX_AT_END : FX_AT_NOTHING;
}

/* ---- Taking later work out of the description */

static void keep_triangles(const fx_watched *w, fx_draw *draw, int count)
{
    stepper *st = stepper_of(w);
    fx_geometry *geometry = fx_own_geometry(w, draw);
    if (!geometry)
        return;
    int whole = 0;
    for (; count > geometry->clusters[whole].triangle_count; whole++)
        count -= geometry->clusters[whole].triangle_count;
    geometry->cluster_count = count ? whole + 1 : 0;
    fx_cluster *clusters =
        fx_arena_copy(w->describer.arena, geometry->clusters, (size_t)whole + 1, sizeof *clusters);
    if (!count || !clusters)
        return;
    clusters[whole].triangle_count = count;
    geometry->clusters = clusters;
    draw->keeps_triangles = true;
    st->first_vertex = clusters[whole].first_vertex;
    st->corners = geometry->triangles[clusters[whole].first_triangle + (uint32_t)count - 1];
}

static void keep_casters(const fx_watched *w)
{
    const fx_run_place *place = &stepper_of(w)->place;
    fx_shadows *shadows = (fx_shadows *)w->view->shadows;
    fx_caster *casters = (fx_caster *)shadows->casters;
    shadows->caster_count = 0;
    shadows->shows_counts = shadows->shows_volumes = false;
    for (int i = 0; i <= place->item; i++) {
        fx_caster caster = casters[i];
        while (caster.volume_count && caster.volumes->lamp != place->lamp)
            caster.volume_count--, caster.volumes++;
        caster.volume_count = fx_min(caster.volume_count, 1);
        caster.softens_terminator = false;
        if (i == place->item)
            fx_count_everywhere(w->view, &caster);
        if (caster.volume_count)
            casters[shadows->caster_count++] = caster;
    }
}

static void cut_short(const fx_watched *w)
{
    const stepper *st = stepper_of(w);
    const fx_progress progress = progress_of(w);
    for (int i = 0; i < w->view->draw_count; i++) {
        fx_draw *draw = &fx_own_draws(w)[i];
        fx_progress its = draw->finish->coverage == FX_BLENDED ? FX_AT_BLENDING : FX_AT_DEPTH;
        if (progress < its || (progress == its && i >= st->place.item))
            keep_triangles(w, draw, progress == its && i == st->place.item ? st->done : 0);
    }
    if (progress < FX_AT_PARTICLES)
        w->view->splats = NULL;
    if (progress < FX_AT_FOG)
        w->view->air = NULL;
    if (progress < FX_AT_STENCIL)
        w->view->shadows = NULL;
    if (progress == FX_AT_STENCIL)
        keep_casters(w);
}

static void prepare(fx_session *s, fx_frame *frame)
{
    stepper *st = s->own;
    for (st->current = s->first; st->current->index != st->place.view;)
        st->current = st->current->next;
    for (const fx_watched *w = s->first; w; w = w->next)
        cut_short(w);
    /* An earlier pass is shown by sending it to the target in place of its image. */
    fx_pass *pass = (fx_pass *)st->current->pass;
    if (pass->image && st->place.progress < FX_AT_END) {
        memcpy(st->size, st->current->size, sizeof st->size);
        pass->image = NULL;
        frame->pass_count = s->pass_count = st->current->pass_index + 1;
    }
}

/* ---- Finding what the step has added */

static bool has_same_corners(uint32_t a, uint32_t b)
{
    const uint32_t turned = fx_corners(fx_corner(b, 0), fx_corner(b, 2), fx_corner(b, 1));
    a &= ~FX_SEEN_FROM_BEHIND;
    return a == b || a == turned;
}

static void add_outline(stepper *st, const outline *o)
{
    for (int i = 0; i < st->outline_count; i++)
        if (!memcmp(&st->outlines[i], o, sizeof *o))
            return;
    if (st->outline_count < MOST_PIECES)
        st->outlines[st->outline_count++] = *o;
}

static void find_triangle(const fx_watched *w, const fx_view_bins *bins)
{
    stepper *st = stepper_of(w);
    const int across = (st->size[0] + FX_TILE - 1) / FX_TILE;
    st->bounds = w->view->scissor;
    for (int i = 0; i < bins->thread_count * bins->tile_count; i++) {
        for (const fx_bin_entry *entry = bins->bins[i].first; entry; entry = entry->next) {
            const fx_triangle *t = (const fx_triangle *)entry->item;
            if (entry->item->draw != &w->view->draws[st->place.item] ||
                t->item.first_vertex != st->first_vertex ||
                !has_same_corners(t->corners, st->corners))
                continue;
            outline o;
            for (int k = 0; k < 3; k++) {
                fx_edge_function edge = fx_edge_at(t->x, t->y, k, 0, 0);
                o.edges[k] = (fx_line){fx_edge_test(edge), edge.dx, edge.dy};
            }
            add_outline(st, &o);
            int tile = i % bins->tile_count;
            bool *holds =
                &st->holds_triangle[tile / bins->tiles_across * across + tile % bins->tiles_across];
            st->list.steps.tiles += !*holds;
            *holds = true;
        }
    }
}

/* Caps serve the whole volume, so they come with its last side. */
static void keep_sides(void *arg, fx_built_caster *built)
{
    stepper *st = arg;
    const fx_viewpoint *view = st->current->view;
    if (built->caster != &view->shadows->casters[view->shadows->caster_count - 1])
        return;
    fx_faces *sides = &built->volumes->sides;
    sides->count = fx_min(sides->count, st->done);
    if (!st->ends_run)
        built->caps.count = 0;
    if (!sides->count)
        return;
    const size_t last = (size_t)sides->count - 1, room = (size_t)sides->room;
    const uint32_t from = sides->rows[FX_FACE_FIRST_PIXEL * room + last];
    const uint32_t to = sides->rows[FX_FACE_LAST_PIXEL * room + last] + 0x10001;
    st->bounds =
        (fx_rect){(int)(from & 0xffff), (int)(from >> 16), (int)(to & 0xffff), (int)(to >> 16)};
    memcpy(st->outlines->edges, sides->faces[last].edges, sizeof st->outlines->edges);
    st->outline_count = 1;
}

static void on_binned(fx_probe *probe, const fx_view_bins *bins)
{
    const fx_watched *w = fx_watched_of(probe);
    stepper *st = stepper_of(w);
    if (w != st->current)
        return;
    if (st->place.progress == FX_AT_DEPTH || st->place.progress == FX_AT_BLENDING)
        find_triangle(w, bins);
    if (st->place.progress == FX_AT_STENCIL)
        fx_each_built_caster(bins, keep_sides, st);
}

/* ---- Showing buffers that are not colour yet */

static void show_counts(fx_tile *tile, int lamp)
{
    for (int slot = 0; slot < FX_SLOTS; slot++) {
        if ((int32_t)tile->depth[slot] <= tile->view->shadows->least_depth)
            continue;
        fx_tint_slot(tile, slot, 0xd0d0d0, 110);
        const int32_t count = fx_stencil_count(tile, lamp, slot);
        const int32_t size = (int32_t)fx_min64(fx_abs64(count), 5);
        if (count)
            fx_tint_slot(
                tile, slot,
                fx_mix_rgb(count > 0 ? FX_INK_ABOVE : FX_INK_BELOW, 0, (uint32_t)(size - 1) * 36),
                140 + 20 * size);
    }
}

static void copy_color(fx_tile *tile, uint16_t (*from)[FX_SLOTS + FX_MAX_LANES], uint32_t slot)
{
    for (int c = 0; c < 3; c++)
        tile->color[c][slot] = from[c][slot];
}

/* Puts back the colours of the draws up to `last`. */
static void show_shaded(fx_tile *tile, uint16_t (*shaded)[FX_SLOTS + FX_MAX_LANES],
                        const fx_draw *last)
{
    for (int i = 0; i < tile->speck_list_count; i++) {
        const fx_speck_list *list = &tile->speck_lists[i];
        for (uint32_t k = list->first; list->run->item.draw <= last && k < list->end; k++)
            if (tile->depth[tile->speck_codes[k] % FX_SLOTS] == tile->speck_depths[k])
                copy_color(tile, shaded, tile->speck_codes[k] % FX_SLOTS);
    }
    for (const fx_patch *p = tile->patches; p && p < tile->patches + tile->patch_count; p++)
        for (uint64_t mask = p->triangle->item.draw <= last ? p->mask : 0; mask;)
            copy_color(tile, shaded, p->block * 64 + (uint32_t)fx_take_lowest_bit(&mask));
}

static void on_shaded(fx_probe *probe, fx_tile *tile)
{
    const fx_watched *w = fx_watched_of(probe);
    const fx_run_place *place = &stepper_of(w)->place;
    const fx_progress progress = progress_of(w);
    if (progress > FX_AT_SHADING)
        return;
    void *shaded = fx_arena_copy(&tile->arena, tile->color, 1, sizeof tile->color);
    for (int slot = 0; slot < FX_SLOTS; slot++) {
        bool is_stripe = (v16_slot_x((v16)slot) + v16_slot_y((v16)slot)) % 8 < 2;
        fx_tint_slot(tile, slot, w->parent && is_stripe ? FX_INK_UNSEEN : FX_INK_DARK, 256);
    }
    fx_show_depth(tile);
    if (progress == FX_AT_STENCIL)
        show_counts(tile, place->lamp);
    if (progress == FX_AT_SHADING && shaded)
        show_shaded(tile, shaded, &w->view->draws[place->item]);
}

/* ---- Drawing over the picture */

/* How many pixels inside its nearest edge a pixel is, up to `most`; or -1. */
static int inset_of(const outline *o, int x, int y, int most)
{
    for (const fx_line *edge = o->edges; edge < o->edges + 3; edge++) {
        int64_t value = edge->at + (int64_t)edge->dx * x + (int64_t)edge->dy * y;
        int64_t step = fx_max64(fx_abs64(edge->dx), fx_abs64(edge->dy));
        if (value < 0)
            return -1;
        if (value < most * step)
            most = (int)(value / step);
    }
    return most;
}

static uint32_t marked(const stepper *st, uint32_t rgb, int x, int y)
{
    const int width = 1 + st->size[1] / 400, across = (st->size[0] + FX_TILE - 1) / FX_TILE;
    const int from_border = fx_min(fx_min(x % FX_TILE, ~x & 63), fx_min(y % FX_TILE, ~y & 63));
    if (from_border < (width + 1) / 2 && st->holds_triangle[y / FX_TILE * across + x / FX_TILE])
        rgb = fx_mix_rgb(rgb, FX_INK_TILE, 200);
    if (x < st->bounds.left || x >= st->bounds.right || y < st->bounds.top ||
        y >= st->bounds.bottom)
        return rgb;
    for (int i = 0; i < st->outline_count; i++) {
        int inset = inset_of(&st->outlines[i], x, y, width);
        if (inset >= 0)
            rgb = fx_mix_rgb(rgb, FX_INK_CURRENT, inset < width ? 256 : 56);
    }
    return rgb;
}

/* A smaller pass is stretched in place, so this works back from the last pixel. */
static void finish_picture(const stepper *st, const fx_target *target)
{
    for (int y = 0; st->outline_count && y < st->size[1]; y++) {
        uint32_t *row = target->pixels + (ptrdiff_t)y * target->pitch;
        for (int x = 0; x < st->size[0]; x++)
            row[x] = 0xff000000u | marked(st, row[x], x, y);
    }
    if (st->size[0] == target->width && st->size[1] == target->height)
        return;
    for (ptrdiff_t y = target->height - 1; y >= 0; y--) {
        const uint32_t *from = target->pixels + y * st->size[1] / target->height * target->pitch;
        for (int x = target->width - 1; x >= 0; x--)
            target->pixels[y * target->pitch + x] = from[x * st->size[0] / target->width];
    }
}

static void clear_picture(const fx_target *target)
{
    for (ptrdiff_t y = 0; y < target->height; y++)
        for (int x = 0; x < target->width; x++)
            target->pixels[y * target->pitch + x] = 0xff000000u | FX_INK_DARK;
}

static void choose_step(stepper *st, int step)
{
    fx_steps *steps = &st->list.steps;
    steps->shown = fx_clamp(step, 1, steps->count);
    while (steps->shown - steps->runs[steps->shown_run].first >=
           steps->runs[steps->shown_run].count)
        steps->shown_run++;
    const fx_step_run *run = &steps->runs[steps->shown_run];
    st->place = st->list.places[steps->shown_run];
    st->done = steps->shown - run->first + 1;
    st->ends_run = st->done == run->count;
}

const fx_steps *fx_paint_step(fx_session *s, int step, fx_error *err)
{
    stepper *st = FX_NEW(s->arena, stepper, 1);
    if (!st) {
        fx_fail_memory(err);
        return NULL;
    }
    if (!fx_list_steps(s, &st->list, err))
        return NULL;
    choose_step(st, step);
    st->size[0] = s->target->width, st->size[1] = s->target->height;
    st->holds_triangle =
        FX_NEW(s->arena, bool, (st->size[0] / FX_TILE + 1) * (st->size[1] / FX_TILE + 1));
    if (st->place.progress < FX_AT_BLOOM)
        s->look.bloom = 0;
    if (st->place.progress < FX_AT_TONE_MAP)
        s->look.tonemap = FX_TONEMAP_CLAMP;
    if (st->place.progress < FX_AT_END)
        s->look.samples = 1;
    s->is_steady = st->place.progress < FX_AT_END;
    s->own = st;
    s->prepare = prepare;
    s->tool = (fx_probe){.binned = on_binned, .shaded = on_shaded};
    clear_picture(s->target);
    if (!fx_session_paint(s, err))
        return NULL;
    finish_picture(st, s->target);
    return &st->list.steps;
}
