#include "support/platform.h"

#ifndef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,
    MAX_NAME_ATTEMPTS = 100,
    TEMPORARY_NAME_SIZE = 64
};

struct temporary_file {
    LIST_ENTRY(temporary_file) links;
    char path[];
};

/* These are global because a signal handler reads them. */
static LIST_HEAD(, temporary_file) temporaries;
static atomic_flag temporaries_are_held = ATOMIC_FLAG_INIT;

/* A lock that a signal handler may take too, since its holder gets no signals. The holder must not
 * allocate: the thread that waits may have been interrupted in malloc. */
static sigset_t hold_temporaries(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    while (atomic_flag_test_and_set(&temporaries_are_held)) {
        nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
    }
    return before;
}

static void release_temporaries(const sigset_t *before) {
    atomic_flag_clear(&temporaries_are_held);
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

static void clean_up_and_end(int signal_number) {
    hold_temporaries(); /* for good, so that no thread makes another */
    for (temporary_file *file = LIST_FIRST(&temporaries); file; file = LIST_NEXT(file, links)) {
        unlink(file->path);
    }
    /* Dying of the signal, not exiting, tells a calling shell or make to stop as well. */
    signal(signal_number, SIG_DFL);
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
    raise(signal_number);
    _exit(128 + signal_number); /* a container's first process is immune to its own signals */
}

void platform_start(void) {
    static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < sizeof ending_signals / sizeof *ending_signals; i++) {
        struct sigaction action;
        /* A signal that the caller ignores, as nohup does, stays ignored. */
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = clean_up_and_end;
            sigfillset(&action.sa_mask);
            sigaction(ending_signals[i], &action, NULL);
        }
    }
    /* Passing `ulimit -f` is then a write error like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

double platform_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool platform_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

bool platform_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool platform_is_special(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool platform_is_pipe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

bool platform_identify(const char *path, file_identity *identity) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    *identity = (file_identity){(uint64_t)status.st_dev, (uint64_t)status.st_ino};
    return true;
}

const char *platform_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int platform_compare_paths(const char *first, const char *second) {
    return strcmp(first, second);
}

FILE *platform_open(const char *path, bool for_writing) {
    return fopen(path, for_writing ? "wb" : "rb");
}

bool platform_make_folders(const char *path) {
    char *partial = strdup(path);
    bool made = partial != NULL;
    for (size_t size = 0; made && path[size] != '\0';) {
        size += 1 + strcspn(path + size + 1, "/");
        partial[size] = '\0';
        made = mkdir(partial, 0777) == 0 || platform_is_folder(partial);
        partial[size] = path[size];
    }
    free(partial);
    return made;
}

/* Changes the part of `path` after its last slash, or all of it if `name` is absolute. */
static bool replace_name(char path[PATH_MAX], const char *name) {
    const char *slash = strrchr(path, '/');
    size_t kept = slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0;
    size_t size = strlen(name) + 1;
    if (size > PATH_MAX - kept) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + kept, name, size);
    return true;
}

char *platform_follow_links(const char *path) {
    char current[PATH_MAX] = "";
    if (!replace_name(current, path)) {
        return NULL;
    }
    for (int links = 0; links < MAX_LINKS; links++) {
        char destination[PATH_MAX] = "";
        if (readlink(current, destination, sizeof destination - 1) < 0) {
            return strdup(current);
        }
        if (!replace_name(current, destination)) {
            return NULL;
        }
    }
    errno = ELOOP;
    return NULL;
}

bool platform_identify_folder_of(const char *path, file_identity *identity) {
    char folder[PATH_MAX] = "";
    return replace_name(folder, path) && replace_name(folder, ".") &&
           platform_identify(folder, identity);
}

/* Returns a descriptor, or -1. */
static int try_temporary_name(temporary_file *file, const char *target, size_t size) {
    static atomic_uint serial;
    snprintf(file->path, size, "%.*s.plinth-%ld-%u.tmp", (int)(platform_file_name(target) - target),
             target, (long)getpid(), serial++);
    sigset_t before = hold_temporaries();
    int descriptor = open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
        LIST_INSERT_HEAD(&temporaries, file, links);
    }
    release_temporaries(&before);
    return descriptor;
}

FILE *platform_create_temporary(const char *target, temporary_file **file) {
    size_t size = strlen(target) + TEMPORARY_NAME_SIZE;
    temporary_file *created = malloc(sizeof *created + size);
    if (!created) {
        return NULL;
    }
    int descriptor = try_temporary_name(created, target, size);
    for (int tries = 1; descriptor < 0 && errno == EEXIST && tries < MAX_NAME_ATTEMPTS; tries++) {
        descriptor = try_temporary_name(created, target, size);
    }
    if (descriptor < 0) {
        free(created);
        return NULL;
    }
    struct stat replaced;
    if (stat(target, &replaced) == 0) {
        fchmod(descriptor, replaced.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream) {
        close(descriptor);
        platform_remove_temporary(created);
        return NULL;
    }
    *file = created;
    return stream;
}

static void forget_temporary(temporary_file *file) {
    sigset_t before = hold_temporaries();
    LIST_REMOVE(file, links);
    release_temporaries(&before);
    free(file);
}

bool platform_keep_temporary(temporary_file *file, const char *target) {
    if (rename(file->path, target) != 0) {
        return false;
    }
    forget_temporary(file);
    return true;
}

void platform_remove_temporary(temporary_file *file) {
    unlink(file->path);
    forget_temporary(file);
}

FILE *platform_open_memory_stream(memory_stream *memory) {
    *memory = (memory_stream){0};
    memory->stream = open_memstream(&memory->text, &memory->size);
    return memory->stream;
}

void platform_close_memory_stream(memory_stream *memory) {
    if (memory->stream) {
        fclose(memory->stream);
        memory->stream = NULL;
    }
}

#endif
