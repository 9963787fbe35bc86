/* The public entry points for an image on its own. */
#include "api/options.h"
#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "image/image.h"

/* An image is the first member of this, which is itself among the memory that it lists. */
typedef struct owned_image {
    plinth_image image;
    pl_pool memory;
    plinth_release_fn *release;
    void *allocator_user;
} owned_image;

static bool read_image(pl_load *load, plinth_image *image) {
    pl_file file;
    const char *refusal = pl_file_open(load, image->file, &file);
    if (refusal) {
        return pl_fail(load, PLINTH_ERROR_FILE, pl_whole_model(load), "%s", refusal);
    }
    pl_count_input(load, file.size);
    pl_decoding decoding = {.load = load, .image = image, .may_hold_normals = true};
    bool is_read = load->options.images == PLINTH_IMAGES_SKIP ||
                   pl_read_image(&decoding, &file, PL_USED_ALONE);
    pl_file_close(load, &file);
    return (is_read && !image->damaged) ||
           pl_fail(load, decoding.status, pl_whole_model(load), "%s", decoding.fault);
}

static const plinth_image *load_image(pl_load *load, const char *path) {
    if (!path) {
        pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load), "the path is NULL");
        return NULL;
    }
    owned_image *owned = pl_record(load, 1, sizeof *owned);
    pl_begin_stage(load, 0, 1);
    if (!owned || !pl_name_image(load, &owned->image, pl_path_name(pl_span_of(path)), path) ||
        !pl_progress(load, 0, 1) || !read_image(load, &owned->image) || !pl_progress(load, 1, 1)) {
        return NULL;
    }
    owned->memory = load->result;
    owned->release = load->options.release;
    owned->allocator_user = load->options.allocator_user;
    load->result = (pl_pool){0};
    return &owned->image;
}

const plinth_image *plinth_load_image_sized(const char *path, const plinth_options *options,
                                            size_t options_size, plinth_error *error) {
    pl_load load;
    bool valid = pl_begin_with_options(&load, options, options_size, path ? path : "plinth");
    const plinth_image *image = valid ? load_image(&load, path) : NULL;
    if (error) {
        *error = load.error;
    }
    pl_load_end(&load);
    return image;
}

void plinth_image_free(const plinth_image *image) {
    if (image) {
        owned_image owned = *(const owned_image *)image;
        pl_pool_free(&owned.memory, owned.release, owned.allocator_user);
    }
}
