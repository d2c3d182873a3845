#include "app/compare/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/viewer/camera.h"
#include "platform/clock.h"

enum { DEFAULT_WIDTH = 300, DEFAULT_HEIGHT = 320 };
#define FULL_TURN 6.283185307179586
#define GOLDEN 0.6180339887498949

/* The quick ones first. */
static const fx_technique baking_order[FX_TECHNIQUE_COUNT] = {
    FX_TECHNIQUE_FILE,   FX_TECHNIQUE_SKINNED, FX_TECHNIQUE_RIGID,
    FX_TECHNIQUE_VERTEX, FX_TECHNIQUE_MORPH,   FX_TECHNIQUE_SPRITE};

static int first_clip_that_moves(const fx_scene_info *scene, int from)
{
    for (int i = 0; i < scene->clip_count; i++) {
        int clip = (from + i) % scene->clip_count;
        if (scene->clips[clip].moves)
            return clip;
    }
    return -1;
}

bool comparison_open(comparison *c, studio *s, fx_error *err)
{
    const settings *set = &s->settings;
    bool has_size = request_has(s->request, "size");
    *c = (comparison){.studio = s,
                      .in_place = set->in_place || !request_has(s->request, "in-place"),
                      .width = has_size ? set->width : DEFAULT_WIDTH,
                      .height = has_size ? set->height : DEFAULT_HEIGHT};
    memcpy(c->knobs, set->knobs, sizeof c->knobs);
    if (set->scene->is_scene_file)
        return fx_fail(err, FX_BAD_INPUT, "%s: compare takes one animated model, not a scene file",
                       s->file);
    if (set->scene->clip_count == 0)
        return fx_fail(err, FX_BAD_INPUT, "%s: it has no animation to compare", s->file);
    int clip = set->shot.clip;
    if (clip < 0)
        return fx_fail(err, FX_BAD_ARGUMENT, "--clip none: there is then nothing to compare");
    if (!request_has(s->request, "clip"))
        clip = first_clip_that_moves(set->scene, clip);
    if (clip < 0)
        return fx_fail(err, FX_BAD_INPUT, "%s: it has no animation: each clip holds one pose",
                       s->file);
    comparison_set_clip(c, clip);
    return true;
}

static void forget_next(entrant *e)
{
    fx_bake_destroy(e->next);
    e->next = NULL;
    e->wants_bake = true;
}

static void replace_bake(comparison *c, entrant *e, fx_bake *bake)
{
    fx_bake_destroy(e->bake);
    *e = (entrant){.bake = bake, .generation = ++c->generation};
}

void comparison_set_clip(comparison *c, int clip)
{
    c->clip = clip;
    for (entrant *e = c->entrants; e < c->entrants + FX_TECHNIQUE_COUNT; e++) {
        forget_next(e);
        replace_bake(c, e, NULL);
        e->wants_bake = true;
    }
}

void comparison_close(comparison *c)
{
    comparison_set_clip(c, -1);
    free(c->reference.pixels);
    free(c->picture.pixels);
}

void comparison_set_knob(comparison *c, fx_knob knob, int value)
{
    c->knobs[knob] = value;
    forget_next(&c->entrants[fx_knob_get_info(knob)->technique]);
}

bool comparison_is_baking(const comparison *c)
{
    for (int i = 0; i < FX_TECHNIQUE_COUNT; i++)
        if (c->entrants[i].wants_bake)
            return true;
    return false;
}

static int fewest_samples(const comparison *c)
{
    int fewest = COMPARISON_SAMPLES;
    for (const entrant *e = c->entrants; e < c->entrants + FX_TECHNIQUE_COUNT; e++)
        fewest = e->bake && e->samples < fewest ? e->samples : fewest;
    return fewest;
}

bool comparison_is_done(const comparison *c)
{
    return !comparison_is_baking(c) && fewest_samples(c) == COMPARISON_SAMPLES;
}

