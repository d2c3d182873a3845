/* A stable sort that allocates nothing. */
#ifndef FX_BASE_SORT_H
#define FX_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Sorts by the bytes from `first_byte` (0 is the least significant) up; those below are a payload.
 * `spare` is as long as `keys`, and the result is whichever of the two this returns. */
uint64_t *fx_sort_keys(uint64_t *keys, uint64_t *spare, size_t count, int first_byte);

#endif
