/* What is drawn on and under one technique's picture, in the lab and on the contact sheet. */
#ifndef APP_COMPARE_FIGURE_H
#define APP_COMPARE_FIGURE_H

#include "app/compare/comparison.h"
#include "app/ui/ui.h"

#define COLOR_BACKDROP 0xff12151cu

enum { CAPTION_HEIGHT = 4 * (UI_LINE - 1) + 6 };

color technique_color(fx_technique technique);

/* Its name, knobs, bytes, times and errors. `cost` is NULL for the measured one. */
void draw_caption(const canvas *c, rect box, const comparison *all, fx_technique technique,
                  const frame_cost *cost);

/* In place of a picture: how far the bake has come, or why there is none. */
void draw_absence(const canvas *c, rect box, const entrant *e);

/* Turns `picture` into a heat map of how it differs from `reference`. */
void show_difference(const fx_target *picture, const fx_target *reference);

/* `chosen` is the bone to pick out, or -1. */
void draw_skeleton(const fx_target *picture, int scale, const fx_camera *camera,
                   const fx_bone *bones, int count, int chosen);

#endif
