/* Every term of the shading model against the oracle. Each test runs on large triangles and on
 * specks, which reach the shading stages by different ways. */
#include "tests/support/oracle.h"

/* Dither and rounding alone put the worst of three channels half a level off, on average. */
#define MEAN_ERROR 0.75

static int cells_of(void **state)
{
    return *(const int *)*state;
}

static stage *lit_stage(void)
{
    stage *s = stage_create(96, 72);
    s->camera.eye[2] = 3;
    s->look.ambient[0] = 0.05f, s->look.ambient[1] = 0.06f, s->look.ambient[2] = 0.09f;
    return s;
}

static void add_three_lights(stage *s)
{
    stage_light(s, FX_LIGHT_DIRECTIONAL, XYZ(1, 2, 2), 1.2f);
    stage_light(s, FX_LIGHT_POINT, XYZ(-1.5, 0.5, 2), 5)->light.color[2] = 0.3f;
    fx_placed_light *spot = stage_light(s, FX_LIGHT_SPOT, XYZ(1, -1, 2.5), 8);
    spot->light.range = 4, spot->light.inner_angle = 0.15f, spot->light.color[0] = 0.5f;
}

static void highlights_of_every_power_follow_the_formula(void **state)
{
    for (int step = 0; step <= 8; step++) {
        stage *s = lit_stage();
        fx_material *m = stage_material(s);
        m->roughness = (float)step / 8, m->metalness = (float)(step % 3) / 2;
        m->color[0] = 0.5f, m->color[1] = 0.3f, m->color[2] = 0.1f;
        stage_sphere(s, cells_of(state), 1);
        add_three_lights(s);
        assert_like_oracle(s, MEAN_ERROR, 3);
        stage_destroy(s);
    }
}

static void every_map_counts_as_it_should(void **state)
{
    for (int variant = 0; variant < 4; variant++) {
        stage *s = lit_stage();
        fx_material *m = stage_material(s);
        m->roughness = 0.8f, m->metalness = 0.6f, m->specular = 0.9f, m->occlusion_strength = 0.7f;
        m->emission[0] = 0.1f, m->emission[2] = 0.2f, m->color[1] = 0.7f;
        m->is_classic = variant & 1, m->glossiness = 0.9f, m->normal_scale = variant & 1 ? 1.5f : 1;
        m->specular_color[0] = 0.9f, m->specular_color[1] = 0.5f, m->specular_color[2] = 0.2f;
        /* Maps of one size share a texture, and the others each get their own. */
        for (int kind = 0; kind <= FX_MAP_OCCLUSION; kind++)
            stage_noise_map(s, (fx_map_kind)kind, 16 << (variant & 2 ? kind % 2 : 0), 16,
                            (uint32_t)kind)
                ->transform[0][2] = variant & 2 ? 0.1f * (float)kind : 0;
        stage_place(stage_square(s, cells_of(state), 1), XYZ(1.3, 1.3, 1.3), -0.6, 0.3,
                    XYZ(0, 0, 0));
        add_three_lights(s);
        assert_like_oracle(s, MEAN_ERROR, 3);
        stage_destroy(s);
    }
}

static void normals_survive_mirroring_stretching_and_back_faces(void **state)
{
    const double scales[][3] = {{1, 1, 1},      {-1, 1, 1},      {1.4, 0.6, 0.3},
                                {0.5, -1, 1.2}, {3.5, 3.5, 3.5}, {-4, 3.5, 5}};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        stage *s = lit_stage();
        s->look.view = FX_VIEW_NORMAL;
        stage_material(s)->double_sided = i >= 4; /* these two hold the eye */
        stage_noise_map(s, FX_MAP_NORMAL, 16, 16, 5);
        stage_place(stage_sphere(s, cells_of(state), 1), scales[i], 0.2, 0.4, XYZ(0, 0, 0));
        assert_like_oracle(s, 0.8, 4);
        stage_destroy(s);
    }
}

