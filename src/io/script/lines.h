/* A scene file's text, split into headings and entries. */
#ifndef FX_IO_SCRIPT_LINES_H
#define FX_IO_SCRIPT_LINES_H

#include "base/arena.h"
#include "base/error.h"

#define FX_MAX_SCRIPT_BYTES (16 << 20)

typedef struct fx_entry {
    const char *key, *text; /* of a heading: its kind, and its name or "" */
    const char *file;
    int line;
    bool is_heading;
} fx_entry;

typedef struct fx_entries {
    int count;
    fx_entry *items;
} fx_entries;

bool fx_add_entry(fx_entries *entries, fx_entry entry, fx_arena *arena);

/* The first entry is a heading. They keep a pointer to `path`, and none into `text`. */
bool fx_split_lines(const char *path, fx_bytes text, fx_arena *arena, fx_entries *out,
                    fx_error *err);

#endif
