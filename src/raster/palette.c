/* A palette of 256 colours: fitting it to a picture, and dithering to it. */
#include <stdlib.h>

#include "base/fixed.h"
#include "raster/target.h"

enum {
    CELLS = 1 << 16, /* the colours of RGB565 */
    CORNERS = 8,     /* of the colour cube: with them, any colour can be mixed */
    MIX = 4,         /* palette entries that stand for a cell, in a 2x2 pattern */
};

struct fx_palette {
    int count;
    uint32_t colors[FX_PALETTE_SIZE];
    bool is_mixed[CELLS]; /* a picture uses few cells, so each is mixed when it is first met */
    uint8_t mixes[CELLS][MIX];
};

/* Bayer's matrix. The top two bits go by the 2x2 pattern, and the rest by the 2x2 block. */
static const uint8_t thresholds[8][8] = {
    {0, 32, 8, 40, 2, 34, 10, 42},  {48, 16, 56, 24, 50, 18, 58, 26},
    {12, 44, 4, 36, 14, 46, 6, 38}, {60, 28, 52, 20, 62, 30, 54, 22},
    {3, 35, 11, 43, 1, 33, 9, 41},  {51, 19, 59, 27, 49, 17, 57, 25},
    {15, 47, 7, 39, 13, 45, 5, 37}, {63, 31, 55, 23, 61, 29, 53, 21},
};

static const int eye_weights[3] = {3, 5, 2};

/* Each channel rounds up where its fraction and `offset_q16` make a whole step. */
static uint32_t cell_of(uint32_t color, uint32_t offset_q16)
{
    return ((color >> 16 & 255) * (31 * 257) + offset_q16) >> 16 << 11 |
           ((color >> 8 & 255) * (63 * 257) + offset_q16) >> 16 << 5 |
           ((color & 255) * (31 * 257) + offset_q16) >> 16;
}

/* ---- Fitting: the group of colours with the most error is cut at its mean, again and again */

typedef struct shade {
    uint32_t color, weight;
} shade;

typedef struct group {
    shade *shades;
    int64_t error;
    int count, axis, cut; /* shades up to `cut` along `axis` go to the first half */
    uint32_t mean;
} group;

static group measure(shade *shades, int count)
{
    group g = {.shades = shades, .count = count, .mean = 0xff000000};
    for (int c = 0; c < 3; c++) {
        int64_t weight = 0, sum = 0, squares = 0;
        for (int i = 0; i < count; i++) {
            const int64_t value = fx_channel_of(shades[i].color, c);
            weight += shades[i].weight;
            sum += value * shades[i].weight;
            squares += value * value * shades[i].weight;
        }
        if (weight == 0)
            break;
        const int64_t mean = (sum + weight / 2) / weight;
        const int64_t error = eye_weights[c] * (squares - 2 * mean * sum + mean * mean * weight);
        g.mean |= (uint32_t)mean << (16 - 8 * c);
        if (error > g.error)
            g.error = error, g.axis = c, g.cut = (int)(sum / weight);
    }
    return g;
}

static void split(group *g, group *other)
{
    int kept = 0;
    for (int i = 0; i < g->count; i++) {
        const shade next = g->shades[i];
        if (fx_channel_of(next.color, g->axis) <= g->cut) {
            g->shades[i] = g->shades[kept];
            g->shades[kept++] = next;
        }
    }
    *other = measure(g->shades + kept, g->count - kept);
    *g = measure(g->shades, kept);
}

/* A weight grows as the root of the area, so that a small flame keeps its colours beside a sky. */
static int list_shades(const fx_target *sample, shade *shades)
{
    for (ptrdiff_t y = 0; y < sample->height; y++)
        for (ptrdiff_t i = y * sample->pitch, end = i + sample->width; i < end; i++)
            shades[sample->format == FX_RGB565 ? sample->pixels16[i]
                                               : cell_of(sample->pixels[i], 1 << 15)]
                .weight++;
    int count = 0;
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        uint32_t root = 0;
        while ((uint64_t)root * root < shades[cell].weight)
            root++;
        if (root)
            shades[count++] = (shade){fx_widen_rgb565(cell), root};
    }
    return count;
}

