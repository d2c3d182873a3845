/* Each test draws a scene whole, and then sees one flaw's artefact appear. */
#include "tests/inspect/sitting.h"

#include <math.h>

enum { WIDTH = 120, HEIGHT = 90 };

#define BRICKS "[material bricks]\ncolor_map = builtin:textures/brick.jpg\nunlit = on\n"
#define LOW_CAMERA "[camera]\nposition = 0 1 4\ntarget = 0 0 0\nfov = 60\n"

static sitting *whole(const char *text)
{
    sitting *s = sit(text, WIDTH, HEIGHT);
    draw(s);
    return s;
}

static uint64_t spoil(sitting *s, fx_flaw flaw)
{
    s->shot.look.flaws = 1u << flaw;
    return draw(s);
}

/* The mean difference between neighbours along a row, and how many are just the same. */
static double roughness(const sitting *s, int y, int *equal)
{
    double sum = 0;
    *equal = 0;
    for (int x = 1; x < WIDTH; x++) {
        sum += abs(green_at(s, x, y) - green_at(s, x - 1, y));
        *equal += pixel_at(s, x, y) == pixel_at(s, x - 1, y);
    }
    return sum / WIDTH;
}

static void affine_texturing_slides_the_texture_towards_the_far_side(void **state)
{
    (void)state;
    sitting *s =
        whole(PLAIN_SCENE LOW_CAMERA BRICKS "[plane]\nsize = 4 4\nuv = fit\nmaterial = bricks\n");
    assert_close(value_of(find_stage(explain(s, 60, 45), "texture"), "uv", 1), 0.5, 0.04);
    spoil(s, FX_FLAW_AFFINE);
    /* The middle is 2.3 of 8.4 parts of the way down the screen from the far edge to the near. */
    assert_close(value_of(find_stage(explain(s, 60, 45), "texture"), "uv", 1), 0.27, 0.03);
    rise(s);
}

static int distinct_frames(sitting *s)
{
    int count = 0;
    uint64_t last = 0;
    for (int i = 0; i < 10; i++) {
        s->shot.time = i / 10.0;
        uint64_t next = draw(s);
        count += next != last;
        last = next;
    }
    return count;
}

static void without_sub_pixels_slow_motion_goes_in_jumps(void **state)
{
    (void)state;
    sitting *s = whole(PLAIN_SCENE FRONT_CAMERA
                       "[plane]\nsize = 3 3\nmaterial = red\nparent = turn\n" UPRIGHT
                       "[group turn]\nrotation = 0 0 20, spin 0 0 0.7\n");
    assert_true(distinct_frames(s) >= 7);
    spoil(s, FX_FLAW_NO_SUBPIXEL);
    assert_true(distinct_frames(s) <= 3);
    rise(s);
}

static void without_a_fill_rule_seams_open(void **state)
{
    (void)state;
    sitting *s =
        whole(PLAIN_SCENE FRONT_CAMERA "[plane]\nsize = 9 9\ncells = 17\nmaterial = red\n" UPRIGHT);
    assert_int_equal(count_pixels(s, NOTHING), 0);
    spoil(s, FX_FLAW_NO_SUBPIXEL);
    assert_int_equal(count_pixels(s, NOTHING), 0);
    spoil(s, FX_FLAW_NO_FILL_RULE);
    assert_in_range(count_pixels(s, NOTHING), 200, WIDTH * HEIGHT / 3);
    rise(s);
}

static void without_mip_maps_a_far_texture_sparkles(void **state)
{
    (void)state;
    sitting *s = whole(PLAIN_SCENE FRONT_CAMERA BRICKS
                       "tile = 0.07\n[plane]\nsize = 9 9\nmaterial = bricks\n" UPRIGHT);
    int equal;
    const double smooth = roughness(s, 40, &equal);
    spoil(s, FX_FLAW_NO_MIPS);
    assert_true(smooth < 2 && roughness(s, 40, &equal) > 8);
    rise(s);
}

