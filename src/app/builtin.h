/* The files of data/, which are part of the program, under paths that start "builtin:". */
#ifndef APP_BUILTIN_H
#define APP_BUILTIN_H

#include "fixel.h"

#define BUILTIN_PREFIX "builtin:"

typedef struct builtin_file {
    const char *path; /* below data/ */
    fx_bytes bytes;
} builtin_file;

extern const builtin_file *const builtin_files[]; /* sorted by path, then NULL; see embed.mk */

#define BUILTIN_TOUR BUILTIN_PREFIX "tour.txt"

typedef enum scene_group { SCENES_OF_TOUR, SCENES_OTHER, SCENES_LOW } scene_group;

typedef struct builtin_scene {
    scene_group group;
    char name[64];
    char path[96];     /* with the prefix */
    char summary[200]; /* its first comment line */
} builtin_scene;

bool builtin_is_path(const char *path);
const builtin_file *builtin_find(const char *path); /* with the prefix; NULL if there is none */
bool builtin_owns(fx_bytes bytes);
void builtin_put_away(void); /* takes them out of memory until they are next read */

/* Both return false if there is no such scene. They come by group, and then in the tour's order.
 * Names match in any letter case. */
bool builtin_scene_at(int index, builtin_scene *out);
bool builtin_scene_named(const char *name, builtin_scene *out);

#endif
