#ifndef BENCH_RUNNERS_FRESH_PAGES_H
#define BENCH_RUNNERS_FRESH_PAGES_H

#include <stddef.h>

/* Writes `size` bytes of new memory, in huge pages where they fit, and holds it until the process
 * ends. Exits if there is none. */
void fill_fresh_pages(size_t size);

#endif
