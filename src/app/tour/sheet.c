/* The tour as a contact sheet: a row for each scene, with moments from all through it. */
#include "app/tour/tour.h"

#include <stdio.h>
#include <stdlib.h>

#include "app/progress.h"

enum { MOMENTS = 4, USUAL_WIDTH = 400, USUAL_HEIGHT = 225, USUAL_SAMPLES = 4 };
enum { GAP = 4, HEADING_HEIGHT = 20, LABEL_HEIGHT = 14, WIDTH_A_SCALE = 200 };
#define COLOR_PAGE 0xff0c0e12u

typedef struct sheet {
    fx_target page;
    canvas ink;
    int width, height; /* of a picture, in the canvas's units */
} sheet;

static rect cell_at(const sheet *s, int stop, int moment)
{
    return (rect){GAP + moment * (s->width + GAP),
                  HEADING_HEIGHT + stop * (HEADING_HEIGHT + s->height + LABEL_HEIGHT), s->width,
                  s->height};
}

static void draw_heading(const sheet *s, int stop, const builtin_scene *scene)
{
    rect row = {GAP, cell_at(s, stop, 0).y - UI_ROW - 1, s->ink.clip.width - 2 * GAP, UI_ROW};
    canvas_text(&s->ink, rect_cut_left(&row, font_width(scene->name) + 2 * GAP), ALIGN_LEFT,
                COLOR_ACCENT, scene->name);
    canvas_text(&s->ink, row, ALIGN_LEFT, COLOR_TEXT, scene->summary);
}

static bool draw_cell(const sheet *s, studio *from, rect cell, double time, fx_error *err)
{
    fx_target picture = canvas_pixels(&s->ink, cell);
    from->settings.shot.time = time;
    if (!request_has(from->request, "aa"))
        from->settings.shot.look.samples = USUAL_SAMPLES;
    char label[160];
    snprintf(label, sizeof label, "%.0f s   %s", time, fx_scene_caption(from->scene, time).text);
    canvas_text(&s->ink, (rect){cell.x, cell.y + cell.height, cell.width, LABEL_HEIGHT}, ALIGN_LEFT,
                COLOR_DIM, label);
    return studio_draw_frame(from, 0, &picture, err);
}

static bool draw_sheet(const sheet *s, const itinerary *plan, studio *from, fx_error *err)
{
    canvas_fill(&s->ink, s->ink.clip, COLOR_PAGE);
    progress bar = progress_start("scenes", plan->count);
    bool ok = true;
    for (int stop = 0; ok && stop < plan->count; stop++) {
        ok = itinerary_visit(plan, stop, from, err);
        draw_heading(s, stop, &plan->stops[stop].scene);
        for (int moment = 0; ok && moment < MOMENTS; moment++)
            ok = draw_cell(s, from, cell_at(s, stop, moment),
                           from->settings.scene->seconds * (moment + 0.5) / MOMENTS, err);
        progress_update(&bar, stop + 1);
    }
    progress_finish(&bar);
    return ok;
}

static bool lay_out(sheet *s, const request *r, int stops, fx_error *err)
{
    bool has_size = request_has(r, "size");
    int width = has_size ? r->settings.width : USUAL_WIDTH;
    int height = has_size ? r->settings.height : USUAL_HEIGHT;
    int scale = max_int(width / WIDTH_A_SCALE, 1);
    *s = (sheet){.width = width / scale, .height = max_int(height / scale, 1)};
    rect end = cell_at(s, stops, MOMENTS);
    width = end.x * scale;
    height = (end.y - HEADING_HEIGHT + GAP) * scale;
    if (width > FX_MAX_PICTURE_SIDE || height > FX_MAX_PICTURE_SIDE)
        return fx_fail(err, FX_BAD_ARGUMENT,
                       "--size is that of one picture, and this makes a sheet of %dx%d; the limit "
                       "is %d a side",
                       width, height, FX_MAX_PICTURE_SIDE);
    if (!picture_resize(&s->page, width, height, err))
        return false;
    s->ink = canvas_on(&s->page, scale);
    return true;
}

bool tour_save_sheet(studio *from, const char *path, fx_error *err)
{
    itinerary plan;
    sheet s;
    if (!itinerary_read(&plan, from->request->settings.shot.look.quality, err) ||
        !lay_out(&s, from->request, plan.count, err))
        return false;
    char new_name[32];
    bool ok = draw_sheet(&s, &plan, from, err) &&
              (path ? picture_save(&s.page, path, OUTPUT_REPLACE, err)
                    : picture_save_new(&s.page, new_name, sizeof new_name, err));
    if (ok && !path)
        report("no window can open here, so a contact sheet of the tour is in %s", new_name);
    free(s.page.pixels);
    return ok;
}
