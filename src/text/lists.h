/* Converts lists of numbers between blanks, as XML formats hold them, on all threads. A list may
 * be one line of many megabytes, and there may be a million short ones. */
#ifndef PL_TEXT_LISTS_H
#define PL_TEXT_LISTS_H

#include "base/span.h"

/* What a word that is no whole number becomes. Among floats, it is NaN. */
#define PL_NO_INTEGER INT32_MIN

typedef struct pl_list {
    pl_span text;
    size_t count; /* of its words */
    union {
        const float *floats;
        const int32_t *integers;
    };
} pl_list;

/* Sets each list's count and numbers. Those follow each other in one block, which is returned.
 * NULL if the load failed. */
void *pl_convert_lists(pl_load *load, pl_list *const *lists, size_t count, bool are_floats);

#endif
