/* stb_image, with its known faults closed. */
#include <errno.h>
#include <libdeflate.h>
#include <limits.h>

#include "base/pages.h"
#include "io/bytes.h"
#include "io/images.h"
#include "io/paths.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_ZLIB /* libdeflate stands in, below */
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS /* they live in a global; errno tells of a failed allocation */
#define STBI_NO_THREAD_LOCALS
#define STBI_ASSERT(condition) ((void)0)
/* Zeroed, because 2.27 reads JPEG tables that it has not filled. */
#define STBI_MALLOC(size) fx_will_fill(calloc(1, size), size)
#define STBI_REALLOC realloc
#define STBI_FREE free
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

/* Several times as fast as stb's own inflation, and a few pixels cannot grow into gigabytes. */
static char *stbi_zlib_decode_malloc_guesssize_headerflag(const char *buffer, int len,
                                                          int initial_size, int *outlen,
                                                          int parse_header)
{
    int header = parse_header ? 2 : 0;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return NULL;
    /* Interlacing adds at most two bytes to each row of each of its seven passes. */
    size_t room = (size_t)initial_size + (size_t)14 * FX_MAX_TEXTURE_SIDE, size = 0;
    char *out = len > header && initial_size > 0 && room < INT_MAX ? malloc(room) : NULL;
    fx_will_fill(out, (size_t)initial_size);
    if (out && libdeflate_deflate_decompress(inflater, buffer + header, (size_t)(len - header), out,
                                             room, &size) != LIBDEFLATE_SUCCESS) {
        free(out);
        out = NULL;
    }
    libdeflate_free_decompressor(inflater);
    *outlen = (int)size;
    return out;
}

/* stb_image 2.27 writes past its tables if a DHT segment's 16 counts sum to more than 256. */
static bool are_huffman_tables_sound(const uint8_t *p, const uint8_t *end)
{
    enum { TABLE_HEADER = 17 };
    const uint8_t *segment = p;
    ptrdiff_t length = p[0] << 8 | p[1];
    for (p += 2; p - segment < length;) {
        if (end - p < TABLE_HEADER)
            return false;
        int symbols = 0;
        for (int i = 1; i < TABLE_HEADER; i++)
            symbols += p[i];
        if (symbols > 256 || end - p < TABLE_HEADER + symbols)
            return false;
        p += TABLE_HEADER + symbols;
    }
    return true;
}

/* Walks the markers as a decoder meets them. Each scan costs a pass over the whole picture. */
static bool is_jpeg_sound(fx_bytes file)
{
    enum { DHT = 0xc4, FIRST_RESTART = 0xd0, EOI = 0xd9, SOS = 0xda, MAX_SCANS = 100 };
    const uint8_t *p = file.data, *end = p + file.size;
    int scans = 0;
    while ((p = memchr(p, 0xff, (size_t)(end - p))) && end - p >= 4 && p[1] != EOI) {
        int marker = *++p;
        if (marker == 0 || marker == 0xff || (marker >= FIRST_RESTART && marker < EOI))
            continue;
        p++;
        ptrdiff_t length = p[0] << 8 | p[1];
        scans += marker == SOS;
        if (length > end - p || scans > MAX_SCANS ||
            (marker == DHT && !are_huffman_tables_sound(p, end)))
            return false;
        p += length;
    }
    return scans > 0;
}

static bool fail_damaged(fx_error *err)
{
    return errno == ENOMEM ? fx_fail_memory(err)
                           : fx_fail(err, FX_BAD_INPUT, "the image is damaged");
}

