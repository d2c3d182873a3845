#include "app/ui/ui.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "app/text.h"

enum { MAX_TEXT = 256, RADIUS = 2, KNOB = 7, LIST_ROW = 12 };

void ui_draw_heading(const canvas *c, rect box, const char *text)
{
    canvas_text(c, box, ALIGN_LEFT, COLOR_ACCENT, text);
    rect_cut_left(&box, min_int(font_width(text) + 5, box.width));
    canvas_fill(c, (rect){box.x, box.y + box.height / 2, box.width, 1}, COLOR_WELL);
}

void ui_heading(ui *u, const char *text)
{
    bool is_first = u->next_y == 0;
    rect box = ui_row(u, UI_LINE + (is_first ? 0 : 4));
    ui_draw_heading(&u->canvas, rect_cut_bottom(&box, UI_LINE), text);
}

void ui_label(ui *u, color ink, const char *format, ...)
{
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    canvas_text(&u->canvas, ui_row(u, UI_LINE - UI_GAP), ALIGN_LEFT, ink, text);
}

void ui_value(ui *u, const char *label, const char *format, ...)
{
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    rect box = ui_row(u, UI_LINE - UI_GAP);
    rect value_box = rect_cut_right(&box, min_int(font_width(text) + 4, box.width * 3 / 4));
    canvas_text(&u->canvas, box, ALIGN_LEFT, COLOR_DIM, label);
    canvas_text(&u->canvas, value_box, ALIGN_RIGHT, COLOR_TEXT, text);
}

void ui_paragraph(ui *u, color ink, const char *text)
{
    int width = u->panel->box.width - 2 * UI_PADDING;
    int height = canvas_paragraph(&(canvas){0}, (rect){.width = width}, UI_LINE, ink, text);
    if (height > 0)
        canvas_paragraph(&u->canvas, rect_inset(ui_row(u, height - UI_GAP), 0, -UI_GAP / 2),
                         UI_LINE, ink, text);
}

int ui_button_width(const char *label)
{
    return font_width(label) + 12;
}

bool ui_button(ui *u, const char *label, bool is_lit)
{
    rect box = ui_row(u, UI_ROW);
    ui_touch t = ui_interact(u, box);
    color face = is_lit ? COLOR_ACCENT : t.is_hovered ? COLOR_HOVER : COLOR_WELL;
    canvas_fill_rounded(&u->canvas, box, RADIUS, face);
    canvas_text(&u->canvas, rect_inset(box, 1, 0), ALIGN_CENTER,
                is_lit ? COLOR_ON_ACCENT : COLOR_TEXT, label);
    return ui_changed(u, t.is_pressed);
}

static void draw_label(ui *u, rect box, ui_touch t, const char *label)
{
    canvas_text(&u->canvas, box, ALIGN_LEFT, t.is_hovered || t.is_focused ? COLOR_TEXT : COLOR_DIM,
                label);
}

bool ui_toggle(ui *u, const char *label, bool *value)
{
    rect box = ui_row(u, UI_ROW);
    ui_touch t = ui_interact(u, box);
    bool was = *value;
    *value = t.nudge ? t.nudge > 0 : was != t.is_pressed;
    rect track = rect_inset(rect_cut_right(&box, 17), 0, 2), knob = rect_inset(track, 1, 1);
    knob = *value ? rect_cut_right(&knob, KNOB) : rect_cut_left(&knob, KNOB);
    draw_label(u, box, t, label);
    canvas_fill_rounded(&u->canvas, track, KNOB, *value ? COLOR_ACCENT : COLOR_HOVER);
    canvas_fill_rounded(&u->canvas, knob, KNOB, *value ? COLOR_ON_ACCENT : COLOR_DIM);
    return ui_changed(u, *value != was);
}

bool ui_choice(ui *u, const char *label, int *index, ui_items items)
{
    rect box = ui_row(u, UI_ROW);
    ui_touch t = ui_interact(u, box);
    rect well = rect_cut_right(&box, label ? box.width / 2 : box.width);
    bool is_on_back = t.is_dragged && u->pointer_x >= well.x && u->pointer_x < well.x + UI_ROW;
    int step = t.is_pressed ? (is_on_back ? -1 : 1) : t.nudge;
    *index = (*index + step + items.count) % items.count;
    draw_label(u, box, t, label ? label : "");
    canvas_fill_rounded(&u->canvas, well, RADIUS, t.is_hovered ? COLOR_HOVER : COLOR_WELL);
    canvas_text(&u->canvas, rect_cut_left(&well, 10), ALIGN_CENTER, COLOR_DIM, SYMBOL_PREVIOUS);
    canvas_text(&u->canvas, rect_cut_right(&well, 10), ALIGN_CENTER, COLOR_DIM, SYMBOL_NEXT);
    canvas_text(&u->canvas, well, ALIGN_CENTER, COLOR_TEXT, items.name(items.user, *index));
    return ui_changed(u, step != 0);
}

static double share_of(double value, ui_range r)
{
    if (r.max <= r.min)
        return 0;
    value = clamp_real(value, r.min, r.max);
    return r.is_logarithmic ? log(value / r.min) / log(r.max / r.min)
                            : (value - r.min) / (r.max - r.min);
}

static double value_at(double share, ui_range r)
{
    if (r.is_logarithmic)
        return r.min * pow(r.max / r.min, share);
    return r.min + round(share * (r.max - r.min) / r.step) * r.step;
}

