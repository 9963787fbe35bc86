/* A temporary folder for a test's files. A failure in any of this fails the test. */
#ifndef TESTS_SUPPORT_FOLDER_H
#define TESTS_SUPPORT_FOLDER_H

#include <stddef.h>

typedef struct test_folder test_folder;

test_folder *folder_make(void);

/* Removes the folder with all that is in it, and frees every path that it gave out. */
void folder_remove(test_folder *folder);

/* A cmocka setup and teardown that keep a folder in the test's state. */
int folder_setup(void **state);
int folder_teardown(void **state);
#define FOLDER_TEST(test) cmocka_unit_test_setup_teardown(test, folder_setup, folder_teardown)

/* The absolute path of `name`, which need not exist. "" gives the folder's own. */
const char *folder_path(test_folder *folder, const char *name);

/* These make the folders on the way to `name`, and return its absolute path. */
const char *folder_write(test_folder *folder, const char *name, const char *text);
const char *folder_write_bytes(test_folder *folder, const char *name, const void *bytes,
                               size_t size);
const char *folder_link(test_folder *folder, const char *name, const char *target);

#endif
