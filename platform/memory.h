/* Hints that keep a long-running process small. Where the system has no such hint, they do nothing.
 */
#ifndef PLATFORM_MEMORY_H
#define PLATFORM_MEMORY_H

#include "fixel.h"

/* From now on, large blocks go back to the system when they are freed. */
void memory_stay_small(void);

/* Returns to the system the pages that freed blocks have left empty. */
void memory_give_back(void);

/* For constant data of the program itself, which is read from its file again when next used. */
void memory_drop_constant(fx_bytes bytes);

#endif
