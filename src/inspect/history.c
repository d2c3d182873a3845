/* Follows one pixel through a frame. Each stage reports when it is done, and the colour that it
 * left is compared with the last one seen, so that the chain from texel to pixel has no gap. */
#include "inspect/history.h"

/* The picture, then the camera's pass if it sways, then water's passes. */
enum { MOST_ROUNDS = 3 };

typedef struct historian {
    fx_history history;
    fx_fragment *fragments;
    fx_event *events;
    int round;
    int spot_count;
    fx_spot *spots;  /* for each pass */
    uint16_t dither; /* in the last exposure */
} historian;

static historian *historian_of(const fx_watched *w)
{
    return w->session->own;
}

/* NULL unless the view is watched, and this is the pixel's tile. */
static fx_trail *trail_in(fx_probe *probe, const fx_tile *tile)
{
    fx_trail *trail = fx_watched_of(probe)->own;
    return trail && (trail->spot->x & -FX_TILE) == tile->left &&
                   (trail->spot->y & -FX_TILE) == tile->top
               ? trail
               : NULL;
}

static fx_event *add_event(const fx_watched *w, const char *stage, const char *formula)
{
    historian *h = historian_of(w);
    return fx_add_event(w, &h->events, &h->history.event_count, stage, formula);
}

static void read_tile(const fx_spot *spot, const fx_tile *tile, uint16_t color[3])
{
    for (int c = 0; c < 3; c++)
        color[c] = tile->color[c][fx_slot_at(spot->x, spot->y)];
}

static void add_change(const fx_watched *w, fx_event *event, uint16_t known[3],
                       const uint16_t now[3])
{
    fx_add_color(w, event, "in", known);
    fx_add_color(w, event, "out", now);
    memcpy(known, now, 3 * sizeof *now);
}

/* ---- Fragments */

static void on_binned(fx_probe *probe, const fx_view_bins *bins)
{
    const fx_watched *w = fx_watched_of(probe);
    historian *h = historian_of(w);
    fx_trail *trail = w->own;
    if (!trail)
        return;
    fx_sort_candidates(w, bins);
    for (int i = 0; i < trail->candidate_count; i++) {
        fx_fragment *grown = fx_arena_grow(w->session->arena, h->fragments,
                                           (size_t)h->history.fragment_count, sizeof *grown);
        if (!grown) {
            trail->candidate_count = i;
            return;
        }
        h->fragments = grown;
        trail->candidates[i].fragment = h->history.fragment_count;
        grown[h->history.fragment_count++] = fx_describe_candidate(w, &trail->candidates[i]);
    }
}

static void on_visible(fx_probe *probe, fx_tile *tile)
{
    fx_trail *trail = trail_in(probe, tile);
    if (trail)
        fx_find_winner(trail, tile);
}

/* ---- Batches */

static int find_lane(const fx_batch *batch, const fx_span *span, int slot)
{
    for (int i = 0; i < span->count; i++)
        if (batch->slot[span->first + i] == slot && (!span->mask || span->mask >> i & 1))
            return span->first + i;
    return -1;
}

static void publish(const fx_watched *w, const fx_watched_lane *lane)
{
    for (int i = 0; i < lane->event_count; i++) {
        fx_event *event = add_event(w, "", "");
        if (event)
            *event = lane->events[i];
    }
}

/* A triangle that passes is read again when it is shaded, so only a hole is kept. */
static void test_alpha(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane)
{
    const int64_t alpha = batch->alpha_q15[lane->lane], cutoff = batch->draw->finish->cutoff_q15;
    if (alpha >= cutoff)
        return;
    fx_event *event = fx_add_lane_event(w, lane, "alpha test", "a hole if alpha < cutoff");
    fx_add_number(w, event, "alpha", FX_AS_SIGNED(15), 1, &alpha);
    fx_add_number(w, event, "cutoff", FX_AS_SIGNED(15), 1, &cutoff);
    lane->candidate->fate = FX_FATE_ALPHA;
    lane->candidate->is_tested = true;
    publish(w, lane);
}

