#include "app/sculpt/sculpt.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/viewer/camera.h"

#define TURN 6.283185307179586
#define RADIUS_FACTOR 1.25
#define LONGEST_DAB 0.1 /* seconds */
#define RAISE_RATE 1.2  /* radii a second, at full strength */
#define LEVEL_RATE 12.0 /* the gap to the goal shrinks by e this often in a second */

enum { PANEL_WIDTH = 140, RING_SIDES = 48, MOST_DABS = 4, LEAST_TILES = 2, MOST_TILES = 48 };

typedef struct sculptor {
    fx_terrain *terrain;
    fx_brush brush;
    double tiles, strength; /* the radius, and 0 to 1 */
    int x, y;
    bool is_held, was_tapped, is_inverted, has_begun;
    double last[3]; /* where the stroke has come to, and the height at which it began */
} sculptor;

static const char *const brush_names[FX_BRUSH_COUNT] = {"Raise", "Lower", "Flatten", "Smooth"};

static double radius_of(const sculptor *s)
{
    return s->tiles * fx_terrain_get_info(s->terrain)->tile;
}

static bool pick(const viewer *v, double hit[3])
{
    const sculptor *s = v->mode_state;
    double from[3], direction[3];
    camera_ray(&v->live.shot.camera, s->x + 0.5, s->y + 0.5, v->live.width, v->live.height, from,
               direction);
    return v->live.shot.has_camera && s->x >= 0 &&
           fx_terrain_pick(s->terrain, from, direction, hit);
}

static bool enter(viewer *v, fx_error *err)
{
    fx_terrain *terrain = fx_scene_terrain(v->studio->scene);
    if (!terrain)
        return fx_fail(err, FX_UNSUPPORTED, "this scene has no terrain to sculpt, but dunes has");
    sculptor *s = v->mode_state = malloc(sizeof *s);
    if (!s)
        return fx_fail_memory(err);
    *s = (sculptor){.terrain = terrain, .tiles = 8, .strength = 0.5, .x = -1};
    viewer_take_camera(v);
    return true;
}

static void leave(viewer *v)
{
    sculptor *s = v->mode_state;
    fx_terrain_end_stroke(s->terrain);
    free(s);
}

/* With Alt, and with the other buttons, the pointer still moves the camera. */
static bool handle(viewer *v, const event *e)
{
    sculptor *s = v->mode_state;
    if (e->kind == EVENT_POINTER_MOVE || e->kind == EVENT_BUTTON_DOWN) {
        s->x = e->x, s->y = e->y;
        v->needs_paint = true;
    }
    if (e->kind == EVENT_FOCUS_LOST || (e->kind == EVENT_BUTTON_UP && e->button == BUTTON_LEFT))
        s->is_held = false;
    if (e->kind != EVENT_BUTTON_DOWN || e->button != BUTTON_LEFT || (e->modifiers & WITH_ALT))
        return false;
    if (!v->live.shot.has_camera)
        viewer_take_camera(v);
    s->is_held = s->was_tapped = true;
    s->is_inverted = e->modifiers & WITH_CTRL;
    return true;
}

/* Spreads a frame's work along the way that the pointer has come. */
static void stroke_to(viewer *v, const double to[3], double seconds)
{
    sculptor *s = v->mode_state;
    if (!s->has_begun)
        memcpy(s->last, to, sizeof s->last);
    s->has_begun = true;
    double way[2] = {to[0] - s->last[0], to[2] - s->last[2]}, radius = radius_of(s);
    int dabs = (int)fmin(1 + 2 * hypot(way[0], way[1]) / radius, MOST_DABS);
    double effort = s->strength * fmin(seconds, LONGEST_DAB) / dabs;
    fx_dab dab = {.brush = s->brush, .radius = radius, .amount = 1 - exp(-LEVEL_RATE * effort)};
    if (s->brush == FX_BRUSH_RAISE || s->brush == FX_BRUSH_LOWER) {
        dab.brush =
            (s->brush == FX_BRUSH_RAISE) != s->is_inverted ? FX_BRUSH_RAISE : FX_BRUSH_LOWER;
        dab.amount = RAISE_RATE * radius * effort;
    }
    for (int i = 0; i < dabs && s->has_begun; i++) {
        s->last[0] += way[0] / dabs;
        s->last[2] += way[1] / dabs;
        memcpy(dab.at, s->last, sizeof dab.at);
        if (!fx_terrain_dab(s->terrain, &dab, &v->error))
            s->is_held = s->has_begun = false;
    }
    v->is_picture_stale = true;
}

static bool update(viewer *v, double seconds)
{
    sculptor *s = v->mode_state;
    double hit[3];
    if ((s->is_held || s->was_tapped) && pick(v, hit))
        stroke_to(v, hit, seconds);
    s->was_tapped = false;
    if (!s->is_held) {
        fx_terrain_end_stroke(s->terrain);
        s->has_begun = false;
    }
    return s->is_held;
}

static void act_choose(viewer *v, int brush)
{
    ((sculptor *)v->mode_state)->brush = (fx_brush)brush;
}

