#include "files/file.h"

#include "base/diagnostics.h"

const char *pl_file_open(pl_load *load, const char *path, pl_file *file) {
    *file = (pl_file){.path = path, .descriptor = PL_NO_DESCRIPTOR};
    if (!load->options.open) {
        return pl_system_open(path, &file->descriptor, &file->size);
    }
    file->handle = load->options.open(load->options.files_user, path, &file->size);
    return file->handle ? NULL : PL_NO_SUCH_FILE;
}

pl_file pl_file_in_memory(const char *path, const void *bytes, size_t size) {
    return (pl_file){.path = path, .size = size, .bytes = bytes, .descriptor = PL_NO_DESCRIPTOR};
}

bool pl_file_read(pl_load *load, const pl_file *file, uint64_t offset, void *buffer, size_t size) {
    if (size == 0) {
        return true;
    }
    if (file->bytes) {
        memcpy(buffer, (const char *)file->bytes + offset, size);
        return true;
    }
    const plinth_options *options = &load->options;
    bool whole = file->handle
                     ? options->read(options->files_user, file->handle, offset, buffer, size)
                     : pl_system_read(file->descriptor, offset, buffer, size);
    return whole || pl_fail(load, PLINTH_ERROR_FILE, (pl_place){.file = file->path},
                            "reading failed, or the file changed while it was read");
}

void pl_file_close(pl_load *load, pl_file *file) {
    if (file->handle) {
        load->options.close(load->options.files_user, file->handle);
    } else if (file->descriptor != PL_NO_DESCRIPTOR) {
        pl_system_close(file->descriptor);
    }
    file->handle = NULL;
    file->descriptor = PL_NO_DESCRIPTOR;
}
