/* A load's memory in the shape of malloc, for libraries whose hooks take no user pointer. */
#ifndef PL_BASE_HEAP_H
#define PL_BASE_HEAP_H

#include "base/load.h"

/* Says which load this thread's calls to the functions below are for. */
void pl_use_heap_of(pl_load *load);

void *pl_heap_malloc(size_t size);
void *pl_heap_calloc(size_t count, size_t item_size);
void *pl_heap_realloc(void *memory, size_t size);
void pl_heap_free(void *memory);

#endif
