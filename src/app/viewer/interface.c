/* What is laid over the picture: the bar, the open panels, and messages. */
#include "app/viewer/parts.h"

#include <math.h>

#include "app/inspector/inspector.h"
#include "app/sculpt/sculpt.h"

enum { WIDEST_BAR = 460, WIDEST_ERROR = 400, WIDEST_CAPTION = 340 };

static rect centred(rect room, int width)
{
    return rect_inset(room, max_int(room.width - width, 0) / 2, 0);
}

static bool bar_button(viewer *v, rect *row, const char *label, bool is_lit)
{
    ui_place(&v->ui, rect_cut_left(row, ui_button_width(label)));
    rect_cut_left(row, UI_GAP);
    return ui_button(&v->ui, label, is_lit);
}

static void transport(viewer *v, rect row)
{
    ui *u = &v->ui;
    double duration = viewer_duration(v), *time = &v->live.shot.time;
    if (bar_button(v, &row, v->is_playing ? SYMBOL_PAUSE : SYMBOL_PLAY, false))
        act_play(v, 0);
    row = rect_inset(row, 4, 0);
    if (v->live.scene->clip_count > 1 && row.width > 180) {
        const char *name = clip_name(v->live.scene, v->live.shot.clip);
        canvas_text(&u->canvas, rect_cut_left(&row, min_int(font_width(name), 70)), ALIGN_LEFT,
                    COLOR_TEXT, name);
        rect_cut_left(&row, 6);
    }
    double in_loop = duration > 0 ? *time - floor(*time / duration) * duration : *time;
    char clock[32];
    snprintf(clock, sizeof clock, "%.2f s", in_loop);
    int clock_width = font_width(duration > 0 && duration < 10 ? "0.00 s" : "000.00 s") + 5;
    canvas_text(&u->canvas, rect_cut_right(&row, clock_width), ALIGN_RIGHT, COLOR_DIM, clock);
    if (duration <= 0)
        return;
    /* The very end of a loop is its start, so stop a hair short. */
    ui_range range = {.max = duration * (1 - 1e-6), .step = duration / 200};
    ui_place(u, row);
    if (ui_slider(u, NULL, &in_loop, range)) {
        *time = in_loop;
        v->is_scrubbing = true;
    }
}

static void bar(viewer *v, rect *room)
{
    static const struct {
        const char *label;
        viewer_panel *panel;
    } buttons[] = {{"Scenes", panel_scenes}, {"Options", panel_settings}, {"Help", panel_help}};
    ui *u = &v->ui;
    int buttons_width = v->guide ? ui_button_width(v->guide->keys.title) : -UI_GAP;
    for (int i = 0; i < COUNT_OF(buttons); i++)
        buttons_width += ui_button_width(buttons[i].label) + UI_GAP;
    bool has_motion = viewer_has_motion(v);
    ui_panel_begin(u, "bar", centred(*room, has_motion ? WIDEST_BAR : buttons_width + 6),
                   UI_BOTTOM);
    rect row = rect_inset(ui_row(u, UI_ROW), 3 - UI_PADDING, 0);
    rect right = rect_cut_right(&row, buttons_width);
    if (has_motion)
        transport(v, row);
    if (v->guide && bar_button(v, &right, v->guide->keys.title, false))
        v->guide->resume(v, 0);
    for (int i = 0; i < COUNT_OF(buttons); i++)
        if (bar_button(v, &right, buttons[i].label, v->panel == buttons[i].panel))
            viewer_toggle_panel(v, buttons[i].panel);
    rect_cut_bottom(room, ui_panel_end(u).height + UI_MARGIN);
}

static void error_banner(viewer *v, rect *room)
{
    ui *u = &v->ui;
    ui_panel_begin(u, "error", centred(*room, WIDEST_ERROR), UI_TOP);
    ui_row(u, 0);
    ui_paragraph(u, COLOR_ERROR, v->error.message);
    rect row = ui_row(u, UI_ROW);
    ui_place(u, rect_cut_right(&row, ui_button_width("Dismiss")));
    if (ui_button(u, "Dismiss", false))
        v->error.status = FX_OK;
    rect_cut_top(room, ui_panel_end(u).height + UI_MARGIN);
}

static void notice(viewer *v, rect room)
{
    rect box = centred(rect_cut_bottom(&room, UI_ROW + 4), font_width(v->notice) + 18);
    canvas_fill_rounded(&v->ui.canvas, box, box.height, COLOR_PANEL);
    canvas_text(&v->ui.canvas, rect_inset(box, 6, 0), ALIGN_CENTER, COLOR_TEXT, v->notice);
}

/* Returns the height that it takes. Where the title fits, it goes on a canvas of larger units. */
static int caption(viewer *v, rect room)
{
    fx_caption words = fx_scene_caption(v->studio->scene, v->live.shot.time);
    const canvas *c = &v->ui.canvas;
    int widest = min_int(room.width, WIDEST_CAPTION) - 2 * UI_PADDING - 2;
    if (words.opacity <= 0 || widest < 60)
        return 0;
    int zoom = 2 * font_width(words.text) + 2 <= widest ? 2 : 1;
    int width =
        min_int(max_int(zoom * font_width(words.text) + 2, font_width(words.detail)), widest);
    int detail_height =
        canvas_paragraph(&(canvas){0}, (rect){.width = width}, UI_LINE, 0, words.detail);
    rect box = rect_cut_bottom(&room, zoom * UI_LINE + detail_height + 8);
    int height = box.height;
    box.width = width + 2 * UI_PADDING + 2;
    canvas_fill_rounded(c, box, 4, color_faded(COLOR_PANEL, 0.8 * words.opacity));
    box = rect_inset(box, UI_PADDING + 1, 4);
    rect title = rect_cut_top(&box, zoom * UI_LINE);
    canvas large = canvas_on(&c->target, zoom * c->scale);
    canvas_text(&large, (rect){title.x / zoom, title.y / zoom, title.width / zoom, UI_LINE},
                ALIGN_LEFT, color_faded(COLOR_ACCENT, words.opacity), words.text);
    canvas_paragraph(c, box, UI_LINE, color_faded(COLOR_TEXT, words.opacity), words.detail);
    return height + UI_MARGIN;
}

void interface_run(viewer *v)
{
    rect room = rect_inset(v->ui.canvas.clip, UI_MARGIN, UI_MARGIN);
    if (v->error.status != FX_OK)
        error_banner(v, &room);
    if (v->saving.is_asking) {
        panel_unsaved(v, &room);
        return;
    }
    if (!v->hides_interface && !v->is_guided)
        bar(v, &room);
    rect whole = room;
    if (!v->hides_interface) {
        if (v->panel)
            v->panel(v, &room);
        if (v->mode->panel && room.width > 0)
            v->mode->panel(v, &room);
        if (!v->mode->panel && v->live.shot.look.view != FX_VIEW_LIT)
            show_legend(&v->ui, &room, UI_BOTTOM, NULL, fx_view_legend(v->live.shot.look.view));
        if (v->shows_timing && room.width > 0)
            panel_timing(v, &room);
        rect_cut_bottom(&whole, caption(v, room));
    }
    if (v->notice[0])
        notice(v, whole);
}
