/* The list of unfinished output files, which is global because a signal handler reads it. */
#include "support/temporaries.h"

#include "base/threads.h"
#include "files/output.h"
#include "support/platform.h"

#include <stdlib.h>

/* Room for the name that pl_output_create_temporary puts in place of the target's. */
#define NAME_SIZE 64

struct temporary_file {
    temporary_file *previous, *next;
    char *target;
    char path[];
};

static temporary_file *temporaries;
static pl_lock temporaries_lock;

/* A signal handler may take this lock too, since its holder gets no signals. The holder must not
 * allocate: the thread that waits may have been interrupted in malloc. */
static void hold_temporaries(void) {
    platform_defer_signals(true);
    pl_lock_take(&temporaries_lock);
}

static void release_temporaries(void) {
    pl_lock_give(&temporaries_lock);
    platform_defer_signals(false);
}

void remove_all_temporaries(void) {
    pl_lock_take(&temporaries_lock);
    for (const temporary_file *file = temporaries; file; file = file->next) {
        pl_system_remove(file->path);
    }
}

const char *create_temporary(const char *path, temporary_file **file, intptr_t *descriptor) {
    char name[PL_PATH_CAPACITY];
    const char *failure = pl_system_follow_links(path, name);
    if (failure) {
        return failure;
    }
    /* A batch keeps thousands of these, so each is only as large as its paths. */
    size_t size = strlen(name) + 1;
    temporary_file *created = calloc(1, sizeof *created + 2 * size + NAME_SIZE);
    if (!created) {
        return "out of memory";
    }
    created->target = memcpy(created->path + size + NAME_SIZE, name, size);
    hold_temporaries();
    failure = pl_output_create_temporary(created->target, name, descriptor);
    if (!failure) {
        memcpy(created->path, name, strlen(name) + 1);
        created->next = temporaries;
        if (temporaries) {
            temporaries->previous = created;
        }
        *file = temporaries = created;
    }
    release_temporaries();
    if (failure) {
        free(created);
    }
    return failure;
}

static void forget_temporary(temporary_file *file) {
    hold_temporaries();
    *(file->previous ? &file->previous->next : &temporaries) = file->next;
    if (file->next) {
        file->next->previous = file->previous;
    }
    release_temporaries();
    free(file);
}

const char *keep_temporary(temporary_file *file) {
    const char *failure = pl_system_rename(file->path, file->target);
    if (!failure) {
        forget_temporary(file);
    }
    return failure;
}

void remove_temporary(temporary_file *file) {
    pl_system_remove(file->path);
    forget_temporary(file);
}