double comparison_progress(const comparison *c)
{
    double baked = 0;
    for (int i = 0; i < FX_TECHNIQUE_COUNT; i++) {
        const entrant *e = &c->entrants[i];
        double share = i == FX_TECHNIQUE_SPRITE ? 0.5 : 0.04;
        baked += share * (!e->wants_bake ? 1 : e->next ? fx_bake_get_info(e->next)->progress : 0);
    }
    return baked + (comparison_is_baking(c) ? 0 : 0.3 * fewest_samples(c) / COMPARISON_SAMPLES);
}

static bool bake_a_little(comparison *c, fx_technique technique, fx_error *err)
{
    entrant *e = &c->entrants[technique];
    fx_error cause;
    bool ok;
    if (e->next) {
        ok = fx_bake_step(e->next, &cause);
    } else {
        fx_bake_desc desc = studio_bake_desc(c->studio, technique, c->clip);
        desc.in_place = c->in_place;
        memcpy(desc.knobs, c->knobs, sizeof desc.knobs);
        e->next = fx_bake_create(c->studio->scene, &desc, &cause);
        ok = e->next != NULL;
    }
    if (ok && fx_bake_get_info(e->next)->is_done)
        replace_bake(c, e, e->next);
    if (ok)
        return true;
    forget_next(e);
    replace_bake(c, e, NULL);
    e->refusal = cause;
    bool is_refusal = cause.status == FX_UNSUPPORTED || cause.status == FX_OVER_LIMIT;
    return (is_refusal && technique != FX_TECHNIQUE_FILE) ||
           fx_fail(err, cause.status, "%s: %s", c->studio->file, cause.message);
}

bool comparison_shot(const comparison *c, fx_technique technique, double aspect, fx_shot *out,
                     fx_error *err)
{
    const fx_bake *own = c->entrants[FX_TECHNIQUE_FILE].bake;
    settings shot = c->studio->settings;
    shot.shot.clip = c->clip;
    shot.shot.bake = c->entrants[technique].bake;
    shot.shot.camera = fx_bake_camera(own, shot.shot.crowd, aspect);
    if (!request_apply(c->studio->request, OPTIONS_CAMERA, &shot, err))
        return false;
    *out = shot.shot;
    out->has_camera = true;
    return true;
}

bool comparison_draw(comparison *c, const fx_shot *shot, const fx_target *picture, frame_cost *cost,
                     fx_error *err)
{
    studio *s = c->studio;
    s->is_timing = true;
    uint64_t start = clock_now();
    if (!studio_draw(s, shot, picture, err))
        return false;
    double ms = (double)(clock_now() - start) / MILLISECOND, all = 1;

    /* Stages are summed over threads, so they only say how to share out the frame's own time. */
    const fx_stats *stats = fx_renderer_stats(s->renderer);
    for (int stage = FX_STAGE_SCENE + 1; stage < FX_STAGE_COUNT; stage++)
        all += (double)stats->nanoseconds[stage];
    double posing = fmin(ms, (double)stats->nanoseconds[FX_STAGE_SCENE] / MILLISECOND);
    cost->animate_ms = posing + (ms - posing) * (double)stats->deform_nanoseconds / all;
    cost->draw_ms = ms - cost->animate_ms;
    return true;
}

static double mean_square_difference(const fx_target *a, const fx_target *b)
{
    size_t count = (size_t)a->width * (size_t)a->height;
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        for (int shift = 0; shift < 24 && a->pixels[i] != b->pixels[i]; shift += 8) {
            int difference = (uint8_t)(a->pixels[i] >> shift) - (uint8_t)(b->pixels[i] >> shift);
            sum += difference * difference;
        }
    }
    return (double)sum / (3.0 * (double)count);
}

static bool sample_shot(const comparison *c, fx_technique technique, int sample, fx_shot *out,
                        fx_error *err)
{
    if (!comparison_shot(c, technique, (double)c->width / c->height, out, err))
        return false;
    /* Neither the moments nor the sides fall into step with a knob. */
    out->time = fx_bake_get_info(out->bake)->seconds * fmod(0.1 + sample * sqrt(2), 1);
    out->look.floor &= request_has(c->studio->request, "floor");
    camera_orbit(&out->camera, FULL_TURN * GOLDEN * sample, 0);
    return true;
}

