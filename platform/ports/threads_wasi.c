/* WASI has one thread, and no working folder until it is told one. */
#include "platform/threads.h"

#include <stdlib.h>
#include <unistd.h>

struct thread_pool {
    char unused;
};

__attribute__((constructor)) static void enter_working_folder(void)
{
    const char *folder = getenv("PWD");
    if (folder)
        chdir(folder);
}

int cpu_count(void)
{
    return 1;
}

thread_pool *thread_pool_create(int threads, fx_error *err)
{
    static thread_pool pool;
    if (threads == 1)
        return &pool;
    fx_fail(err, FX_UNSUPPORTED, "cannot start %d threads: this build has only one", threads);
    return NULL;
}

void thread_pool_destroy(thread_pool *pool)
{
    (void)pool;
}

fx_jobs thread_pool_jobs(thread_pool *pool)
{
    (void)pool;
    return (fx_jobs){.threads = 1};
}

task *task_start(void (*work)(void *arg), void *arg)
{
    (void)work;
    (void)arg;
    return NULL;
}

bool task_is_done(const task *t)
{
    (void)t;
    return true;
}

void task_finish(task *t)
{
    (void)t;
}
