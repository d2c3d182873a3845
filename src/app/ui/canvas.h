/* Boxes, lines, text and pictures, in units of a whole number of pixels. */
#ifndef APP_UI_CANVAS_H
#define APP_UI_CANVAS_H

#include "app/numbers.h"
#include "app/ui/font.h"
#include "fixel.h"

typedef uint32_t color; /* 0xAARRGGBB */

typedef struct rect {
    int x, y, width, height;
} rect;

typedef struct canvas {
    fx_target target; /* with no pixels, nothing is drawn */
    int scale;        /* pixels to a unit */
    rect clip;        /* in units; it may reach past the target */
} canvas;

typedef enum alignment { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } alignment;

color color_faded(color ink, double opacity);

bool rect_contains(rect r, int x, int y);
rect rect_overlap(rect a, rect b);
rect rect_inset(rect r, int x, int y);

/* These take a strip off one side of `r`, and return it. */
rect rect_cut_left(rect *r, int width);
rect rect_cut_right(rect *r, int width);
rect rect_cut_top(rect *r, int height);
rect rect_cut_bottom(rect *r, int height);

canvas canvas_on(const fx_target *target, int scale);
fx_target canvas_pixels(const canvas *c, rect r); /* those of `r`, which must lie on the target */

void canvas_fill(const canvas *c, rect r, color ink);
void canvas_fill_rounded(const canvas *c, rect r, int radius, color ink);
void canvas_outline(const canvas *c, rect r, color ink);

/* One unit thick, and placed to the pixel. The ends may be anywhere. */
void canvas_line(const canvas *c, double x0, double y0, double x1, double y1, color ink);

/* One line, centred on the box's height. What does not fit gives way to an ellipsis. */
void canvas_text(const canvas *c, rect box, alignment align, color ink, const char *text);

/* Wraps at the box's width, and returns the height that this takes, whatever the box's is. */
int canvas_paragraph(const canvas *c, rect box, int line_height, color ink, const char *text);

/* Stretches `picture`, which has the canvas's format, over `r`, taking the nearest pixel. */
void canvas_picture(const canvas *c, rect r, const fx_target *picture);

#endif
