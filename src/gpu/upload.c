/* Begins and ends an upload, and checks its arguments. */
#include "upload.h"

#include "base/growable.h"

/* An upload needs memory in proportion to a scene, which has passed the load's limits. */
void pl_gpu_begin(pl_load *upload, const char *library) {
    pl_load_begin(upload, &(plinth_options){.memory_limit = PLINTH_NO_LIMIT}, library);
}

bool pl_gpu_check_scene(pl_load *upload, const plinth_scene *scene) {
    return scene ||
           pl_gpu_fail(upload, PLINTH_ERROR_ARGUMENT, "the scene is NULL; check that it loaded");
}

bool pl_gpu_check_model(pl_load *upload, const void *model) {
    return model || pl_gpu_fail(upload, PLINTH_ERROR_ARGUMENT,
                                "the model is NULL; check that it was uploaded");
}

bool pl_gpu_check_image(pl_load *upload, const plinth_image *image) {
    return (image && image->levels) ||
           pl_gpu_fail(upload, PLINTH_ERROR_ARGUMENT,
                       "the image has no pixels; load it with PLINTH_IMAGES_DECODE");
}

bool pl_gpu_refuse_null(const char *library, const char *what, plinth_error *error) {
    pl_load call;
    pl_gpu_begin(&call, library);
    pl_gpu_fail(&call, PLINTH_ERROR_ARGUMENT, "the %s is NULL; check that it was made", what);
    pl_end_with_error(&call, error);
    return false;
}

bool pl_gpu_copy_options(pl_load *upload, void *options, size_t known_size, const void *given,
                         size_t given_size) {
    return pl_copy_growable(options, known_size, given, given_size) ||
           pl_gpu_fail(upload, PLINTH_ERROR_ARGUMENT, PL_UNKNOWN_OPTION);
}

bool pl_gpu_take_options(pl_load *upload, pl_gpu_allocator allocator, float anisotropy) {
    if (!allocator.allocate != !allocator.release) {
        return pl_gpu_fail(upload, PLINTH_ERROR_ARGUMENT,
                           "options.allocate and options.release must be given together");
    }
    if (!(anisotropy == 0 || anisotropy >= 1)) {
        return pl_gpu_fail(upload, PLINTH_ERROR_ARGUMENT, "options.anisotropy is not 0, 1 or more");
    }
    upload->options.allocate = allocator.allocate;
    upload->options.release = allocator.release;
    upload->options.allocator_user = allocator.user;
    return true;
}

pl_gpu_memory pl_gpu_keep_records(pl_load *upload) {
    const plinth_options *options = &upload->options;
    pl_gpu_memory memory = {{options->allocate, options->release, options->allocator_user},
                            upload->result};
    upload->result = (pl_pool){0};
    return memory;
}

void pl_gpu_free(pl_gpu_memory memory) {
    pl_pool_free(&memory.pool, memory.allocator.release, memory.allocator.user);
}
