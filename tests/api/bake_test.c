/* The five techniques through the public interface, on the built-in dancer. */
#include "tests/support/check.h"
#include "tests/support/drawing.h"

#include <stdlib.h>
#include <string.h>
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
#include <malloc.h>
#endif

#include "app/sources.h"
#include "app/viewer/camera.h"

enum { SIDE = 96, WALK = 1, VIEWS = 7 };

typedef struct fixture {
    fx_scene *scene;
    fx_renderer *renderer;
    fx_bake *reference;
} fixture;

static fx_bake *bake_as(const fixture *f, fx_bake_desc desc)
{
    fx_error err;
    desc.clip = WALK;
    desc.renderer = f->renderer;
    fx_bake *bake = fx_bake_create(f->scene, &desc, &err);
    for (double progress = 0; bake && !fx_bake_get_info(bake)->is_done;) {
        assert_true(fx_bake_step(bake, &err));
        assert_true(fx_bake_get_info(bake)->progress > progress);
        progress = fx_bake_get_info(bake)->progress;
    }
    if (!bake)
        fail_msg("%s", err.message);
    return bake;
}

static int set_up(void **state)
{
    fixture *f = *state = calloc(1, sizeof *f);
    sources read = {0};
    fx_scene_desc desc = {
        .path = "builtin:models/dancer.glb", .files = sources_files(&read), .keep_geometry = true};
    assert_non_null(f);
    f->scene = fx_scene_load(&desc, NULL);
    f->renderer = fx_renderer_create(&(fx_renderer_desc){0}, NULL);
    assert_true(f->scene && f->renderer);
    f->reference = bake_as(f, (fx_bake_desc){0});
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    fx_bake_destroy(f->reference);
    fx_renderer_destroy(f->renderer);
    fx_scene_destroy(f->scene);
    free(f);
    return 0;
}

static fx_shot view_of(const fixture *f, const fx_bake *bake, int view)
{
    fx_shot shot = fx_scene_default_shot(f->scene);
    shot.clip = WALK;
    shot.time = 0.05 + 0.137 * view;
    shot.bake = bake;
    shot.has_camera = true;
    shot.camera = fx_bake_camera(f->reference, 1, 1);
    camera_orbit(&shot.camera, 0.9 * view, 0);
    return shot;
}

static double difference(const fixture *f, const fx_shot *a, const fx_shot *b)
{
    static uint32_t pixels[2][SIDE * SIDE];
    for (int i = 0; i < 2; i++)
        assert_true(fx_render(
            f->renderer, f->scene, i ? b : a,
            &(fx_target){.pixels = pixels[i], .width = SIDE, .height = SIDE, .pitch = SIDE}, NULL));
    double sum = 0;
    for (int i = 0; i < 3 * SIDE * SIDE; i++) {
        int shift = 8 * (i % 3);
        sum += pow((uint8_t)(pixels[0][i / 3] >> shift) - (uint8_t)(pixels[1][i / 3] >> shift), 2);
    }
    return sum / (3 * SIDE * SIDE);
}

/* Against the scene as it is drawn with no bake at all, over the clip and an orbit. */
static double pixel_error(const fixture *f, const fx_bake *bake, fx_view kind)
{
    double sum = 0;
    for (int view = 0; view < VIEWS; view++) {
        fx_shot baked = view_of(f, bake, view), own = view_of(f, NULL, view);
        baked.look.view = own.look.view = kind;
        sum += difference(f, &baked, &own);
    }
    return sqrt(sum / VIEWS);
}

