/* Opens and reads through the system, the caller's callbacks or the archive. */
#include "files/file.h"

#include "base/diagnostics.h"
#include "base/jobs.h"
#include "files/archive/archive.h"

const char *pl_file_open(pl_load *load, const char *path, pl_file *file) {
    *file = (pl_file){.path = path, .descriptor = PL_NO_DESCRIPTOR};
    if (pl_is_in_archive(load, path)) {
        const pl_member *member = pl_find_member(load, path);
        return member && member->entry.zip ? pl_zip_open(load, &member->entry, path, file)
                                           : PL_NO_SUCH_FILE;
    }
    if (!load->options.open) {
        return pl_system_open(path, &file->descriptor, &file->size);
    }
    file->handle = load->options.open(load->options.files_user, path, &file->size);
    return file->handle ? NULL : PL_NO_SUCH_FILE;
}

pl_file pl_file_in_memory(const char *path, const void *bytes, size_t size) {
    return (pl_file){.path = path, .size = size, .bytes = bytes, .descriptor = PL_NO_DESCRIPTOR};
}

bool pl_file_allocate(pl_load *load, uint64_t size, pl_file *file) {
    *file = pl_file_in_memory(NULL, NULL, (size_t)PL_MIN(size, SIZE_MAX));
    file->bytes = file->block = pl_allocate(load, (size_t)file->size, 1);
    return file->block != NULL;
}

bool pl_file_fetch(pl_load *load, const pl_file *file, uint64_t offset, uint64_t size,
                   pl_file *part) {
    if (file->bytes) {
        *part = pl_file_in_memory(file->path, (const char *)file->bytes + offset, (size_t)size);
        return true;
    }
    bool is_read = pl_file_allocate(load, size, part) &&
                   pl_file_read(load, file, offset, part->block, (size_t)size);
    part->path = file->path;
    return is_read;
}

#define BYTES_PER_TASK ((uint64_t)4 << 20)

typedef struct fetching {
    pl_load *load;
    const pl_file *file;
    char *block;
} fetching;

static bool fetch_some(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const fetching *job = context;
    uint64_t offset = task * BYTES_PER_TASK;
    return pl_file_read(job->load, job->file, offset, job->block + offset,
                        (size_t)PL_MIN(job->file->size - offset, BYTES_PER_TASK));
}

bool pl_file_fetch_all(pl_load *load, const pl_file *file, pl_file *copy) {
    if (file->bytes) {
        return pl_file_fetch(load, file, 0, file->size, copy);
    }
    size_t tasks = (size_t)((file->size + BYTES_PER_TASK - 1) / BYTES_PER_TASK);
    bool is_read = pl_file_allocate(load, file->size, copy) &&
                   pl_run_tasks(load, pl_worker_count(load, tasks, 1), tasks, fetch_some,
                                &(fetching){load, file, copy->block});
    copy->path = file->path;
    return is_read;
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
    pl_release(load, file->block);
    file->block = file->handle = NULL;
    file->descriptor = PL_NO_DESCRIPTOR;
}
