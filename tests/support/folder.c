#include "support/folder.h"

#include "base/path.h"
#include "base/system/system.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct given_path {
    struct given_path *next;
    char text[];
} given_path;

struct test_folder {
    char root[PL_PATH_CAPACITY];
    given_path *paths;
};

static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) {
        abort();
    }
    return memory;
}

#ifdef _WIN32

#include "base/system/windows_paths.h"

#include <direct.h>

static void make_new_folder(char path[PL_PATH_CAPACITY]) {
    static unsigned count;
    do {
        snprintf(path, PL_PATH_CAPACITY, "%s/plinth-%u-%u", getenv("TEMP"), pl_process_id(),
                 count++);
    } while (pl_system_kind(path) != PL_FILE_MISSING);
    assert_null(pl_system_make_folders(path));
}

static bool remove_folder(const char *path);

static void remove_entry(void *folder, const char *name, bool is_folder) {
    char path[PL_PATH_CAPACITY];
    snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    if (!is_folder) {
        pl_system_remove(path);
    } else if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
        remove_folder(path);
    }
}

static bool remove_folder(const char *path) {
    pl_wide_path wide;
    return pl_system_list(path, remove_entry, (void *)path) && !pl_widen_path(path, &wide) &&
           _wrmdir(wide.text) == 0;
}

static FILE *create_file(const char *path) {
    pl_wide_path wide;
    return pl_widen_path(path, &wide) ? NULL : _wfopen(wide.text, L"wb");
}

static bool make_link(const char *target, const char *path) {
    (void)target, (void)path;
    skip(); /* Windows lets only administrators make one. */
    return false;
}

#else

#include <ftw.h>
#include <unistd.h>

static void make_new_folder(char path[PL_PATH_CAPACITY]) {
    const char *parent = getenv("TMPDIR");
    snprintf(path, PL_PATH_CAPACITY, "%s/plinth-XXXXXX", parent && *parent ? parent : P_tmpdir);
    assert_non_null(mkdtemp(path));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static bool remove_folder(const char *path) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0;
}

static FILE *create_file(const char *path) {
    return fopen(path, "wb");
}

static bool make_link(const char *target, const char *path) {
    return symlink(target, path) == 0;
}

#endif

test_folder *folder_make(void) {
    char path[PL_PATH_CAPACITY];
    make_new_folder(path);
    test_folder *folder = allocate(sizeof *folder);
    assert_true(pl_system_resolve(path, folder->root));
    return folder;
}

void folder_remove(test_folder *folder) {
    bool is_removed = remove_folder(folder->root);
    while (folder->paths) {
        given_path *next = folder->paths->next;
        free(folder->paths);
        folder->paths = next;
    }
    free(folder);
    assert_true(is_removed);
}

int folder_setup(void **state) {
    *state = folder_make();
    return 0;
}

int folder_teardown(void **state) {
    folder_remove(*state);
    return 0;
}

static char *join(test_folder *folder, const char *name) {
    size_t size = strlen(folder->root) + strlen(name) + 2;
    given_path *path = allocate(sizeof *path + size);
    snprintf(path->text, size, "%s%s%s", folder->root, *name ? "/" : "", name);
    path->next = folder->paths;
    folder->paths = path;
    return path->text;
}

const char *folder_path(test_folder *folder, const char *name) {
    return join(folder, name);
}

static const char *make_way_for(test_folder *folder, const char *name) {
    char *path = join(folder, name);
    char *last_slash = strrchr(path, '/');
    *last_slash = '\0';
    assert_null(pl_system_make_folders(path));
    *last_slash = '/';
    return path;
}

const char *folder_write_bytes(test_folder *folder, const char *name, const void *bytes,
                               size_t size) {
    const char *path = make_way_for(folder, name);
    FILE *file = create_file(path);
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *folder_write(test_folder *folder, const char *name, const char *text) {
    return folder_write_bytes(folder, name, text, strlen(text));
}

const char *folder_link(test_folder *folder, const char *name, const char *target) {
    const char *path = make_way_for(folder, name);
    assert_true(make_link(target, path));
    return path;
}
