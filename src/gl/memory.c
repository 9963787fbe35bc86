#include "upload.h"

#include <string.h>

/* Heads each allocation. Two words keep what follows aligned. */
typedef struct pl_gl_block {
    struct pl_gl_block *earlier;
    size_t size;
} pl_gl_block;

void *pl_gl_allocate(pl_gl_upload *upload, size_t count, size_t size) {
    bool fits = count <= (SIZE_MAX - sizeof(pl_gl_block)) / size;
    size_t total = sizeof(pl_gl_block) + count * size;
    pl_gl_block *block =
        fits ? upload->options.allocate(upload->options.allocator_user, total) : NULL;
    if (!block) {
        pl_gl_fail(upload, PLINTH_ERROR_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    *block = (pl_gl_block){.earlier = upload->owner.blocks, .size = total};
    upload->owner.blocks = block;
    return memset(block + 1, 0, count * size);
}

void pl_gl_release_latest(pl_gl_owner *owner) {
    pl_gl_block *block = owner->blocks;
    owner->blocks = block->earlier;
    owner->release(owner->allocator_user, block, block->size);
}

void pl_gl_release_all(const pl_gl_owner *owner) {
    pl_gl_owner copy = *owner;
    while (copy.blocks) {
        pl_gl_release_latest(&copy);
    }
}
