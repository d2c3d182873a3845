/* The little of POSIX that platform/ uses and WASI lacks. The Makefile puts this header before each
 * *_posix.c. There is one process, and no signal ever comes. */
#ifndef PLATFORM_PORTS_WASI_H
#define PLATFORM_PORTS_WASI_H

#define _XOPEN_SOURCE 700
#define _WASI_EMULATED_SIGNAL
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define getpid() 0
#define dup(file) (file)

#include "platform/ports/common.h"

#endif
