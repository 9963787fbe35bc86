#include "base/heap.h"

#include "base/memory.h"

/* Precedes each allocation, as realloc is not told the old size. */
typedef struct prefix {
    _Alignas(16) size_t size;
} prefix;

/* It only stands in for an argument: it is set before each use, and carries nothing over. */
static PL_THREAD_LOCAL pl_load *current_load;

void pl_use_heap_of(pl_load *load) {
    current_load = load;
}

void *pl_heap_malloc(size_t size) {
    prefix *block = pl_allocate(current_load, PL_MIN(size, SIZE_MAX / 2) + sizeof *block, 1);
    if (!block) {
        return NULL;
    }
    block->size = size;
    return block + 1;
}

void *pl_heap_calloc(size_t count, size_t item_size) {
    size_t size = item_size > 0 && count > SIZE_MAX / item_size ? SIZE_MAX : count * item_size;
    void *memory = pl_heap_malloc(size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *pl_heap_realloc(void *memory, size_t size) {
    void *moved = pl_heap_malloc(size);
    if (moved && memory) {
        memcpy(moved, memory, PL_MIN(size, ((prefix *)memory)[-1].size));
        pl_heap_free(memory);
    }
    return moved;
}

void pl_heap_free(void *memory) {
    if (memory) {
        pl_release(current_load, (prefix *)memory - 1);
    }
}
