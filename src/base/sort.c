#include "base/sort.h"

uint64_t *fx_sort_keys(uint64_t *keys, uint64_t *spare, size_t count, int first_byte)
{
    for (int shift = 8 * first_byte; shift < 64 && count > 1; shift += 8) {
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(keys[i] >> shift & 255) + 1]++;
        if (starts[(keys[0] >> shift & 255) + 1] == count)
            continue;
        for (int byte = 1; byte < 256; byte++)
            starts[byte] += starts[byte - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[keys[i] >> shift & 255]++] = keys[i];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}
