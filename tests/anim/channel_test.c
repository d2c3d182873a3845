#include "tests/support/check.h"

#include "anim/channel.h"

static void value_at(const fx_channel *channel, double time, float *out)
{
    fx_key_span span = fx_find_key(channel->times, channel->key_count, time);
    fx_channel_value(channel, &span, out);
}

static void the_key_found_is_the_last_that_has_begun(void **state)
{
    (void)state;
    for (uint64_t seed = 0, random = 1; seed < 300; seed++) {
        float times[40];
        int count = 1 + seeded_below(&random, 40), want = 0;
        for (int i = 0; i < count; i++) /* some are equal, which is a jump */
            times[i] = (i ? times[i - 1] : 0.5f) + 0.25f * (float)seeded_below(&random, 3);
        double time = 0.125 * seeded_below(&random, 120);
        for (int i = 0; i < count; i++)
            want = times[i] <= time ? i : want;
        fx_key_span span = fx_find_key(times, count, time);
        assert_int_equal(span.key, want);
        double within = fmin(fmax(time, times[0]), times[count - 1]);
        assert_close(times[want] + span.fraction * span.seconds, within, 1e-9);
    }
}

static void a_step_happens_at_the_time_that_was_typed(void **state)
{
    (void)state;
    fx_channel channel = {.path = FX_WEIGHTS,
                          .interpolation = FX_STEP,
                          .key_count = 3,
                          .width = 1,
                          .times = (float[]){0, 0.1f, 1},
                          .values = (float[]){5, 6, 7}};
    const double cases[][2] = {{-1, 5}, {0.0999, 5}, {0.1, 6}, {0.999, 6}, {1, 7}, {9, 7}};
    for (int i = 0; i < 6; i++) {
        float got;
        value_at(&channel, cases[i][0], &got);
        assert_close(got, cases[i][1], 0);
    }
}

static void rotations_turn_evenly_and_the_short_way(void **state)
{
    (void)state;
    uint64_t random = 2;
    for (int round = 0; round < 500; round++) {
        double axis[3] = {seeded_real(&random, -1, 1), seeded_real(&random, -1, 1), 0.3};
        fx_normalize(axis);
        double start = seeded_real(&random, -3, 3), t = seeded_real(&random, 0, 1);
        double turn = round == 0 ? 0 : seeded_real(&random, -3.14, 3.14);
        float keys[8], got[4];
        for (int i = 0; i < 8; i++) {
            double half = (start + (i < 4 ? 0 : turn)) / 2, sign = i >= 4 && round % 2 ? -1 : 1;
            keys[i] = (float)(sign * (i % 4 < 3 ? axis[i % 4] * sin(half) : cos(half)));
        }
        fx_channel channel = {.path = FX_ROTATION,
                              .key_count = 2,
                              .width = 4,
                              .times = (float[]){1, 3},
                              .values = keys};
        value_at(&channel, 1 + 2 * t, got);
        double half = (start + t * turn) / 2;
        for (int i = 0; i < 4; i++)
            assert_close(got[i], i < 3 ? axis[i] * sin(half) : cos(half), 1e-6);
    }
}

static void cubic_keys_reproduce_a_cubic(void **state)
{
    (void)state;
    const float times[3] = {0, 0.5f, 2};
    float keys[9], got;
    for (int i = 0; i < 3; i++) { /* of t^3 - 2 t + 1 */
        keys[3 * i] = keys[3 * i + 2] = 3 * times[i] * times[i] - 2;
        keys[3 * i + 1] = times[i] * times[i] * times[i] - 2 * times[i] + 1;
    }
    keys[0] = keys[8] = 99; /* never used */
    fx_channel channel = {.path = FX_WEIGHTS,
                          .interpolation = FX_CUBIC,
                          .key_count = 3,
                          .width = 1,
                          .times = times,
                          .values = keys};
    for (int i = -3; i < 25; i++) {
        double t = fmin(fmax(i / 10.0, 0), 2);
        value_at(&channel, i / 10.0, &got);
        assert_close(got, t * t * t - 2 * t + 1, 1e-6);
    }
}

static void clips_loop_in_both_directions(void **state)
{
    (void)state;
    assert_close(fx_loop_time(7.5, 2), 1.5, 0);
    assert_close(fx_loop_time(-0.5, 2), 1.5, 0);
    assert_close(fx_loop_time(2, 2), 0, 0);
    assert_close(fx_loop_time(3, 0), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_key_found_is_the_last_that_has_begun),
        cmocka_unit_test(a_step_happens_at_the_time_that_was_typed),
        cmocka_unit_test(rotations_turn_evenly_and_the_short_way),
        cmocka_unit_test(cubic_keys_reproduce_a_cubic),
        cmocka_unit_test(clips_loop_in_both_directions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
