/* A value of one to three numbers that may change over time: keys, with procedural motion added. */
#ifndef FX_ANIM_KEYED_H
#define FX_ANIM_KEYED_H

#include "base/real.h"

#define FX_MAX_WOBBLES 8

/* How a value arrives at a key from the one before. */
typedef enum fx_ease {
    FX_EASE_NONE = 0,
    FX_EASE_IN = 1,  /* from rest */
    FX_EASE_OUT = 2, /* to rest */
    FX_EASE_BOTH = 3,
    FX_EASE_STEP = 4,
} fx_ease;

typedef struct fx_keyframe {
    double time, value[3];
    fx_ease ease;
} fx_keyframe;

typedef enum fx_wobble_kind { FX_SPIN, FX_SWAY, FX_FLICKER } fx_wobble_kind;

typedef struct fx_wobble {
    fx_wobble_kind kind;
    double amount[3];
    double period; /* above 0, but for a spin */
    double phase;  /* of a sway, in periods */
    uint32_t seed; /* of a flicker */
} fx_wobble;

typedef enum fx_looping { FX_PLAY_ONCE, FX_PLAY_LOOP, FX_PLAY_PINGPONG } fx_looping;

typedef struct fx_motion {
    int key_count, wobble_count;
    fx_keyframe *keys; /* their times never go backwards */
    fx_wobble *wobbles;
    fx_looping looping;
    bool is_spline;
    bool is_color;    /* its numbers flicker as one */
    double low, high; /* the result is held within these */
} fx_motion;

typedef struct fx_keyed {
    double value[3];         /* if there are keys, the first */
    const fx_motion *motion; /* NULL: it is constant */
} fx_keyed;

/* A time as one copy of a thing lives it. */
typedef struct fx_instant {
    double time;
    uint32_t seed;
} fx_instant;

void fx_keyed_vector(const fx_keyed *keyed, fx_instant when, double out[3]);
void fx_keyed_color(const fx_keyed *keyed, fx_instant when, float out[3]);
double fx_keyed_number(const fx_keyed *keyed, fx_instant when);

static inline bool fx_keyed_switch(const fx_keyed *keyed, fx_instant when)
{
    return fx_keyed_number(keyed, when) >= 0.5;
}

#endif
