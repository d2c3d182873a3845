/* The window on SDL2's window surface: never its renderer, and no OpenGL where that can be had. */
#define _POSIX_C_SOURCE 200809L
#include "platform/window.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "platform/clock.h"
#include "platform/sdl_on_demand.h"

enum { MAX_EVENTS = 64, USUAL_REFRESH_RATE = 60 };

struct window {
    SDL_Window *sdl;
    SDL_Surface *surface; /* SDL's own */
    SDL_Surface *staging; /* drawn into instead, if `surface` has no fx_pixel_format */
    bool is_fullscreen, is_closing;
    char *dropped_path;
    event events[MAX_EVENTS];
};

static bool is_driver(const char *name)
{
    return strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

/* Outside a session, merely trying Wayland makes its library print an error. */
static void skip_hopeless_wayland(void)
{
    if (SDL_getenv("XDG_RUNTIME_DIR") || SDL_getenv("WAYLAND_DISPLAY"))
        return;
    char others[256] = "";
    for (int i = 0; i < SDL_GetNumVideoDrivers(); i++) {
        if (strcmp(SDL_GetVideoDriver(i), "wayland") == 0)
            continue;
        SDL_strlcat(others, *others ? "," : "", sizeof others);
        SDL_strlcat(others, SDL_GetVideoDriver(i), sizeof others);
    }
    SDL_SetHint("SDL_VIDEODRIVER", others); /* the variable of that name overrides it */
}

#ifdef SIGHUP
static void terminate(int number)
{
    (void)number;
    raise(SIGTERM);
}
#endif

/* SDL turns SIGINT and SIGTERM into events. A terminal that closes should lose no work either. */
static void catch_hangup(void)
{
#ifdef SIGHUP
    struct sigaction old;
    if (sigaction(SIGHUP, NULL, &old) == 0 && old.sa_handler == SIG_DFL) /* not under nohup */
        sigaction(SIGHUP, &(struct sigaction){.sa_handler = terminate}, NULL);
#endif
}

static bool start_video(fx_error *err)
{
    if (!sdl_load())
        return fx_fail(err, FX_UNSUPPORTED, "a window needs SDL2, which is not installed");
    SDL_SetMainReady();
    skip_hopeless_wayland();
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    /* Where it finds no display, SDL succeeds with a driver that draws to nothing. */
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || is_driver("offscreen") || is_driver("dummy")) {
        SDL_Quit();
        return fx_fail(err, FX_UNSUPPORTED, "there is no display");
    }
    /* SDL would send the surface through OpenGL. Other drivers, such as Wayland, have no choice. */
    if (is_driver("x11") || is_driver("windows"))
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_StopTextInput(); /* or an input method would take the keys */
    catch_hangup();
    return true;
}

static bool fail_sdl(fx_error *err)
{
    return fx_fail(err, FX_WRITE_FAILED, "cannot draw in a window: %s", SDL_GetError());
}

window *window_open(const window_desc *desc, fx_error *err)
{
    if (!start_video(err))
        return NULL;
    int width = desc->width, height = desc->height;
    SDL_Rect screen;
    if (desc->may_shrink && SDL_GetDisplayUsableBounds(0, &screen) == 0) {
        width = SDL_min(width, screen.w * 9 / 10);
        height = SDL_min(height, screen.h * 9 / 10);
    }
    window *w = calloc(1, sizeof *w);
    if (!w) {
        fx_fail_memory(err);
        SDL_Quit();
        return NULL;
    }
    w->sdl = SDL_CreateWindow("Fixel", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                              height, SDL_WINDOW_RESIZABLE);
    if (w->sdl)
        return w;
    fail_sdl(err);
    window_close(w);
    return NULL;
}

void window_close(window *w)
{
    SDL_free(w->dropped_path);
    SDL_FreeSurface(w->staging);
    /* On X11, SDL wakes itself through a second connection. If the window goes before that message
     * arrives, Xlib exits with status 1. So there the window is left to end with the process. */
    if (!is_driver("x11"))
        SDL_Quit();
    free(w);
}

