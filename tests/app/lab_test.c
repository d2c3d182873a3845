#include "tests/app/driver.h"

#include "app/compare/lab.h"

/* Steps until the lab has nothing left to do. */
static uint64_t settle(driver *d)
{
    drive(d, NULL);
    for (int i = 0; i < 10000 && d->last.has_drawn; i++)
        drive(d, NULL);
    assert_false(d->last.has_drawn);
    assert_int_equal(d->viewer->error.status, FX_OK);
    const lab *l = d->viewer->mode_state;
    return fx_checksum(&l->cells[FX_TECHNIQUE_VERTEX].picture, 0);
}

static lab *open_lab(driver *d)
{
    *d =
        (driver){.request = {.file = "builtin:models/dancer-low.glb", .settings = default_settings},
                 .now = SECOND};
    settings *set = &d->request.settings;
    set->compares = true;
    set->threads = set->knobs[FX_KNOB_ANGLES] = set->knobs[FX_KNOB_SPRITE_FPS] = 1;
    assert_true(studio_open(&d->studio, &d->request, true, NULL));
    d->viewer = viewer_create(&d->studio, NULL);
    assert_true(d->viewer && picture_resize(&d->screen, 640, 400, NULL));
    assert_true(viewer_enter(d->viewer, &lab_mode, NULL));
    d->viewer->is_playing = false;
    lab *l = d->viewer->mode_state;
    l->all.width = l->all.height = 32;
    return l;
}

static void overlays_come_and_go_and_a_paused_lab_rests(void **state)
{
    (void)state;
    driver d;
    open_lab(&d);
    uint64_t plain = settle(&d);
    for (int key = '1'; key <= '4'; key++) {
        drive_key(&d, key);
        assert_true(settle(&d) != plain);
        drive_key(&d, key);
        assert_true(settle(&d) == plain);
    }
    drive_key(&d, '.');
    assert_true(settle(&d) != plain);
    driver_close(&d);
}

static void a_knob_bakes_its_own_technique_again_and_a_clip_bakes_all(void **state)
{
    (void)state;
    driver d;
    lab *l = open_lab(&d);
    const entrant *entrants = l->all.entrants;
    uint64_t before = settle(&d);
    int rigid = entrants[FX_TECHNIQUE_RIGID].generation;
    double error = entrants[FX_TECHNIQUE_VERTEX].vertex_error.rms;
    comparison_set_knob(&l->all, FX_KNOB_BITS, 4);
    d.viewer->is_picture_stale = true;
    assert_true(settle(&d) != before);
    assert_true(entrants[FX_TECHNIQUE_VERTEX].vertex_error.rms > error);
    assert_int_equal(entrants[FX_TECHNIQUE_RIGID].generation, rigid);

    drive_key(&d, KEY_PAGE_UP); /* past the rest pose, to the last clip */
    settle(&d);
    for (int i = 0; i < FX_TECHNIQUE_COUNT; i++)
        assert_int_equal(fx_bake_get_info(entrants[i].bake)->clip,
                         d.viewer->live.scene->clip_count - 1);
    driver_close(&d);
}

static void a_crowd_is_framed_and_plotted(void **state)
{
    (void)state;
    driver d;
    lab *l = open_lab(&d);
    settle(&d);
    double height = d.viewer->live.shot.camera.eye[1];
    lab_set_crowd(l, 30);
    d.viewer->is_picture_stale = true;
    settle(&d);
    assert_true(d.viewer->live.shot.camera.eye[1] > 2 * height);
    for (int i = 0; i < FX_TECHNIQUE_COUNT * PLOT_POINTS; i++)
        assert_true(l->plot[i / PLOT_POINTS][i % PLOT_POINTS] >= 0);
    driver_close(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlays_come_and_go_and_a_paused_lab_rests),
        cmocka_unit_test(a_knob_bakes_its_own_technique_again_and_a_clip_bakes_all),
        cmocka_unit_test(a_crowd_is_framed_and_plotted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
