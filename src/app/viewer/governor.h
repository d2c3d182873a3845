/* Chooses, from what frames cost, a level of detail that holds 30 frames a second. It has no
 * clock of its own. */
#ifndef APP_VIEWER_GOVERNOR_H
#define APP_VIEWER_GOVERNOR_H

#include "fixel.h"

#define FRAME_BUDGET_MS 29.0 /* of 33: the rest is for the interface and the blit */

enum { DETAIL_LEVELS = 8 };

typedef struct detail_level {
    fx_quality quality;
    int divisor; /* of the width and the height */
    double cost; /* a guess, as a share of the first level's */
} detail_level;

extern const detail_level detail_levels[DETAIL_LEVELS]; /* the best first */

/* Zeroed, it is at the best level and remembers nothing. Times are milliseconds of playing. */
typedef struct governor {
    int level;
    double mean_ms;
    int frames, slow_frames; /* at this level; and in a row */
    double slow_ms, easy_ms; /* that those took; and for which the level above has seemed to fit */
    struct failure {
        int count;
        double wait_ms;   /* before the level is tried again */
        double relief_ms; /* a cost at the level below that shows the scene to have changed */
    } failures[DETAIL_LEVELS];
} governor;

/* Takes the cost of a frame at `level`, and may change that to another below `level_count`. */
void governor_note(governor *g, double ms, int level_count);

/* Even the last level has been too slow for some seconds: only a simpler scene would help. */
bool governor_is_overwhelmed(const governor *g);

#endif