static void vertex_colors_tint_lit_unlit_and_blended_surfaces(void **state)
{
    for (int variant = 0; variant < 4; variant++) {
        stage *s = lit_stage();
        fx_material *m = stage_material(s);
        m->unlit = variant & 1, m->alpha_mode = variant & 2 ? FX_ALPHA_BLEND : FX_ALPHA_OPAQUE;
        stage_noise_map(s, FX_MAP_COLOR, 8, 8, 1);
        stage_prop *prop = stage_square(s, cells_of(state), 1);
        stage_place(prop, XYZ(1, 1, 1), -0.9, 0.2, XYZ(0, 0, 0.5));
        fx_primitive *p = &prop->primitive;
        p->colors = fx_arena_alloc(&s->model.arena, (size_t)p->vertex_count, sizeof *p->colors);
        for (int i = 0; i < p->vertex_count; i++)
            for (int c = 0; c < 4; c++)
                p->colors[i][c] = 0.55f + 0.45f * (c & 2 ? -1.0f : 1.0f) * p->positions[i][c & 1];
        stage_light(s, FX_LIGHT_DIRECTIONAL, XYZ(1, 2, 2), 4);
        assert_like_oracle(s, MEAN_ERROR, 2);
        stage_destroy(s);
    }
}

static void a_lamp_may_be_at_any_distance(void **state)
{
    for (int step = 0; step < 7; step++) {
        double height = 0.03 * fx_pow(8, step + 1e-9);
        stage *s = lit_stage();
        stage_material(s)->roughness = 0.5f;
        s->model.materials->color[0] = 0.1f;
        stage_place(stage_square(s, cells_of(state), 1), XYZ(2, 2, 2), 0, 0, XYZ(0, 0, 0));
        stage_light(s, FX_LIGHT_POINT, XYZ(0.3, 0.2, height), (float)(2 * height * (height + 0.2)));
        assert_like_oracle(s, MEAN_ERROR, 3);
        stage_destroy(s);
    }
}

/* From along a diagonal, where its distance is furthest from any one of its coordinates. */
static void a_far_lamp_fades_towards_its_range(void **state)
{
    for (int step = 0; step < 12; step++) {
        double side = 2 * fx_pow(1.4, step + 1e-9);
        stage *s = lit_stage();
        stage_material(s);
        stage_place(stage_square(s, cells_of(state), 1), XYZ(0.5, 0.5, 0.5), 0, 0, XYZ(0, 0, 0));
        stage_light(s, FX_LIGHT_POINT, XYZ(side, side, side), (float)(2.5 * side * side))
            ->light.range = (float)(2.8 * side);
        assert_like_oracle(s, MEAN_ERROR, 3);
        stage_destroy(s);
    }
}

static void a_lamp_of_50000_candela_is_right_at_any_exposure(void **state)
{
    for (int step = 0; step < 4; step++) {
        stage *s = lit_stage();
        s->look.exposure = (float)fx_pow(20, step - 3);
        /* The darker channels are short of white even in the brightest light. */
        fx_material *m = stage_material(s);
        m->color[1] = 0.02f, m->color[2] = 0.002f;
        stage_sphere(s, cells_of(state), 1);
        stage_light(s, FX_LIGHT_POINT, XYZ(3, 4, 4), 50000);
        assert_like_oracle(s, 1, 6);
        stage_destroy(s);
    }
}

static void two_hundred_lights_add_up(void **state)
{
    stage *s = lit_stage();
    stage_material(s)->roughness = 0.4f;
    stage_place(stage_square(s, cells_of(state), 1), XYZ(2, 2, 2), -0.3, 0, XYZ(0, 0, 0));
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        double x = seeded_real(&seed, -2, 2), y = seeded_real(&seed, -2, 2),
               z = seeded_real(&seed, 1, 2);
        fx_light *light = &stage_light(s, FX_LIGHT_POINT, XYZ(x, y, z), 0.04f)->light;
        light->color[i % 3] = 0.2f, light->range = i % 2 ? 2.5f : 0;
    }
    assert_like_oracle(s, 1, 3);
    stage_destroy(s);
}

static void a_narrow_spot_has_a_smooth_edge(void **state)
{
    stage *s = lit_stage();
    stage_material(s);
    stage_square(s, cells_of(state), 1);
    stage_light(s, FX_LIGHT_SPOT, XYZ(2, 0, 15), 700)->light.outer_angle = 0.06f;
    assert_like_oracle(s, MEAN_ERROR, 3);
    stage_destroy(s);
}

