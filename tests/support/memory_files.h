/* Files that live in memory, to read through an fx_files and to write through an fx_sink. */
#ifndef FX_TESTS_MEMORY_FILES_H
#define FX_TESTS_MEMORY_FILES_H

#include "fixel.h"

typedef struct memory_file {
    const char *path;
    fx_bytes bytes;
} memory_file;

typedef struct memory_disk {
    memory_file files[8];
    int reads; /* asked for, whether or not the file exists */
    int unreleased;
} memory_disk;

/* Each read gives a copy of the exact size, so that a sanitizer sees a step past its end. */
fx_files memory_files(memory_disk *disk);
fx_bytes text_bytes(const char *text);

/* Zeroed, it is empty. Release `data` with free(). */
typedef struct byte_buffer {
    uint8_t *data;
    size_t size;
} byte_buffer;

void buffer_add(byte_buffer *buffer, const void *data, size_t size);
void buffer_add_little(byte_buffer *buffer, uint32_t value, int size);
void buffer_add_floats(byte_buffer *buffer, const float *values, size_t count);
fx_sink buffer_sink(byte_buffer *buffer);
fx_bytes buffer_bytes(const byte_buffer *buffer);

#endif
