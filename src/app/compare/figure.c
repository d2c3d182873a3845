#include "app/compare/figure.h"

#include <math.h>
#include <stdlib.h>

#include "app/viewer/camera.h"

enum { LINE = UI_LINE - 1, HOTTEST_LEVELS = 96, NOISE_LEVELS = 3 };

color technique_color(fx_technique technique)
{
    return technique == FX_TECHNIQUE_FILE ? COLOR_TEXT : ui_palette((int)technique - 1);
}

static void caption_line(const canvas *c, rect *box, color ink, const char *label,
                         const char *value)
{
    rect line = rect_cut_top(box, LINE);
    int spare = line.width - font_width(value) - 4;
    canvas_text(c, rect_cut_left(&line, clamp_int(font_width(label), 0, max_int(spare, 36))),
                ALIGN_LEFT, ink, label);
    rect_cut_left(&line, 4);
    canvas_text(c, line, ALIGN_RIGHT, ink == COLOR_DIM ? COLOR_TEXT : COLOR_DIM, value);
}

static void describe_errors(const entrant *e, char *text, size_t size)
{
    *text = '\0';
    if (e->has_vertex_error)
        append(text, size, "%.2f%%, ", 100 * e->vertex_error.rms / e->vertex_error.size);
    if (e->samples == COMPARISON_SAMPLES)
        append(text, size, "%.1f levels", entrant_pixel_error(e));
    else
        append(text, size, SYMBOL_ELLIPSIS);
}

void draw_caption(const canvas *c, rect box, const comparison *all, fx_technique technique,
                  const frame_cost *cost)
{
    const entrant *e = &all->entrants[technique];
    char text[80] = "";
    canvas_fill(c, box, COLOR_BACKDROP);
    rect bar = rect_cut_top(&box, 1);
    bar.width = (int)(bar.width * (e->next ? fx_bake_get_info(e->next)->progress : 1));
    canvas_fill(c, bar, technique_color(technique));
    box = rect_inset(box, 4, 2);
    if (e->bake)
        describe_knobs(fx_bake_get_info(e->bake), text, sizeof text);
    caption_line(c, &box, technique_color(technique), fx_technique_name(technique), text);
    if (!e->bake)
        return;
    describe_bytes(fx_bake_get_info(e->bake)->bytes, text, sizeof text);
    caption_line(c, &box, COLOR_DIM, "Memory", text);
    frame_cost shown = cost ? *cost : entrant_cost(e);
    int digits = shown.draw_ms < 10 ? 2 : shown.draw_ms < 100 ? 1 : 0;
    snprintf(text, sizeof text, "%.*f + %.*f ms", digits, shown.animate_ms, digits, shown.draw_ms);
    caption_line(c, &box, COLOR_DIM, "Animate + draw", text);
    describe_errors(e, text, sizeof text);
    if (technique != FX_TECHNIQUE_FILE)
        caption_line(c, &box, COLOR_DIM, "Error", text);
}

void draw_absence(const canvas *c, rect box, const entrant *e)
{
    char text[sizeof e->refusal.message + 32] = "";
    if (e->wants_bake)
        append(text, sizeof text, "Baking" SYMBOL_ELLIPSIS " %.0f%%",
               e->next ? 100 * fx_bake_get_info(e->next)->progress : 0);
    else
        append(text, sizeof text, "Left out: %s.", e->refusal.message);
    canvas_fill(c, box, COLOR_BACKDROP);
    canvas_fill(c, box, 0x0cffffffu);
    ui words = {0};
    for (int pass = 0; pass < 2; pass++) { /* the first only measures */
        ui_begin(&words, pass ? *c : (canvas){.scale = c->scale, .clip = c->clip}, NULL);
        ui_panel_begin(&words, "absence", rect_inset(box, 6, 4), UI_MIDDLE);
        ui_paragraph(&words, COLOR_DIM, text);
        ui_panel_end(&words);
        ui_end(&words);
    }
}

void show_difference(const fx_target *picture, const fx_target *reference)
{
    uint32_t ramp[256];
    for (int i = 0; i < 256; i++)
        ramp[i] = fx_heat_color((double)i / HOTTEST_LEVELS);
    for (int y = 0; y < picture->height; y++) {
        uint32_t *row = picture->pixels + (size_t)y * (size_t)picture->pitch;
        const uint32_t *wanted = reference->pixels + (size_t)y * (size_t)reference->pitch;
        for (int x = 0; x < picture->width; x++) {
            int most = 0;
            for (int shift = 0; shift < 24; shift += 8)
                most =
                    max_int(most, abs((uint8_t)(row[x] >> shift) - (uint8_t)(wanted[x] >> shift)));
            uint32_t dim = (wanted[x] >> 10 & 0x3f) * 0x010101u + 0x080a10u;
            row[x] = 0xff000000u | (most > NOISE_LEVELS ? ramp[most] : dim);
        }
    }
}

void draw_skeleton(const fx_target *picture, int scale, const fx_camera *camera,
                   const fx_bone *bones, int count, int chosen)
{
    canvas c = canvas_on(picture, scale);
    double width = (double)picture->width / scale, height = (double)picture->height / scale;
    for (int i = 0; i < count; i++) {
        double at[2], from[2];
        if (!camera_project(camera, bones[i].position, width, height, at))
            continue;
        int parent = bones[i].parent;
        if (parent >= 0 && camera_project(camera, bones[parent].position, width, height, from))
            canvas_line(&c, from[0], from[1], at[0], at[1],
                        parent == chosen ? COLOR_ACCENT : 0xe07dffe0u);
        if (at[0] < 0 || at[0] > width || at[1] < 0 || at[1] > height)
            continue;
        int side = (i == chosen ? 4 : 2) * scale;
        canvas fine = canvas_on(picture, 1);
        canvas_fill(&fine,
                    (rect){(int)lround(at[0] * scale) - side / 2,
                           (int)lround(at[1] * scale) - side / 2, side, side},
                    i == chosen ? COLOR_ACCENT : 0xffffffffu);
    }
}
