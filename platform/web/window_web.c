/* The window on a page's canvas. The page says how large it is. */
#include "platform/window.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/clock.h"
#include "platform/web/page.h"

enum { MAX_EVENTS = 64, MAX_TEXT = 4096, REFRESH_RATE = 60 }; /* program.js sends no more events */

struct window {
    window_handler *handle;
    void *user;
    int width, height;
    fx_target screen;
    event events[MAX_EVENTS];
    char dropped_path[MAX_TEXT];
};

static window the_window;

window *window_open(const window_desc *desc, fx_error *err)
{
    (void)desc, (void)err;
    return &the_window;
}

void window_close(window *w)
{
    free(w->screen.pixels);
    *w = (window){0};
}

void window_run(window *w, window_handler *handle, void *user)
{
    w->handle = handle;
    w->user = user;
    page_yield();
}

typedef struct named {
    const char *name; /* NULL ends a table, and its value is the default */
    int value;
} named;

static int look_up(const named *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->value;
}

static int translate_key(const char *name)
{
    static const named keys[] = {
        {"Backspace", KEY_BACKSPACE}, {"Tab", KEY_TAB},
        {"Enter", KEY_ENTER},         {"Escape", KEY_ESCAPE},
        {"ArrowLeft", KEY_LEFT},      {"ArrowRight", KEY_RIGHT},
        {"ArrowUp", KEY_UP},          {"ArrowDown", KEY_DOWN},
        {"PageUp", KEY_PAGE_UP},      {"PageDown", KEY_PAGE_DOWN},
        {"Home", KEY_HOME},           {"End", KEY_END},
        {"Shift", KEY_SHIFT},         {NULL, 0},
    };
    if (name[0] && !name[1])
        return tolower((unsigned char)name[0]);
    long function = name[0] == 'F' ? strtol(name + 1, NULL, 10) : 0;
    return function >= 1 && function <= 12 ? KEY_F((int)function) : look_up(keys, name);
}

static int whole(int index, const char *member)
{
    return (int)page_event_number(index, member);
}

static bool translate(window *w, int index, event *out)
{
    static const named kinds[] = {
        {"keydown", EVENT_KEY_DOWN},
        {"keyup", EVENT_KEY_UP},
        {"pointermove", EVENT_POINTER_MOVE},
        {"pointerdown", EVENT_BUTTON_DOWN},
        {"pointerup", EVENT_BUTTON_UP},
        {"wheel", EVENT_WHEEL},
        {"drop", EVENT_DROP},
        {"blur", EVENT_FOCUS_LOST},
        {"hidden", EVENT_HIDDEN},
        {NULL, EVENT_EXPOSED},
    };
    char type[16], key[16];
    page_event_text(index, "type", type, sizeof type);
    page_event_text(index, "key", key, sizeof key);
    *out = (event){.kind = (event_kind)look_up(kinds, type),
                   .key = translate_key(key),
                   .modifiers = whole(index, "shift") * WITH_SHIFT |
                                whole(index, "ctrl") * WITH_CTRL | whole(index, "alt") * WITH_ALT,
                   .is_repeat = whole(index, "repeat"),
                   .x = whole(index, "x"),
                   .y = whole(index, "y"),
                   .wheel = page_event_number(index, "notches")};
    if (out->kind == EVENT_BUTTON_DOWN || out->kind == EVENT_BUTTON_UP)
        out->button = (pointer_button)(BUTTON_LEFT + whole(index, "button"));
    if (out->kind == EVENT_DROP) {
        page_event_text(index, "path", w->dropped_path, sizeof w->dropped_path);
        out->path = w->dropped_path;
    }
    return out->key || (out->kind != EVENT_KEY_DOWN && out->kind != EVENT_KEY_UP);
}

double page_step(int width, int height, int event_count)
{
    window *w = &the_window;
    w->width = width;
    w->height = height;
    int count = 0;
    for (int i = 0; i < event_count && i < MAX_EVENTS; i++)
        count += translate(w, i, &w->events[count]);
    uint64_t wake_at = NEVER;
    if (!w->handle(w->user, w->events, count, &wake_at))
        exit(EXIT_SUCCESS);
    return wake_at == NEVER ? INFINITY : ((double)wake_at - (double)clock_now()) / MILLISECOND;
}

bool window_pixels(window *w, fx_target *out, fx_error *err)
{
    fx_target *s = &w->screen;
    if (s->width != w->width || s->height != w->height) {
        free(s->pixels);
        *s = (fx_target){.width = w->width, .height = w->height, .pitch = w->width};
        s->pixels = calloc((size_t)w->width * (size_t)w->height + 3, sizeof *s->pixels);
    }
    (void)err;
    if (!s->pixels) { /* no caller is left to return an error to */
        fputs("fixel: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    *out = *s;
    return true;
}

/* A canvas has red in its first byte. The next frame draws every pixel again, and there are three
 * spare ones at the end. */
void window_present(window *w)
{
    typedef uint8_t four_pixels __attribute__((vector_size(16), aligned(4), may_alias));
    four_pixels *pixels = (four_pixels *)w->screen.pixels;
    for (int i = 0, count = (w->width * w->height + 3) / 4; i < count; i++)
        pixels[i] = __builtin_shufflevector(pixels[i], (four_pixels){255}, 2, 1, 0, 16, 6, 5, 4, 16,
                                            10, 9, 8, 16, 14, 13, 12, 16);
    page_present(w->screen.pixels, w->width, w->height);
}

uint64_t window_frame_period(const window *w)
{
    (void)w;
    return SECOND / REFRESH_RATE;
}

void window_set_title(window *w, const char *title)
{
    (void)w;
    page_set_title(title);
}

void window_set_fullscreen(window *w, bool is_fullscreen)
{
    (void)w;
    page_set_fullscreen(is_fullscreen);
}

void window_set_clipboard(window *w, const char *text)
{
    (void)w;
    page_set_clipboard(text);
}

void window_set_unsaved(window *w, bool has_unsaved_work)
{
    (void)w;
    page_set_unsaved(has_unsaved_work);
}
