#include "app/sources.h"

#include <stdlib.h>
#include <string.h>

#include "app/builtin.h"
#include "platform/files.h"
#include "platform/rehearsal.h"

struct source {
    source *next;
    uint64_t stamp_when_read, stamp_when_polled;
    char path[];
};

static bool note(sources *list, const char *path, fx_error *err)
{
    if (!files_can_change())
        return true;
    size_t path_size = strlen(path) + 1;
    source *s = malloc(sizeof *s + path_size);
    if (!s)
        return fx_fail_memory(err);
    memcpy(s->path, path, path_size);
    s->stamp_when_read = s->stamp_when_polled = file_stamp(path);
    s->next = list->first;
    list->first = s;
    list->count++;
    return true;
}

static bool read_source(void *user, const char *path, fx_bytes *out, fx_error *err)
{
    if (!builtin_is_path(path))
        return note(user, path, err) && file_read(path, out, err);
    const builtin_file *file = builtin_find(path);
    if (!file)
        return fx_fail(err, FX_BAD_INPUT, "no such built-in file");
    *out = file->bytes;
    return true;
}

static void release_source(void *user, fx_bytes bytes)
{
    (void)user;
    if (!builtin_owns(bytes))
        free((void *)bytes.data);
}

static void match_case(void *user, char *path)
{
    (void)user;
    if (!builtin_is_path(path))
        file_match_case(path);
}

fx_files sources_files(sources *list)
{
    fx_files files = {
        .read = read_source, .release = release_source, .user = list, .match_case = match_case};
#ifdef FX_ASSIMP_LIBRARY
    files.rehearse = rehearse;
#endif
    return files;
}

void sources_clear(sources *list)
{
    while (list->first) {
        source *next = list->first->next;
        free(list->first);
        list->first = next;
    }
    list->count = 0;
}

sources_state sources_poll(sources *list)
{
    bool has_changed = false, is_still = true;
    for (source *s = list->first; s; s = s->next) {
        uint64_t stamp = file_stamp(s->path);
        has_changed |= stamp != s->stamp_when_read;
        is_still &= stamp == s->stamp_when_polled;
        s->stamp_when_polled = stamp;
    }
    return !has_changed ? SOURCES_SAME : is_still ? SOURCES_CHANGED : SOURCES_CHANGING;
}

void sources_accept(sources *list, const char *path)
{
    for (source *s = list->first; s; s = s->next)
        if (!path || strcmp(s->path, path) == 0)
            s->stamp_when_read = file_stamp(s->path);
}
