/* Random worlds give the same picture on every instruction set and any number of threads. */
#include "platform/threads.h"
#include "tests/support/stage.h"

static void add_random_material(stage *s, uint64_t *seed)
{
    fx_material *m = stage_material(s);
    m->roughness = (float)fmin(seeded_real(seed, 0, 1.3), 1),
    m->metalness = (float)seeded_below(seed, 2);
    m->alpha_mode = seeded_below(seed, 3) ? FX_ALPHA_OPAQUE : (fx_alpha_mode)seeded_below(seed, 3);
    m->double_sided = seeded_below(seed, 2), m->unlit = !seeded_below(seed, 5);
    m->is_classic = !seeded_below(seed, 5), m->emission[1] = seeded_below(seed, 4) ? 0 : 2;
    int side = seeded_below(seed, 2) ? 32 : 21;
    for (int kind = 0; kind <= FX_MAP_OCCLUSION; kind++) {
        if (seeded_below(seed, 2))
            continue;
        fx_sampler *sampler =
            &stage_noise_map(s, (fx_map_kind)kind, side, 32, (uint32_t)kind)->sampler;
        if (seeded_below(seed, 3))
            continue;
        for (int k = 0; k < 2; k++)
            sampler->wrap[k] = (fx_wrap)seeded_below(seed, 3);
        sampler->mip = (fx_mip_filter)seeded_below(seed, 3);
        sampler->nearest_magnified = seeded_below(seed, 2);
    }
}

static void add_random_prop(stage *s, uint64_t *seed)
{
    add_random_material(s, seed);
    int cells = 2 << seeded_below(seed, 5);
    stage_prop *prop =
        seeded_below(seed, 2) ? stage_sphere(s, cells, 3) : stage_square(s, cells, 5);
    double size = fx_exp2(seeded_real(seed, -2, 2.5)), scale[3], to[3], turn[3];
    bool is_even = seeded_below(seed, 2);
    for (int k = 0; k < 3; k++) {
        scale[k] = is_even ? size : size * seeded_real(seed, -1, 1);
        to[k] = seeded_real(seed, -2, 2), turn[k] = seeded_real(seed, -1.6, 1.6);
    }
    stage_place(prop, scale, turn[0], turn[1], to);
    fx_primitive *p = &prop->primitive;
    if (seeded_below(seed, 4))
        return;
    p->colors = fx_arena_alloc(&s->model.arena, (size_t)p->vertex_count, sizeof *p->colors);
    for (int i = 0; i < 4 * p->vertex_count; i++)
        p->colors[i / 4][i % 4] = (float)seeded_real(seed, 0, 1);
}

static stage *random_stage(uint64_t seed)
{
    int width = 65 + seeded_below(&seed, 100);
    stage *s = stage_create(width, 40 + seeded_below(&seed, 80));
    s->camera.ortho_height = seeded_below(&seed, 5) ? 0 : 5;
    s->look.view =
        seeded_below(&seed, 4) ? FX_VIEW_LIT : (fx_view)seeded_below(&seed, FX_VIEW_STENCIL + 1);
    s->look.tonemap = (fx_tonemap)seeded_below(&seed, 2), s->look.ambient[2] = 0.1f;
    s->look.bloom = (float)seeded_below(&seed, 2), s->look.shadows = seeded_below(&seed, 2);
    for (int i = 0; i < 8; i++)
        add_random_prop(s, &seed);
    for (int i = seeded_below(&seed, 5); i > 0; i--) {
        double at[3];
        for (int k = 0; k < 3; k++)
            at[k] = seeded_real(&seed, -3, 4);
        fx_light *light = &stage_light(s, (fx_light_kind)(i % 3), at, 1)->light;
        light->intensity = (float)fx_exp2(seeded_real(&seed, 0, 8));
        light->range = 5 * (float)seeded_below(&seed, 2);
    }
    return s;
}

static void every_instruction_set_and_thread_count_agrees(void **state)
{
    (void)state;
    thread_pool *pool = thread_pool_create(3, NULL);
    assert_non_null(pool);
    for (uint64_t seed = 0; seed < 90; seed++) {
        stage *s = random_stage(seed);
        s->look.quality = seed < 60 ? FX_QUALITY_HIGH : FX_QUALITY_LOW;
        size_t count = (size_t)s->width * (size_t)s->height;
        s->renderer.isa = FX_ISA_SCALAR;
        const uint32_t *want = fx_arena_copy(&s->model.arena, stage_draw(s), count, sizeof *want);
        for (int isa = FX_ISA_COUNT - 1; isa >= FX_ISA_BEST; isa--) {
            if (isa == FX_ISA_SCALAR || !fx_isa_available((fx_isa)isa))
                continue;
            s->renderer = (fx_renderer_desc){.isa = (fx_isa)isa,
                                             .jobs = isa ? (fx_jobs){0} : thread_pool_jobs(pool)};
            const uint32_t *got = stage_draw(s);
            for (int i = 0; i < (int)count; i++)
                if (got[i] != want[i])
                    fail_msg("seed %d, %s: pixel %d,%d is %08x, not %08x", (int)seed,
                             isa ? fx_isa_name((fx_isa)isa) : "three threads", i % s->width,
                             i / s->width, got[i], want[i]);
        }
        stage_destroy(s);
    }
    thread_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_and_thread_count_agrees)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
