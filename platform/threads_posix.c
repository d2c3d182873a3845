/* A frame of a millisecond has several parallel passes, and waking a sleeping thread takes tens of
 * microseconds. So a thread with nothing to do first polls, and sleeps only if nothing comes.
 *
 * Each worker has a slot, in which the caller posts its share of a pass. Whoever clears the slot
 * does that share: the caller takes any that are left once it has done its own, so that it never
 * waits for a thread that the system has not yet run. */
#define _GNU_SOURCE
#include "platform/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform/clock.h"

enum {
    SPIN_NANOSECONDS = 30000,  /* after this, polling offers the CPU to other threads */
    POLL_NANOSECONDS = 400000, /* after this, a thread sleeps */
    CACHE_LINE = 64,
};

/* A number that one thread waits on. */
typedef struct gate {
    atomic_int value;
    atomic_int is_asleep;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    char padding[CACHE_LINE]; /* keeps the next gate's value out of this one's cache line */
} gate;

enum { SLOT_POSTED, SLOT_EMPTY }; /* a gate opens at 0 */

typedef struct worker {
    gate slot;
    thread_pool *pool;
    pthread_t thread;
    int index;
} worker;

struct thread_pool {
    void (*work)(void *arg, int thread); /* NULL tells the workers to leave */
    void *arg;
    uint64_t spin_nanoseconds;
    int worker_count;
    gate unfinished;
    worker workers[];
};

int cpu_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    return count < 1 ? 1 : count > FX_MAX_THREADS ? FX_MAX_THREADS : (int)count;
}

static void gate_init(gate *g, int value)
{
    atomic_init(&g->value, value);
    atomic_init(&g->is_asleep, 0);
    pthread_mutex_init(&g->lock, NULL);
    pthread_cond_init(&g->changed, NULL);
}

static void gate_destroy(gate *g)
{
    pthread_mutex_destroy(&g->lock);
    pthread_cond_destroy(&g->changed);
}

static void gate_wait_for_zero(gate *g, uint64_t spin_nanoseconds)
{
    uint64_t start = clock_now();
    for (uint64_t waited = 0; waited < POLL_NANOSECONDS; waited = clock_now() - start) {
        if (atomic_load(&g->value) == 0)
            return;
        if (waited >= spin_nanoseconds)
            sched_yield();
    }
    pthread_mutex_lock(&g->lock);
    atomic_store(&g->is_asleep, 1);
    while (atomic_load(&g->value) != 0)
        pthread_cond_wait(&g->changed, &g->lock);
    atomic_store(&g->is_asleep, 0);
    pthread_mutex_unlock(&g->lock);
}

/* Either the waiter sees the new value, or this sees `is_asleep`: both sides write, then read. */
static void gate_count_down(gate *g)
{
    if (atomic_fetch_sub(&g->value, 1) != 1 || !atomic_load(&g->is_asleep))
        return;
    pthread_mutex_lock(&g->lock);
    pthread_mutex_unlock(&g->lock);
    pthread_cond_signal(&g->changed);
}

static bool claim(worker *w)
{
    return atomic_exchange(&w->slot.value, SLOT_EMPTY) == SLOT_POSTED;
}

static void do_share(worker *w)
{
    w->pool->work(w->pool->arg, w->index);
    gate_count_down(&w->pool->unfinished);
}

static void *serve(void *arg)
{
    worker *w = arg;
    for (;;) {
        gate_wait_for_zero(&w->slot, w->pool->spin_nanoseconds);
        if (!claim(w))
            continue;
        if (!w->pool->work)
            return NULL;
        do_share(w);
    }
}

static void post(thread_pool *pool, void (*work)(void *arg, int thread), void *arg)
{
    pool->work = work;
    pool->arg = arg;
    atomic_store(&pool->unfinished.value, pool->worker_count);
    for (int i = 0; i < pool->worker_count; i++)
        gate_count_down(&pool->workers[i].slot);
}

static void run(void *user, void (*work)(void *arg, int thread), void *arg)
{
    thread_pool *pool = user;
    post(pool, work, arg);
    work(arg, 0);
    for (int i = 0; i < pool->worker_count; i++)
        if (claim(&pool->workers[i]))
            do_share(&pool->workers[i]);
    gate_wait_for_zero(&pool->unfinished, pool->spin_nanoseconds);
}

/* Returns 0 or an errno. The thread leaves interrupts to the one that writes files. */
static int start_thread(pthread_t *thread, void *(*body)(void *arg), void *arg)
{
    sigset_t interrupts, before;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigaddset(&interrupts, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &interrupts, &before);
    int error = pthread_create(thread, NULL, body, arg);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int start_worker(thread_pool *pool)
{
    worker *w = &pool->workers[pool->worker_count];
    w->pool = pool;
    w->index = pool->worker_count + 1;
    gate_init(&w->slot, SLOT_EMPTY);
    int error = start_thread(&w->thread, serve, w);
    if (error)
        gate_destroy(&w->slot);
    else
        pool->worker_count++;
    return error;
}

thread_pool *thread_pool_create(int threads, fx_error *err)
{
    thread_pool *pool = calloc(1, sizeof *pool + (size_t)(threads - 1) * sizeof(worker));
    if (!pool) {
        fx_fail_memory(err);
        return NULL;
    }
    pool->spin_nanoseconds = threads <= cpu_count() ? SPIN_NANOSECONDS : 0;
    gate_init(&pool->unfinished, 0);
    while (pool->worker_count < threads - 1) {
        int error = start_worker(pool);
        if (error) {
            fx_fail(err, FX_NO_MEMORY, "out of memory or processes for %d threads; try --threads 1",
                    threads);
            thread_pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void thread_pool_destroy(thread_pool *pool)
{
    if (!pool)
        return;
    post(pool, NULL, NULL);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i].thread, NULL);
    for (int i = 0; i < pool->worker_count; i++)
        gate_destroy(&pool->workers[i].slot);
    gate_destroy(&pool->unfinished);
    free(pool);
}

fx_jobs thread_pool_jobs(thread_pool *pool)
{
    return (fx_jobs){.threads = pool->worker_count + 1, .run = run, .user = pool};
}

struct task {
    void (*work)(void *arg);
    void *arg;
    pthread_t thread;
    atomic_int is_done;
};

static void *do_task(void *arg)
{
    task *t = arg;
    t->work(t->arg);
    atomic_store(&t->is_done, 1);
    return NULL;
}

task *task_start(void (*work)(void *arg), void *arg)
{
    task *t = malloc(sizeof *t);
    if (!t)
        return NULL;
    t->work = work;
    t->arg = arg;
    atomic_init(&t->is_done, 0);
    if (start_thread(&t->thread, do_task, t) == 0)
        return t;
    free(t);
    return NULL;
}

bool task_is_done(const task *t)
{
    return atomic_load(&t->is_done);
}

void task_finish(task *t)
{
    pthread_join(t->thread, NULL);
    free(t);
}
