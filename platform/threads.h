/* The threads behind fx_jobs, and those for work in the background. */
#ifndef PLATFORM_THREADS_H
#define PLATFORM_THREADS_H

#include "fixel.h"

typedef struct thread_pool thread_pool;

/* The CPUs that this process may run on, from 1 to FX_MAX_THREADS. */
int cpu_count(void);

/* `threads` counts the caller, and is from 1 to FX_MAX_THREADS. */
thread_pool *thread_pool_create(int threads, fx_error *err);
void thread_pool_destroy(thread_pool *pool);

/* For one calling thread at a time. */
fx_jobs thread_pool_jobs(thread_pool *pool);

typedef struct task task;

/* Runs `work` on a thread of its own. NULL: none could be started, and nothing is done. */
task *task_start(void (*work)(void *arg), void *arg);
bool task_is_done(const task *t);
void task_finish(task *t); /* waits for it, and frees it */

#endif