static void nearest_filtering_shows_square_texels(void **state)
{
    (void)state;
    sitting *s = whole(PLAIN_SCENE FRONT_CAMERA BRICKS
                       "tile = 150\n[plane]\nsize = 9 9\nmaterial = bricks\n" UPRIGHT);
    int filtered, picked;
    roughness(s, 40, &filtered);
    spoil(s, FX_FLAW_NEAREST);
    roughness(s, 40, &picked);
    assert_true(picked > WIDTH * 85 / 100 && filtered < picked - 20);
    rise(s);
}

static void painters_order_lets_a_wall_cover_what_is_in_front(void **state)
{
    (void)state;
    sitting *s =
        whole(PLAIN_SCENE FRONT_CAMERA
              "[plane wall]\nsize = 5 2\nrotation = 90 50 0\nmaterial = red\n"
              "[plane poster]\nsize = 0.3\nposition = 1.15 0 -1.1\nmaterial = green\n" UPRIGHT);
    assert_true(count_pixels(s, GREEN) > 12);
    const int seen = count_pixels(s, GREEN);
    spoil(s, FX_FLAW_PAINTER);
    assert_true(count_pixels(s, GREEN) < seen / 2);
    rise(s);
}

static void with_few_depth_bits_close_surfaces_fight(void **state)
{
    (void)state;
    sitting *s = whole(PLAIN_SCENE LOW_CAMERA
                       "[plane over]\nsize = 4 4\nmaterial = red\n"
                       "[plane under]\nsize = 3 3\nposition = 0 -0.005 -0.2\nmaterial = green\n");
    assert_int_equal(count_pixels(s, GREEN), 0);
    const int covered = count_pixels(s, RED);
    spoil(s, FX_FLAW_FEW_DEPTH_BITS);
    assert_in_range(count_pixels(s, GREEN), covered / 20, covered / 2);
    rise(s);
}

static void without_near_clipping_the_floor_underfoot_goes(void **state)
{
    (void)state;
    sitting *s = whole(PLAIN_SCENE LOW_CAMERA "[plane]\nsize = 20 20\ncells = 2\nmaterial = red\n");
    assert_int_equal(pixel_at(s, 70, 85), RED);
    spoil(s, FX_FLAW_NO_NEAR_CLIP);
    assert_int_equal(pixel_at(s, 70, 85), NOTHING);
    assert_int_equal(pixel_at(s, 70, 38), RED);
    assert_int_equal(explain(s, 70, 85)->fragments[0].fate, FX_FATE_DROPPED);
    rise(s);
}

static void without_culling_a_back_is_drawn(void **state)
{
    (void)state;
    sitting *s = whole(PLAIN_SCENE FRONT_CAMERA "[plane]\nrotation = -90 0 0\nmaterial = red\n");
    assert_int_equal(count_pixels(s, RED), 0);
    spoil(s, FX_FLAW_NO_CULLING);
    assert_int_equal(pixel_at(s, 60, 45), RED);
    rise(s);
}

static void light_for_each_vertex_misses_a_pool_between_them(void **state)
{
    (void)state;
#define WALL                                                                                       \
    PLAIN_SCENE FRONT_CAMERA "[light]\nposition = 0 0 1\nintensity = 2\n[plane]\nsize = 4 "        \
                             "4\nmaterial = white\n" UPRIGHT
    const double at_middle = 255 * sqrt(0.25 + 2 / 3.14159),
                 at_corner = 255 * sqrt(0.25 + 2 / 3.14159 / 27);
    sitting *s = whole(WALL);
    assert_close(green_at(s, 60, 45), at_middle, 2);
    spoil(s, FX_FLAW_VERTEX_LIGHT);
    assert_close(green_at(s, 60, 45), at_corner, 2);
    rise(s);
    s = whole(WALL "cells = 64\n");
    spoil(s, FX_FLAW_VERTEX_LIGHT);
    assert_close(green_at(s, 60, 45), at_middle, 3);
    rise(s);
}

