/* Filtering, wrapping and the choice of mip level, against the oracle. */
#include "tests/support/oracle.h"

static void every_sampler_is_right_at_any_size(void **state)
{
    (void)state;
    const int sizes[][2] = {{16, 16}, {13, 7}, {1, 1}, {32, 4}, {1, 9}, {24, 40}};
    for (uint32_t seed = 0; seed < 54; seed++) {
        stage *s = stage_create(96, 72);
        stage_unlit(s, 1, 1, 1);
        const int *size = sizes[seed % 6];
        fx_map *map = stage_noise_map(s, FX_MAP_COLOR, size[0], size[1], seed);
        bool is_nearest = seed / 6 % 2;
        map->sampler = (fx_sampler){
            {(fx_wrap)(seed / 6 % 3), (fx_wrap)(seed / 18)}, is_nearest, is_nearest, FX_MIP_NONE};
        map->transform[0][2] = -1.2f, map->transform[1][2] = -0.7f, map->transform[0][1] = 0.2f;
        stage_place(stage_square(s, seed % 5 < 3 ? 1 : 14, 3), XYZ(2, 2, 2), -0.7, 0.2,
                    XYZ(0, 0, 0));
        oracle_error e = oracle_compare(s, 300);
        if (e.mean > 0.4 || e.worst > 3)
            fail_msg("seed %u: off by %.2f on average, and by %.1f at %d,%d", seed, e.mean, e.worst,
                     e.worst_x, e.worst_y);
        stage_destroy(s);
    }
}

/* White noise differs from one level to the next, so a wrong level shows. */
static fx_map *add_white_noise(stage *s, int width, int height)
{
    fx_map *map = stage_noise_map(s, FX_MAP_COLOR, width, height, 0);
    uint64_t seed = 7;
    for (int i = 0; i < width * height * 4; i++)
        s->model.images[map->image].rgba[i] = (uint8_t)seeded_below(&seed, 256);
    return map;
}

static void the_mip_level_is_within_half_a_step(void **state)
{
    (void)state;
    for (int variant = 0; variant < 8; variant++) {
        stage *s = stage_create(96, 72);
        stage_unlit(s, 1, 1, 1);
        add_white_noise(s, 64, variant & 4 ? 16 : 64)->sampler.mip =
            variant & 1 ? FX_MIP_NEAREST : FX_MIP_LINEAR;
        stage_place(stage_square(s, variant & 2 ? 24 : 1, 4), XYZ(2.5, 2.5, 2.5), -1.1, 0.3,
                    XYZ(0, 0, 0));
        assert_like_oracle(s, 0.5, 8);
        stage_destroy(s);
    }
}

static void an_odd_sized_texture_shrinks_to_its_mean(void **state)
{
    (void)state;
    stage *s = stage_create(16, 16);
    stage_unlit(s, 1, 1, 1);
    add_white_noise(s, 23, 11);
    const fx_image *image = s->model.images;
    stage_square(s, 1, 300);
    stage_draw(s);
    for (int c = 0; c < 3; c++) {
        double sum = 0;
        for (int i = 0; i < 23 * 11; i++)
            sum += image->rgba[4 * i + c];
        assert_close(stage_pixel(s, 8, 8) >> (16 - 8 * c) & 255, sum / (23 * 11), 1.5);
    }
    stage_destroy(s);
}

static void a_5_km_floor_with_1000_repeats_is_right_from_eye_height(void **state)
{
    (void)state;
    const double places[][2] = {{0, 0}, {2400.3, 2450.7}, {-1234.5, 777}};
    for (int i = 0; i < 6; i++) {
        stage *s = stage_create(i < 3 ? 320 : 1920, i < 3 ? 240 : 1080);
        stage_unlit(s, 1, 1, 1);
        add_white_noise(s, 32, 32);
        stage_place(stage_square(s, 1, 1000), XYZ(2500, 2500, 2500), -FX_PI / 2, 0, XYZ(0, 0, 0));
        const double *at = places[i % 3];
        s->camera = (fx_camera){.eye = {at[0], 1.7, at[1]},
                                .target = {at[0] - 1, 0.8, at[1] - 3},
                                .up = {0.1, 1, 0},
                                .fov_degrees = 60};
        assert_like_oracle(s, 0.4, 8);
        stage_destroy(s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sampler_is_right_at_any_size),
        cmocka_unit_test(the_mip_level_is_within_half_a_step),
        cmocka_unit_test(an_odd_sized_texture_shrinks_to_its_mean),
        cmocka_unit_test(a_5_km_floor_with_1000_repeats_is_right_from_eye_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
