#include "tests/app/driver.h"

#include <string.h>

#include "app/compare/lab.h"
#include "app/inspector/inspector.h"
#include "app/timings.h"
#include "app/tour/tour.h"

static itinerary plan;

static void start_tour(driver *d, int stop)
{
    assert_true(itinerary_read(&plan, FX_QUALITY_HIGH, NULL));
    driver_open(d, plan.stops[stop].file, 64, 48);
    assert_true(viewer_follow(d->viewer, &tour_guide, NULL));
    d->viewer->frame_period = SECOND / 10;
    drive(d, NULL);
}

static bool shows(const driver *d, const char *file)
{
    return strcmp(d->studio.file, file) == 0;
}

static bool is_black(const fx_target *screen)
{
    for (int i = 0; i < screen->width * screen->height; i++)
        if (screen->pixels[i] & 0xffffff)
            return false;
    return true;
}

/* Goes to a second before the end, and waits there for the next scene to have been loaded. */
static void skip_to_the_end(driver *d)
{
    d->viewer->live.shot.time = viewer_duration(d->viewer) - 1;
    drive(d, NULL);
    const char *next = plan.stops[(itinerary_find(&plan, d->studio.file) + 1) % plan.count].file;
    assert_true(d->studio.ahead || !d->viewer->is_guided);
    while (d->studio.ahead && !studio_load_ahead(&d->studio, next))
        continue;
}

static void every_scene_fades_into_the_next_and_the_last_into_the_first(void **state)
{
    (void)state;
    driver d;
    start_tour(&d, 0);
    assert_true(d.viewer->curtain == 0);
    d.viewer->hides_interface = true;
    for (int stop = 0; stop < plan.count; stop++) {
        assert_true(shows(&d, plan.stops[stop].file));
        assert_true(d.viewer->live.scene->seconds >= 10);
        skip_to_the_end(&d);
        int frames = 0;
        for (double curtain = 0; shows(&d, plan.stops[stop].file); frames++) {
            assert_true(d.viewer->curtain >= curtain && frames < 15);
            curtain = d.viewer->curtain;
            drive(&d, NULL);
        }
        assert_true(frames >= 9 && is_black(&d.screen));
        drive_for(&d, SECOND);
        assert_true(d.viewer->curtain == 0 && d.viewer->is_guided);
        assert_int_equal(d.viewer->error.status, FX_OK);
    }
    assert_true(shows(&d, plan.stops[0].file));
    driver_close(&d);
}

static void the_user_keeps_the_camera_and_the_scene_until_enter(void **state)
{
    (void)state;
    const event inputs[] = {{.kind = EVENT_KEY_DOWN, .key = '7'},
                            {.kind = EVENT_KEY_DOWN, .key = KEY_ENTER},
                            {.kind = EVENT_BUTTON_DOWN, .button = BUTTON_LEFT},
                            {.kind = EVENT_WHEEL, .wheel = 1}};
    driver d;
    start_tour(&d, 0);
    drive_key(&d, KEY_F(11));
    for (int i = 0; i < COUNT_OF(inputs); i++) {
        assert_true(d.viewer->is_guided && !d.viewer->live.shot.has_camera);
        skip_to_the_end(&d);
        drive_for(&d, SECOND / 2);
        assert_true(d.viewer->curtain > 0);
        drive(&d, &inputs[i]);
        drive_for(&d, SECOND);
        assert_true(d.viewer->live.shot.has_camera && d.viewer->curtain == 0);
        assert_true(shows(&d, plan.stops[0].file));
        drive_key(&d, KEY_ENTER);
    }
    skip_to_the_end(&d);
    drive_for(&d, 2 * SECOND);
    assert_true(shows(&d, plan.stops[1].file));
    driver_close(&d);
}

static void a_key_in_the_last_frame_still_keeps_the_scene(void **state)
{
    (void)state;
    driver d;
    start_tour(&d, 0);
    skip_to_the_end(&d);
    for (int i = 0; i < 15 && !d.viewer->file_to_load[0]; i++)
        drive(&d, NULL);
    assert_string_equal(d.viewer->file_to_load, plan.stops[1].file);
    drive_key(&d, '7');
    drive_for(&d, SECOND);
    assert_true(shows(&d, plan.stops[0].file));
    driver_close(&d);
}

