/* Names of files. fx_resolve_path is in read.h. */
#ifndef FX_IO_PATHS_H
#define FX_IO_PATHS_H

#include "io/read.h"

const char *fx_file_name(const char *path); /* what follows the last slash or backslash */
bool fx_is_absolute(const char *name);      /* or a URL */

/* These two ignore the case of ASCII letters. */
bool fx_same_name(const char *a, const char *b);
bool fx_has_extension(const char *path, const char *extension); /* such as ".obj" */

/* fx_resolve_path, and then in the letter case that the file has, if `files` can tell. */
char *fx_find_file(const char *from, const char *name, const fx_files *files, fx_arena *arena,
                   fx_error *err);

/* Reads through `files`. An error names the file. */
bool fx_read_file(const char *path, const fx_files *files, fx_bytes *out, fx_error *err);
void fx_release_file(const fx_files *files, fx_bytes bytes);

#endif
