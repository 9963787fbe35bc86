/* Files are read with pread and not mapped: it is faster, and a file that an exporter rewrites
 * meanwhile gives a short read where a mapping would raise SIGBUS. */
#include "base/file.h"

#include "base/diagnostics.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* strerror is neither thread-safe nor the same in every locale. */
static const char *describe_open_failure(int code) {
    switch (code) {
    case ENOENT:
    case ENOTDIR: return "there is no such file";
    case EACCES:
    case EPERM: return "permission to read it is denied";
    case ELOOP: return "its symbolic links form a loop";
    case ENAMETOOLONG: return "its name is too long";
    case EMFILE:
    case ENFILE: return "too many files are open";
    default: return "the system can't open it";
    }
}

static const char *open_system_file(pl_file *file) {
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0) {
        return describe_open_failure(errno);
    }
    struct stat status = {0};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(descriptor);
        return S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file";
    }
    file->descriptor = descriptor;
    file->size = (uint64_t)status.st_size;
    return NULL;
}

static bool read_system_file(const pl_file *file, uint64_t offset, char *buffer, size_t size) {
    while (size > 0) {
        ssize_t got = pread((int)file->descriptor, buffer, size, (off_t)offset);
        if (got < 0 && errno == EINTR) {
            continue;
        }
        if (got <= 0) {
            return false;
        }
        buffer += got;
        offset += (uint64_t)got;
        size -= (size_t)got;
    }
    return true;
}

const char *pl_file_open(pl_load *load, const char *path, pl_file *file) {
    *file = (pl_file){.path = path, .descriptor = -1};
    if (!load->options.open) {
        return open_system_file(file);
    }
    file->handle = load->options.open(load->options.files_user, path, &file->size);
    return file->handle ? NULL : describe_open_failure(ENOENT);
}

pl_file pl_file_in_memory(const char *path, const void *bytes, size_t size) {
    return (pl_file){.path = path, .size = size, .bytes = bytes, .descriptor = -1};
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
                     : read_system_file(file, offset, buffer, size);
    return whole || pl_fail(load, PLINTH_ERROR_FILE, (pl_place){.file = file->path},
                            "reading failed, or the file changed while it was read");
}

void pl_file_close(pl_load *load, pl_file *file) {
    if (file->handle) {
        load->options.close(load->options.files_user, file->handle);
    } else if (file->descriptor >= 0) {
        close((int)file->descriptor);
    }
    file->handle = NULL;
    file->descriptor = -1;
}
