/* A hint to the system about a large block. */
#ifndef FX_BASE_PAGES_H
#define FX_BASE_PAGES_H

#include <stddef.h>

/* Says that all of a new block, which may be NULL, is about to be written, and returns it. Where
 * the system has huge pages it then takes one fault for each 2 MB instead of 512: those faults are
 * otherwise a third of the time that loading a texture takes. */
void *fx_will_fill(void *block, size_t size);

#endif
