#include "app/compare/reports.h"

#include <stdlib.h>

#include "app/compare/figure.h"
#include "app/viewer/camera.h"

enum { MOMENTS = 3, ROWS = MOMENTS + 1, TITLE_HEIGHT = 16, GAP = 2, CAPTION_WIDTH = 140 };
#define TURN_A_ROW 0.66 /* radians */

typedef struct sheet {
    comparison *all;
    fx_target page;
    canvas ink;
    int width, height; /* of a picture, in the canvas's units */
} sheet;

static rect cell_at(const sheet *s, fx_technique technique, int row)
{
    return (rect){GAP + (int)technique * (s->width + GAP), TITLE_HEIGHT + row * (s->height + GAP),
                  s->width, s->height};
}

static double time_of(const sheet *s, int moment)
{
    const studio *from = s->all->studio;
    double seconds = from->settings.scene->clips[s->all->clip].seconds;
    double start = request_has(from->request, "time") ? from->settings.shot.time : 0.17 * seconds;
    return start + seconds * moment / MOMENTS;
}

static void label_row(const sheet *s, int row)
{
    char label[48];
    rect cell = cell_at(s, FX_TECHNIQUE_FILE, row);
    snprintf(label, sizeof label, "%s%.2f s", row == MOMENTS ? "error at " : "",
             time_of(s, min_int(row, MOMENTS - 1)));
    canvas_text(&s->ink, rect_inset(rect_cut_top(&cell, UI_ROW + 2), 4, 0), ALIGN_LEFT, COLOR_DIM,
                label);
}

/* The last row shows the moment of the row above it, as a heat map. */
static bool draw_cell(sheet *s, fx_technique technique, int row, fx_error *err)
{
    const request *r = s->all->studio->request;
    int moment = min_int(row, MOMENTS - 1);
    rect cell = cell_at(s, technique, row);
    fx_target picture = canvas_pixels(&s->ink, cell);
    fx_shot shot;
    if (!comparison_shot(s->all, technique, (double)s->width / s->height, &shot, err))
        return false;
    shot.time = time_of(s, moment);
    shot.look.floor |= !request_has(r, "floor");
    camera_orbit(&shot.camera, -TURN_A_ROW * moment, 0);
    if (!studio_draw(s->all->studio, &shot, &picture, err))
        return false;
    fx_target reference = canvas_pixels(&s->ink, cell_at(s, FX_TECHNIQUE_FILE, moment));
    if (row == MOMENTS)
        show_difference(&picture, &reference);
    return true;
}

static bool draw_sheet(sheet *s, fx_error *err)
{
    const comparison *c = s->all;
    char title[MAX_PATH_BYTES];
    snprintf(title, sizeof title, "%.200s " SYMBOL_DOT " %.200s", base_name(c->studio->file),
             c->studio->settings.scene->clips[c->clip].name);
    canvas_fill(&s->ink, s->ink.clip, COLOR_BACKDROP);
    canvas_text(&s->ink, (rect){GAP + 4, 0, s->ink.clip.width, TITLE_HEIGHT}, ALIGN_LEFT,
                COLOR_ACCENT, title);
    for (fx_technique t = 0; t < FX_TECHNIQUE_COUNT; t++) {
        rect column = cell_at(s, t, 0), caption = cell_at(s, t, ROWS);
        column.height = caption.y - GAP - column.y;
        caption.height = CAPTION_HEIGHT;
        draw_caption(&s->ink, caption, c, t, NULL);
        if (!c->entrants[t].bake)
            draw_absence(&s->ink, column, &c->entrants[t]);
        for (int row = 0; c->entrants[t].bake && row < ROWS; row++)
            if (!draw_cell(s, t, row, err))
                return false;
    }
    for (int row = 0; row < ROWS; row++)
        label_row(s, row);
    return true;
}

bool save_contact_sheet(comparison *c, const char *path, fx_error *err)
{
    int scale = max_int(c->width / CAPTION_WIDTH, 1);
    sheet s = {
        .all = c, .width = max_int(c->width / scale, 1), .height = max_int(c->height / scale, 1)};
    rect end = cell_at(&s, FX_TECHNIQUE_COUNT, ROWS);
    int width = end.x * scale, height = (end.y + CAPTION_HEIGHT) * scale;
    if (width > FX_MAX_PICTURE_SIDE || height > FX_MAX_PICTURE_SIDE)
        return fx_fail(err, FX_BAD_ARGUMENT,
                       "--size is that of one figure, and this makes a sheet of %dx%d; the limit "
                       "is %d a side",
                       width, height, FX_MAX_PICTURE_SIDE);
    if (!picture_resize(&s.page, width, height, err))
        return false;
    s.ink = canvas_on(&s.page, scale);
    bool ok = draw_sheet(&s, err) && picture_save(&s.page, path, OUTPUT_REPLACE, err);
    free(s.page.pixels);
    return ok;
}
