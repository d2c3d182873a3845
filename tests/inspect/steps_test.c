#include "tests/inspect/sitting.h"

#include <limits.h>

#include "app/builtin.h"

enum { WIDTH = 150, HEIGHT = 100, EMPTY = 0x12151c };

static const fx_steps *step_to(sitting *s, int step)
{
    s->shot.step = step;
    draw(s);
    const fx_steps *steps = fx_renderer_steps(s->renderer);
    assert_non_null(steps);
    return steps;
}

static fx_step_run find_run(sitting *s, fx_phase phase, const char *subject)
{
    const fx_steps *steps = step_to(s, 1);
    for (int i = 0; i < steps->run_count; i++)
        if (steps->runs[i].phase == phase && strcmp(steps->runs[i].subject, subject) == 0)
            return steps->runs[i];
    fail_msg("no step works on %s", subject);
    return steps->runs[0];
}

static void the_last_step_is_the_ordinary_frame_in_every_built_in_scene(void **state)
{
    (void)state;
    uint64_t seed = 1;
    builtin_scene scene;
    for (int i = 0; builtin_scene_at(i, &scene); i++) {
        sitting *s = sit(scene.path, WIDTH, HEIGHT);
        s->shot.time = seeded_below(&seed, 30);
        s->shot.look.samples = 1 + i % 2;
        const uint64_t plain = draw(s);
        assert_null(fx_renderer_steps(s->renderer));
        const fx_steps *steps = step_to(s, INT_MAX);
        const int count = steps->count, run_count = steps->run_count;
        assert_int_equal(steps->shown, count);
        assert_true(fx_checksum(&s->picture, 0) == plain);
        for (int n = 0; n < 6; n++) {
            const fx_step_run *run = &steps->runs[seeded_below(&seed, run_count)];
            const int step = run->first + seeded_below(&seed, run->count);
            steps = step_to(s, step);
            assert_int_equal(steps->count, count);
            assert_int_equal(steps->shown, step);
        }
        rise(s);
    }
}

static void depth_fills_in_triangle_by_triangle_and_then_draws_are_shaded(void **state)
{
    (void)state;
    sitting *s = sit(PLAIN_SCENE FRONT_CAMERA
                     "[material film]\nalpha = 0.5\ncolor = 0\nunlit = on\n"
                     "[plane near]\nposition = -1.5 0 0\nmaterial = red\n" UPRIGHT
                     "[plane far]\nposition = 1.5 0 -1\nsize = 2\nmaterial = green\n" UPRIGHT
                     "[plane away]\nposition = 0 0 -2\nrotation = -90 0 0\nmaterial = red\n"
                     "[plane glass]\nposition = -1 0 1\nsize = 2\nmaterial = film\n" UPRIGHT,
                     WIDTH, HEIGHT);
    assert_int_equal(step_to(s, 1)->count, 3 * 2 + 3 + 2 + 1);
    assert_int_equal(fx_renderer_steps(s->renderer)->tiles, 1);
    assert_true((pixel_at(s, 42, 42) == EMPTY) != (pixel_at(s, 42, 58) == EMPTY));
    step_to(s, 2);
    assert_true(pixel_at(s, 42, 42) != EMPTY && pixel_at(s, 42, 58) != EMPTY);
    assert_int_equal(pixel_at(s, 100, 50), EMPTY);
    assert_int_equal(step_to(s, 6)->tiles, 0);
    assert_true(green_at(s, 42, 50) > green_at(s, 100, 50) && pixel_at(s, 100, 50) != EMPTY);
    assert_int_equal(count_pixels(s, RED) + count_pixels(s, GREEN), 0);
    step_to(s, find_run(s, FX_PHASE_SHADING, "near").first);
    assert_true(pixel_at(s, 42, 50) == RED && count_pixels(s, GREEN) == 0);
    step_to(s, find_run(s, FX_PHASE_SHADING, "far").first);
    const int red = count_pixels(s, RED);
    assert_int_equal(pixel_at(s, 100, 50), GREEN);
    step_to(s, find_run(s, FX_PHASE_BLENDING, "glass").first);
    assert_in_range(count_pixels(s, RED), red / 8, red * 7 / 8);
    rise(s);
}

/* A count shows as pink above 0, and as blue below. */
static int sign_of_count(const sitting *s, int x, int y)
{
    const uint32_t rgb = pixel_at(s, x, y);
    const int red = (int)(rgb >> 16), green = green_at(s, x, y), blue = (int)(rgb & 255);
    return red > green + 30 && blue > green ? 1 : blue > red + 30 ? -1 : 0;
}

static void a_stencil_count_leaves_zero_and_comes_back(void **state)
{
    (void)state;
    sitting *s =
        sit(PLAIN_SCENE
            "[camera]\nposition = 0 4 7\n[light sun]\ntype = sun\ndirection = 0.02 -1 0.01\n"
            "[plane floor]\nsize = 30 30\nshadow = off\n[box crate]\nsize = 2 0.2 2\nposition = 0 "
            "3 0\n",
            WIDTH, HEIGHT);
    const fx_step_run run = find_run(s, FX_PHASE_STENCIL, "crate");
    assert_true(run.count >= 4);
    int most_counted = 0;
    for (int i = 0; i < run.count; i++) {
        step_to(s, run.first + i);
        int counted = 0;
        for (int x = 55; x < 95; x++)
            counted += sign_of_count(s, x, 30) != 0;
        most_counted = counted > most_counted ? counted : most_counted;
    }
    assert_true(most_counted > 10);
    assert_int_equal(sign_of_count(s, 75, 30), 0);
    assert_int_equal(sign_of_count(s, 75, 51), 1);
    rise(s);
}

static void a_child_view_has_steps_of_its_own(void **state)
{
    (void)state;
    sitting *s =
        sit(PLAIN_SCENE FRONT_CAMERA
            "[portal door]\nexit = beyond\nposition = 0 -1 0\n[group beyond]\nposition = 50 -1 0\n"
            "[box inside]\nposition = 50 -0.5 3\nmaterial = green\n"
            "[box outside]\nposition = 2 0 0\nmaterial = red\n",
            WIDTH, HEIGHT);
    const fx_step_run run = find_run(s, FX_PHASE_SHADING, "inside");
    assert_string_not_equal(run.view, "camera");
    step_to(s, run.first - 1);
    assert_true(count_pixels(s, RED) > 100 && count_pixels(s, GREEN) == 0);
    step_to(s, run.first);
    assert_int_equal(pixel_at(s, 75, 50), GREEN);
    rise(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_step_is_the_ordinary_frame_in_every_built_in_scene),
        cmocka_unit_test(depth_fills_in_triangle_by_triangle_and_then_draws_are_shaded),
        cmocka_unit_test(a_stencil_count_leaves_zero_and_comes_back),
        cmocka_unit_test(a_child_view_has_steps_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
