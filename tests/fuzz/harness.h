/* What the fuzz targets share. */
#ifndef FX_TESTS_FUZZ_HARNESS_H
#define FX_TESTS_FUZZ_HARNESS_H

#include "tests/support/memory_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* Loads `input` under this name, beside sample.glb, sample.bin and sample.png, and draws two small
 * frames of it. Aborts if a failure leaves no message or a file is not released. */
void load_and_draw(const char *name, fx_bytes input);

/* Changed bytes seldom leave text that parses, so half the time this swaps a number whole. */
size_t mutate_numbers(uint8_t *data, size_t size, size_t room, unsigned seed);

#endif
