#include <string.h>

#include "io/images.h"
#include "tests/support/check.h"
#include "tests/support/memory_files.h"

enum { WIDTH = 33, HEIGHT = 7, PITCH = 40 };

static fx_target noise(uint32_t pixels[PITCH * HEIGHT])
{
    uint64_t seed = 1;
    for (int i = 0; i < PITCH * HEIGHT; i++)
        pixels[i] = (uint32_t)seeded_bits(&seed) | 0xff000000;
    pixels[0] = 0xffffffff;
    pixels[1] = 0xff000000;
    return (fx_target){.pixels = pixels, .width = WIDTH, .height = HEIGHT, .pitch = PITCH};
}

static uint32_t big_u32(const uint8_t *p)
{
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

static uint32_t crc_of(const uint8_t *data, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * size; bit++)
        crc = crc >> 1 ^ ((crc ^ data[bit / 8] >> bit % 8) & 1 ? 0xedb88320 : 0);
    return ~crc;
}

static void a_png_holds_the_pixels_in_sound_chunks(void **state)
{
    (void)state;
    uint32_t pixels[PITCH * HEIGHT];
    fx_target picture = noise(pixels);
    byte_buffer png = {0};
    assert_true(fx_write_png(&picture, buffer_sink(&png), NULL));
    for (const uint8_t *p = png.data + 8; p < png.data + png.size; p += 12 + big_u32(p))
        assert_int_equal(big_u32(p + 8 + big_u32(p)), crc_of(p + 4, 4 + big_u32(p)));
    fx_image image = {.name = "", .encoded = buffer_bytes(&png)};
    assert_true(fx_measure_image(&image, NULL) && fx_unpack_image(&image, NULL));
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(big_u32(image.rgba + 4 * i),
                         pixels[i / WIDTH * PITCH + i % WIDTH] << 8 | 255);
    free(image.rgba);
    free(png.data);
}

static void y4m_follows_bt601(void **state)
{
    (void)state;
    static const char header[] = "YUV4MPEG2 W33 H7 F25:2 Ip A1:1 C444 XCOLORRANGE=LIMITED\nFRAME\n";
    uint32_t pixels[PITCH * HEIGHT];
    fx_target picture = noise(pixels);
    byte_buffer y4m = {0};
    assert_true(fx_write_y4m_header(WIDTH, HEIGHT, 12.5, buffer_sink(&y4m), NULL));
    assert_true(fx_write_y4m_frame(&picture, buffer_sink(&y4m), NULL));
    assert_int_equal(y4m.size, strlen(header) + 3 * WIDTH * HEIGHT);
    assert_memory_equal(y4m.data, header, strlen(header));
    const uint8_t *planes = y4m.data + strlen(header);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        uint32_t pixel = pixels[i / WIDTH * PITCH + i % WIDTH];
        double r = (pixel >> 16 & 255) / 255.0, g = (pixel >> 8 & 255) / 255.0;
        double b = (pixel & 255) / 255.0, y = 0.299 * r + 0.587 * g + 0.114 * b;
        assert_close(planes[i], 16 + 219 * y, 0.51);
        assert_close(planes[WIDTH * HEIGHT + i], 128 + 224 * (b - y) / 1.772, 0.51);
        assert_close(planes[2 * WIDTH * HEIGHT + i], 128 + 224 * (r - y) / 1.402, 0.51);
    }
    free(y4m.data);
}

static bool write_until_full(void *room, const void *data, size_t size)
{
    (void)data;
    return (*(long *)room -= (long)size) >= 0;
}

static void a_disk_that_fills_at_any_byte_is_an_error(void **state)
{
    (void)state;
    bool (*const writers[])(const fx_target *, fx_sink, fx_error *) = {fx_write_png,
                                                                       fx_write_y4m_frame};
    uint32_t pixels[] = {1, 2, 3, 4};
    fx_target picture = {.pixels = pixels, .width = 2, .height = 2, .pitch = 2};
    for (int w = 0; w < 2; w++) {
        byte_buffer whole = {0};
        assert_true(writers[w](&picture, buffer_sink(&whole), NULL));
        for (long size = 0; size < (long)whole.size; size++) {
            fx_error err;
            assert_false(writers[w](&picture, (fx_sink){write_until_full, &(long){size}}, &err));
            assert_int_equal(err.status, FX_WRITE_FAILED);
        }
        free(whole.data);
    }
}

static void the_checksum_sees_every_colour_bit_and_nothing_else(void **state)
{
    (void)state;
    uint32_t pixels[PITCH * HEIGHT];
    fx_target picture = noise(pixels);
    uint64_t plain = fx_checksum(&picture, 0);
    assert_true(fx_checksum(&picture, plain) != plain);
    for (int i = 0; i < PITCH * HEIGHT * 32; i++) {
        pixels[i / 32] ^= 1u << i % 32;
        assert_int_equal(fx_checksum(&picture, 0) != plain, i % 32 < 24 && i / 32 % PITCH < WIDTH);
        pixels[i / 32] ^= 1u << i % 32;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_holds_the_pixels_in_sound_chunks),
        cmocka_unit_test(y4m_follows_bt601),
        cmocka_unit_test(a_disk_that_fills_at_any_byte_is_an_error),
        cmocka_unit_test(the_checksum_sees_every_colour_bit_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
