/* The defining property of each surface effect. Most look at a square from -1 to 1, face on and
 * with no perspective, so that each pixel's place on it is known. */
#include "tests/support/check.h"
#include "tests/support/drawing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 80, PIXELS = SIDE * SIDE, MAP_SIDE = 64, RED = 16, GREEN = 8, BLUE = 0 };

#define BARE 0xff00ffu
#define SQUARE "[plane]\nsize = 2\ncells = 2\nrotation = 90 0 0\nmaterial = m\n"
#define BALL "[sphere]\nradius = 1\nsides = 64\nmaterial = m\n"
#define DARK "[light]\ntype = sun\nintensity = 0\n"
#define SUN(direction) "[light]\ntype = sun\nintensity = 3.1416\ndirection = " direction "\n"
#define FACE_ON "[camera]\nposition = 0 0 5\northo_height = 2\n"
#define FROM_RIGHT "[camera]\nposition = 3 0 4\northo_height = 2\n" /* 3 across for 4 down */
#define MATERIAL "[material m]\ntile = 2\noffset = 0.5\nspecular = 0\n"
#define GLOWING MATERIAL "color = 0\nemission_map = ramp.png\n"

typedef struct picture {
    uint32_t pixels[PIXELS];
} picture;

static const char *const MAPS[] = {"ramp.png", "white.png", "tilt.png", "sky.png"};
static byte_buffer maps[4];

/* The ramp's red is u and its green is v. The sky is red above the horizon, and blue below. */
static int make_maps(void **state)
{
    (void)state;
    static uint32_t texels[MAP_SIDE * MAP_SIDE];
    for (int m = 0; m < 4; m++) {
        for (uint32_t i = 0; i < MAP_SIDE * MAP_SIDE; i++)
            texels[i] = (const uint32_t[]){
                (i % MAP_SIDE * 4 + 2) << 16 | (i / MAP_SIDE * 4 + 2) << 8, 0xffffff, 0xb380f4,
                i / MAP_SIDE < MAP_SIDE / 2 ? 0xff0000 : 0xff}[m];
        const fx_target map = {
            .pixels = texels, .width = MAP_SIDE, .height = MAP_SIDE, .pitch = MAP_SIDE};
        assert_true(fx_write_png(&map, buffer_sink(&maps[m]), NULL));
    }
    return 0;
}

static int free_maps(void **state)
{
    (void)state;
    for (int m = 0; m < 4; m++)
        free(maps[m].data);
    return 0;
}

static fx_scene *load(const char *text, fx_error *err)
{
    char whole[2048];
    snprintf(whole, sizeof whole,
             "[scene]\nambient = 0\nbackground = #ff00ff\ntonemap = clamp\nbloom = 0\n%s", text);
    memory_disk disk = {.files = {{"a.ini", text_bytes(whole)}}};
    for (int m = 0; m < 4; m++)
        disk.files[m + 1] = (memory_file){MAPS[m], buffer_bytes(&maps[m])};
    return load_first(&disk, err);
}

static picture draw_at(double time, const char *text)
{
    fx_error err;
    fx_scene *scene = load(text, &err);
    if (!scene)
        fail_msg("%s", err.message);
    fx_renderer *renderer = fx_renderer_create(&(fx_renderer_desc){0}, NULL);
    fx_shot shot = fx_scene_default_shot(scene);
    shot.time = time;
    picture p;
    const fx_target target = {.pixels = p.pixels, .width = SIDE, .height = SIDE, .pitch = SIDE};
    assert_true(fx_render(renderer, scene, &shot, &target, NULL));
    fx_renderer_destroy(renderer);
    fx_scene_destroy(scene);
    return p;
}

static picture draw(const char *text)
{
    return draw_at(0, text);
}

/* Where the middle of a column lies. That of a row is the negative. */
static double place_of(int column)
{
    return (column + 0.5) * 2 / SIDE - 1;
}

static double root_at(const picture *p, int x, int y, int channel)
{
    return (p->pixels[y * SIDE + x] >> channel & 255) / 255.0;
}

static double light_at(const picture *p, int x, int y, int channel)
{
    return pow(root_at(p, x, y, channel), 2);
}

static bool is_bare(const picture *p, int x, int y)
{
    return (p->pixels[y * SIDE + x] & 0xffffff) == BARE;
}

static int count_bare(const picture *p, int top, int bottom)
{
    int count = 0;
    for (int i = top * SIDE; i < bottom * SIDE; i++)
        count += is_bare(p, i % SIDE, i / SIDE);
    return count;
}

