/* --color: drawing with fewer colours. */
#include "app/studio.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ENDLESS_SECONDS 16.0 /* sampled of a scene that never repeats */

enum { SAMPLE_WIDTH = 128, SAMPLE_HEIGHT = 72, SAMPLE_FRAMES = 8 };

/* The palette is fitted to moments all through the scene, seen by the scene's own camera. So it
 * never flickers, and the parts of a sequence share it. */
static bool fit_palette(studio *s, fx_shot shot, fx_error *err)
{
    const fx_scene_info *scene = s->settings.scene;
    double seconds = fmax(scene->seconds, shot.clip < 0 ? 0 : scene->clips[shot.clip].seconds);
    fx_target sample = {0};
    bool ok = picture_resize(&sample, SAMPLE_WIDTH, SAMPLE_HEIGHT * SAMPLE_FRAMES, err);
    shot.has_camera = false;
    shot.look.samples = 1;
    for (int i = 0; ok && i < SAMPLE_FRAMES; i++) {
        fx_target frame = {.pixels = sample.pixels + (ptrdiff_t)i * SAMPLE_HEIGHT * SAMPLE_WIDTH,
                           .width = SAMPLE_WIDTH,
                           .height = SAMPLE_HEIGHT,
                           .pitch = SAMPLE_WIDTH};
        shot.time = (seconds > 0 ? seconds : ENDLESS_SECONDS) * (i + 0.5) / SAMPLE_FRAMES;
        ok = studio_draw_true_color(s, &shot, &frame, err);
    }
    fx_palette_destroy(s->palette);
    s->palette = ok ? fx_palette_fit(&sample, err) : NULL;
    free(sample.pixels);
    return s->palette != NULL;
}

/* The clip and the look, as options, which tell when the palette has to be fitted again. */
static void describe_colors(const studio *s, const fx_shot *shot, char *text, size_t size)
{
    settings shown = s->settings;
    shown.shot.look = shot->look;
    shown.shot.clip = shot->clip;
    shown.shot.has_camera = false;
    options_describe(&shown, &s->settings, text, size);
}

bool studio_shape_frame(const studio *s, fx_target *picture, fx_error *err)
{
    const settings *set = &s->settings;
    return picture_reshape(picture, set->width, set->height,
                           set->color == COLOR_DEPTH_RGB565 ? FX_RGB565 : FX_XRGB8888, err);
}

bool studio_reduce_color(studio *s, const fx_shot *shot, const fx_target *picture, fx_error *err)
{
    if (s->settings.color == COLOR_DEPTH_RGB565)
        fx_dither_to_rgb565(picture);
    if (s->settings.color != COLOR_DEPTH_PAL8)
        return true;
    char look[sizeof s->palette_look] = "";
    describe_colors(s, shot, look, sizeof look);
    if ((!s->palette || strcmp(look, s->palette_look) != 0) && !fit_palette(s, *shot, err))
        return false;
    memcpy(s->palette_look, look, sizeof look);
    fx_dither_to_palette(picture, s->palette);
    return true;
}

bool studio_draw(studio *s, const fx_shot *shot, const fx_target *picture, fx_error *err)
{
    return studio_draw_true_color(s, shot, picture, err) &&
           studio_reduce_color(s, shot, picture, err);
}
