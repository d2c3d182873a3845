#include "app/viewer/parts.h"

#include <math.h>
#include <string.h>

#include "app/viewer/camera.h"

#define DRAG_RADIANS 3.5 /* for a drag of the picture's height */
#define WHEEL_FACTOR 1.15
#define KEY_RADIANS 1.6 /* this and the next three are for a second */
#define KEY_PAN 0.7
#define KEY_ZOOM 3.0
#define KEY_FLIGHT 0.5
#define HURRY 4.0
#define LONGEST_KEY_STEP 0.25

static bool is_motion_key(int key)
{
    return (key >= KEY_LEFT && key <= KEY_DOWN) || (key < 128 && strchr("wasdqe+=-", key));
}

void controls_track(viewer *v, const event *e)
{
    struct controls *c = &v->controls;
    if (e->kind == EVENT_KEY_DOWN || e->kind == EVENT_KEY_UP)
        c->modifiers = e->modifiers;
    if (e->kind == EVENT_KEY_UP)
        c->is_held[e->key] = false;
    if (e->kind == EVENT_BUTTON_UP && e->button == c->dragging)
        c->dragging = BUTTON_NONE;
    if (e->kind == EVENT_POINTER_MOVE || e->kind == EVENT_BUTTON_DOWN) {
        c->x = e->x;
        c->y = e->y;
    }
    if (e->kind == EVENT_FOCUS_LOST || e->kind == EVENT_HIDDEN)
        *c = (struct controls){0};
}

static void zoom(viewer *v, double factor)
{
    if (v->is_flying)
        camera_scale_reach(viewer_take_camera(v), 1 / factor);
    else
        camera_zoom(viewer_take_camera(v), factor);
}

/* Looking is a drag too, and the pointer is never warped or captured: an absolute one can't be. */
static void drag(viewer *v, const event *e)
{
    double right = (double)(e->x - v->controls.x) / v->live.height;
    double up = (double)(v->controls.y - e->y) / v->live.height;
    fx_camera *camera = viewer_take_camera(v);
    if (v->controls.dragging != BUTTON_LEFT || (!v->is_flying && (e->modifiers & WITH_SHIFT)))
        camera_pan(camera, -right, -up);
    else if (v->is_flying)
        camera_look(camera, right * DRAG_RADIANS / 2, up * DRAG_RADIANS / 2);
    else
        camera_orbit(camera, right * DRAG_RADIANS, up * DRAG_RADIANS);
}

void controls_handle(viewer *v, const event *e)
{
    struct controls *c = &v->controls;
    if (e->kind == EVENT_KEY_DOWN && is_motion_key(e->key) &&
        !(e->modifiers & (WITH_CTRL | WITH_ALT)))
        c->is_held[e->key] = c->was_tapped[e->key] = true;
    else if (e->kind == EVENT_BUTTON_DOWN)
        c->dragging = e->button;
    else if (e->kind == EVENT_POINTER_MOVE && c->dragging)
        drag(v, e);
    else if (e->kind == EVENT_WHEEL)
        zoom(v, pow(WHEEL_FACTOR, -e->wheel));
}

/* A key counts for one frame even if it was released before that was drawn. */
static int is_down(const viewer *v, int key)
{
    return v->controls.is_held[key] || v->controls.was_tapped[key];
}

bool controls_are_moving(const viewer *v)
{
    for (int key = 0; key < KEY_COUNT; key++)
        if (is_down(v, key))
            return true;
    return false;
}

void controls_update(viewer *v, double seconds)
{
    if (!controls_are_moving(v))
        return;
    seconds = fmin(seconds, LONGEST_KEY_STEP);
    fx_camera *camera = viewer_take_camera(v);
    bool is_shifted = v->controls.modifiers & WITH_SHIFT;
    double right = seconds * (is_down(v, KEY_RIGHT) - is_down(v, KEY_LEFT));
    double up = seconds * (is_down(v, KEY_UP) - is_down(v, KEY_DOWN));
    if (v->is_flying)
        camera_look(camera, right * KEY_RADIANS, up * KEY_RADIANS);
    else if (is_shifted)
        camera_pan(camera, right * KEY_PAN, up * KEY_PAN);
    else
        camera_orbit(camera, -right * KEY_RADIANS, -up * KEY_RADIANS);

    double flight = seconds * KEY_FLIGHT * (is_shifted ? HURRY : 1);
    const fx_camera before = *camera;
    camera_fly(camera, flight * (is_down(v, 'd') - is_down(v, 'a')),
               flight * (is_down(v, 'e') - is_down(v, 'q')),
               flight * (is_down(v, 'w') - is_down(v, 's')));
    fx_scene_travel(v->studio->scene, &v->live.shot, before.eye, camera, &v->error);
    zoom(v, pow(KEY_ZOOM, seconds * (is_down(v, '-') - (is_down(v, '+') | is_down(v, '=')))));
    memset(v->controls.was_tapped, 0, sizeof v->controls.was_tapped);
}
