#include "app/studio.h"

#include <stdlib.h>
#include <string.h>

#include "app/builtin.h"
#include "platform/clock.h"
#include "platform/memory.h"

/* Until its task is finished, all of this belongs to that thread. */
typedef struct early_load {
    task *task;
    char file[MAX_PATH_BYTES];
    settings asked;
    sources read;
    fx_scene *scene;
} early_load;

/* Gives up the scene that was loaded ahead: to the caller if it is `file`, which may be NULL. */
static fx_scene *take_early_load(studio *s, const char *file, sources *read)
{
    early_load *early = s->ahead;
    if (!early)
        return NULL;
    task_finish(early->task);
    fx_scene *scene = early->scene;
    if (scene && file && strcmp(file, early->file) == 0) {
        *read = early->read;
    } else {
        fx_scene_destroy(scene);
        scene = NULL;
        sources_clear(&early->read);
    }
    free(early);
    s->ahead = NULL;
    return scene;
}

static uint64_t read_clock(void *user)
{
    const studio *s = user;
    return s->is_timing ? clock_now() : 0;
}

bool studio_renew_renderer(studio *s, fx_error *err)
{
    fx_renderer_desc desc = {.isa = s->request->settings.isa,
                             .jobs = thread_pool_jobs(s->pool),
                             .clock = {s->has_clock ? read_clock : NULL, s}};
    fx_renderer *fresh = fx_renderer_create(&desc, err);
    if (!fresh)
        return false;
    fx_renderer_destroy(s->renderer);
    s->renderer = fresh;
    return true;
}

bool studio_open(studio *s, const request *r, bool times_stages, fx_error *err)
{
    *s = (studio){.request = r, .has_clock = times_stages, .is_timing = times_stages};
    if (!check_animation_options(r, err))
        return false;
    s->pool = thread_pool_create(r->settings.threads ? r->settings.threads : cpu_count(), err);
    if (!s->pool)
        return false;
    if (studio_renew_renderer(s, err) &&
        studio_load(s, r->file ? r->file : DEFAULT_SCENE, OPTIONS_PICTURE, err))
        return true;
    studio_close(s);
    return false;
}

void studio_close(studio *s)
{
    take_early_load(s, NULL, NULL);
    fx_bake_destroy(s->bake);
    fx_palette_destroy(s->palette);
    fx_renderer_destroy(s->renderer);
    fx_scene_destroy(s->scene);
    thread_pool_destroy(s->pool);
    sources_clear(&s->sources);
    *s = (studio){0};
}

/* Cuts a list at its commas, unless the whole of it names a file. */
static int split_paths(char *list, const char **paths, int most)
{
    int count = 0;
    bool is_one = file_exists(list);
    for (char *next = list; next && *next && count < most;) {
        paths[count++] = next;
        next = is_one || count == most ? NULL : strchr(next, ',');
        if (next)
            *next++ = '\0';
    }
    return count;
}

static fx_scene *load_scene(const char *file, const settings *asked, bool adds_clips, fx_jobs jobs,
                            sources *read, fx_error *err)
{
    fx_scene_desc desc = {.path = file, .files = sources_files(read), .jobs = jobs};
    char list[4 * MAX_PATH_BYTES] = "";
    const char *clip_paths[256];
    if (asked->clip_files && adds_clips)
        append(list, sizeof list, "%s", asked->clip_files);
    desc.clip_path_count = split_paths(list, clip_paths, COUNT_OF(clip_paths));
    desc.clip_paths = clip_paths;
    desc.texture_side = fx_quality_get_info(asked->shot.look.quality)->texture_side;
    desc.technique = asked->technique;
    memcpy(desc.knobs, asked->knobs, sizeof desc.knobs);
    desc.keep_geometry = studio_wants_bakes(asked);
    builtin_scene builtin;
    if (!file_exists(file) && builtin_scene_named(file, &builtin)) {
        desc.path = builtin.path;
    } else if (!strpbrk(file, "./\\:") && !file_stamp(file)) {
        fx_fail(err, FX_BAD_INPUT, "%s: no such file or built-in scene; fixel scenes lists those",
                file);
        return NULL;
    }
    return fx_scene_load(&desc, err);
}

/* A failure is met again, and reported, by the load that wants the scene. */
static void load_early(void *arg)
{
    early_load *early = arg;
    fx_error err;
    early->scene = load_scene(early->file, &early->asked, false, (fx_jobs){0}, &early->read, &err);
    builtin_put_away();
    memory_give_back();
}

bool studio_load_ahead(studio *s, const char *file)
{
    if (s->ahead && strcmp(file, s->ahead->file) == 0)
        return task_is_done(s->ahead->task);
    take_early_load(s, NULL, NULL);
    early_load *early = calloc(1, sizeof *early);
    if (!early)
        return true;
    snprintf(early->file, sizeof early->file, "%s", file);
    early->asked = s->request->settings;
    early->task = task_start(load_early, early);
    if (early->task)
        s->ahead = early;
    else
        free(early);
    return !s->ahead;
}

static bool settle(const studio *s, const fx_scene *scene, const char *file, unsigned groups,
                   settings *out, fx_error *err)
{
    *out = s->request->settings;
    out->scene = fx_scene_get_info(scene);
    out->shot = fx_scene_default_shot(scene);
    fx_error cause;
    return request_apply(s->request, groups, out, &cause) ||
           fx_fail(err, cause.status, "%s: %s", file, cause.message);
}