static void fit(fx_palette *palette, shade *shades, int shade_count)
{
    group groups[FX_PALETTE_SIZE - CORNERS] = {measure(shades, shade_count)};
    int count = 1;
    while (count < FX_PALETTE_SIZE - CORNERS) {
        group *worst = groups;
        for (int i = 1; i < count; i++)
            worst = groups[i].error > worst->error ? &groups[i] : worst;
        if (worst->error == 0)
            break;
        split(worst, &groups[count++]);
    }
    for (uint32_t i = 0; i < CORNERS; i++)
        palette->colors[palette->count++] =
            0xff000000 | (i >> 2) * 0xff0000 | (i >> 1 & 1) * 0xff00 | (i & 1) * 0xff;
    for (int i = 0; i < count; i++)
        palette->colors[palette->count++] = groups[i].mean;
}

fx_palette *fx_palette_fit(const fx_target *sample, fx_error *err)
{
    fx_palette *palette = calloc(1, sizeof *palette);
    shade *shades = calloc(CELLS, sizeof *shades);
    if (palette && shades) {
        fit(palette, shades, list_shades(sample, shades));
    } else {
        free(palette);
        palette = NULL;
        fx_fail_memory(err);
    }
    free(shades);
    return palette;
}

void fx_palette_destroy(fx_palette *palette)
{
    free(palette);
}

/* ---- Dithering to it */

static int nearest_entry(const fx_palette *palette, const int wanted[3])
{
    int best = 0, least = INT32_MAX;
    for (int i = 0; i < palette->count; i++) {
        int distance = 0;
        for (int c = 0; c < 3; c++) {
            const int gap = wanted[c] - fx_channel_of(palette->colors[i], c);
            distance += eye_weights[c] * gap * gap;
        }
        if (distance < least)
            least = distance, best = i;
    }
    return best;
}

static int lightness_of(uint32_t color)
{
    int sum = 0;
    for (int c = 0; c < 3; c++)
        sum += eye_weights[c] * fx_channel_of(color, c);
    return sum;
}

/* Each entry makes up for the error of those before it. They are kept from dark to light, so that
 * the patterns of neighbouring cells line up. */
static void mix_cell(fx_palette *palette, uint32_t cell)
{
    uint8_t *mix = palette->mixes[cell];
    int wanted[3];
    for (int c = 0; c < 3; c++)
        wanted[c] = fx_channel_of(fx_widen_rgb565(cell), c);
    for (int i = 0; i < MIX; i++) {
        const int entry = nearest_entry(palette, wanted);
        const uint32_t color = palette->colors[entry];
        for (int c = 0; c < 3; c++)
            wanted[c] += fx_channel_of(fx_widen_rgb565(cell), c) - fx_channel_of(color, c);
        int at = i;
        for (; at > 0 && lightness_of(palette->colors[mix[at - 1]]) > lightness_of(color); at--)
            mix[at] = mix[at - 1];
        mix[at] = (uint8_t)entry;
    }
    palette->is_mixed[cell] = true;
}

void fx_dither_to_palette(const fx_target *picture, fx_palette *palette)
{
    for (int y = 0; picture->format != FX_RGB565 && y < picture->height; y++) {
        uint32_t *row = picture->pixels + (ptrdiff_t)y * picture->pitch;
        for (int x = 0; x < picture->width; x++) {
            const uint32_t threshold = thresholds[y & 7][x & 7];
            const uint32_t cell = cell_of(row[x], (threshold & 15) * 4096 + 2048);
            if (!palette->is_mixed[cell])
                mix_cell(palette, cell);
            row[x] = palette->colors[palette->mixes[cell][threshold >> 4]];
        }
    }
}
