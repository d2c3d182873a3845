/* Filling in an fx_error. */
#ifndef FX_BASE_ERROR_H
#define FX_BASE_ERROR_H

#include "fixel.h"

#define FX_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Always returns false, so that a caller can `return fx_fail(...)`. `err` may be NULL. */
FX_PRINTF(3) bool fx_fail(fx_error *err, fx_status status, const char *format, ...);

/* Puts a place, such as a file's name, and ": " before the message. Returns false. */
FX_PRINTF(2) bool fx_fail_in(fx_error *err, const char *format, ...);

bool fx_fail_memory(fx_error *err);

/* Replaces control characters and broken UTF-8 with '?', so that a name from a file stays text. */
void fx_make_printable(char *text);

#endif