static int translate_key(const SDL_Keysym *key)
{
    static const struct {
        SDL_Keycode sdl;
        int ours;
    } named[] = {
        {SDLK_LEFT, KEY_LEFT},      {SDLK_RIGHT, KEY_RIGHT},    {SDLK_UP, KEY_UP},
        {SDLK_DOWN, KEY_DOWN},      {SDLK_PAGEUP, KEY_PAGE_UP}, {SDLK_PAGEDOWN, KEY_PAGE_DOWN},
        {SDLK_HOME, KEY_HOME},      {SDLK_END, KEY_END},        {SDLK_LSHIFT, KEY_SHIFT},
        {SDLK_RSHIFT, KEY_SHIFT},   {SDLK_KP_PLUS, '+'},        {SDLK_KP_MINUS, '-'},
        {SDLK_KP_ENTER, KEY_ENTER},
    };
    if (key->sym > 0 && key->sym < 128)
        return key->sym;
    if (key->sym >= SDLK_F1 && key->sym <= SDLK_F12)
        return KEY_F1 + (key->sym - SDLK_F1);
    for (size_t i = 0; i < SDL_arraysize(named); i++)
        if (named[i].sdl == key->sym)
            return named[i].ours;
    /* On a layout with no Latin letters, go by the key's place. */
    if (key->scancode >= SDL_SCANCODE_A && key->scancode <= SDL_SCANCODE_Z)
        return 'a' + (int)(key->scancode - SDL_SCANCODE_A);
    return 0;
}

static int translate_modifiers(unsigned held)
{
    return (held & KMOD_SHIFT ? WITH_SHIFT : 0) | (held & (KMOD_CTRL | KMOD_GUI) ? WITH_CTRL : 0) |
           (held & KMOD_LALT ? WITH_ALT : 0);
}

static bool translate_window_event(const SDL_WindowEvent *in, event *out)
{
    switch (in->event) {
    case SDL_WINDOWEVENT_HIDDEN:
    case SDL_WINDOWEVENT_MINIMIZED:
        out->kind = EVENT_HIDDEN;
        return true;
    case SDL_WINDOWEVENT_SHOWN:
    case SDL_WINDOWEVENT_RESTORED:
    case SDL_WINDOWEVENT_MAXIMIZED:
    case SDL_WINDOWEVENT_EXPOSED:
    case SDL_WINDOWEVENT_SIZE_CHANGED:
        out->kind = EVENT_EXPOSED;
        return !(SDL_GetWindowFlags(SDL_GetWindowFromID(in->windowID)) &
                 (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN));
    case SDL_WINDOWEVENT_FOCUS_LOST:
        out->kind = EVENT_FOCUS_LOST;
        return true;
    default:
        return false;
    }
}

static bool translate(window *w, const SDL_Event *in, event *out)
{
    *out = (event){.modifiers = translate_modifiers(SDL_GetModState())};
    switch (in->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        out->kind = in->type == SDL_KEYDOWN ? EVENT_KEY_DOWN : EVENT_KEY_UP;
        out->key = translate_key(&in->key.keysym);
        out->modifiers = translate_modifiers(in->key.keysym.mod);
        out->is_repeat = in->key.repeat;
        return out->key != 0;
    case SDL_MOUSEMOTION:
        out->kind = EVENT_POINTER_MOVE;
        out->x = in->motion.x;
        out->y = in->motion.y;
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        out->kind = in->type == SDL_MOUSEBUTTONDOWN ? EVENT_BUTTON_DOWN : EVENT_BUTTON_UP;
        out->x = in->button.x;
        out->y = in->button.y;
        out->button = (pointer_button)in->button.button; /* numbered alike */
        return in->button.button <= SDL_BUTTON_RIGHT;
    case SDL_MOUSEWHEEL:
        out->kind = EVENT_WHEEL;
        out->wheel = in->wheel.y;
        return in->wheel.y != 0;
    case SDL_DROPFILE:
        out->kind = EVENT_DROP;
        out->path = w->dropped_path = in->drop.file;
        return true;
    case SDL_DROPTEXT:
        SDL_free(in->drop.file); /* it is ours, wanted or not */
        return false;
    case SDL_WINDOWEVENT:
        w->is_closing |= in->window.event == SDL_WINDOWEVENT_CLOSE;
        return translate_window_event(&in->window, out);
    case SDL_QUIT: /* follows the close button, and comes alone for a signal */
        out->kind = w->is_closing ? EVENT_QUIT : EVENT_TERMINATE;
        w->is_closing = false;
        return true;
    default:
        return false;
    }
}

