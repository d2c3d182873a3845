/* A viewer with no window, and a clock that the test moves. */
#ifndef FX_TESTS_APP_DRIVER_H
#define FX_TESTS_APP_DRIVER_H

#include "tests/support/check.h"

#include <stdlib.h>

#include "app/viewer/viewer.h"
#include "platform/clock.h"

typedef struct driver {
    request request;
    studio studio;
    viewer *viewer;
    fx_target screen;
    uint64_t now;
    viewer_result last;
} driver;

/* Steps a frame's time later, with one event or none. */
static inline void drive(driver *d, const event *e)
{
    d->now += d->viewer->frame_period;
    d->last = viewer_step(d->viewer, e, e != NULL, d->now, &d->screen);
}

static inline void drive_for(driver *d, uint64_t nanoseconds)
{
    for (uint64_t end = d->now + nanoseconds; d->now < end;)
        drive(d, NULL);
}

static inline void drive_key(driver *d, int chord)
{
    event e = {.kind = EVENT_KEY_DOWN, .key = chord % WITH_SHIFT};
    e.modifiers = chord - e.key;
    drive(d, &e);
    e.kind = EVENT_KEY_UP;
    drive(d, &e);
}

static inline void drive_drag(driver *d, pointer_button button, int x, int y, int dx, int dy)
{
    drive(d, &(event){.kind = EVENT_BUTTON_DOWN, .button = button, .x = x, .y = y});
    drive(d, &(event){.kind = EVENT_POINTER_MOVE, .x = x + dx, .y = y + dy});
    drive(d, &(event){.kind = EVENT_BUTTON_UP, .button = button, .x = x + dx, .y = y + dy});
}

static inline void driver_open(driver *d, const char *file, int width, int height)
{
    *d = (driver){.request = {.file = file, .settings = default_settings}, .now = SECOND};
    d->request.settings.threads = 1;
    fx_error err;
    if (!studio_open(&d->studio, &d->request, true, &err))
        fail_msg("%s", err.message);
    d->viewer = viewer_create(&d->studio, &err);
    assert_true(d->viewer && picture_resize(&d->screen, width, height, &err));
    drive(d, NULL);
}

static inline void driver_close(driver *d)
{
    viewer_destroy(d->viewer);
    studio_close(&d->studio);
    free(d->screen.pixels);
}

#endif
