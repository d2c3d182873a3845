/* Particles and lightning, from a scene file's text to pixels. */
#include "tests/support/check.h"

#include "tests/support/drawing.h"

#include <stdlib.h>
#include <string.h>

/* A parallel view of 4 metres, 32 pixels to each, with the origin in the middle. */
enum { SIDE = 128, PER_METRE = 32 };
#define STAGE                                                                                      \
    "[scene]\nversion = 1\nbackground = 0\ntonemap = clamp\nbloom = 0\n"                           \
    "[camera]\nposition = 0 0 9\ntarget = 0 0 0\northo_height = 4\n"
#define ONE                                                                                        \
    "count = 1\nburst = on\nlife = 4\nvariation = 0\nspread = 0\nfade_in = 0\nfade_out = 0\n"

typedef struct picture {
    uint32_t pixels[SIDE * SIDE];
} picture;

static fx_scene *load(const char *text, fx_error *err)
{
    /* Two texels: red at the top, and black below it. */
    static const uint32_t column[2] = {0xffff0000, 0xff000000};
    byte_buffer png = {0};
    assert_true(fx_write_png(
        &(fx_target){.pixels = (uint32_t *)column, .width = 1, .height = 2, .pitch = 1},
        buffer_sink(&png), err));
    memory_disk disk = {.files = {{"a.ini", text_bytes(text)}, {"a.png", buffer_bytes(&png)}}};
    fx_scene *scene = load_first(&disk, err);
    free(png.data);
    return scene;
}

static picture draw(const char *text, double time)
{
    fx_error err = {0};
    picture out;
    fx_scene *scene = load(text, &err);
    if (!scene)
        fail_msg("%s", err.message);
    fx_shot shot = fx_scene_default_shot(scene);
    shot.time = time;
    draw_once(&(fx_renderer_desc){0}, scene, &shot,
              &(fx_target){.pixels = out.pixels, .width = SIDE, .height = SIDE, .pitch = SIDE});
    fx_scene_destroy(scene);
    return out;
}

static int level(const picture *p, double x, double y, int channel)
{
    int column = (int)(SIDE / 2.0 + x * PER_METRE), row = (int)(SIDE / 2.0 - y * PER_METRE);
    return (int)(p->pixels[row * SIDE + column] >> (16 - 8 * channel) & 255);
}

/* Returns the sum of red, and finds its middle in metres. */
static double weigh(const picture *p, double middle[2])
{
    double sum = 0;
    middle[0] = middle[1] = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int red = (int)(p->pixels[i] >> 16 & 255), row = i / SIDE;
        sum += red;
        middle[0] += red * (i % SIDE + 0.5 - SIDE / 2.0) / PER_METRE;
        middle[1] -= red * (row + 0.5 - SIDE / 2.0) / PER_METRE;
    }
    middle[0] /= sum, middle[1] /= sum;
    return sum;
}

static void those_in_a_tunnel_show_through_its_opening_alone(void **state)
{
    (void)state;
    picture p = draw(STAGE "[tunnel gate]\nsize = 2 2\nposition = 1 -1 0\n[particles]\n" ONE
                           "parent = gate\nposition = -1 1 -2\nvelocity = 0 0 0\nsize = 2\n"
                           "color = 0.25\n",
                     1);
    assert_true(level(&p, 0.2, 0, 0) > 60);
    assert_int_equal(level(&p, -0.2, 0, 0), 0);
}

static void a_blob_has_its_profile_and_adds_to_what_is_behind(void **state)
{
    (void)state;
    picture p = draw(STAGE "[particles a]\n" ONE "velocity = 0\nsize = 3\ncolor = 0.25\n"
                           "[particles b]\n" ONE "velocity = 0\nsize = 3\ncolor = 0.04\n",
                     1);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        double radius =
            hypot(i % SIDE + 0.5 - SIDE / 2.0, row + 0.5 - SIDE / 2.0) / (1.5 * PER_METRE);
        assert_close(p.pixels[i] & 255, 255 * (0.5 + 0.2) * pow(fmax(1 - radius * radius, 0), 2),
                     2);
    }
}

