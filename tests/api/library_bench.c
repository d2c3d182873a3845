/* Times calls of the library and of the window, each beside what it should cost. The two take
 * turns, and the least time of each counts. It prints a name and both times, between tabs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/sources.h"
#include "platform/clock.h"
#include "platform/window.h"

enum { ROUNDS = 20, WIDTH = 640, HEIGHT = 480 };

#define SCENE "[scene]\nversion = 1\n"
#define COURTYARD SCENE "include = builtin:scenes/courtyard.ini\n"

static void need(bool ok, const fx_error *err)
{
    if (ok)
        return;
    fprintf(stderr, "%s\n", err->message);
    exit(EXIT_FAILURE);
}

/* `user` is the text of bench.ini. All else is built in. */
static bool read_file(void *user, const char *path, fx_bytes *out, fx_error *err)
{
    *out = (fx_bytes){user, strlen(user)};
    if (strcmp(path, "bench.ini") == 0)
        return true;
    return strchr(path, ':') ? sources_files(NULL).read(NULL, path, out, err)
                             : fx_fail(err, FX_BAD_INPUT, "no such file");
}

typedef struct subject {
    fx_scene *scene;
    fx_renderer *renderer;
    window *window;
} subject;

static uint32_t pixels[2][WIDTH * HEIGHT];
static const fx_target picture = {
    .pixels = pixels[0], .width = WIDTH, .height = HEIGHT, .pitch = WIDTH};

static void dab(subject *s)
{
    fx_error err;
    fx_dab middling = {FX_BRUSH_RAISE, {40, 0, 40}, 8, 0.05};
    need(fx_terrain_dab(fx_scene_terrain(s->scene), &middling, &err), &err);
    fx_terrain_end_stroke(fx_scene_terrain(s->scene));
}

static void draw(subject *s)
{
    fx_error err;
    fx_shot shot = fx_scene_default_shot(s->scene);
    need(fx_render(s->renderer, s->scene, &shot, &picture, &err), &err);
}

static void draw_first(subject *s)
{
    fx_error err;
    fx_renderer_destroy(s->renderer);
    s->renderer = fx_renderer_create(&(fx_renderer_desc){0}, &err);
    need(s->renderer, &err);
    draw(s);
}

static void copy(subject *s)
{
    (void)s;
    memcpy(pixels[1], pixels[0], sizeof pixels[0]);
}

static void present(subject *s)
{
    fx_error err;
    fx_target shown;
    need(window_pixels(s->window, &shown, &err), &err);
    window_present(s->window);
}

static subject load(const char *text)
{
    fx_error err;
    fx_files files = {.read = read_file, .user = (void *)text};
    subject s = {.scene =
                     fx_scene_load(&(fx_scene_desc){.path = "bench.ini", .files = files}, &err)};
    need(s.scene, &err);
    s.renderer = fx_renderer_create(&(fx_renderer_desc){0}, &err);
    need(s.renderer, &err);
    return s;
}

typedef void work(subject *s);

static void compare(const char *what, work *timed, subject *own, work *par, subject *other)
{
    double least[2] = {0, 0};
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        uint64_t start = clock_now();
        turn % 2 ? par(other) : timed(own);
        double ms = (double)(clock_now() - start) / MILLISECOND;
        if (turn < 2 || ms < least[turn % 2])
            least[turn % 2] = ms;
    }
    printf("%s\t%f\t%f\n", what, least[0], least[1]);
}

int main(void)
{
    subject all[] = {load(COURTYARD), load(SCENE "[terrain]\nchunks = 20\n"),
                     load(SCENE "[terrain]\nchunks = 80\n")};
    compare("a renderer's first frame / a later one", draw_first, all, draw, all);
    compare("a dab on 80x80 chunks / on 20x20", dab, &all[2], dab, &all[1]);
    fx_error err;
    all->window = window_open(&(window_desc){.width = WIDTH, .height = HEIGHT}, &err);
    need(all->window, &err);
    compare("presenting in the window / copying the pixels", present, all, copy, all);
    window_close(all->window);
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        fx_scene_destroy(all[i].scene);
        fx_renderer_destroy(all[i].renderer);
    }
    return 0;
}
