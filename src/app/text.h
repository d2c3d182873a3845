/* Small helpers for strings and for what commands print. */
#ifndef APP_TEXT_H
#define APP_TEXT_H

#include <cJSON.h>

#include "fixel.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MAX_PATH_BYTES 4096

/* Adds to the string in `text`, as much as fits in `size` bytes. */
FX_PRINTF(3) void append(char *text, size_t size, const char *format, ...);

int compare_doubles(const void *a, const void *b); /* for qsort */

bool has_suffix(const char *text, const char *suffix); /* in any letter case */
const char *base_name(const char *path);

/* Both print one line, with nothing in it that a terminal would obey. */
FX_PRINTF(1) void print_line(const char *format, ...);
FX_PRINTF(1) void report(const char *format, ...); /* after "fixel: ", on standard error */

typedef struct json_number {
    const char *name;
    double value;
} json_number;

/* These add to an object, or with no `name` to an array, and return false if memory ran out, now or
 * when `parent` or `item` was made. Text may be a file's own, and need not be valid UTF-8. */
bool json_add(cJSON *parent, const char *name, cJSON *item);
bool json_add_text(cJSON *parent, const char *name, const char *text);
bool json_add_numbers(cJSON *parent, const json_number *numbers, int count);

/* Prints and deletes `root`. Building it is not `is_complete` if an allocation failed. */
bool json_print(cJSON *root, bool is_complete, fx_error *err);

#endif
