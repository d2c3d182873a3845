/* Every operation of the vector layer, applied to the same lanes by each instruction set. */
#ifndef FX_TESTS_OPERATIONS_H
#define FX_TESTS_OPERATIONS_H

#include <stdbool.h>

#include "asm/bits.h"
#include "asm/cpu.h"

enum { LANES = FX_MAX_LANES, ROW_BYTES = 16, MAX_RESULTS = 80 };

typedef struct operands {
    uint16_t shorts[3][LANES];
    uint32_t words[3][LANES];
    uint32_t bits, offsets[LANES]; /* offsets are below 256 */
    int32_t factors[3];
    int shift; /* below 32 */
    int8_t bytes[2][LANES * ROW_BYTES];
} operands;

typedef struct result {
    const char *name;
    uint32_t words[8 * LANES];
} result;

/* Fills zeroed results, and returns how many. */
#define DECLARE(isa, ...) int fx_apply_operations_##isa(const operands *in, result *results);
FX_EACH_ISA(DECLARE)
#undef DECLARE

#endif
