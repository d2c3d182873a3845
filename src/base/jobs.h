/* A parallel loop over the caller's threads. */
#ifndef FX_BASE_JOBS_H
#define FX_BASE_JOBS_H

#include "fixel.h"

static inline int fx_thread_count(const fx_jobs *jobs)
{
    return jobs->threads > 1 ? jobs->threads : 1;
}

/* Calls body(arg, index, thread) for each index in [0, count), handing them out in order. */
void fx_parallel_for(const fx_jobs *jobs, int count, void (*body)(void *arg, int index, int thread),
                     void *arg);

#endif
