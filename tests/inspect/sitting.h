/* A scene, from a file or from text, with a renderer and a picture to inspect it in. */
#ifndef FX_TESTS_INSPECT_SITTING_H
#define FX_TESTS_INSPECT_SITTING_H

#include "tests/support/check.h"

#include <stdlib.h>
#include <string.h>

#include "app/studio.h"

typedef struct sitting {
    const char *text;
    sources sources;
    thread_pool *pool;
    fx_scene *scene;
    fx_renderer *renderer;
    fx_shot shot;
    fx_target picture;
} sitting;

/* Shows white as 255 and nothing as magenta, from 4 m in front of the origin. */
#define PLAIN_SCENE                                                                                \
    "[scene]\nbackground = #ff00ff\ntonemap = clamp\nbloom = 0\nambient = 0.25\n"                  \
    "[material red]\ncolor = 1 0 0\nunlit = on\n[material green]\ncolor = 0 1 0\nunlit = on\n"     \
    "[material white]\nroughness = 1\n"
#define FRONT_CAMERA "[camera]\nposition = 0 0 4\nfov = 60\n"
#define UPRIGHT "rotation = 90 0 0\n"

enum { NOTHING = 0xff00ff, RED = 0xff0000, GREEN = 0x00ff00 };

static inline bool sitting_read(void *user, const char *path, fx_bytes *out, fx_error *err)
{
    sitting *s = user;
    fx_files disk = sources_files(&s->sources);
    if (strcmp(path, "text.ini") != 0)
        return disk.read(disk.user, path, out, err);
    *out = (fx_bytes){(const uint8_t *)s->text, strlen(s->text)};
    return true;
}

static inline void sitting_release(void *user, fx_bytes bytes)
{
    sitting *s = user;
    fx_files disk = sources_files(&s->sources);
    if (bytes.data != (const uint8_t *)s->text)
        disk.release(disk.user, bytes);
}

/* `what` is a path, or if it starts with a section the scene itself. */
static inline sitting *sit(const char *what, int width, int height)
{
    sitting *s = calloc(1, sizeof *s);
    fx_error err = {0};
    assert_non_null(s);
    s->text = what;
    s->pool = thread_pool_create(2, &err);
    assert_non_null(s->pool);
    fx_scene_desc desc = {.path = *what == '[' ? "text.ini" : what,
                          .files = {.read = sitting_read, .release = sitting_release, .user = s}};
    s->scene = fx_scene_load(&desc, &err);
    s->renderer = fx_renderer_create(&(fx_renderer_desc){.jobs = thread_pool_jobs(s->pool)}, &err);
    if (!s->scene || !s->renderer || !picture_resize(&s->picture, width, height, &err))
        fail_msg("%s", err.message);
    s->shot = fx_scene_default_shot(s->scene);
    return s;
}

static inline void rise(sitting *s)
{
    fx_renderer_destroy(s->renderer);
    fx_scene_destroy(s->scene);
    thread_pool_destroy(s->pool);
    sources_clear(&s->sources);
    free(s->picture.pixels);
    free(s);
}

/* Returns the picture's checksum. */
static inline uint64_t draw(sitting *s)
{
    fx_error err;
    if (!fx_render(s->renderer, s->scene, &s->shot, &s->picture, &err))
        fail_msg("%s", err.message);
    return fx_checksum(&s->picture, 0);
}

static inline const fx_history *explain(sitting *s, int x, int y)
{
    fx_error err;
    const fx_history *h = fx_explain(s->renderer, s->scene, &s->shot, &s->picture, x, y, &err);
    if (!h)
        fail_msg("%s", err.message);
    return h;
}

static inline uint32_t pixel_at(const sitting *s, int x, int y)
{
    return s->picture.pixels[y * s->picture.pitch + x] & 0xffffff;
}

static inline int green_at(const sitting *s, int x, int y)
{
    return (int)(pixel_at(s, x, y) >> 8 & 255);
}

static inline int count_pixels(const sitting *s, uint32_t color)
{
    int count = 0;
    for (int i = 0; i < s->picture.width * s->picture.height; i++)
        count += (s->picture.pixels[i] & 0xffffff) == color;
    return count;
}

static inline const fx_event *find_stage(const fx_history *h, const char *stage)
{
    for (int i = 0; i < h->event_count; i++)
        if (strcmp(h->events[i].stage, stage) == 0)
            return &h->events[i];
    return NULL;
}

/* A number of one part serves for any `part`. */
static inline double value_or(const fx_event *e, const char *name, int part, double otherwise)
{
    const fx_number *n = e ? fx_event_number(e, name) : NULL;
    return n ? (double)n->raw[n->count > 1 ? part : 0] / n->one : otherwise;
}

static inline double value_of(const fx_event *e, const char *name, int part)
{
    if (!e || !fx_event_number(e, name))
        fail_msg("%s shows no '%s'", e ? e->stage : "a missing stage", name);
    return value_or(e, name, part, 0);
}

#endif
