/* A pixel's history: a magnifier, what covered it, what was done to it, and the numbers. */
#include "app/inspector/inspector.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LENS_PIXELS = 9,
    LENS_CELL = 5,
    LENS = LENS_PIXELS * LENS_CELL,
    LIST_WIDTH = 164,
    NUMBERS_WIDTH = 204,
    TWO_PANELS = 460,
    LIST_ROW = 12,
    CLICK_SLACK = 3,
};

/* ---- Choosing */

static int first_event_of(const fx_history *h, int fragment)
{
    for (int i = 0; i < h->event_count; i++)
        if (h->events[i].fragment == fragment)
            return i;
    return -1;
}

void pixel_select_event(inspector *in, int index)
{
    if (!in->history)
        return;
    in->event = clamp_int(index, 0, in->history->event_count - 1);
    in->fragment = in->history->events[in->event].fragment;
    snprintf(in->stage, sizeof in->stage, "%s", in->history->events[in->event].stage);
    in->reveals = true;
}

/* By number, or by the name of its stage or subject; else the first in the picture's own pass. */
static int find_event(const fx_history *h, const char *wanted)
{
    char *end;
    long number = strtol(wanted, &end, 10);
    if (number > 0 && !*end)
        return number < h->event_count ? (int)number - 1 : h->event_count - 1;
    int fallback = -1;
    for (int i = 0; i < h->event_count; i++) {
        const fx_event *e = &h->events[i];
        const fx_fragment *f = e->fragment < 0 ? NULL : &h->fragments[e->fragment];
        if (f && (!f->is_in_last_pass || f->fate == FX_FATE_ALPHA))
            continue;
        if (*wanted && (strcmp(e->stage, wanted) == 0 || strcmp(e->subject, wanted) == 0))
            return i;
        fallback = fallback < 0 ? i : fallback;
    }
    return fallback;
}

/* A new pixel stays on the same stage, so that one number can be watched from pixel to pixel. */
void pixel_adopt_history(viewer *v, const fx_history *history)
{
    inspector *in = v->mode_state;
    const bool is_alike = !in->wanted_stage && in->event < history->event_count &&
                          strcmp(history->events[in->event].stage, in->stage) == 0;
    const bool is_same_pixel = is_alike && in->shown.x == history->x && in->shown.y == history->y;
    in->history = history;
    if (!is_same_pixel || in->fragment >= history->fragment_count)
        pixel_select_event(
            in, is_alike ? in->event
                         : find_event(history, in->wanted_stage ? in->wanted_stage : in->stage));
    in->shown = v->live.pixel;
    in->wanted_stage = NULL;
}

static chosen_pixel pixel_under(const viewer *v, const int pointer[2])
{
    const fx_target *screen = &v->ui.canvas.target;
    return (chosen_pixel){true, (int)((int64_t)pointer[0] * v->live.width / screen->width),
                          (int)((int64_t)pointer[1] * v->live.height / screen->height)};
}

static bool nudge(viewer *v, const event *e)
{
    if (e->key < KEY_LEFT || e->key > KEY_DOWN || e->modifiers & (WITH_CTRL | WITH_ALT))
        return false;
    const int step = e->modifiers & WITH_SHIFT ? 10 : 1;
    v->live.pixel.x += step * ((e->key == KEY_RIGHT) - (e->key == KEY_LEFT));
    v->live.pixel.y += step * ((e->key == KEY_DOWN) - (e->key == KEY_UP));
    return true;
}

/* A click picks a pixel, and a drag is left to move the camera. */
bool pixel_handle(viewer *v, const event *e)
{
    inspector *in = v->mode_state;
    if (e->kind == EVENT_KEY_DOWN) {
        in->has_pointer = false;
        return nudge(v, e);
    }
    if (e->kind == EVENT_BUTTON_DOWN) {
        in->is_clicking = e->button == BUTTON_LEFT;
        in->pressed_at[0] = e->x, in->pressed_at[1] = e->y;
    }
    if (e->kind == EVENT_POINTER_MOVE) {
        in->pointer[0] = e->x, in->pointer[1] = e->y;
        in->is_clicking &= abs(e->x - in->pressed_at[0]) + abs(e->y - in->pressed_at[1]) <=
                           CLICK_SLACK * v->ui.canvas.scale;
        in->has_pointer = !v->ui.is_over_panel && (in->is_clicking || !v->controls.dragging);
        v->needs_paint = true;
        return in->is_clicking;
    }
    if (e->kind != EVENT_BUTTON_UP || !in->is_clicking)
        return false;
    in->is_clicking = in->has_pointer = false;
    v->live.pixel = pixel_under(v, in->pressed_at);
    return true;
}

