/* Quantises the look's post-processing. */
#include "scene/describe_post.h"

#include "base/real.h"
#include "raster/film.h"

/* The glow is a sum of blurs an octave apart. The first has cells of this share of the picture's
 * height, and each has this gain when the look asks for the usual amount. */
#define TIGHTEST_CELL (1.0 / 60)
static const double glow_gains[] = {0.17, 0.16, 0.14, 0.10};

/* A blur whose size falls between two levels of the pyramid is shared between them, so the glow
 * looks the same at any size of picture. The finest level is not blurred, and gets no share. */
static void describe_glow(double strength, int height, fx_post *post)
{
    double weights[FX_MAX_GLOW_LEVELS] = {0};
    for (size_t i = 0; i < sizeof glow_gains / sizeof *glow_gains; i++) {
        double place = fx_log2(height * TIGHTEST_CELL / FX_GLOW_CELL) + (double)i;
        place = fx_clamp_real(place, 1, FX_MAX_GLOW_LEVELS - 2);
        int level = (int)place;
        weights[level] += glow_gains[i] * (level + 1 - place);
        weights[level + 1] += glow_gains[i] * (place - level);
    }
    for (int l = 0; l < FX_MAX_GLOW_LEVELS; l++) {
        post->glow_weight_q16[l] =
            (uint16_t)fx_round_within(weights[l] * strength * 65536, 0, 65535);
        if (post->glow_weight_q16[l])
            post->glow_level_count = l + 1;
    }
}

static int sample_count(const fx_look *look)
{
    return look->view == FX_VIEW_LIT ? fx_max(look->samples, 1) : 1;
}

int fx_sharpening_q8(const fx_look *look)
{
    return fx_log2_q8((uint64_t)sample_count(look)) / 2;
}

fx_post fx_describe_post(const fx_look *look, int height)
{
    fx_post post = {.exposure_count = 1};
    if (look->view != FX_VIEW_LIT)
        return post;
    post.is_filmic = look->tonemap == FX_TONEMAP_FILMIC;
    post.dithers = true;
    post.exposure_count = sample_count(look);
    if (look->bloom > 0)
        describe_glow(look->bloom, height, &post);
    return post;
}

static double golden_step(int index)
{
    return fmod(0.5 + index * 0.6180339887498949, 1);
}

/* No two samples share a row or a column of a count x count grid, so an edge that is nearly level
 * or upright gets every step. The rows are in the order of the golden ratio's multiples, which
 * spreads them evenly for any count. */
void fx_exposure_shift(const fx_post *post, double shift[2])
{
    int row = 0;
    for (int i = 0; i < post->exposure_count; i++)
        row += golden_step(i) < golden_step(post->exposure);
    shift[0] = (post->exposure + 0.5) / post->exposure_count - 0.5;
    shift[1] = (row + 0.5) / post->exposure_count - 0.5;
}
