/* The inspector: a mode of the viewer, with a page for each way of looking inside a frame. */
#ifndef APP_INSPECTOR_INSPECTOR_H
#define APP_INSPECTOR_INSPECTOR_H

#include "app/viewer/viewer.h"

extern const viewer_mode inspector_mode;

void act_inspect(viewer *v, int unused); /* enters it, or leaves */

/* Takes its room from the top left or the bottom left. `title` may be NULL for the legend's own
 * name. */
void show_legend(ui *u, rect *room, ui_anchor anchor, const char *title, const fx_legend *legend);

typedef enum page { PAGE_PIXEL, PAGE_STEPS, PAGE_VIEWS, PAGE_BREAK, PAGE_OUTSIDE, PAGE_COUNT } page;

typedef struct inspector {
    page page;
    bool is_folded; /* only the picture's legend and marks are shown */
    bool is_saving; /* so nothing that is there only to be pressed */

    const fx_history *history; /* of the picture on show, or NULL */
    int fragment, event, first_fragment, first_event;
    const char *wanted_stage; /* to select in the next history */
    char stage[32];           /* the one on show, and its pixel */
    chosen_pixel shown;
    bool reveals;       /* the lists are to scroll to what is selected */
    bool wants_numbers; /* a lone panel is to scroll down to them */
    bool is_clicking, has_pointer;
    int pointer[2], pressed_at[2]; /* in the window's pixels */

    const fx_steps *steps; /* likewise */
    bool plays_steps;
    double playhead; /* from 0 to 1 */

    int flaw; /* the one that is described; -1 for none */

    bool is_split, drags_split;
    fx_look left;
    fx_target left_picture;
} inspector;

enum { SIDE_PANEL = 150 };

static inline color opaque(uint32_t rgb)
{
    return 0xff000000u | rgb;
}

/* ---- pixel_page.c */

void pixel_page(viewer *v, rect *room);
void pixel_marks(viewer *v);
bool pixel_handle(viewer *v, const event *e);
void pixel_adopt_history(viewer *v, const fx_history *history);
void pixel_select_event(inspector *in, int index);

/* ---- steps_page.c */

void steps_page(viewer *v, rect *room);
bool steps_handle(viewer *v, const event *e);
bool steps_update(viewer *v, double seconds);

/* ---- look_pages.c */

void views_page(viewer *v, rect *room);
void break_page(viewer *v, rect *room);
void outside_page(viewer *v, rect *room);
void outside_reset(viewer *v);
void act_console(viewer *v, int unused);
void look_legend(viewer *v, rect *room);

/* ---- split.c */

bool split_parse(viewer *v, const char *text, fx_error *err);

/* Lists the look options in which the sides differ, with the values of one side. */
void split_describe(const viewer *v, bool of_left, char *text, size_t size);
int split_column(const viewer *v, int width);
void split_marks(viewer *v, rect room);
bool split_handle(viewer *v, const event *e);
void split_toggle(viewer *v); /* a widget */
void act_split(viewer *v, int unused);
void act_move_split(viewer *v, int step);

#endif