static void watch_lane(const fx_watched *w, const fx_batch *batch, fx_watched_lane lane)
{
    fx_trail *trail = w->own;
    const bool blends = batch->draw->finish->coverage == FX_BLENDED;
    const fx_triangle *t = lane.span->triangle;
    lane.candidate =
        blends || batch->job == FX_BATCH_ALPHA_TEST ? fx_candidate_under(trail, t) : trail->winner;
    if (!lane.candidate)
        return;
    if (blends)
        lane.candidate->fate = FX_FATE_BLENDED;
    lane.candidate->is_tested |= batch->job == FX_BATCH_SHADE;
    fx_read_triangle(w, batch, &lane);
    fx_read_settings(w, batch->draw, &lane);
    fx_watched_lane *grown =
        fx_arena_grow(w->session->arena, trail->lanes, (size_t)trail->lane_count, sizeof lane);
    if (grown) {
        trail->lanes = grown;
        grown[trail->lane_count++] = lane;
    }
}

static void on_filled(fx_probe *probe, fx_tile *tile)
{
    fx_trail *trail = trail_in(probe, tile);
    if (!trail)
        return;
    const fx_batch *batch = &tile->batch;
    trail->lane_count = 0;
    trail->lanes = NULL;
    for (const fx_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        int lane = find_lane(batch, span, fx_slot_at(trail->spot->x, trail->spot->y));
        if (lane >= 0)
            watch_lane(fx_watched_of(probe), batch, (fx_watched_lane){.lane = lane, .span = span});
    }
}

static void on_fetched(fx_probe *probe, fx_tile *tile)
{
    const fx_trail *trail = trail_in(probe, tile);
    for (int i = 0; trail && i < trail->lane_count; i++) {
        fx_read_textures(fx_watched_of(probe), &tile->batch, &trail->lanes[i]);
        if (tile->batch.job == FX_BATCH_ALPHA_TEST)
            test_alpha(fx_watched_of(probe), &tile->batch, &trail->lanes[i]);
    }
}

static void on_lit(fx_probe *probe, const fx_tile *tile, const fx_lamp_report *report)
{
    const fx_trail *trail = trail_in(probe, tile);
    for (int i = 0; trail && i < trail->lane_count; i++)
        fx_read_lamp(fx_watched_of(probe), tile, report, &trail->lanes[i]);
}

/* Rows of one stage share an event, which its colour then closes. */
static fx_event *open_event(const fx_watched *w, fx_watched_lane *lane, const char *stage)
{
    fx_event *last = lane->event_count ? &lane->events[lane->event_count - 1] : NULL;
    return last && strcmp(last->stage, stage) == 0 && !fx_event_number(last, "out")
               ? last
               : fx_add_lane_event(w, lane, stage, "");
}

static void on_rows(fx_probe *probe, const fx_tile *tile, const fx_noted_rows *rows)
{
    const fx_watched *w = fx_watched_of(probe);
    const fx_trail *trail = trail_in(probe, tile);
    for (int i = 0; trail && i < trail->lane_count; i++)
        fx_add_rows(w, open_event(w, &trail->lanes[i], rows->stage), rows, trail->lanes[i].lane);
}

static void note_lane(const fx_watched *w, const fx_batch *batch, fx_watched_lane *lane,
                      const char *stage)
{
    const uint16_t now[3] = {batch->color[0][lane->lane], batch->color[1][lane->lane],
                             batch->color[2][lane->lane]};
    if (!lane->has_color) /* a surface with effects reports its light as a stage */
        fx_read_color(w, batch, lane);
    else if (stage || memcmp(now, lane->color, sizeof now) != 0)
        add_change(w, open_event(w, lane, stage ? stage : "unnamed"), lane->color, now);
}

static void on_colored(fx_probe *probe, fx_tile *tile)
{
    const fx_trail *trail = trail_in(probe, tile);
    for (int i = 0; trail && i < trail->lane_count; i++)
        note_lane(fx_watched_of(probe), &tile->batch, &trail->lanes[i], NULL);
}