bool studio_load(studio *s, const char *file, unsigned groups, fx_error *err)
{
    sources read = {0};
    settings settled;
    bool is_same_file = strcmp(file, s->file) == 0;
    fx_scene *scene = take_early_load(s, file, &read);
    if (!scene)
        scene = load_scene(file, &s->request->settings, !s->scene || is_same_file,
                           thread_pool_jobs(s->pool), &read, err);
    bool ok = scene && settle(s, scene, file, groups, &settled, err);
    if (ok || is_same_file) {
        sources_clear(&s->sources);
        s->sources = read;
    } else {
        sources_clear(&read);
    }
    if (!ok) {
        fx_scene_destroy(scene);
        return false;
    }
    fx_bake_destroy(s->bake);
    s->bake = NULL;
    fx_palette_destroy(s->palette);
    s->palette = NULL;
    if (s->scene && !is_same_file) /* if this fails, the old one will do */
        studio_renew_renderer(s, NULL);
    fx_scene_destroy(s->scene);
    s->scene = scene;
    s->settings = settled;
    if (!is_same_file)
        snprintf(s->file, sizeof s->file, "%s", file);
    return true;
}

void studio_unload(studio *s)
{
    fx_bake_destroy(s->bake);
    fx_scene_destroy(s->scene);
    s->bake = NULL, s->scene = NULL, s->settings.scene = NULL;
    studio_renew_renderer(s, NULL); /* if this fails, the old one will do */
    builtin_put_away();
    memory_give_back();
}

void studio_report_warnings(const studio *s)
{
    const fx_scene_info *info = s->settings.scene;
    for (int i = 0; i < info->warning_count; i++)
        report("%s: warning: %s", s->file, info->warnings[i]);
}

/* The camera options change the scene's own camera, which may move, so this is done per frame. */
static bool apply_camera_options(const studio *s, settings *frame, fx_error *err)
{
    fx_camera own;
    frame->shot.has_camera = false;
    if (!fx_scene_camera(s->scene, &frame->shot, (double)frame->width / frame->height, &own, err))
        return false;
    if (request_has(s->request, "eye") || request_has(s->request, "target")) {
        memcpy(own.up, (double[]){0, 1, 0}, sizeof own.up);
        own.znear = own.zfar = 0;
    }
    if (request_has(s->request, "eye") || request_has(s->request, "fov"))
        own.ortho_height = 0;
    if (own.fov_degrees <= 0)
        own.fov_degrees = 45;
    frame->shot.camera = own;
    return request_apply(s->request, OPTIONS_CAMERA, frame, err);
}

bool studio_shot(const studio *s, int index, fx_shot *out, fx_error *err)
{
    settings frame = s->settings;
    frame.shot.time += (frame.first_frame + index) / frame.fps;
    if (frame.shot.has_camera && !apply_camera_options(s, &frame, err))
        return false;
    *out = frame.shot;
    return true;
}

bool studio_draw_true_color(studio *s, const fx_shot *shot, const fx_target *picture, fx_error *err)
{
    fx_error cause;
    fx_shot animated = *shot;
    if (!studio_animate(s, &animated, err))
        return false;
    return fx_render(s->renderer, s->scene, &animated, picture, &cause) ||
           fx_fail(err, cause.status, "%s: %s", s->file, cause.message);
}

const fx_history *studio_explain(studio *s, const fx_shot *shot, const fx_target *picture,
                                 const chosen_pixel *pixel, fx_error *err)
{
    fx_error cause;
    fx_shot animated = *shot;
    if (!studio_animate(s, &animated, err))
        return NULL;
    const fx_history *history =
        fx_explain(s->renderer, s->scene, &animated, picture, pixel->x, pixel->y, &cause);
    if (!history)
        fx_fail(err, cause.status, "%s: %s", s->file, cause.message);
    return history;
}

bool studio_draw_frame(studio *s, int index, const fx_target *picture, fx_error *err)
{
    fx_shot shot;
    return studio_shot(s, index, &shot, err) && studio_draw(s, &shot, picture, err);
}

bool picture_reshape(fx_target *picture, int width, int height, fx_pixel_format format,
                     fx_error *err)
{
    if (picture->pixels && picture->width == width && picture->height == height &&
        picture->format == format)
        return true;
    free(picture->pixels);
    *picture =
        (fx_target){.pixels = calloc((size_t)width * (size_t)height, format == FX_RGB565 ? 2 : 4),
                    .width = width,
                    .height = height,
                    .pitch = width,
                    .format = format};
    return picture->pixels || fx_fail_memory(err);
}

bool picture_resize(fx_target *picture, int width, int height, fx_error *err)
{
    return picture_reshape(picture, width, height, FX_XRGB8888, err);
}

bool picture_save(const fx_target *picture, const char *path, output_mode mode, fx_error *err)
{
    output *out = output_open(path, mode, err);
    return out && output_close(out, fx_write_png(picture, output_sink(out), err), err);
}

bool picture_save_new(const fx_target *picture, char *name, size_t size, fx_error *err)
{
    int number = 1;
    do
        snprintf(name, size, "fixel-%04d.png", number++);
    while (file_stamp(name));
    return picture_save(picture, name, OUTPUT_NEW, err);
}
