#include "support/platform.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,
    MAX_NAME_ATTEMPTS = 100
};

/* These are global because a signal handler reads them. */
static char temporary_path[PATH_MAX];
static volatile sig_atomic_t has_temporary;

static void clean_up_and_end(int signal_number) {
    if (has_temporary) {
        unlink(temporary_path);
    }
    /* Dying of the signal, not exiting, tells a calling shell or make to stop as well. */
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void platform_start(void) {
    static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < sizeof ending_signals / sizeof *ending_signals; i++) {
        struct sigaction action;
        /* A signal that the caller ignores, as nohup does, stays ignored. */
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = clean_up_and_end;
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

bool platform_is_same_file(const char *first, const char *second) {
    struct stat one;
    struct stat other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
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

static FILE *try_temporary_name(const char *target, int attempt) {
    char name[64];
    snprintf(name, sizeof name, ".plinth-%ld-%d.tmp", (long)getpid(), attempt);
    temporary_path[0] = '\0';
    if (!replace_name(temporary_path, target) || !replace_name(temporary_path, name)) {
        return NULL;
    }
    /* Raised first, so that no signal can fall between the file and the flag. */
    has_temporary = true;
    FILE *stream = fopen(temporary_path, "wbx");
    has_temporary = stream != NULL;
    return stream;
}

FILE *platform_create_temporary(const char *target) {
    FILE *stream = try_temporary_name(target, 0);
    for (int attempt = 1; !stream && errno == EEXIST && attempt < MAX_NAME_ATTEMPTS; attempt++) {
        stream = try_temporary_name(target, attempt);
    }
    struct stat replaced;
    if (stream && stat(target, &replaced) == 0) {
        fchmod(fileno(stream), replaced.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
    return stream;
}

bool platform_keep_temporary(const char *target) {
    if (rename(temporary_path, target) != 0) {
        return false;
    }
    has_temporary = false;
    return true;
}

void platform_remove_temporary(void) {
    if (has_temporary) {
        unlink(temporary_path);
        has_temporary = false;
    }
}
