#include "support/folder.h"

#include "support/testing.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct given_path {
    struct given_path *next;
    char text[];
} given_path;

struct test_folder {
    char *root;
    given_path *paths;
};

static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) {
        abort();
    }
    return memory;
}

test_folder *folder_make(void) {
    const char *parent = getenv("TMPDIR");
    char pattern[1024];
    snprintf(pattern, sizeof pattern, "%s/plinth-XXXXXX", parent && *parent ? parent : P_tmpdir);
    assert_non_null(mkdtemp(pattern));
    test_folder *folder = allocate(sizeof *folder);
    folder->root = realpath(pattern, NULL);
    assert_non_null(folder->root);
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void folder_remove(test_folder *folder) {
    int result = nftw(folder->root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    while (folder->paths) {
        given_path *next = folder->paths->next;
        free(folder->paths);
        folder->paths = next;
    }
    free(folder->root);
    free(folder);
    assert_int_equal(result, 0);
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
    for (char *at = path + strlen(folder->root) + 1; *at; at++) {
        if (*at == '/') {
            *at = '\0';
            assert_true(mkdir(path, 0700) == 0 || errno == EEXIST);
            *at = '/';
        }
    }
    return path;
}

const char *folder_write_bytes(test_folder *folder, const char *name, const void *bytes,
                               size_t size) {
    const char *path = make_way_for(folder, name);
    FILE *file = fopen(path, "wb");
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
    assert_int_equal(symlink(target, path), 0);
    return path;
}
