/* Large pages need a privilege that programs don't have, so these are ordinary ones. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_WINDOWS

#include <windows.h>

void *pl_pages_map(size_t size, size_t huge_size) {
    (void)huge_size;
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void pl_pages_populate(void *start) {
    (void)start;
}

bool pl_pages_come_slowly(void *start) {
    (void)start;
    return false;
}

void pl_pages_stop_growing(void *start, size_t size) {
    (void)start, (void)size;
}

void pl_pages_discard(void *start, size_t size) {
    const size_t page = 4096;
    size_t lead = (page - (uintptr_t)start % page) % page;
    if (size >= lead + page) {
        VirtualAlloc((char *)start + lead, (size - lead) / page * page, MEM_RESET, PAGE_READWRITE);
    }
}

/* A part can give back its memory, but only the whole can give back its addresses. */
void pl_pages_shrink(void *start, size_t size, size_t kept) {
    if (kept < size) {
        VirtualFree((char *)start + kept, size - kept, MEM_DECOMMIT);
    }
}

void pl_pages_unmap(void *start, size_t size) {
    (void)size;
    VirtualFree(start, 0, MEM_RELEASE);
}

#endif
