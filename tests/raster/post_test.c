/* The tone map, bloom, dither and anti-aliasing, each against what it promises. */
#include "tests/support/stage.h"

#include <stdlib.h>

static int level_at(const stage *s, int x, int y, int c)
{
    return (int)(stage_pixel(s, x, y) >> (16 - 8 * c) & 255);
}

static double mean_level(const stage *s, int c)
{
    double sum = 0;
    for (int i = 0; i < s->width * s->height; i++)
        sum += level_at(s, i % s->width, i / s->width, c);
    return sum / (s->width * s->height);
}

/* An unlit square, in a parallel view that is 2 units high. */
static stage *card(int width, int height, const double color[3], double size, double x)
{
    stage *s = stage_create(width, height);
    s->camera.ortho_height = 2;
    s->look.background = 0;
    stage_unlit(s, (float)color[0], (float)color[1], (float)color[2]);
    stage_place(stage_square(s, 1, 1), XYZ(size, size, 1), 0, 0, XYZ(x, 0, 0));
    return s;
}

static void shown_as(const double color[3], fx_tonemap tonemap, double levels[3])
{
    stage *s = card(8, 8, color, 9, 0);
    s->look.tonemap = tonemap;
    stage_draw(s);
    for (int c = 0; c < 3; c++)
        levels[c] = mean_level(s, c);
    stage_destroy(s);
}

static void dither_keeps_the_fractions_of_a_level(void **state)
{
    (void)state;
    for (int i = 0; i < 20; i++) {
        double want = 3 + 0.15 * i, light = want * want / (255 * 255), got[3];
        shown_as(XYZ(light, light, light), FX_TONEMAP_CLAMP, got);
        assert_close(got[0], want, 0.1);
    }
}

static void the_curve_spares_midtones_keeps_hue_and_pales_highlights(void **state)
{
    (void)state;
    double last_peak = 0, last_saturation = 1;
    for (int i = 0; i < 24; i++) {
        double root = 0.3 + 0.15 * i, light = root * root, got[3];
        shown_as(XYZ(light, 0.36 * light, 0.04 * light), FX_TONEMAP_FILMIC, got);
        double saturation = 1 - got[2] / got[0];
        if (root < 0.85) {
            assert_close(got[0], 255 * root, 0.2);
            assert_close(saturation, 0.8, 0.005);
        }
        assert_close((got[1] - got[2]) / (got[0] - got[2]), 0.5, 0.01);
        assert_true(got[0] > last_peak + (root < 1.7 ? 0.5 : -0.1));
        assert_true(saturation < last_saturation + 0.005);
        last_peak = got[0], last_saturation = saturation;
    }
    assert_true(last_peak > 254 && last_saturation < 0.35);
}

static void the_background_and_other_views_are_left_alone(void **state)
{
    (void)state;
    const uint32_t backgrounds[] = {0xffffff, 0xf0a010, 0x202833};
    for (int i = 0; i < 12; i++) {
        stage *s = card(100, 70, XYZ(1, 1, 1), 0.4, 0);
        s->look = (fx_look){.exposure = 1,
                            .background = backgrounds[i % 3],
                            .bloom = (float)(i % 2),
                            .samples = i / 6 * 3};
        stage_draw(s);
        assert_in_range(stage_count(s, backgrounds[i % 3]), 7000 - 30 * 30, 7000 - 28 * 28);
        assert_in_range(level_at(s, 50, 35, 0), 235, 243);
        s->look.view = FX_VIEW_ALBEDO;
        s->look.background = 0;
        stage_draw(s);
        assert_int_equal(stage_count(s, 0xffffff), 28 * 28);
        stage_destroy(s);
    }
}

/* The mean level in a strip that runs away from a small, bright square. */
static double glow_between(int height, double x, double from, double to)
{
    stage *s = card(height * 3 / 2, height, XYZ(12, 12, 12), 0.1, x);
    s->look.bloom = 1;
    stage_draw(s);
    double sum = 0;
    int first = (int)lround((1.5 + x + from) * height / 2),
        count = (int)lround((to - from) * height / 2);
    for (int i = 0; i < 4 * count; i++)
        sum += level_at(s, first + i / 4, height / 2 - 2 + i % 4, 1);
    stage_destroy(s);
    return sum / (4 * count);
}

