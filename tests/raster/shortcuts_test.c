/* Panes and smooth blocks save work, and must not show. */
#include <string.h>

#include "tests/support/oracle.h"

static stage *random_view(uint64_t *seed)
{
    stage *s = stage_create(200, 150);
    s->camera.eye[2] = seeded_real(seed, 1.5, 3);
    s->look.ambient[0] = s->look.ambient[1] = s->look.ambient[2] = 0.04f;
    return s;
}

static stage_prop *tilted_square(stage *s, int cells, uint64_t *seed)
{
    stage_prop *prop = stage_square(s, cells, 1);
    stage_place(prop, XYZ(1.5, 1.5, 1.5), seeded_real(seed, -1.2, 0), seeded_real(seed, -0.5, 0.5),
                XYZ(0, 0, 0));
    return prop;
}

static void assert_right(stage *s, int trial, int samples, double most)
{
    const oracle_error e = oracle_compare(s, samples);
    if (e.judged < samples / 10 || e.worst > most)
        fail_msg("trial %d is off by %.1f at %d,%d", trial, e.worst, e.worst_x, e.worst_y);
    stage_destroy(s);
}

/* Four grids in five have one vertex moved off the plane, or across the texture, or recoloured. */
static void a_grid_is_right_whether_or_not_it_is_a_pane(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 15; trial++) {
        stage *s = random_view(&seed);
        stage_unlit(s, 1, 1, 1);
        stage_noise_map(s, FX_MAP_COLOR, 16, 16, (uint32_t)trial);
        const int cells = 4 << trial % 3, middle = cells / 2 * (cells + 2);
        fx_primitive *grid = &tilted_square(s, cells, &seed)->primitive;
        grid->colors =
            fx_arena_alloc(&s->model.arena, (size_t)grid->vertex_count, sizeof *grid->colors);
        for (int i = 0; i < 4 * grid->vertex_count; i++)
            grid->colors[i / 4][i % 4] = i == 4 * middle && trial % 5 == 1 ? 0.3f : 0.9f;
        grid->positions[middle][2] += trial % 5 == 2 ? 0.05f : 0;
        grid->positions[middle][0] += trial % 5 == 3 ? 0.02f : 0;
        grid->uvs[0][middle][1] += trial % 5 == 4 ? 0.01f : 0;
        assert_right(s, trial, 1500, 2);
    }
}

/* Half of white over black is 128 under one layer, and 191 under two. */
static void a_blended_pane_that_lies_over_itself_is_blended_twice(void **state)
{
    (void)state;
    for (int is_folded = 0; is_folded < 2; is_folded++) {
        stage *s = stage_create(100, 100);
        s->look.background = 0;
        fx_material *m = stage_unlit(s, 1, 1, 1);
        m->color[3] = 0.5f, m->alpha_mode = FX_ALPHA_BLEND, m->double_sided = true;
        fx_primitive *pair = &stage_prop_of(s, 3, 6)->primitive;
        memcpy(pair->positions, (float[3][3]){{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}},
               sizeof(float[9]));
        pair->indices[3] = 0, pair->indices[4] = 1 + is_folded, pair->indices[5] = 2 - is_folded;
        stage_draw(s);
        assert_in_range(stage_pixel(s, 50, 52) & 255, 190, 192);
        stage_destroy(s);
    }
}

static void bare_surfaces_follow_the_formula_between_their_samples(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 24; trial++) {
        stage *s = random_view(&seed);
        stage_material(s)->roughness = trial % 2 ? 1 : (float)seeded_real(&seed, 0, 0.6);
        trial % 3 ? tilted_square(s, 1 + trial % 4, &seed) : stage_sphere(s, 5, 1);
        const double distance = fx_pow(2, seeded_real(&seed, 0.5, 4));
        stage_light(s, FX_LIGHT_POINT,
                    XYZ(seeded_real(&seed, -0.5, 0.5) * distance, 0.5 * distance, distance),
                    (float)(2 * distance * distance))
            ->light.range = (float)(distance * seeded_real(&seed, 1, 3));
        assert_right(s, trial, 2000, 3);
    }
}

/* Each lights a patch of about three pixels, which lies between a block's samples. */
static void no_small_pool_of_light_is_missed(void **state)
{
    (void)state;
    for (int is_spot = 0; is_spot < 2; is_spot++) {
        stage *s = stage_create(64, 64);
        s->camera = (fx_camera){
            .eye = {32, -32, 50}, .target = {32, -32, 0}, .up = {0, 1, 0}, .ortho_height = 64};
        stage_material(s);
        stage_place(stage_square(s, 1, 1), XYZ(90, 90, 90), 0, 0, XYZ(0, 0, 0));
        fx_placed_light *lamp = stage_light(s, is_spot ? FX_LIGHT_SPOT : FX_LIGHT_POINT,
                                            XYZ(30.5, -28.5, is_spot ? 20 : 1), is_spot ? 600 : 2);
        lamp->light.range = is_spot ? 0 : 2;
        lamp->light.inner_angle = 0.04f, lamp->light.outer_angle = 0.08f;
        memcpy(lamp->direction, XYZ(0, 0, -1), sizeof lamp->direction);
        stage_draw(s);
        assert_in_range(stage_pixel(s, 30, 28) & 255, (stage_pixel(s, 5, 5) & 255) + 60, 255);
        stage_destroy(s);
    }
}