static void draw_track(ui *u, rect box, double share, bool is_hovered)
{
    rect track = rect_inset(box, 0, (box.height - 3) / 2);
    int x = (int)lround(share * (box.width - KNOB));
    canvas_fill_rounded(&u->canvas, track, RADIUS, COLOR_HOVER);
    track.width = x + KNOB / 2;
    canvas_fill_rounded(&u->canvas, track, RADIUS, COLOR_ACCENT);
    rect knob = {box.x + x, box.y + (box.height - KNOB) / 2, KNOB, KNOB};
    canvas_fill_rounded(&u->canvas, knob, KNOB, is_hovered ? COLOR_TEXT : COLOR_ACCENT);
}

bool ui_slider(ui *u, const char *label, double *value, ui_range range)
{
    rect box = ui_row(u, UI_ROW);
    ui_touch t = ui_interact(u, box);
    rect track = rect_cut_right(&box, label ? box.width * 2 / 5 : box.width);
    double was = *value, x = u->pointer_x - track.x - KNOB / 2.0;
    bool is_on_label = t.is_pressed && u->pointer_x < track.x;
    if (t.is_dragged && !is_on_label)
        *value = value_at(clamp_real(x / max_int(track.width - KNOB, 1), 0, 1), range);
    if (t.nudge)
        *value = range.is_logarithmic ? was * pow(range.step, t.nudge) : was + range.step * t.nudge;
    if (*value != was)
        *value = clamp_real(*value, range.min, range.max);
    if (label) {
        char number[32];
        snprintf(number, sizeof number, fabs(*value) < 1000 ? "%.3g" : "%.0f", *value);
        rect_cut_right(&box, 3);
        rect number_box = rect_cut_right(&box, min_int(font_width(number), box.width));
        canvas_text(&u->canvas, number_box, ALIGN_RIGHT, COLOR_TEXT, number);
        draw_label(u, box, t, label);
    }
    draw_track(u, track, share_of(*value, range), t.is_hovered);
    return ui_changed(u, *value != was);
}

/* At either end the arrow is left untaken, so that it moves the focus on. */
static int list_key_step(ui *u, int selected, int count, int rows)
{
    if (selected > 0 && ui_take_key(u, KEY_UP))
        return -1;
    if (selected < count - 1 && ui_take_key(u, KEY_DOWN))
        return 1;
    return (ui_take_key(u, KEY_PAGE_DOWN) - ui_take_key(u, KEY_PAGE_UP)) * rows +
           (ui_take_key(u, KEY_END) - ui_take_key(u, KEY_HOME)) * count;
}

bool ui_list(ui *u, int *selected, int *first, int rows, ui_items items)
{
    rows = min_int(rows, items.count);
    rect box = ui_row(u, rows * LIST_ROW);
    ui_touch t = ui_interact(u, box);
    int step = t.is_focused ? list_key_step(u, *selected, items.count, rows) : 0;
    bool is_picked = rows > 0 && (step != 0 || t.is_pressed);
    if (t.is_pressed && t.is_dragged)
        *selected = *first + (u->pointer_y - box.y) / LIST_ROW;
    if (is_picked) {
        *selected = clamp_int(*selected + step, 0, items.count - 1);
        *first = clamp_int(*first, *selected - rows + 1, *selected);
    }
    if (items.count > rows) {
        *first -= 2 * ui_take_wheel(u, box);
        ui_scroll_bar(u, rect_cut_right(&box, 2), clamp_int(*first, 0, items.count - rows), rows,
                      items.count);
        rect_cut_right(&box, UI_GAP);
    }
    *first = clamp_int(*first, 0, items.count - rows);
    for (int i = *first; i < *first + rows; i++) {
        rect row = rect_cut_top(&box, LIST_ROW);
        if (i == *selected)
            canvas_fill_rounded(&u->canvas, row, RADIUS, COLOR_HOVER);
        canvas_text(&u->canvas, rect_inset(row, 4, 0), ALIGN_LEFT,
                    i == *selected ? COLOR_TEXT : COLOR_DIM, items.name(items.user, i));
    }
    return ui_changed(u, is_picked);
}

/* The least of 1, 2 or 5 times a power of ten that is not below any value. */
static double plot_ceiling(const ui_series *series, int series_count)
{
    double highest = 1e-9;
    for (int s = 0; s < series_count; s++)
        for (int i = 0; i < series[s].count; i++)
            highest = fmax(highest, series[s].values[i]);
    double decade = pow(10, floor(log10(highest))), lead = highest / decade;
    return decade * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

void ui_plot(ui *u, int height, const char *unit, const ui_series *series, int series_count)
{
    rect box = ui_row(u, height), area = rect_inset(box, 2, 2);
    double top = plot_ceiling(series, series_count), bottom = area.y + area.height;
    char label[32];
    snprintf(label, sizeof label, "%g %s", top, unit);
    canvas_fill_rounded(&u->canvas, box, RADIUS, COLOR_WELL);
    canvas_fill(&u->canvas, (rect){box.x, box.y + height / 2, box.width, 1}, COLOR_WELL);
    canvas_text(&u->canvas, (rect){area.x + 1, area.y, area.width, 9}, ALIGN_LEFT, COLOR_DIM,
                label);
    for (const ui_series *s = series; s < series + series_count; s++) {
        double dx = (double)area.width / max_int(s->count - 1, 1), dy = area.height / top;
        for (int i = 1; i < s->count; i++)
            canvas_line(&u->canvas, area.x + (i - 1) * dx, bottom - s->values[i - 1] * dy,
                        area.x + i * dx, bottom - s->values[i] * dy, s->ink);
    }
}

color ui_palette(int index)
{
    static const color inks[] = {0xff6cb6ff, 0xff5fd4b0, 0xffc3e06e, 0xffb49cff,
                                 0xffffb454, 0xffff8fa8, 0xffc8d0dc};
    return inks[index % COUNT_OF(inks)];
}
