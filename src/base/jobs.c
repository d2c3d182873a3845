#include "base/jobs.h"

#include <stdatomic.h>

typedef struct loop {
    void (*body)(void *arg, int index, int thread);
    void *arg;
    int count;
    atomic_int next;
} loop;

static void take_turns(void *arg, int thread)
{
    loop *l = arg;
    for (int i; (i = atomic_fetch_add_explicit(&l->next, 1, memory_order_relaxed)) < l->count;)
        l->body(l->arg, i, thread);
}

void fx_parallel_for(const fx_jobs *jobs, int count, void (*body)(void *arg, int index, int thread),
                     void *arg)
{
    if (jobs->threads > 1 && count > 1) {
        loop l = {.body = body, .arg = arg, .count = count};
        jobs->run(jobs->user, take_turns, &l);
        return;
    }
    for (int i = 0; i < count; i++)
        body(arg, i, 0);
}
