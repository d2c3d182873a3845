/* One clip baked by every technique, and what each costs and gets wrong. The work is done a little
 * at a time, so that the lab can show each result as it comes. */
#ifndef APP_COMPARE_COMPARISON_H
#define APP_COMPARE_COMPARISON_H

#include "app/studio.h"

/* Moments of the clip, each seen from another side, at which pixels and times are measured. */
enum { COMPARISON_SAMPLES = 24 };

typedef struct frame_cost {
    double animate_ms, draw_ms;
} frame_cost;

typedef struct entrant {
    fx_bake *bake;    /* finished; NULL if there is none yet, or `refusal` says why */
    fx_bake *next;    /* being made, to take its place */
    bool wants_bake;  /* its clip or knobs have changed */
    fx_error refusal; /* FX_OK unless the technique does not apply, or would not fit */

    int generation; /* the comparison's, when `bake` came */
    bool has_vertex_error;
    fx_vertex_error vertex_error;
    int samples; /* measured so far */
    double mean_squares[COMPARISON_SAMPLES], animate_ms[COMPARISON_SAMPLES];
    double draw_ms[COMPARISON_SAMPLES];
} entrant;

typedef struct comparison {
    studio *studio;
    int clip, knobs[FX_KNOB_COUNT];
    bool in_place;
    int width, height; /* of the pictures that are measured */
    entrant entrants[FX_TECHNIQUE_COUNT];
    int generation; /* goes up whenever a bake is replaced */
    fx_target reference, picture;
} comparison;

/* Starts on the clip that the command line names, else on the first that moves. */
bool comparison_open(comparison *c, studio *s, fx_error *err);
void comparison_close(comparison *c);

void comparison_set_clip(comparison *c, int clip); /* also after changing `in_place` */
void comparison_set_knob(comparison *c, fx_knob knob, int value);

bool comparison_is_baking(const comparison *c);
bool comparison_is_done(const comparison *c);
double comparison_progress(const comparison *c); /* 0 to 1 */
bool comparison_work(comparison *c, fx_error *err);

/* The command line's shot for one technique, with a camera that suits this shape of picture. */
bool comparison_shot(const comparison *c, fx_technique technique, double aspect, fx_shot *out,
                     fx_error *err);

/* Draws a shot as it is, and times it. */
bool comparison_draw(comparison *c, const fx_shot *shot, const fx_target *picture, frame_cost *cost,
                     fx_error *err);

/* These two are for an entrant that has all its samples. */
double entrant_pixel_error(const entrant *e); /* root mean square, in 8-bit levels */
frame_cost entrant_cost(const entrant *e);    /* medians */

/* Such as "20 fps, 8 bits", and "1.2 MB". */
void describe_knobs(const fx_bake_info *info, char *text, size_t size);
void describe_bytes(size_t bytes, char *text, size_t size);

#endif
