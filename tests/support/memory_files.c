#include "tests/support/memory_files.h"

#include <stdlib.h>
#include <string.h>

static bool read_file(void *user, const char *path, fx_bytes *out, fx_error *err)
{
    memory_disk *disk = user;
    disk->reads++;
    for (size_t i = 0; i < sizeof disk->files / sizeof *disk->files; i++) {
        const memory_file *file = &disk->files[i];
        if (!file->path || strcmp(file->path, path) != 0)
            continue;
        uint8_t *copy = malloc(file->bytes.size ? file->bytes.size : 1);
        if (!copy)
            return fx_fail_memory(err);
        if (file->bytes.size)
            memcpy(copy, file->bytes.data, file->bytes.size);
        *out = (fx_bytes){copy, file->bytes.size};
        disk->unreleased++;
        return true;
    }
    return fx_fail(err, FX_BAD_INPUT, "no such file");
}

static void release_file(void *user, fx_bytes bytes)
{
    ((memory_disk *)user)->unreleased--;
    free((void *)bytes.data);
}

fx_files memory_files(memory_disk *disk)
{
    return (fx_files){.read = read_file, .release = release_file, .user = disk};
}

fx_bytes text_bytes(const char *text)
{
    return (fx_bytes){(const uint8_t *)text, strlen(text)};
}

void buffer_add(byte_buffer *buffer, const void *data, size_t size)
{
    uint8_t *larger = realloc(buffer->data, buffer->size + size + 1);
    if (!larger)
        abort();
    memcpy(larger + buffer->size, data, size);
    *buffer = (byte_buffer){larger, buffer->size + size};
    larger[buffer->size] = '\0';
}

void buffer_add_little(byte_buffer *buffer, uint32_t value, int size)
{
    const uint8_t bytes[4] = {value & 255, value >> 8 & 255, value >> 16 & 255, value >> 24};
    buffer_add(buffer, bytes, (size_t)size);
}

void buffer_add_floats(byte_buffer *buffer, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        buffer_add_little(buffer, bits, 4);
    }
}

static bool write_to_buffer(void *buffer, const void *data, size_t size)
{
    buffer_add(buffer, data, size);
    return true;
}

fx_sink buffer_sink(byte_buffer *buffer)
{
    return (fx_sink){write_to_buffer, buffer};
}

fx_bytes buffer_bytes(const byte_buffer *buffer)
{
    return (fx_bytes){buffer->data, buffer->size};
}
