#include "app/builtin.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "app/text.h"
#include "platform/memory.h"

#define SCENE_FOLDER "scenes/"
#define SCENE_SUFFIX ".ini"

bool builtin_is_path(const char *path)
{
    return strncmp(path, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0;
}

/* Drops "", "." and "name/.." from a path. False if it leaves the top folder, or is too long. */
static bool normalise(const char *path, char *out, size_t size)
{
    size_t length = 0;
    while (*path) {
        size_t part = strcspn(path, "/\\");
        if (part == 2 && path[0] == '.' && path[1] == '.') {
            if (length == 0)
                return false;
            while (length > 0 && out[--length] != '/')
                continue;
        } else if (part > 1 || (part == 1 && path[0] != '.')) {
            if (length + part + 2 > size)
                return false;
            if (length > 0)
                out[length++] = '/';
            memcpy(out + length, path, part);
            length += part;
        }
        path += part + (path[part] != '\0');
    }
    out[length] = '\0';
    return true;
}

const builtin_file *builtin_find(const char *path)
{
    char clean[256];
    if (!builtin_is_path(path) || !normalise(path + strlen(BUILTIN_PREFIX), clean, sizeof clean))
        return NULL;
    for (const builtin_file *const *file = builtin_files; *file; file++)
        if (strcasecmp((*file)->path, clean) == 0)
            return *file;
    return NULL;
}

bool builtin_owns(fx_bytes bytes)
{
    for (const builtin_file *const *file = builtin_files; *file; file++)
        if ((*file)->bytes.data == bytes.data)
            return true;
    return false;
}

void builtin_put_away(void)
{
    for (const builtin_file *const *file = builtin_files; *file; file++)
        memory_drop_constant((*file)->bytes);
}

static bool is_scene(const char *path)
{
    size_t folder = strlen(SCENE_FOLDER);
    return strncmp(path, SCENE_FOLDER, folder) == 0 && !strchr(path + folder, '/') &&
           has_suffix(path, SCENE_SUFFIX);
}

/* Embedded bytes are followed by a zero, so they can be read as a string. */
static void copy_first_comment(const char *text, char *out, size_t size)
{
    for (text += strspn(text, " \t\r\n"); *text && !strchr("#;", *text);) {
        text += strcspn(text, "\n");
        text += strspn(text, " \t\r\n");
    }
    text += strspn(text, "#; \t");
    snprintf(out, size, "%.*s", (int)strcspn(text, "\r\n"), text);
}

bool builtin_scene_at(int index, builtin_scene *out)
{
    for (const builtin_file *const *file = builtin_files; *file; file++) {
        if (!is_scene((*file)->path) || index-- != 0)
            continue;
        const char *name = (*file)->path + strlen(SCENE_FOLDER);
        snprintf(out->name, sizeof out->name, "%.*s", (int)(strlen(name) - strlen(SCENE_SUFFIX)),
                 name);
        snprintf(out->path, sizeof out->path, BUILTIN_PREFIX "%s", (*file)->path);
        copy_first_comment((const char *)(*file)->bytes.data, out->summary, sizeof out->summary);
        return true;
    }
    return false;
}

bool builtin_scene_named(const char *name, builtin_scene *out)
{
    for (int i = 0; builtin_scene_at(i, out); i++)
        if (strcasecmp(out->name, name) == 0)
            return true;
    return false;
}
