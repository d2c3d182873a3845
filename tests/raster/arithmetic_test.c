/* The pipeline's approximations against their formulas. One instruction set stands for all, since
 * tests/asm shows that their operations agree. */
#define FX_ISA scalar

#include "base/sort.h"
#include "raster/kernels/encode.h"
#include "tests/support/check.h"

static void encoding_is_within_a_level_of_the_root(void **state)
{
    (void)state;
    int highest = 0;
    for (int x = 0; x < 65536; x++) {
        int encoded = v16_encode((v16)x);
        double want = sqrt(x / 65535.0) * FX_WHITE;
        assert_close(encoded, want, (want < 4 * 16 ? 1.1 : 0.6) * 16);
        assert_true(encoded >= highest - 1);
        highest = fx_max(highest, encoded);
    }
    assert_int_equal(v16_encode(0), 0);
    assert_int_equal(v16_encode(65520), FX_WHITE); /* what the widest range saturates to */
    for (int x = 0; x < 15 * 4096; x++)
        assert_close((FX_WHITE + v16_encode_excess((v16)x)) / (sqrt(1 + x / 4096.0) * FX_WHITE), 1,
                     0.02);
}

static void the_inverse_root_is_within_a_thousandth(void **state)
{
    (void)state;
    for (int x = 8192; x < 32768; x++)
        assert_close(v16_inverse_root((v16)x) / 32768.0 * sqrt(8 * x / 32768.0), 1, 0.001);
}

static void the_reciprocal_is_within_4_in_10000(void **state)
{
    (void)state;
    for (uint32_t step = 0; step < 100000; step++) {
        uint32_t x = 0x80000000u + step * 21474;
        assert_close(v32_reciprocal_q14(x) / 16384.0 * ldexp(x, -32), 1, 4e-4);
    }
}

static void vectors_of_any_length_are_normalised(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 20000; i++) {
        double reach = 18900 >> i % 9, own[3], squared = 0;
        v16 v[3];
        for (int k = 0; k < 3; k++) {
            own[k] = (int)seeded_real(&seed, -reach, reach);
            v[k] = v16_splat((int)own[k]);
            squared += own[k] * own[k];
        }
        v16_normalize(v);
        for (int k = 0; k < 3; k++)
            assert_close((int16_t)v[k], own[k] * 32768 / sqrt(2 * squared), 25);
    }
}

static void a_product_with_gain_keeps_its_low_bits(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (uint32_t i = 0; i < 20000; i++) {
        v16 a = (v16)(seeded_below(&seed, 65536) >> i % 13), b = (v16)seeded_below(&seed, 65536),
            gain = (v16)(1 << i % 15);
        assert_close(v16_mulhi_gain(a, b, gain), fmin((double)a * b * gain / 65536, 65535), 1);
    }
}

static void logarithms_and_lengths_hold_their_bounds(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (uint32_t i = 0; i < 50000; i++) {
        uint64_t x = (uint64_t)ldexp(seeded_real(&seed, 1, 2), (int)(i % 62));
        double root = sqrt((double)x), real = (double)(x >> 2);
        assert_close(fx_log2_q8(x) / 256.0, log2((double)x), 0.015);
        assert_close(fx_root_above(x), root * 1.000015 + 0.5, root * 1.5e-5 + 0.501);
        int64_t part = (int64_t)(x >> 2);
        assert_close((double)fx_length_above(part, -part, part), real * sqrt(3) * 1.000015 + 0.5,
                     real * 2.6e-5 + 0.501);
    }
}

static void sorting_keys_is_stable(void **state)
{
    (void)state;
    enum { COUNT = 1000 };
    uint64_t keys[2][COUNT];
    uint64_t seed = 4;
    for (uint64_t i = 0; i < COUNT; i++)
        keys[0][i] =
            (uint64_t)seeded_below(&seed, 9) << 60 | (uint64_t)seeded_below(&seed, 5) << 23 | i;
    const uint64_t *sorted = fx_sort_keys(keys[0], keys[1], COUNT, 2);
    for (int i = 1; i < COUNT; i++)
        assert_true(sorted[i - 1] < sorted[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encoding_is_within_a_level_of_the_root),
        cmocka_unit_test(the_inverse_root_is_within_a_thousandth),
        cmocka_unit_test(the_reciprocal_is_within_4_in_10000),
        cmocka_unit_test(vectors_of_any_length_are_normalised),
        cmocka_unit_test(a_product_with_gain_keeps_its_low_bits),
        cmocka_unit_test(logarithms_and_lengths_hold_their_bounds),
        cmocka_unit_test(sorting_keys_is_stable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
