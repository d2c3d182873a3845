#include "anim/channel.h"

#include <string.h>

fx_key_span fx_find_key(const float *times, int count, double time)
{
    /* Compared as a float, a time of 0.1 is on the key that a file stores for 0.1. */
    float rounded = (float)fx_clamp_real(time, -FLT_MAX, FLT_MAX);
    int key = 0;
    for (int left = count; left > 1; left -= left / 2)
        key += times[key + left / 2] <= rounded ? left / 2 : 0;
    if (key == count - 1 || rounded <= times[key])
        return (fx_key_span){.key = key};
    double seconds = (double)times[key + 1] - times[key];
    return (fx_key_span){key, (time - times[key]) / seconds, seconds};
}

/* sin(t a) / sin(a), as a series in cos(a) - 1 that needs no trigonometry and does not divide by
 * zero at a = 0 (Eberly's expansion). Up to a right angle each term is under half of the last. */
static double sine_ratio(double t, double cosine)
{
    double term = t, sum = t;
    for (int i = 1; fabs(term) > 1e-8; i++) {
        term *= (t * t - i * i) * (cosine - 1) / (i * (2 * i + 1));
        sum += term;
    }
    return sum;
}

void fx_slerp(const float from[4], const float to[4], double fraction, float out[4])
{
    double dot = 0;
    for (int i = 0; i < 4; i++)
        dot += (double)from[i] * to[i];
    double cosine = fx_clamp_real(fabs(dot), 0, 1);
    double of_from = sine_ratio(1 - fraction, cosine), of_to = sine_ratio(fraction, cosine);
    of_to = dot < 0 ? -of_to : of_to; /* q and -q are one rotation */
    for (int i = 0; i < 4; i++)
        out[i] = (float)(of_from * from[i] + of_to * to[i]);
}

static void hermite(const float *key, int width, const fx_key_span *span, float *out)
{
    const float *from = key + width, *leaving = from + width;
    const float *arriving = leaving + width, *to = arriving + width;
    double t = span->fraction, of_to = t * t * (3 - 2 * t);
    double of_leaving = span->seconds * t * (1 - t) * (1 - t);
    double of_arriving = span->seconds * t * t * (t - 1);
    for (int i = 0; i < width; i++) {
        double value = (1 - of_to) * from[i] + of_leaving * leaving[i] + of_to * to[i] +
                       of_arriving * arriving[i];
        out[i] = (float)fx_clamp_real(value, -FLT_MAX, FLT_MAX);
    }
}

void fx_channel_value(const fx_channel *channel, const fx_key_span *span, float *out)
{
    int width = channel->width;
    bool is_cubic = channel->interpolation == FX_CUBIC;
    const float *key = channel->values + (size_t)span->key * (size_t)width * (is_cubic ? 3 : 1);
    if (span->fraction == 0 || channel->interpolation == FX_STEP) {
        memcpy(out, is_cubic ? key + width : key, (size_t)width * sizeof *out);
    } else if (is_cubic) {
        hermite(key, width, span, out);
    } else if (channel->path == FX_ROTATION) {
        fx_slerp(key, key + 4, span->fraction, out);
    } else {
        for (int i = 0; i < width; i++)
            out[i] = (float)(key[i] + span->fraction * ((double)key[width + i] - key[i]));
    }
}

size_t fx_channel_float_count(const fx_channel *channel)
{
    return (size_t)channel->key_count * (size_t)channel->width *
           (channel->interpolation == FX_CUBIC ? 3 : 1);
}

void fx_clip_append_copy(fx_clip *clip, const fx_channel *channel, int node,
                         const fx_channel *previous, fx_arena *arena)
{
    fx_channel *copy = &clip->channels[clip->channel_count++];
    *copy = *channel;
    copy->node = node;
    copy->values =
        fx_arena_copy(arena, channel->values, fx_channel_float_count(channel), sizeof(float));
    if (previous && previous->times == channel->times && previous->key_count == channel->key_count)
        copy->times = copy[-1].times;
    else
        copy->times =
            fx_arena_copy(arena, channel->times, (size_t)channel->key_count, sizeof(float));
}

double fx_loop_time(double time, double seconds)
{
    if (!(seconds > 0) || !isfinite(time))
        return 0;
    double within = fmod(time, seconds);
    return within < 0 ? within + seconds : within;
}