static void the_nearer_of_two_hides_the_other_and_glass_lies_between(void **state)
{
    (void)state;
    picture p =
        draw(STAGE "[particles near]\n" ONE "velocity = 0\nsize = 3\nblend = alpha\nalpha = 0.5\n"
                   "color = 1 0 0\nposition = 0 0 2\n"
                   "[particles far]\n" ONE
                   "velocity = 0\nsize = 3\nblend = alpha\ncolor = 0 0 1\nposition = 0 0 -2\n"
                   "[material glass]\nunlit = on\ncolor = 0 1 0\nalpha = 0.5\n"
                   "[plane pane]\nmaterial = glass\nrotation = 90 0 0\n",
             1);
    assert_close(level(&p, 0, 0, 0), 127.5, 2);
    assert_close(level(&p, 0, 0, 1), 63.75, 2);
    assert_close(level(&p, 0, 0, 2), 63.75, 2);
}

static void a_particle_falls_as_a_stone_does(void **state)
{
    (void)state;
    for (int step = 0; step < 6; step++) {
        double t = 0.2 * step, middle[2];
        /* Gravity is the world's, however the emitter is turned. */
        picture p = draw(STAGE "[particles a]\n" ONE
                               "rotation = 0 0 90\nvelocity = 4 -1 0\ngravity = 9.8\nsize = 0.3\n",
                         t);
        weigh(&p, middle);
        assert_close(middle[0], t, 0.01);
        assert_close(middle[1], 4 * t - 4.9 * t * t, 0.01);
    }
}

static void a_vortex_keeps_its_radius_and_an_attractor_takes_it_in(void **state)
{
    (void)state;
    double middle[2];
#define SWIRL                                                                                      \
    STAGE "[particles a]\n" ONE "source = 1.5 0.5 0\nvelocity = 0\nsize = 0.3\nattractor = 0.5 "   \
          "0.5 0\nvortex = 90\nvortex_axis = 0 0 2\n"
    picture p = draw(SWIRL, 1);
    weigh(&p, middle);
    assert_close(middle[0], 0.5, 0.01);
    assert_close(middle[1], 1.5, 0.01);
    for (int second = 1; second <= 4; second++) {
        p = draw(SWIRL "pull = 1\n", second - 1e-6);
        weigh(&p, middle);
        assert_close(hypot(middle[0] - 0.5, middle[1] - 0.5), 1 - second * second / 16.0, 0.01);
    }
}

static void a_particle_fades_as_it_nears_a_wall(void **state)
{
    (void)state;
    for (int step = -1; step <= 6; step++) {
        picture p =
            draw(STAGE "[material black]\nunlit = on\ncolor = 0\n[plane wall]\nmaterial = "
                       "black\nrotation = 90 0 0\n"
                       "[particles a]\n" ONE "size = 2\nposition = 0 0 -1\nvelocity = 0 0 1\n",
                 1 + 0.2 * step);
        assert_close(level(&p, 0, 0, 0), 255 * fmin(fmax(0.2 * step, 0), 1), 3);
    }
}

static void a_spark_lies_along_its_way(void **state)
{
    (void)state;
    picture p = draw(STAGE "[particles a]\n" ONE
                           "source = -1 -1 0\nvelocity = 1 1 0\nsize = 0.2\nstretch = 1.5\n",
                     1 + 1e-9);
    assert_true(level(&p, 0.25, 0.25, 0) > 100 && level(&p, -0.25, -0.25, 0) > 100);
    assert_int_equal(level(&p, 0.15, -0.15, 0) + level(&p, -0.15, 0.15, 0), 0);
}

static void a_spark_that_passes_beside_the_eye_stays_out_of_sight(void **state)
{
    (void)state;
    for (int step = 0; step < 12; step++) {
        picture p =
            draw("[scene]\nbackground = 0\n[camera]\nposition = 0\ntarget = 0 0 -1\n"
                 "[particles a]\n" ONE "source = 1.5 0 -1.2\nvelocity = 0 0 1\nstretch = 1\n",
                 0.9 + 0.025 * step);
        for (int i = 0; i < SIDE * SIDE; i++)
            assert_int_equal(p.pixels[i] & 0xffffff, 0);
    }
}

static void a_trail_fades_evenly_along_the_path(void **state)
{
    (void)state;
    picture p = draw(STAGE "[particles a]\n" ONE
                           "source = -1.9 0.015 0\nvelocity = 1 0 0\nsize = 0.5\ntrail = 3\n",
                     3.5);
    for (int step = 0; step < 60; step++) {
        double x = 1.1 - (double)step / PER_METRE;
        assert_close(level(&p, x, 0.015, 0) - level(&p, x - 1.0 / PER_METRE, 0.015, 0), 2.3, 2);
    }
    assert_int_equal(level(&p, -1.6, 0.015, 0) + level(&p, 0, 0.3, 0), 0);
}