static void scrolling_shifts_the_maps_with_time(void **state)
{
    (void)state;
    picture p = draw_at(2, SQUARE DARK FACE_ON GLOWING "scroll_u = spin 0.1\nscroll_v = -0.1\n");
    for (int i = 12; i < 60; i += 5) {
        assert_close(root_at(&p, i, 30, RED), (i + 0.5) / SIDE + 0.2, 0.01);
        assert_close(root_at(&p, 30, i, GREEN), (i + 0.5) / SIDE - 0.1, 0.01);
    }
}

static void parallax_shows_what_is_high_nearer_the_eye(void **state)
{
    (void)state;
#define RAISED GLOWING "height_map = white.png\nparallax = 0.1\n"
    picture side = draw(SQUARE DARK FROM_RIGHT RAISED);
    assert_close(root_at(&side, 40, 40, RED), 0.5 + place_of(40) / 1.6 + 0.05 * 0.75, 0.008);
    picture above = draw(SQUARE DARK "[camera]\nposition = 0 3 4\northo_height = 2\n" RAISED);
    assert_close(root_at(&above, 40, 40, GREEN), 0.5 + place_of(40) / 1.6 - 0.05 * 0.75, 0.008);
}

static void a_detail_map_tilts_the_normal(void **state)
{
    (void)state;
    picture p = draw(SQUARE SUN("-1 0 0") FACE_ON MATERIAL "detail_map = tilt.png\n");
    assert_close(light_at(&p, 40, 40, RED), 0.4 / hypot(0.4, 1), 0.02);
}

static void triplanar_maps_follow_the_world_and_not_the_mesh(void **state)
{
    (void)state;
    picture p = draw(
        "[box]\nsize = 5 5 1\nrotation = 0 0 25\nposition = 0 -2 0\nmaterial = m\n" DARK FACE_ON
            GLOWING "triplanar = on\n");
    for (int i = 44; i < 76; i += 5) {
        assert_close(root_at(&p, i, 50, RED), place_of(i) / 2, 0.01);
        assert_close(root_at(&p, 50, i, GREEN), place_of(i) / 2, 0.01);
    }
}

static void a_coat_fills_the_low_parts(void **state)
{
    (void)state;
    picture p =
        draw(SQUARE SUN("0 0 -1") FACE_ON MATERIAL "height_map = ramp.png\ncoat = 0.25\n"
                                                   "coat_softness = 0.02\ncoat_color = 0 1 0\n");
    for (int y = 2; y < SIDE - 2; y++)
        if (abs(y - SIDE / 4) > 1)
            assert_close(root_at(&p, 33, y, RED), y > SIDE / 4, 0.02);
}

/* Level ground has one vertex alpha, and the ramp's heights are spread evenly from 0 to 1. */
static void paint_multiplies_a_coats_level(void **state)
{
    (void)state;
    for (int quarters = 1; quarters <= 3; quarters++) {
        char text[600];
        snprintf(text, sizeof text,
                 SUN("0 -1 0") MATERIAL
                 "height_map = ramp.png\ncoat = 0.8\ncoat_softness = 0.02\ncoat_color = 0 1 0\n"
                 "coat_paint = alpha\n[camera]\nposition = 0 5 0.001\northo_height = 2\n"
                 "[terrain]\nmaterial = m\nkind = plain\nchunks = 1\ncoat_heights = %d %d\n",
                 -quarters, 4 - quarters);
        picture p = draw(text);
        int coated = 0;
        for (int y = 0; y < SIDE; y++)
            coated += root_at(&p, 33, y, RED) < 0.5;
        assert_close((double)coated / SIDE, 0.8 * quarters / 4, 0.025);
    }
}

static void a_decal_shows_its_part_of_an_atlas_within_its_box(void **state)
{
    (void)state;
    picture p = draw(SQUARE SUN("0 0 -1") FACE_ON MATERIAL
                     "[decal]\npicture = ramp.png\ncorner = 0.5 0.25\nspan = 0.25 0.5\n"
                     "[decal]\npicture = ramp.png\nsize = 2\nposition = 0 0 0.11\n");
    for (int i = 22; i < 58; i += 5) {
        assert_close(root_at(&p, i, 40, RED), 0.5 + 0.25 * (place_of(i) + 0.5), 0.01);
        assert_close(root_at(&p, 40, i, GREEN), 0.25 + 0.5 * (place_of(i) + 0.5), 0.01);
    }
    assert_close(root_at(&p, 18, 40, BLUE), 1, 0.01);
    assert_close(root_at(&p, 40, 61, BLUE), 1, 0.01);
}

