/* Writing frames as PNG and Y4M, and hashing them. */
#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/real.h"
#include "io/images.h"
#include "raster/target.h"

static bool put(fx_sink sink, const void *data, size_t size, fx_error *err)
{
    return !size || sink.write(sink.user, data, size) ||
           fx_fail(err, FX_WRITE_FAILED, "the picture could not be written");
}

/* ---- PNG */

static void store_big_u32(uint8_t *out, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)(value >> (24 - 8 * i));
}

static bool put_chunk(fx_sink sink, const char type[4], const uint8_t *data, size_t size,
                      fx_error *err)
{
    uint8_t length[4], crc[4];
    store_big_u32(length, (uint32_t)size);
    store_big_u32(crc, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
    return put(sink, length, 4, err) && put(sink, type, 4, err) && put(sink, data, size, err) &&
           put(sink, crc, 4, err);
}

/* Every row gets the Up filter: choosing among five costs more time than it saves bytes. */
enum { FILTER_UP = 2 };

static void filter_rows(const fx_target *picture, bool has_alpha, uint8_t *out)
{
    uint32_t spare[2][FX_MAX_PICTURE_SIDE];
    const uint32_t *row = fx_wide_row(picture, 0, spare[0]);
    for (int y = 0, width = picture->width; y < picture->height; y++) {
        const uint32_t *above = row;
        row = fx_wide_row(picture, y, spare[y % 2]);
        uint32_t above_mask = y ? UINT32_MAX : 0;
        *out++ = FILTER_UP;
        for (int x = 0; x < width; x++) {
            uint32_t a = row[x], b = above[x] & above_mask;
            *out++ = (uint8_t)((a >> 16) - (b >> 16));
            *out++ = (uint8_t)((a >> 8) - (b >> 8));
            *out++ = (uint8_t)(a - b);
            if (has_alpha)
                *out++ = (uint8_t)((a >> 24) - (b >> 24));
        }
    }
}

typedef struct png_format {
    int width, height;
    uint8_t bits, color_type;
    size_t pixel_bytes;
} png_format;

enum { PNG_GREY = 0, PNG_RGB = 2, PNG_RGBA = 6 };

static size_t filtered_size(png_format format)
{
    return (format.pixel_bytes * (size_t)format.width + 1) * (size_t)format.height;
}

/* Frees `rows`, which are filtered, or NULL if there was no memory for them. */
static bool put_png(png_format format, uint8_t *rows, fx_sink sink, fx_error *err)
{
    enum { FASTEST = 1 };
    uint8_t header[13] = {[8] = format.bits, [9] = format.color_type};
    store_big_u32(header, (uint32_t)format.width);
    store_big_u32(header + 4, (uint32_t)format.height);

    size_t size = filtered_size(format), room = libdeflate_zlib_compress_bound(NULL, size);
    uint8_t *packed = malloc(room);
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(FASTEST);
    bool ok = (rows && packed && deflater) || fx_fail_memory(err);
    ok = ok && put(sink, "\x89PNG\r\n\x1a\n", 8, err) &&
         put_chunk(sink, "IHDR", header, sizeof header, err) &&
         put_chunk(sink, "IDAT", packed,
                   libdeflate_zlib_compress(deflater, rows, size, packed, room), err) &&
         put_chunk(sink, "IEND", header, 0, err);
    libdeflate_free_compressor(deflater);
    free(packed);
    free(rows);
    return ok;
}

static bool write_png(const fx_target *picture, bool has_alpha, fx_sink sink, fx_error *err)
{
    if (!fx_check_target(picture, err))
        return false;
    png_format format = {picture->width, picture->height, 8, has_alpha ? PNG_RGBA : PNG_RGB,
                         has_alpha ? 4 : 3};
    uint8_t *rows = malloc(filtered_size(format));
    if (rows)
        filter_rows(picture, has_alpha, rows);
    return put_png(format, rows, sink, err);
}

bool fx_write_heightmap(const uint16_t *samples, int width, int height, fx_sink sink, fx_error *err)
{
    png_format format = {width, height, 16, PNG_GREY, 2};
    uint8_t *rows = malloc(filtered_size(format)), *out = rows;
    for (int y = 0; rows && y < height; y++) {
        *out++ = FILTER_UP;
        for (int x = 0; x < width; x++, samples++) {
            unsigned above = y ? samples[-width] : 0;
            *out++ = (uint8_t)((*samples >> 8) - (above >> 8));
            *out++ = (uint8_t)(*samples - above);
        }
    }
    return put_png(format, rows, sink, err);
}

bool fx_write_png(const fx_target *picture, fx_sink sink, fx_error *err)
{
    return write_png(picture, false, sink, err);
}

bool fx_write_png_with_alpha(const fx_target *picture, fx_sink sink, fx_error *err)
{
    return write_png(picture, true, sink, err);
}

/* ---- Y4M: 4:4:4 in the BT.601 studio range, which is what readers of the format assume. */

static long common_divisor(long a, long b)
{
    while (b) {
        long rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

bool fx_write_y4m_header(int width, int height, double fps, fx_sink sink, fx_error *err)
{
    if (!fx_check_size(width, height, err))
        return false;
    if (!(fps >= 0.001 && fps <= 1e6))
        return fx_fail(err, FX_BAD_ARGUMENT, "Y4M takes 0.001 to 1000000 frames a second");
    long frames = fx_round_within(fps * 1000, 1, INT32_MAX), seconds = 1000;
    long divisor = common_divisor(frames, seconds);
    char header[100];
    int size = snprintf(header, sizeof header,
                        "YUV4MPEG2 W%d H%d F%ld:%ld Ip A1:1 C444 XCOLORRANGE=LIMITED\n", width,
                        height, frames / divisor, seconds / divisor);
    return put(sink, header, (size_t)size, err);
}

bool fx_write_y4m_frame(const fx_target *picture, fx_sink sink, fx_error *err)
{
    /* Of red, green and blue, and then the offset with a half for rounding. */
    static const int32_t weights_q16[3][4] = {{16829, 33039, 6416, 33 << 15},
                                              {-9714, -19070, 28784, 257 << 15},
                                              {28784, -24103, -4681, 257 << 15}};
    if (!fx_check_target(picture, err) || !put(sink, "FRAME\n", 6, err))
        return false;
    uint8_t rows[8 * FX_MAX_PICTURE_SIDE],
        *out = rows; /* a sink may make a system call for each piece */
    uint32_t spare[FX_MAX_PICTURE_SIDE];
    for (int plane = 0, width = picture->width; plane < 3; plane++) {
        const int32_t *w = weights_q16[plane];
        for (int y = 0; y < picture->height; y++) {
            const uint32_t *row = fx_wide_row(picture, y, spare);
            for (int x = 0; x < width; x++) {
                int32_t r = (uint8_t)(row[x] >> 16), g = (uint8_t)(row[x] >> 8),
                        b = (uint8_t)row[x];
                out[x] = (uint8_t)((w[0] * r + w[1] * g + w[2] * b + w[3]) >> 16);
            }
            out += width;
            if (rows + sizeof rows - out >= width)
                continue;
            if (!put(sink, rows, (size_t)(out - rows), err))
                return false;
            out = rows;
        }
    }
    return put(sink, rows, (size_t)(out - rows), err);
}

/* ---- Checksum */

/* A bijection of `hash`, so that one changed pixel always changes the result. */
static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

uint64_t fx_checksum(const fx_target *picture, uint64_t previous)
{
    uint64_t hash = mix(previous, (uint64_t)picture->width << 32 | (uint32_t)picture->height);
    uint32_t spare[FX_MAX_PICTURE_SIDE];
    const int height = fx_check_target(picture, NULL) ? picture->height : 0;
    for (int y = 0; y < height; y++) {
        const uint32_t *row = fx_wide_row(picture, y, spare);
        for (int x = 0; x < picture->width; x += 2) {
            uint64_t next = x + 1 < picture->width ? row[x + 1] : 0;
            hash = mix(hash, (next << 32 | row[x]) & UINT64_C(0x00ffffff00ffffff));
        }
    }
    return mix(hash, 0);
}
