/* The zip format, after PKWARE's APPNOTE: its central directory, and stored or deflated entries. */
#ifndef PL_FILES_ARCHIVE_ZIP_H
#define PL_FILES_ARCHIVE_ZIP_H

#include "base/span.h"
#include "files/file.h"

/* A zip file is `size` bytes of `file`, from `start` on: one may be stored within another. */
typedef struct pl_zip {
    pl_file file;
    uint64_t start, size;
} pl_zip;

typedef struct pl_zip_entry {
    const pl_zip *zip;
    uint64_t header_offset, packed_size, size;
    uint32_t crc;
    uint16_t method;
    bool is_encrypted;
} pl_zip_entry;

/* Gets each regular file's name as the zip has it. Returns false if the load failed. */
typedef bool pl_zip_visit_fn(void *context, pl_span name, const pl_zip_entry *entry);

bool pl_is_zip(pl_span start);

/* Each of these returns NULL, or else why it could not. Only a limit, or a failure to read or to
 * allocate, also fails the load. */

const char *pl_zip_list(pl_load *load, const pl_zip *zip, pl_zip_visit_fn *visit, void *context);

/* Gives the entry's bytes as a file in memory, once they match their checksum. The first may
 * start a thread, so a job must call the second. */
const char *pl_zip_open(pl_load *load, const pl_zip_entry *entry, const char *path, pl_file *file);
const char *pl_zip_open_in_job(pl_load *load, const pl_zip_entry *entry, const char *path,
                               pl_file *file);

/* The same for an entry that is a zip itself. A stored one is left where it is. */
const char *pl_zip_open_inner(pl_load *load, const pl_zip_entry *entry, const char *path,
                              pl_zip *inner);

#endif