#define CHROME "[material m]\nmetalness = 1\nroughness = 0\n"

static void a_metal_mirrors_the_sky_and_without_one_is_left_alone(void **state)
{
    (void)state;
    picture p = draw(BALL DARK FACE_ON CHROME "[sky]\npanorama = sky.png\n");
    assert_close(root_at(&p, 40, 25, RED), 1, 0.03);
    assert_close(root_at(&p, 40, 25, BLUE), 0, 0.03);
    assert_true(root_at(&p, 40, 55, RED) < 0.03 && root_at(&p, 40, 55, BLUE) > 0.3);
    /* A normal 22.5 degrees to the right mirrors what is 135 degrees round from -Z. */
    p = draw(BALL DARK FACE_ON CHROME "[environment]\npanorama = ramp.png\n");
    assert_close(root_at(&p, 55, 39, RED), 0.875, 0.025);
    p = draw(BALL DARK FACE_ON CHROME);
    assert_int_equal(p.pixels[25 * SIDE + 40] & 0xffffff, 0);
}

static void water_mirrors_four_per_cent_face_on(void **state)
{
    (void)state;
    picture p = draw(BALL DARK FACE_ON "[material m]\nroughness = 0\nreflection = 1\n"
                                       "[environment]\npanorama = white.png\n");
    assert_close(light_at(&p, 40, 36, RED), 0.04, 0.005);
    assert_true(light_at(&p, 40, 0, RED) > 0.3);
}

static void brushing_stretches_a_highlight_across_the_grooves(void **state)
{
    (void)state;
#define STEEL BALL SUN("0 0 -1") FACE_ON "[material m]\ncolor = 0\nroughness = 0.3\n"
    picture plain = draw(STEEL), brushed = draw(STEEL "brushed = 1\n");
    assert_true(light_at(&plain, 40, 50, RED) < 0.01 && light_at(&brushed, 40, 50, RED) > 0.3);
    assert_close(light_at(&brushed, 44, 40, RED), light_at(&plain, 44, 40, RED), 0.02);
}

static void a_rim_is_the_fourth_power_of_one_less_the_cosine(void **state)
{
    (void)state;
    picture p = draw(BALL DARK FACE_ON "[material m]\nrim = 1\nrim_width = 1\n");
    for (int x = 40; x < 78; x += 4)
        assert_close(root_at(&p, x, 40, RED), pow(1 - sqrt(1 - pow(place_of(x), 2)), 2), 0.02);
}

static void a_window_shows_where_a_ray_meets_its_room(void **state)
{
    (void)state;
    picture p = draw(SQUARE DARK FROM_RIGHT MATERIAL
                     "color = 0\nemission_map = white.png\nroom_map = ramp.png\nroom_size = 1\n"
                     "room_depth = 0.5\nroom_clarity = 1\n");
    for (int x = 12; x < 70; x += 4) {
        double start = place_of(x) / 0.8, depth = fmin(1, (1 + start) / 0.75);
        assert_close(root_at(&p, x, 40, RED), 0.5 + (start - 0.75 * depth) / (1 + depth) / 2,
                     0.015);
    }
}

static void contrast_and_sheen_follow_their_formulas(void **state)
{
    (void)state;
    picture p = draw(SQUARE SUN("-0.96 0 -0.28") FACE_ON MATERIAL "contrast = 1\n");
    assert_close(light_at(&p, 40, 40, RED), 1 - pow(1 - 0.28, 3), 0.02);
    p = draw(SQUARE SUN("-0.6 0 -0.8") FACE_ON MATERIAL "color = 0.5\nsheen = 1\n");
    assert_close(light_at(&p, 40, 40, RED), 0.5 * (0.8 + pow(0.8, 4)), 0.02);
}

static void sharpening_takes_a_finer_mip_level(void **state)
{
    (void)state;
#define TINY SQUARE DARK FACE_ON "[material m]\ncolor = 0\nemission_map = sky.png\ntile = 0.025\n"
    picture usual = draw(TINY "offset = 0.25\n"), sharp = draw(TINY "offset = 0.25\nsharpen = 4\n");
    assert_close(root_at(&usual, 40, 40, RED), 0.5, 0.05);
    assert_close(fabs(root_at(&sharp, 40, 40, RED) - 0.5), 0.5, 0.05);
}

