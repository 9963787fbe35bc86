/* The public entry points for an image on its own. */
#include "api/call.h"
#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "image/image.h"

/* An image is the first member of this, which is itself among the memory that it lists. */
typedef struct owned_image {
    plinth_image image;
    pl_result_memory memory;
} owned_image;

static bool read_image(pl_load *load, const pl_file *file, plinth_image *image) {
    pl_count_input(load, file->size);
    pl_decoding decoding = {
        .load = load, .image = image, .has_threads = true, .may_hold_normals = true};
    bool is_read =
        load->options.images == PLINTH_IMAGES_SKIP || pl_read_image(&decoding, file, PL_USED_ALONE);
    return (is_read && !image->damaged) ||
           pl_fail(load, decoding.status, pl_whole_model(load), "%s", decoding.fault);
}

/* `path` is NULL for bytes in memory. */
static const plinth_image *load_image(pl_load *load, const pl_file *file, const char *path) {
    owned_image *owned = pl_record(load, 1, sizeof *owned);
    pl_begin_stage(load, 0, 1);
    if (!owned || !pl_name_image(load, &owned->image, pl_path_name(pl_span_of(load->path)), path) ||
        !pl_progress(load, 0, 1) || !read_image(load, file, &owned->image) ||
        !pl_progress(load, 1, 1)) {
        return NULL;
    }
    owned->image.found = true;
    owned->memory = pl_take_result(load);
    return &owned->image;
}

const plinth_image *plinth_load_image_sized(const char *path, const plinth_options *options,
                                            size_t options_size, plinth_error *error) {
    pl_load load;
    pl_file file;
    const plinth_image *image = NULL;
    if (pl_begin_with_file(&load, options, options_size, path, &file)) {
        image = load_image(&load, &file, path);
        pl_file_close(&load, &file);
    }
    pl_end_with_error(&load, error);
    return image;
}

const plinth_image *plinth_load_image_memory_sized(const void *data, size_t size,
                                                   const plinth_options *options,
                                                   size_t options_size, plinth_error *error) {
    pl_load load;
    pl_file file;
    const plinth_image *image =
        pl_begin_with_memory(&load, options, options_size, data, size, &file)
            ? load_image(&load, &file, NULL)
            : NULL;
    pl_end_with_error(&load, error);
    return image;
}

void plinth_image_free(const plinth_image *image) {
    if (image) {
        pl_free_result(((const owned_image *)image)->memory);
    }
}