static void on_batch(fx_probe *probe, const fx_tile *tile, const char *stage)
{
    const fx_trail *trail = trail_in(probe, tile);
    for (int i = 0; trail && i < trail->lane_count; i++)
        note_lane(fx_watched_of(probe), &tile->batch, &trail->lanes[i], stage);
}

static void on_sample(fx_probe *probe, const fx_tile *tile, const fx_noted_rows *place,
                      const fx_hdr_image *image)
{
    on_rows(probe, tile, place);
    const fx_trail *trail = trail_in(probe, tile);
    if (!trail || !trail->lane_count || tile->frame->post.exposure)
        return;
    int at[2];
    for (size_t k = 0; k < 2; k++) {
        uint16_t bits = place->first[k * FX_BATCH_ROW + (size_t)trail->lanes->lane];
        at[k] = (2 * (place->format.is_signed ? (int16_t)bits : bits) >> place->format.bits) + 1;
    }
    for (int pass = 0; pass < tile->frame->pass_count; pass++) {
        fx_spot *spot = &historian_of(fx_watched_of(probe))->spots[pass];
        const fx_rect *within = &tile->frame->passes[pass].view.scissor;
        if (tile->frame->passes[pass].image == image && !spot->is_done)
            *spot = (fx_spot){.x = fx_clamp(at[0] >> 1, within->left, within->right - 1),
                              .y = fx_clamp(at[1] >> 1, within->top, within->bottom - 1),
                              .is_wanted = true};
    }
}

static void store_lane(const fx_watched *w, const fx_tile *tile, fx_watched_lane *lane)
{
    fx_spot *spot = ((fx_trail *)w->own)->spot;
    uint16_t now[3];
    read_tile(spot, tile, now);
    note_lane(w, &tile->batch, lane, NULL);
    if (lane->candidate->fate == FX_FATE_BLENDED) {
        const int64_t alpha = tile->batch.alpha_q15[lane->lane];
        fx_event *event = fx_add_lane_event(w, lane, "blend", "out = in + (over - in) * alpha");
        fx_add_color(w, event, "over", lane->color);
        fx_add_number(w, event, "alpha", FX_AS_SIGNED(15), 1, &alpha);
        add_change(w, event, spot->color, now);
    }
    memcpy(spot->color, now, sizeof now);
    publish(w, lane);
}

static void on_stored(fx_probe *probe, fx_tile *tile, const fx_span *span)
{
    const fx_trail *trail = trail_in(probe, tile);
    for (int i = 0; trail && i < trail->lane_count; i++)
        if (trail->lanes[i].span == span)
            store_lane(fx_watched_of(probe), tile, &trail->lanes[i]);
}

static void on_block_begun(fx_probe *probe, const fx_tile *tile, uint32_t block, uint64_t mask)
{
    fx_trail *trail = trail_in(probe, tile);
    if (!trail)
        return;
    const int slot = fx_slot_at(trail->spot->x, trail->spot->y);
    const bool is_held = slot / 64 == (int)block && mask >> slot % 64 & 1;
    trail->lanes =
        is_held ? FX_NEW(fx_watched_of(probe)->session->arena, fx_watched_lane, 1) : NULL;
    trail->lane_count = trail->lanes != NULL;
    if (!trail->lanes)
        return;
    fx_candidate *water = trail->is_shaded ? fx_nearest_water(trail) : trail->winner;
    *trail->lanes = (fx_watched_lane){.lane = slot % 64, .candidate = water};
    if (water && trail->is_shaded)
        water->fate = FX_FATE_BLENDED;
    if (water)
        fx_read_triangle(fx_watched_of(probe), &tile->batch, trail->lanes);
}

static void on_block_stored(fx_probe *probe, const fx_tile *tile, const char *stage)
{
    const fx_watched *w = fx_watched_of(probe);
    fx_trail *trail = trail_in(probe, tile);
    if (!trail || !trail->lane_count)
        return;
    fx_event *event = open_event(w, trail->lanes, stage);
    if (trail->is_shaded)
        fx_add_color(w, event, "in", trail->spot->color);
    read_tile(trail->spot, tile, trail->spot->color);
    fx_add_color(w, event, "out", trail->spot->color);
    publish(w, trail->lanes);
    trail->lane_count = 0;
}

