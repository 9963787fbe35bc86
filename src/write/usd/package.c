/* Writes the zip records of PKWARE's APPNOTE: a header before each member, a central directory that
 * repeats those, and an end record. USDZ forbids Zip64, which larger archives need. */
#include "write/usd/package.h"

#include "base/inflate.h"

enum {
    LOCAL_HEADER_SIZE = 30,
    CENTRAL_HEADER_SIZE = 46,
    END_SIZE = 22,
    ZIP_VERSION = 10,
    FIRST_DATE = 1 << 5 | 1, /* 1 January 1980, so that the bytes don't depend on the day */
    ALIGNMENT = 64,
    EXTRA_HEADER_SIZE = 4,
    PADDING_ID = 0x1986, /* readers skip an extra field that they don't know */
    MOST_MEMBERS = 65534
};

bool pl_check_package_size(pl_load *load, uint64_t size) {
    return size < UINT32_MAX ||
           pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                   "it needs more than the 4 GiB that USDZ holds; split the model or shrink its "
                   "images");
}

/* The size of the extra field that takes a member's bytes to their boundary. */
static size_t padding_of(const pl_package_member *member) {
    size_t end = (size_t)member->header_offset + LOCAL_HEADER_SIZE + strlen(member->name.text);
    return EXTRA_HEADER_SIZE + (0 - (end + EXTRA_HEADER_SIZE)) % ALIGNMENT;
}

uint64_t pl_size_of_package(const pl_package *package) {
    return package->members_size + package->directory_size + END_SIZE;
}

bool pl_add_to_package(pl_load *load, pl_package *package, pl_package_name name, pl_span bytes) {
    if (package->members.count == MOST_MEMBERS) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "it needs more than the %d files that USDZ holds; split the model",
                       MOST_MEMBERS);
    }
    const pl_package_member member = {name, bytes, (uint32_t)package->members_size,
                                      pl_crc32(bytes.start, bytes.size)};
    package->members_size +=
        (uint64_t)bytes.size + LOCAL_HEADER_SIZE + strlen(name.text) + padding_of(&member);
    package->directory_size += CENTRAL_HEADER_SIZE + strlen(name.text);
    return pl_check_package_size(load, pl_size_of_package(package)) &&
           PL_APPEND(load, &package->members, member);
}

static void put_zeros(pl_stream *to, size_t count) {
    static const char zeros[ALIGNMENT] = {0};
    pl_put(to, zeros, count);
}

/* What both of a member's headers have. */
static void put_description(pl_stream *to, const pl_package_member *member, size_t extra_size) {
    pl_put_u16(to, ZIP_VERSION);
    put_zeros(to, 2 + 2 + 2); /* flags, method of compression and time of day */
    pl_put_u16(to, FIRST_DATE);
    pl_put_u32(to, member->checksum);
    pl_put_u32(to, member->bytes.size); /* packed */
    pl_put_u32(to, member->bytes.size);
    pl_put_u16(to, strlen(member->name.text));
    pl_put_u16(to, extra_size);
}

static void put_member(pl_stream *to, const pl_package_member *member) {
    size_t padding = padding_of(member);
    pl_put(to, "PK\3\4", 4);
    put_description(to, member, padding);
    pl_put(to, member->name.text, strlen(member->name.text));
    pl_put_u16(to, PADDING_ID);
    pl_put_u16(to, padding - EXTRA_HEADER_SIZE);
    put_zeros(to, padding - EXTRA_HEADER_SIZE);
    pl_put(to, member->bytes.start, member->bytes.size);
}

static void put_central_header(pl_stream *to, const pl_package_member *member) {
    pl_put(to, "PK\1\2", 4);
    pl_put_u16(to, ZIP_VERSION);
    put_description(to, member, 0);
    put_zeros(to, 2 + 2 + 2 + 4); /* the comment's size, the disk, and two kinds of attribute */
    pl_put_u32(to, member->header_offset);
    pl_put(to, member->name.text, strlen(member->name.text));
}

static void put_end(pl_stream *to, const pl_package *package) {
    pl_put(to, "PK\5\6", 4);
    put_zeros(to, 2 + 2);                   /* this disk, and the directory's */
    pl_put_u16(to, package->members.count); /* on this disk */
    pl_put_u16(to, package->members.count);
    pl_put_u32(to, package->directory_size);
    pl_put_u32(to, package->members_size);
    put_zeros(to, 2); /* the comment's size */
}

bool pl_send_package(pl_load *load, const pl_package *package, pl_sink sink) {
    pl_stream to;
    if (!pl_open_stream(&to, load, sink, pl_size_of_package(package))) {
        return false;
    }
    for (size_t i = 0; i < package->members.count; i++) {
        put_member(&to, &package->members.items[i]);
    }
    for (size_t i = 0; i < package->members.count; i++) {
        put_central_header(&to, &package->members.items[i]);
    }
    put_end(&to, package);
    pl_flush(&to);
    return !pl_failed(load);
}
