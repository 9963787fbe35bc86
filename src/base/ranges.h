/* A set of numbers, as ascending ranges. Zero is an empty set. */
#ifndef PL_BASE_RANGES_H
#define PL_BASE_RANGES_H

#include "base/array.h"

typedef struct pl_range {
    uint32_t first, count;
} pl_range;

typedef PL_ARRAY(pl_range) pl_ranges;

/* `range` must lie after all that is in the set. */
static inline bool pl_add_range(pl_load *load, pl_ranges *set, pl_range range) {
    if (set->count > 0 && PL_LAST(set).first + PL_LAST(set).count == range.first) {
        PL_LAST(set).count += range.count;
        return true;
    }
    return PL_APPEND(load, set, range);
}

/* The numbers that are missing before the i-th range or, if i is the set's count, before `end`. */
static inline pl_range pl_gap_before(const pl_ranges *set, size_t i, uint32_t end) {
    uint32_t first = i > 0 ? set->items[i - 1].first + set->items[i - 1].count : 0;
    return (pl_range){first, (i < set->count ? set->items[i].first : end) - first};
}

#endif