static void bloom_is_wide_steady_and_the_same_at_any_size(void **state)
{
    (void)state;
    const double near = glow_between(480, 0, 0.15, 0.3), far = glow_between(480, 0, 0.35, 0.6);
    assert_true(near > 2 * far && far > 3);
    for (int height = 360; height <= 1080; height += 360) {
        assert_close(glow_between(height, 0, 0.15, 0.3), near, 0.08 * near);
        assert_close(glow_between(height, 0, 0.35, 0.6), far, 0.08 * far);
    }
    for (int pixels = 1; pixels < 60; pixels += 9)
        assert_close(glow_between(480, pixels / 240.0, 0.15, 0.3), near, 0.04 * near);
}

static void samples_weigh_an_edge_by_its_coverage_as_light(void **state)
{
    (void)state;
    for (int samples = 2; samples <= 16; samples += 1 + samples / 4) {
        for (int covered = 0; covered <= samples; covered++) {
            double share = (double)covered / samples;
            stage *s = card(8, 8, XYZ(9, 9, 9), 4, share / 4 - 4);
            s->look.samples = samples;
            stage_draw(s);
            assert_close(pow(level_at(s, 4, 3, 0) / 255.0, 2), share, 0.015);
            stage_destroy(s);
        }
    }
}

static void samples_sharpen_textures(void **state)
{
    (void)state;
    stage *s[3];
    for (int i = 0; i < 3; i++) {
        s[i] = stage_create(i == 2 ? 128 : 32, i == 2 ? 128 : 32);
        s[i]->camera.ortho_height = 2;
        s[i]->look.samples = i == 1 ? 16 : 1;
        stage_unlit(s[i], 1, 1, 1);
        stage_noise_map(s[i], FX_MAP_COLOR, 64, 64, 5);
        stage_square(s[i], 1, 1.7f);
        stage_draw(s[i]);
    }
    double errors[2] = {0};
    for (int i = 0; i < 32 * 32; i++) {
        double light = 0;
        for (int k = 0; k < 16; k++)
            light += pow(level_at(s[2], i % 32 * 4 + k % 4, i / 32 * 4 + k / 4, 1), 2) / 16;
        for (int k = 0; k < 2; k++)
            errors[k] += fabs(level_at(s[k], i % 32, i / 32, 1) - sqrt(light));
    }
    assert_true(errors[1] < errors[0] / 2);
    for (int i = 0; i < 3; i++)
        stage_destroy(s[i]);
}

static void the_bits_are_equal_on_every_instruction_set(void **state)
{
    (void)state;
    uint64_t want = 0;
    for (fx_isa isa = FX_ISA_SCALAR; isa < FX_ISA_COUNT; isa++) {
        if (!fx_isa_available(isa))
            continue;
        stage *s = card(203, 131, XYZ(30, 4, 0.5), 0.3, 1.4);
        s->renderer.isa = isa;
        s->look = (fx_look){.exposure = 1,
                            .background = 0xe04080,
                            .bloom = 3,
                            .samples = 3,
                            .fog = {.color = {0.2f, 0.3f, 2}, .density = 0.1f, .falloff = 2}};
        stage_draw(s);
        uint64_t got = fx_checksum(
            &(fx_target){
                .pixels = s->pixels, .width = s->width, .height = s->height, .pitch = s->width},
            0);
        want = want ? want : got;
        assert_int_equal(got, want);
        stage_destroy(s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dither_keeps_the_fractions_of_a_level),
        cmocka_unit_test(the_curve_spares_midtones_keeps_hue_and_pales_highlights),
        cmocka_unit_test(the_background_and_other_views_are_left_alone),
        cmocka_unit_test(bloom_is_wide_steady_and_the_same_at_any_size),
        cmocka_unit_test(samples_weigh_an_edge_by_its_coverage_as_light),
        cmocka_unit_test(samples_sharpen_textures),
        cmocka_unit_test(the_bits_are_equal_on_every_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
