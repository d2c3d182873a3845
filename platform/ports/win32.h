/* The little of POSIX that platform/ uses and MinGW lacks, so that each *_posix.c serves Windows
 * too. The Makefile puts this header before them. Paths are UTF-8, and files are binary. */
#ifndef PLATFORM_PORTS_WIN32_H
#define PLATFORM_PORTS_WIN32_H

#include <fcntl.h>
#include <io.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct win32_stat {
    int st_mode, st_ino;
    int64_t st_size;
    struct {
        int64_t tv_sec, tv_nsec;
    } st_ctim;
};

int win32_stat(const char *path, struct win32_stat *out);
int win32_fstat(int file, struct win32_stat *out);
int win32_open(const char *path, int flags, ...);
int win32_access(const char *path, int mode);
int win32_rename(const char *from, const char *to);
int win32_unlink(const char *path);
int win32_dup(int file);

#define stat win32_stat
#define fstat win32_fstat
#define open win32_open
#define access win32_access
#define rename win32_rename
#define unlink win32_unlink
#define dup win32_dup
#define sysconf(processors) pthread_num_processors_np()
#define O_CLOEXEC 0
#define O_NOCTTY 0
#define O_NONBLOCK 0
#define SIGHUP SIGBREAK

#include "platform/ports/common.h"

#endif
