/* The frame stepper's timeline. A run's width grows with the cube root of its steps, so that one
 * draw's shading can be found beside ten thousand triangles. */
#include "app/inspector/inspector.h"

#include <math.h>
#include <string.h>

enum { WIDEST_TIMELINE = 460, PLAYING_SECONDS = 40 };

static double weight_of(const fx_step_run *run)
{
    return run->phase == FX_PHASE_POST      ? 4
           : run->phase == FX_PHASE_SHADING ? 3
                                            : 2 * cbrt(run->count);
}

static double weight_before(const fx_steps *steps, int run)
{
    double sum = 0;
    for (int i = 0; i < run; i++)
        sum += weight_of(&steps->runs[i]);
    return sum;
}

static int run_of(const fx_steps *steps, int step)
{
    int run = 0;
    while (run + 1 < steps->run_count && step >= steps->runs[run + 1].first)
        run++;
    return run;
}

static double share_at(const fx_steps *steps, int step)
{
    const int index = run_of(steps, step);
    const fx_step_run *run = &steps->runs[index];
    return (weight_before(steps, index) + weight_of(run) * (step - run->first + 0.5) / run->count) /
           weight_before(steps, steps->run_count);
}

static int step_at(const fx_steps *steps, double share)
{
    double left = fmax(share, 0) * weight_before(steps, steps->run_count);
    for (const fx_step_run *run = steps->runs; run && run < steps->runs + steps->run_count; run++) {
        if (left < weight_of(run))
            return run->first + (int)(left / weight_of(run) * run->count);
        left -= weight_of(run);
    }
    return steps->count;
}

/* ---- Moving */

typedef enum stride { BY_STEP, BY_DRAW, BY_PHASE } stride;

static bool are_one_phase(const fx_step_run *a, const fx_step_run *b)
{
    return a->phase == b->phase && a->phase != FX_PHASE_POST && a->view == b->view &&
           (a->phase != FX_PHASE_STENCIL || strcmp(a->detail, b->detail) == 0);
}

/* A draw or a phase is shown as it ends. */
static void move(viewer *v, stride by, int direction)
{
    inspector *in = v->mode_state;
    const fx_steps *steps = in->steps;
    int *step = &v->live.shot.step;
    in->plays_steps = false;
    *step = min_int(*step, steps->count);
    if (by == BY_STEP) {
        *step = clamp_int(*step + direction, 1, steps->count);
        return;
    }
    const fx_step_run *run = &steps->runs[run_of(steps, *step + (direction > 0))];
    const fx_step_run *last = direction > 0 ? &steps->runs[steps->run_count - 1] : steps->runs;
    while (by == BY_PHASE && run != last && are_one_phase(run, run + direction))
        run += direction;
    *step = direction > 0 ? run->first + run->count - 1 : max_int(run->first - 1, 1);
}

static void play(viewer *v)
{
    inspector *in = v->mode_state;
    in->plays_steps = !in->plays_steps;
    in->playhead =
        v->live.shot.step < in->steps->count ? share_at(in->steps, v->live.shot.step) : 0;
}

bool steps_update(viewer *v, double seconds)
{
    inspector *in = v->mode_state;
    if (!in->plays_steps || !in->steps)
        return false;
    in->playhead += seconds * v->speed / PLAYING_SECONDS;
    v->live.shot.step = step_at(in->steps, in->playhead);
    in->plays_steps = in->playhead < 1;
    return true;
}

bool steps_handle(viewer *v, const event *e)
{
    inspector *in = v->mode_state;
    if (e->kind != EVENT_KEY_DOWN || e->modifiers & (WITH_CTRL | WITH_ALT))
        return false;
    /* A key may come before the page's first picture, which is what lists the steps. */
    if (!in->steps && v->picture.pixels)
        viewer_draw(v, &v->picture, &v->error);
    if (!in->steps)
        return false;
    if (e->key == KEY_LEFT || e->key == KEY_RIGHT)
        move(v, e->modifiers & WITH_SHIFT ? BY_DRAW : BY_STEP, e->key == KEY_LEFT ? -1 : 1);
    else if (e->key == KEY_UP || e->key == KEY_DOWN)
        move(v, BY_PHASE, e->key == KEY_UP ? -1 : 1);
    else if (e->key == KEY_HOME || e->key == KEY_END)
        in->plays_steps = false, v->live.shot.step = e->key == KEY_HOME ? 1 : in->steps->count;
    else if (e->key == ' ')
        play(v);
    else
        return false;
    return true;
}

/* ---- The panel */

static color phase_ink(fx_phase phase)
{
    static const int places[FX_PHASE_COUNT] = {0, 3, 4, 1, 5};
    return ui_palette(places[phase]);
}