static void the_top_of_each_knob_errs_less_than_the_bottom(void **state)
{
    const fixture *f = *state;
    for (fx_knob knob = 0; knob < FX_KNOB_DUAL_QUATERNION; knob++) {
        const fx_knob_info *info = fx_knob_get_info(knob);
        double pixels[2];
        fx_vertex_error vertices[2];
        for (int top = 0; top < 2; top++) {
            fx_bake_desc desc = {.technique = info->technique, .knobs = {4, 3, 32}};
            desc.knobs[knob] = top ? info->max : info->min;
            if (knob == FX_KNOB_SPRITE_SIZE) /* these pictures could show no more */
                memcpy(desc.knobs, (int[]){16, 8, top ? SIDE : info->min}, sizeof(int[3]));
            fx_bake *bake = bake_as(f, desc);
            pixels[top] = pixel_error(f, bake, FX_VIEW_LIT);
            assert_true(fx_bake_vertex_error(bake, &vertices[top], NULL));
            fx_bake_destroy(bake);
        }
        if (!(pixels[1] < pixels[0]) ||
            (knob != FX_KNOB_SPRITE_SIZE && !(vertices[1].rms < vertices[0].rms)))
            fail_msg("%s: pixels %g to %g, vertices %g to %g", info->name, pixels[0], pixels[1],
                     vertices[0].rms, vertices[1].rms);
    }
}

/* This sees the normals, the tangents and the prop too. */
static void fine_bakes_look_like_the_file(void **state)
{
    const fixture *f = *state;
    const struct {
        fx_bake_desc desc;
        double levels;
    } cases[] = {
        {{.technique = FX_TECHNIQUE_FILE}, 0.1},
        {{.technique = FX_TECHNIQUE_SKINNED, .knobs[FX_KNOB_WEIGHTS] = 8}, 0.1},
        {{.technique = FX_TECHNIQUE_VERTEX,
          .knobs = {[FX_KNOB_BAKE_RATE] = 120, [FX_KNOB_BITS] = 16}},
         2},
        {{.technique = FX_TECHNIQUE_MORPH, .knobs[FX_KNOB_TARGETS] = 64}, 2},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fx_bake *bake = bake_as(f, cases[i].desc);
        assert_close(pixel_error(f, bake, FX_VIEW_NORMAL), 0, cases[i].levels);
        fx_bake_destroy(bake);
    }
}

static void with_one_weight_dual_quaternions_are_matrices(void **state)
{
    const fixture *f = *state;
    fx_bake_desc desc = {.technique = FX_TECHNIQUE_SKINNED, .knobs[FX_KNOB_WEIGHTS] = 1};
    fx_bake *linear = bake_as(f, desc);
    desc.knobs[FX_KNOB_DUAL_QUATERNION] = 1;
    fx_bake *dual = bake_as(f, desc);
    for (int view = 0; view < VIEWS; view++) {
        fx_shot a = view_of(f, linear, view), b = view_of(f, dual, view);
        a.look.view = b.look.view = FX_VIEW_NORMAL;
        assert_close(sqrt(difference(f, &a, &b)), 0, 1);
    }
    fx_bake_destroy(linear);
    fx_bake_destroy(dual);
}

static double heap_in_use(void)
{
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
    struct mallinfo2 heap = mallinfo2(); /* all zero under a sanitizer */
    return (double)heap.uordblks + (double)heap.hblkhd;
#else
    return 0;
#endif
}

/* The heap adds a little of its own to each block. */
static void the_bytes_reported_are_the_bytes_held(void **state)
{
    const fixture *f = *state;
    for (fx_technique technique = 0; technique < FX_TECHNIQUE_COUNT; technique++) {
        fx_bake *bake = bake_as(f, (fx_bake_desc){.technique = technique, .knobs = {4, 4, 96}});
        fx_shot shot = view_of(f, bake, 1), own = view_of(f, NULL, 1);
        double before_trimming = difference(f, &shot, &own);
        fx_bake_trim(bake);
        assert_close(difference(f, &shot, &own), before_trimming, 0);
        double bytes = (double)fx_bake_get_info(bake)->bytes, with = heap_in_use();
        fx_bake_destroy(bake);
        double held = with - heap_in_use();
        if (with > 0 && (held < 0.99 * bytes || held > 1.05 * bytes))
            fail_msg("%s reports %.0f bytes, and holds %.0f", fx_technique_name(technique), bytes,
                     held);
    }
}

