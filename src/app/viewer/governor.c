/* Three things keep it from hunting. It steps down when over the budget, but up only when the
 * better level has seemed to fit for a while, with room to spare. One slow frame counts for
 * nothing. And a level that failed is barred, unless frames become much cheaper than they were
 * then. Each failure makes both waits longer. */
#include "app/viewer/governor.h"

#include <math.h>

#define HEADROOM 0.8
#define SMOOTHING 0.15
#define PATIENCE_MS 250.0 /* of slow frames in a row */
#define SETTLING_MS 1000.0
#define DESPAIR_MS 3000.0
#define FIRST_WAIT_MS 8000.0
#define WAIT_GROWTH 4
#define RELIEF 0.6

enum { LEAST_SLOW_FRAMES = 3, SETTLING_FRAMES = 8, MOST_FAILURES = 5 };

const detail_level detail_levels[DETAIL_LEVELS] = {
    {FX_QUALITY_HIGH, 1, 1},     {FX_QUALITY_MEDIUM, 1, 0.85}, {FX_QUALITY_LOW, 1, 0.6},
    {FX_QUALITY_MEDIUM, 2, 0.3}, {FX_QUALITY_LOW, 2, 0.2},     {FX_QUALITY_LOW, 3, 0.12},
    {FX_QUALITY_LOW, 4, 0.085},  {FX_QUALITY_LOW, 6, 0.06},
};

static double expected_ms(const governor *g, double ms, int level)
{
    return ms * detail_levels[level].cost / detail_levels[g->level].cost;
}

static void move_to(governor *g, int level)
{
    g->level = level;
    g->frames = g->slow_frames = 0;
    g->slow_ms = g->easy_ms = 0;
}

static void step_down(governor *g, double ms, int level_count)
{
    struct failure *failure = &g->failures[g->level];
    failure->wait_ms = FIRST_WAIT_MS * pow(WAIT_GROWTH, failure->count);
    failure->count += failure->count < MOST_FAILURES;
    failure->relief_ms = 0;
    int level = g->level + 1;
    while (level < level_count - 1 && expected_ms(g, ms, level) > FRAME_BUDGET_MS)
        level++;
    move_to(g, level);
}

static void consider_stepping_up(governor *g, double shown_ms)
{
    struct failure *above = &g->failures[g->level - 1];
    if (above->relief_ms == 0)
        above->relief_ms = RELIEF * g->mean_ms;
    bool is_barred = above->wait_ms > 0 && g->mean_ms >= above->relief_ms;
    bool should_fit = expected_ms(g, g->mean_ms, g->level - 1) < HEADROOM * FRAME_BUDGET_MS;
    g->easy_ms = should_fit && !is_barred ? g->easy_ms + shown_ms : 0;
    if (g->easy_ms >= SETTLING_MS * fmax(above->count * above->count, 1))
        move_to(g, g->level - 1);
}

void governor_note(governor *g, double ms, int level_count)
{
    if (g->level >= level_count) {
        move_to(g, level_count - 1);
        return;
    }
    const double shown_ms = fmax(ms, 1000.0 / 60);
    for (int level = 0; level < DETAIL_LEVELS; level++)
        g->failures[level].wait_ms = fmax(g->failures[level].wait_ms - shown_ms, 0);
    /* A stall is clipped, so that it cannot hold the mean over the budget by itself. */
    g->mean_ms = g->frames ? g->mean_ms + (fmin(ms, 2 * FRAME_BUDGET_MS) - g->mean_ms) * SMOOTHING
                           : fmin(ms, FRAME_BUDGET_MS);
    g->frames += g->frames < SETTLING_FRAMES;
    const bool is_slow = fmax(ms, g->mean_ms) > FRAME_BUDGET_MS;
    const bool is_last = g->level == level_count - 1;
    g->slow_frames = is_slow ? g->slow_frames + 1 : 0;
    g->slow_ms = g->slow_frames ? g->slow_ms + ms : 0;
    if (!is_last && g->slow_frames >= LEAST_SLOW_FRAMES && g->slow_ms >= PATIENCE_MS)
        step_down(g, fmin(ms, g->slow_ms / g->slow_frames), level_count);
    else if (g->level > 0 && g->frames == SETTLING_FRAMES)
        consider_stepping_up(g, shown_ms);
}

bool governor_is_overwhelmed(const governor *g)
{
    return g->slow_frames > SETTLING_FRAMES && g->slow_ms >= DESPAIR_MS;
}
