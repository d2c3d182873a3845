/* The ritual must be safe to watch. A flash is a rise and a fall of the picture's mean luminance by
 * a tenth of white, as in WCAG 2, which allows three in a second. It is held to less. */
#include "tests/support/check.h"

#include "app/studio.h"

enum { WIDTH = 40, HEIGHT = 30, FPS = 30 };

static double mean_luminance(const uint32_t *pixels)
{
    static const double weights[3] = {0.2126, 0.7152, 0.0722};
    double sum = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        for (int c = 0; c < 3; c++)
            sum += weights[c] * pow((pixels[i] >> (16 - 8 * c) & 255) / 255.0, 2.2);
    return sum / (WIDTH * HEIGHT);
}

/* Lists the frames at which the light has turned, and has come `least` from its last extreme. */
static int find_swings(const double *light, int frames, double least, int *swings)
{
    double lowest = light[0], highest = light[0];
    int count = 0, way = 0;
    for (int i = 1; i < frames; i++) {
        lowest = fmin(lowest, light[i]), highest = fmax(highest, light[i]);
        bool rises = way <= 0 && light[i] - lowest >= least;
        if (rises || (way >= 0 && highest - light[i] >= least)) {
            swings[count++] = i;
            way = rises ? 1 : -1;
            lowest = highest = light[i];
        }
    }
    return count;
}

static void a_strobe_is_counted_and_a_shimmer_is_not(void **state)
{
    (void)state;
    const double light[] = {0.2, 0.25, 0.2, 0.35, 0.5, 0.45, 0.3, 0.2, 0.6, 0.55, 0.6};
    int swings[COUNT_OF(light)];
    assert_int_equal(find_swings(light, COUNT_OF(light), 0.1, swings), 3);
    assert_true(swings[0] == 3 && swings[1] == 6 && swings[2] == 8);
}

static void the_ritual_flashes_once_and_never_flickers(void **state)
{
    (void)state;
    enum { FIRST = 9 * FPS, FRAMES = 16 * FPS };
    request r = {.file = "ritual", .settings = {.fps = FPS, .threads = 1}};
    studio s;
    assert_true(studio_open(&s, &r, false, NULL));
    double light[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        uint32_t pixels[WIDTH * HEIGHT] = {0};
        assert_true(studio_draw_frame(
            &s, FIRST + i,
            &(fx_target){.pixels = pixels, .width = WIDTH, .height = HEIGHT, .pitch = WIDTH},
            NULL));
        light[i] = mean_luminance(pixels);
    }
    studio_close(&s);
    int swings[FRAMES];
    int count = find_swings(light, FRAMES, 0.1, swings);
    assert_true(count >= 2);
    assert_close((double)(FIRST + swings[0]) / FPS, 13, 0.1);
    for (int i = 2; i < count; i++)
        assert_true(swings[i] - swings[i - 1] > 3 * FPS);
    count = find_swings(light, FRAMES, 0.025, swings);
    for (int i = 2; i < count; i++)
        assert_true(swings[i] - swings[i - 2] > FPS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_strobe_is_counted_and_a_shimmer_is_not),
        cmocka_unit_test(the_ritual_flashes_once_and_never_flickers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
