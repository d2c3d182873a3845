#include "tests/app/driver.h"

#include <string.h>

#include "app/builtin.h"

#define DANCER "builtin:models/dancer-low.glb"
#define STILL_LIFE "builtin:models/lantern.glb"
#define PI 3.14159265358979323846

enum { WIDTH = 160, HEIGHT = 120 };

static char scratch[MAX_PATH_BYTES];

static void write_scratch(const char *builtin, size_t bytes_short)
{
    fx_bytes bytes = builtin_find(builtin)->bytes;
    output *out = output_open(scratch, OUTPUT_REPLACE, NULL);
    assert_true(
        output_close(out, output_sink(out).write(out, bytes.data, bytes.size - bytes_short), NULL));
}

static double distance(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void it_sleeps_when_nothing_changes(void **state)
{
    (void)state;
    driver d;
    driver_open(&d, STILL_LIFE, WIDTH, HEIGHT);
    assert_true(d.last.has_drawn && d.last.wake_at == NEVER && d.viewer->live.shot.look.floor);
    drive(&d, &(event){.kind = EVENT_POINTER_MOVE, .x = 9, .y = 9});
    assert_false(d.last.has_drawn);
    drive_key(&d, 'g');
    assert_false(d.viewer->live.shot.look.floor);
    d.now = d.last.wake_at; /* the notice goes */
    drive(&d, NULL);
    assert_true(d.last.has_drawn && d.last.wake_at == NEVER);
    drive(&d, &(event){.kind = EVENT_KEY_DOWN, .key = 'w'});
    assert_true(d.last.wake_at != NEVER);
    drive(&d, &(event){.kind = EVENT_FOCUS_LOST}); /* the key's release will never come */
    assert_true(d.last.wake_at == NEVER);
    driver_close(&d);
}

static void flying_goes_through_a_portal(void **state)
{
    (void)state;
    driver d;
    driver_open(&d, "builtin:scenes/rooms.ini", 32, 24);
    fx_camera *camera = viewer_take_camera(d.viewer);
    *camera = (fx_camera){
        .eye = {0, 1.6, -23.8}, .target = {0, 1.6, -29}, .up = {0, 1, 0}, .fov_degrees = 60};
    drive(&d, &(event){.kind = EVENT_KEY_DOWN, .key = 'w'});
    drive_for(&d, SECOND / 8);
    assert_close(camera->eye[2], 11.6, 0.3); /* just inside the hall's south door */
    assert_true(camera->target[2] < camera->eye[2]);
    driver_close(&d);
}

static void the_clock_plays_pauses_and_keeps_the_beat(void **state)
{
    (void)state;
    driver d;
    driver_open(&d, DANCER, WIDTH, HEIGHT);
    const fx_shot *shot = &d.viewer->live.shot;
    for (int i = 0; i < 6; i++)
        drive(&d, NULL);
    assert_close(shot->time, 0.1, 1e-6);
    uint64_t due = d.last.wake_at;
    assert_false(viewer_step(d.viewer, NULL, 0, due - 1, &d.screen).has_drawn);
    d.now = due + MILLISECOND;
    assert_true(viewer_step(d.viewer, NULL, 0, d.now, &d.screen).wake_at == due + SECOND / 60);

    double before = shot->time;
    drive(&d, &(event){.kind = EVENT_HIDDEN});
    assert_true(!d.last.has_drawn && d.last.wake_at == NEVER);
    d.now += 9 * SECOND;
    drive(&d, &(event){.kind = EVENT_EXPOSED});
    assert_true(d.last.has_drawn && shot->time == before);

    drive_key(&d, ' ');
    assert_true(d.last.wake_at == NEVER);
    drive_key(&d, KEY_HOME);
    drive_key(&d, '.');
    assert_close(shot->time, 1.0 / 30, 1e-12);
    drive_key(&d, KEY_PAGE_DOWN);
    assert_true(shot->clip == 1 && shot->time == 0);
    driver_close(&d);
}

static void with_the_interface_hidden_the_screen_is_the_render(void **state)
{
    (void)state;
    driver d;
    driver_open(&d, DANCER, WIDTH + 1, HEIGHT + 1);
    uint64_t with_interface = fx_checksum(&d.screen, 0);
    d.viewer->is_playing = false;
    drive_key(&d, 'u');
    uint64_t shown = fx_checksum(&d.screen, 0);
    fx_shot shot = fx_scene_default_shot(d.studio.scene);
    shot.look.floor = true;
    assert_true(fx_render(d.studio.renderer, d.studio.scene, &shot, &d.screen, NULL));
    assert_true(shown == fx_checksum(&d.screen, 0) && shown != with_interface);
    driver_close(&d);
}

/* The interface is in 5 bits a channel, and blends in as many. */
static void a_16_bit_screen_shows_the_same_without_a_32_bit_picture(void **state)
{
    (void)state;
    driver d;
    driver_open(&d, DANCER, WIDTH + 1, HEIGHT + 1);
    d.viewer->is_playing = false;
    drive_key(&d, 'h');
    fx_target wide = d.screen, widened = {0};
    d.screen = (fx_target){0};
    assert_true(picture_reshape(&d.screen, wide.width, wide.height, FX_RGB565, NULL) &&
                picture_resize(&widened, wide.width, wide.height, NULL));
    d.viewer->is_picture_stale = true;
    drive(&d, NULL);
    assert_int_equal(d.viewer->picture.format, FX_RGB565);
    assert_null(d.viewer->converted.pixels);
    fx_copy_picture(&d.screen, &widened);
    for (int i = 0; i < wide.width * wide.height; i++)
        for (int shift = 0; shift < 24; shift += 8)
            assert_close(widened.pixels[i] >> shift & 255, wide.pixels[i] >> shift & 255, 2 * 8);
    free(wide.pixels);
    free(widened.pixels);
    driver_close(&d);
}

static void drags_orbit_pan_and_look(void **state)
{
    (void)state;
    driver d;
    driver_open(&d, STILL_LIFE, WIDTH, HEIGHT);
    const fx_camera *now = viewer_take_camera(d.viewer);
    fx_camera was = *now;
    double reach = distance(was.eye, was.target);
    drive_drag(&d, BUTTON_LEFT, 80, 40, 10, 0);
    assert_true(distance(now->target, was.target) == 0 && now->eye[0] < was.eye[0]);
    assert_close(distance(now->eye, now->target), reach, 1e-9);

    was = *now;
    drive_drag(&d, BUTTON_RIGHT, 80, 10, 0, HEIGHT / 2); /* the target goes to the bottom edge */
    assert_close(distance(now->target, was.target), reach * tan(was.fov_degrees * PI / 360), 1e-9);
    assert_close(distance(now->eye, now->target), reach, 1e-9);
    assert_true(now->target[1] > was.target[1]);

    drive_key(&d, 'f');
    was = *now;
    drive_drag(&d, BUTTON_LEFT, 80, 40, 0, -10);
    assert_true(distance(now->eye, was.eye) == 0 && now->target[1] > was.target[1]);
    was = *now;
    drive_key(&d, 'w');
    double moved = distance(now->eye, was.eye);
    assert_true(moved > 0);
    assert_close(distance(now->eye, was.target), reach - moved, 1e-9);
    drive_key(&d, 'r');
    assert_false(d.viewer->live.shot.has_camera);
    driver_close(&d);
}

static void a_changed_file_reloads_and_keeps_the_view(void **state)
{
    (void)state;
    driver d;
    write_scratch(DANCER, 0);
    driver_open(&d, scratch, WIDTH, HEIGHT);
    const settings *live = &d.viewer->live;
    drive_key(&d, ' ');
    drive_key(&d, KEY_PAGE_DOWN);
    drive_key(&d, 'v');
    drive_key(&d, KEY_LEFT);
    fx_camera camera = live->shot.camera;
    int64_t triangles = live->scene->triangles;

    write_scratch(DANCER, 1000);
    drive_for(&d, 3 * SECOND / 2);
    assert_int_equal(d.viewer->error.status, FX_BAD_INPUT);
    assert_true(live->scene->triangles == triangles);

    write_scratch("builtin:models/dancer.glb", 0);
    drive_for(&d, SECOND);
    assert_int_equal(d.viewer->error.status, FX_OK);
    assert_true(live->scene->triangles > triangles);
    assert_true(live->shot.has_camera && live->shot.clip == 1 && !d.viewer->is_playing);
    assert_int_equal(live->shot.look.view, FX_VIEW_ALBEDO);
    assert_memory_equal(&live->shot.camera, &camera, sizeof camera);
    driver_close(&d);
    remove(scratch);
}

/* With no events, as a window's loop would. */
static int count_wakes(driver *d, uint64_t nanoseconds)
{
    int count = 0;
    for (uint64_t end = d->now + nanoseconds; d->last.wake_at <= end; count++) {
        d->now = d->last.wake_at;
        d->last = viewer_step(d->viewer, NULL, 0, d->now, &d->screen);
    }
    return count;
}

static void a_still_window_looks_often_only_at_files_that_are_being_edited(void **state)
{
    (void)state;
    driver d;
    write_scratch(STILL_LIFE, 0);
    driver_open(&d, scratch, WIDTH, HEIGHT);
    assert_in_range(count_wakes(&d, 20 * SECOND), 19, 20);
    write_scratch(STILL_LIFE, 1000);
    count_wakes(&d, 3 * SECOND / 2);
    assert_int_equal(d.viewer->error.status, FX_BAD_INPUT);
    assert_in_range(count_wakes(&d, 20 * SECOND), 79, 81);
    count_wakes(&d, 60 * SECOND);
    assert_in_range(count_wakes(&d, 20 * SECOND), 19, 20);

    fx_files files = sources_files(&d.studio.sources);
    for (int i = 1; i < 256; i++)
        assert_false(files.read(files.user, "missing.png", &(fx_bytes){0}, NULL));
    assert_in_range(count_wakes(&d, 20 * SECOND), 4, 5);
    drive(&d, &(event){.kind = EVENT_HIDDEN});
    assert_true(d.last.wake_at == NEVER);
    driver_close(&d);
    remove(scratch);
}

static void a_dropped_file_opens_or_leaves_all_as_it_was(void **state)
{
    (void)state;
    driver d;
    driver_open(&d, STILL_LIFE, WIDTH, HEIGHT);
    drive_key(&d, KEY_LEFT);
    const fx_scene *first = d.studio.scene;
    drive(&d, &(event){.kind = EVENT_DROP, .path = "missing.glb"});
    drive(&d, NULL);
    assert_non_null(strstr(d.viewer->error.message, "missing.glb"));
    assert_true(d.studio.scene == first && d.viewer->live.shot.has_camera);
    assert_string_equal(d.last.title, "lantern.glb - Fixel");
    drive(&d, &(event){.kind = EVENT_DROP, .path = DANCER});
    drive(&d, NULL);
    assert_true(d.viewer->error.status == FX_OK && !d.viewer->live.shot.has_camera);
    assert_string_equal(d.last.title, "dancer-low.glb - Fixel");
    driver_close(&d);
}

static int entries, exits;

static bool enter_mode(viewer *v, fx_error *err)
{
    entries++;
    return v->live.scene->clip_count > 0 || fx_fail(err, FX_BAD_INPUT, "no clips");
}

static void leave_mode(viewer *v)
{
    (void)v;
    exits++;
}

static bool draw_mode(viewer *v, const fx_target *picture, fx_error *err)
{
    (void)v, (void)err;
    picture->pixels[0] = 0xff123456;
    return true;
}

static void set_speed(viewer *v, int speed)
{
    v->speed = speed;
}

static void a_mode_draws_takes_keys_and_follows_the_scene(void **state)
{
    (void)state;
    static const key_binding keys[] = {{'g', "Hurry", .act = set_speed, 7}};
    static const viewer_mode mode = {
        .enter = enter_mode, .leave = leave_mode, .draw = draw_mode, .keys = {"Mode", keys, 1}};
    driver d;
    driver_open(&d, DANCER, WIDTH, HEIGHT);
    assert_true(viewer_enter(d.viewer, &mode, NULL));
    drive_key(&d, 'g');
    assert_true(d.viewer->speed == 7 && d.viewer->live.shot.look.floor);
    assert_int_equal(d.screen.pixels[0], 0xff123456);
    drive(&d, &(event){.kind = EVENT_DROP, .path = STILL_LIFE});
    drive(&d, NULL);
    assert_string_equal(d.viewer->error.message, "no clips");
    assert_int_not_equal(d.screen.pixels[0], 0xff123456);
    driver_close(&d);
    assert_true(entries == 2 && exits == 1);
}

static event random_event(uint64_t *seed)
{
    static const int keys[] = {KEY_TAB, KEY_LEFT, KEY_UP, KEY_DOWN, KEY_PAGE_DOWN, KEY_END,
                               'h',     'm',      'p',    'f',      'w',           '=',
                               ',',     'v',      'z',    'r'};
    return (event){.kind = (event_kind)seeded_below(seed, EVENT_WHEEL + 1),
                   .key = keys[seeded_below(seed, COUNT_OF(keys))],
                   .modifiers = seeded_below(seed, 3) * WITH_SHIFT,
                   .x = seeded_below(seed, 2 * WIDTH) - 20,
                   .y = seeded_below(seed, 2 * HEIGHT) - 20,
                   .button = (pointer_button)(1 + seeded_below(seed, 3)),
                   .wheel = seeded_real(seed, -9, 9)};
}

static void no_input_at_any_size_leads_to_an_error(void **state)
{
    (void)state;
    driver d;
    driver_open(&d, DANCER, 1, 1);
    for (uint64_t seed = 0, frame = 0; frame < 60; frame++) {
        event events[30];
        for (int i = 0; i < COUNT_OF(events); i++)
            events[i] = random_event(&seed);
        d.now += SECOND / 10;
        viewer_step(d.viewer, events, COUNT_OF(events), d.now, &d.screen);
        if (d.viewer->error.status != FX_OK)
            fail_msg("frame %d: %s", (int)frame, d.viewer->error.message);
        assert_true(picture_reshape(&d.screen, 1 + seeded_below(&seed, 2 * WIDTH),
                                    1 + seeded_below(&seed, 2 * HEIGHT),
                                    frame % 2 ? FX_RGB565 : FX_XRGB8888, NULL));
    }
    driver_close(&d);
}

int main(int argc, char **argv)
{
    (void)argc;
    snprintf(scratch, sizeof scratch, "%s.glb", argv[0]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_sleeps_when_nothing_changes),
        cmocka_unit_test(flying_goes_through_a_portal),
        cmocka_unit_test(the_clock_plays_pauses_and_keeps_the_beat),
        cmocka_unit_test(with_the_interface_hidden_the_screen_is_the_render),
        cmocka_unit_test(a_16_bit_screen_shows_the_same_without_a_32_bit_picture),
        cmocka_unit_test(drags_orbit_pan_and_look),
        cmocka_unit_test(a_changed_file_reloads_and_keeps_the_view),
        cmocka_unit_test(a_still_window_looks_often_only_at_files_that_are_being_edited),
        cmocka_unit_test(a_dropped_file_opens_or_leaves_all_as_it_was),
        cmocka_unit_test(a_mode_draws_takes_keys_and_follows_the_scene),
        cmocka_unit_test(no_input_at_any_size_leads_to_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
