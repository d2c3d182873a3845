#define _DEFAULT_SOURCE
#include "platform/memory.h"

#ifdef __linux__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

void memory_stay_small(void)
{
#ifdef M_MMAP_THRESHOLD
    /* Left to itself, glibc raises this to the size of any image that has been freed. */
    mallopt(M_MMAP_THRESHOLD, 64 << 10);
    /* One heap, so that what one thread frees another can use. No frame allocates. */
    mallopt(M_ARENA_MAX, 1);
#endif
}

void memory_give_back(void)
{
#ifdef M_TRIM_THRESHOLD
    malloc_trim(0);
#endif
}

void memory_drop_constant(fx_bytes bytes)
{
#ifdef __linux__
    size_t into_page = (uintptr_t)bytes.data % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)(bytes.data - into_page), bytes.size + into_page, MADV_DONTNEED);
#else
    (void)bytes;
#endif
}
