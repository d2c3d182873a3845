/* Which pixels a primitive gets: the fill rule, clipping, seams and depth. */
#include "tests/support/oracle.h"

#define RED 0xff0000u
#define GREEN 0x00ff00u

/* One unit is one pixel, with (0, 0) at the picture's top left corner and y up. */
static stage *pixel_stage(int width, int height)
{
    stage *s = stage_create(width, height);
    s->camera = (fx_camera){.eye = {width / 2.0, -height / 2.0, 5},
                            .target = {width / 2.0, -height / 2.0, 0},
                            .up = {0, 1, 0},
                            .ortho_height = height};
    return s;
}

/* The top-left rule says that a pixel centre counts as a hair right of, and less below, itself. */
static bool is_covered(float (*corners)[3], int x, int y)
{
    int positive = 0;
    for (int k = 0; k < 3; k++) {
        const float *a = corners[k], *b = corners[(k + 1) % 3];
        double across = (double)b[0] - a[0], down = (double)a[1] - b[1];
        double side = across * (y + 0.5 + a[1]) - down * (x + 0.5 - a[0]);
        side = side != 0 ? side : down != 0 ? -down : across;
        positive += side > 0 ? 1 : side < 0 ? 0 : 4;
    }
    return positive == 0 || positive == 3;
}

static void a_triangle_covers_just_what_the_top_left_rule_says(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 600; i++) {
        stage *s = pixel_stage(70, 67);
        stage_unlit(s, 1, 0, 0)->double_sided = true;
        float(*corners)[3] = stage_prop_of(s, 3, 3)->primitive.positions;
        /* On a grid of half pixels, many centres lie exactly on an edge. */
        uint32_t size = 2u << i % 7, steps = i & 1 ? 2 : 256;
        for (int axis = 0; axis < 2; axis++) {
            float first = (float)seeded_below(&seed, 70) - (float)size / 2;
            for (int k = 0; k < 3; k++)
                corners[k][axis] =
                    (axis ? -1.0f : 1.0f) *
                    (first + (float)seeded_below(&seed, (int)(size * steps)) / (float)steps);
        }
        stage_draw(s);
        for (int p = 0; p < s->width * s->height; p++)
            if ((stage_pixel(s, p % s->width, p / s->width) == RED) !=
                is_covered(corners, p % s->width, p / s->width))
                fail_msg("triangle %u is wrong at %d,%d", i, p % s->width, p / s->width);
        stage_destroy(s);
    }
}

static void jitter(fx_primitive *grid, int cells, uint64_t *seed)
{
    for (int i = 0; i < grid->vertex_count; i++)
        for (int k = 0; k < 2; k++)
            grid->positions[i][k] += (float)seeded_real(seed, -0.45, 0.45) / (float)cells;
}

/* Half of white over black is 128 where one triangle falls, and 191 where two do. */
static void assert_hit_once(stage *s)
{
    s->look.background = 0;
    s->model.materials->color[3] = 0.5f;
    for (int blends = 0; blends < 2; blends++) {
        s->model.materials->alpha_mode = blends ? FX_ALPHA_BLEND : FX_ALPHA_OPAQUE;
        stage_draw(s);
        assert_int_equal(blends ? stage_count(s, 0x808080) + stage_count(s, 0x7f7f7f)
                                : stage_count(s, 0xffffff),
                         s->width * s->height);
    }
}

static void a_random_mesh_has_no_gaps_and_no_double_hits(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (uint32_t i = 0; i < 24; i++) {
        stage *s = stage_create(160, 120);
        stage_unlit(s, 1, 1, 1);
        int cells = 3 << i % 6;
        stage_prop *prop = stage_square(s, cells, 1);
        jitter(&prop->primitive, cells, &seed);
        /* The larger ones reach behind the eye and far past the guard band. */
        double size = i & 1 ? 12 : 900;
        stage_place(prop, XYZ(size, size, size), seeded_real(&seed, -0.5, 0.5), 0.3, XYZ(0, 0, 0));
        assert_hit_once(s);
        stage_destroy(s);
    }
}

static void pictures_of_any_width_are_filled(void **state)
{
    (void)state;
    const int sizes[][2] = {{1, 1},    {1, 200},  {333, 77}, {2047, 9},
                            {2049, 9}, {8192, 3}, {5, 8192}};
    uint64_t seed = 3;
    for (uint32_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        stage *s = stage_create(sizes[i][0], sizes[i][1]);
        s->camera.fov_degrees = 40.0 * s->height / fmax(s->width, s->height);
        stage_unlit(s, 1, 1, 1);
        stage_prop *prop = stage_square(s, 12, 2);
        jitter(&prop->primitive, 12, &seed);
        stage_place(prop, XYZ(6, 6, 6), 0.3, 0.4, XYZ(0, 0, 0));
        assert_hit_once(s);

        s->model.materials->alpha_mode = FX_ALPHA_OPAQUE, s->model.materials->unlit = false;
        stage_noise_map(s, FX_MAP_COLOR, 16, 16, i)->sampler.mip = FX_MIP_NONE;
        stage_light(s, FX_LIGHT_POINT, XYZ(1, 0.5, 2), 9);
        oracle_error e = oracle_compare(s, 200);
        assert_true(e.judged > 0);
        assert_close(e.worst, 0, 2);
        stage_destroy(s);
    }
}

