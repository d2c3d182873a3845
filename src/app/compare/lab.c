#include "app/compare/lab.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/viewer/camera.h"
#include "platform/clock.h"

#define BAKING_TIME (40 * MILLISECOND) /* of each frame */
#define MEASURING_TIME (8 * MILLISECOND)
#define DRAWING_TIME                                                                               \
    (60 * MILLISECOND) /* after this, the other figures wait for the next frame                    \
                        */
#define SMOOTHING 0.1

enum {
    GAP = 2,
    NARROWEST_CELL = 118,
    ALL_POINTS = FX_TECHNIQUE_COUNT * PLOT_POINTS,
    PLOT_ROUNDS = 3 /* each point is the best of these, since other programs interrupt */
};

static const fx_bake *reference_of(const lab *l)
{
    return l->all.entrants[FX_TECHNIQUE_FILE].bake;
}

void lab_restart_plot(lab *l)
{
    l->plotted = 0;
    for (int i = 0; i < ALL_POINTS; i++)
        l->plot[i / PLOT_POINTS][i % PLOT_POINTS] = NAN;
}

void lab_set_crowd(lab *l, int crowd)
{
    l->crowd = clamp_int(crowd, 1, LAB_MOST_CROWD);
    for (int i = 0; i < FX_TECHNIQUE_COUNT; i++)
        l->cells[i].cost = (frame_cost){0};
    lab_restart_plot(l);
}

void lab_set_overlay(lab *l, overlay kind, int bone)
{
    l->overlay = kind;
    l->bone = bone;
    l->version++;
    for (int i = 0; i < FX_TECHNIQUE_COUNT; i++)
        l->cells[i].painted_for = 0;
}

static void leave(viewer *v)
{
    lab *l = v->mode_state;
    comparison_close(&l->all);
    for (int i = 0; i < FX_TECHNIQUE_COUNT; i++)
        free(l->cells[i].picture.pixels);
    free(l->reference.pixels);
    free(l->bones);
    free(l);
}

static bool enter(viewer *v, fx_error *err)
{
    lab *l = calloc(1, sizeof *l);
    if (!l)
        return fx_fail_memory(err);
    if (!comparison_open(&l->all, v->studio, err)) {
        free(l);
        return false;
    }
    /* After a reload, the clip that the user had picked stays. */
    if (v->live.shot.clip >= 0 && v->live.shot.clip != v->studio->settings.shot.clip)
        comparison_set_clip(&l->all, v->live.shot.clip);
    v->live.shot.clip = l->all.clip;
    l->aspect = 1;
    l->version = 1;
    lab_set_crowd(l, v->live.shot.crowd);
    v->mode_state = l;
    return true;
}

/* ---- Work between frames */

/* The viewer's keys pass through the rest pose, which the lab has no use for. */
static void follow_clip(viewer *v, lab *l)
{
    int *clip = &v->live.shot.clip;
    if (*clip < 0)
        *clip = l->all.clip == 0 ? v->live.scene->clip_count - 1 : 0;
    if (*clip != l->all.clip) {
        comparison_set_clip(&l->all, *clip);
        l->has_failed = false;
    }
}

static bool cameras_match(const fx_camera *a, const fx_camera *b)
{
    for (int i = 0; i < 3; i++)
        if (a->eye[i] != b->eye[i] || a->target[i] != b->target[i])
            return false;
    return true;
}

/* When the crowd, the clip or the window calls for another framing, the user's camera keeps its
 * side, and its zoom and pan in proportion. */
static void follow_framing(viewer *v, lab *l)
{
    fx_shot *shot = &v->live.shot;
    fx_camera framed = fx_bake_camera(reference_of(l), l->crowd, l->aspect), *own = &shot->camera;
    bool has_changed = !cameras_match(&framed, &l->framed);
    if (!shot->has_camera || (has_changed && cameras_match(own, &l->framed))) {
        *own = framed;
    } else if (has_changed && camera_reach(&l->framed) > 0) {
        double ratio = camera_reach(&framed) / camera_reach(&l->framed);
        for (int i = 0; i < 3; i++) {
            own->eye[i] = framed.target[i] + ratio * (own->eye[i] - l->framed.target[i]);
            own->target[i] = framed.target[i] + ratio * (own->target[i] - l->framed.target[i]);
        }
    }
    shot->has_camera = true;
    l->framed = framed;
}

