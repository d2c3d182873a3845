/* What neither Windows nor WASI has: signal masks, permission bits and links to follow. */
#ifndef PLATFORM_PORTS_COMMON_H
#define PLATFORM_PORTS_COMMON_H

struct sigaction {
    void (*sa_handler)(int);
    int sa_flags;
};

#undef pthread_sigmask
#define pthread_sigmask(how, set, old) ((void)(set), (void)(old))
#define sigset_t int
#define sigemptyset(set) (*(set) = 0)
#define sigfillset(set) (*(set) = 0)
#define sigaddset(set, number) ((void)0)
#undef SA_RESETHAND
#define SA_RESETHAND 0
/* Nothing sends these, so they get numbers that sigaction passes over. */
#undef SIGXFSZ
#undef SIGXCPU
#undef SIGQUIT
#define SIGXFSZ (-1)
#define SIGXCPU (-2)
#define SIGQUIT (-3)

#define fchmod(file, mode) ((void)0)
#define realpath(path, buffer) strdup(path)

/* The C library puts the default back before it calls a handler, as SA_RESETHAND asks. */
static inline void sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    void (*before)(int) = number < 0 ? SIG_IGN : signal(number, SIG_IGN);
    if (number >= 0)
        signal(number, action ? action->sa_handler : before);
    if (old)
        old->sa_handler = before;
}

#endif