/* ---- Over the picture */

static void draw_lens(const viewer *v, rect box, chosen_pixel centre)
{
    const canvas *c = &v->ui.canvas;
    const fx_target *picture = &v->picture;
    for (int i = 0; picture->pixels && i < LENS_PIXELS * LENS_PIXELS; i++) {
        const int column = i % LENS_PIXELS, row = i / LENS_PIXELS;
        const int x = centre.x + column - LENS_PIXELS / 2, y = centre.y + row - LENS_PIXELS / 2;
        const bool is_inside = rect_contains((rect){0, 0, picture->width, picture->height}, x, y);
        canvas_fill(
            c, (rect){box.x + column * LENS_CELL, box.y + row * LENS_CELL, LENS_CELL, LENS_CELL},
            is_inside ? opaque(picture->pixels[(ptrdiff_t)y * picture->pitch + x]) : COLOR_PANEL);
    }
    const int margin = LENS_PIXELS / 2 * LENS_CELL;
    const rect middle = {box.x + margin, box.y + margin, LENS_CELL, LENS_CELL};
    canvas_outline(c, rect_inset(middle, -1, -1), 0xffffffffu);
    canvas_outline(c, rect_inset(middle, -2, -2), 0x90000000u);
}

void pixel_marks(viewer *v)
{
    const inspector *in = v->mode_state;
    const canvas *c = &v->ui.canvas;
    const double scale = (double)c->target.width / v->live.width / c->scale;
    const fx_fragment *f =
        in->history && in->fragment >= 0 ? &in->history->fragments[in->fragment] : NULL;
    for (int k = 0; f && f->is_in_last_pass && k < 3; k++)
        canvas_line(c, f->corners[k][0] * scale, f->corners[k][1] * scale,
                    f->corners[(k + 1) % 3][0] * scale, f->corners[(k + 1) % 3][1] * scale,
                    COLOR_FOCUS);
    const rect mark = {(int)((v->live.pixel.x + 0.5) * scale) - 3,
                       (int)((v->live.pixel.y + 0.5) * scale) - 3, 7, 7};
    canvas_outline(c, rect_inset(mark, -1, -1), 0xb0000000u);
    canvas_outline(c, mark, 0xffffffffu);
    if (!in->has_pointer || in->is_saving)
        return;
    rect box = {in->pointer[0] / c->scale + 10, in->pointer[1] / c->scale - 10 - LENS, LENS, LENS};
    box.x -= box.x + LENS > c->clip.width ? LENS + 20 : 0;
    box.y += box.y < 0 ? LENS + 20 : 0;
    canvas_fill_rounded(c, rect_inset(box, -2, -2), 2, COLOR_PANEL);
    draw_lens(v, box, pixel_under(v, in->pointer));
}

/* ---- Lists */

static const char *no_name(const void *user, int index)
{
    (void)user, (void)index;
    return "";
}

/* A list whose rows the caller draws. Gives the box of its first row. */
static bool bare_list(ui *u, int *selected, int *first, int *rows, int count, rect *row)
{
    *rows = min_int(*rows, count);
    rect box = ui_row(u, *rows * LIST_ROW);
    ui_place(u, box);
    *row = (rect){box.x + 4, box.y, box.width - (count > *rows ? 12 : 8), LIST_ROW};
    return ui_list(u, selected, first, *rows, (ui_items){count, no_name, NULL});
}

static color fate_ink(fx_fate fate)
{
    return fate == FX_FATE_SEEN      ? ui_palette(1)
           : fate == FX_FATE_BLENDED ? ui_palette(0)
           : fate == FX_FATE_OPENING ? ui_palette(3)
                                     : COLOR_DIM;
}

