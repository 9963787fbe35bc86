/* Copies an image's embedded bytes, or opens its file through the caller's callbacks. */
#include "write/images/image_file.h"

#include "base/memory.h"
#include "files/file.h"

/* A path may have come to name other bytes: the process changed its folder, or unpacked the next
 * model over this one. */
static bool has_changed(const plinth_image *image, const pl_file *file) {
    uint64_t stamp = pl_file_stamp(file);
    return stamp != 0 && image->file_stamp != 0 && stamp != image->file_stamp;
}

uint8_t *pl_read_image_file(pl_load *load, pl_lock *files_lock, const plinth_image *image,
                            size_t *size) {
    pl_file file = pl_file_in_memory(image->path, image->embedded, image->embedded_size);
    pl_lock_take(files_lock);
    const char *refusal = image->embedded ? NULL : pl_file_open(load, image->file, &file);
    pl_lock_give(files_lock);
    if (refusal) {
        return NULL;
    }
    *size = (size_t)PL_MIN(file.size, SIZE_MAX);
    uint8_t *bytes = has_changed(image, &file) ? NULL : pl_allocate(load, *size, 1);
    bool is_read = bytes && pl_file_read(load, &file, 0, bytes, *size);
    pl_lock_take(files_lock);
    pl_file_close(load, &file);
    pl_lock_give(files_lock);
    return is_read ? bytes : NULL;
}