static void few_grains_glitter_and_only_in_light(void **state)
{
    (void)state;
#define SAND SQUARE FACE_ON MATERIAL "color = 0.1\nemission = 0.05\nglitter = 1\n"
    picture lit = draw(SAND SUN("0 0 -1")), unlit = draw(SAND SUN("0 0 1"));
    int sparks = 0;
    for (int i = 0; i < PIXELS; i++) {
        sparks += light_at(&lit, i, 0, RED) > 0.3;
        assert_close(light_at(&unlit, i, 0, RED), 0.05, 0.01);
    }
    assert_in_range(sparks, PIXELS / 500, PIXELS / 20);
}

static int count_crests(const picture *p, int first, int step, double level)
{
    int count = 0;
    for (int i = 1; i < SIDE; i++)
        count += light_at(p, first + i * step, 0, RED) > level &&
                 light_at(p, first + (i - 1) * step, 0, RED) <= level;
    return count;
}

static void ripples_cross_the_wind_on_the_level_and_climb_a_slope(void **state)
{
    (void)state;
#define RIPPLED MATERIAL "ripples = 1\nripple_length = 0.5\nwind = 1 0 0\nnoise_size = 10000\n"
    picture level = draw("[plane]\nsize = 3\nmaterial = m\n" SUN("-0.8 -0.6 0") RIPPLED
                         "[camera]\nposition = 0 5 0.001\northo_height = 2\n");
    assert_in_range(count_crests(&level, 40 * SIDE, 1, 0.6), 3, 4);
    for (int y = 0; y < SIDE; y++)
        assert_close(light_at(&level, 40, y, RED), light_at(&level, 40, 0, RED), 0.02);
    picture wall = draw(SQUARE SUN("-0.8 0 -0.6") FACE_ON RIPPLED);
    assert_in_range(count_crests(&wall, 40, SIDE, 0.6), 7, 8);
}

static void a_warp_moves_the_maps_by_no_more_than_its_amount(void **state)
{
    (void)state;
    picture p = draw(SQUARE DARK FACE_ON GLOWING "warp = 0.1\nnoise_size = 0.3\n");
    double most = 0;
    for (int i = 0; i < PIXELS; i++)
        if (abs(i % SIDE - 40) < 28)
            most = fmax(most, fabs(root_at(&p, i, 0, RED) - (i % SIDE + 0.5) / SIDE));
    assert_close(most, 0.09, 0.02);
}

static void the_undertow_slides_with_the_eye(void **state)
{
    (void)state;
#define DEEP GLOWING "scroll_u = 0.1\nundertow = "
    picture shallow = draw(SQUARE DARK FROM_RIGHT DEEP "0.001\n"),
            deep = draw(SQUARE DARK FROM_RIGHT DEEP "0.02\n");
    /* It is turned over and twice as fine, and has 4 tenths of the picture. */
    assert_close(root_at(&deep, 50, 45, GREEN) - root_at(&shallow, 50, 45, GREEN),
                 -0.019 * 0.75 * 2 * 0.4, 0.006);
    assert_close(root_at(&deep, 50, 45, RED), root_at(&shallow, 50, 45, RED), 0.005);
}

static void rings_are_round_and_travel_outwards(void **state)
{
    (void)state;
#define POOL                                                                                       \
    SQUARE SUN("0 0 -1") FACE_ON MATERIAL                                                          \
        "rings = 1\nring_length = 0.5\nring_radius = 20\nring_speed = 1\n"
    picture p = draw(POOL), later = draw_at(0.5, POOL), between = draw_at(0.125, POOL);
    double change = 0;
    for (int i = 50; i < 78; i++) {
        assert_close(light_at(&p, i, 40, RED), light_at(&p, 40, i, RED), 0.02);
        assert_close(light_at(&p, i, 40, RED), light_at(&later, i, 40, RED), 0.02);
        change = fmax(change, fabs(light_at(&p, i, 40, RED) - light_at(&between, i, 40, RED)));
    }
    assert_true(change > 0.05);
}