static void nothing_shows_through_a_model_from_inside(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (uint32_t i = 0; i < 20; i++) {
        stage *s = stage_create(128, 96);
        stage_unlit(s, 1, 1, 1)->double_sided = true;
        stage_sphere(s, i & 1 ? 5 : 40, 1);
        for (int k = 0; k < 3; k++)
            s->camera.eye[k] = seeded_real(&seed, -0.35, 0.35),
            s->camera.target[k] = seeded_real(&seed, -1, 1);
        s->camera.fov_degrees = 100;
        assert_hit_once(s);
        stage_destroy(s);
    }
}

static void separate_meshes_that_abut_leave_no_gap(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (uint32_t i = 0; i < 40; i++) {
        stage *s = stage_create(200, 150);
        stage_unlit(s, 1, 1, 1);
        /* Each tile has its own bounds and its own transform, and they meet only in the world. */
        for (int tile = 0; tile < 49; tile++) {
            int column = tile % 7 - 3, row = tile / 7 - 3;
            stage_prop *prop = stage_square(s, 2, 1);
            float size = (float)(1 << tile % 5), offset = (float)tile * 3;
            for (int v = 0; v < prop->primitive.vertex_count; v++)
                for (int k = 0; k < 2; k++)
                    prop->primitive.positions[v][k] =
                        (prop->primitive.positions[v][k] + offset) * size;
            stage_place(prop, XYZ(1 / size, 1 / size, 1), 0, 0,
                        XYZ(2 * column - offset, 2 * row - offset, 0));
        }
        for (int k = 0; k < 2; k++)
            s->camera.eye[k] = seeded_real(&seed, -1.5, 1.5),
            s->camera.up[k] = seeded_real(&seed, 0.1, 1);
        assert_hit_once(s);
        stage_destroy(s);
    }
}

static void a_poster_1_mm_off_a_wall_shows_from_20_m(void **state)
{
    (void)state;
    for (int i = 0; i < 12; i++) {
        stage *s = stage_create(640, 480);
        double angle = 0.17 * (i % 6);
        s->camera = (fx_camera){.eye = {20 * fx_sin(angle), 1.7, 20 * fx_cos(angle)},
                                .up = {0, 1, 0},
                                .fov_degrees = 60};
        stage_unlit(s, 0, 1, 0);
        stage_place(stage_square(s, i < 6 ? 1 : 9, 1), XYZ(1, 1, 1), 0, 0, XYZ(0, 0, 0.001));
        stage_draw(s);
        int alone = stage_count(s, GREEN);
        /* The room round the eye keeps the near plane close. */
        stage_unlit(s, 1, 0, 0)->double_sided = true;
        stage_place(stage_square(s, 1, 1), XYZ(15, 5, 1), 0, 0, XYZ(0, 0, 0));
        stage_place(stage_sphere(s, 8, 1), XYZ(30, 30, 30), 0, 0, XYZ(0, 0, 0));
        stage_draw(s);
        assert_true(alone > 500);
        assert_int_equal(stage_count(s, GREEN), alone);
        stage_destroy(s);
    }
}

static void the_nearest_of_crossing_triangles_wins(void **state)
{
    (void)state;
    uint64_t seed = 6;
    stage *s = stage_create(130, 100);
    for (int i = 0; i < 60; i++) {
        stage_unlit(s, (float)(i % 4) / 3, (float)(i % 5) / 4, (float)(i % 3) / 2)->double_sided =
            true;
        fx_primitive *p = &stage_prop_of(s, 9, 9)->primitive;
        double size = i & 1 ? 0.15 : 2, middle[3];
        for (int n = 0; n < 27; n++) {
            if (n % 9 < 3)
                middle[n % 3] = seeded_real(&seed, -1.5, 1.5);
            p->positions[n / 3][n % 3] = (float)(middle[n % 3] + seeded_real(&seed, -size, size));
        }
    }
    assert_like_oracle(s, 0.5, 1);
    stage_destroy(s);
}

/* Drawn from behind, every layer passes the depth test, and the tile's list of patches fills. */
static void hundreds_of_layers_leave_the_nearest(void **state)
{
    (void)state;
    enum { LAYERS = 400 };
    stage *s = stage_create(64, 64);
    stage_unlit(s, 1, 1, 1);
    fx_primitive *p = &stage_prop_of(s, 3 * LAYERS, 3 * LAYERS)->primitive;
    p->colors = fx_arena_alloc(&s->model.arena, (size_t)p->vertex_count, sizeof *p->colors);
    for (int v = 0; v < p->vertex_count; v++) {
        int layer = v / 3;
        p->positions[v][0] = v % 3 == 1 ? 30 : -9, p->positions[v][1] = v % 3 == 2 ? 30 : -9;
        p->positions[v][2] = (float)layer / LAYERS;
        p->colors[v][layer == LAYERS - 1] = 1;
    }
    stage_draw(s);
    assert_int_equal(stage_count(s, GREEN), 64 * 64);
    stage_destroy(s);
}