static void draw_phases(const canvas *c, rect track, const fx_steps *steps)
{
    const double scale = track.width / weight_before(steps, steps->run_count);
    double start = 0, end = 0;
    for (int i = 0; i < steps->run_count; i++) {
        const fx_step_run *run = &steps->runs[i];
        end += weight_of(run) * scale;
        if (i + 1 < steps->run_count && are_one_phase(run, run + 1))
            continue;
        rect box = {track.x + (int)start, track.y, (int)end - (int)start, track.height};
        box.width -= box.width > 3;
        const bool is_reached = share_at(steps, steps->shown) * track.width >= start;
        const char *name =
            run->phase == FX_PHASE_POST ? run->subject : fx_phase_legend(run->phase)->name;
        canvas_fill_rounded(c, box, 1, color_faded(phase_ink(run->phase), is_reached ? 1 : 0.35));
        if (font_width(name) + 6 <= box.width)
            canvas_text(c, rect_inset(box, 3, 0), ALIGN_LEFT,
                        is_reached ? COLOR_ON_ACCENT : COLOR_TEXT, name);
        start = end;
    }
}

static void timeline(viewer *v, rect box)
{
    inspector *in = v->mode_state;
    ui *u = &v->ui;
    ui_touch t = ui_interact(u, box);
    if (t.is_dragged) {
        in->plays_steps = false;
        v->live.shot.step = step_at(in->steps, (u->pointer_x + 0.5 - box.x) / box.width);
    }
    if (t.nudge)
        move(v, BY_STEP, t.nudge);
    ui_changed(u, t.is_dragged || t.nudge);
    if (!u->canvas.target.pixels)
        return;
    draw_phases(&u->canvas, rect_inset(box, 0, 1), in->steps);
    int x = box.x + (int)(share_at(in->steps, in->steps->shown) * box.width);
    canvas_fill(&u->canvas, (rect){x - 2, box.y - 1, 4, box.height + 2}, COLOR_PANEL);
    canvas_fill(&u->canvas, (rect){x - 1, box.y - 1, 2, box.height + 2}, 0xffffffffu);
}

static void describe_step(const fx_steps *steps, char *text, size_t size)
{
    const fx_step_run *run = &steps->runs[steps->shown_run];
    const int done = steps->shown - run->first + 1;
    append(text, size, "%s", run->subject);
    if (run->phase == FX_PHASE_STENCIL)
        append(text, size, " from %s: side %d of %d", run->detail, done, run->count);
    else if (*run->detail && strcmp(run->detail, run->subject) != 0)
        append(text, size, " (%s)", run->detail);
    if (!run->has_triangles)
        return;
    append(text, size, ": triangle %d of %d, ", done, run->count);
    if (steps->tiles)
        append(text, size, "in %d tile%s", steps->tiles, steps->tiles > 1 ? "s" : "");
    else
        append(text, size, "culled");
}

static bool small_button(ui *u, rect *row, const char *label)
{
    ui_place(u, rect_cut_left(row, 15));
    rect_cut_left(row, 1);
    return ui_button(u, label, false);
}

static void transport(viewer *v, rect *row)
{
    const inspector *in = v->mode_state;
    ui *u = &v->ui;
    if (small_button(u, row, SYMBOL_PREVIOUS SYMBOL_PREVIOUS))
        move(v, BY_DRAW, -1);
    if (small_button(u, row, SYMBOL_PREVIOUS))
        move(v, BY_STEP, -1);
    if (small_button(u, row, in->plays_steps ? SYMBOL_PAUSE : SYMBOL_PLAY))
        play(v);
    if (small_button(u, row, SYMBOL_NEXT))
        move(v, BY_STEP, 1);
    if (small_button(u, row, SYMBOL_NEXT SYMBOL_NEXT))
        move(v, BY_DRAW, 1);
    rect_cut_left(row, 4);
}

void steps_page(viewer *v, rect *room)
{
    const inspector *in = v->mode_state;
    const fx_steps *steps = in->steps;
    ui *u = &v->ui;
    if (!steps)
        return;
    const fx_step_run *run = &steps->runs[steps->shown_run];
    const fx_legend *legend = fx_phase_legend(run->phase);
    char what[400] = "", count[40] = "", title[100] = "";
    describe_step(steps, what, sizeof what);
    append(count, sizeof count, "%d of %d", steps->shown, steps->count);
    append(title, sizeof title, "%s, in %s", legend->name, run->view);
    rect area = rect_inset(*room, max_int(room->width - WIDEST_TIMELINE, 0) / 2, 0);
    ui_panel_begin(u, "steps", area, UI_BOTTOM);
    rect row = ui_row(u, UI_LINE - UI_GAP);
    canvas_text(&u->canvas, rect_cut_right(&row, font_width(count) + 6), ALIGN_RIGHT, COLOR_DIM,
                count);
    canvas_text(&u->canvas, row, ALIGN_LEFT, COLOR_TEXT, what);
    row = ui_row(u, UI_ROW);
    if (!in->is_saving)
        transport(v, &row);
    timeline(v, row);
    rect_cut_bottom(room, ui_panel_end(u).height + UI_MARGIN / 2);
    if (!in->is_folded)
        show_legend(u, room, UI_TOP, strcmp(run->view, "camera") ? title : NULL, legend);
}
