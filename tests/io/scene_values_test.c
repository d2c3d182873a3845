/* Values as they are written, and what they come to over time. */
#include "tests/support/check.h"

#include "io/script/keys.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

static int make_arena(void **state)
{
    *state = calloc(1, sizeof(fx_arena));
    return *state == NULL;
}

static int free_arena(void **state)
{
    fx_arena_free(*state);
    free(*state);
    return 0;
}

static fx_keyed parse(void **state, fx_key_type type, const char *text)
{
    fx_keyed keyed = {0};
    fx_error err;
    if (!fx_parse_value(&(fx_key){"key", 0, type, "", FX_ANY, ""}, text, &keyed, *state, &err))
        fail_msg("%s: %s", text, err.message);
    return keyed;
}

static double at(const fx_keyed *keyed, double time)
{
    return fx_keyed_number(keyed, (fx_instant){.time = time});
}

static void keys_give_these_values(void **state)
{
    static const struct {
        const char *text;
        double time, want;
    } cases[] = {
        {"0 at 1, 5 at 3, 2 at 4", -7, 0},
        {"0 at 1, 5 at 3, 2 at 4", 1.5, 1.25},
        {"0 at 1, 5 at 3, 2 at 4", 3.5, 3.5},
        {"0 AT 1 5 At 3 2 at 4", 99, 2},
        {"0 at 0, 8 at 4 ease-in", 1, 8 * 0.25 * 0.25},
        {"0 at 0, 8 at 4 ease-out", 1, 8 * (1 - 0.75 * 0.75)},
        {"0 at 0, 8 at 4 ease", 1, 8 * (3 * 0.0625 - 2 * 0.015625)},
        {"0 at 0, 8 at 4 step", 3.999, 0},
        {"0 at 0, 8 at 4 step", 4, 8},
        {"0 at 0, 1 at 2, 7 at 2, 9 at 4", 1, 0.5},
        {"0 at 0, 1 at 2, 7 at 2, 9 at 4", 2, 7},
        {"0 at 1, 4 at 3, loop", 7.5, 1},
        {"0 at 1, 4 at 3, loop", -0.5, 1},
        {"0 at 1, 4 at 3, pingpong", 3.5, 3},
        {"0 at 1, 4 at 3, pingpong", 5.5, 1},
        {"0 at 0, 1 at 1, 4 at 2, 9 at 3, spline", 1.5, 2.25}, /* exact on a parabola */
        {"0 at 0, 5 at 1, 5 at 2, 9 at 3, spline", 1.5, 5},    /* a pause is still */
        {"3, spin -2", 4, -5},
        {"1, sway 2 every 8", 1, 1 + 1.4142135623730951},
        {"sway 2 every 8 phase 0.25, spin 1", 8, 10},
        {"+.5e1", 0, 5},
        {"5., spin 1e9", 2, 1e9},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fx_keyed keyed = parse(state, FX_KEY_KEYED_NUMBER, cases[i].text);
        if (!(fabs(at(&keyed, cases[i].time) - cases[i].want) < 1e-12))
            fail_msg("%s is %g at %g", cases[i].text, at(&keyed, cases[i].time), cases[i].time);
    }
}

static void a_spline_meets_its_keys_and_never_jerks(void **state)
{
    for (uint64_t seed = 0, round = 0; round < 100; round++) {
        char text[400] = "";
        double times[6], values[6], time = 0, h = 1e-7;
        for (int i = 0; i < 6; i++) {
            times[i] = time += 1 + seeded_below(&seed, 5);
            values[i] = i == 5 ? values[0] : seeded_below(&seed, 20);
            snprintf(
                text + strlen(text), 60, "%d at %d %s, %s", (int)values[i], (int)time,
                (const char *[]){"", "", "ease", "ease-in", "ease-out"}[seeded_below(&seed, 5)],
                i == 5 ? "loop" : "");
        }
        fx_keyed keyed = parse(state, FX_KEY_KEYED_SPLINE, text);
        for (int i = 0; i < 6; i++) {
            assert_close(at(&keyed, times[i]), values[i], 1e-12);
            assert_close((at(&keyed, times[i] + h) - values[i]) / h,
                         (values[i] - at(&keyed, times[i] - h)) / h, 1e-3);
        }
    }
}

static void flicker_is_bounded_smooth_and_seeded(void **state)
{
    fx_keyed a = parse(state, FX_KEY_KEYED_NUMBER, "10, flicker 2 every 0.1");
    fx_keyed twin = parse(state, FX_KEY_KEYED_NUMBER, "flicker 1 every 0.1");
    fx_keyed other = parse(state, FX_KEY_KEYED_NUMBER, "flicker 1 every 0.1 seed 1");
    double low = 10, high = 10, likeness = 0;
    for (int i = -5000; i < 5000; i++) {
        double time = i * 0.013, value = at(&a, time);
        low = fmin(low, value);
        high = fmax(high, value);
        assert_close(at(&a, time + 1e-4), value, 1.5 * 4 / 0.1 * 1e-4); /* the steepest ease */
        assert_close(value, 10 + 2 * at(&twin, time), 1e-12);
        likeness += at(&twin, time) * at(&other, time) / 10000;
    }
    assert_true(low >= 8 && low < 8.1 && high > 11.9 && high <= 12);
    assert_close(likeness, 0, 0.03);
}

