#include "upload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Heads each allocation. Two words keep what follows aligned. */
typedef struct pl_gpu_block {
    struct pl_gpu_block *earlier;
    size_t size;
} pl_gpu_block;

bool pl_gpu_fail(pl_gpu_upload *upload, plinth_status status, const char *cause) {
    plinth_error *error = &upload->error;
    *error = (plinth_error){.status = status};
    snprintf(error->file, sizeof error->file, "%s", upload->library);
    snprintf(error->cause, sizeof error->cause, "%s", cause);
    snprintf(error->message, sizeof error->message, "%s: %s", upload->library, cause);
    return false;
}

bool pl_gpu_check_scene(pl_gpu_upload *upload, const plinth_scene *scene) {
    return scene ||
           pl_gpu_fail(upload, PLINTH_ERROR_ARGUMENT, "the scene is NULL; check that it loaded");
}

bool pl_gpu_check_image(pl_gpu_upload *upload, const plinth_image *image) {
    return (image && image->levels) ||
           pl_gpu_fail(upload, PLINTH_ERROR_ARGUMENT,
                       "the image has no pixels; load it with PLINTH_IMAGES_DECODE");
}

bool pl_gpu_copy_options(pl_gpu_upload *upload, void *options, size_t known_size, const void *given,
                         size_t given_size) {
    if (!given) {
        return true;
    }
    memcpy(options, given, given_size < known_size ? given_size : known_size);
    for (size_t i = known_size; i < given_size; i++) {
        if (((const char *)given)[i] != 0) {
            return pl_gpu_fail(upload, PLINTH_ERROR_ARGUMENT,
                               "an option is set that plinth " PLINTH_VERSION " doesn't have; zero "
                               "the options first, or link the version whose header you use");
        }
    }
    return true;
}

static void *default_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void default_release(void *user, void *memory, size_t size) {
    (void)user, (void)size;
    free(memory);
}

bool pl_gpu_take_options(pl_gpu_upload *upload, pl_gpu_allocator allocator, float anisotropy) {
    if (!allocator.allocate != !allocator.release) {
        return pl_gpu_fail(upload, PLINTH_ERROR_ARGUMENT,
                           "options.allocate and options.release must be given together");
    }
    if (!(anisotropy == 0 || anisotropy >= 1)) {
        return pl_gpu_fail(upload, PLINTH_ERROR_ARGUMENT, "options.anisotropy is not 0, 1 or more");
    }
    upload->memory.allocator = allocator.allocate
                                   ? allocator
                                   : (pl_gpu_allocator){default_allocate, default_release, NULL};
    return true;
}

void pl_gpu_end(pl_gpu_upload *upload, plinth_error *error) {
    if (upload->error.status != PLINTH_OK) {
        pl_gpu_release_all(&upload->memory);
    }
    if (error) {
        *error = upload->error;
    }
}

void *pl_gpu_allocate(pl_gpu_upload *upload, size_t count, size_t size) {
    pl_gpu_memory *memory = &upload->memory;
    bool fits = count <= (SIZE_MAX - sizeof(pl_gpu_block)) / size;
    size_t total = sizeof(pl_gpu_block) + count * size;
    pl_gpu_block *block = fits ? memory->allocator.allocate(memory->allocator.user, total) : NULL;
    if (!block) {
        pl_gpu_fail(upload, PLINTH_ERROR_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    *block = (pl_gpu_block){.earlier = memory->blocks, .size = total};
    memory->blocks = block;
    return memset(block + 1, 0, count * size);
}

void pl_gpu_release(pl_gpu_memory *memory, const void *allocation) {
    if (!allocation) {
        return;
    }
    pl_gpu_block **link = &memory->blocks;
    while (*link + 1 != allocation) {
        link = &(*link)->earlier;
    }
    pl_gpu_block *block = *link;
    *link = block->earlier;
    memory->allocator.release(memory->allocator.user, block, block->size);
}

void pl_gpu_release_all(const pl_gpu_memory *memory) {
    pl_gpu_memory copy = *memory;
    while (copy.blocks) {
        pl_gpu_release(&copy, copy.blocks + 1);
    }
}
