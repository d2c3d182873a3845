#include "io/paths.h"

#include <string.h>

#include "base/letters.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SLASHES "/\\"

const char *fx_file_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !strchr(SLASHES, name[-1]))
        name--;
    return name;
}

bool fx_same_name(const char *a, const char *b)
{
    while (*a && fx_lower(*a) == fx_lower(*b))
        a++, b++;
    return fx_lower(*a) == fx_lower(*b);
}

bool fx_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && fx_same_name(path + length - tail, extension);
}

/* A drive letter looks like a URL's scheme. */
bool fx_is_absolute(const char *name)
{
    return strspn(name, SLASHES) > 0 ||
           (strspn(name, LETTERS) > 0 && name[strspn(name, LETTERS "0123456789+-.")] == ':');
}

/* Copies `name` less its "." and "folder/.." parts, so that one file has one path. */
static void copy_simplified(const char *name, char *start)
{
    char *end = start;
    for (int depth = 0; *name; name += strspn(name, SLASHES)) {
        size_t length = strcspn(name, SLASHES);
        bool is_up = length == 2 && !memcmp(name, "..", 2);
        if (is_up && depth > 0) {
            depth--;
            do
                end--;
            while (end > start && *end != '/');
        } else if (length != 1 || *name != '.') {
            depth += !is_up;
            if (end > start)
                *end++ = '/';
            memcpy(end, name, length);
            end += length;
        }
        name += length;
    }
    *end = '\0';
}

char *fx_resolve_path(const char *from, const char *name, fx_arena *arena, fx_error *err)
{
    size_t folder = (size_t)(fx_file_name(from) - from);
    char *path = FX_NEW_RAW(arena, char, folder + strlen(name) + 1);
    if (!path) {
        fx_fail_memory(err);
        return NULL;
    }
    memcpy(path, from, folder);
    copy_simplified(name, path + folder);
    if (fx_is_absolute(name) || fx_is_absolute(path + folder)) {
        fx_fail(err, FX_BAD_INPUT,
                "%.200s: a URL or an absolute path is never read; use a relative path", name);
        return NULL;
    }
    return path;
}

char *fx_find_file(const char *from, const char *name, const fx_files *files, fx_arena *arena,
                   fx_error *err)
{
    char *path = fx_resolve_path(from, name, arena, err);
    if (path && files->match_case)
        files->match_case(files->user, path);
    return path;
}

void fx_release_file(const fx_files *files, fx_bytes bytes)
{
    if (files->release)
        files->release(files->user, bytes);
}

bool fx_read_file(const char *path, const fx_files *files, fx_bytes *out, fx_error *err)
{
    fx_error cause = {FX_BAD_INPUT, "cannot be read"};
    if (files->read(files->user, path, out, &cause))
        return true;
    return fx_fail(err, cause.status, "%s: %s", path, cause.message);
}
