/* The gzip format, after RFC 1952. */
#ifndef PL_FILES_ARCHIVE_GZIP_H
#define PL_FILES_ARCHIVE_GZIP_H

#include "base/span.h"
#include "files/file.h"

bool pl_is_gzip(pl_span start);

/* Gives what `packed` holds as a file in memory, with the same path, or fails the load. */
bool pl_gunzip(pl_load *load, const pl_file *packed, pl_file *file);

#endif
