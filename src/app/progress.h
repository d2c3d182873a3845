/* A progress bar on standard error, shown only on a terminal and only if the job takes a while. */
#ifndef APP_PROGRESS_H
#define APP_PROGRESS_H

#include "fixel.h"

typedef struct progress {
    const char *unit; /* "frames" */
    int total;
    uint64_t start, last_shown;
    bool is_wanted;
} progress;

progress progress_start(const char *unit, int total);
void progress_update(progress *p, int done);
void progress_finish(const progress *p); /* wipes the line */

#endif
