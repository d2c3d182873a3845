/* For a build without SDL. No window ever opens, so nothing else here is called. */
#include "platform/window.h"

window *window_open(const window_desc *desc, fx_error *err)
{
    (void)desc;
    fx_fail(err, FX_UNSUPPORTED, "this build has no window");
    return NULL;
}

void window_close(window *w)
{
    (void)w;
}

void window_run(window *w, window_handler *handle, void *user)
{
    (void)w, (void)handle, (void)user;
}

bool window_pixels(window *w, fx_target *out, fx_error *err)
{
    (void)w, (void)out, (void)err;
    return false;
}

void window_present(window *w)
{
    (void)w;
}

uint64_t window_frame_period(const window *w)
{
    (void)w;
    return 0;
}

void window_set_title(window *w, const char *title)
{
    (void)w, (void)title;
}

void window_set_fullscreen(window *w, bool is_fullscreen)
{
    (void)w, (void)is_fullscreen;
}

void window_set_clipboard(window *w, const char *text)
{
    (void)w, (void)text;
}

void window_set_unsaved(window *w, bool has_unsaved_work)
{
    (void)w, (void)has_unsaved_work;
}
