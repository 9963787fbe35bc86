/* Large blocks straight from mmap, in huge pages where the system has them. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_POSIX

#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

void *pl_pages_map(size_t size, size_t huge_size) {
    /* Only aligned ranges get huge pages, so map one more and cut off both ends. */
    char *mapped =
        mmap(NULL, size + PL_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) {
        return NULL;
    }
    size_t lead = (PL_HUGE_PAGE - (uintptr_t)mapped % PL_HUGE_PAGE) % PL_HUGE_PAGE;
    char *start = mapped + lead;
    pl_pages_unmap(mapped, lead);
    pl_pages_unmap(start + size, PL_HUGE_PAGE - lead);
#ifdef MADV_HUGEPAGE
    madvise(start, huge_size, MADV_HUGEPAGE);
    if (huge_size < size) {
        madvise(start + huge_size, size - huge_size, MADV_NOHUGEPAGE);
    }
#else
    (void)huge_size;
#endif
    return start;
}

void pl_pages_populate(void *start) {
#ifdef MADV_POPULATE_WRITE
    madvise(start, 1, MADV_POPULATE_WRITE);
#else
    (void)start;
#endif
}

/* Waiting for a processor doesn't count. */
static double thread_seconds(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

bool pl_pages_come_slowly(void *start) {
    const double most_seconds = 1.5e-3;
    double before = thread_seconds();
    *(volatile char *)start = 0;
    return thread_seconds() - before > most_seconds;
}

void pl_pages_discard(void *start, size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t lead = (page - (uintptr_t)start % page) % page;
    if (size >= lead + page) {
        madvise((char *)start + lead, (size - lead) / page * page, MADV_DONTNEED);
    }
}

void pl_pages_stop_growing(void *start, size_t size) {
#ifdef MADV_NOHUGEPAGE
    madvise(start, size, MADV_NOHUGEPAGE);
#else
    (void)start, (void)size;
#endif
}

void pl_pages_shrink(void *start, size_t size, size_t kept) {
    pl_pages_unmap((char *)start + kept, size - kept);
}

void pl_pages_unmap(void *start, size_t size) {
    if (size > 0) {
        munmap(start, size);
    }
}

#endif