static void any_lens_gives_the_same_light(void **state)
{
    const double fovs[] = {0, 0.5, 5, 140};
    for (size_t i = 0; i < sizeof fovs / sizeof *fovs; i++) {
        stage *s = lit_stage();
        s->camera.ortho_height = fovs[i] > 0 ? 0 : 2.4;
        s->camera.fov_degrees = fovs[i];
        s->camera.eye[2] = fovs[i] > 0 ? 0.9 + 1.2 / fx_tan(fovs[i] * FX_PI / 360) : 3;
        stage_material(s)->roughness = 0.3f;
        stage_noise_map(s, FX_MAP_COLOR, 16, 16, 2);
        stage_sphere(s, cells_of(state), 1);
        add_three_lights(s);
        assert_like_oracle(s, MEAN_ERROR, 3);
        stage_destroy(s);
    }
}

static void size_and_place_do_not_matter(void **state)
{
    const double cases[][2] = {{1e-3, 0}, {1e4, 0}, {1, 1e4}, {1e-3, 1e4}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double size = cases[i][0], away = cases[i][1];
        stage *s = lit_stage();
        stage_material(s)->roughness = 0.3f;
        stage_noise_map(s, FX_MAP_NORMAL, 16, 16, 3);
        stage_place(stage_sphere(s, cells_of(state), 1), XYZ(size, size, size), 0, 0,
                    XYZ(away, away, away));
        add_three_lights(s);
        for (int k = 0; k < 3; k++) {
            s->camera.eye[k] = s->camera.eye[k] * size + away, s->camera.target[k] = away;
            for (int l = 0; l < 3; l++)
                s->lights[l].position[k] = s->lights[l].position[k] * size + away;
        }
        for (int l = 1; l < 3; l++)
            s->lights[l].light.intensity *= (float)(size * size),
                s->lights[l].light.range *= (float)size;
        assert_like_oracle(s, 0.8, 5);
        stage_destroy(s);
    }
}

static void masks_and_blends_stack_in_depth_order(void **state)
{
    stage *s = lit_stage();
    const fx_alpha_mode modes[] = {FX_ALPHA_BLEND, FX_ALPHA_OPAQUE, FX_ALPHA_MASK, FX_ALPHA_BLEND,
                                   FX_ALPHA_MASK};
    const double depths[] = {0.6, -0.9, 0.2, -0.2, -0.5};
    for (uint32_t i = 0; i < 5; i++) {
        stage_material(s)->alpha_mode = modes[i];
        stage_noise_map(s, FX_MAP_COLOR, 8, 8, i);
        stage_place(stage_square(s, cells_of(state) / 2, 1), XYZ(1, 1, 1), 0.1, 0.1,
                    XYZ(0.1 * i, 0, depths[i]));
    }
    stage_light(s, FX_LIGHT_DIRECTIONAL, XYZ(1, 2, 2), 6);
    assert_like_oracle(s, MEAN_ERROR, 3);
    stage_destroy(s);
}

/* Seen this flat, a block is tested in pieces. */
static void a_masked_floor_is_whole_up_to_the_horizon(void **state)
{
    stage *s = lit_stage();
    stage_unlit(s, 0, 1, 0)->alpha_mode = FX_ALPHA_MASK;
    stage_place(stage_square(s, cells_of(state), 1), XYZ(90, 90, 90), -FX_PI / 2, 0,
                XYZ(0, -0.3, 0));
    assert_like_oracle(s, 0, 0);
    stage_destroy(s);
}

int main(void)
{
    static int few = 6, many = 24;
#define BOTH(test) cmocka_unit_test_prestate(test, &few), cmocka_unit_test_prestate(test, &many)
    const struct CMUnitTest tests[] = {
        BOTH(highlights_of_every_power_follow_the_formula),
        BOTH(every_map_counts_as_it_should),
        BOTH(normals_survive_mirroring_stretching_and_back_faces),
        BOTH(vertex_colors_tint_lit_unlit_and_blended_surfaces),
        BOTH(a_lamp_may_be_at_any_distance),
        BOTH(a_far_lamp_fades_towards_its_range),
        BOTH(a_lamp_of_50000_candela_is_right_at_any_exposure),
        BOTH(two_hundred_lights_add_up),
        BOTH(a_narrow_spot_has_a_smooth_edge),
        BOTH(any_lens_gives_the_same_light),
        BOTH(size_and_place_do_not_matter),
        BOTH(masks_and_blends_stack_in_depth_order),
        BOTH(a_masked_floor_is_whole_up_to_the_horizon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