static bool wait_for_event(uint64_t deadline, SDL_Event *out)
{
    if (deadline == NEVER)
        return SDL_WaitEvent(out);
    uint64_t now = clock_now();
    if (now >= deadline)
        return SDL_PollEvent(out);
    return SDL_WaitEventTimeout(out, (int)((deadline - now + MILLISECOND - 1) / MILLISECOND));
}

static int gather_events(window *w, uint64_t deadline)
{
    SDL_free(w->dropped_path);
    w->dropped_path = NULL;
    int count = 0;
    SDL_Event in;
    for (bool has_event = wait_for_event(deadline, &in); has_event;) {
        count += translate(w, &in, &w->events[count]);
        has_event = count < MAX_EVENTS && !w->dropped_path && SDL_PollEvent(&in);
    }
    return count;
}

void window_run(window *w, window_handler *handle, void *user)
{
    uint64_t wake_at = 0;
    for (bool goes_on = true; goes_on;) {
        int count = gather_events(w, wake_at);
        goes_on = handle(user, w->events, count, &wake_at);
    }
}

/* A resize leaves the old surface stale, so it is fetched each time. */
bool window_pixels(window *w, fx_target *out, fx_error *err)
{
    SDL_Surface *s = w->surface = SDL_GetWindowSurface(w->sdl);
    if (!s)
        return fail_sdl(err);
    const bool is_16_bits = s->format->format == SDL_PIXELFORMAT_RGB565;
    const bool is_direct = is_16_bits || s->format->format == SDL_PIXELFORMAT_RGB888 ||
                           s->format->format == SDL_PIXELFORMAT_ARGB8888;
    if (w->staging && (is_direct || w->staging->w != s->w || w->staging->h != s->h)) {
        SDL_FreeSurface(w->staging);
        w->staging = NULL;
    }
    if (!is_direct && !w->staging)
        w->staging = SDL_CreateRGBSurfaceWithFormat(0, s->w, s->h, 32, SDL_PIXELFORMAT_RGB888);
    s = is_direct ? s : w->staging;
    if (!s)
        return fail_sdl(err);
    *out = (fx_target){.pixels = s->pixels,
                       .width = s->w,
                       .height = s->h,
                       .pitch = s->pitch / s->format->BytesPerPixel,
                       .format = is_16_bits ? FX_RGB565 : FX_XRGB8888};
    return true;
}

void window_present(window *w)
{
    if (w->staging)
        SDL_BlitSurface(w->staging, NULL, w->surface, NULL);
    SDL_UpdateWindowSurface(w->sdl); /* fails only during a resize, which brings another frame */
}

uint64_t window_frame_period(const window *w)
{
    SDL_DisplayMode mode;
    bool is_known = SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(w->sdl), &mode) == 0 &&
                    mode.refresh_rate > 0;
    return SECOND / (uint64_t)(is_known ? mode.refresh_rate : USUAL_REFRESH_RATE);
}

void window_set_title(window *w, const char *title)
{
    if (strcmp(SDL_GetWindowTitle(w->sdl), title) != 0)
        SDL_SetWindowTitle(w->sdl, title);
}

void window_set_fullscreen(window *w, bool is_fullscreen)
{
    if (w->is_fullscreen != is_fullscreen)
        SDL_SetWindowFullscreen(w->sdl, is_fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    w->is_fullscreen = is_fullscreen;
}

void window_set_clipboard(window *w, const char *text)
{
    (void)w;
    SDL_SetClipboardText(text);
}

void window_set_unsaved(window *w, bool has_unsaved_work)
{
    (void)w, (void)has_unsaved_work;
}