static void fragment_list(viewer *v, int rows)
{
    inspector *in = v->mode_state;
    const fx_history *h = in->history;
    ui *u = &v->ui;
    rect row;
    if (in->reveals && in->fragment >= 0)
        in->first_fragment = clamp_int(in->first_fragment, in->fragment - rows + 1, in->fragment);
    if (bare_list(u, &in->fragment, &in->first_fragment, &rows, h->fragment_count, &row)) {
        const int fragment = in->fragment, first = first_event_of(h, fragment);
        pixel_select_event(in, first < 0 ? in->event : first);
        in->fragment = fragment;
    }
    for (int i = in->first_fragment; i < in->first_fragment + rows; i++, row.y += LIST_ROW) {
        const fx_fragment *f = &h->fragments[i];
        const char *fate = fx_fate_name(f->fate);
        rect line = row;
        canvas_text(&u->canvas, rect_cut_right(&line, font_width(fate) + 4), ALIGN_RIGHT,
                    fate_ink(f->fate), fate);
        canvas_text(&u->canvas, line, ALIGN_LEFT,
                    f->fate <= FX_FATE_OPENING ? COLOR_TEXT : COLOR_DIM, f->node);
    }
}

/* The colour that a stage gives, or for a light its diffuse term; 0 if it has neither. */
static color color_of(const fx_event *e)
{
    static const char *const names[] = {"out", "level", "diffuse", "colour"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const fx_number *n = fx_event_number(e, names[i]);
        color ink = 0xff;
        for (int c = 0; n && c < 3; c++) {
            double value = (double)n->raw[c] / (n->one == 1 ? 255 : n->one);
            value = strcmp(n->name, "diffuse") == 0 ? sqrt(value) : value;
            ink = ink << 8 | (color)lround(fmin(fmax(value, 0), 1) * 255);
        }
        if (n)
            return ink;
    }
    return 0;
}

static void event_list(viewer *v, int rows)
{
    inspector *in = v->mode_state;
    const fx_history *h = in->history;
    ui *u = &v->ui;
    rect row;
    if (in->reveals)
        in->first_event = clamp_int(in->first_event, in->event - rows + 1, in->event);
    in->reveals = false;
    if (bare_list(u, &in->event, &in->first_event, &rows, h->event_count, &row))
        pixel_select_event(in, in->event);
    for (int i = in->first_event; i < in->first_event + rows; i++, row.y += LIST_ROW) {
        const fx_event *e = &h->events[i];
        rect line = row, swatch = rect_inset(rect_cut_right(&line, 14), 0, 2);
        canvas_fill(&u->canvas, swatch, color_of(e));
        if (color_of(e))
            canvas_outline(&u->canvas, swatch, COLOR_WELL);
        canvas_text(&u->canvas, rect_cut_left(&line, min_int(font_width(e->stage) + 5, line.width)),
                    ALIGN_LEFT, COLOR_TEXT, e->stage);
        canvas_text(&u->canvas, line, ALIGN_LEFT, COLOR_DIM, e->subject);
    }
}

static void summary(viewer *v)
{
    const fx_history *h = ((const inspector *)v->mode_state)->history;
    ui *u = &v->ui;
    rect box = ui_row(u, LENS);
    draw_lens(v, rect_cut_left(&box, LENS), v->live.pixel);
    rect_cut_left(&box, UI_PADDING);
    char lines[4][40];
    snprintf(lines[0], sizeof *lines, "Pixel %d, %d", h->x, h->y);
    snprintf(lines[1], sizeof *lines, "#%06x", (unsigned)h->color);
    snprintf(lines[2], sizeof *lines, "%d fragment%s", h->fragment_count,
             h->fragment_count == 1 ? "" : "s");
    snprintf(lines[3], sizeof *lines, "%d stages", h->event_count);
    for (int i = 0; i < 4; i++)
        canvas_text(&u->canvas, rect_cut_top(&box, UI_LINE), ALIGN_LEFT,
                    i == 0   ? COLOR_ACCENT
                    : i == 1 ? COLOR_TEXT
                             : COLOR_DIM,
                    lines[i]);
}

/* ---- Numbers */

/* As many digits as fit. */
static void draw_figure(const canvas *c, rect box, color ink, double value, int decimals)
{
    char text[320]; /* the largest double has 309 digits */
    do
        snprintf(text, sizeof text, "%.*f", decimals, value);
    while (font_width(text) > box.width - 2 && decimals-- > 0);
    for (int digits = 4; font_width(text) > box.width - 2 && digits > 0; digits--)
        snprintf(text, sizeof text, "%.*g", digits, value);
    canvas_text(c, box, ALIGN_RIGHT, ink, text);
}

/* The raw integers are beside the name, and the real values beside the format. A row whose
 * integers are too long for that gives them a line of their own. */
