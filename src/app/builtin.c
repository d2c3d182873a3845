#include "app/builtin.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "app/text.h"
#include "platform/memory.h"

#define SCENE_FOLDER "scenes/"
#define SCENE_SUFFIX ".ini"
#define LOW_SUFFIX "-low"

enum { MOST_SCENES = 256 };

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

static void copy_name(const builtin_file *file, builtin_scene *out)
{
    const char *name = file->path + strlen(SCENE_FOLDER);
    snprintf(out->name, sizeof out->name, "%.*s", (int)(strlen(name) - strlen(SCENE_SUFFIX)), name);
}

/* Where the line that starts with this word is in the tour's running order, or -1. */
static int place_in_tour(const char *name, size_t length)
{
    const builtin_file *tour = builtin_find(BUILTIN_TOUR);
    const char *text = tour ? (const char *)tour->bytes.data : "";
    for (const char *line = text; *line; line += strspn(line, "\r\n")) {
        if (strcspn(line, " \t\r\n") == length && strncmp(line, name, length) == 0)
            return (int)(line - text);
        line += strcspn(line, "\n");
    }
    return -1;
}

/* Fills in the name and the group, and returns a number to sort by. */
static int rank_scene(const builtin_file *file, builtin_scene *out)
{
    copy_name(file, out);
    const bool is_low = has_suffix(out->name, LOW_SUFFIX);
    const int place = place_in_tour(out->name, strlen(out->name) - is_low * strlen(LOW_SUFFIX));
    out->group = is_low ? SCENES_LOW : place < 0 ? SCENES_OTHER : SCENES_OF_TOUR;
    return (int)out->group << 20 | (place + 1);
}

static bool describe_scene(const builtin_file *file, builtin_scene *out)
{
    rank_scene(file, out);
    snprintf(out->path, sizeof out->path, BUILTIN_PREFIX "%s", file->path);
    copy_first_comment((const char *)file->bytes.data, out->summary, sizeof out->summary);
    return true;
}

bool builtin_scene_at(int index, builtin_scene *out)
{
    const builtin_file *sorted[MOST_SCENES];
    int ranks[MOST_SCENES], count = 0;
    for (const builtin_file *const *file = builtin_files; *file && count < MOST_SCENES; file++) {
        if (!is_scene((*file)->path))
            continue;
        const int rank = rank_scene(*file, out);
        int i = count++;
        for (; i > 0 && ranks[i - 1] > rank; i--)
            ranks[i] = ranks[i - 1], sorted[i] = sorted[i - 1];
        ranks[i] = rank, sorted[i] = *file;
    }
    return index >= 0 && index < count && describe_scene(sorted[index], out);
}

bool builtin_scene_named(const char *name, builtin_scene *out)
{
    for (const builtin_file *const *file = builtin_files; *file; file++) {
        if (!is_scene((*file)->path))
            continue;
        copy_name(*file, out);
        if (strcasecmp(out->name, name) == 0)
            return describe_scene(*file, out);
    }
    return false;
}
