/* The forms of the tour that old machines play. */
#include "tests/inspect/sitting.h"

#include "tests/support/drawing.h"

enum { MOST_TRIANGLES = 5000, FRAMES_A_SECOND = 2 };

static const char *const SCENES[] = {"harbour", "ritual", "dunes", "rooms", "dancers"};

static sitting *sit_low(const char *name, int width, int height)
{
    char path[64];
    snprintf(path, sizeof path, "data/scenes/%s-low.ini", name);
    sitting *s = sit(path, width, height);
    s->shot.look.quality = FX_QUALITY_LOW;
    return s;
}

static void each_frame_has_few_triangles_with_its_shadow_volumes(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof SCENES / sizeof *SCENES; i++) {
        sitting *s = sit_low(SCENES[i], 320, 240);
        int64_t most_faces = 0;
        for (int frame = 0; frame < fx_scene_get_info(s->scene)->seconds * FRAMES_A_SECOND;
             frame++) {
            s->shot.time = (double)frame / FRAMES_A_SECOND;
            draw(s);
            const fx_stats *stats = fx_renderer_stats(s->renderer);
            if (stats->triangles + stats->shadow_faces >= MOST_TRIANGLES)
                fail_msg("%s at %g s has %d triangles and %d faces of volumes", SCENES[i],
                         s->shot.time, (int)stats->triangles, (int)stats->shadow_faces);
            most_faces = stats->shadow_faces > most_faces ? stats->shadow_faces : most_faces;
        }
        assert_true(most_faces > 0);
        rise(s);
    }
}

/* These have the fog, water, portals and shadows that a stage of props lacks. */
static void each_scene_has_the_same_bits_everywhere(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof SCENES / sizeof *SCENES; i++) {
        sitting *s = sit_low(SCENES[i], 8, 8);
        for (int second = 2; second < 24; second += 5) {
            s->shot.time = second;
            assert_same_bits_everywhere(s->scene, &s->shot, 203, 150);
        }
        rise(s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_frame_has_few_triangles_with_its_shadow_volumes),
        cmocka_unit_test(each_scene_has_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
