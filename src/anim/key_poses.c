/* The error of a blend is a quadratic in the samples, so it can be had from their dot products
 * alone, with no further look at a vertex. The best keys are then a shortest path with a fixed
 * number of hops, which dynamic programming finds exactly. */
#include "anim/key_poses.h"

enum { POINTS = 600, SAMPLES_A_SECOND = 60, FEWEST_SAMPLES = 73, MOST_SAMPLES = 193 };

typedef struct samples {
    int count;
    double *dots; /* count x count: of the samples' offsets from the first */
} samples;

static double dot_of(const samples *s, int a, int b)
{
    return s->dots[a * s->count + b];
}

static double sample_time(const fx_take *take, const samples *s, int index)
{
    return take->seconds * index / (s->count - 1);
}

/* Only the offsets are kept, and as floats: the samples are most of the memory that baking needs.
 */
static bool find_offsets(const fx_take *take, double time, const fx_points *first, float *out)
{
    fx_arena arena = {0};
    const fx_points pose = fx_take_points(take, time, POINTS, &arena);
    const bool ok = pose.at != NULL;
    for (int i = 0; ok && i < pose.count; i++)
        for (int k = 0; k < 3; k++)
            out[3 * i + k] = (float)(pose.at[i][k] - first->at[i][k]);
    fx_arena_free(&arena);
    return ok;
}

static bool take_samples(const fx_take *take, fx_arena *scratch, samples *s)
{
    s->count = fx_round_within(take->seconds * SAMPLES_A_SECOND + 1, FEWEST_SAMPLES, MOST_SAMPLES);
    s->dots = FX_NEW(scratch, double, s->count * s->count);
    const fx_points first = fx_take_points(take, 0, POINTS, scratch);
    const int length = 3 * first.count;
    float *offsets = FX_NEW(scratch, float, s->count *length);
    if (!first.at || scratch->failed)
        return false;
    for (int a = 1; a < s->count; a++) {
        if (!find_offsets(take, sample_time(take, s, a), &first, &offsets[a * length]))
            return false;
        for (int b = 1; b <= a; b++) {
            double sum = 0;
            for (int i = 0; i < length; i++)
                sum += (double)offsets[a * length + i] * offsets[b * length + i];
            s->dots[a * s->count + b] = s->dots[b * s->count + a] = sum;
        }
    }
    return true;
}

/* The squared error of the samples between two keys. */
static double span_error(const samples *s, int from, int to)
{
    double sum = 0;
    for (int i = from + 1; i < to; i++) {
        double t = (double)(i - from) / (to - from), u = 1 - t;
        sum += dot_of(s, i, i) + u * u * dot_of(s, from, from) + t * t * dot_of(s, to, to) +
               2 * (u * t * dot_of(s, from, to) - u * dot_of(s, i, from) - t * dot_of(s, i, to));
    }
    return sum;
}

static bool ends_as_it_began(const samples *s)
{
    double farthest = 0;
    for (int i = 0; i < s->count; i++)
        farthest = fx_max_real(farthest, dot_of(s, i, i));
    return dot_of(s, s->count - 1, s->count - 1) <= 1e-5 * farthest;
}

/* Returns, for each key and sample, the sample of the key before on the best way there. */
static int *find_ways(const samples *s, int keys, fx_arena *scratch)
{
    int n = s->count;
    double *spans = FX_NEW(scratch, double, n *n), *errors = FX_NEW(scratch, double, keys *n);
    int *before = FX_NEW(scratch, int, keys *n);
    if (scratch->failed)
        return NULL;
    for (int to = 1; to < n; to++) {
        for (int from = 0; from < to; from++)
            spans[to * n + from] = span_error(s, from, to);
        errors[n + to] = spans[to * n];
    }
    for (int key = 2; key < keys; key++) {
        for (int to = key; to < n; to++) {
            for (int from = key - 1; from < to; from++) {
                double error = errors[(key - 1) * n + from] + spans[to * n + from];
                if (from == key - 1 || error < errors[key * n + to]) {
                    errors[key * n + to] = error;
                    before[key * n + to] = from;
                }
            }
        }
    }
    return before;
}

bool fx_choose_key_poses(const fx_take *take, int most, fx_arena *arena, fx_arena *scratch,
                         fx_key_poses *out)
{
    samples s;
    if (!take_samples(take, scratch, &s))
        return false;
    out->pose_count = most < s.count - 1 ? most : s.count - 1;
    out->key_count = out->pose_count + ends_as_it_began(&s);
    out->times = FX_NEW(arena, float, out->key_count);
    const int *before = find_ways(&s, out->key_count, scratch);
    if (!out->times || !before)
        return false;
    for (int key = out->key_count - 1, sample = s.count - 1; key > 0; key--) {
        out->times[key] = (float)sample_time(take, &s, sample);
        sample = before[key * s.count + sample];
    }
    return true;
}