/* ---- Tiles */

static bool awaits_child(const fx_trail *trail)
{
    return trail->winner && trail->winner->fate == FX_FATE_OPENING && !trail->winner->is_tested;
}

static void on_shaded(fx_probe *probe, fx_tile *tile)
{
    const fx_watched *w = fx_watched_of(probe);
    fx_trail *trail = trail_in(probe, tile);
    if (trail)
        trail->is_shaded = true;
    if (!trail || !trail->holds_pixel || awaits_child(trail) ||
        (trail->winner && !tile->frame->shows_depth))
        return;
    read_tile(trail->spot, tile, trail->spot->color);
    fx_event *event = add_event(w, trail->winner ? "depth view" : "background", "");
    fx_add_color(w, event, "out", trail->spot->color);
}

static void on_tile(fx_probe *probe, const fx_tile *tile, const char *stage)
{
    const fx_watched *w = fx_watched_of(probe);
    const fx_trail *trail = trail_in(probe, tile);
    if (!trail || !trail->holds_pixel || awaits_child(trail))
        return;
    uint16_t now[3];
    read_tile(trail->spot, tile, now);
    if (memcmp(now, trail->spot->color, sizeof now) == 0)
        return;
    fx_event *event = add_event(w, stage, "");
    if (strcmp(stage, "fog") == 0)
        fx_read_billows(w, event);
    add_change(w, event, trail->spot->color, now);
}

static void on_opened(fx_probe *probe, const fx_tile *tile, uint32_t number)
{
    const fx_watched *w = fx_watched_of(probe);
    const fx_trail *trail = trail_in(probe, tile);
    if (!trail || !awaits_child(trail) || trail->winner->triangle.item.first_vertex != number)
        return;
    trail->winner->is_tested = true;
    const fx_opening_view *opening = &w->view->openings[number];
    fx_event *event = add_event(w, "portal", "out = the child view's colour * kept + added");
    if (event)
        event->fragment = trail->winner->fragment;
    const uint16_t *kept = opening->kept_q15;
    fx_add_number(w, event, "kept", FX_AS_UNSIGNED(15), 3,
                  (const int64_t[]){kept[0], kept[1], kept[2]});
    fx_add_color(w, event, "added", opening->added);
    if (opening->view)
        fx_add_color(w, event, "in", trail->spot->color);
    read_tile(trail->spot, tile, trail->spot->color);
    fx_add_color(w, event, "out", trail->spot->color);
}

static void on_finished(fx_probe *probe, fx_tile *tile)
{
    const fx_watched *w = fx_watched_of(probe);
    const fx_trail *trail = trail_in(probe, tile);
    on_tile(probe, tile, "unnamed");
    for (int i = 0; trail && i < trail->candidate_count; i++)
        historian_of(w)->fragments[trail->candidates[i].fragment] =
            fx_describe_candidate(w, &trail->candidates[i]);
}

static void on_developed(fx_probe *probe, const char *stage, const uint16_t color[3],
                         uint16_t dither)
{
    const fx_watched *w = fx_watched_of(probe);
    add_change(w, add_event(w, stage, ""), ((fx_trail *)w->own)->spot->color, color);
    historian_of(w)->dither = dither;
}

/* ---- Rounds. Where an earlier pass was sampled is known only afterwards, so it is drawn again. */

static void watch_view(fx_watched *w, fx_spot *spot, const fx_post *post)
{
    fx_trail *trail = w->own = FX_NEW(w->session->arena, fx_trail, 1);
    if (!trail)
        return;
    trail->spot = spot;
    trail->name = w->name;
    if (post->exposure_count > 1)
        trail->name = fx_session_text(w->session, "%s, sample %d", w->name, post->exposure + 1);
    if (!fx_is_in_last_pass(w))
        trail->name = fx_session_text(w->session, "%s, at %d,%d", w->name, spot->x, spot->y);
    w->probe.pixel[0] = spot->x;
    w->probe.pixel[1] = spot->y;
    w->probe.developed = on_developed;
}

