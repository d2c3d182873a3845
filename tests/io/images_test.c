#include <libdeflate.h>
#include <string.h>

#include "io/images.h"
#include "platform/files.h"
#include "tests/support/check.h"
#include "tests/support/memory_files.h"

enum { WIDTH = 21, HEIGHT = 13 };
typedef enum format { PNG, BMP, TGA, INTERLACED, JPEG, PROGRESSIVE, FORMAT_COUNT } format;

/* The picture in each of tests/io/images. */
static uint8_t ramp(int texel, int channel)
{
    return (uint8_t)(channel == 0 ? texel % WIDTH * 4 : channel == 1 ? texel / WIDTH * 6 : 200);
}

static byte_buffer sample(format f)
{
    static const char *const paths[] = {
        "tests/io/images/ramp.png", "tests/io/images/ramp.bmp",
        "tests/io/images/ramp.tga", "tests/io/images/interlaced-16-bit.png",
        "tests/io/images/ramp.jpg", "tests/io/images/progressive.jpg"};
    fx_bytes file;
    assert_true(file_read(paths[f], &file, NULL));
    return (byte_buffer){(uint8_t *)file.data, file.size};
}

/* Frees `file`. The image is the model's only one. */
static fx_status decode(byte_buffer file, fx_model *model)
{
    fx_error err = {0};
    fx_model_free(model);
    assert_int_equal(fx_add_image("any.tga", buffer_bytes(&file), model, &err), 0);
    free(file.data);
    fx_image *image = model->images;
    bool ok = fx_measure_image(image, &err) &&
              fx_check_texels((uint64_t)image->width * (uint64_t)image->height, image->encoded.size,
                              &err) &&
              fx_unpack_image(image, &err);
    assert_true(ok == (err.status == FX_OK) && ok == (model->images->rgba != NULL));
    return err.status;
}

static void expect_status(byte_buffer file, fx_status status)
{
    fx_model model = {0};
    assert_int_equal(decode(file, &model), status);
    fx_model_free(&model);
}

static void each_format_gives_the_texels_that_were_saved(void **state)
{
    (void)state;
    fx_model model = {0};
    for (format f = 0; f < FORMAT_COUNT; f++) {
        assert_int_equal(decode(sample(f), &model), FX_OK);
        assert_true(model.images->width == WIDTH && model.images->height == HEIGHT);
        for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
            assert_close(model.images->rgba[i], i % 4 == 3 ? 255 : ramp(i / 4, i % 4),
                         f >= JPEG ? 3 : 0);
    }
    fx_model_free(&model);
}

static uint8_t *find_marker(const byte_buffer *jpeg, int marker)
{
    uint8_t *p = jpeg->data;
    while (p[0] != 0xff || p[1] != marker)
        p++;
    return p;
}

static void an_overfull_huffman_table_is_refused(void **state)
{
    (void)state;
    byte_buffer jpeg = sample(JPEG);
    memset(find_marker(&jpeg, 0xc4) + 19, 150, 2); /* the counts of 15- and 16-bit codes */
    expect_status(jpeg, FX_BAD_INPUT);
}

static void a_small_file_cannot_claim_a_huge_picture(void **state)
{
    (void)state;
    byte_buffer jpeg = sample(JPEG), png = sample(PNG);
    memcpy(find_marker(&jpeg, 0xc0) + 5, (uint8_t[]){0x3f, 0xff, 0x3f, 0xff}, 4);
    expect_status(jpeg, FX_OVER_LIMIT);
    png.data[17] = 1; /* 65536 texels wider */
    expect_status(png, FX_OVER_LIMIT);
}

static void a_png_cannot_inflate_far_past_its_size(void **state)
{
    (void)state;
    enum { HEADER = 33 };
    static const uint8_t zeros[1 << 20];
    uint8_t packed[8192];
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(1);
    size_t size = libdeflate_zlib_compress(deflater, zeros, sizeof zeros, packed, sizeof packed);
    libdeflate_free_compressor(deflater);
    assert_true(size > 0);
    byte_buffer png = sample(PNG);
    png.size = HEADER;
    buffer_add(&png, (uint8_t[]){0, 0, size >> 8, size & 255, 'I', 'D', 'A', 'T'}, 8);
    buffer_add(&png, packed, size);
    buffer_add(&png, "crc.\0\0\0\0IENDcrc.", 16);
    expect_status(png, FX_BAD_INPUT);
}

static void a_file_that_is_cut_short_is_damaged(void **state)
{
    (void)state;
    for (format f = 0; f < FORMAT_COUNT; f++) {
        byte_buffer file = sample(f);
        file.size = file.size * 7 / 8;
        expect_status(file, FX_BAD_INPUT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_gives_the_texels_that_were_saved),
        cmocka_unit_test(an_overfull_huffman_table_is_refused),
        cmocka_unit_test(a_small_file_cannot_claim_a_huge_picture),
        cmocka_unit_test(a_png_cannot_inflate_far_past_its_size),
        cmocka_unit_test(a_file_that_is_cut_short_is_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
