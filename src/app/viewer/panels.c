/* The viewer's own panels. */
#include "app/viewer/parts.h"

#include <math.h>
#include <string.h>

#include "app/builtin.h"

enum {
    SIDE_WIDTH = 164,
    TIMING_WIDTH = 136,
    HELP_COLUMN = 170,
    HELP_GUTTER = 10,
    HELP_KEYS = 56,
    HELP_GAP = 7,
    LIST_ROWS = 6,
};

static void begin_side_panel(viewer *v, const char *name, rect *room)
{
    ui_panel_begin(&v->ui, name, rect_cut_right(room, SIDE_WIDTH), UI_TOP);
    rect_cut_right(room, UI_MARGIN);
}

/* ---- Help */

/* Returns the height that the group takes. */
static int help_group(const canvas *c, rect column, const key_group *group)
{
    int top = column.y;
    ui_draw_heading(c, rect_cut_top(&column, UI_ROW), group->title);
    for (int i = 0; i < group->count; i++) {
        char label[64];
        if (!keys_label(group, i, label, sizeof label))
            continue;
        rect row = rect_cut_top(&column, UI_LINE);
        canvas_text(c, rect_cut_left(&row, HELP_KEYS), ALIGN_RIGHT, COLOR_TEXT, label);
        rect_cut_left(&row, HELP_GAP);
        canvas_text(c, row, ALIGN_LEFT, COLOR_DIM, group->bindings[i].help);
    }
    return column.y - top + 4;
}

/* Each group goes under the shortest column. Returns the height of the tallest. */
static int help_columns(const viewer *v, const canvas *c, rect area, int columns)
{
    int heights[3] = {0}, tallest = 0, width = (area.width + HELP_GUTTER) / columns;
    const key_group extras[] = {v->mode->keys, v->guide ? v->guide->keys : (key_group){0}};
    for (int i = -COUNT_OF(extras); i < key_group_count; i++) {
        const key_group *group = i < 0 ? &extras[i + COUNT_OF(extras)] : &key_groups[i];
        if (!group->count)
            continue;
        int at = 0;
        for (int column = 1; column < columns; column++)
            at = heights[column] < heights[at] ? column : at;
        rect place = {area.x + at * width, area.y + heights[at], width - HELP_GUTTER, 0};
        heights[at] += help_group(c, place, group);
        tallest = max_int(tallest, heights[at]);
    }
    return tallest;
}

void panel_help(viewer *v, rect *room)
{
    ui *u = &v->ui;
    int frame = 2 * UI_PADDING - HELP_GUTTER, pitch = HELP_COLUMN + HELP_GUTTER;
    int columns = clamp_int((room->width - frame) / pitch, 1, 3);
    int width = min_int(max_int(columns * pitch + frame, 220), room->width);
    ui_panel_begin(u, "help", rect_inset(*room, (room->width - width) / 2, 0), UI_MIDDLE);
    int height = help_columns(v, &(canvas){0}, (rect){0}, columns);
    help_columns(v, &u->canvas, ui_row(u, height), columns);
    ui_label(u, COLOR_DIM, "Drop a model or a scene file here to open it.");
    ui_panel_end(u);
    room->width = 0;
}

/* ---- Options */

static const char *name_view(const void *user, int index)
{
    (void)user;
    return view_name(index);
}

static void look_controls(viewer *v)
{
    ui *u = &v->ui;
    fx_look *look = &v->live.shot.look;
    int view = (int)look->view;
    if (ui_choice(u, "View", &view, (ui_items){FX_VIEW_COUNT, name_view, NULL}))
        look->view = (fx_view)view;
    for (look_switch which = 0; which < LOOK_SWITCH_COUNT; which++) {
        bool is_on = look_switch_is_on(look, which);
        if (ui_toggle(u, look_switch_name(which), &is_on))
            look_switch_flip(v, which);
    }
    double loaded = v->studio->settings.shot.look.exposure;
    double stops = round(4 * log2(look->exposure / loaded)) / 4;
    if (ui_slider(u, "Exposure", &stops, (ui_range){.min = -4, .max = 4, .step = 0.25}))
        look->exposure = (float)(loaded * exp2(stops));
}

void panel_settings(viewer *v, rect *room)
{
    ui *u = &v->ui;
    begin_side_panel(v, "options", room);
    ui_heading(u, "Look");
    look_controls(v);
    ui_heading(u, "Motion");
    bool is_flying = v->is_flying;
    if (ui_toggle(u, "Fly the camera", &is_flying))
        act_fly(v, 0);
    ui_slider(u, "Clock speed", &v->speed, (ui_range){.min = 0.05, .max = 2, .step = 0.05});
    ui_heading(u, "Window");
    ui_toggle(u, "Frame time", &v->shows_timing);
    ui_toggle(u, "Fullscreen", &v->is_fullscreen);
    ui_columns(u, 2);
    if (ui_button(u, "Screenshot", false))
        act_screenshot(v, 0);
    if (ui_button(u, "Copy view", false))
        act_copy_command(v, 0);
    ui_panel_end(u);
}

