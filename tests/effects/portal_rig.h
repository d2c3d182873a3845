/* Scene files made from text, and small pictures of them with no post-processing. */
#ifndef FX_TESTS_EFFECTS_PORTAL_RIG_H
#define FX_TESTS_EFFECTS_PORTAL_RIG_H

#include "tests/support/check.h"
#include "tests/support/drawing.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 150, HEIGHT = 100, PIXELS = WIDTH * HEIGHT };

#define RED 0xff0000u
#define GREEN 0x00ff00u
#define BLUE 0x0000ffu
#define BARE 0xff00ffu

typedef struct picture {
    uint32_t pixels[PIXELS];
    fx_stats stats;
} picture;

static inline fx_scene *try_scene(const char *text, fx_error *err)
{
    const char *common =
        "[scene]\nambient = 0.1\nbackground = #ff00ff\ntonemap = clamp\nbloom = 0\n"
        "[material red]\ncolor = 1 0 0\nunlit = on\ndouble_sided = on\n"
        "[material green]\nlike = red\ncolor = 0 1 0\n"
        "[material blue]\nlike = red\ncolor = 0 0 1\n";
    char whole[8192];
    snprintf(whole, sizeof whole, "%s%s", common, text);
    memory_disk disk = {.files = {{"a.ini", text_bytes(whole)}}};
    return load_first(&disk, err);
}

FX_PRINTF(1) static inline fx_scene *scene_of(const char *format, ...)
{
    char text[6000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fx_error err;
    fx_scene *scene = try_scene(text, &err);
    if (!scene)
        fail_msg("%s", err.message);
    return scene;
}

/* The yaw is from -Z towards +X, and the field of view is 60 degrees. */
static inline fx_shot shot_from(const fx_scene *scene, double x, double y, double z, double yaw)
{
    fx_shot shot = fx_scene_default_shot(scene);
    shot.has_camera = true;
    shot.camera = (fx_camera){.eye = {x, y, z},
                              .target = {x + sin(yaw), y, z - cos(yaw)},
                              .up = {0, 1, 0},
                              .fov_degrees = 60};
    return shot;
}

static inline picture draw(const fx_scene *scene, fx_shot shot)
{
    picture p = {0};
    p.stats = draw_once(
        &(fx_renderer_desc){0}, scene, &shot,
        &(fx_target){.pixels = p.pixels, .width = WIDTH, .height = HEIGHT, .pitch = WIDTH});
    for (int i = 0; i < PIXELS; i++)
        p.pixels[i] &= 0xffffff;
    return p;
}

static inline int level_of(uint32_t pixel, int channel)
{
    return (int)(pixel >> (16 - 8 * channel) & 255);
}

static inline int count_color(const picture *p, uint32_t color)
{
    int count = 0;
    for (int i = 0; i < PIXELS; i++)
        count += p->pixels[i] == color;
    return count;
}

/* The pixels that differ by more than so many levels. */
static inline int count_unlike(const picture *a, const picture *b, int levels)
{
    int count = 0;
    for (int i = 0; i < PIXELS; i++) {
        bool differs = false;
        for (int c = 0; c < 3; c++)
            differs |= abs(level_of(a->pixels[i], c) - level_of(b->pixels[i], c)) > levels;
        count += differs;
    }
    return count;
}

#endif
