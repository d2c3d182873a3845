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
void window_close(window *w);

/* Sleeps until there are events or clock_now() reaches `deadline`, which may be NEVER, and returns
 * how many there are. They last until the next call. */
int window_wait(window *w, uint64_t deadline, const event **events);

/* The pixels to draw into, at the window's present size, until the next window_wait(). */
bool window_pixels(window *w, fx_target *out, fx_error *err);
void window_present(window *w);

uint64_t window_frame_period(const window *w); /* nanoseconds between the screen's refreshes */
void window_set_title(window *w, const char *title);
void window_set_fullscreen(window *w, bool is_fullscreen);
void window_set_clipboard(window *w, const char *text);

#endif
