/* The vector layer. A kernel includes this and is compiled once for each FX_ISA.
 *
 * `v16` holds V16_LANES 16-bit integers and `v32` holds V32_LANES 32-bit ones. Both are unsigned,
 * so + - & | ^ ~ wrap; everything else is a function, whose name says how it reads the bits. Lane i
 * is always element i of memory, loads and stores need no alignment, and every instruction set
 * gives the same bits. scalar.h is the definition of each operation. */
#ifndef FX_ASM_VECTOR_H
#define FX_ASM_VECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "asm/bits.h"

#define FX_PASTE(a, b) a##b
#define FX_JOIN(a, b) FX_PASTE(a, b)
#define FX_QUOTE(text) #text
#define FX_HEADER(path) FX_QUOTE(path)

/* The name of this instruction set's instance of a function. */
#define FX_KERNEL(name) FX_JOIN(fx_##name##_, FX_ISA)

/* clang-format off */
#include FX_HEADER(asm/FX_ISA.h)
/* clang-format on */

/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is a name to declare */
#define FX_EACH_V16(i, count) for (int i = 0; i < (count); i += V16_LANES)
#define FX_EACH_V32(i, count) for (int i = 0; i < (count); i += V32_LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
