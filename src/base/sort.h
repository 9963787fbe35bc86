/* Sorting that drops repeats. */
#ifndef PL_BASE_SORT_H
#define PL_BASE_SORT_H

#include <stdlib.h>
#include <string.h>

/* Like qsort, but keeps one of each run of equal items. Returns how many are left. */
static inline size_t pl_sort_unique(void *items, size_t count, size_t size,
                                    int (*compare)(const void *, const void *)) {
    if (count < 2) {
        return count;
    }
    qsort(items, count, size, compare);
    char *bytes = items;
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (compare(bytes + (kept - 1) * size, bytes + i * size) != 0) {
            memmove(bytes + kept++ * size, bytes + i * size, size);
        }
    }
    return kept;
}

#endif
