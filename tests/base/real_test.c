#include "base/real.h"
#include "tests/support/check.h"

enum { ROUNDS = 20000 };

/* The bound that real.h states. */
#define assert_as_libm(got, want) assert_close(got, want, 1e-14 * fmax(fabs(want), 1))

static void sine_and_cosine_match_libm(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++) {
        double x = i <= 32 ? (i - 16) * FX_PI / 4 : seeded_real(&seed, -20, 20);
        assert_as_libm(fx_sin(x), sin(x));
        assert_as_libm(fx_cos(x), cos(x));
        double half_fov = seeded_real(&seed, 0, 1.4);
        assert_as_libm(fx_tan(half_fov), tan(half_fov));
    }
}

/* Waves and clips run for hours. The error may grow only as the angle's own rounding does. */
static void a_large_angle_is_as_good_as_its_last_bits(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        double x = seeded_real(&seed, 20, 1e7);
        assert_close(fx_sin(x), sin(x), 2 * DBL_EPSILON * x);
        assert_close(fx_cos(x), cos(x), 2 * DBL_EPSILON * x);
    }
}

static void the_arctangent_matches_libm_in_every_quadrant(void **state)
{
    (void)state;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
            assert_as_libm(fx_atan2(y, x), atan2(y, x));
    uint64_t seed = 3;
    for (int i = 0; i < ROUNDS; i++) {
        double y = seeded_real(&seed, -1, 1), x = seeded_real(&seed, -1, 1);
        y = ldexp(y, seeded_below(&seed, 40) - 20);
        assert_as_libm(fx_atan2(y, x), atan2(y, x));
    }
}

static void powers_and_logarithms_match_libm(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < ROUNDS; i++) {
        double x = seeded_real(&seed, -900, 900) / (i % 2 ? 1 : 300), power = exp2(x);
        assert_close(fx_exp2(x) / power, 1, 1e-14);
        assert_as_libm(fx_log2(power), log2(power));
        double color = seeded_real(&seed, 0, 1);
        assert_as_libm(fx_pow(color, 2.2), pow(color, 2.2));
    }
    assert_true(fx_pow(0, 2.2) == 0 && fx_pow(1, 2.2) == 1);
    assert_true(fx_exp2(10) == 1024 && fx_log2(0.125) == -3);
    assert_true(isfinite(fx_exp2(1e300)) && fx_exp2(-1e300) < 1e-300);
}

static void rounding_stays_within_its_range(void **state)
{
    (void)state;
    assert_int_equal(fx_round_within(3e9, INT32_MIN, INT32_MAX), INT32_MAX);
    assert_int_equal(fx_round_within(-INFINITY, INT32_MIN, INT32_MAX), INT32_MIN);
    assert_int_equal(fx_round_within(NAN, -5, 5), -5);
    for (int quarters = -500; quarters <= 500; quarters++) {
        double x = quarters / 4.0;
        assert_int_equal(fx_round_within(x, -100, 99), lround(fmin(fmax(x, -100), 99)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_match_libm),
        cmocka_unit_test(a_large_angle_is_as_good_as_its_last_bits),
        cmocka_unit_test(the_arctangent_matches_libm_in_every_quadrant),
        cmocka_unit_test(powers_and_logarithms_match_libm),
        cmocka_unit_test(rounding_stays_within_its_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
