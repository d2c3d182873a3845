/* A window that shows pixels and gives events. */
#ifndef PLATFORM_WINDOW_H
#define PLATFORM_WINDOW_H

#include "fixel.h"
#include "platform/events.h"

#define NEVER UINT64_MAX

typedef struct window window;

typedef struct window_desc {
    int width, height;
    bool may_shrink; /* to fit a small screen */
} window_desc;

/* FX_UNSUPPORTED: there is no display, or this build has no window. */
window *window_open(const window_desc *desc, fx_error *err);
void window_close(window *w); /* on the way out: the window may show until the process ends */

/* Returns false to stop. `wake_at` is the clock_now() at which to call it again if no event comes
 * first, and may be NEVER. */
typedef bool window_handler(void *user, const event *events, int count, uint64_t *wake_at);

/* Calls `handle` at once, and then as it asks, sleeping in between. The loop is the back end's
 * because a browser has its own, and there this never returns. */
void window_run(window *w, window_handler *handle, void *user);

/* The pixels to draw into, at the window's present size, until the handler returns. */
bool window_pixels(window *w, fx_target *out, fx_error *err);
void window_present(window *w);

uint64_t window_frame_period(const window *w); /* nanoseconds between the screen's refreshes */
void window_set_title(window *w, const char *title);
void window_set_fullscreen(window *w, bool is_fullscreen);
void window_set_clipboard(window *w, const char *text);

/* For a window that can be closed without an EVENT_QUIT, so that it asks first. */
void window_set_unsaved(window *w, bool has_unsaved_work);

#endif