static void liquid_creeps_along_v_behind_a_glowing_edge(void **state)
{
    (void)state;
    picture p =
        draw(SQUARE DARK FACE_ON GLOWING "creep = 0.5\nedge_roughness = 0\nedge_width = 0.2\n"
                                         "edge_color = 0 0 1\n");
    assert_int_equal(count_bare(&p, 0, 60), 0);
    assert_int_equal(count_bare(&p, 60, SIDE), 20 * SIDE);
    for (int y = 48; y < 60; y++)
        assert_close(root_at(&p, 40, y, BLUE), pow(fmax(1 - (0.5 - place_of(y)) / 0.2, 0), 2),
                     0.02);
}

#define BURNING                                                                                    \
    MATERIAL "dissolve = 0 at 0, 1 at 1\ndissolve_from = 0 1 0\ndissolve_to = 0 -1 0\nnoise_size " \
             "= 0.2\n"

static void dissolving_goes_from_whole_to_gone_with_a_ragged_edge(void **state)
{
    (void)state;
    const char *text = SQUARE DARK FACE_ON BURNING;
    picture start = draw_at(0.001, text), half = draw_at(0.5, text), end = draw_at(0.999, text);
    assert_int_equal(count_bare(&start, 0, SIDE), 0);
    assert_int_equal(count_bare(&end, 0, SIDE), PIXELS);
    assert_int_equal(count_bare(&half, 0, 30), 30 * SIDE);
    assert_int_equal(count_bare(&half, 48, SIDE), 0);
    assert_in_range(count_bare(&half, 39, 40), 10, SIDE - 10);
}

#define BACKCLOTH                                                                                  \
    "[plane]\nsize = 4\nposition = 0 0 -1\nrotation = 90 0 0\nmaterial = w\n[material "            \
    "w]\nspecular = 0\n"

static void what_has_dissolved_casts_no_shadow(void **state)
{
    (void)state;
    picture p =
        draw_at(0.5, "[box]\nsize = 0.4 2 0.1\nposition = -0.5 -1 0\nmaterial = m\n" BACKCLOTH SUN(
                         "1 0 -1") FACE_ON BURNING);
    assert_true(light_at(&p, 60, 30, RED) > 0.6 && light_at(&p, 60, 52, RED) < 0.01);
}

static void a_fade_leaves_out_its_share_of_pixels(void **state)
{
    (void)state;
    for (int eighths = 0; eighths <= 8; eighths++) {
        picture p = draw_at(eighths, SQUARE DARK FACE_ON MATERIAL "fade = 0 at 0, 1 at 8\n");
        assert_int_equal(count_bare(&p, 0, SIDE), PIXELS * eighths / 8);
    }
}

static int first_dark(const picture *p, int from, int y)
{
    while (from < SIDE && light_at(p, from, y, RED) > 0.01)
        from++;
    return from;
}

static void a_swaying_thing_keeps_its_root_and_takes_its_shadow_along(void **state)
{
    (void)state;
    int least = SIDE, most = 0;
    for (int step = 0; step < 6; step++) {
        picture p = draw_at(
            step * 0.4,
            "[box]\nsize = 0.2 2 0.02\nposition = -0.5 -1 0\nmaterial = m\n" BACKCLOTH SUN("1 0 -1")
                FACE_ON MATERIAL "color = 0\nsway = 0.2\nwind = 1 0 0\n");
        int top = first_dark(&p, 0, 6);
        assert_close(first_dark(&p, 0, 76), 16, 1);
        assert_close(first_dark(&p, top + 15, 6), top + 40, 3);
        least = top < least ? top : least, most = top > most ? top : most;
    }
    assert_in_range(most - least, 7, 16);
}

static void fog_billows_and_drifts(void **state)
{
    (void)state;
#define FOG SQUARE DARK FACE_ON MATERIAL "[fog]\ncolor = 1\ndensity = 0.1\nbillow_size = 1\n"
    picture even = draw(FOG), p = draw(FOG "billows = 1\n"),
            later = draw_at(2, FOG "billows = 1\n");
    int thicker = 0, thinner = 0, changed = 0;
    for (int i = 0; i < PIXELS; i++) {
        assert_close(light_at(&even, i, 0, RED), 1 - exp(-0.5), 0.02);
        thicker += light_at(&p, i, 0, RED) > 0.45, thinner += light_at(&p, i, 0, RED) < 0.33;
        changed += fabs(light_at(&p, i, 0, RED) - light_at(&later, i, 0, RED)) > 0.03;
    }
    assert_true(thicker > PIXELS / 20 && thinner > PIXELS / 20 && changed > PIXELS / 2);
}

