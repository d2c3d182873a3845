#define _DEFAULT_SOURCE
#include "base/pages.h"

#include <stdint.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

void *fx_will_fill(void *block, size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t huge = 2 << 20, skip = (0 - (uintptr_t)block) % huge;
    if (block && size >= skip + huge)
        madvise((char *)block + skip, (size - skip) / huge * huge, MADV_HUGEPAGE);
#else
    (void)size;
#endif
    return block;
}
