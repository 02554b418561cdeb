#include "cli/system/heap.h"

#include "base/os.h"

#include <stdlib.h>
#include <time.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/resource.h>
#endif

enum { MEGABYTE = 1 << 20, HUGE_PAGE = 2 * MEGABYTE };

/* glibc gives freed memory back to the system, and the next small file then pays a fault for each
 * page again. Once it has seen a large block freed, it keeps twice that much. */
void keep_freed_memory(void) {
    void *volatile block = malloc(HUGE_PAGE);
    free(block);
}

#ifdef __GLIBC__

/* A huge page usually takes a tenth of a millisecond. It takes many, and is a loss, if the kernel
 * must compact memory for it, or a virtual machine must get it back from its host. */
static bool huge_page_comes_quickly(char *page) {
    struct timespec before, after;
    mt_os_prefer_huge_pages(page, HUGE_PAGE);
    timespec_get(&before, TIME_UTC);
    *(volatile char *)page = 0;
    timespec_get(&after, TIME_UTC);
    return (after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec < 600000;
}

/* All threads then allocate there. What stays untouched costs only address space. */
static void grow_heap_on_huge_pages(size_t size) {
    enum { DEFAULT_MMAP_MAX = 65536 };
    static char *volatile small_pages; /* up to the first huge one; they stay taken */
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) != 0 || address_space.rlim_cur != RLIM_INFINITY) {
        return;
    }
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 4 * MEGABYTE);
    mallopt(M_TRIM_THRESHOLD, (int)(2 * size));
    mallopt(M_MMAP_MAX, 0);
    small_pages = malloc(size);
    mallopt(M_MMAP_MAX, DEFAULT_MMAP_MAX);
    if (!small_pages) {
        return;
    }
    const size_t skipped = HUGE_PAGE - (uintptr_t)small_pages % HUGE_PAGE;
    if (huge_page_comes_quickly(small_pages + skipped)) {
        mt_os_prefer_huge_pages(small_pages + skipped, size - skipped);
    }
    small_pages = realloc(small_pages, skipped);
}

#else

static void grow_heap_on_huge_pages(size_t size) {
    (void)size;
}

#endif

/* Page faults are a third of the time for a file of a few megabytes. A smaller one would not fill a
 * huge page, and a larger one's arrays get their own. */
void suit_heap_to_input(const char *path) {
    const uint64_t size = mt_os_file_info(path).size;
    if (size >= MEGABYTE && size <= 64 * MEGABYTE) {
        grow_heap_on_huge_pages(32 * MEGABYTE + 5 * size);
    }
}
