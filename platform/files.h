/* Reading and writing whole files. Paths are UTF-8. */
#ifndef PLATFORM_FILES_H
#define PLATFORM_FILES_H

#include <stdio.h>

#include "fixel.h"

/* Reads a regular file: a device, a pipe or a folder is refused without being opened. The message
 * gives the cause alone. Release the bytes with free(). */
bool file_read(const char *path, fx_bytes *out, fx_error *err);

/* If nothing is at `path`, changes the case of its ASCII letters to name something that exists. */
void file_match_case(char *path);

bool file_exists(const char *path); /* as anything but a folder */

/* A number that changes when the file is saved or replaced; 0 if there is no such file. */
uint64_t file_stamp(const char *path);
bool files_can_change(void); /* with no event to say so */

bool is_terminal(FILE *stream);

/* A file that takes its name only once it is complete: after a failure or an interrupt, what had
 * that name is as it was. Devices, pipes and "-", the standard output, are written directly. Only
 * one may be open at a time. */
typedef struct output output;

typedef enum output_mode {
    OUTPUT_REPLACE,
    OUTPUT_NEW, /* fail if the name is taken */
} output_mode;

output *output_open(const char *path, output_mode mode, fx_error *err);
fx_sink output_sink(output *out);

/* Keeps the file if `is_complete` and every write succeeded, and returns whether it did. A failed
 * write is reported in `err`, which is otherwise left alone. */
bool output_close(output *out, bool is_complete, fx_error *err);

#endif