static bool paint_bake(lab *l, fx_technique technique, fx_error *err)
{
    lab_cell *cell = &l->cells[technique];
    entrant *e = &l->all.entrants[technique];
    if (cell->painted_for == e->generation)
        return true;
    cell->painted_for = e->generation;
    fx_paint_kind kind = l->overlay == OVERLAY_WEIGHTS        ? FX_PAINT_WEIGHTS
                         : l->overlay == OVERLAY_VERTEX_ERROR ? FX_PAINT_ERROR
                                                              : FX_PAINT_NONE;
    return fx_bake_paint(e->bake, kind, l->bone, err);
}

static fx_shot shot_for(const viewer *v, const lab *l, fx_technique technique)
{
    fx_shot shot = v->live.shot;
    shot.fade = 0;
    shot.bake = l->all.entrants[technique].bake;
    shot.crowd = l->crowd;
    shot.settings = v->live.morphs.items;
    shot.setting_count = v->live.morphs.count;
    return shot;
}

static bool wants_plot(const lab *l)
{
    return l->crowd > 1 && l->plotted < PLOT_ROUNDS * ALL_POINTS;
}

static bool plot_a_point(const viewer *v, lab *l, fx_error *err)
{
    fx_technique technique = (fx_technique)(l->plotted % FX_TECHNIQUE_COUNT);
    int point = l->plotted++ / FX_TECHNIQUE_COUNT % PLOT_POINTS;
    const fx_target *size = &l->cells[technique].picture;
    fx_shot shot = shot_for(v, l, technique);
    shot.crowd = 1 + (l->crowd - 1) * point / (PLOT_POINTS - 1);
    frame_cost cost;
    if (!shot.bake || !size->pixels)
        return true;
    if (!picture_resize(&l->all.picture, size->width, size->height, err) ||
        !comparison_draw(&l->all, &shot, &l->all.picture, &cost, err))
        return false;
    l->plot[technique][point] =
        fminf(l->plot[technique][point], (float)(cost.animate_ms + cost.draw_ms));
    return true;
}

static bool has_work(const lab *l)
{
    return !l->has_failed && (!comparison_is_done(&l->all) || wants_plot(l));
}

static bool is_behind(const lab *l)
{
    for (int i = 0; i < FX_TECHNIQUE_COUNT; i++)
        if (l->all.entrants[i].bake && l->cells[i].version != l->version)
            return !l->has_failed;
    return false;
}

static bool update(viewer *v, double seconds)
{
    (void)seconds;
    lab *l = v->mode_state;
    follow_clip(v, l);
    bool had_work = has_work(l);
    uint64_t end = clock_now() + (comparison_is_baking(&l->all) ? BAKING_TIME : MEASURING_TIME);
    while (has_work(l) && clock_now() < end) {
        bool ok = comparison_is_baking(&l->all) || !wants_plot(l)
                      ? comparison_work(&l->all, &v->error)
                      : plot_a_point(v, l, &v->error);
        l->has_failed = !ok;
    }
    if (l->all.generation != l->last_generation) {
        l->last_generation = l->all.generation;
        l->version++;
        lab_restart_plot(l);
    }
    return had_work || is_behind(l);
}

/* ---- Drawing */

/* The number of columns that shows the figure largest, and leaves its caption room. */
static int choose_columns(const lab *l, rect room)
{
    static const int choices[] = {1, 2, 3, 6};
    const fx_bake_info *info = reference_of(l) ? fx_bake_get_info(reference_of(l)) : NULL;
    double shape = 1, best_score = 0;
    if (info && info->max[1] > info->min[1] && l->crowd == 1)
        shape = fmax(info->max[0] - info->min[0], info->max[2] - info->min[2]) /
                (info->max[1] - info->min[1]);
    int best = 3;
    for (int i = 0; i < COUNT_OF(choices); i++) {
        int width = room.width / choices[i];
        int height = room.height / (FX_TECHNIQUE_COUNT / choices[i]) - CAPTION_HEIGHT;
        double score = fmin(width / fmax(shape, 0.5), height) * (width < NARROWEST_CELL ? 0.4 : 1);
        best = score > best_score ? choices[i] : best;
        best_score = fmax(score, best_score);
    }
    return best;
}

