#include "app/commands.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "app/destination.h"
#include "app/progress.h"
#include "app/studio.h"
#include "platform/clock.h"

enum { DEFAULT_FRAMES = 120, WARM_UP_FRAMES = 3 };

typedef struct timings {
    int frames;
    double ms_mean, ms_median, ms_p99, ms_min, ms_max;
    double stage_ms[FX_STAGE_COUNT]; /* means, like the two below */
    double draws, triangles;
    uint64_t checksum;
} timings;

static void summarise(double *ms, timings *t)
{
    int n = t->frames;
    qsort(ms, (size_t)n, sizeof *ms, compare_doubles);
    for (int i = 0; i < n; i++)
        t->ms_mean += ms[i] / n;
    t->ms_median = (ms[(n - 1) / 2] + ms[n / 2]) / 2;
    t->ms_p99 = ms[n - 1 - n / 100]; /* the nearest rank */
    t->ms_min = ms[0];
    t->ms_max = ms[n - 1];
}

static void add_stats(const fx_stats *stats, timings *t)
{
    for (int stage = 0; stage < FX_STAGE_COUNT; stage++)
        t->stage_ms[stage] += (double)stats->nanoseconds[stage] / MILLISECOND / t->frames;
    t->draws += (double)stats->draws / t->frames;
    t->triangles += (double)stats->triangles / t->frames;
}

static bool time_frames(studio *s, const fx_target *picture, timings *t, fx_error *err)
{
    double *ms = malloc((size_t)t->frames * sizeof *ms);
    if (!ms)
        return fx_fail_memory(err);
    bool ok = true;
    for (int i = 0; ok && i < WARM_UP_FRAMES; i++)
        ok = studio_draw_frame(s, 0, picture, err);
    progress bar = progress_start("frames", t->frames);
    for (int i = 0; ok && i < t->frames; i++) {
        uint64_t start = clock_now();
        ok = studio_draw_frame(s, i, picture, err);
        ms[i] = (double)(clock_now() - start) / MILLISECOND;
        add_stats(fx_renderer_stats(s->renderer), t);
        if (s->settings.checksum)
            t->checksum = fx_checksum(picture, t->checksum);
        progress_update(&bar, i + 1);
    }
    progress_finish(&bar);
    if (ok)
        summarise(ms, t);
    free(ms);
    return ok;
}

static bool add_stages(cJSON *root, const timings *t)
{
    cJSON *stages = cJSON_AddObjectToObject(root, "stage_ms");
    for (fx_stage stage = 0; stage < FX_STAGE_COUNT; stage++)
        if (!cJSON_AddNumberToObject(stages, fx_stage_name(stage), t->stage_ms[stage]))
            return false;
    return true;
}

static bool print_json(const studio *s, const timings *t, fx_error *err)
{
    const json_number numbers[] = {
        {"width", s->settings.width},
        {"height", s->settings.height},
        {"threads", thread_pool_jobs(s->pool).threads},
        {"frames", t->frames},
        {"ms_mean", t->ms_mean},
        {"ms_median", t->ms_median},
        {"ms_p99", t->ms_p99},
        {"ms_min", t->ms_min},
        {"ms_max", t->ms_max},
        {"draws", t->draws},
        {"triangles", t->triangles},
    };
    char checksum[17];
    snprintf(checksum, sizeof checksum, "%016" PRIx64, t->checksum);
    cJSON *root = cJSON_CreateObject();
    bool ok = json_add_text(root, "file", s->file) &&
              json_add_text(root, "isa", fx_isa_name(fx_renderer_isa(s->renderer))) &&
              json_add_numbers(root, numbers, COUNT_OF(numbers)) &&
              (!s->settings.stages || add_stages(root, t)) &&
              (!s->settings.checksum || json_add_text(root, "checksum", checksum));
    return json_print(root, ok, err);
}

static void print_text(const studio *s, const timings *t)
{
    int threads = thread_pool_jobs(s->pool).threads;
    print_line("%s: %d frames at %dx%d, %s, %d thread%s", s->file, t->frames, s->settings.width,
               s->settings.height, fx_isa_name(fx_renderer_isa(s->renderer)), threads,
               threads == 1 ? "" : "s");
    print_line("  mean       %9.3f ms   %.1f frames a second", t->ms_mean, 1000 / t->ms_mean);
    print_line("  median     %9.3f ms", t->ms_median);
    print_line("  99%%        %9.3f ms", t->ms_p99);
    print_line("  triangles  %9.0f      in %.0f draws", t->triangles, t->draws);
    if (s->settings.checksum)
        print_line("  checksum   %016" PRIx64, t->checksum);
    if (!s->settings.stages)
        return;
    print_line("By stage, summed over threads:");
    for (fx_stage stage = 0; stage < FX_STAGE_COUNT; stage++)
        print_line("  %-10s %9.3f ms", fx_stage_name(stage), t->stage_ms[stage]);
}

bool command_bench(const request *r, fx_error *err)
{
    const settings *set = &r->settings;
    if (set->output && strcmp(set->output, "-") == 0)
        return fx_fail(err, FX_BAD_ARGUMENT, "-o -: bench prints its figures there; name a file");
    studio s;
    if ((set->output && !destination_check_png(set->output, err)) ||
        !studio_open(&s, r, set->stages, err))
        return false;
    studio_report_warnings(&s);
    fx_target picture = {0};
    timings t = {.frames = set->frames ? set->frames : DEFAULT_FRAMES};
    bool ok = picture_resize(&picture, set->width, set->height, err) &&
              time_frames(&s, &picture, &t, err) &&
              (!set->output || picture_save(&picture, set->output, OUTPUT_REPLACE, err));
    if (ok && set->json)
        ok = print_json(&s, &t, err);
    else if (ok)
        print_text(&s, &t);
    free(picture.pixels);
    studio_close(&s);
    return ok;
}
