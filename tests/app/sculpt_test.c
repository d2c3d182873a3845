/* Sculpting in the viewer never loses work. */
#include "tests/app/driver.h"

#include <string.h>

#include "app/compare/lab.h"
#include "app/tour/tour.h"

enum { WIDTH = 480, HEIGHT = 240 };

static char scene_path[MAX_PATH_BYTES], saved_path[MAX_PATH_BYTES];

static void write_text(const char *path, const char *text)
{
    output *out = output_open(path, OUTPUT_REPLACE, NULL);
    assert_non_null(out);
    fx_sink sink = output_sink(out);
    assert_true(output_close(out, sink.write(sink.user, text, strlen(text)), NULL));
}

static void write_scene(const char *more)
{
    char text[200];
    snprintf(text, sizeof text,
             "[scene]\nversion = 1\n[camera]\nposition = 3 30 24\ntarget = 3 0 4\n"
             "[terrain]\nchunks = 3\nkind = plain\n%s",
             more);
    write_text(scene_path, text);
}

static double height_at(const driver *d, double x, double z)
{
    return fx_terrain_height(fx_scene_terrain(d->studio.scene), x, z);
}

/* Raises the ground that is in the middle of the picture. */
static double open_and_sculpt(driver *d)
{
    remove(saved_path);
    write_scene("");
    driver_open(d, scene_path, WIDTH, HEIGHT);
    drive_key(d, 'k');
    drive_drag(d, BUTTON_LEFT, WIDTH / 2, HEIGHT / 2, 0, 0);
    double top = height_at(d, 3, 4);
    assert_true(top > 0.05);
    for (int i = 0; i < 4; i++)
        assert_true(height_at(d, 3 + (i == 0) - (i == 1), 4 + (i == 2) - (i == 3)) < top);
    return top;
}

static void close_and_clean(driver *d)
{
    driver_close(d);
    remove(scene_path);
    remove(saved_path);
}

static void quitting_asks_until_the_work_is_undone_saved_or_given_up(void **state)
{
    (void)state;
    const int answers[] = {'z' | WITH_CTRL, 's', 'd'};
    for (int i = 0; i < COUNT_OF(answers); i++) {
        driver d;
        open_and_sculpt(&d);
        drive(&d, &(event){.kind = EVENT_QUIT});
        assert_false(d.last.wants_to_quit);
        drive_key(&d, KEY_ESCAPE);
        assert_false(d.last.wants_to_quit || d.viewer->saving.is_asking);
        if (i > 0)
            drive(&d, &(event){.kind = EVENT_QUIT});
        drive_key(&d, answers[i]);
        if (i == 0)
            drive(&d, &(event){.kind = EVENT_QUIT});
        assert_true(d.last.wants_to_quit);
        assert_int_equal(file_exists(saved_path), answers[i] == 's');
        close_and_clean(&d);
    }
}

static void cancelling_forgets_the_lab_that_was_asked_for(void **state)
{
    (void)state;
    driver d;
    open_and_sculpt(&d);
    assert_true(viewer_follow(d.viewer, &tour_guide, NULL));
    drive_key(&d, 'l');
    assert_true(d.viewer->saving.is_asking);
    drive_key(&d, KEY_ESCAPE);
    drive(&d, &(event){.kind = EVENT_DROP, .path = "data/models/dancer-low.glb"});
    drive_key(&d, 'd');
    drive_for(&d, SECOND);
    assert_string_equal(d.studio.file, "data/models/dancer-low.glb");
    assert_true(d.viewer->mode != &lab_mode && !d.studio.settings.compares);
    close_and_clean(&d);
}

static void a_changed_scene_file_waits_for_an_answer(void **state)
{
    (void)state;
    driver d;
    double top = open_and_sculpt(&d);
    write_scene("detail = 3\n");
    drive_for(&d, 2 * SECOND);
    assert_true(d.viewer->saving.is_asking);
    assert_close(height_at(&d, 3, 4), top, 0);
    drive_key(&d, 's');
    drive_for(&d, SECOND);
    assert_true(fx_terrain_get_info(fx_scene_terrain(d.studio.scene))->is_from_saved);
    assert_close(height_at(&d, 3, 4), top, 0);
    close_and_clean(&d);
}

static void saving_keeps_the_history(void **state)
{
    (void)state;
    driver d;
    open_and_sculpt(&d);
    drive_key(&d, 's' | WITH_CTRL);
    drive_for(&d, 2 * SECOND);
    drive_key(&d, 'z' | WITH_CTRL);
    assert_close(height_at(&d, 3, 4), 0, 0.001);
    drive(&d, &(event){.kind = EVENT_QUIT});
    assert_false(d.last.wants_to_quit);
    close_and_clean(&d);
}

static void a_file_that_was_not_loaded_is_not_replaced(void **state)
{
    (void)state;
    driver d;
    open_and_sculpt(&d);
    write_text(saved_path, "other work");
    uint64_t stamp = file_stamp(saved_path);
    drive(&d, &(event){.kind = EVENT_QUIT});
    drive_key(&d, 's');
    assert_false(d.last.wants_to_quit);
    assert_int_not_equal(d.viewer->error.status, FX_OK);
    assert_int_equal(file_stamp(saved_path), stamp);
    close_and_clean(&d);
}

int main(int argc, char **argv)
{
    (void)argc;
    snprintf(scene_path, sizeof scene_path, "%s.ini", argv[0]);
    snprintf(saved_path, sizeof saved_path, "%s" FX_TERRAIN_SUFFIX, argv[0]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quitting_asks_until_the_work_is_undone_saved_or_given_up),
        cmocka_unit_test(cancelling_forgets_the_lab_that_was_asked_for),
        cmocka_unit_test(a_changed_scene_file_waits_for_an_answer),
        cmocka_unit_test(saving_keeps_the_history),
        cmocka_unit_test(a_file_that_was_not_loaded_is_not_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
