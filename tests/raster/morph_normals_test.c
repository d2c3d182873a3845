/* A morphed normal has the direction of its sum, however long that is. */
#include "tests/support/stage.h"

static void a_morphed_normal_may_have_any_length(void **state)
{
    (void)state;
    enum { TARGETS = 3, SIDE = 16 };
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        stage *s = stage_create(SIDE, SIDE);
        stage_material(s);
        s->look.view = FX_VIEW_NORMAL;
        stage_prop *prop = stage_square(s, 1, 1);
        float offsets[TARGETS][4][3], weights[TARGETS];
        fx_morph_target targets[TARGETS];
        double sum[3] = {0, 0, 1};
        for (int t = 0; t < TARGETS; t++) {
            weights[t] = (float)seeded_real(&seed, 0, 1);
            targets[t] = (fx_morph_target){.normals = offsets[t]};
            for (int k = 0; k < 3; k++) {
                float offset = (float)seeded_real(&seed, k == 2 ? -0.25 : -1, 1);
                for (int v = 0; v < 4; v++)
                    offsets[t][v][k] = offset;
                sum[k] += weights[t] * offset;
            }
        }
        prop->primitive.target_count = TARGETS;
        prop->primitive.targets = targets;
        prop->weights = weights;
        stage_draw(s);
        fx_normalize(sum);
        for (int k = 0; k < 3; k++)
            assert_close(stage_pixel(s, SIDE / 2, SIDE / 2) >> (16 - 8 * k) & 255,
                         127.5 + 127.5 * sum[k], 1.5);
        stage_destroy(s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_morphed_normal_may_have_any_length)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
