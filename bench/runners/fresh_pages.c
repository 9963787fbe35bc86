#include "fresh_pages.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_SIZE = 2 << 20
};

void fill_fresh_pages(size_t size) {
    char *pages = mmap(NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        perror("mmap");
        exit(1);
    }
    char *aligned = pages + -(uintptr_t)pages % HUGE_PAGE_SIZE;
    madvise(aligned, size, MADV_HUGEPAGE);
    memset(aligned, 1, size);
}
