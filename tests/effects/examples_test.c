/* Each example of an effect has the same bits on every instruction set and any number of threads.
 */
#include "app/sources.h"
#include "tests/support/check.h"
#include "tests/support/drawing.h"

#include <stdio.h>

enum { WIDTH = 131, HEIGHT = 77 };

static const char *const EXAMPLES[] = {
    "parallax", "detail", "triplanar", "coat", "decal", "reflection", "brushed", "rim",    "rooms",
    "sand",     "liquid", "dissolve",  "fade", "sway",  "fog",        "pattern", "scroll",
};

static void every_instruction_set_and_thread_count_agrees(void **state)
{
    (void)state;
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
            assert_same_bits_everywhere(scene, &shot, WIDTH, HEIGHT);
        }
        fx_scene_destroy(scene);
        sources_clear(&list);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_and_thread_count_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
