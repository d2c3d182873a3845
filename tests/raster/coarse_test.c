/* The coarse stages against the oracle, which knows only the exact model. Tolerances are in 8-bit
 * levels: for the mean over the picture, and for its worst pixel. */
#include "tests/support/oracle.h"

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
        cmocka_unit_test(textures_keep_their_place_in_perspective),
        cmocka_unit_test(bumps_face_the_light),
        cmocka_unit_test(highlights_have_their_place_and_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