static void colours_and_switches_are_read(void **state)
{
    fx_keyed color = parse(state, FX_KEY_KEYED_COLOR, "#FF3300*2 at 0, 0.5 at 1, ffffff at 2");
    float got[3];
    fx_keyed_color(&color, (fx_instant){.time = 0.5}, got);
    assert_close(got[0], (2 + 0.5) / 2, 1e-6);
    assert_close(got[1], (2 * 0.2 * 0.2 + 0.5) / 2, 1e-6);
    assert_close(got[2], 0.25, 1e-6);
    assert_close(at(&color, 2), 1, 0);
    fx_keyed shown = parse(state, FX_KEY_KEYED_SWITCH, "Off at 0, yes at 4");
    assert_false(fx_keyed_switch(&shown, (fx_instant){.time = 3.9}));
    assert_true(fx_keyed_switch(&shown, (fx_instant){.time = 4}));
}

static void numbers_are_exact_in_any_locale(void **state)
{
    const char *const commas[] = {"de_DE.UTF-8", "fr_FR.UTF-8", "German"};
    for (uint64_t seed = 0, round = 0; round < 500; round++) {
        char text[40];
        double want = seeded_real(&seed, -1, 1) * pow(10, seeded_below(&seed, 20) - 11);
        snprintf(text, sizeof text, "%.17g", want);
        if (round < 3)
            setlocale(LC_NUMERIC, commas[round]); /* where the system has it */
        double got = parse(state, FX_KEY_KEYED_NUMBER, text).value[0];
        setlocale(LC_NUMERIC, "C");
        assert_close(got, want, 0);
    }
}

static void wrong_values_say_why(void **state)
{
    static const struct {
        fx_key_type type;
        const char *text, *message;
    } cases[] = {
        {FX_KEY_NUMBER, "1,5", "'1,5' looks like a decimal comma"},
        {FX_KEY_VECTOR, "1 2,5", "'2,5' looks like a decimal comma"},
        {FX_KEY_KEYED_NUMBER, "0 at 0,5", "'0,5' looks like a decimal comma"},
        {FX_KEY_PAIRS, "0,5 1,5", "'0,5' looks like a decimal comma"},
        {FX_KEY_NUMBER, "", "the value is missing"},
        {FX_KEY_NUMBER, "2m", "expected a number, not '2m'"},
        {FX_KEY_NUMBER, "nan", "expected a number"},
        {FX_KEY_NUMBER, "0x10", "expected a number"},
        {FX_KEY_NUMBER, "1.2.3", "expected a number"},
        {FX_KEY_NUMBER, "1e999999999999999999999", "out of range"},
        {FX_KEY_NUMBER, "1 at 0, 2 at 1", "cannot change over time"},
        {FX_KEY_INTEGER, "2.5", "expected a whole number, not '2.5'"},
        {FX_KEY_VECTOR, "1 2", "expected 3 numbers"},
        {FX_KEY_KEYED_VECTOR, "1 2 3 4", "'4' is one number too many"},
        {FX_KEY_COLOR, "#12345", "expected a colour"},
        {FX_KEY_SWITCH, "maybe", "expected on or off"},
        {FX_KEY_POINTS, "0 0 0, 1 1, 2 2 2 2", "point 2 does not have 3 numbers"},
        {FX_KEY_POINTS, "0 0 0, 1 1 1, 2", "point 3 does not have 3 numbers"},
        {FX_KEY_KEYED_NUMBER, "0 at 2, 1 at 1", "the key at 1 is earlier"},
        {FX_KEY_KEYED_NUMBER, "0 at 0, 1", "expected 'at' and a time"},
        {FX_KEY_KEYED_NUMBER, "0 at 0, 1 at 1, lopo", "did you mean 'loop'?"},
        {FX_KEY_KEYED_NUMBER, "0 at 0, 1 at 1 easein", "did you mean 'ease-in'?"},
        {FX_KEY_KEYED_NUMBER, "swya 1 every 2", "did you mean 'sway'?"},
        {FX_KEY_KEYED_NUMBER, "1, sway 2", "expected 'every'"},
        {FX_KEY_KEYED_NUMBER, "sway 2 every 0", "must be above 0"},
        {FX_KEY_KEYED_NUMBER, "1, loop", "there are no keys"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fx_keyed room = {0};
        fx_error err = {0};
        fx_key key = {"key", 0, cases[i].type, "", FX_ANY, ""};
        if (fx_parse_value(&key, cases[i].text, &room, *state, &err) ||
            !strstr(err.message, cases[i].message))
            fail_msg("'%s' gave: %s", cases[i].text, err.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_give_these_values),
        cmocka_unit_test(a_spline_meets_its_keys_and_never_jerks),
        cmocka_unit_test(flicker_is_bounded_smooth_and_seeded),
        cmocka_unit_test(colours_and_switches_are_read),
        cmocka_unit_test(numbers_are_exact_in_any_locale),
        cmocka_unit_test(wrong_values_say_why),
    };
    return cmocka_run_group_tests(tests, make_arena, free_arena);
}
