/* What an upload has with any graphics API. It runs as a pl_load, which owns its memory and its
 * first failure: a function that fails records why there and returns false or NULL. */
#ifndef PLINTH_GPU_UPLOAD_H
#define PLINTH_GPU_UPLOAD_H

#include "base/diagnostics.h"
#include "base/memory.h"

typedef struct pl_gpu_allocator {
    plinth_allocate_fn *allocate;
    plinth_release_fn *release;
    void *user;
} pl_gpu_allocator;

/* The records of an upload that has ended. */
typedef struct pl_gpu_memory {
    pl_gpu_allocator allocator;
    pl_pool pool;
} pl_gpu_memory;

/* `library` is its name, for messages. */
void pl_gpu_begin(pl_load *upload, const char *library);

/* As pl_copy_growable, but it fails the upload. */
bool pl_gpu_copy_options(pl_load *upload, void *options, size_t known_size, const void *given,
                         size_t given_size);

/* Checks the options that every API has, and takes the allocator. */
bool pl_gpu_take_options(pl_load *upload, pl_gpu_allocator allocator, float anisotropy);

/* Takes the records from an upload that will make no more. */
pl_gpu_memory pl_gpu_keep_records(pl_load *upload);

#define pl_gpu_fail(upload, status, ...)                                                           \
    pl_fail(upload, status, pl_whole_model(upload), __VA_ARGS__)

/* These fail if the caller passed nothing to work on. */
bool pl_gpu_check_scene(pl_load *upload, const plinth_scene *scene);
bool pl_gpu_check_model(pl_load *upload, const void *model);
bool pl_gpu_check_image(pl_load *upload, const plinth_image *image);

/* The same for a call that then has no load to fail, as `what` would hold it. Returns false. */
bool pl_gpu_refuse_null(const char *library, const char *what, plinth_error *error);

#define PL_GPU_NEW(upload, type, count) ((type *)pl_record(upload, count, sizeof(type)))

/* By value, since `memory` usually lies in one of its own records. */
void pl_gpu_free(pl_gpu_memory memory);

#endif