static rect cell_in(rect room, int columns, int index)
{
    int width = (room.width + GAP) / columns;
    int height = (room.height + GAP) / (FX_TECHNIQUE_COUNT / columns);
    return (rect){room.x + index % columns * width, room.y + index / columns * height,
                  max_int(width - GAP, 1), max_int(height - GAP, CAPTION_HEIGHT + 1)};
}

static bool find_bones(const viewer *v, lab *l, fx_error *err)
{
    int count = fx_bake_bones(reference_of(l), v->live.shot.time, l->bones, l->bone_count);
    if (count == l->bone_count)
        return true;
    free(l->bones);
    l->bones = calloc((size_t)count + 1, sizeof *l->bones);
    l->bone_count =
        l->bones ? fx_bake_bones(reference_of(l), v->live.shot.time, l->bones, count) : 0;
    l->bone = clamp_int(l->bone, 0, max_int(l->bone_count - 1, 0));
    return l->bones || fx_fail_memory(err);
}

static bool shows_difference(const lab *l, fx_technique technique)
{
    return l->overlay == OVERLAY_PIXEL_ERROR ||
           (l->overlay == OVERLAY_VERTEX_ERROR && technique == FX_TECHNIQUE_SPRITE);
}

/* Quick to fall and slow to rise, so that one interrupted frame hardly shows. */
static void follow_time(double *shown, double ms)
{
    if (*shown == 0 || ms < *shown / 2)
        *shown = ms;
    *shown += SMOOTHING * (fmin(ms, 2 * *shown) - *shown);
}

static bool draw_picture(const viewer *v, lab *l, fx_technique technique, int scale, fx_error *err)
{
    lab_cell *cell = &l->cells[technique];
    fx_shot shot = shot_for(v, l, technique);
    frame_cost cost;
    if (shows_difference(l, technique) && l->reference_version != l->version) {
        fx_shot own = shot_for(v, l, FX_TECHNIQUE_FILE);
        if (!picture_resize(&l->reference, cell->picture.width, cell->picture.height, err) ||
            !comparison_draw(&l->all, &own, &l->reference, &cost, err))
            return false;
        l->reference_version = l->version;
    }
    shot.shows_paint = true;
    if (!paint_bake(l, technique, err) ||
        !comparison_draw(&l->all, &shot, &cell->picture, &cost, err))
        return false;
    follow_time(&cell->cost.animate_ms, cost.animate_ms);
    follow_time(&cell->cost.draw_ms, cost.draw_ms);
    if (shows_difference(l, technique) && technique != FX_TECHNIQUE_FILE)
        show_difference(&cell->picture, &l->reference);
    if (l->shows_skeleton)
        draw_skeleton(&cell->picture, scale, &shot.camera, l->bones, l->bone_count,
                      l->overlay == OVERLAY_WEIGHTS ? l->bone : -1);
    cell->version = l->version;
    return true;
}

static void note_changes(viewer *v, lab *l, int width, int height)
{
    l->aspect = (double)width / height;
    follow_framing(v, l);
    const fx_target *old = &l->cells[0].picture;
    const fx_shot *shot = &v->live.shot;
    char look[MAX_LOOK_TEXT] = "";
    options_describe(&v->live, &v->studio->settings, look, sizeof look);
    if (old->width != width || old->height != height || shot->time != l->last_time ||
        strcmp(look, l->last_options) != 0)
        l->version++;
    l->last_time = shot->time;
    memcpy(l->last_options, look, sizeof look);
}

