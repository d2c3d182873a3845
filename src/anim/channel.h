/* The value of an animation channel at a moment. */
#ifndef FX_ANIM_CHANNEL_H
#define FX_ANIM_CHANNEL_H

#include "scene/model.h"

/* A moment among key times. `fraction` is 0 on a key, before the first and after the last. */
typedef struct fx_key_span {
    int key;
    double fraction; /* of the way to the next key */
    double seconds;  /* to the next key */
} fx_key_span;

fx_key_span fx_find_key(const float *times, int count, double time);

/* Writes `channel->width` numbers. A rotation is not normalised. */
void fx_channel_value(const fx_channel *channel, const fx_key_span *span, float *out);

/* Turns evenly from one unit quaternion to another, the short way round. `out` may be either. */
void fx_slerp(const float from[4], const float to[4], double fraction, float out[4]);

size_t fx_channel_float_count(const fx_channel *channel); /* in `values` */

/* Adds a copy of a channel and its keys, for `node`, to a clip that has room. `previous` is NULL,
 * or what the clip's last channel was copied from: they may share their times. Check the arena. */
void fx_clip_append_copy(fx_clip *clip, const fx_channel *channel, int node,
                         const fx_channel *previous, fx_arena *arena);

/* Where `time` falls in a clip that repeats for ever, in both directions: in [0, seconds). */
double fx_loop_time(double time, double seconds);

#endif
