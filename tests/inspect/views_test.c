#include "tests/inspect/sitting.h"

#include <math.h>

enum { WIDTH = 128, HEIGHT = 128 };

/* It fills the picture, at 32 pixels a metre. */
#define FLAT_CAMERA "[camera]\nposition = 0 0 4\northo_height = 4\n"
#define BRICKS "[material bricks]\ncolor_map = builtin:textures/brick.jpg\n"

static sitting *viewed(const char *text, fx_view view)
{
    sitting *s = sit(text, WIDTH, HEIGHT);
    s->shot.look.view = view;
    draw(s);
    return s;
}

static double hue_distance(uint32_t a, uint32_t b)
{
    double dot = 0, lengths[2] = {1, 1};
    for (int shift = 0; shift < 24; shift += 8) {
        double u = a >> shift & 255, v = b >> shift & 255;
        dot += u * v, lengths[0] += u * u, lengths[1] += v * v;
    }
    return 1 - dot / sqrt(lengths[0] * lengths[1]);
}

/* Pictures are shaded, so this goes by hue. */
static int nearest_swatch(const fx_legend *legend, uint32_t rgb)
{
    int best = 0;
    for (int i = 1; i < FX_MAX_SWATCHES && legend->swatches[i].label; i++)
        if (hue_distance(legend->swatches[i].color, rgb) <
            hue_distance(legend->swatches[best].color, rgb))
            best = i;
    return best;
}

static const char *label_at(const sitting *s, const fx_legend *legend, int x, int y)
{
    return legend->swatches[nearest_swatch(legend, pixel_at(s, x, y))].label;
}

static void wires_lie_along_edges_and_triangles_differ_across_them(void **state)
{
    (void)state;
    sitting *s = viewed(PLAIN_SCENE FLAT_CAMERA "[plane]\nsize = 4 4\ncells = 2\n" UPRIGHT,
                        FX_VIEW_WIREFRAME);
    assert_true(green_at(s, 64, 20) > green_at(s, 54, 28) + 40);
    assert_int_equal(pixel_at(s, 54, 28), pixel_at(s, 74, 28));
    s->shot.look.view = FX_VIEW_TRIANGLES;
    draw(s);
    assert_int_equal(pixel_at(s, 54, 28), pixel_at(s, 62, 34));
    assert_int_not_equal(pixel_at(s, 62, 32), pixel_at(s, 66, 32));
    s->shot.look.view = FX_VIEW_TILES;
    draw(s);
    assert_int_equal(pixel_at(s, 3, 3), pixel_at(s, 61, 61));
    assert_int_not_equal(pixel_at(s, 61, 61), pixel_at(s, 67, 61));
    rise(s);
}

static void uvs_run_across_and_down(void **state)
{
    (void)state;
    sitting *s = viewed(PLAIN_SCENE FLAT_CAMERA BRICKS
                        "[plane]\nsize = 4 4\nuv = fit\nmaterial = bricks\n" UPRIGHT,
                        FX_VIEW_UV);
    assert_close(pixel_at(s, 104, 40) >> 16, 209, 2);
    assert_close(green_at(s, 104, 40), 81, 2);
    rise(s);
}

static void the_mip_level_is_the_octaves_of_texels_in_a_pixel(void **state)
{
    (void)state;
    sitting *s =
        viewed(PLAIN_SCENE FLAT_CAMERA BRICKS "[plane]\nsize = 4 4\nmaterial = bricks\n" UPRIGHT,
               FX_VIEW_MIP);
    const fx_event *texture = find_stage(explain(s, 50, 60), "texture");
    assert_close(value_of(texture, "level size", 0), 32, 0);
    assert_close(nearest_swatch(fx_view_legend(FX_VIEW_MIP), pixel_at(s, 50, 60)),
                 value_of(texture, "mip level", 0), 0);
    rise(s);
}

static void mesh_normals_ignore_the_map(void **state)
{
    (void)state;
    sitting *s =
        viewed(PLAIN_SCENE FLAT_CAMERA
               "[material rough]\nnormal_map = builtin:textures/cobbles-normal.jpg\ntile = 6\n"
               "[plane]\nsize = 4 4\nmaterial = rough\n" UPRIGHT,
               FX_VIEW_MESH_NORMAL);
    const uint32_t flat = pixel_at(s, 9, 9);
    assert_int_equal(count_pixels(s, flat), WIDTH * HEIGHT);
    assert_true((flat & 255) >= 254 && abs(green_at(s, 9, 9) - 128) <= 1);
    s->shot.look.view = FX_VIEW_NORMAL;
    draw(s);
    assert_true(count_pixels(s, flat) < WIDTH * HEIGHT / 10);
    rise(s);
}

