/* Creating, writing and replacing files on POSIX systems. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_POSIX

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40

static const char *describe_write_failure(int code) {
    switch (code) {
    case ENOENT: return "its folder doesn't exist";
    case ENOTDIR: return "a part of its path is not a folder";
    case EEXIST: return PL_NAME_IS_TAKEN;
    case EISDIR: return "it is a folder";
    case EACCES:
    case EPERM: return "permission to write there is denied";
    case EROFS: return "the disk is read-only";
    case ENOSPC: return "the disk is full";
    case EDQUOT: return "the disk quota is used up";
    case EFBIG: return "it is larger than the system allows";
    case EPIPE: return "the pipe's reader has gone";
    case ELOOP: return "its symbolic links form a loop";
    case ENAMETOOLONG: return PL_NAME_IS_TOO_LONG;
    case EMFILE:
    case ENFILE: return "too many files are open";
    default: return "the system can't write it";
    }
}

static const char *write_failure_unless(bool has_succeeded) {
    return has_succeeded ? NULL : describe_write_failure(errno);
}

/* Changes the part of `path` after its last slash, or all of it if `name` is absolute. */
static bool replace_file_name(char *path, const char *name) {
    size_t kept = name[0] == '/' ? 0 : pl_path_folder(pl_span_of(path)).size;
    size_t size = strlen(name) + 1;
    return size <= PL_PATH_CAPACITY - kept && memcpy(path + kept, name, size);
}

const char *pl_system_follow_links(const char *path, char *target) {
    target[0] = '\0';
    bool fits = replace_file_name(target, path);
    for (int links = 0; fits && links < MAX_LINKS; links++) {
        char destination[PL_PATH_CAPACITY] = "";
        if (readlink(target, destination, sizeof destination - 1) < 0) {
            return NULL;
        }
        fits = replace_file_name(target, destination);
    }
    return describe_write_failure(fits ? ELOOP : ENAMETOOLONG);
}

const char *pl_system_create(const char *path, const char *replaced, intptr_t *descriptor) {
    *descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    struct stat status;
    if (*descriptor >= 0 && stat(replaced, &status) == 0) {
        fchmod((int)*descriptor, status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
    return write_failure_unless(*descriptor >= 0);
}

const char *pl_system_open_device(const char *path, intptr_t *descriptor) {
    *descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return write_failure_unless(*descriptor >= 0);
}

const char *pl_system_write(intptr_t descriptor, const void *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write((int)descriptor, bytes, PL_MIN(size, PL_LARGEST_READ));
        if (written < 0 && errno == EINTR) {
            continue;
        }
        if (written <= 0) {
            return describe_write_failure(written < 0 ? errno : ENOSPC);
        }
        bytes = (const char *)bytes + written;
        size -= (size_t)written;
    }
    return NULL;
}

const char *pl_system_close_written(intptr_t descriptor) {
    return write_failure_unless(close((int)descriptor) == 0);
}

const char *pl_system_rename(const char *from, const char *to) {
    return write_failure_unless(rename(from, to) == 0);
}

void pl_system_remove(const char *path) {
    unlink(path);
}

const char *pl_system_make_folders(const char *path) {
    char partial[PL_PATH_CAPACITY] = "";
    if (!replace_file_name(partial, path)) {
        return PL_NAME_IS_TOO_LONG;
    }
    for (size_t size = 0; path[size] != '\0';) {
        size += 1 + strcspn(path + size + 1, "/");
        partial[size] = '\0';
        const char *failure = write_failure_unless(mkdir(partial, 0777) == 0);
        if (failure && pl_system_kind(partial) != PL_FILE_FOLDER) {
            return failure;
        }
        partial[size] = path[size];
    }
    return NULL;
}

uint32_t pl_process_id(void) {
    return (uint32_t)getpid();
}

#endif