static void without_a_normal_map_relief_goes_flat(void **state)
{
    (void)state;
    sitting *s = whole(PLAIN_SCENE FRONT_CAMERA
                       "[material rough]\nnormal_map = "
                       "builtin:textures/cobbles-normal.jpg\nroughness = 1\ntile = 6\n"
                       "[light]\ntype = sun\ndirection = 1 0 -0.5\nintensity = 2\n[plane]\nsize = "
                       "9 9\nmaterial = rough\n" UPRIGHT);
    int equal;
    assert_true(roughness(s, 40, &equal) > 4);
    spoil(s, FX_FLAW_NO_NORMAL_MAP);
    assert_true(roughness(s, 40, &equal) < 1);
    rise(s);
}

static void without_gamma_a_quarter_of_the_light_is_a_quarter_of_the_level(void **state)
{
    (void)state;
    sitting *s =
        whole(PLAIN_SCENE FRONT_CAMERA
              "[light]\ntype = sun\ndirection = 0 0 1\n[plane]\nmaterial = white\n" UPRIGHT);
    assert_close(green_at(s, 60, 45), 127.5, 1.5);
    spoil(s, FX_FLAW_NO_GAMMA);
    assert_close(green_at(s, 60, 45), 63.75, 1.5);
    rise(s);
}

static void z_pass_loses_the_shadow_that_the_camera_is_in(void **state)
{
    (void)state;
    sitting *s = whole(PLAIN_SCENE LOW_CAMERA
                       "[light]\ntype = sun\nintensity = 2\ndirection = 0.01 -1 0.02\n"
                       "[plane floor]\nsize = 30 30\nmaterial = white\nshadow = off\n"
                       "[box roof]\nsize = 12 0.2 12\nposition = 0.5 9 0\n");
    assert_close(green_at(s, 60, 60), 127.5, 1.5);
    spoil(s, FX_FLAW_Z_PASS);
    assert_close(green_at(s, 60, 60), 255 * sqrt(0.25 + 2 / 3.14159), 2);
    rise(s);
}

static void without_its_plane_a_portal_shows_what_is_behind_its_exit(void **state)
{
    (void)state;
    sitting *s = whole(
        PLAIN_SCENE FRONT_CAMERA
        "[portal door]\nexit = beyond\nposition = 0 -1 0\n[group beyond]\nposition = 50 -1 0\n"
        "[box ahead]\nposition = 50 -0.5 3\nmaterial = green\n"
        "[box behind]\nposition = 50 -0.5 -1\nmaterial = red\n");
    assert_int_equal(pixel_at(s, 60, 45), GREEN);
    spoil(s, FX_FLAW_NO_PORTAL_PLANE);
    assert_int_equal(pixel_at(s, 60, 45), RED);
    rise(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(affine_texturing_slides_the_texture_towards_the_far_side),
        cmocka_unit_test(without_sub_pixels_slow_motion_goes_in_jumps),
        cmocka_unit_test(without_a_fill_rule_seams_open),
        cmocka_unit_test(without_mip_maps_a_far_texture_sparkles),
        cmocka_unit_test(nearest_filtering_shows_square_texels),
        cmocka_unit_test(painters_order_lets_a_wall_cover_what_is_in_front),
        cmocka_unit_test(with_few_depth_bits_close_surfaces_fight),
        cmocka_unit_test(without_near_clipping_the_floor_underfoot_goes),
        cmocka_unit_test(without_culling_a_back_is_drawn),
        cmocka_unit_test(light_for_each_vertex_misses_a_pool_between_them),
        cmocka_unit_test(without_a_normal_map_relief_goes_flat),
        cmocka_unit_test(without_gamma_a_quarter_of_the_light_is_a_quarter_of_the_level),
        cmocka_unit_test(z_pass_loses_the_shadow_that_the_camera_is_in),
        cmocka_unit_test(without_its_plane_a_portal_shows_what_is_behind_its_exit),
    };
    _Static_assert(COUNT_OF(tests) == FX_FLAW_COUNT, "a test for each flaw");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
