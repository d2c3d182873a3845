/* Each example of an effect has the same bits on every instruction set and any number of threads.
 */
#include "app/sources.h"
#include "platform/threads.h"
#include "tests/support/check.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 131, HEIGHT = 77 };

static const char *const EXAMPLES[] = {
    "parallax", "detail", "triplanar", "coat", "decal", "reflection", "brushed", "rim",    "rooms",
    "sand",     "liquid", "dissolve",  "fade", "sway",  "fog",        "pattern", "scroll",
};

static void draw(const fx_scene *scene, const fx_shot *shot, fx_renderer_desc desc,
                 uint32_t *pixels)
{
    fx_renderer *renderer = fx_renderer_create(&desc, NULL);
    fx_target target = {.width = WIDTH, .height = HEIGHT, .pitch = WIDTH};
    target.pixels = pixels;
    assert_true(renderer && fx_render(renderer, scene, shot, &target, NULL));
    fx_renderer_destroy(renderer);
}

static void every_instruction_set_and_thread_count_agrees(void **state)
{
    (void)state;
    static uint32_t want[WIDTH * HEIGHT], got[WIDTH * HEIGHT];
    thread_pool *pool = thread_pool_create(3, NULL);
    assert_non_null(pool);
    for (size_t e = 0; e < sizeof EXAMPLES / sizeof *EXAMPLES; e++) {
        char path[80];
        snprintf(path, sizeof path, "data/examples/effects/%s.ini", EXAMPLES[e]);
        fx_error err;
        sources list = {0};
        fx_scene *scene =
            fx_scene_load(&(fx_scene_desc){.path = path, .files = sources_files(&list)}, &err);
        if (!scene)
            fail_msg("%s", err.message);
        fx_shot shot = fx_scene_default_shot(scene);
        for (int view = FX_VIEW_LIT; view <= FX_VIEW_NORMAL; view++) {
            shot.time = 3 + view, shot.look.view = (fx_view)view;
            draw(scene, &shot, (fx_renderer_desc){.isa = FX_ISA_SCALAR}, want);
            for (int isa = FX_ISA_SCALAR; isa < FX_ISA_COUNT; isa++) {
                if (!fx_isa_available((fx_isa)isa))
                    continue;
                draw(scene, &shot,
                     (fx_renderer_desc){.isa = (fx_isa)isa, .jobs = thread_pool_jobs(pool)}, got);
                if (memcmp(want, got, sizeof want) != 0)
                    fail_msg("%s differs on %s in view %d", path, fx_isa_name((fx_isa)isa), view);
            }
        }
        fx_scene_destroy(scene);
        sources_clear(&list);
    }
    thread_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_and_thread_count_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
