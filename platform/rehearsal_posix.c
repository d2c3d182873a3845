#define _XOPEN_SOURCE 700
#include "platform/rehearsal.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FREE_SECONDS = 3, SECONDS_A_MEGABYTE = 4, FREE_MEGABYTES = 400, BYTES_A_BYTE = 200 };

static double most_megabytes; /* set in the copy alone */

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (double)usage.ru_maxrss / 1e6;
#else
    return (double)usage.ru_maxrss / 1e3;
#endif
}

/* A limit on address space would also count what threads and sanitizers merely reserve. */
static void watch_memory(int signal_number)
{
    (void)signal_number;
    if (peak_megabytes() > most_megabytes)
        _exit(1);
}

static void confine(size_t bytes)
{
    double megabytes = (double)bytes / 1e6;
    rlim_t seconds = (rlim_t)(FREE_SECONDS + SECONDS_A_MEGABYTE * megabytes);
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    most_megabytes = peak_megabytes() + FREE_MEGABYTES + BYTES_A_BYTE * megabytes;
    struct sigaction action = {.sa_handler = watch_memory, .sa_flags = SA_RESTART};
    sigaction(SIGPROF, &action, NULL);
    struct timeval tick = {.tv_usec = 20000};
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
    close(STDERR_FILENO);
}

bool rehearse(void (*work)(void *arg), void *arg, size_t bytes)
{
    pid_t copy = fork();
    if (copy == 0) {
        confine(bytes);
        work(arg);
        _exit(0);
    }
    int status = 0;
    while (copy > 0 && waitpid(copy, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}
