/* The lab's controls. */
#include "app/compare/lab.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "app/compare/reports.h"
#include "app/viewer/parts.h"

enum { PANEL_WIDTH = 156, LIST_ROWS = 8, PLOT_HEIGHT = 90 };

const char *overlay_name(overlay kind)
{
    static const char *const names[OVERLAY_COUNT] = {"none", "weights", "vertex error",
                                                     "pixel error"};
    return names[kind];
}

static const char *name_clip(const void *scene, int index)
{
    return clip_name(scene, index);
}

static const char *name_bone(const void *bones, int index)
{
    const char *name = ((const fx_bone *)bones)[index].name;
    return *name ? name : "Unnamed";
}

static void knob_control(viewer *v, lab *l, fx_knob knob)
{
    static const char *const labels[FX_KNOB_COUNT] = {
        "Angles", "Frames/s", "Size", "Frames/s", "Bits", "Targets", "Weights", "Dual quaternions"};
    const fx_knob_info *info = fx_knob_get_info(knob);
    const entrant *e = &l->all.entrants[info->technique];
    const fx_bake *latest = e->next ? e->next : e->bake;
    int value = l->all.knobs[knob] || !latest || info->min == 0
                    ? l->all.knobs[knob]
                    : fx_bake_get_info(latest)->knobs[knob];
    double moved = max_int(value, info->min);
    bool is_on = value != 0, is_wide = info->max > 16;
    ui_range range = {info->min, info->max, is_wide ? 1.19 : 1, is_wide};
    if (info->max == 1 ? !ui_toggle(&v->ui, labels[knob], &is_on)
                       : !ui_slider(&v->ui, labels[knob], &moved, range))
        return;
    /* A key's nudge must reach the next whole number, however small the factor makes it. */
    int next = info->max == 1 ? is_on : (int)lround(moved);
    if (next == value && !v->ui.pressed)
        next += moved > value ? 1 : -1;
    if (next != value)
        comparison_set_knob(&l->all, knob, clamp_int(next, info->min, info->max));
}

static void export_sheet(viewer *v, const lab *l)
{
    char name[40], atlas[40];
    int number = 0;
    do {
        snprintf(name, sizeof name, "sprites-%04d.png", ++number);
        snprintf(atlas, sizeof atlas, "sprites-%04d.json", number);
    } while (file_stamp(name) || file_stamp(atlas));
    if (export_sprites(&l->all, name, &v->error))
        viewer_notify(v, "Saved %s and its atlas", name);
}

static void knobs_tab(viewer *v, lab *l)
{
    fx_technique last = FX_TECHNIQUE_FILE;
    for (fx_knob knob = 0; knob < FX_KNOB_COUNT; knob++) {
        fx_technique technique = fx_knob_get_info(knob)->technique;
        if (l->all.entrants[technique].refusal.status == FX_UNSUPPORTED)
            continue;
        char title[16];
        snprintf(title, sizeof title, "%s", fx_technique_name(technique));
        title[0] = (char)toupper(title[0]);
        if (technique != last)
            ui_heading(&v->ui, title);
        last = technique;
        knob_control(v, l, knob);
        if (knob == FX_KNOB_SPRITE_SIZE && ui_button(&v->ui, "Export the sheet", false))
            export_sheet(v, l);
    }
}

static void show_tab(viewer *v, lab *l)
{
    static const char *const meanings[OVERLAY_COUNT] = {
        "", "Blue to white: from none to all of a vertex's weight.",
        "Blue to white: from no error over the clip to 10% of the figure's size.",
        "Blue to white: from 4 to 96 levels away from the file's own picture."};
    ui *u = &v->ui;
    l->version += ui_toggle(u, "Skeleton", &l->shows_skeleton);
    for (overlay kind = OVERLAY_NONE + 1; kind < OVERLAY_COUNT; kind++) {
        char label[32];
        snprintf(label, sizeof label, "%s", overlay_name(kind));
        label[0] = (char)toupper(label[0]);
        bool is_on = l->overlay == kind;
        if (ui_toggle(u, label, &is_on))
            lab_set_overlay(l, is_on ? kind : OVERLAY_NONE, l->bone);
    }
    ui_paragraph(u, COLOR_DIM, meanings[l->overlay]);
    if (l->bone_count == 0)
        return;
    ui_heading(u, "Joint");
    int bone = l->bone;
    if (ui_list(u, &bone, &l->first_listed_bone, LIST_ROWS,
                (ui_items){l->bone_count, name_bone, l->bones}))
        lab_set_overlay(l, OVERLAY_WEIGHTS, bone);
}

