/* The program's fx_files. It reads from the disk or the built-in data, and notes what was asked
 * for, so that the viewer can tell when a scene is out of date. */
#ifndef APP_SOURCES_H
#define APP_SOURCES_H

#include "fixel.h"

typedef struct source source;

typedef struct sources {
    source *first;
    int count; /* of the files that were asked for, and that may change */
} sources;

fx_files sources_files(sources *list);
void sources_clear(sources *list);

typedef enum sources_state {
    SOURCES_SAME,     /* as when they were read */
    SOURCES_CHANGING, /* since the last poll: a file that is being saved is not worth loading */
    SOURCES_CHANGED,  /* a file has changed, appeared or gone, and all have then held still */
} sources_state;

sources_state sources_poll(sources *list);

/* Takes a file as it is now for what was read; with NULL, all of them. */
void sources_accept(sources *list, const char *path);

#endif