static void prepare(fx_session *s, fx_frame *frame)
{
    historian *h = s->own;
    if (h->round == 0 && frame->post.exposure == 0) {
        h->spot_count = frame->pass_count;
        h->spots = FX_NEW(s->arena, fx_spot, h->spot_count);
    }
    const bool is_followed = h->round > 0 && frame->post.exposure == 0;
    fx_spot *last = FX_NEW(s->arena, fx_spot, 1);
    if (s->arena->failed)
        return;
    *last = (fx_spot){.x = h->history.x, .y = h->history.y};
    for (fx_watched *w = s->first; w; w = w->next) {
        if (h->round == 0 && fx_is_in_last_pass(w))
            watch_view(w, last, &frame->post);
        if (is_followed && h->spots[w->pass_index].is_wanted)
            watch_view(w, &h->spots[w->pass_index], &frame->post);
    }
    int pass_count = 0;
    for (int pass = 0; is_followed && pass < h->spot_count; pass++) {
        pass_count = h->spots[pass].is_wanted ? pass + 1 : pass_count;
        h->spots[pass].is_done |= h->spots[pass].is_wanted;
        h->spots[pass].is_wanted = false;
    }
    if (h->round > 0) {
        frame->pass_count = pass_count;
        frame->post = (fx_post){.exposure_count = 1};
    }
}

static bool wants_round(const historian *h)
{
    for (int pass = 0; pass < h->spot_count; pass++)
        if (h->spots[pass].is_wanted)
            return h->round < MOST_ROUNDS;
    return false;
}

/* The last event is read from the framebuffer itself. */
static void add_store(fx_session *s, historian *h)
{
    const fx_watched *w = s->first;
    while (!fx_is_in_last_pass(w))
        w = w->next;
    const fx_target *target = s->target;
    const uint32_t rgb = target->pixels[(ptrdiff_t)h->history.y * target->pitch + h->history.x];
    h->history.color = rgb & 0xffffff;
    fx_event *event = add_event(w, "store", "level = (in + dither) / 16, rounded down");
    fx_add_color(w, event, "in", ((fx_trail *)w->own)->spot->color);
    fx_add_number(w, event, "dither", FX_AS_COLOR, 1, (const int64_t[]){h->dither});
    fx_add_number(w, event, "level", FX_AS_UNSIGNED(0), 3,
                  (const int64_t[]){rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255});
}

/* Moves the events from `first` on to the front, since they happened before the others. */
static void put_first(fx_session *s, historian *h, int first)
{
    const size_t count = (size_t)h->history.event_count, late = count - (size_t)first;
    const fx_event *copy = fx_arena_copy(s->arena, h->events, count, sizeof *copy);
    for (size_t i = 0; copy && i < count; i++)
        h->events[(i + late) % count] = copy[i];
}

const fx_history *fx_paint_history(fx_session *s, int x, int y, fx_error *err)
{
    historian *h = s->own = FX_NEW(s->arena, historian, 1);
    if (!h) {
        fx_fail_memory(err);
        return NULL;
    }
    h->history = (fx_history){.x = x, .y = y};
    s->prepare = prepare;
    s->tool = (fx_probe){.projected = fx_find_candidates,
                         .binned = on_binned,
                         .visible = on_visible,
                         .filled = on_filled,
                         .fetched = on_fetched,
                         .lit = on_lit,
                         .colored = on_colored,
                         .stored = on_stored,
                         .shaded = on_shaded,
                         .opened = on_opened,
                         .finished = on_finished,
                         .rows_noted = on_rows,
                         .batch_noted = on_batch,
                         .block_begun = on_block_begun,
                         .block_stored = on_block_stored,
                         .tile_noted = on_tile,
                         .sample_noted = on_sample};
    if (!fx_session_paint(s, err))
        return NULL;
    add_store(s, h);
    for (h->round = 1; wants_round(h); h->round++) {
        int first = h->history.event_count;
        if (!fx_session_paint(s, err))
            return NULL;
        put_first(s, h, first);
    }
    h->history.fragments = h->fragments;
    h->history.events = h->events;
    return !s->arena->failed || fx_fail_memory(err) ? &h->history : NULL;
}