static void crowd_tab(viewer *v, lab *l)
{
    ui *u = &v->ui;
    double crowd = l->crowd;
    if (ui_slider(u, "Figures", &crowd, (ui_range){1, LAB_MOST_CROWD, 2, true}) &&
        lround(crowd) != l->crowd)
        lab_set_crowd(l, (int)lround(crowd));
    if (l->crowd == 1) {
        ui_paragraph(u, COLOR_DIM, "Add figures to plot how each technique's frame time grows.");
        return;
    }
    ui_series series[FX_TECHNIQUE_COUNT];
    for (fx_technique t = 0; t < FX_TECHNIQUE_COUNT; t++)
        series[t] = (ui_series){l->plot[t], PLOT_POINTS, technique_color(t)};
    ui_plot(u, PLOT_HEIGHT, "ms", series, FX_TECHNIQUE_COUNT);
    ui_value(u, "1", "%d", l->crowd);
    for (fx_technique t = 0; t < FX_TECHNIQUE_COUNT; t++) {
        if (!l->all.entrants[t].bake)
            continue;
        char ms[32] = SYMBOL_ELLIPSIS;
        if (!isnan(l->plot[t][PLOT_POINTS - 1]))
            snprintf(ms, sizeof ms, "%.1f ms", l->plot[t][PLOT_POINTS - 1]);
        rect row = ui_row(u, UI_LINE - UI_GAP);
        canvas_text(&u->canvas, row, ALIGN_LEFT, technique_color(t), fx_technique_name(t));
        canvas_text(&u->canvas, row, ALIGN_RIGHT, COLOR_TEXT, ms);
    }
}

static void face_tab(viewer *v, lab *l)
{
    ui *u = &v->ui;
    const fx_scene_info *scene = v->live.scene;
    morph_list *face = &v->live.morphs;
    ui_paragraph(u, COLOR_DIM,
                 scene->target_name_count
                     ? "Only the file and the skin keep these. The others have them baked in."
                     : "This model has no morph targets.");
    for (int i = 0; i < scene->target_name_count; i++) {
        int at = 0;
        while (at < face->count && face->items[at].name != scene->target_names[i])
            at++;
        double weight = at < face->count ? face->items[at].weight : 0;
        if (ui_slider(u, scene->target_names[i], &weight, (ui_range){.max = 1, .step = 0.02}) &&
            at < MAX_MORPH_SETTINGS) {
            face->items[at] = (fx_morph_setting){scene->target_names[i], (float)weight};
            face->count += at == face->count;
            l->version++;
        }
    }
    if (face->count && ui_button(u, "Give back to the clip", false)) {
        face->count = 0;
        l->version++;
    }
}

static void clip_controls(viewer *v, lab *l)
{
    ui *u = &v->ui;
    int clip = l->all.clip;
    if (ui_choice(u, NULL, &clip, (ui_items){v->live.scene->clip_count, name_clip, v->live.scene}))
        select_clip(v, clip);
    ui_slider(u, "Speed", &v->speed, (ui_range){.min = 0.05, .max = 2, .step = 0.05});
    if (ui_toggle(u, "Hold in place", &l->all.in_place))
        comparison_set_clip(&l->all, l->all.clip);
}

void lab_panel(viewer *v, rect *room)
{
    static const struct {
        const char *label;
        void (*controls)(viewer *v, lab *l);
    } tabs[TAB_COUNT] = {
        {"Knobs", knobs_tab}, {"Show", show_tab}, {"Crowd", crowd_tab}, {"Face", face_tab}};
    lab *l = v->mode_state;
    ui *u = &v->ui;
    if (!v->panel) { /* one of the viewer's own takes its place */
        ui_panel_begin(u, "lab", rect_cut_right(room, PANEL_WIDTH), UI_TOP);
        rect_cut_right(room, UI_MARGIN);
        clip_controls(v, l);
        ui_columns(u, TAB_COUNT);
        for (lab_tab tab = 0; tab < TAB_COUNT; tab++)
            if (ui_button(u, tabs[tab].label, l->tab == tab))
                l->tab = tab;
        tabs[l->tab].controls(v, l);
        ui_panel_end(u);
    }
    v->is_picture_stale |= memcmp(&l->room, room, sizeof *room) != 0;
    l->room = *room;
}
