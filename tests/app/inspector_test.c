/* The inspector's pages, driven with no window. */
#include "tests/app/driver.h"

#include <string.h>

#include "app/inspector/inspector.h"

#define TABLE "docs/lessons/table.ini"

static inspector *open_inspector(driver *d, int width, int height)
{
    driver_open(d, TABLE, width, height);
    drive_key(d, 'i');
    assert_ptr_equal(d->viewer->mode, &inspector_mode);
    return d->viewer->mode_state;
}

static uint32_t shown_at(const driver *d, int x, int y)
{
    return d->viewer->picture.pixels[y * d->viewer->picture.pitch + x] & 0xffffff;
}

static void a_click_picks_a_pixel_and_a_drag_moves_the_camera(void **state)
{
    (void)state;
    driver d;
    const inspector *in = open_inspector(&d, 640, 360);
    drive_drag(&d, BUTTON_LEFT, 300, 200, 1, 0);
    assert_true(in->history->x == 300 && in->history->y == 200);
    assert_int_equal(in->history->color, shown_at(&d, 300, 200));
    assert_false(d.viewer->live.shot.has_camera);
    drive_drag(&d, BUTTON_LEFT, 280, 150, 30, 0);
    assert_true(d.viewer->live.shot.has_camera);
    assert_int_equal(in->history->x, 300);
    driver_close(&d);
}

static void keys_move_the_pixel_and_walk_its_stages_in_a_small_window(void **state)
{
    (void)state;
    driver d;
    const inspector *in = open_inspector(&d, 320, 240);
    drive_key(&d, KEY_LEFT);
    drive_key(&d, KEY_DOWN | WITH_SHIFT);
    assert_true(in->history->x == 159 && in->history->y == 130);
    for (int i = 0; i < 20; i++)
        drive_key(&d, 'j');
    assert_string_equal(in->history->events[in->event].stage, "store");
    for (int i = 0; i < 15; i++)
        drive_key(&d, KEY_UP | WITH_SHIFT);
    assert_int_equal(in->history->y, 0);
    assert_string_equal(in->history->events[in->event].stage, "store");
    driver_close(&d);
}

static void the_stepper_plays_to_the_ordinary_frame(void **state)
{
    (void)state;
    driver d;
    const inspector *in = open_inspector(&d, 320, 240);
    const uint64_t plain = fx_checksum(&d.viewer->picture, 0);
    drive_key(&d, '2');
    drive_key(&d, KEY_HOME);
    drive_key(&d, KEY_RIGHT);
    assert_int_equal(in->steps->shown, 2);
    drive_key(&d, KEY_DOWN);
    assert_int_equal(in->steps->runs[in->steps->shown_run].phase, FX_PHASE_DEPTH);
    drive_key(&d, KEY_RIGHT);
    assert_int_equal(in->steps->runs[in->steps->shown_run].phase, FX_PHASE_STENCIL);
    assert_true(fx_checksum(&d.viewer->picture, 0) != plain);
    d.viewer->speed = 100;
    drive_key(&d, ' ');
    drive_for(&d, SECOND / 2);
    assert_false(in->plays_steps);
    assert_true(fx_checksum(&d.viewer->picture, 0) == plain);
    drive_key(&d, KEY_HOME);
    drive_key(&d, 'i');
    assert_true(fx_checksum(&d.viewer->picture, 0) == plain);
    driver_close(&d);
}

static void the_split_keeps_the_left_and_can_be_dragged(void **state)
{
    (void)state;
    driver d;
    open_inspector(&d, 480, 300);
    const uint32_t lit[2] = {shown_at(&d, 150, 200), shown_at(&d, 300, 200)};
    drive_key(&d, '3');
    drive_key(&d, 'y');
    drive_key(&d, 'v');
    assert_true(shown_at(&d, 150, 200) == lit[0] && shown_at(&d, 300, 200) != lit[1]);
    drive_drag(&d, BUTTON_LEFT, 241, 150, -120, 0);
    assert_true(shown_at(&d, 150, 200) != lit[0]);
    assert_false(d.viewer->live.shot.has_camera);
    driver_close(&d);
}

static void outside_the_controls_leave_the_frozen_camera_alone(void **state)
{
    (void)state;
    driver d;
    open_inspector(&d, 320, 240);
    drive_key(&d, '5');
    const fx_camera before = d.viewer->live.shot.outside;
    drive_key(&d, KEY_LEFT);
    assert_true(d.viewer->live.shot.outside.eye[0] != before.eye[0]);
    assert_false(d.viewer->live.shot.has_camera);
    driver_close(&d);
}

static void every_flaw_can_be_reached_by_keyboard(void **state)
{
    (void)state;
    driver d;
    open_inspector(&d, 320, 240);
    drive_key(&d, '4');
    for (int i = 0; i < 3; i++)
        drive_key(&d, KEY_TAB);
    for (int flaw = 0; flaw < FX_FLAW_COUNT; flaw++) {
        drive_key(&d, KEY_DOWN);
        drive_key(&d, KEY_ENTER);
    }
    assert_int_equal(d.viewer->live.shot.look.flaws, (1u << FX_FLAW_COUNT) - 1);
    assert_int_equal(d.viewer->error.status, FX_OK);
    driver_close(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_click_picks_a_pixel_and_a_drag_moves_the_camera),
        cmocka_unit_test(keys_move_the_pixel_and_walk_its_stages_in_a_small_window),
        cmocka_unit_test(the_stepper_plays_to_the_ordinary_frame),
        cmocka_unit_test(the_split_keeps_the_left_and_can_be_dragged),
        cmocka_unit_test(outside_the_controls_leave_the_frozen_camera_alone),
        cmocka_unit_test(every_flaw_can_be_reached_by_keyboard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
