/* Times Fixel beside llvmpipe, in one process and on the same frames, and checks that the two draw
 * the same pictures. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "app/sources.h"
#include "io/script/read_scene.h"
#include "platform/files.h"
#include "platform/threads.h"
#include "tests/bench/likeness.h"
#include "tests/bench/peer.h"

static const char usage[] =
    "usage: bench [-s WxH] [-t THREADS] [-i ISA] [-r ROUNDS] [-k FOLDER] [-n] FILE...\n"
    "  -k keeps the pair of pictures that differ most, and -n turns shadows off\n"
    "A scene file says whether it has shadows; a model has them if its name holds \"shadow\".\n";

enum { MOMENTS = 12 };

typedef struct bench {
    int width, height, threads, rounds;
    fx_isa isa;
    bool no_shadows;
    const char *keep;
    fx_jobs jobs;
    fx_renderer *renderer;
    fx_target ours, theirs;
} bench;

typedef struct result {
    double our_ms, their_ms;
    likeness worst;
} result;

/* On one thread the CPU clock leaves out other programs. On more, only the wall clock is fair. */
static double now_ms(const bench *b)
{
    struct timespec now;
    clock_gettime(b->threads == 1 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static fx_shot shot_at(const fx_scene *scene, const fx_look *look, int moment)
{
    fx_shot shot = fx_scene_default_shot(scene);
    const fx_scene_info *info = fx_scene_get_info(scene);
    double seconds =
        info->seconds == 0 && info->clip_count ? info->clips[0].seconds : info->seconds;
    shot.time = seconds * (moment + 0.5) / MOMENTS;
    shot.look = *look;
    return shot;
}

static void draw_ours(const bench *b, const fx_scene *scene, const fx_shot *shot)
{
    fx_error err;
    if (!fx_render(b->renderer, scene, shot, &b->ours, &err))
        die("%s", err.message);
}

static void keep_picture(const bench *b, const char *name, const char *side,
                         const fx_target *picture)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/%s-%s.png", b->keep, name, side);
    fx_error err;
    output *out = output_open(path, OUTPUT_REPLACE, &err);
    if (!out || !output_close(out, fx_write_png(picture, output_sink(out), &err), &err))
        die("%s", err.message);
}

/* This also warms both up, so that no shader is compiled while the clock runs. */
static likeness compare_pictures(const bench *b, peer *p, const char *name)
{
    likeness worst = {0};
    for (int i = 0; i < MOMENTS; i++) {
        fx_shot shot = shot_at(p->scene, &p->look, i);
        draw_ours(b, p->scene, &shot);
        peer_draw(p, &shot);
        peer_read(p, &b->theirs);
        double before = worst.mean;
        likeness_add(&worst, &b->ours, &b->theirs);
        if (b->keep && worst.mean > before) {
            keep_picture(b, name, "fixel", &b->ours);
            keep_picture(b, name, "llvmpipe", &b->theirs);
        }
    }
    return worst;
}

/* The two take turns by rounds, and each moment counts by its best round. */
static void time_frames(const bench *b, peer *p, result *out)
{
    double best[2][MOMENTS] = {0};
    for (int turn = 0; turn < 2 * b->rounds; turn++) {
        int side = turn % 2;
        for (int i = 0; i < MOMENTS; i++) {
            fx_shot shot = shot_at(p->scene, &p->look, i);
            double start = now_ms(b);
            if (side == 0)
                draw_ours(b, p->scene, &shot);
            else
                peer_draw(p, &shot);
            best[side][i] = fmin(now_ms(b) - start, turn < 2 ? INFINITY : best[side][i]);
        }
    }
    for (int i = 0; i < MOMENTS; i++) {
        out->our_ms += best[0][i] / MOMENTS;
        out->their_ms += best[1][i] / MOMENTS;
    }
}

/* The scene's own look, less what the peer lacks. */
static fx_look shared_look(const fx_scene *scene, const char *name)
{
    fx_look own = fx_scene_default_shot(scene).look;
    fx_look look = {.exposure = own.exposure,
                    .tonemap = FX_TONEMAP_CLAMP,
                    .background = own.background,
                    .shadows = scene->script.scene ? own.shadows : strstr(name, "shadow") != NULL};
    memcpy(look.ambient, own.ambient, sizeof look.ambient);
    return look;
}

static result run_scene(const bench *b, const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    sources files = {0};
    fx_scene_desc desc = {.path = path, .files = sources_files(&files), .jobs = b->jobs};
    fx_model model = {0};
    fx_script script = {0};
    fx_error err;
    fx_scene *scene = fx_scene_load(&desc, &err);
    if (!scene || !fx_read_scene(path, &desc.files, &desc.jobs, &model, &script, &err))
        die("%s", err.message);
    scene->script.tint_count = 0; /* materials hold still: the peer folds them into its shaders */
    fx_look look = shared_look(scene, name);
    look.shadows &= !b->no_shadows;
    peer p;
    peer_init(&p, scene, &model, &look, b->width, b->height);
    result r = {.worst = compare_pictures(b, &p, name)};
    time_frames(b, &p, &r);
    printf("%-20s %9lld %8.2f %8.2f %6.2f %6.2f %5.2f%%%s\n", name,
           (long long)fx_scene_get_info(scene)->triangles, r.our_ms, r.their_ms,
           r.their_ms / r.our_ms, r.worst.mean, r.worst.stray_percent,
           likeness_passes(r.worst) ? "" : "  THE PICTURES DIFFER");
    fflush(stdout);
    peer_free(&p);
    fx_model_free(&model);
    fx_scene_destroy(scene);
    sources_clear(&files);
    return r;
}

/* Reads a number from 1 to `most` that ends at `stop`. Returns what follows, or NULL. */
static const char *parse_count(const char *text, char stop, int most, int *out)
{
    char *end;
    long count = strtol(text, &end, 10);
    *out = (int)count;
    return count >= 1 && count <= most && *end == stop ? end + 1 : NULL;
}

static bool parse_option(bench *b, int option, const char *value)
{
    switch (option) {
    case 's':
        value = parse_count(value, 'x', FX_MAX_PICTURE_SIDE, &b->width);
        return value && parse_count(value, '\0', FX_MAX_PICTURE_SIDE, &b->height);
    case 't':
        return parse_count(value, '\0', FX_MAX_THREADS, &b->threads);
    case 'r':
        return parse_count(value, '\0', 1000, &b->rounds);
    case 'i':
        for (b->isa = FX_ISA_SCALAR; b->isa < FX_ISA_COUNT; b->isa++)
            if (strcmp(value, fx_isa_name(b->isa)) == 0)
                return true;
        return false;
    case 'n':
        b->no_shadows = true;
        return true;
    case 'k':
        b->keep = value;
        return true;
    default:
        return false;
    }
}

static fx_target new_picture(const bench *b, fx_arena *arena)
{
    uint32_t *pixels = take(arena, (size_t)b->width * (size_t)b->height, sizeof *pixels);
    return (fx_target){.pixels = pixels, .width = b->width, .height = b->height, .pitch = b->width};
}

static bool run_scenes(const bench *b, char **paths, int count)
{
    /* llvmpipe can be held to the levels of SSE, but to nothing else. */
    const char *isa = fx_isa_name(fx_renderer_isa(b->renderer));
    if (b->isa != FX_ISA_BEST && strncmp(isa, "sse", 3) == 0) {
        setenv("GALLIUM_OVERRIDE_CPU_CAPS", isa, 0);
        setenv("LP_NATIVE_VECTOR_WIDTH", "128", 0);
        setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    }
    const char *driver = peer_start_gl(b->threads);
    printf("Fixel (%s) beside %s\n%s; %dx%d; %d thread%s; milliseconds a frame\n\n", isa, driver,
           (const char *)glGetString(GL_VERSION), b->width, b->height, b->threads,
           b->threads == 1 ? "" : "s");
    puts("scene                triangles    Fixel llvmpipe  ratio  error  stray");
    double log_sum = 0;
    bool all_agree = true;
    for (int i = 0; i < count; i++) {
        result r = run_scene(b, paths[i]);
        log_sum += log(r.their_ms / r.our_ms);
        all_agree &= likeness_passes(r.worst);
    }
    if (all_agree)
        printf("%-48s %6.2f\n", "geometric mean", exp(log_sum / count));
    return all_agree;
}

int main(int argc, char **argv)
{
    bench b = {.width = 640, .height = 480, .threads = 1, .rounds = 3};
    bool is_valid = true;
    for (int option; is_valid && (option = getopt(argc, argv, "s:t:i:r:k:n")) != -1;)
        is_valid = parse_option(&b, option, optarg);
    if (!is_valid || optind == argc) {
        fputs(usage, stderr);
        return 2;
    }
    fx_error err;
    thread_pool *pool = thread_pool_create(b.threads, &err);
    if (!pool)
        die("%s", err.message);
    b.jobs = thread_pool_jobs(pool);
    b.renderer = fx_renderer_create(&(fx_renderer_desc){.isa = b.isa, .jobs = b.jobs}, &err);
    if (!b.renderer)
        die("%s", err.message);
    fx_arena arena = {0};
    b.ours = new_picture(&b, &arena);
    b.theirs = new_picture(&b, &arena);
    bool all_agree = run_scenes(&b, argv + optind, argc - optind);
    fx_arena_free(&arena);
    fx_renderer_destroy(b.renderer);
    thread_pool_destroy(pool);
    return !all_agree;
}
