/* Drawing frames against the clock, and what bench says of them. */
#ifndef APP_TIMINGS_H
#define APP_TIMINGS_H

#include "app/studio.h"

enum { TIMING_NEIGHBOURS = 30 };

typedef struct spread {
    double mean, median, p99, min, max;
} spread;

/* Starts as all zeros. Release `ms` with free(). */
typedef struct timings {
    int frames;
    double *ms;                      /* of each frame, in the order drawn */
    double stage_ms[FX_STAGE_COUNT]; /* sums, like the two below */
    double draws, triangles;
    uint64_t checksum;
} timings;

/* Warms up, and then adds the first `frames` of the studio's sequence. */
bool timings_add(timings *t, studio *s, int frames, const fx_target *picture, fx_error *err);

bool spread_of(const double *ms, int count, spread *out, fx_error *err);
bool json_add_spread(cJSON *parent, const spread *ms);

/* How many times the median of its nearest neighbours this frame takes; 1 if it has none. */
double unevenness_at(const double *ms, int count, int frame);

bool timings_to_json(cJSON *root, const char *name, const studio *s, const timings *t,
                     const spread *ms);
void timings_print(const char *name, const studio *s, const timings *t, const spread *ms);

#endif
