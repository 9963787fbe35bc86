/* Writes a zip archive of stored entries, in memory. Zero is an empty one. */
#ifndef TESTS_SUPPORT_ZIP_WRITER_H
#define TESTS_SUPPORT_ZIP_WRITER_H

#include <stddef.h>
#include <stdint.h>

typedef struct test_zip {
    char *bytes; /* free it */
    size_t size;
    char *directory;
    size_t directory_size;
    uint32_t count;
} test_zip;

void zip_add_bytes(test_zip *zip, const char *name, const void *bytes, size_t size);
void zip_add(test_zip *zip, const char *name, const char *text);

/* Appends the directory. */
void zip_finish(test_zip *zip);

#endif
