#include "base/affine.h"
#include "tests/support/check.h"

enum { ROUNDS = 500 };

static void random_vector(uint64_t *seed, double out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = seeded_real(seed, -5, 5);
}

static fx_affine random_affine(uint64_t *seed)
{
    fx_affine a;
    for (int i = 0; i < 12; i++)
        a.m[i / 4][i % 4] = seeded_real(seed, -2, 2);
    return a;
}

static void assert_same_point(const double got[3], const double want[3], double tolerance)
{
    for (int i = 0; i < 3; i++)
        assert_close(got[i], want[i], tolerance);
}

static void a_placement_scales_then_turns_as_rodrigues_says_then_moves(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        double axis[3], move[3], point[3], angle = seeded_real(&seed, -4, 4);
        random_vector(&seed, axis);
        random_vector(&seed, move);
        random_vector(&seed, point);
        fx_normalize(axis);
        float rotation[4] = {[3] = (float)cos(angle / 2)}, scale[3];
        double scaled[3], want[3];
        for (int i = 0; i < 3; i++) {
            rotation[i] = (float)(axis[i] * sin(angle / 2));
            scale[i] = (float)seeded_real(&seed, -2, 2);
            scaled[i] = point[i] * scale[i];
        }
        for (int i = 0; i < 3; i++) {
            int j = (i + 1) % 3, k = (i + 2) % 3;
            want[i] = move[i] + scaled[i] * cos(angle) +
                      (axis[j] * scaled[k] - axis[k] * scaled[j]) * sin(angle) +
                      axis[i] * fx_dot(axis, scaled) * (1 - cos(angle));
        }
        fx_affine a = fx_affine_from_trs(move, rotation, scale);
        fx_affine_point(&a, point, point);
        assert_same_point(point, want, 1e-5);
        assert_close(fx_affine_determinant(&a), (double)scale[0] * scale[1] * scale[2], 1e-12);
    }
}

static void a_product_applies_the_inner_first_and_an_inverse_undoes_it(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        fx_affine outer = random_affine(&seed), inner = random_affine(&seed);
        fx_affine product = fx_affine_mul(&outer, &inner);
        double point[3], in_turn[3], at_once[3];
        random_vector(&seed, point);
        fx_affine_point(&inner, point, in_turn);
        fx_affine_point(&outer, in_turn, in_turn);
        fx_affine_point(&product, point, at_once);
        assert_same_point(at_once, in_turn, 1e-12);
        assert_true(fx_affine_invert(&product, &product));
        fx_affine_point(&product, at_once, at_once);
        assert_same_point(at_once, point, 1e-7);
    }
}

static void cofactors_carry_normals_even_without_an_inverse(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        fx_affine a = random_affine(&seed), inverse;
        bool is_flat = round % 2;
        for (int c = 0; c < 3 && is_flat; c++)
            a.m[1][c] = 0;
        assert_int_equal(fx_affine_invert(&a, &inverse), !is_flat);
        double u[3], v[3], normal[3], want[3];
        random_vector(&seed, u);
        random_vector(&seed, v);
        fx_cross(u, v, normal);
        fx_affine cofactors = fx_affine_cofactors(&a);
        fx_affine_vector(&cofactors, normal, normal);
        fx_affine_vector(&a, u, u);
        fx_affine_vector(&a, v, v);
        fx_cross(u, v, want);
        assert_same_point(normal, want, 1e-11);
    }
}

static void normalizing_gives_the_length_and_leaves_zero_alone(void **state)
{
    (void)state;
    double v[3] = {2, -3, 6}, zero[3] = {0};
    assert_close(fx_normalize(v), 7, 0);
    assert_same_point(v, (double[]){2 / 7.0, -3 / 7.0, 6 / 7.0}, 1e-16);
    assert_close(fx_normalize(zero), 0, 0);
    assert_same_point(zero, (double[]){0, 0, 0}, 0);
}

static void a_transformed_box_just_holds_its_corners(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        fx_affine a = random_affine(&seed);
        fx_box box = FX_EMPTY_BOX, want = FX_EMPTY_BOX, nothing = fx_box_transformed(&box, &a);
        assert_true(fx_box_is_empty(&nothing));
        double ends[2][3];
        for (int i = 0; i < 2; i++) {
            random_vector(&seed, ends[i]);
            fx_box_add_point(&box, ends[i]);
        }
        fx_box_add_box(&box, &nothing);
        for (int i = 0; i < 8; i++) {
            double corner[3] = {ends[i & 1][0], ends[i >> 1 & 1][1], ends[i >> 2][2]};
            fx_affine_point(&a, corner, corner);
            for (int c = 0; c < 3; c++) {
                want.min[c] = fmin(want.min[c], corner[c]);
                want.max[c] = fmax(want.max[c], corner[c]);
            }
        }
        fx_box got = fx_box_transformed(&box, &a);
        assert_same_point(got.min, want.min, 1e-12);
        assert_same_point(got.max, want.max, 1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_placement_scales_then_turns_as_rodrigues_says_then_moves),
        cmocka_unit_test(a_product_applies_the_inner_first_and_an_inverse_undoes_it),
        cmocka_unit_test(cofactors_carry_normals_even_without_an_inverse),
        cmocka_unit_test(normalizing_gives_the_length_and_leaves_zero_alone),
        cmocka_unit_test(a_transformed_box_just_holds_its_corners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