static void a_spot_throws_its_pattern_upright(void **state)
{
    (void)state;
#define SPOT                                                                                       \
    SQUARE FACE_ON MATERIAL "[light]\ntype = spot\nposition = 0 0 2\ndirection = 0 0 "             \
                            "-1\nintensity = 12\nangle = 26.565\nsoftness = 0\n"
    picture plain = draw(SPOT), p = draw(SPOT "pattern = ramp.png\n");
    for (int i = 8; i < 72; i += 7) {
        assert_close(root_at(&p, i, 35, RED), root_at(&plain, i, 35, RED) * (i + 0.5) / SIDE,
                     0.015);
        assert_close(root_at(&p, 35, i, GREEN), root_at(&plain, 35, i, GREEN) * (i + 0.5) / SIDE,
                     0.015);
    }
}

static void what_cannot_work_names_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {MATERIAL "parallax = 0.02\n", "needs a height_map"},
        {MATERIAL "unlit = on\nrim = 1\n", "unlit"},
        {MATERIAL "room_map = ramp.png\n", "needs an emission_map"},
        {MATERIAL "warp = 0.1\n", "no map"},
        {GLOWING "triplanar = on\nwarp = 0.1\n", "triplanar"},
        {GLOWING "triplanar = on\nalpha_mode = mask\n", "holes"},
        {GLOWING "wrap = clamp\nwarp = 0.1\n", "wrap = repeat"},
        {GLOWING "creep = 1\ndissolve = 0.5\n", "not both"},
        {MATERIAL "dissolve_from = 0\n", "same point"},
        {MATERIAL "wind = 0 1 0\n", "sideways"},
        {MATERIAL "[light]\npattern = ramp.png\n", "type = spot"},
        {MATERIAL "[decal]\npicture = ramp.png\ncorner = 0.5\n", "leaves the picture"},
        {MATERIAL "[environment]\npanorama = absent.png\n", "absent.png"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[512];
        snprintf(text, sizeof text, SQUARE "%s", cases[i][0]);
        fx_error err;
        assert_null(load(text, &err));
        if (!strstr(err.message, cases[i][1]))
            fail_msg("\"%s\" does not say \"%s\"", err.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scrolling_shifts_the_maps_with_time),
        cmocka_unit_test(parallax_shows_what_is_high_nearer_the_eye),
        cmocka_unit_test(a_detail_map_tilts_the_normal),
        cmocka_unit_test(triplanar_maps_follow_the_world_and_not_the_mesh),
        cmocka_unit_test(a_coat_fills_the_low_parts),
        cmocka_unit_test(paint_multiplies_a_coats_level),
        cmocka_unit_test(a_decal_shows_its_part_of_an_atlas_within_its_box),
        cmocka_unit_test(a_metal_mirrors_the_sky_and_without_one_is_left_alone),
        cmocka_unit_test(water_mirrors_four_per_cent_face_on),
        cmocka_unit_test(brushing_stretches_a_highlight_across_the_grooves),
        cmocka_unit_test(a_rim_is_the_fourth_power_of_one_less_the_cosine),
        cmocka_unit_test(a_window_shows_where_a_ray_meets_its_room),
        cmocka_unit_test(contrast_and_sheen_follow_their_formulas),
        cmocka_unit_test(sharpening_takes_a_finer_mip_level),
        cmocka_unit_test(few_grains_glitter_and_only_in_light),
        cmocka_unit_test(ripples_cross_the_wind_on_the_level_and_climb_a_slope),
        cmocka_unit_test(a_warp_moves_the_maps_by_no_more_than_its_amount),
        cmocka_unit_test(the_undertow_slides_with_the_eye),
        cmocka_unit_test(rings_are_round_and_travel_outwards),
        cmocka_unit_test(liquid_creeps_along_v_behind_a_glowing_edge),
        cmocka_unit_test(dissolving_goes_from_whole_to_gone_with_a_ragged_edge),
        cmocka_unit_test(what_has_dissolved_casts_no_shadow),
        cmocka_unit_test(a_fade_leaves_out_its_share_of_pixels),
        cmocka_unit_test(a_swaying_thing_keeps_its_root_and_takes_its_shadow_along),
        cmocka_unit_test(fog_billows_and_drifts),
        cmocka_unit_test(a_spot_throws_its_pattern_upright),
        cmocka_unit_test(what_cannot_work_names_its_cause),
    };
    return cmocka_run_group_tests(tests, make_maps, free_maps);
}