/* With a large crowd the figures take turns, so that the controls still answer. */
static bool refresh_pictures(viewer *v, lab *l, int width, int height, int scale, fx_error *err)
{
    note_changes(v, l, width, height);
    if (!find_bones(v, l, err))
        return false;
    uint64_t end = clock_now() + DRAWING_TIME;
    for (int i = 0; i < FX_TECHNIQUE_COUNT; i++)
        if (!picture_resize(&l->cells[i].picture, width, height, err))
            return false;
    for (int i = 0; i < FX_TECHNIQUE_COUNT && (l->crowd == 1 || clock_now() < end); i++) {
        fx_technique technique = (fx_technique)l->next_cell;
        l->next_cell = (l->next_cell + 1) % FX_TECHNIQUE_COUNT;
        if (l->all.entrants[technique].bake && l->cells[technique].version != l->version &&
            !draw_picture(v, l, technique, scale, err))
            return false;
    }
    return true;
}

static bool draw(viewer *v, const fx_target *picture, fx_error *err)
{
    lab *l = v->mode_state;
    canvas c = canvas_on(picture, max_int(v->ui.canvas.scale, 1));
    rect room = v->hides_interface || l->room.width <= 0 ? rect_inset(c.clip, GAP, GAP) : l->room;
    int columns = choose_columns(l, room);
    rect first = cell_in(room, columns, 0);
    bool ok = !reference_of(l) ||
              refresh_pictures(v, l, first.width * c.scale,
                               (first.height - CAPTION_HEIGHT) * c.scale, c.scale, err);
    l->has_failed |= !ok;
    canvas_fill(&c, (rect){0, 0, c.clip.width + 1, c.clip.height + 1}, 0xff0a0c10u);
    for (fx_technique t = 0; t < FX_TECHNIQUE_COUNT; t++) {
        rect box = cell_in(room, columns, (int)t);
        draw_caption(&c, rect_cut_bottom(&box, CAPTION_HEIGHT), &l->all, t, &l->cells[t].cost);
        if (l->all.entrants[t].bake && l->cells[t].picture.pixels)
            canvas_picture(&c, box, &l->cells[t].picture);
        else
            draw_absence(&c, box, &l->all.entrants[t]);
    }
    if (is_behind(l))
        v->is_picture_stale = true;
    return ok;
}

/* ---- Keys */

static void act_skeleton(viewer *v, int unused)
{
    (void)unused;
    lab *l = v->mode_state;
    l->shows_skeleton = !l->shows_skeleton;
    l->version++;
}

static void act_overlay(viewer *v, int kind)
{
    lab *l = v->mode_state;
    lab_set_overlay(l, (int)l->overlay == kind ? OVERLAY_NONE : (overlay)kind, l->bone);
    viewer_notify(v, "Overlay: %s", overlay_name(l->overlay));
}

static void act_bone(viewer *v, int step)
{
    lab *l = v->mode_state;
    if (l->bone_count == 0)
        return;
    lab_set_overlay(l, OVERLAY_WEIGHTS, (l->bone + step + l->bone_count) % l->bone_count);
    viewer_notify(v, "Weights of %s", l->bones[l->bone].name);
}

static void act_slow(viewer *v, int unused)
{
    (void)unused;
    v->speed = v->speed > 0.5 ? 0.5 : v->speed > 0.25 ? 0.25 : v->speed > 0.1 ? 0.1 : 1;
    viewer_notify(v, "Speed %g", v->speed);
}

static const key_binding keys[] = {
    {'1', "Skeleton", .act = act_skeleton},
    {'2', "A joint's weights", .act = act_overlay, OVERLAY_WEIGHTS},
    {'3', "Error at the vertices", .act = act_overlay, OVERLAY_VERTEX_ERROR},
    {'4', "Error in pixels", .act = act_overlay, OVERLAY_PIXEL_ERROR},
    {'j', "Next joint; Shift: back", .act = act_bone, 1, .repeats = true},
    {'j' | WITH_SHIFT, "", .act = act_bone, -1, .repeats = true},
    {'l', "Slow motion", .act = act_slow},
};

const viewer_mode lab_mode = {.enter = enter,
                              .leave = leave,
                              .keys = {"Lab", keys, COUNT_OF(keys)},
                              .update = update,
                              .draw = draw,
                              .panel = lab_panel};
