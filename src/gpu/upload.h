/* What an upload has with any graphics API: its memory and its first failure. A function that fails
 * records why here and returns false or NULL. */
#ifndef PLINTH_GPU_UPLOAD_H
#define PLINTH_GPU_UPLOAD_H

#include <plinth/plinth.h>

typedef struct pl_gpu_allocator {
    plinth_allocate_fn *allocate;
    plinth_release_fn *release;
    void *user;
} pl_gpu_allocator;

/* Allocations that are released together. */
typedef struct pl_gpu_memory {
    pl_gpu_allocator allocator;
    struct pl_gpu_block *blocks;
} pl_gpu_memory;

typedef struct pl_gpu_upload {
    const char *library; /* its name, for messages */
    pl_gpu_memory memory;
    plinth_error error;
} pl_gpu_upload;

/* Copies a caller's options, which may be NULL or of another version, into zeroed `options`. Past
 * `known_size`, where this version's fields end, they must be zero. */
bool pl_gpu_copy_options(pl_gpu_upload *upload, void *options, size_t known_size, const void *given,
                         size_t given_size);

/* Checks the options that every API has, and takes the allocator or else the default one. */
bool pl_gpu_take_options(pl_gpu_upload *upload, pl_gpu_allocator allocator, float anisotropy);

/* Reports to `error`, which may be NULL. After a failure it also releases the memory; otherwise
 * that passes to whoever copied it. */
void pl_gpu_end(pl_gpu_upload *upload, plinth_error *error);

/* Returns false. */
bool pl_gpu_fail(pl_gpu_upload *upload, plinth_status status, const char *cause);

/* These fail if the caller passed nothing to upload. */
bool pl_gpu_check_scene(pl_gpu_upload *upload, const plinth_scene *scene);
bool pl_gpu_check_image(pl_gpu_upload *upload, const plinth_image *image);

/* Zeroed memory that lasts until it is released with the rest. */
void *pl_gpu_allocate(pl_gpu_upload *upload, size_t count, size_t size);
#define PL_GPU_NEW(upload, type, count) ((type *)pl_gpu_allocate(upload, count, sizeof(type)))

/* Releases a recent allocation early. NULL is allowed. */
void pl_gpu_release(pl_gpu_memory *memory, const void *allocation);

/* `memory` may itself lie in one of its allocations. */
void pl_gpu_release_all(const pl_gpu_memory *memory);

#endif