static void the_specular_view_is_the_highlight_alone(void **state)
{
    (void)state;
    sitting *s =
        viewed(PLAIN_SCENE FLAT_CAMERA "[material gloss]\nroughness = 0.3\nemission = "
                                       "0.2\n[sphere]\nradius = 2\nsides = 64\nmaterial = gloss\n"
                                       "[light]\ntype = sun\ndirection = 0 0 -1\nintensity = 2\n",
               FX_VIEW_SPECULAR);
    assert_close(green_at(s, 64, 64), 255 * sqrt(0.7 * 2 / 3.14159), 3);
    assert_int_equal(pixel_at(s, 104, 64), 0);
    rise(s);
}

static void overdraw_counts_front_faces_and_cost_follows_the_work(void **state)
{
    (void)state;
    sitting *s = viewed(PLAIN_SCENE FLAT_CAMERA
                        "[box]\nsize = 0.5\nposition = -1 1 0\nrow = 4\nspacing = 0 0 -1\n"
                        "[sphere]\nradius = 0.9\nsides = 100\nposition = 1 -1 0\n",
                        FX_VIEW_OVERDRAW);
    const fx_legend *legend = fx_view_legend(FX_VIEW_OVERDRAW);
    assert_string_equal(label_at(s, legend, 100, 20), "0");
    assert_string_equal(label_at(s, legend, 96, 96), "1");
    assert_string_equal(label_at(s, legend, 32, 25), "4");
    s->shot.look.view = FX_VIEW_COST;
    draw(s);
    legend = fx_view_legend(FX_VIEW_COST);
    assert_true(nearest_swatch(legend, pixel_at(s, 126, 126)) >
                nearest_swatch(legend, pixel_at(s, 126, 2)) + 1);
    rise(s);
}

static void no_picture_depends_on_threads_or_instruction_set(void **state)
{
    (void)state;
    sitting *s = sit("docs/lessons/table.ini", 140, 80);
    fx_renderer *best = s->renderer;
    fx_renderer *scalar = fx_renderer_create(&(fx_renderer_desc){.isa = FX_ISA_SCALAR}, NULL);
    for (int i = 0; i < FX_VIEW_COUNT + FX_FLAW_COUNT; i++) {
        s->shot.look.view = i < FX_VIEW_COUNT ? (fx_view)i : FX_VIEW_LIT;
        s->shot.look.flaws = i < FX_VIEW_COUNT ? 0 : 1u << (i - FX_VIEW_COUNT);
        s->renderer = scalar;
        const uint64_t want = draw(s);
        s->renderer = best;
        if (draw(s) != want)
            fail_msg("view or flaw %d differs", i);
    }
    fx_renderer_destroy(scalar);
    rise(s);
}

static void from_outside_triangles_show_what_the_camera_made_of_them(void **state)
{
    (void)state;
    sitting *s = sit(PLAIN_SCENE FRONT_CAMERA
                     "[material plain]\ncolor = 0.2\nunlit = on\n"
                     "[plane kept]\nposition = 0 -1 -1\nmaterial = green\n"
                     "[plane seen-from-below]\nposition = 0 1 -3\nmaterial = plain\n"
                     "[plane aside]\nposition = 5 -1 2\nmaterial = plain\n"
                     "[plane underfoot]\nposition = 0 -0.5 3.5\nsize = 1 3\nmaterial = plain\n",
                     WIDTH, HEIGHT);
    s->shot.is_seen_from_outside = true;
    s->shot.outside = (fx_camera){.eye = {0, 20, 0}, .up = {0, 0, -1}, .ortho_height = 16};
    draw(s);
    assert_int_equal(pixel_at(s, 65, 56), GREEN);
    assert_string_equal(label_at(s, fx_outside_legend(), 65, 40), "back-facing");
    assert_string_equal(label_at(s, fx_outside_legend(), 104, 80), "outside");
    assert_string_equal(label_at(s, fx_outside_legend(), 65, 84), "clipped");
    /* The frustum's sides leave the eye, at row 96, 30 degrees from its axis. */
    assert_true(pixel_at(s, 86, 56) == 0xffffff || pixel_at(s, 87, 56) == 0xffffff);
    rise(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wires_lie_along_edges_and_triangles_differ_across_them),
        cmocka_unit_test(uvs_run_across_and_down),
        cmocka_unit_test(the_mip_level_is_the_octaves_of_texels_in_a_pixel),
        cmocka_unit_test(mesh_normals_ignore_the_map),
        cmocka_unit_test(the_specular_view_is_the_highlight_alone),
        cmocka_unit_test(overdraw_counts_front_faces_and_cost_follows_the_work),
        cmocka_unit_test(no_picture_depends_on_threads_or_instruction_set),
        cmocka_unit_test(from_outside_triangles_show_what_the_camera_made_of_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
