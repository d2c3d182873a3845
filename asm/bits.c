#include "asm/bits.h"

#define FOUR(F, b) F(b), F((b) + 1), F((b) + 2), F((b) + 3)
#define SIXTEEN(F, b) FOUR(F, b), FOUR(F, (b) + 4), FOUR(F, (b) + 8), FOUR(F, (b) + 12)
#define SIXTY_FOUR(F, b)                                                                           \
    SIXTEEN(F, b), SIXTEEN(F, (b) + 16), SIXTEEN(F, (b) + 32), SIXTEEN(F, (b) + 48)
#define EVERY_BYTE(F) SIXTY_FOUR(F, 0), SIXTY_FOUR(F, 64), SIXTY_FOUR(F, 128), SIXTY_FOUR(F, 192)

#define PLACE(b, i) ((uint64_t)((b) >> (i)&1) * (i) << 8 * __builtin_popcount((b) % (1 << (i))))
#define PLACES(b)                                                                                  \
    (PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) |           \
     PLACE(b, 7))

const uint8_t fx_bit_counts[256] = {EVERY_BYTE(__builtin_popcount)};
const uint64_t fx_bit_places[256 + 3] = {EVERY_BYTE(PLACES)};
