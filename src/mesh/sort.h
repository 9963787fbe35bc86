/* A stable merge sort of 32-bit items. Unlike qsort it takes a context, never allocates, and gives
 * the same order on every system. */
#ifndef PL_MESH_SORT_H
#define PL_MESH_SORT_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>

typedef bool pl_precedes_fn(const void *context, uint32_t a, uint32_t b);

/* Merges the sorted runs before and after `middle`, from the back, so that only the second one
 * has to move aside. */
PL_SPECIALIZED void pl_merge_runs(uint32_t *items, size_t middle, size_t count, uint32_t *spare,
                                  pl_precedes_fn *precedes, const void *context) {
    size_t first = middle;
    size_t second = count - middle;
    memcpy(spare, items + middle, second * sizeof *items);
    while (second > 0) {
        bool from_first = first > 0 && precedes(context, spare[second - 1], items[first - 1]);
        uint32_t item = from_first ? items[--first] : spare[--second];
        items[first + second] = item;
    }
}

/* `spare` has room for `count` items. */
PL_SPECIALIZED void pl_sort(uint32_t *items, size_t count, uint32_t *spare,
                            pl_precedes_fn *precedes, const void *context) {
    const size_t short_run = 16;
    for (size_t i = 1; i < count; i++) {
        uint32_t item = items[i];
        size_t at = i;
        for (; at % short_run > 0 && precedes(context, item, items[at - 1]); at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
    for (size_t run = short_run; run < count; run *= 2) {
        for (size_t at = 0; at + run < count; at += 2 * run) {
            pl_merge_runs(items + at, run, PL_MIN(2 * run, count - at), spare, precedes, context);
        }
    }
}

#endif
