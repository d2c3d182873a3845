#include "tests/support/check.h"

#include <stdatomic.h>

#include "platform/clock.h"
#include "platform/threads.h"

typedef struct tally {
    int calls[FX_MAX_THREADS]; /* not atomic: the pool has to order the passes */
    atomic_int arrived;
    int threads;
} tally;

static void count_call(void *arg, int thread)
{
    tally *t = arg;
    t->calls[thread]++;
}

static void meet_the_others(void *arg, int thread)
{
    tally *t = arg;
    atomic_fetch_add(&t->arrived, 1);
    uint64_t give_up = clock_now() + 60 * SECOND;
    while (atomic_load(&t->arrived) < t->threads && clock_now() < give_up)
        continue;
    t->calls[thread] = atomic_load(&t->arrived);
}

static void let_the_workers_fall_asleep(void)
{
    for (uint64_t end = clock_now() + 2 * MILLISECOND; clock_now() < end;)
        continue;
}

static void each_share_of_each_pass_is_done_once(void **state)
{
    (void)state;
    static const int counts[] = {1, 2, 3, 8, FX_MAX_THREADS};
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        thread_pool *pool = thread_pool_create(counts[i], NULL);
        assert_non_null(pool);
        fx_jobs jobs = thread_pool_jobs(pool);
        assert_int_equal(jobs.threads, counts[i]);
        tally t = {0};
        for (int pass = 1; pass <= 400 / counts[i]; pass++) {
            if (seeded_below(&seed, 30) == 0)
                let_the_workers_fall_asleep();
            jobs.run(jobs.user, count_call, &t);
            for (int thread = 0; thread < FX_MAX_THREADS; thread++)
                assert_int_equal(t.calls[thread], thread < counts[i] ? pass : 0);
        }
        thread_pool_destroy(pool);
    }
}

static void sleeping_workers_wake_and_run_at_once(void **state)
{
    (void)state;
    thread_pool *pool = thread_pool_create(3, NULL);
    fx_jobs jobs = thread_pool_jobs(pool);
    for (int pass = 0; pass < 4; pass++) {
        tally t = {.threads = 3};
        jobs.run(jobs.user, meet_the_others, &t);
        for (int thread = 0; thread < 3; thread++)
            assert_int_equal(t.calls[thread], 3);
        let_the_workers_fall_asleep();
    }
    thread_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_share_of_each_pass_is_done_once),
        cmocka_unit_test(sleeping_workers_wake_and_run_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