static void number_rows(ui *u, const fx_number *n)
{
    rect raws = ui_row(u, UI_LINE - UI_GAP), name = raws;
    int column = min_int((raws.width - 40) / max_int(n->count, 3), 44), widest = column;
    for (int k = 0; k < n->count; k++) {
        char text[32];
        snprintf(text, sizeof text, "%.0f", (double)n->raw[k]);
        widest = max_int(widest, font_width(text) + 4);
    }
    widest = min_int(widest, raws.width / n->count);
    canvas_text(&u->canvas, name, ALIGN_LEFT, COLOR_TEXT, n->name);
    if (font_width(n->name) + n->count * widest > raws.width)
        raws = ui_row(u, UI_LINE - UI_GAP);
    rect values = n->one == 1 ? (rect){0} : ui_row(u, UI_LINE - UI_GAP);
    if (n->one != 1)
        canvas_text(&u->canvas, values, ALIGN_LEFT, COLOR_DIM, n->format);
    for (int k = n->count - 1; k >= 0; k--) {
        draw_figure(&u->canvas, rect_cut_right(&raws, widest), COLOR_TEXT, (double)n->raw[k], 0);
        rect box = rect_cut_right(&values, widest);
        if (n->one != 1)
            draw_figure(&u->canvas, rect_cut_right(&box, column), ui_palette(0),
                        (double)n->raw[k] / n->one, 4);
    }
    rect rule = ui_row(u, 1);
    canvas_fill(&u->canvas, (rect){rule.x, rule.y - 1, rule.width, 1}, 0x10ffffffu);
    u->next_y -= UI_GAP;
}

static void describe_fragment(ui *u, const fx_fragment *f)
{
    ui_value(u, "Node", "%s", f->node);
    if (*f->material)
        ui_value(u, "Material", "%s", f->material);
    if (f->triangle >= 0)
        ui_value(u, "Triangle", "%d", f->triangle);
    ui_value(u, "Distance", "%.5g", f->distance);
}

static void numbers(viewer *v)
{
    const inspector *in = v->mode_state;
    const fx_history *h = in->history;
    const fx_event *e = &h->events[in->event];
    ui *u = &v->ui;
    if (in->fragment != e->fragment) {
        const fx_fragment *f = &h->fragments[in->fragment];
        ui_heading(u, fx_fate_name(f->fate));
        ui_value(u, "View", "%s", f->view);
        describe_fragment(u, f);
        number_rows(u, &(fx_number){"depth", 1, {f->depth_q30}, 0x1p30, "Q30"});
        return;
    }
    char title[160] = "";
    append(title, sizeof title, "%s%s%s", e->stage, *e->subject ? ": " : "", e->subject);
    ui_heading(u, title);
    ui_paragraph(u, COLOR_DIM, e->formula);
    if (strcmp(e->view, "camera") != 0)
        ui_value(u, "View", "%s", e->view);
    if (strcmp(e->stage, "triangle") == 0)
        describe_fragment(u, &h->fragments[e->fragment]);
    for (int i = 0; i < e->number_count; i++)
        number_rows(u, &e->numbers[i]);
}

/* With room for only one panel, it keeps to the side away from the pixel. */
void pixel_page(viewer *v, rect *room)
{
    inspector *in = v->mode_state;
    ui *u = &v->ui;
    if (!in->history)
        return;
    const bool has_two = room->width >= TWO_PANELS;
    const bool is_left = has_two || v->live.pixel.x > v->live.width / 2;
    const int spare_rows = (room->height - LENS - 4 * UI_ROW) / LIST_ROW;
    const int fragment_rows = min_int(has_two ? 6 : 2, in->history->fragment_count);
    const int width = has_two ? LIST_WIDTH : LIST_WIDTH + 8;
    ui_panel_begin(u, "pixel", is_left ? rect_cut_left(room, width) : rect_cut_right(room, width),
                   UI_TOP);
    summary(v);
    if (fragment_rows) {
        ui_heading(u, "What covered it");
        fragment_list(v, fragment_rows);
    }
    if (in->wants_numbers && !has_two)
        u->panel->scroll = u->next_y + UI_PADDING;
    in->wants_numbers &= !u->canvas.target.pixels;
    ui_heading(u, "What was done");
    event_list(v, has_two ? max_int(spare_rows - fragment_rows, 3) : 3);
    if (has_two) {
        ui_panel_end(u);
        ui_panel_begin(u, "numbers", rect_cut_right(room, NUMBERS_WIDTH), UI_TOP);
    }
    numbers(v);
    ui_panel_end(u);
}
