#include "anim/keyed.h"

#include "anim/channel.h"
#include "base/curves.h"

#include <string.h>

static double looped(const fx_motion *motion, double time)
{
    double start = motion->keys[0].time, span = motion->keys[motion->key_count - 1].time - start;
    if (motion->looping == FX_PLAY_ONCE || span <= 0)
        return time;
    if (motion->looping == FX_PLAY_LOOP)
        return start + fx_loop_time(time - start, span);
    return start + span - fabs(fx_loop_time(time - start, 2 * span) - span);
}

/* The last key at or before `time`, or the first. */
static int find_key(const fx_motion *motion, double time)
{
    int low = 0, high = motion->key_count;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(motion->keys[middle].time <= time ? &low : &high) = middle;
    }
    return low;
}

static bool same_value(const fx_keyframe *a, const fx_keyframe *b)
{
    return a->value[0] == b->value[0] && a->value[1] == b->value[1] && a->value[2] == b->value[2];
}

/* The end of the span that arrives at `key`, or NULL if there is none or it is a cut. */
static const fx_keyframe *span_to(const fx_motion *motion, int key)
{
    const fx_keyframe *keys = motion->keys;
    int last = motion->key_count - 1;
    if (motion->looping == FX_PLAY_LOOP && same_value(keys, &keys[last]))
        key = key == 0 ? last : key > last ? 1 : key;
    bool is_span = key > 0 && key <= last && keys[key].ease != FX_EASE_STEP &&
                   keys[key].time > keys[key - 1].time;
    return is_span ? &keys[key] : NULL;
}

/* A spline's speed through a key: the mean of the spans on either side, weighted so that a long
 * span does not overshoot because its neighbour is short and fast. */
static double speed_at(const fx_motion *motion, int key, int axis)
{
    const fx_keyframe *spans[2] = {span_to(motion, key), span_to(motion, key + 1)};
    double change = 0, seconds = 0;
    for (int i = 0; i < 2; i++) {
        const fx_keyframe *end = spans[i];
        if (!end)
            continue;
        if (end->ease & (i ? FX_EASE_IN : FX_EASE_OUT) || same_value(end - 1, end))
            return 0;
        change += end->value[axis] - end[-1].value[axis];
        seconds += end->time - end[-1].time;
    }
    return change / seconds;
}

static void interpolate(const fx_motion *motion, double time, double out[3])
{
    static const double slopes[][2] = {{1, 1}, {0, 2}, {2, 0}, {0, 0}}; /* for each fx_ease */
    int key = find_key(motion, time);
    const fx_keyframe *from = &motion->keys[key], *to = from + 1;
    memcpy(out, from->value, sizeof from->value);
    if (key == motion->key_count - 1 || !(time > from->time) || to->ease == FX_EASE_STEP)
        return;
    double seconds = to->time - from->time, t = (time - from->time) / seconds;
    for (int k = 0; k < 3; k++) {
        double change = to->value[k] - from->value[k], ends[2];
        for (int end = 0; end < 2; end++)
            ends[end] = motion->is_spline ? seconds * speed_at(motion, key + end, k)
                                          : change * slopes[to->ease][end];
        out[k] += fx_hermite(change, ends[0], ends[1], t);
    }
}

static double wobble_at(const fx_wobble *wobble, fx_instant when, uint32_t axis)
{
    if (wobble->kind == FX_SPIN)
        return when.time;
    double cycles = when.time / wobble->period;
    if (wobble->kind == FX_SWAY)
        return fx_sin(2 * FX_PI * fx_loop_time(cycles + wobble->phase, 1));
    return fx_smooth_noise(fx_mix_seed(fx_mix_seed(wobble->seed, when.seed), axis), cycles);
}

void fx_keyed_vector(const fx_keyed *keyed, fx_instant when, double out[3])
{
    const fx_motion *motion = keyed->motion;
    memcpy(out, keyed->value, sizeof keyed->value);
    if (!motion)
        return;
    if (motion->key_count)
        interpolate(motion, looped(motion, when.time), out);
    for (uint32_t k = 0; k < 3; k++) {
        for (int i = 0; i < motion->wobble_count; i++) {
            const fx_wobble *wobble = &motion->wobbles[i];
            if (wobble->amount[k] != 0)
                out[k] += wobble->amount[k] * wobble_at(wobble, when, motion->is_color ? 0 : k);
        }
        out[k] = fx_clamp_real(out[k], motion->low, motion->high);
    }
}

void fx_keyed_color(const fx_keyed *keyed, fx_instant when, float out[3])
{
    double color[3];
    fx_keyed_vector(keyed, when, color);
    for (int k = 0; k < 3; k++)
        out[k] = (float)color[k];
}

double fx_keyed_number(const fx_keyed *keyed, fx_instant when)
{
    double value[3];
    fx_keyed_vector(keyed, when, value);
    return value[0];
}