static void act_resize(viewer *v, int steps)
{
    sculptor *s = v->mode_state;
    s->tiles = fmax(LEAST_TILES, fmin(s->tiles * pow(RADIUS_FACTOR, steps), MOST_TILES));
}

static void act_history(viewer *v, int direction)
{
    sculptor *s = v->mode_state;
    (direction < 0 ? fx_terrain_undo : fx_terrain_redo)(s->terrain, &v->error);
}

static void act_wireframe(viewer *v, int unused)
{
    (void)unused;
    fx_view *view = &v->live.shot.look.view;
    *view = *view == FX_VIEW_WIREFRAME ? FX_VIEW_LIT : FX_VIEW_WIREFRAME;
}

/* The brush's edge, draped over the ground. */
static void draw_ring(const viewer *v)
{
    const sculptor *s = v->mode_state;
    const canvas *c = &v->ui.canvas;
    double centre[3], last[2] = {0};
    if (!c->target.pixels || !pick(v, centre))
        return;
    bool was_seen = false;
    for (int i = 0; i <= RING_SIDES; i++) {
        double angle = TURN * i / RING_SIDES, at[2];
        double x = centre[0] + radius_of(s) * cos(angle), z = centre[2] + radius_of(s) * sin(angle);
        bool is_seen = camera_project(
            &v->live.shot.camera, (const double[]){x, fx_terrain_height(s->terrain, x, z), z},
            (double)v->live.width / c->scale, (double)v->live.height / c->scale, at);
        if (is_seen && was_seen) {
            canvas_line(c, last[0], last[1] + 1, at[0], at[1] + 1, COLOR_PANEL);
            canvas_line(c, last[0], last[1], at[0], at[1], COLOR_TEXT);
        }
        memcpy(last, at, sizeof last);
        was_seen = is_seen;
    }
}

static void panel(viewer *v, rect *room)
{
    sculptor *s = v->mode_state;
    ui *u = &v->ui;
    draw_ring(v);
    ui_panel_begin(u, "sculpt", rect_cut_left(room, PANEL_WIDTH), UI_TOP);
    ui_heading(u, "Sculpt");
    for (int brush = 0; brush < FX_BRUSH_COUNT; brush++) {
        if (brush % 2 == 0)
            ui_columns(u, 2);
        if (ui_button(u, brush_names[brush], (int)s->brush == brush))
            act_choose(v, brush);
    }
    ui_slider(u, "Radius", &s->tiles, (ui_range){LEAST_TILES, MOST_TILES, RADIUS_FACTOR, true});
    ui_slider(u, "Strength", &s->strength, (ui_range){.min = 0.05, .max = 1, .step = 0.05});
    bool shows_wires = v->live.shot.look.view == FX_VIEW_WIREFRAME;
    if (ui_toggle(u, "Wireframe", &shows_wires))
        act_wireframe(v, 0);
    ui_columns(u, 3);
    if (ui_button(u, "Undo", false))
        act_history(v, -1);
    if (ui_button(u, "Redo", false))
        act_history(v, 1);
    if (ui_button(u, "Save", saving_is_due(v)))
        act_save_terrain(v, 0);
    ui_label(u, COLOR_DIM, "Alt+drag orbits. K stops.");
    ui_panel_end(u);
}

/* clang-format off */
static const key_binding keys[] = {
    {.label = "Drag", .help = "Sculpt; Ctrl: the other way"},
    {.label = "with Alt", .help = "Orbit"},
    {'1', "Raise, lower, flatten, smooth", .act = act_choose, FX_BRUSH_RAISE},
    {'2', NULL, .act = act_choose, FX_BRUSH_LOWER},
    {'3', NULL, .act = act_choose, FX_BRUSH_FLATTEN},
    {'4', NULL, .act = act_choose, FX_BRUSH_SMOOTH},
    {'[', "Smaller, larger brush", .act = act_resize, -1, .repeats = true},
    {']', NULL, .act = act_resize, 1, .repeats = true},
    {'0', "Wireframe", .act = act_wireframe},
    {'z' | WITH_CTRL, "Undo", .act = act_history, -1, .repeats = true},
    {'y' | WITH_CTRL, "Redo", .act = act_history, 1, .repeats = true},
    {'z' | WITH_CTRL | WITH_SHIFT, "", .act = act_history, 1, .repeats = true},
    {'s' | WITH_CTRL, "Save the terrain", .act = act_save_terrain},
};
/* clang-format on */

static const viewer_mode sculpt_mode = {.enter = enter,
                                        .leave = leave,
                                        .handle = handle,
                                        .keys = {"Sculpting", keys, COUNT_OF(keys)},
                                        .update = update,
                                        .panel = panel};

void act_sculpt(viewer *v, int unused)
{
    (void)unused;
    if (v->mode == &sculpt_mode)
        viewer_enter(v, NULL, NULL);
    else if (fx_scene_terrain(v->studio->scene))
        viewer_enter(v, &sculpt_mode, &v->error);
    else
        viewer_notify(v, "There is no terrain to sculpt here. Try the dunes.");
}