static uint32_t big_u32(const uint8_t *p)
{
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

static bool check_size(uint32_t width, uint32_t height, fx_error *err)
{
    return (width <= FX_MAX_TEXTURE_SIDE && height <= FX_MAX_TEXTURE_SIDE) ||
           fx_fail(err, FX_OVER_LIMIT, "%lux%lu texels, but the limit is %d a side",
                   (unsigned long)width, (unsigned long)height, FX_MAX_TEXTURE_SIDE);
}

/* stb_image allocates what a chunk claims before it looks for the bytes. */
static bool are_png_chunks_whole(fx_bytes file)
{
    enum { SIGNATURE = 8, FRAME = 12 };
    for (size_t at = SIGNATURE; at + FRAME <= file.size; at += FRAME + big_u32(file.data + at)) {
        if (!memcmp(file.data + at + 4, "IEND", 4))
            return true;
        if (big_u32(file.data + at) > file.size - at - FRAME)
            break;
    }
    return false;
}

bool fx_measure_image(fx_image *image, fx_error *err)
{
    fx_bytes file = image->encoded;
    bool is_png = fx_starts_with(file, "\x89PNG"), is_jpeg = fx_starts_with(file, "\xff\xd8");
    /* TGA has no signature, but none of the others has 0 or 1 for its second byte. */
    bool is_tga = fx_has_extension(image->name, ".tga") && file.size > 1 && file.data[1] <= 1;
    if (!is_png && !is_jpeg && !is_tga && !fx_starts_with(file, "BM"))
        return fx_fail(err, FX_UNSUPPORTED, "not a PNG, JPEG, BMP or TGA image");
    /* stb_image calls a huge PNG damaged. */
    if (is_png && file.size >= 24 && !memcmp(file.data + 12, "IHDR", 4) &&
        !check_size(big_u32(file.data + 16), big_u32(file.data + 20), err))
        return false;
    errno = 0;
    int width = 0, height = 0;
    if (file.size > INT_MAX || (is_png && !are_png_chunks_whole(file)) ||
        (is_jpeg && !is_jpeg_sound(file)) ||
        !stbi_info_from_memory(file.data, (int)file.size, &width, &height, NULL) || width <= 0 ||
        height == 0 || height == INT_MIN)
        return fail_damaged(err);
    image->width = width;
    image->height = abs(height); /* a top-down BMP's is negative */
    return check_size((uint32_t)image->width, (uint32_t)image->height, err);
}

typedef struct stream {
    fx_bytes file;
    size_t at;
    bool is_overrun;
} stream;

static int read_stream(void *user, char *out, int wanted)
{
    stream *s = user;
    size_t left = s->file.size - s->at, size = (size_t)wanted < left ? (size_t)wanted : left;
    memcpy(out, s->file.data + s->at, size);
    s->at += size;
    s->is_overrun |= wanted > 0 && !left;
    return (int)size;
}

static void skip_stream(void *user, int count)
{
    stream *s = user;
    s->at += (size_t)count < s->file.size - s->at ? (size_t)count : s->file.size - s->at;
}

static int is_stream_over(void *user)
{
    const stream *s = user;
    return s->at == s->file.size;
}

/* From memory, stb_image would take the missing end of a BMP or a TGA for black. */
static const stbi_io_callbacks callbacks = {read_stream, skip_stream, is_stream_over};

bool fx_unpack_image(fx_image *image, fx_error *err)
{
    stream s = {.file = image->encoded};
    errno = 0;
    int channels;
    image->rgba =
        stbi_load_from_callbacks(&callbacks, &s, &image->width, &image->height, &channels, 4);
    if (s.is_overrun) {
        free(image->rgba);
        image->rgba = NULL;
    }
    return image->rgba || fail_damaged(err);
}

/* Packs each pixel's first channel together, if all are grey. Lossy files get some slack. */
static bool keep_grey(uint16_t *pixels, size_t count, size_t channels)
{
    enum { SLACK = 3 * 257 };
    for (size_t i = 0; i < count; i++) {
        const uint16_t *p = pixels + i * channels;
        if (channels >= 3 && (abs(p[0] - p[1]) > SLACK || abs(p[0] - p[2]) > SLACK))
            return false;
        pixels[i] = p[0];
    }
    return true;
}

uint16_t *fx_unpack_heightmap(fx_image *image, fx_error *err)
{
    enum { WIDEST = 8193 };
    if (!fx_measure_image(image, err))
        return NULL;
    if (image->width < 2 || image->height < 2 || image->width > WIDEST || image->height > WIDEST) {
        fx_fail(err, FX_OVER_LIMIT, "a heightmap has 2 to %d pixels a side, not %dx%d", WIDEST,
                image->width, image->height);
        return NULL;
    }
    stream s = {.file = image->encoded};
    errno = 0;
    int channels;
    uint16_t *pixels =
        stbi_load_16_from_callbacks(&callbacks, &s, &image->width, &image->height, &channels, 0);
    if (!pixels || s.is_overrun)
        fail_damaged(err);
    else if (keep_grey(pixels, (size_t)image->width * (size_t)image->height, (size_t)channels))
        return pixels;
    else
        fx_fail(err, FX_BAD_INPUT, "a heightmap is grey, but this picture has colours");
    free(pixels);
    return NULL;
}