static bool measure_sample(comparison *c, int sample, fx_error *err)
{
    if (!picture_resize(&c->reference, c->width, c->height, err) ||
        !picture_resize(&c->picture, c->width, c->height, err))
        return false;
    for (fx_technique t = 0; t < FX_TECHNIQUE_COUNT; t++) {
        entrant *e = &c->entrants[t];
        bool is_due = e->bake && e->samples == sample;
        if (!is_due && t != FX_TECHNIQUE_FILE)
            continue;
        const fx_target *picture = t == FX_TECHNIQUE_FILE ? &c->reference : &c->picture;
        fx_shot shot;
        frame_cost cost;
        if (!sample_shot(c, t, sample, &shot, err) ||
            !comparison_draw(c, &shot, picture, &cost, err))
            return false;
        if (!is_due)
            continue;
        e->mean_squares[sample] = mean_square_difference(picture, &c->reference);
        e->animate_ms[sample] = cost.animate_ms;
        e->draw_ms[e->samples++] = cost.draw_ms;
    }
    return true;
}

bool comparison_work(comparison *c, fx_error *err)
{
    for (int i = 0; i < FX_TECHNIQUE_COUNT; i++)
        if (c->entrants[baking_order[i]].wants_bake)
            return bake_a_little(c, baking_order[i], err);
    for (entrant *e = c->entrants; e < c->entrants + FX_TECHNIQUE_COUNT; e++) {
        if (e->bake && !e->has_vertex_error) {
            e->has_vertex_error = fx_bake_vertex_error(e->bake, &e->vertex_error, err);
            return e->has_vertex_error;
        }
    }
    return comparison_is_done(c) || measure_sample(c, fewest_samples(c), err);
}

double entrant_pixel_error(const entrant *e)
{
    double sum = 0;
    for (int i = 0; i < COMPARISON_SAMPLES; i++)
        sum += e->mean_squares[i];
    return sqrt(sum / COMPARISON_SAMPLES);
}

static double median_of(const double samples[COMPARISON_SAMPLES])
{
    double sorted[COMPARISON_SAMPLES];
    memcpy(sorted, samples, sizeof sorted);
    qsort(sorted, COMPARISON_SAMPLES, sizeof *sorted, compare_doubles);
    return sorted[COMPARISON_SAMPLES / 2];
}

frame_cost entrant_cost(const entrant *e)
{
    return (frame_cost){median_of(e->animate_ms), median_of(e->draw_ms)};
}

void describe_knobs(const fx_bake_info *info, char *text, size_t size)
{
    const int *k = info->knobs;
    *text = '\0';
    if (info->technique == FX_TECHNIQUE_SPRITE)
        append(text, size, "%d ways, %d fps, %d px", k[FX_KNOB_ANGLES], k[FX_KNOB_SPRITE_FPS],
               k[FX_KNOB_SPRITE_SIZE]);
    else if (info->technique == FX_TECHNIQUE_VERTEX)
        append(text, size, "%d fps, %d bits", k[FX_KNOB_BAKE_RATE], k[FX_KNOB_BITS]);
    else if (info->technique == FX_TECHNIQUE_MORPH)
        append(text, size, "%d targets", k[FX_KNOB_TARGETS]);
    else if (info->technique == FX_TECHNIQUE_SKINNED)
        append(text, size, "%d weight%s, %s", k[FX_KNOB_WEIGHTS], k[FX_KNOB_WEIGHTS] > 1 ? "s" : "",
               k[FX_KNOB_DUAL_QUATERNION] ? "dual" : "linear");
    else if (info->technique == FX_TECHNIQUE_FILE)
        append(text, size, "the reference");
}

void describe_bytes(size_t bytes, char *text, size_t size)
{
    bool is_large = bytes >= 999500;
    double number = (double)bytes / (is_large ? 1e6 : 1e3);
    *text = '\0';
    append(text, size, "%.*f %s", number < 100 ? 1 : 0, number, is_large ? "MB" : "kB");
}
