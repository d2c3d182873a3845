#include "tests/app/driver.h"

#include "app/viewer/resolution.h"
#include "io/images.h"
#include "io/shrink.h"
#include "scene/quality.h"

static char scratch[MAX_PATH_BYTES];

static void a_still_picture_is_drawn_again_in_full(void **state)
{
    (void)state;
    driver d;
    driver_open(&d, "builtin:models/dancer-low.glb", 320, 240);
    viewer *v = d.viewer;
    v->detail.may_adapt = true;
    v->detail.governor.level = 4;
    drive(&d, NULL);
    assert_int_equal(v->picture.width, 160);
    assert_int_equal(v->live.width, 320);
    drive_key(&d, ' ');
    assert_true(d.last.wake_at != NEVER);
    d.now = d.last.wake_at;
    drive(&d, NULL);
    assert_int_equal(v->picture.width, 320);
    assert_true(d.last.wake_at == NEVER);
    assert_true(viewer_draw(v, &d.screen, NULL));
    assert_true(fx_checksum(&d.screen, 0) == fx_checksum(&v->picture, 0));
    driver_close(&d);
}

static void tall_pixels_fill_four_by_three(void **state)
{
    (void)state;
    const rect area = resolution_area((int[]){320, 200}, 1920, 1200);
    assert_memory_equal(&area, (&(rect){160, 0, 1600, 1200}), sizeof area);
    const rect small = resolution_area((int[]){640, 480}, 320, 300);
    assert_memory_equal(&small, (&(rect){0, 30, 320, 240}), sizeof small);

    uint32_t rows[6] = {0, 60, 120, 180, 240, 0};
    fx_target column = {.pixels = rows, .width = 1, .height = 6, .pitch = 1};
    squeeze_rows(&column, 5);
    static const int means[5] = {10, 80, 150, 220, 40};
    for (int y = 0; y < 5; y++)
        assert_close(rows[y] & 255, means[y], 1);
}

static void shadows_pass_from_lamp_to_lamp_without_a_jump(void **state)
{
    (void)state;
    const fx_light lamp = {.kind = FX_LIGHT_POINT, .color = {1, 1, 1}, .intensity = 1, .range = 4};
    fx_placed_light lights[2] = {{.light = lamp}, {.light = lamp, .position = {10, 0, 0}}};
    const fx_snapshot both = {.light_count = 2, .lights = lights};
    fx_arena arena = {0};
    double last[2] = {1, 0};
    for (int step = 0; step <= 1000; step++) {
        const fx_snapshot *low =
            fx_lights_at_quality(&both, (double[]){step / 100.0, 0, 0}, FX_QUALITY_LOW, &arena);
        double casting[2] = {0}, total = 0;
        for (int i = 0; i < low->light_count; i++) {
            const fx_placed_light *l = &low->lights[i];
            total += l->light.intensity;
            casting[l->position[0] > 0] += l->light.casts_no_shadow ? 0 : l->light.intensity;
        }
        assert_close(total, 2, 1e-6);
        assert_true(casting[0] == 1 || casting[1] == 1);
        for (int k = 0; k < 2; k++) {
            assert_close(casting[k], last[k], 0.05);
            last[k] = casting[k];
        }
    }
    assert_true(last[0] == 0 && last[1] == 1);
    fx_arena_free(&arena);
}

static void a_large_map_is_averaged_down(void **state)
{
    (void)state;
    enum { WIDTH = 17, HEIGHT = 8, BYTES = 4 * WIDTH * HEIGHT };
    fx_image image = {.width = WIDTH, .height = HEIGHT, .rgba = malloc(BYTES)};
    for (int i = 0; i < BYTES; i++)
        image.rgba[i] = (uint8_t)(i / (4 * WIDTH) * 20 + i % 4);
    fx_shrink_image(&image, 2);
    assert_true(image.width == 4 && image.height == 2);
    for (int i = 0; i < 32; i++)
        assert_int_equal(image.rgba[i], (i < 16 ? 30 : 110) + i % 4);
    free(image.rgba);
}

