/* docs/shading.md in doubles, by casting rays. It shares no arithmetic with the pipeline. */
#ifndef FX_TESTS_ORACLE_H
#define FX_TESTS_ORACLE_H

#include "tests/support/stage.h"

typedef struct oracle_error {
    int judged;         /* pixels that show some prop */
    double mean, worst; /* of a pixel's worst channel, in 8-bit levels */
    int worst_x, worst_y;
} oracle_error;

/* Draws the stage, and compares about `samples` pixels. A pixel is right if it is within what the
 * oracle finds there and 1/16 of a pixel to each side, with the mip level half a step up or down.
 */
oracle_error oracle_compare(stage *s, int samples);

#define assert_like_oracle(s, most_mean, most_worst)                                               \
    do {                                                                                           \
        oracle_error e_ = oracle_compare(s, 700);                                                  \
        if (e_.judged < 40 || e_.mean > (most_mean) || e_.worst > (most_worst))                    \
            fail_msg("%d pixels are off by %.2f on average, and by %.1f at %d,%d", e_.judged,      \
                     e_.mean, e_.worst, e_.worst_x, e_.worst_y);                                   \
    } while (0)

#endif