static void blended_triangles_of_one_mesh_all_show_from_behind(void **state)
{
    (void)state;
    stage *s = stage_create(96, 72);
    stage_unlit(s, 1, 1, 1)->alpha_mode = FX_ALPHA_BLEND;
    fx_primitive *p = &stage_prop_of(s, 12, 12)->primitive;
    p->colors = fx_arena_alloc(&s->model.arena, (size_t)p->vertex_count, sizeof *p->colors);
    const float depths[] = {0.5f, -1, 1, 0};
    for (int v = 0; v < 12; v++) {
        int layer = v / 3;
        p->positions[v][0] = (v % 3 == 1 ? 2.0f : -2) + 0.2f * (float)layer,
        p->positions[v][1] = v % 3 == 2 ? 2 : -1.5f;
        p->positions[v][2] = depths[layer];
        p->colors[v][layer % 3] = 1, p->colors[v][3] = 0.6f;
    }
    assert_like_oracle(s, 0.6, 1.5);
    stage_destroy(s);
}

static void a_node_of_zero_scale_draws_what_is_left_of_it(void **state)
{
    (void)state;
    stage *s = stage_create(64, 48);
    stage_material(s);
    stage_light(s, FX_LIGHT_DIRECTIONAL, XYZ(0, 0, 1), (float)FX_PI);
    stage_prop *prop = stage_sphere(s, 8, 1);
    for (int axes = 0; axes < 2; axes++) {
        stage_place(prop, XYZ(axes, 0, 0), 0.3, 0.2, XYZ(0, 0, 0));
        stage_draw(s);
        assert_int_equal(stage_count(s, STAGE_BACKGROUND), 64 * 48);
    }
    stage_place(prop, XYZ(1, 1, 0), 0, 0, XYZ(0, 0, 0));
    stage_draw(s);
    assert_close(stage_pixel(s, 32, 24) & 255, 255, 1);
    assert_close(stage_pixel(s, 32, 24) >> 8 & 255, 255, 1);
    stage_destroy(s);
}

static void the_near_and_far_planes_cut_where_the_camera_says(void **state)
{
    (void)state;
    for (int is_parallel = 0; is_parallel < 2; is_parallel++) {
        stage *s = stage_create(64, 200);
        s->camera.znear = 4.5, s->camera.zfar = 5.5, s->camera.ortho_height = 4 * is_parallel;
        stage_unlit(s, 1, 0, 0);
        stage_place(stage_square(s, 3, 1), XYZ(9, 3, 3), -FX_PI / 4, 0, XYZ(0, 0, 0));
        stage_draw(s);
        double focal = 100 / fx_tan(FX_PI / 8),
               rows = is_parallel ? 50 : focal * (0.5 / 4.5 + 0.5 / 5.5);
        assert_close(stage_count(s, RED) / 64.0, rows, 1);
        stage_destroy(s);
    }
}

static void a_line_has_one_pixel_a_step_and_a_point_has_four(void **state)
{
    (void)state;
    stage *s = pixel_stage(100, 100);
    stage_unlit(s, 1, 0, 0);
    fx_primitive *lines = &stage_prop_of(s, 4, 4)->primitive;
    lines->topology = FX_LINES;
    const float ends[4][2] = {{10, -10.3f}, {90, -30.6f}, {20.2f, -40}, {500.7f, -5000}};
    for (int v = 0; v < 4; v++)
        lines->positions[v][0] = ends[v][0], lines->positions[v][1] = ends[v][1];
    stage_unlit(s, 0, 1, 0);
    fx_primitive *point = &stage_prop_of(s, 1, 1)->primitive;
    point->topology = FX_POINTS;
    point->positions[0][0] = 70.2f, point->positions[0][1] = -70.2f;
    stage_draw(s);
    assert_int_equal(stage_count(s, RED), 80 + 60);
    assert_int_equal(stage_count(s, GREEN), 4);
    stage_destroy(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_triangle_covers_just_what_the_top_left_rule_says),
        cmocka_unit_test(a_random_mesh_has_no_gaps_and_no_double_hits),
        cmocka_unit_test(pictures_of_any_width_are_filled),
        cmocka_unit_test(nothing_shows_through_a_model_from_inside),
        cmocka_unit_test(separate_meshes_that_abut_leave_no_gap),
        cmocka_unit_test(a_poster_1_mm_off_a_wall_shows_from_20_m),
        cmocka_unit_test(the_nearest_of_crossing_triangles_wins),
        cmocka_unit_test(hundreds_of_layers_leave_the_nearest),
        cmocka_unit_test(blended_triangles_of_one_mesh_all_show_from_behind),
        cmocka_unit_test(a_node_of_zero_scale_draws_what_is_left_of_it),
        cmocka_unit_test(the_near_and_far_planes_cut_where_the_camera_says),
        cmocka_unit_test(a_line_has_one_pixel_a_step_and_a_point_has_four),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
