/* The size and the quality at which the window's picture is drawn. It is stretched over the same
 * screen whatever they are, so the pointer, the keys and screenshots need not know of them. */
#include "app/viewer/parts.h"

#include "platform/clock.h"

#define REST_TIME (250 * MILLISECOND) /* with no new picture, before one at full quality */

enum { LEAST_PIXELS = 160 * 100 };

/* A mode that draws for itself measures or explains the picture, so it gets the one asked for. */
static bool adapts(const viewer *v)
{
    return v->detail.may_adapt && v->live.quality == QUALITY_AUTO && !v->mode->draw;
}

static bool has_resolution(const viewer *v)
{
    return v->live.resolution[0] > 0 && !v->mode->draw;
}

static int usable_levels(const viewer *v)
{
    int count = 1;
    for (; count < DETAIL_LEVELS; count++) {
        int divisor = detail_levels[count].divisor;
        if (divisor > 1 && (has_resolution(v) ||
                            (v->live.width / divisor) * (v->live.height / divisor) < LEAST_PIXELS))
            break;
    }
    return count;
}

/* What is still worked on after it is drawn needs 32 bits. */
static fx_pixel_format format_to_draw(const viewer *v)
{
    const bool is_squeezed =
        has_resolution(v) && square_height(v->live.resolution) != v->live.resolution[1];
    if (v->mode->draw || is_squeezed || v->live.color == COLOR_DEPTH_PAL8)
        return FX_XRGB8888;
    return v->live.color == COLOR_DEPTH_RGB565 ? FX_RGB565 : v->screen_format;
}

static bool draw_level(viewer *v, int level, fx_error *err)
{
    const detail_level *detail = &detail_levels[level];
    int width = max_int(v->live.width / detail->divisor, 1);
    int height = max_int(v->live.height / detail->divisor, 1);
    if (has_resolution(v)) {
        width = v->live.resolution[0];
        height = square_height(v->live.resolution);
    }
    if (!picture_reshape(&v->picture, width, height, format_to_draw(v), err))
        return false;
    if (v->mode->draw)
        return viewer_draw(v, &v->picture, err);
    fx_shot shot = v->live.shot;
    if (level > 0) {
        shot.look.quality = detail->quality;
        shot.look.samples = 1;
    }
    if (!studio_draw_true_color(v->studio, &shot, &v->picture, err))
        return false;
    if (has_resolution(v))
        squeeze_rows(&v->picture, v->live.resolution[1]);
    return studio_reduce_color(v->studio, &v->live.shot, &v->picture, err);
}

bool detail_draw(viewer *v, fx_error *err)
{
    struct detail *d = &v->detail;
    /* A drag makes a new picture at each event, with no clock running. */
    const bool is_in_motion = adapts(v) && (v->was_moving || v->now < d->rest_at);
    d->shown = is_in_motion ? min_int(d->governor.level, usable_levels(v) - 1) : 0;
    const uint64_t start = clock_now();
    if (!draw_level(v, d->shown, err)) {
        d->shown = 0;
        return false;
    }
    const uint64_t cost = clock_now() - start;
    if (is_in_motion)
        governor_note(&d->governor, (double)cost / MILLISECOND, usable_levels(v));
    d->rest_at = v->now + cost + REST_TIME;
    return true;
}

uint64_t detail_wake_at(const viewer *v)
{
    return v->detail.shown > 0 && !v->was_moving ? v->detail.rest_at : NEVER;
}

void detail_describe(viewer *v)
{
    const int level = v->detail.shown;
    const fx_quality quality = level ? detail_levels[level].quality : v->live.shot.look.quality;
    ui_value(&v->ui, "Quality", "%s%s", adapts(v) ? "auto: " : "",
             fx_quality_get_info(quality)->name);
    ui_value(&v->ui, "Size", "%d" SYMBOL_TIMES "%d", v->picture.width, v->picture.height);
}
