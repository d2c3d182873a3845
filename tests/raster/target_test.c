/* Drawing into 16-bit pixels. */
#include "tests/inspect/sitting.h"

#include "tests/support/drawing.h"
#include "tests/support/seeded.h"

enum { WIDTH = 77, HEIGHT = 70, PITCH = 81, UNTOUCHED = 0x1234 };

static fx_target narrow_target(uint16_t *pixels)
{
    for (int i = 0; i < PITCH * HEIGHT; i++)
        pixels[i] = UNTOUCHED;
    return (fx_target){
        .pixels16 = pixels, .width = WIDTH, .height = HEIGHT, .pitch = PITCH, .format = FX_RGB565};
}

static double level_of(uint16_t pixel, int channel)
{
    return channel == 1 ? (pixel >> 5 & 63) * 255.0 / 63
                        : (pixel >> (channel ? 0 : 11) & 31) * 255.0 / 31;
}

static void every_level_is_kept_in_the_mean(void **state)
{
    (void)state;
    for (uint32_t level = 0; level < 256; level++) {
        const uint32_t levels[3] = {level, 255 - level, level * 7 % 256};
        uint32_t wide[16], widened[16];
        uint16_t narrow[16], again[16];
        for (int i = 0; i < 16; i++)
            wide[i] = levels[0] << 16 | levels[1] << 8 | levels[2];
        fx_target from = {.pixels = wide, .width = 4, .height = 4, .pitch = 4}, to = from;
        to.pixels16 = narrow, to.format = FX_RGB565;
        fx_copy_picture(&from, &to);
        for (int c = 0; c < 3; c++) {
            double sum = 0;
            for (int i = 0; i < 16; i++)
                sum += level_of(narrow[i], c);
            assert_close(sum / 16, levels[c], 1);
        }
        from.pixels = widened;
        fx_copy_picture(&to, &from);
        for (int i = 0; i < 48; i++)
            assert_close(widened[i / 3] >> (16 - i % 3 * 8) & 255, level_of(narrow[i / 3], i % 3),
                         1);
        to.pixels16 = again;
        fx_copy_picture(&from, &to);
        assert_memory_equal(again, narrow, sizeof narrow);
    }
}

static void assert_drawn_as_copied(sitting *s)
{
    static uint16_t want[PITCH * HEIGHT], got[PITCH * HEIGHT];
    draw(s);
    const fx_target copy = narrow_target(want);
    fx_copy_picture(&s->picture, &copy);
    for (renderer_walk w = {0}; next_renderer(&w);) {
        const fx_target drawn = narrow_target(got);
        draw_once(&w.desc, s->scene, &s->shot, &drawn);
        assert_memory_equal(got, want, sizeof got);
    }
    for (int y = 0; y < HEIGHT; y++)
        for (int x = WIDTH; x < PITCH; x++)
            assert_int_equal(got[y * PITCH + x], UNTOUCHED);
}

static void a_frame_is_drawn_as_its_32_bits_would_be_copied(void **state)
{
    (void)state;
    sitting *s = sit("data/models/dancer-low.glb", WIDTH, HEIGHT);
    for (uint64_t seed = 0, i = 0; i < 12; i++) {
        s->shot.look.background = (uint32_t)seeded_bits(&seed) & (i % 3 ? 0x7f7f7f : 0xffffff);
        s->shot.look.tonemap = i % 2 ? FX_TONEMAP_CLAMP : FX_TONEMAP_FILMIC;
        s->shot.look.exposure = (float)seeded_real(&seed, 1, 4);
        s->shot.look.bloom = i / 2 % 2 ? 1 : 0;
        s->shot.look.samples = i >= 8 ? 2 : 1;
        s->shot.look.quality = i < 2 ? FX_QUALITY_LOW : FX_QUALITY_HIGH;
        assert_drawn_as_copied(s);
    }
    s->shot.look.samples = 1;
    s->shot.look.view = FX_VIEW_OVERDRAW;
    assert_drawn_as_copied(s);
    s->shot.look.view = FX_VIEW_LIT;
    s->shot.step = 3;
    assert_drawn_as_copied(s);
    rise(s);
}

static void files_and_checksums_hold_the_same_colors_from_either_format(void **state)
{
    (void)state;
    static uint16_t pixels[PITCH * HEIGHT];
    sitting *s = sit("data/models/dancer-low.glb", WIDTH, HEIGHT);
    const fx_target narrow = narrow_target(pixels);
    assert_non_null(fx_explain(s->renderer, s->scene, &s->shot, &narrow, 30, 30, NULL));
    draw(s);
    fx_dither_to_rgb565(&s->picture);
    assert_true(fx_checksum(&narrow, 0) == fx_checksum(&s->picture, 0));
    byte_buffer files[2] = {0};
    for (int i = 0; i < 2; i++) {
        assert_true(fx_write_png(i ? &narrow : &s->picture, buffer_sink(&files[i]), NULL));
        assert_true(fx_write_y4m_frame(i ? &narrow : &s->picture, buffer_sink(&files[i]), NULL));
    }
    assert_int_equal(files[0].size, files[1].size);
    assert_memory_equal(files[0].data, files[1].data, files[0].size);
    free(files[0].data);
    free(files[1].data);

    fx_error err;
    fx_target unknown = narrow;
    unknown.format = (fx_pixel_format)2;
    assert_false(fx_render(s->renderer, s->scene, &s->shot, &unknown, &err));
    assert_int_equal(err.status, FX_BAD_ARGUMENT);
    rise(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_is_kept_in_the_mean),
        cmocka_unit_test(a_frame_is_drawn_as_its_32_bits_would_be_copied),
        cmocka_unit_test(files_and_checksums_hold_the_same_colors_from_either_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
