/* Tables from which a kernel loads its lanes' numbers. */
#include <stdint.h>

#define EIGHT(n) n, (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
#define COUNTING                                                                                   \
    EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24), EIGHT(32), EIGHT(40), EIGHT(48), EIGHT(56)

const uint8_t fx_counting_bytes[128] = {COUNTING, COUNTING};
const uint32_t fx_counting_words[64] = {COUNTING};