static void the_tour_resumes_from_the_inspector_with_its_pipeline_whole(void **state)
{
    (void)state;
    driver d;
    start_tour(&d, 0);
    drive_key(&d, 'i');
    assert_true(d.viewer->mode == &inspector_mode && !d.viewer->is_guided);
    d.viewer->live.shot.look.flaws = 1u << FX_FLAW_AFFINE;
    drive_key(&d, KEY_ENTER);
    assert_true(d.viewer->mode != &inspector_mode && d.viewer->is_guided && d.viewer->is_playing);
    assert_int_equal(d.viewer->live.shot.look.flaws, 0);
    driver_close(&d);
}

static void drop(driver *d, const char *path)
{
    drive(d, &(event){.kind = EVENT_DROP, .path = path});
    drive(d, NULL);
    assert_true(shows(d, path));
}

static void the_lab_is_one_key_away_and_so_is_the_way_back(void **state)
{
    (void)state;
    driver d;
    start_tour(&d, 1);
    drive_key(&d, 'l');
    assert_true(d.viewer->mode == &lab_mode);
    assert_true(shows(&d, plan.stops[1].figure[0] ? plan.stops[1].figure : LAB_FIGURE));
    drive_key(&d, KEY_ENTER);
    assert_true(d.viewer->is_guided && d.viewer->mode != &lab_mode);
    assert_true(shows(&d, plan.stops[1].file));

    drop(&d, "data/models/dancer-low.glb");
    drive_key(&d, 'l');
    assert_true(d.viewer->mode == &lab_mode && shows(&d, "data/models/dancer-low.glb"));
    drop(&d, "data/models/lantern.glb");
    assert_true(d.viewer->mode != &lab_mode && d.viewer->error.status == FX_BAD_INPUT);
    drop(&d, "data/models/acolyte-low.glb");
    assert_true(d.viewer->mode == &lab_mode);

    viewer_open(d.viewer, plan.stops[2].file); /* as the menu does */
    drive_for(&d, SECOND / 2);
    assert_true(shows(&d, plan.stops[2].file) && d.viewer->mode != &lab_mode);
    assert_int_equal(d.viewer->error.status, FX_OK);
    driver_close(&d);
}

static void a_machine_that_cannot_keep_up_gets_the_low_forms(void **state)
{
    (void)state;
    driver d;
    start_tour(&d, 1);
    for (int frame = 0; frame < 30; frame++)
        governor_note(&d.viewer->detail.governor, 200, 3);
    drive_for(&d, SECOND);
    assert_true(itinerary_read(&plan, FX_QUALITY_LOW, NULL));
    assert_true(shows(&d, "ritual-low") && d.viewer->is_guided);
    skip_to_the_end(&d);
    drive_for(&d, 2 * SECOND);
    assert_true(shows(&d, "dunes-low") && d.viewer->is_guided);
    driver_close(&d);
}

static void a_spike_is_uneven_and_a_slope_is_not(void **state)
{
    (void)state;
    double ms[100];
    for (int i = 0; i < COUNT_OF(ms); i++)
        ms[i] = 100 + i;
    assert_close(unevenness_at(ms, 100, 50), 1, 1e-12);
    assert_close(unevenness_at(ms, 100, 0), 100 / 115.5, 1e-12);
    assert_close(unevenness_at(ms, 100, 99), 199 / 183.5, 1e-12);
    assert_close(unevenness_at(ms, 1, 0), 1, 1e-12);
    ms[50] = 450;
    assert_close(unevenness_at(ms, 100, 50), 3, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_fades_into_the_next_and_the_last_into_the_first),
        cmocka_unit_test(the_user_keeps_the_camera_and_the_scene_until_enter),
        cmocka_unit_test(a_key_in_the_last_frame_still_keeps_the_scene),
        cmocka_unit_test(the_tour_resumes_from_the_inspector_with_its_pipeline_whole),
        cmocka_unit_test(the_lab_is_one_key_away_and_so_is_the_way_back),
        cmocka_unit_test(a_machine_that_cannot_keep_up_gets_the_low_forms),
        cmocka_unit_test(a_spike_is_uneven_and_a_slope_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
