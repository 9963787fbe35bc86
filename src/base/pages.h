/* Fresh, zeroed memory straight from the system, for large blocks. Faulting in 4 KB pages costs
 * more than parsing what goes into them, so these ask for huge pages. */
#ifndef PL_BASE_PAGES_H
#define PL_BASE_PAGES_H

#include <stddef.h>

#define PL_HUGE_PAGE ((size_t)2 << 20)

/* Sizes are multiples of PL_HUGE_PAGE. The first `huge_size` bytes get huge pages. A page costs
 * nothing until it is touched. */
void *pl_pages_map(size_t size, size_t huge_size);

/* Has the system supply the page at `start` now, where it can. */
void pl_pages_populate(void *start);

/* Gives back a mapping, or its tail. */
void pl_pages_unmap(void *start, size_t size);

#endif
