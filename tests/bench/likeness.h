/* Whether two renderers drew the same picture. They may choose mip levels half a level apart and
 * round edges their own way, so what is compared is the mean colour of each 4x4 block. */
#ifndef FX_BENCH_LIKENESS_H
#define FX_BENCH_LIKENESS_H

#include <math.h>
#include <stdlib.h>

#include "fixel.h"

enum { LIKENESS_BLOCK = 4, LIKENESS_STRAY = 16 };

typedef struct likeness {
    double mean;          /* of each block's worst channel, in 8-bit levels */
    double stray_percent; /* of blocks that are off by more than LIKENESS_STRAY */
} likeness;

static inline double block_error(const fx_target *a, const fx_target *b, int left, int top)
{
    int worst = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int sum = 0;
        for (int y = top; y < top + LIKENESS_BLOCK; y++)
            for (int x = left; x < left + LIKENESS_BLOCK; x++)
                sum += (uint8_t)(a->pixels[y * a->pitch + x] >> shift) -
                       (uint8_t)(b->pixels[y * b->pitch + x] >> shift);
        worst = abs(sum) > worst ? abs(sum) : worst;
    }
    return (double)worst / (LIKENESS_BLOCK * LIKENESS_BLOCK);
}

/* Raises `worst` to these pictures' figures. */
static inline void likeness_add(likeness *worst, const fx_target *a, const fx_target *b)
{
    double sum = 0, strays = 0, blocks = 0;
    for (int y = 0; y + LIKENESS_BLOCK <= a->height; y += LIKENESS_BLOCK) {
        for (int x = 0; x + LIKENESS_BLOCK <= a->width; x += LIKENESS_BLOCK) {
            double error = block_error(a, b, x, y);
            sum += error;
            strays += error > LIKENESS_STRAY;
            blocks++;
        }
    }
    worst->mean = fmax(worst->mean, sum / blocks);
    worst->stray_percent = fmax(worst->stray_percent, 100 * strays / blocks);
}

static inline bool likeness_passes(likeness l)
{
    return l.mean <= 1.5 && l.stray_percent <= 0.5;
}

#endif