/* The width of the last of `count` unlike maps, each 2048 by 1, that a preset loads. */
static int width_when_loaded(fx_quality quality, int count)
{
    static uint32_t row[2048];
    fx_model model = {.texture_side = fx_quality_get_info(quality)->texture_side};
    for (int i = 0; i < count; i++) {
        row[0] = 0xff000000 | (uint32_t)i;
        fx_target map = {
            .pixels = row, .width = COUNT_OF(row), .height = 1, .pitch = COUNT_OF(row)};
        fx_bytes png = {0};
        assert_true(picture_save(&map, scratch, OUTPUT_REPLACE, NULL) &&
                    file_read(scratch, &png, NULL));
        fx_model_add_material(&model)->maps[FX_MAP_COLOR].image =
            fx_add_image("map", png, &model, NULL);
        free((void *)png.data);
    }
    assert_true(fx_decode_images(&model, &(fx_jobs){0}, NULL));
    int width = model.images[count - 1].width;
    fx_model_free(&model);
    remove(scratch);
    return width;
}

static void only_low_holds_many_maps_against_a_model(void **state)
{
    (void)state;
    assert_int_equal(width_when_loaded(FX_QUALITY_HIGH, 17), 2048);
    assert_int_equal(width_when_loaded(FX_QUALITY_MEDIUM, 17), 2048);
    assert_int_equal(width_when_loaded(FX_QUALITY_LOW, 16), 512);
    assert_int_equal(width_when_loaded(FX_QUALITY_LOW, 17), 256);
}

enum { BLOCKS = 32, SIDE = 8 * BLOCKS };

static uint32_t block_color(int x, int y)
{
    return 0xff000000 | (uint32_t)(x / 8 * 8 << 16 | y / 8 * 8 << 8 | (x / 8 + y / 8) * 2);
}

static fx_target color_chart(void)
{
    fx_target chart = {0};
    assert_true(picture_resize(&chart, SIDE, SIDE, NULL));
    for (int i = 0; i < SIDE * SIDE; i++)
        chart.pixels[i] = block_color(i % SIDE, i / SIDE);
    return chart;
}

static void check_means(const fx_target *chart, double tolerance)
{
    for (int block = 0; block < BLOCKS * BLOCKS; block++) {
        const int x = block % BLOCKS * 8, y = block / BLOCKS * 8;
        for (int shift = 0; shift < 24; shift += 8) {
            double sum = 0;
            for (int i = 0; i < 64; i++)
                sum += chart->pixels[(y + i / 8) * SIDE + x + i % 8] >> shift & 255;
            assert_close(sum / 64, block_color(x, y) >> shift & 255, tolerance);
        }
    }
}

static void rgb565_keeps_the_mean_in_16_bits(void **state)
{
    (void)state;
    fx_target chart = color_chart();
    fx_dither_to_rgb565(&chart);
    check_means(&chart, 1);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const uint32_t p = chart.pixels[i];
        assert_int_equal(p & 0x070307, (p >> 5 & 0x070007) | (p >> 6 & 0x000300));
    }
    free(chart.pixels);
}

static void a_palette_keeps_the_mean_in_256_colors(void **state)
{
    (void)state;
    fx_target chart = color_chart();
    fx_palette *palette = fx_palette_fit(&chart, NULL);
    fx_dither_to_palette(&chart, palette);
    check_means(&chart, 8); /* half of the step between 16 by 16 colours */
    uint32_t seen[FX_PALETTE_SIZE + 1];
    for (int i = 0, count = 0; i < SIDE * SIDE; i++) {
        int at = 0;
        for (seen[count] = chart.pixels[i]; seen[at] != chart.pixels[i];)
            at++;
        count += at == count;
        assert_in_range(count, 1, FX_PALETTE_SIZE);
    }
    fx_palette_destroy(palette);
    free(chart.pixels);
}

int main(int argc, char **argv)
{
    (void)argc;
    snprintf(scratch, sizeof scratch, "%s.png", argv[0]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_still_picture_is_drawn_again_in_full),
        cmocka_unit_test(tall_pixels_fill_four_by_three),
        cmocka_unit_test(shadows_pass_from_lamp_to_lamp_without_a_jump),
        cmocka_unit_test(a_large_map_is_averaged_down),
        cmocka_unit_test(only_low_holds_many_maps_against_a_model),
        cmocka_unit_test(rgb565_keeps_the_mean_in_16_bits),
        cmocka_unit_test(a_palette_keeps_the_mean_in_256_colors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
