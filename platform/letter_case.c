#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include <dirent.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "platform/files.h"

/* Of several matches the last in byte order is taken, whatever order the folder lists them in. */
static void match_name(const char *folder_path, char *name)
{
    DIR *folder = opendir(folder_path);
    if (!folder)
        return;
    bool has_match = false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!strcasecmp(entry->d_name, name) && (!has_match || strcmp(entry->d_name, name) > 0)) {
            memcpy(name, entry->d_name, strlen(name));
            has_match = true;
        }
    }
    closedir(folder);
}

void file_match_case(char *path)
{
    if (access(path, F_OK) == 0)
        return;
    char *slash = strrchr(path, '/');
    if (!slash || slash == path) {
        match_name(slash ? "/" : ".", slash ? slash + 1 : path);
        return;
    }
    *slash = '\0';
    if (strlen(path) < FILENAME_MAX) { /* which bounds the recursion */
        file_match_case(path);
        match_name(path, slash + 1);
    }
    *slash = '/';
}
