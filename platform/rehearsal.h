/* Trying code that may crash or hang where it can do no harm. */
#ifndef PLATFORM_REHEARSAL_H
#define PLATFORM_REHEARSAL_H

#include "fixel.h"

/* Runs work(arg) in a copy of the process, and throws the copy away. False if it crashed, or took
 * far more time or memory than reading `bytes` should. True also if no copy could be made. */
bool rehearse(void (*work)(void *arg), void *arg, size_t bytes);

#endif
