/* Terrain, from a scene file's text to pixels, and sculpting through the library. */
#include "tests/support/check.h"

#include "io/images.h"
#include "tests/support/drawing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 160, HEIGHT = 120, SIDE = 33 };
#define SCENE "[scene]\nversion = 1\nbackground = #ff00ff\ntonemap = clamp\nbloom = 0\n"
#define MAPPED SCENE "[terrain]\nheightmap = map.png\nlow = 0\nhigh = 65.535\n"
#define STEP 0.001 /* of MAPPED's heights */

typedef struct picture {
    uint32_t pixels[WIDTH * HEIGHT];
} picture;

static fx_scene *try_load(const char *text, const char *name, fx_bytes file, fx_error *err)
{
    return load_first(&(memory_disk){.files = {{"a.ini", text_bytes(text)}, {name, file}}}, err);
}

static fx_scene *load_beside(const char *text, const char *name, fx_bytes file)
{
    fx_error err;
    fx_scene *scene = try_load(text, name, file, &err);
    if (!scene)
        fail_msg("%s", err.message);
    return scene;
}

static fx_scene *load(const char *text)
{
    return load_beside(text, NULL, (fx_bytes){0});
}

/* `sample` takes metres from the middle, and gives millimetres. */
static fx_scene *load_mapped(const char *text, int (*sample)(int x, int z))
{
    uint16_t samples[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        samples[i] = (uint16_t)sample(i % SIDE - SIDE / 2, i / SIDE - SIDE / 2);
    byte_buffer png = {0};
    assert_true(fx_write_heightmap(samples, SIDE, SIDE, buffer_sink(&png), NULL));
    fx_scene *scene = load_beside(text, "map.png", buffer_bytes(&png));
    free(png.data);
    return scene;
}

static int ramp(int x, int z)
{
    return 20000 + 301 * x - 157 * z;
}

static int rough(int x, int z)
{
    uint64_t seed = (uint64_t)(x + 99) * 1000 + (uint64_t)(z + 99);
    return 20000 + seeded_below(&seed, 3000);
}

/* A wall along z, 4 metres high and 8 wide at its foot. */
static int ridge(int x, int z)
{
    (void)z;
    return abs(x + 8) < 4 ? 4000 - 1000 * abs(x + 8) : 0;
}

static picture draw_shot(const fx_scene *scene, const fx_shot *shot, int64_t *triangles)
{
    picture out;
    fx_stats stats = draw_once(
        &(fx_renderer_desc){0}, scene, shot,
        &(fx_target){.pixels = out.pixels, .width = WIDTH, .height = HEIGHT, .pitch = WIDTH});
    if (triangles)
        *triangles = stats.triangles;
    return out;
}

static picture draw(const fx_scene *scene)
{
    fx_shot shot = fx_scene_default_shot(scene);
    return draw_shot(scene, &shot, NULL);
}

static byte_buffer saved(fx_scene *scene)
{
    byte_buffer png = {0};
    assert_true(fx_terrain_write(fx_scene_terrain(scene), buffer_sink(&png), NULL));
    return png;
}

static void assert_heights_are(fx_scene *scene, const byte_buffer *expected)
{
    byte_buffer now = saved(scene);
    assert_int_equal(now.size, expected->size);
    assert_memory_equal(now.data, expected->data, now.size);
    free(now.data);
}

static void stroke(fx_scene *scene, fx_dab dab)
{
    assert_true(fx_terrain_dab(fx_scene_terrain(scene), &dab, NULL));
    fx_terrain_end_stroke(fx_scene_terrain(scene));
}

static fx_dab random_dab(uint64_t *seed, double reach)
{
    fx_dab dab = {.brush = (fx_brush)seeded_below(seed, FX_BRUSH_COUNT)};
    for (int k = 0; k < 3; k++)
        dab.at[k] = seeded_real(seed, -reach, reach) / (k == 1 ? 4 : 1);
    dab.radius = seeded_real(seed, 1, 14);
    dab.amount = seeded_real(seed, 0.2, 4);
    return dab;
}

static void a_heightmap_lies_as_a_map_does_at_any_scale(void **state)
{
    (void)state;
    const char *const texts[] = {MAPPED, MAPPED "chunks = 4\ntile = 0.5\n"};
    uint64_t seed = 1;
    for (int i = 0; i < 2; i++) {
        fx_scene *scene = load_mapped(texts[i], ramp);
        for (int n = 0; n < 200; n++) {
            double x = seeded_real(&seed, -16, 16), z = seeded_real(&seed, -16, 16);
            assert_close(fx_terrain_height(fx_scene_terrain(scene), x, z),
                         20 + 0.301 * x - 0.157 * z, STEP);
        }
        fx_scene_destroy(scene);
    }
}

static void a_ray_stops_where_it_first_meets_the_ground(void **state)
{
    (void)state;
    fx_scene *scene = load_mapped(MAPPED, rough);
    const fx_terrain *terrain = fx_scene_terrain(scene);
    uint64_t seed = 2;
    for (int n = 0; n < 200; n++) {
        double from[3] = {0, seeded_real(&seed, 23.1, 30), 0}, to[3] = {0, 19.9, 0}, hit[3];
        for (int k = 0; k < 3; k += 2) {
            from[k] = seeded_real(&seed, -16, 16);
            to[k] = n % 9 == k ? from[k] : seeded_real(&seed, -16, 16);
        }
        const double along[3] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
        assert_true(fx_terrain_pick(terrain, from, along, hit));
        assert_close(hit[1], fx_terrain_height(terrain, hit[0], hit[2]), 1e-6);
        for (int i = 0; i < 300; i++) {
            double t = (hit[1] - from[1]) / along[1] * i / 300;
            assert_true(from[1] + t * along[1] >
                        fx_terrain_height(terrain, from[0] + t * along[0], from[2] + t * along[2]));
        }
    }
    double hit[3];
    assert_false(fx_terrain_pick(terrain, (double[]){0, 30, 0}, (double[]){1, 0.01, 0}, hit));
    assert_false(fx_terrain_pick(terrain, (double[]){17, 30, 0}, (double[]){0, -1, 0}, hit));
    fx_scene_destroy(scene);
}

static void each_brush_follows_its_formula(void **state)
{
    (void)state;
    for (fx_brush brush = 0; brush < FX_BRUSH_COUNT; brush++) {
        fx_scene *scene = load_mapped(MAPPED, rough);
        stroke(scene, (fx_dab){brush, {1.5, 25, -2}, 7, 0.5});
        for (int i = 0; i < 25 * 25; i++) {
            int x = i % 25 - 12, z = i / 25 - 12;
            double was = rough(x, z) * STEP, mean = 0;
            for (int n = 0; n < 9; n++)
                mean += rough(x + n % 3 - 1, z + n / 3 - 1) * STEP / 9;
            double inside = fmax(1 - ((x - 1.5) * (x - 1.5) + (z + 2) * (z + 2)) / 49, 0);
            const double changes[] = {1, -1, 25 - was, mean - was};
            assert_close(fx_terrain_height(fx_scene_terrain(scene), x, z),
                         was + 0.5 * inside * inside * changes[brush], STEP);
        }
        assert_false(fx_terrain_dab(fx_scene_terrain(scene), &(fx_dab){brush, {NAN}, 1, 1}, NULL));
        fx_scene_destroy(scene);
    }
}

#define HILLS                                                                                      \
    SCENE "[light sun]\ntype = sun\ndirection = 1 -0.4 0.2\n"                                      \
          "[camera]\nposition = 0 40 60\ntarget = 0 0 0\n[terrain]\nspacing = 30\n"

static void undo_and_redo_are_exact(void **state)
{
    (void)state;
    enum { STROKES = 8 };
    fx_scene *scene = load(HILLS "chunks = 3\n");
    fx_terrain *terrain = fx_scene_terrain(scene);
    picture before = draw(scene);
    byte_buffer states[STROKES + 1] = {saved(scene)};
    uint64_t seed = 3;
    for (int i = 1; i <= STROKES; i++) {
        fx_dab first = random_dab(&seed, 24);
        assert_true(fx_terrain_dab(terrain, &first, NULL));
        stroke(scene, random_dab(&seed, 30));
        states[i] = saved(scene);
    }
    for (int i = STROKES - 1; i >= -1; i--) {
        assert_true(fx_terrain_undo(terrain, NULL));
        assert_heights_are(scene, &states[i < 0 ? 0 : i]);
    }
    picture after = draw(scene);
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(fx_terrain_get_info(terrain)->revision, 0);
    for (int i = 1; i < STROKES; i++) {
        assert_true(fx_terrain_redo(terrain, NULL));
        assert_heights_are(scene, &states[i]);
    }
    stroke(scene, random_dab(&seed, 10));
    assert_false(fx_terrain_get_info(terrain)->can_redo);
    for (int i = 0; i <= STROKES; i++)
        free(states[i].data);
    fx_scene_destroy(scene);
}

/* Loading builds every mesh afresh, so this also shows that a dab rebuilds all that it should. */
static void sculpted_ground_reloads_to_the_same_bits_on_every_cpu(void **state)
{
    (void)state;
    fx_scene *scene = load(HILLS "chunks = 11\ncenter = -60 -60\n");
    uint64_t seed = 4;
    for (int i = 0; i < 12; i++)
        stroke(scene, random_dab(&seed, 30));
    byte_buffer png = saved(scene);
    fx_scene *again =
        load_beside(HILLS "center = -60 -60\n", "a" FX_TERRAIN_SUFFIX, buffer_bytes(&png));
    assert_heights_are(again, &png);
    picture expected = draw(scene), got = draw(again);
    assert_memory_equal(&got, &expected, sizeof got);
    fx_shot shot = fx_scene_default_shot(again);
    assert_same_bits_everywhere(again, &shot, WIDTH, HEIGHT);
    free(png.data);
    fx_scene_destroy(again);
    fx_scene_destroy(scene);
}

static void a_dab_rebuilds_only_the_chunks_that_it_touches(void **state)
{
    (void)state;
    const char *const texts[] = {HILLS "chunks = 4\n", HILLS "chunks = 16\n"};
    for (int i = 0; i < 2; i++) {
        fx_scene *scene = load(texts[i]);
        const fx_terrain_info *info = fx_terrain_get_info(fx_scene_terrain(scene));
        stroke(scene, (fx_dab){FX_BRUSH_RAISE, {8, 0, 8}, 5, 1});
        assert_int_equal(info->rebuilt_chunks, 1);
        stroke(scene, (fx_dab){FX_BRUSH_RAISE, {0, 0, 0}, 5, 1});
        assert_int_equal(info->rebuilt_chunks, 1 + 4);
        fx_scene_destroy(scene);
    }
}

static void levels_save_triangles_and_leave_no_cracks(void **state)
{
    (void)state;
    fx_scene *scene = load(HILLS "chunks = 12\nrelief = 12\ndetail = 14\nshadow = off\n");
    fx_shot shot = fx_scene_default_shot(scene);
    shot.look.view = FX_VIEW_ALBEDO;
    shot.has_camera = true;
    uint64_t seed = 5;
    for (int n = 0; n < 16; n++) {
        double turn = seeded_real(&seed, 0, 7);
        shot.camera = (fx_camera){.eye = {40 * cos(turn), 38, 40 * sin(turn)},
                                  .target = {10 * cos(turn), 0, 10 * sin(turn)},
                                  .up = {0, 1, 0},
                                  .fov_degrees = 35};
        picture p = draw_shot(scene, &shot, NULL);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_int_not_equal(p.pixels[i], 0xffff00ff);
    }
    shot.camera.eye[1] = 2000;
    int64_t triangles;
    draw_shot(scene, &shot, &triangles);
    assert_in_range(triangles, 12 * 12 * 2, 12 * 12 * 10);
    fx_scene_destroy(scene);
}

/* From above, with 4 pixels to a metre and +X to the right. */
#define PLAN "[camera]\nposition = 0 90 0.001\ntarget = 0 0 0\northo_height = 30\n"

static int green_at(const picture *p, double x, double z)
{
    return (int)(p->pixels[(int)(HEIGHT / 2.0 + 4 * z) * WIDTH + (int)(WIDTH / 2.0 + 4 * x)] >> 8 &
                 255);
}

static void a_ridge_casts_its_shadow_and_lit_ground_is_clean(void **state)
{
    (void)state;
    fx_scene *scene =
        load_mapped(MAPPED PLAN "[light sun]\ntype = sun\ndirection = 3 -1 0\n", ridge);
    picture p = draw(scene);
    int lit = green_at(&p, 12, 0), dark = green_at(&p, 0, 0);
    assert_true(lit > dark + 20);
    /* The crest is at x = -8, so the shadow ends at -8 + 3 * 4. */
    for (int z = -12; z <= 12; z++) {
        for (int x = -2; x <= 14; x++)
            if (x != 4)
                assert_close(green_at(&p, x, z), x < 4 ? dark : lit, 3);
    }
    fx_scene_destroy(scene);
}

static void what_it_carries_stays_on_the_ground(void **state)
{
    (void)state;
    fx_scene *scene = load_mapped(MAPPED "carries = tree\n[group tree]\nposition = 3 2 -4\n"
                                         "[camera]\nparent = tree\nposition = 0 0 0\n"
                                         "target = 0 0 -1\n",
                                  ramp);
    fx_shot shot = fx_scene_default_shot(scene);
    for (int raised = 0; raised < 2; raised++) {
        fx_camera camera;
        assert_true(fx_scene_camera(scene, &shot, 1, &camera, NULL));
        assert_close(camera.eye[1], ramp(3, -4) * STEP + 2 + raised, STEP);
        stroke(scene, (fx_dab){FX_BRUSH_RAISE, {3, 0, -4}, 5, 1});
    }
    fx_scene_destroy(scene);
}

static void a_wrong_heightmap_is_named(void **state)
{
    (void)state;
    uint32_t pixels[4] = {0xff808080, 0xff808080, 0xff8080ff, 0xff808080};
    byte_buffer colored = {0}, line = {0};
    assert_true(fx_write_png(&(fx_target){.pixels = pixels, .width = 2, .height = 2, .pitch = 2},
                             buffer_sink(&colored), NULL));
    assert_true(fx_write_png(&(fx_target){.pixels = pixels, .width = 2, .height = 1, .pitch = 2},
                             buffer_sink(&line), NULL));
    const struct {
        const char *text, *name;
        fx_bytes file;
        const char *cause;
    } cases[] = {
        {MAPPED, "map.png", buffer_bytes(&colored), "map.png: a heightmap is grey"},
        {MAPPED, "map.png", buffer_bytes(&line), "not 2x1"},
        {MAPPED, "map.png", text_bytes("1 2 3"), "not a PNG"},
        {MAPPED, "other.png", text_bytes(""), "map.png"},
        {HILLS, "a" FX_TERRAIN_SUFFIX, {colored.data, 40}, "a.terrain.png: the image is damaged"},
        {HILLS "high = -40\n", NULL, {0}, "'high' must be above 'low'"},
        {HILLS "saved = a.jpg\n", NULL, {0}, "must end in .png"},
        {HILLS "carries = oak\n", NULL, {0}, "oak"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fx_error err;
        assert_null(try_load(cases[i].text, cases[i].name, cases[i].file, &err));
        if (!strstr(err.message, cases[i].cause))
            fail_msg("%s", err.message);
    }
    free(colored.data);
    free(line.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heightmap_lies_as_a_map_does_at_any_scale),
        cmocka_unit_test(a_ray_stops_where_it_first_meets_the_ground),
        cmocka_unit_test(each_brush_follows_its_formula),
        cmocka_unit_test(undo_and_redo_are_exact),
        cmocka_unit_test(sculpted_ground_reloads_to_the_same_bits_on_every_cpu),
        cmocka_unit_test(a_dab_rebuilds_only_the_chunks_that_it_touches),
        cmocka_unit_test(levels_save_triangles_and_leave_no_cracks),
        cmocka_unit_test(a_ridge_casts_its_shadow_and_lit_ground_is_clean),
        cmocka_unit_test(what_it_carries_stays_on_the_ground),
        cmocka_unit_test(a_wrong_heightmap_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
