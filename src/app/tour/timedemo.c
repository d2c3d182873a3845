/* Times the whole tour. */
#include "app/tour/tour.h"

#include <math.h>
#include <stdlib.h>

#include "app/timings.h"
#include "platform/clock.h"

enum { SLOWEST_SHOWN = 5 };

typedef struct noted_frame {
    const char *scene; /* NULL: there is none */
    double time, ms;
    double unevenness;
} noted_frame;

typedef struct leg {
    const char *scene;
    int frames;
    double ms_load, triangles;
    spread ms;
    noted_frame most_uneven;
} leg;

typedef struct timedemo {
    itinerary plan;
    timings all;
    spread ms;
    int leg_count;
    leg legs[MOST_STOPS];
    noted_frame slowest[SLOWEST_SHOWN], most_uneven;
} timedemo;

/* --frames is shared among the scenes, and unless --fps says otherwise, spread all through each. */
static int plan_frames(const timedemo *d, int stop, settings *set, const request *r)
{
    double length = fmax(set->scene->seconds, 1);
    if (!set->frames)
        return (int)ceil(length * set->fps);
    int frames = set->frames / d->plan.count + (stop < set->frames % d->plan.count);
    if (!request_has(r, "fps"))
        set->fps = frames / length;
    return frames;
}

static void rank(timedemo *d, leg *l, noted_frame frame)
{
    if (frame.unevenness > l->most_uneven.unevenness)
        l->most_uneven = frame;
    if (frame.unevenness > d->most_uneven.unevenness)
        d->most_uneven = frame;
    for (noted_frame *at = d->slowest; at < d->slowest + SLOWEST_SHOWN; at++) {
        if (at->scene && at->ms >= frame.ms)
            continue;
        noted_frame displaced = *at;
        *at = frame;
        frame = displaced;
    }
}

static bool time_leg(timedemo *d, int stop, studio *s, const fx_target *picture, fx_error *err)
{
    leg *l = &d->legs[stop];
    settings *set = &s->settings;
    set->checksum = true;
    l->scene = d->plan.stops[stop].scene.name;
    l->frames = plan_frames(d, stop, set, s->request);
    double triangles_before = d->all.triangles;
    if (!timings_add(&d->all, s, l->frames, picture, err))
        return false;
    l->triangles = (d->all.triangles - triangles_before) / l->frames;
    const double *ms = d->all.ms + d->all.frames - l->frames;
    for (int i = 0; i < l->frames; i++)
        rank(d, l,
             (noted_frame){l->scene, set->shot.time + (set->first_frame + i) / set->fps, ms[i],
                           unevenness_at(ms, l->frames, i)});
    return spread_of(ms, l->frames, &l->ms, err);
}

static bool time_tour(timedemo *d, studio *s, uint64_t load_start, const fx_target *picture,
                      fx_error *err)
{
    int frames = s->settings.frames;
    d->leg_count = frames ? min_int(frames, d->plan.count) : d->plan.count;
    for (int stop = 0; stop < d->leg_count; stop++) {
        if (!itinerary_visit(&d->plan, stop, s, err))
            return false;
        d->legs[stop].ms_load = (double)(clock_now() - load_start) / MILLISECOND;
        studio_report_warnings(s);
        if (!time_leg(d, stop, s, picture, err))
            return false;
        load_start = clock_now();
    }
    return spread_of(d->all.ms, d->all.frames, &d->ms, err);
}

/* ---- Reports */

static bool add_frame(cJSON *parent, const char *name, const noted_frame *frame)
{
    const json_number numbers[] = {
        {"time", frame->time}, {"ms", frame->ms}, {"unevenness", frame->unevenness}};
    cJSON *object = cJSON_CreateObject();
    return json_add(parent, name, object) && json_add_text(object, "scene", frame->scene) &&
           json_add_numbers(object, numbers, COUNT_OF(numbers));
}

static bool add_leg(cJSON *scenes, const leg *l)
{
    const json_number numbers[] = {{"frames", l->frames},
                                   {"ms_load", l->ms_load},
                                   {"triangles", l->triangles},
                                   {"unevenness", l->most_uneven.unevenness}};
    cJSON *object = cJSON_CreateObject();
    return json_add(scenes, NULL, object) && json_add_text(object, "name", l->scene) &&
           json_add_spread(object, &l->ms) && json_add_numbers(object, numbers, COUNT_OF(numbers));
}

static bool print_json(const timedemo *d, const studio *s, fx_error *err)
{
    cJSON *root = cJSON_CreateObject();
    bool ok = timings_to_json(root, "tour", s, &d->all, &d->ms);
    cJSON *scenes = cJSON_AddArrayToObject(root, "scenes");
    for (int i = 0; ok && i < d->leg_count; i++)
        ok = add_leg(scenes, &d->legs[i]);
    cJSON *slowest = cJSON_AddArrayToObject(root, "slowest");
    for (int i = 0; ok && i < SLOWEST_SHOWN && d->slowest[i].scene; i++)
        ok = add_frame(slowest, NULL, &d->slowest[i]);
    return json_print(root, ok && add_frame(root, "most_uneven", &d->most_uneven), err);
}

static void print_text(const timedemo *d, const studio *s)
{
    timings_print("The tour", s, &d->all, &d->ms);
    print_line("By scene, in ms:");
    print_line("  %-10s %7s %9s %9s %9s %9s %7s %8s", "", "frames", "mean", "median", "99%",
               "worst", "uneven", "loading");
    for (const leg *l = d->legs; l < d->legs + d->leg_count; l++)
        print_line("  %-10s %7d %9.3f %9.3f %9.3f %9.3f %6.2fx %8.0f", l->scene, l->frames,
                   l->ms.mean, l->ms.median, l->ms.p99, l->ms.max, l->most_uneven.unevenness,
                   l->ms_load);
    print_line("The slowest frames:");
    for (const noted_frame *f = d->slowest; f < d->slowest + SLOWEST_SHOWN && f->scene; f++)
        print_line("  %-10s %9.3f ms   at %.3f s", f->scene, f->ms, f->time);
    print_line("The most uneven, against the median of its %d neighbours:", TIMING_NEIGHBOURS);
    print_line("  %-10s %9.3f ms   at %.3f s, %.2f times as long", d->most_uneven.scene,
               d->most_uneven.ms, d->most_uneven.time, d->most_uneven.unevenness);
}

bool tour_bench(const request *r, fx_error *err)
{
    timedemo d = {0};
    if (!itinerary_read(&d.plan, r->settings.shot.look.quality, err))
        return false;
    request own = *r;
    own.file = d.plan.stops[0].file;
    const settings *set = &r->settings;
    uint64_t load_start = clock_now();
    studio s;
    if (!studio_open(&s, &own, set->stages, err))
        return false;
    fx_target picture = {0};
    bool ok = studio_shape_frame(&s, &picture, err) &&
              time_tour(&d, &s, load_start, &picture, err) &&
              (!set->output || picture_save(&picture, set->output, OUTPUT_REPLACE, err));
    if (ok && set->json)
        ok = print_json(&d, &s, err);
    else if (ok)
        print_text(&d, &s);
    free(d.all.ms);
    free(picture.pixels);
    studio_close(&s);
    return ok;
}
