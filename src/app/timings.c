#include "app/timings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "app/progress.h"
#include "platform/clock.h"

enum { WARM_UP_FRAMES = 3 };

static void add_stats(const fx_stats *stats, timings *t)
{
    for (int stage = 0; stage < FX_STAGE_COUNT; stage++)
        t->stage_ms[stage] += (double)stats->nanoseconds[stage] / MILLISECOND;
    t->draws += (double)stats->draws;
    t->triangles += (double)stats->triangles;
}

/* Only the first run counts towards the figures other than `ms`. */
static bool time_run(timings *t, studio *s, int frames, const fx_target *picture, bool is_first,
                     fx_error *err)
{
    double *ms = t->ms + t->frames;
    bool ok = true;
    for (int i = 0; ok && i < WARM_UP_FRAMES; i++)
        ok = studio_draw_frame(s, 0, picture, err);
    progress bar = progress_start("frames", frames);
    for (int i = 0; ok && i < frames; i++) {
        uint64_t start = clock_now();
        ok = studio_draw_frame(s, i, picture, err);
        double taken = (double)(clock_now() - start) / MILLISECOND;
        ms[i] = is_first || taken < ms[i] ? taken : ms[i];
        if (is_first)
            add_stats(fx_renderer_stats(s->renderer), t);
        if (is_first && s->settings.checksum)
            t->checksum = fx_checksum(picture, t->checksum);
        progress_update(&bar, i + 1);
    }
    progress_finish(&bar);
    return ok;
}

bool timings_add(timings *t, studio *s, int frames, const fx_target *picture, fx_error *err)
{
    double *ms = realloc(t->ms, ((size_t)t->frames + (size_t)frames) * sizeof *ms);
    if (!ms)
        return fx_fail_memory(err);
    t->ms = ms;
    bool ok = time_run(t, s, frames, picture, true, err);
    /* Each run has a new renderer, or the first would hide the cost of growing its memory. */
    for (int run = 1; ok && run < s->settings.runs; run++)
        ok = studio_renew_renderer(s, err) && time_run(t, s, frames, picture, false, err);
    t->frames += frames;
    return ok;
}

static double sort_for_median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

bool spread_of(const double *ms, int count, spread *out, fx_error *err)
{
    double *sorted = malloc((size_t)count * sizeof *sorted);
    if (!sorted)
        return fx_fail_memory(err);
    memcpy(sorted, ms, (size_t)count * sizeof *sorted);
    *out = (spread){.median = sort_for_median(sorted, count)};
    for (int i = 0; i < count; i++)
        out->mean += sorted[i] / count;
    out->p99 = sorted[count - 1 - count / 100]; /* the nearest rank */
    out->min = sorted[0];
    out->max = sorted[count - 1];
    free(sorted);
    return true;
}

double unevenness_at(const double *ms, int count, int frame)
{
    double neighbours[TIMING_NEIGHBOURS];
    int found = 0;
    for (int away = 1; away <= TIMING_NEIGHBOURS; away++) {
        if (frame - away >= 0 && found < TIMING_NEIGHBOURS)
            neighbours[found++] = ms[frame - away];
        if (frame + away < count && found < TIMING_NEIGHBOURS)
            neighbours[found++] = ms[frame + away];
    }
    double median = found ? sort_for_median(neighbours, found) : 0;
    return median > 0 && ms[frame] > 0 ? ms[frame] / median : 1;
}

/* ---- Reports */

bool json_add_spread(cJSON *parent, const spread *ms)
{
    const json_number numbers[] = {
        {"ms_mean", ms->mean}, {"ms_median", ms->median}, {"ms_p99", ms->p99},
        {"ms_min", ms->min},   {"ms_max", ms->max},
    };
    return json_add_numbers(parent, numbers, COUNT_OF(numbers));
}

static bool add_stages(cJSON *root, const timings *t)
{
    cJSON *stages = cJSON_AddObjectToObject(root, "stage_ms");
    for (fx_stage stage = 0; stage < FX_STAGE_COUNT; stage++)
        if (!cJSON_AddNumberToObject(stages, fx_stage_name(stage), t->stage_ms[stage] / t->frames))
            return false;
    return true;
}

bool timings_to_json(cJSON *root, const char *name, const studio *s, const timings *t,
                     const spread *ms)
{
    const json_number numbers[] = {
        {"width", s->settings.width},
        {"height", s->settings.height},
        {"threads", thread_pool_jobs(s->pool).threads},
        {"frames", t->frames},
        {"draws", t->draws / t->frames},
        {"triangles", t->triangles / t->frames},
    };
    char checksum[17];
    snprintf(checksum, sizeof checksum, "%016" PRIx64, t->checksum);
    return json_add_text(root, "file", name) &&
           json_add_text(root, "isa", fx_isa_name(fx_renderer_isa(s->renderer))) &&
           json_add_numbers(root, numbers, COUNT_OF(numbers)) && json_add_spread(root, ms) &&
           (!s->settings.stages || add_stages(root, t)) &&
           (!s->settings.checksum || json_add_text(root, "checksum", checksum));
}

void timings_print(const char *name, const studio *s, const timings *t, const spread *ms)
{
    int threads = thread_pool_jobs(s->pool).threads;
    print_line("%s: %d frames at %dx%d, %s, %d thread%s", name, t->frames, s->settings.width,
               s->settings.height, fx_isa_name(fx_renderer_isa(s->renderer)), threads,
               threads == 1 ? "" : "s");
    print_line("  mean       %9.3f ms   %.1f frames a second", ms->mean, 1000 / ms->mean);
    print_line("  median     %9.3f ms", ms->median);
    print_line("  99%%        %9.3f ms", ms->p99);
    print_line("  triangles  %9.0f      in %.0f draws", t->triangles / t->frames,
               t->draws / t->frames);
    if (s->settings.checksum)
        print_line("  checksum   %016" PRIx64, t->checksum);
    if (!s->settings.stages)
        return;
    print_line("By stage, summed over threads:");
    for (fx_stage stage = 0; stage < FX_STAGE_COUNT; stage++)
        print_line("  %-10s %9.3f ms", fx_stage_name(stage), t->stage_ms[stage] / t->frames);
}
