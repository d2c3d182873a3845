/* What a dab of the terrain's brush costs at two sizes, and particles beside a whole frame. Each
 * pair takes turns, and the least time of each counts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/sources.h"
#include "platform/clock.h"

enum { ROUNDS = 40, WIDTH = 640, HEIGHT = 480 };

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

static void keep_file(void *user, fx_bytes bytes)
{
    (void)user, (void)bytes;
}

static void dab(fx_scene *scene, fx_renderer *renderer)
{
    (void)renderer;
    fx_error err;
    fx_dab middling = {FX_BRUSH_RAISE, {40, 0, 40}, 8, 0.05};
    need(fx_terrain_dab(fx_scene_terrain(scene), &middling, &err), &err);
    fx_terrain_end_stroke(fx_scene_terrain(scene));
}

static void draw(fx_scene *scene, fx_renderer *renderer)
{
    static uint32_t pixels[WIDTH * HEIGHT];
    fx_error err;
    fx_shot shot = fx_scene_default_shot(scene);
    need(fx_render(renderer, scene, &shot, &(fx_target){pixels, WIDTH, HEIGHT, WIDTH}, &err), &err);
}

static void compare(const char *what, void (*work)(fx_scene *, fx_renderer *), const char *first,
                    const char *second)
{
    fx_error err;
    fx_renderer *renderer = fx_renderer_create(&(fx_renderer_desc){0}, &err);
    fx_scene *scenes[2];
    double least[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        fx_files files = {
            .read = read_file, .release = keep_file, .user = (void *)(i ? second : first)};
        scenes[i] = fx_scene_load(&(fx_scene_desc){.path = "bench.ini", .files = files}, &err);
        need(renderer && scenes[i], &err);
    }
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        uint64_t start = clock_now();
        work(scenes[turn % 2], renderer);
        double ms = (double)(clock_now() - start) / MILLISECOND;
        if (turn < 2 || ms < least[turn % 2])
            least[turn % 2] = ms;
    }
    printf("%-52s %6.2f ms %6.2f ms %5.2fx\n", what, least[0], least[1], least[1] / least[0]);
    fx_scene_destroy(scenes[0]);
    fx_scene_destroy(scenes[1]);
    fx_renderer_destroy(renderer);
}

int main(void)
{
    compare("a dab on 20x20 chunks, and on 80x80", dab, SCENE "[terrain]\nchunks = 20\n",
            SCENE "[terrain]\nchunks = 80\n");
    compare("the courtyard, and with 10,000 small particles", draw, COURTYARD,
            COURTYARD "[particles]\ncount = 10000\nvariation = 0\nsize = 0.04\nposition = 0 1 0\n"
                      "area = 5 1 5\n");
    return 0;
}
