/* The coarse stages against the oracle, which knows only the exact model. Tolerances are in 8-bit
 * levels: for the mean over the picture, and for its worst pixel. */
#include "tests/support/oracle.h"

#include "tests/support/seeded.h"

static stage *low_stage(void)
{
    stage *s = stage_create(320, 240);
    s->camera.eye[2] = 3;
    s->look.quality = FX_QUALITY_LOW;
    s->look.ambient[0] = 0.05f, s->look.ambient[1] = 0.06f, s->look.ambient[2] = 0.09f;
    return s;
}

static void add_three_lights(stage *s)
{
    stage_light(s, FX_LIGHT_DIRECTIONAL, XYZ(1, 2, 2), 0.8f);
    stage_light(s, FX_LIGHT_POINT, XYZ(-1.5, 0.5, 2), 4)->light.color[2] = 0.3f;
    fx_placed_light *spot = stage_light(s, FX_LIGHT_SPOT, XYZ(1, -1, 2.5), 6);
    spot->light.range = 4, spot->light.inner_angle = 0.15f, spot->light.color[0] = 0.5f;
}

static void add_slanted_square(stage *s, int cells, float repeats)
{
    stage_place(stage_square(s, cells, repeats), XYZ(2, 2, 2), -1, 0.3, XYZ(0, 0, -0.5));
}

static void judge(stage *s, double most_mean, double most_worst)
{
    assert_like_oracle(s, most_mean, most_worst);
    stage_destroy(s);
}

static void matte_light_is_close_on_triangles_of_any_size(void **state)
{
    (void)state;
    for (int cells = 1; cells <= 64; cells *= 4) {
        stage *s = low_stage();
        stage_material(s)->color[1] = 0.6f;
        add_slanted_square(s, cells, 1);
        add_three_lights(s);
        s->camera.ortho_height = cells == 4 ? 4 : 0;
        judge(s, 2, 13);
    }
    stage *s = low_stage();
    stage_material(s);
    stage_sphere(s, 24, 1);
    add_three_lights(s);
    judge(s, 2, 10);
}

/* A step is a change that neither the pair of pixels before it nor the pair after it shares. Being
 * held to white makes none. */
static int worst_step(const stage *s)
{
    int worst = 0;
    for (int i = 0; i < 2 * (s->width - 3) * (s->height - 3); i++) {
        const int is_down = i % 2, x = i / 2 % (s->width - 3), y = i / 2 / (s->width - 3);
        int green[4], is_judged = 1;
        for (int k = 0; k < 4; k++) {
            const uint32_t pixel = stage_pixel(s, x + k * !is_down, y + k * is_down);
            green[k] = pixel >> 8 & 255;
            is_judged &= pixel != STAGE_BACKGROUND && green[k] < 255;
        }
        const int change = abs(green[2] - green[1]);
        const int step = change - (int)fmax(abs(green[1] - green[0]), abs(green[3] - green[2]));
        worst = is_judged && step > worst ? step : worst;
    }
    return worst;
}

static void pools_of_light_on_a_vast_floor_have_no_steps(void **state)
{
    (void)state;
    for (uint64_t seed = 0, i = 0; i < 12; i++) {
        stage *s = low_stage();
        stage_material(s);
        stage_place(stage_square(s, 1, 1), XYZ(30, 30, 30), -acos(0), seeded_real(&seed, 0, 6),
                    XYZ(0, -seeded_real(&seed, 1, 3), 0));
        s->camera.up[0] = i % 2 ? seeded_real(&seed, -1, 1) : 0;
        for (int l = 0; l < 3; l++)
            stage_light(s, FX_LIGHT_POINT, XYZ(seeded_real(&seed, -4, 4), 0, -5 * l), 10)
                ->light.range = 7;
        stage_draw(s);
        assert_in_range(worst_step(s), 0, 3);
        stage_destroy(s);
    }
}

/* A texel of this noise differs from the next by up to 12 levels. */
static void textures_keep_their_place_in_perspective(void **state)
{
    (void)state;
    for (int variant = 0; variant < 6; variant++) {
        stage *s = low_stage();
        stage_unlit(s, 1, 1, 1);
        fx_map *map = stage_noise_map(s, FX_MAP_COLOR, variant < 3 ? 128 : 100, 128, 3);
        map->sampler.wrap[0] = map->sampler.wrap[1] = (fx_wrap)(variant % 3);
        map->transform[0][2] = map->transform[1][2] = -0.3f;
        add_slanted_square(s, variant < 3 ? 1 : 12, 1.6f);
        judge(s, 4, 20);
    }
}

static void bumps_face_the_light(void **state)
{
    (void)state;
    for (int variant = 0; variant < 4; variant++) {
        stage *s = low_stage();
        stage_material(s)->double_sided = true;
        stage_noise_map(s, FX_MAP_NORMAL, 128, 128, 5);
        stage_place(stage_square(s, 1, 1), XYZ(variant & 1 ? -1.5 : 1.5, 1.5, 1.5), 0.2,
                    variant & 2 ? 3 : 0, XYZ(0, 0, 0));
        stage_light(s, FX_LIGHT_DIRECTIONAL, XYZ(1.5, 1, 2), 2);
        judge(s, 2.5, 20);
    }
}

static void highlights_have_their_place_and_size(void **state)
{
    (void)state;
    for (int step = 1; step <= 3; step++) {
        stage *s = low_stage();
        fx_material *m = stage_material(s);
        m->roughness = (float)step / 4;
        m->color[0] = m->color[1] = m->color[2] = 0.2f;
        stage_sphere(s, 32, 1);
        stage_light(s, FX_LIGHT_POINT, XYZ(-1.5, 1, 3), 12);
        judge(s, 1.5, 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matte_light_is_close_on_triangles_of_any_size),
        cmocka_unit_test(pools_of_light_on_a_vast_floor_have_no_steps),
        cmocka_unit_test(textures_keep_their_place_in_perspective),
        cmocka_unit_test(bumps_face_the_light),
        cmocka_unit_test(highlights_have_their_place_and_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