/* ---- Scenes */

static const char *name_clip(const void *scene, int index)
{
    return clip_name(scene, index - 1);
}

static void describe_file(viewer *v)
{
    ui *u = &v->ui;
    const fx_scene_info *info = v->live.scene;
    builtin_scene builtin;
    ui_heading(u, base_name(v->studio->file));
    if (!v->studio->sources.first && builtin_scene_named(v->studio->file, &builtin))
        ui_paragraph(u, COLOR_TEXT, builtin.summary);
    ui_value(u, "Triangles", "%.0f", (double)info->triangles);
    ui_value(u, "Materials", "%d", info->materials);
    ui_value(u, "Lights", "%d", info->lights);
    if (info->clip_count) {
        ui_heading(u, "Clips");
        int row = v->live.shot.clip + 1;
        if (ui_list(u, &row, &v->first_listed_clip, LIST_ROWS,
                    (ui_items){info->clip_count + 1, name_clip, info}))
            select_clip(v, row - 1);
    }
    if (info->warning_count)
        ui_heading(u, "Ignored or missing");
    for (int i = 0; i < info->warning_count; i++)
        ui_paragraph(u, i % 2 ? COLOR_DIM : COLOR_TEXT, info->warnings[i]);
}

void panel_scenes(viewer *v, rect *room)
{
    static const char *const headings[] = {"The tour", "More scenes", "For old machines"};
    ui *u = &v->ui;
    begin_side_panel(v, "scenes", room);
    builtin_scene scene;
    for (int i = 0, group = -1, listed = 0; builtin_scene_at(i, &scene); i++) {
        if (group != (int)scene.group) {
            group = (int)scene.group, listed = 0;
            ui_columns(u, 0);
            ui_heading(u, headings[group]);
        }
        if (listed++ % 2 == 0)
            ui_columns(u, 2);
        if (ui_button(u, scene.name, strcmp(scene.name, v->studio->file) == 0))
            viewer_open(v, scene.name);
    }
    ui_columns(u, 0);
    describe_file(v);
    ui_panel_end(u);
}

/* ---- Frame time */

static void stage_row(ui *u, fx_stage stage, double ms, double longest_ms)
{
    rect row = ui_row(u, UI_LINE - UI_GAP);
    char number[32];
    snprintf(number, sizeof number, "%.2f", ms);
    canvas_text(&u->canvas, rect_cut_left(&row, 44), ALIGN_LEFT, COLOR_DIM, fx_stage_name(stage));
    canvas_text(&u->canvas, rect_cut_right(&row, 34), ALIGN_RIGHT, COLOR_TEXT, number);
    row = rect_inset(row, 0, 2);
    canvas_fill_rounded(&u->canvas, row, 1, COLOR_WELL);
    row.width = longest_ms > 0 ? (int)ceil(row.width * ms / longest_ms - 0.05) : 0;
    canvas_fill_rounded(&u->canvas, row, 1, ui_palette(stage));
}

void panel_timing(viewer *v, rect *room)
{
    ui *u = &v->ui;
    const struct timing *t = &v->timing;
    const studio *s = v->studio;
    ui_panel_begin(u, "timing", rect_cut_left(room, TIMING_WIDTH), UI_TOP);
    rect_cut_left(room, UI_MARGIN);
    ui_heading(u, "Frame time");
    ui_value(u, "To draw", "%.2f ms", t->mean_ms);
    if (v->was_moving)
        ui_value(u, "Shown", "%.0f a second", 1000 / t->mean_interval_ms);
    else
        ui_value(u, "Shown", "on change");
    ui_plot(u, 30, "ms", &(ui_series){t->ms, FRAME_HISTORY, COLOR_ACCENT}, 1);
    double longest = 0;
    for (fx_stage stage = 0; stage < FX_STAGE_COUNT; stage++)
        longest = fmax(longest, t->stage_ms[stage]);
    ui_heading(u, "CPU ms by stage");
    for (fx_stage stage = 0; stage < FX_STAGE_COUNT; stage++)
        stage_row(u, stage, t->stage_ms[stage], longest);
    ui_row(u, 0);
    ui_value(u, "Triangles", "%.0f", (double)fx_renderer_stats(s->renderer)->triangles);
    detail_describe(v);
    ui_value(u, "Threads", "%d " SYMBOL_TIMES " %s", thread_pool_jobs(s->pool).threads,
             fx_isa_name(fx_renderer_isa(s->renderer)));
    ui_panel_end(u);
}