static void vertex_frames_take_the_bits_that_they_claim(void **state)
{
    const fixture *f = *state;
    double bytes[2];
    for (int i = 0; i < 2; i++) {
        fx_bake *bake = bake_as(
            f, (fx_bake_desc){.technique = FX_TECHNIQUE_VERTEX,
                              .knobs = {[FX_KNOB_BAKE_RATE] = 10 + 10 * i, [FX_KNOB_BITS] = 16}});
        bytes[i] = (double)fx_bake_get_info(bake)->bytes;
        fx_bake_destroy(bake);
    }
    /* Ten more frames of 3 x 16 + 6 x 8 bits. Clusters repeat and pad a few vertices. */
    double least = 10.0 * 12 * (double)fx_scene_get_info(f->scene)->vertices;
    assert_close((bytes[1] - bytes[0]) / least, 1.1, 0.1);
}

static void a_bake_that_would_not_fit_is_refused_with_its_knob(void **state)
{
    const fixture *f = *state;
    const fx_knob knobs[] = {FX_KNOB_ANGLES, FX_KNOB_SPRITE_FPS, FX_KNOB_SPRITE_SIZE,
                             FX_KNOB_BAKE_RATE, FX_KNOB_TARGETS};
    for (size_t i = 0; i < sizeof knobs / sizeof *knobs; i++) {
        const fx_knob_info *info = fx_knob_get_info(knobs[i]);
        fx_bake_desc desc = {
            .technique = info->technique, .memory_limit = 4 << 20, .renderer = f->renderer};
        desc.knobs[knobs[i]] = info->max;
        fx_error err;
        assert_null(fx_bake_create(f->scene, &desc, &err));
        assert_int_equal(err.status, FX_OVER_LIMIT);
        assert_non_null(strstr(err.message, info->name));
    }
}

static void every_instruction_set_plays_a_bake_to_the_same_bits(void **state)
{
    const fixture *f = *state;
    for (fx_technique technique = FX_TECHNIQUE_SPRITE; technique < FX_TECHNIQUE_COUNT;
         technique++) {
        fx_bake *bake = bake_as(
            f, (fx_bake_desc){.technique = technique, .knobs = {4, 3, 32, 10, 11, 5, 3, 1}});
        fx_shot shot = view_of(f, bake, 2);
        shot.crowd = 3;
        assert_same_bits_everywhere(f->scene, &shot, SIDE, SIDE);
        fx_bake_destroy(bake);
    }
}

static void no_sprite_is_cut_off_by_its_cell(void **state)
{
    fx_bake *bake =
        bake_as(*state, (fx_bake_desc){.technique = FX_TECHNIQUE_SPRITE, .knobs = {5, 6, 48}});
    const fx_sprite_sheet *sheet = fx_bake_sprite_sheet(bake);
    int solid = 0;
    for (int i = 0; i < sheet->width * sheet->height; i++) {
        int x = i % sheet->width % sheet->cell_width, y = i / sheet->width % sheet->cell_height;
        if (x == 0 || y == 0 || x == sheet->cell_width - 1 || y == sheet->cell_height - 1)
            assert_int_equal(sheet->rgba[4 * i + 3], 0);
        solid += sheet->rgba[4 * i + 3] == 255;
    }
    assert_true(solid > sheet->width * sheet->height / 10);
    fx_bake_destroy(bake);
}

static void a_morph_setting_moves_the_face_of_the_file_and_of_the_skin_alike(void **state)
{
    const fixture *f = *state;
    fx_shot plain = view_of(f, NULL, 0), open = plain, baked = view_of(f, f->reference, 0);
    open.settings = baked.settings = &(fx_morph_setting){"open mouth", 1};
    open.setting_count = baked.setting_count = 1;
    assert_true(difference(f, &plain, &open) > 1);
    assert_close(difference(f, &baked, &open), 0, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_top_of_each_knob_errs_less_than_the_bottom),
        cmocka_unit_test(fine_bakes_look_like_the_file),
        cmocka_unit_test(with_one_weight_dual_quaternions_are_matrices),
        cmocka_unit_test(the_bytes_reported_are_the_bytes_held),
        cmocka_unit_test(vertex_frames_take_the_bits_that_they_claim),
        cmocka_unit_test(a_bake_that_would_not_fit_is_refused_with_its_knob),
        cmocka_unit_test(every_instruction_set_plays_a_bake_to_the_same_bits),
        cmocka_unit_test(no_sprite_is_cut_off_by_its_cell),
        cmocka_unit_test(a_morph_setting_moves_the_face_of_the_file_and_of_the_skin_alike),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
