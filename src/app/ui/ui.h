/* Immediate-mode widgets.
 *
 * The interface is a function that calls these in order. It runs as a pass: once for each event,
 * drawing nothing, and for each frame once to measure and once to draw. So no click or key is lost
 * or late, but the function should change things only when a widget returns true.
 *
 * Tab moves the focus, arrows adjust, Enter or Space presses, and Escape gives the keys back. Sizes
 * are in the canvas's units; an interface should fit in 320 by 240 of them. */
#ifndef APP_UI_UI_H
#define APP_UI_UI_H

#include "app/ui/canvas.h"
#include "platform/events.h"

#define COLOR_PANEL 0xe612151cu
#define COLOR_TEXT 0xffe9ecf1u
#define COLOR_DIM 0xff98a2b3u
#define COLOR_ACCENT 0xffffb454u
#define COLOR_FOCUS 0xb0ffb454u
#define COLOR_ON_ACCENT 0xff1a1408u
#define COLOR_ERROR 0xffff7a70u
#define COLOR_WELL 0x1cffffffu /* tracks, and buttons at rest */
#define COLOR_HOVER 0x38ffffffu

enum {
    UI_ROW = 13, /* a widget's height */
    UI_LINE = 11,
    UI_GAP = 2,
    UI_PADDING = 7,
    UI_MARGIN = 6,
    UI_MAX_PANELS = 32,
    UI_MAX_FOCUSABLE = 256,
};

/* Where a panel goes in its area, when its contents leave room over. */
typedef enum ui_anchor { UI_TOP, UI_MIDDLE, UI_BOTTOM } ui_anchor;

typedef uint32_t ui_id; /* 0: none */

typedef struct ui_panel {
    ui_id id;
    rect box;
    int content_height, scroll;
} ui_panel;

/* All zeros is a valid start. Only `canvas` and the pointer are for use outside this folder. */
typedef struct ui {
    canvas canvas;
    int pointer_x, pointer_y;

    const event *event; /* NULL if there is none, or once it is taken */
    bool has_changed, needs_paint, is_over_panel, should_reveal_focus;
    ui_id hovered, was_hovered, pressed, focused;
    ui_id focusable[UI_MAX_FOCUSABLE];
    int focusable_count, first_focus;

    ui_panel panels[UI_MAX_PANELS];
    int panels_seen;
    ui_panel *panel; /* the open one */
    ui_id last_id;
    rect outer_clip, line, placed;
    int next_y, columns_left;
} ui;

typedef struct ui_result {
    bool is_taken;    /* the event was for the interface */
    bool has_changed; /* a widget returned true */
    bool needs_paint;
} ui_result;

void ui_begin(ui *u, canvas on, const event *e);
ui_result ui_end(ui *u);

/* ---- Layout */

/* A panel is as wide as `area` and as tall as its contents, which scroll if they overflow. `name`
 * tells it from others. The end returns its box. */
void ui_panel_begin(ui *u, const char *name, rect area, ui_anchor anchor);
rect ui_panel_end(ui *u);

rect ui_row(ui *u, int height);    /* room for the next widget, or for drawing of your own */
void ui_columns(ui *u, int count); /* the next `count` widgets share a row; 0 ends it early */
void ui_place(ui *u, rect box);    /* the next widget goes just there */

/* ---- Text */

void ui_heading(ui *u, const char *text);
void ui_draw_heading(const canvas *c, rect box, const char *text);
FX_PRINTF(3) void ui_label(ui *u, color ink, const char *format, ...);
FX_PRINTF(3) void ui_value(ui *u, const char *label, const char *format, ...);
void ui_paragraph(ui *u, color ink, const char *text); /* wraps */

/* ---- Controls. Each returns true when the user has pressed or changed it. */

typedef const char *(*ui_namer)(const void *user, int index);

typedef struct ui_range {
    double min, max;
    double step;         /* for a key; values snap to it */
    bool is_logarithmic; /* then `step` is a factor, and values do not snap */
} ui_range;

typedef struct ui_items {
    int count;
    ui_namer name;
    const void *user;
} ui_items;

bool ui_button(ui *u, const char *label, bool is_lit);
int ui_button_width(const char *label);
bool ui_toggle(ui *u, const char *label, bool *value);
bool ui_choice(ui *u, const char *label, int *index, ui_items items);

/* With no label, it is a bare track. */
bool ui_slider(ui *u, const char *label, double *value, ui_range range);

/* Shows `rows` items at a time, from `*first` on, which the caller keeps. */
bool ui_list(ui *u, int *selected, int *first, int rows, ui_items items);

/* ---- Figures */

typedef struct ui_series {
    const float *values; /* evenly spaced from left to right; NaN leaves a gap */
    int count;
    color ink;
} ui_series;

/* Plots from 0 to a round number above the highest value, which is labelled with `unit`. */
void ui_plot(ui *u, int height, const char *unit, const ui_series *series, int series_count);

color ui_palette(int index); /* colours that tell series apart */

/* ---- For making controls */

typedef struct ui_touch {
    bool is_hovered, is_focused;
    bool is_pressed; /* by this event: a click, Enter or Space */
    bool is_dragged; /* by this event: the pointer, with the button held */
    int nudge;       /* by this event: -1 or 1 for the left or right arrow */
} ui_touch;

ui_touch ui_interact(ui *u, rect box);
bool ui_take_key(ui *u, int key);
int ui_take_wheel(ui *u, rect box);       /* notches, if the pointer is in `box` */
bool ui_changed(ui *u, bool has_changed); /* notes it, and returns it */
void ui_scroll_bar(ui *u, rect track, int first, int shown, int total);

#endif
