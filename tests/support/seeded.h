/* Random numbers that are the same on every system (SplitMix64). Any seed will do. */
#ifndef FX_TESTS_SEEDED_H
#define FX_TESTS_SEEDED_H

#include <stdint.h>

static inline uint64_t seeded_bits(uint64_t *seed)
{
    uint64_t z = *seed += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

static inline int seeded_below(uint64_t *seed, int count)
{
    return (int)(seeded_bits(seed) % (uint64_t)count);
}

static inline double seeded_real(uint64_t *seed, double low, double high)
{
    return low + (high - low) * ((double)(seeded_bits(seed) >> 11) * 0x1p-53);
}

#endif