/* Only the highlight shows, and it is a pixel or two wide. */
static void no_small_highlight_is_missed(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < 40; trial++) {
        stage *s = stage_create(64, 64);
        s->camera = (fx_camera){.eye = {0, 0, 50}, .up = {0, 1, 0}, .ortho_height = 64};
        fx_material *m = stage_material(s);
        m->color[0] = m->color[1] = m->color[2] = m->roughness = 0;
        stage_place(stage_square(s, 1, 1), XYZ(8, 8, 8), 0, 0, XYZ(0, 0, 0));
        const int x = (int)seeded_real(&seed, 28, 36), y = (int)seeded_real(&seed, 28, 36);
        stage_light(s, FX_LIGHT_POINT, XYZ(x - 31.5, 31.5 - y, 10), 200);
        stage_draw(s);
        assert_in_range(stage_pixel(s, x, y) & 255, 150, 255);
        stage_destroy(s);
    }
}

static void no_light_passes_a_short_range(void **state)
{
    (void)state;
    for (int range = 2; range < 12; range++) {
        stage *s = stage_create(64, 64);
        s->camera = (fx_camera){.eye = {0, 0, 50}, .up = {0, 1, 0}, .ortho_height = 64};
        stage_material(s);
        stage_place(stage_square(s, 1, 1), XYZ(90, 90, 90), 0, 0, XYZ(0, 0, 0));
        stage_light(s, FX_LIGHT_POINT, XYZ(-20.5, 0.5, range * 0.8), (float)(40 * range * range))
            ->light.range = (float)range;
        stage_draw(s);
        const uint32_t dark = stage_pixel(s, 60, 60) & 255;
        assert_in_range(stage_pixel(s, 11, 31) & 255, dark + 60, 255);
        assert_in_range(stage_pixel(s, 11 + range, 31) & 255, 0, dark + 1);
        stage_destroy(s);
    }
}

static void a_pane_seen_edge_on_stays_behind_a_wall(void **state)
{
    (void)state;
    uint64_t seed = 4;
    stage *s = stage_create(48, 48);
    stage_unlit(s, 0, 0, 1);
    stage_place(stage_square(s, 1, 1), XYZ(9, 9, 9), 0, 0, XYZ(0, 0, 0));
    stage_unlit(s, 1, 0, 0)->double_sided = true;
    stage_place(stage_square(s, 6, 1), XYZ(3, 5, 1), -acos(0), 0, XYZ(0, 0, -5.01));
    for (int trial = 0; trial < 300; trial++) {
        s->camera.eye[0] = seeded_real(&seed, -3, 3);
        s->camera.eye[1] = seeded_real(&seed, 0.001, 0.01);
        s->camera.up[0] = seeded_real(&seed, -1, 1);
        stage_draw(s);
        assert_int_equal(stage_count(s, 0xff0000), 0);
    }
    stage_destroy(s);
}

/* A square with one corner rounded, as a fan: two wide triangles, and then many slivers. */
static void slivers_do_not_stand_in_for_a_wide_pane(void **state)
{
    (void)state;
    enum { SLIVERS = 120 };
    uint64_t seed = 5;
    for (int trial = 0; trial < 20; trial++) {
        stage *s = stage_create(64, 64);
        fx_material *m = stage_unlit(s, 1, 1, 1);
        m->alpha_mode = FX_ALPHA_MASK, m->alpha_cutoff = 0;
        stage_noise_map(s, FX_MAP_COLOR, 16, 16, (uint32_t)trial);
        stage_prop *prop = stage_prop_of(s, SLIVERS + 4, 3 * (SLIVERS + 2));
        fx_primitive *fan = &prop->primitive;
        fan->uvs[0] = fx_arena_alloc(&s->model.arena, SLIVERS + 4, sizeof *fan->uvs[0]);
        fan->normals = fx_arena_alloc(&s->model.arena, SLIVERS + 4, sizeof *fan->normals);
        for (int v = 0; v < SLIVERS + 4; v++) {
            const float along = (float)(v - 2) / SLIVERS / 128;
            const bool is_round = v >= 2 && v < SLIVERS + 3;
            fan->normals[v][2] = 1;
            fan->uvs[0][v][0] = fan->positions[v][0] = is_round ? 1 - along : (float)(v == 1);
            fan->uvs[0][v][1] = fan->positions[v][1] = is_round ? 0.99f + along : (float)(v > 1);
        }
        for (int i = 0; i < fan->index_count; i++)
            fan->indices[i] = i % 3 ? (uint32_t)((i / 3 + 2 + trial) % (SLIVERS + 2) + i % 3) : 0;
        stage_place(prop, XYZ(2, 2, 2), seeded_real(&seed, -0.5, 0), seeded_real(&seed, -0.5, 0.5),
                    XYZ(-1, -1, 0));
        assert_right(s, trial, 1500, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_is_right_whether_or_not_it_is_a_pane),
        cmocka_unit_test(a_blended_pane_that_lies_over_itself_is_blended_twice),
        cmocka_unit_test(bare_surfaces_follow_the_formula_between_their_samples),
        cmocka_unit_test(no_small_pool_of_light_is_missed),
        cmocka_unit_test(no_small_highlight_is_missed),
        cmocka_unit_test(no_light_passes_a_short_range),
        cmocka_unit_test(a_pane_seen_edge_on_stays_behind_a_wall),
        cmocka_unit_test(slivers_do_not_stand_in_for_a_wide_pane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