static void a_tiny_particle_keeps_its_light_as_it_crosses_pixels(void **state)
{
    (void)state;
    /* The profile holds a third of its disc. */
    double middle[2], radius = 0.02 * PER_METRE, want = 255 * acos(-1) * radius * radius / 3;
    for (int step = 0; step < 8; step++) {
        picture p = draw(STAGE "[particles a]\n" ONE "velocity = 0.03125 0.02 0\nsize = 0.04\n",
                         step / 8.0);
        assert_close(weigh(&p, middle) / want, 1, 0.08);
    }
}

static void a_picture_is_upright(void **state)
{
    (void)state;
    picture p = draw(STAGE "[material m]\ncolor_map = a.png\nfilter = nearest\n"
                           "[particles a]\n" ONE "velocity = 0\nsize = 2\nmaterial = m\n",
                     1);
    double middle[2];
    assert_close(weigh(&p, middle) / 255, 2 * PER_METRE * PER_METRE, 15);
    assert_close(middle[1], 0.5, 0.01);
}

static void lightning_joins_its_ends_and_does_not_strobe(void **state)
{
    (void)state;
    double least = 1e9, most = 0, middle[2];
    for (int frame = 0; frame < 30; frame++) {
        picture p = draw(
            STAGE
            "[lightning a]\nfrom = 0 1.5 0\nto = 0 -1.5 0\nwidth = 0.12\ncolor = 0.2\nglow = 1\n",
            frame / 60.0);
        double light = weigh(&p, middle);
        least = fmin(least, light), most = fmax(most, light);
        for (int row = SIDE / 2 - 47; row < SIDE / 2 + 47; row++) {
            uint32_t any = 0;
            for (int x = 0; x < SIDE; x++)
                any |= p.pixels[row * SIDE + x] & 0xf0;
            assert_true(any);
        }
    }
    assert_true(most < 1.4 * least);
}

static void every_instruction_set_and_thread_count_agrees(void **state)
{
    (void)state;
    const char *text = STAGE
        "[camera near]\nposition = 0.3 0.5 2.5\ntarget = 0 0.5 0\nstart = 1\n[fog]\ndensity = 0.1\n"
        "[sphere ball]\n[material m]\ncolor_map = a.png\n[lightning a]\n"
        "[particles a]\nspread = 2\ntrail = 0.3\ngravity = 1\nwander = 0.3\nglow = 4\n"
        "[particles b]\nblend = alpha\nsize = 0.01\nend_size = 1\nmaterial = m\nspin = 90\ncount = "
        "30\n"
        "[particles c]\nstretch = 0.2\nspread = 3\nsize = 0.02\n";
    fx_scene *scene = load(text, NULL);
    assert_non_null(scene);
    fx_shot shot = fx_scene_default_shot(scene);
    shot.time = 7.3;
    assert_same_bits_everywhere(scene, &shot, SIDE, SIDE);
    fx_scene_destroy(scene);
}

static void too_many_are_refused_by_line_and_key(void **state)
{
    (void)state;
    fx_error err = {0};
    assert_null(load("[scene]\nversion = 1\n[particles a]\ncount = 100000\ntrail = 1\n", &err));
    assert_int_equal(err.status, FX_OVER_LIMIT);
    assert_non_null(strstr(err.message, "a.ini:4: count"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blob_has_its_profile_and_adds_to_what_is_behind),
        cmocka_unit_test(the_nearer_of_two_hides_the_other_and_glass_lies_between),
        cmocka_unit_test(a_particle_falls_as_a_stone_does),
        cmocka_unit_test(a_vortex_keeps_its_radius_and_an_attractor_takes_it_in),
        cmocka_unit_test(a_particle_fades_as_it_nears_a_wall),
        cmocka_unit_test(a_spark_lies_along_its_way),
        cmocka_unit_test(a_spark_that_passes_beside_the_eye_stays_out_of_sight),
        cmocka_unit_test(a_trail_fades_evenly_along_the_path),
        cmocka_unit_test(a_tiny_particle_keeps_its_light_as_it_crosses_pixels),
        cmocka_unit_test(a_picture_is_upright),
        cmocka_unit_test(lightning_joins_its_ends_and_does_not_strobe),
        cmocka_unit_test(every_instruction_set_and_thread_count_agrees),
        cmocka_unit_test(those_in_a_tunnel_show_through_its_opening_alone),
        cmocka_unit_test(too_many_are_refused_by_line_and_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
