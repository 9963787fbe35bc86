/* Growable arrays of any type, in a load's scratch memory. Zero is an empty array. The macros
 * evaluate their arguments more than once. */
#ifndef PL_BASE_ARRAY_H
#define PL_BASE_ARRAY_H

#include "base/memory.h"

#define PL_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type can't have them */              \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `extra` more items. False if the load failed. */
#define PL_RESERVE(load, array, extra)                                                             \
    ((extra) <= (array)->capacity - (array)->count ||                                              \
     pl_array_grow(load, &(array)->items, &(array)->capacity, (array)->count, extra,               \
                   sizeof *(array)->items))

/* Adds one item. False if the load failed. */
#define PL_APPEND(load, array, ...)                                                                \
    (PL_RESERVE(load, array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

#define PL_LAST(array) ((array)->items[(array)->count - 1])

/* A copy of the items that belongs to the scene. NULL if the load failed. */
#define PL_PUBLISH(load, array)                                                                    \
    pl_publish_items(load, (array)->items, (array)->count, sizeof *(array)->items)

void *pl_publish_items(pl_load *load, const void *items, size_t count, size_t item_size);

/* `items` is the address of the array's pointer. */
bool pl_array_grow(pl_load *load, void *items, size_t *capacity, size_t count, size_t extra,
                   size_t item_size);

#endif
