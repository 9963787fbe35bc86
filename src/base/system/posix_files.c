/* Files are read with pread and not mapped: it is faster, and a file that an exporter rewrites
 * meanwhile gives a short read where a mapping would raise SIGBUS. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_POSIX

#include "base/path.h"
#include "base/table.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(PL_PATH_CAPACITY >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

/* strerror is neither thread-safe nor the same in every locale. */
static const char *describe_open_failure(int code) {
    switch (code) {
    case ENOENT:
    case ENOTDIR: return PL_NO_SUCH_FILE;
    case EACCES:
    case EPERM: return "permission to read it is denied";
    case ELOOP: return "its symbolic links form a loop";
    case ENAMETOOLONG: return PL_NAME_IS_TOO_LONG;
    case EMFILE:
    case ENFILE: return "too many files are open";
    default: return "the system can't open it";
    }
}

const char *pl_system_open(const char *path, intptr_t *descriptor, uint64_t *size) {
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    int opened = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (opened < 0) {
        return describe_open_failure(errno);
    }
    struct stat status = {0};
    if (fstat(opened, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(opened);
        return S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file";
    }
    *descriptor = opened;
    *size = (uint64_t)status.st_size;
    return NULL;
}

bool pl_system_read(intptr_t descriptor, uint64_t offset, void *buffer, size_t size) {
    while (size > 0) {
        ssize_t got = pread((int)descriptor, buffer, PL_MIN(size, PL_LARGEST_READ), (off_t)offset);
        if (got < 0 && errno == EINTR) {
            continue;
        }
        if (got <= 0) {
            return false;
        }
        buffer = (char *)buffer + got;
        offset += (uint64_t)got;
        size -= (size_t)got;
    }
    return true;
}

void pl_system_close(intptr_t descriptor) {
    close((int)descriptor);
}

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

uint64_t pl_system_stamp(intptr_t descriptor) {
    struct stat status;
    if (fstat((int)descriptor, &status) != 0) {
        return 0;
    }
    const uint64_t facts[] = {(uint64_t)status.st_dev, (uint64_t)status.st_ino,
                              (uint64_t)status.st_size, (uint64_t)status.st_mtim.tv_sec,
                              (uint64_t)status.st_mtim.tv_nsec};
    return pl_hash_span(0, (pl_span){(const char *)facts, sizeof facts});
}

bool pl_system_resolve(const char *path, char *resolved) {
    /* realpath makes a call for each component, which is a slow way to learn of a miss. */
    struct stat status;
    return stat(path, &status) == 0 && realpath(path, resolved);
}

pl_file_kind pl_system_kind(const char *path) {
    struct stat status;
    return stat(path, &status) != 0   ? PL_FILE_MISSING
           : S_ISREG(status.st_mode)  ? PL_FILE_REGULAR
           : S_ISDIR(status.st_mode)  ? PL_FILE_FOLDER
           : S_ISFIFO(status.st_mode) ? PL_FILE_PIPE
                                      : PL_FILE_DEVICE;
}

bool pl_system_identify(const char *path, pl_file_identity *identity) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    *identity = (pl_file_identity){(uint64_t)status.st_dev, (uint64_t)status.st_ino};
    return true;
}

int pl_system_compare_paths(const char *first, const char *second) {
    return strcmp(first, second);
}

/* Not every system or file system says so in the listing. */
static bool is_folder(DIR *stream, const struct dirent *entry) {
#ifdef DT_DIR
    if (entry->d_type != DT_UNKNOWN) {
        return entry->d_type == DT_DIR;
    }
#endif
    struct stat status;
    return fstatat(dirfd(stream), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

bool pl_system_list(const char *folder, pl_entry_fn *visit, void *context) {
    DIR *stream = opendir(folder);
    if (!stream) {
        return false;
    }
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): safe while no other thread has this stream */
    for (const struct dirent *entry; (entry = readdir(stream)) != NULL;) {
        visit(context, entry->d_name, is_folder(stream, entry));
    }
    closedir(stream);
    return true;
}

#endif
