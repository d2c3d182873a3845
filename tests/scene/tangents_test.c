#include "scene/tangents.h"
#include "tests/support/check.h"

static fx_material bumpy(void)
{
    fx_material material = fx_default_material();
    material.maps[FX_MAP_NORMAL].image = 0;
    return material;
}

static void widen(const float v[3], double out[3])
{
    for (int k = 0; k < 3; k++)
        out[k] = v[k];
}

static void frame_of(const fx_primitive *p, uint32_t v, double t[3], double b[3], double n[3])
{
    widen(p->tangents[v], t);
    widen(p->normals[v], n);
    fx_cross(n, t, b);
    for (int k = 0; k < 3; k++)
        b[k] *= p->tangents[v][3];
}

/* A triangle is made from two known axes, as P = u right - v up, with its UVs stored swapped. */
static void tangents_follow_the_picture_through_its_uv_set_and_transform(void **state)
{
    (void)state;
    for (uint64_t trial = 0; trial < 500; trial++) {
        uint64_t seed = trial;
        double right[3], up[3], t[3], b[3], n[3];
        for (int k = 0; k < 3; k++) {
            right[k] = seeded_real(&seed, -1, 1);
            up[k] = seeded_real(&seed, -1, 1);
        }
        float positions[3][3], uvs[3][2];
        for (int c = 0; c < 3; c++) {
            double u = (c == 1) + seeded_real(&seed, 0, 0.3),
                   v = (c == 2) + seeded_real(&seed, 0, 0.3);
            uvs[c][0] = (float)(v / 4);
            uvs[c][1] = (float)u;
            for (int k = 0; k < 3; k++)
                positions[c][k] = (float)(u * right[k] - v * up[k]);
        }
        fx_material material = bumpy();
        material.maps[FX_MAP_NORMAL] = (fx_map){.uv_set = 1, .transform = {{0, 1, 0}, {4, 0, 0}}};
        uint32_t indices[] = {0, 1 + trial % 2, 2 - trial % 2};
        fx_primitive p = {.vertex_count = 3,
                          .index_count = 3,
                          .indices = indices,
                          .positions = positions,
                          .uvs = {NULL, uvs}};
        fx_arena arena = {0};
        assert_true(fx_complete_primitive(&p, &material, &arena));
        frame_of(&p, 0, t, b, n);
        fx_normalize(right);
        assert_close(fx_dot(t, right), 1, 1e-4);
        assert_close(fx_dot(n, up), 0, 1e-4);
        assert_true(fx_dot(b, up) > 0);
        fx_arena_free(&arena);
    }
}

/* Two triangles share the edge x = 0, and u = |x|. */
static float wings[4][3] = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}};
static float wing_uvs[4][2] = {{0, 1}, {0, 0}, {1, 1}, {1, 1}};
static float wing_normals[4][3] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
static uint32_t wing_indices[] = {0, 2, 1, 0, 1, 3};

static fx_primitive make_wings(void)
{
    return (fx_primitive){.vertex_count = 4,
                          .index_count = 6,
                          .indices = wing_indices,
                          .positions = wings,
                          .normals = wing_normals,
                          .uvs = {wing_uvs}};
}

static void a_mirror_seam_splits_its_vertices_with_all_their_data(void **state)
{
    (void)state;
    fx_primitive p = make_wings();
    p.influences = 1;
    p.joints = (uint16_t[]){0, 1, 2, 3};
    p.weights = (float[]){1, 1, 1, 1};
    p.target_count = 1;
    p.targets = &(fx_morph_target){.positions = wings};
    fx_arena arena = {0};
    fx_material material = bumpy();
    assert_true(fx_complete_primitive(&p, &material, &arena));
    assert_int_equal(p.vertex_count, 6);
    for (int i = 0; i < 6; i++) {
        double t[3], b[3], n[3];
        frame_of(&p, p.indices[i], t, b, n);
        assert_close(t[0], i < 3 ? 1 : -1, 1e-6);
        assert_close(b[1], 1, 1e-6);
        assert_int_equal(p.joints[p.indices[i]], wing_indices[i]);
        assert_memory_equal(p.targets->positions[p.indices[i]], wings[wing_indices[i]],
                            sizeof *wings);
    }
    fx_arena_free(&arena);
}

static void without_uvs_a_tangent_is_still_a_unit_across_the_normal(void **state)
{
    (void)state;
    fx_primitive p = make_wings();
    p.uvs[0] = NULL;
    p.normals = (float[4][3]){{0, 5, 0}, {2, 0, 0}, {0, 0, 0}, {1, 1, 1}};
    fx_normalize_directions(&p);
    assert_close(p.normals[2][2], 1, 0);
    fx_arena arena = {0};
    fx_material material = bumpy();
    assert_true(fx_complete_primitive(&p, &material, &arena));
    for (uint32_t v = 0; v < 4; v++) {
        double t[3], b[3], n[3];
        frame_of(&p, v, t, b, n);
        assert_close(fx_dot(t, t), 1, 1e-6);
        assert_close(fx_dot(b, b), 1, 1e-6);
    }
    fx_arena_free(&arena);
}

static void missing_normals_are_flat_and_face_anticlockwise(void **state)
{
    (void)state;
    fx_primitive p = make_wings();
    p.normals = NULL;
    p.positions = (float[4][3]){{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, -1}};
    fx_arena arena = {0};
    fx_material material = fx_default_material();
    assert_true(fx_complete_primitive(&p, &material, &arena));
    assert_true(p.is_faceted && p.vertex_count == 6 && !p.tangents);
    for (int i = 0; i < 6; i++)
        assert_close(p.normals[p.indices[i]][i < 3 ? 2 : 0], i < 3 ? 1 : -1, 0);
    fx_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tangents_follow_the_picture_through_its_uv_set_and_transform),
        cmocka_unit_test(a_mirror_seam_splits_its_vertices_with_all_their_data),
        cmocka_unit_test(without_uvs_a_tangent_is_still_a_unit_across_the_normal),
        cmocka_unit_test(missing_normals_are_flat_and_face_anticlockwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
