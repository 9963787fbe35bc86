/* A USDZ package: a zip archive whose members are stored as they are, each at a multiple of 64
 * bytes, so that a reader can use them in place. The first is the root layer. */
#ifndef PL_WRITE_USD_PACKAGE_H
#define PL_WRITE_USD_PACKAGE_H

#include "write/stream.h"

typedef struct pl_package_name {
    char text[32];
} pl_package_name;

typedef struct pl_package_member {
    pl_package_name name;
    pl_span bytes;
    uint32_t header_offset, checksum;
} pl_package_member;

/* Zero is an empty one. */
typedef struct pl_package {
    PL_ARRAY(pl_package_member) members;
    uint64_t members_size, directory_size;
} pl_package;

/* Fails the write if a package can't be this large. */
bool pl_check_package_size(pl_load *load, uint64_t size);

/* The bytes must last as long as the write. */
bool pl_add_to_package(pl_load *load, pl_package *package, pl_package_name name, pl_span bytes);

uint64_t pl_size_of_package(const pl_package *package);

bool pl_send_package(pl_load *load, const pl_package *package, pl_sink sink);

#endif
