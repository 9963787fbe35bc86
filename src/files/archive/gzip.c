/* A gzip file is one or more members in a row: a header, a deflate stream, and a trailer with the
 * checksum and size of what that inflates to. */
#include "files/archive/gzip.h"

#include "base/inflate.h"
#include "base/limits.h"

enum {
    HEADER_SIZE = 10,
    TRAILER_SIZE = 8
};

enum {
    HAS_HEADER_CRC = 2,
    HAS_EXTRA = 4,
    HAS_NAME = 8,
    HAS_COMMENT = 16
};

bool pl_is_gzip(pl_span start) {
    return pl_span_starts_with(start, pl_span_of("\x1F\x8B\x08"));
}

static pl_span skip_header(pl_span member) {
    int flags = member.size > 3 ? member.start[3] : 0;
    pl_take_bytes(&member, HEADER_SIZE);
    if (flags & HAS_EXTRA && member.size >= 2) {
        pl_take_bytes(&member, 2 + (size_t)pl_load_u16(member.start));
    }
    if (flags & HAS_NAME) {
        pl_take_until_nul(&member);
    }
    if (flags & HAS_COMMENT) {
        pl_take_until_nul(&member);
    }
    pl_take_bytes(&member, flags & HAS_HEADER_CRC ? 2 : 0);
    return member;
}

/* stb_image doesn't say where a stream ends. Finding the trailer that its content calls for tells
 * that, and checks the content too. An empty member's is all zeros, as its stream's end may be. */
static bool skip_past_trailer(pl_span *stream, const char *content, size_t size) {
    uint64_t trailer = (uint64_t)size << 32 | pl_crc32(content, size);
    for (size_t at = 2; at + TRAILER_SIZE <= stream->size; at++) {
        if (pl_load_u64(stream->start + at) == trailer) {
            pl_take_bytes(stream, at + TRAILER_SIZE);
            while (stream->size > 0 && stream->start[0] == '\0') {
                pl_take_bytes(stream, 1);
            }
            return true;
        }
    }
    return false;
}

static bool move_to_larger(pl_load *load, pl_file *file, size_t used, uint64_t size) {
    pl_file larger;
    if (!pl_file_allocate(load, size, &larger)) {
        return false;
    }
    if (used > 0) {
        memcpy(larger.block, file->block, used);
    }
    larger.path = file->path;
    pl_file_close(load, file);
    *file = larger;
    return true;
}

/* The last four bytes are the size if there is one whole member of under 4 GiB, so they are only
 * a first guess. */
static bool inflate_members(pl_load *load, pl_span left, pl_file *file) {
    pl_place place = {.file = file->path};
    uint64_t most = PL_MIN(pl_inflate_room(load), (uint64_t)left.size * PL_BEST_DEFLATE_RATIO);
    uint64_t guess = left.size >= TRAILER_SIZE ? pl_load_u32(left.start + left.size - 4) : 0;
    size_t used = 0;
    bool going = move_to_larger(load, file, 0, PL_MIN(PL_MAX(guess, left.size), most));
    while (going && pl_is_gzip(left)) {
        pl_span stream = skip_header(left);
        char *content = (char *)file->block + used;
        size_t size = (size_t)file->size - used;
        pl_inflated result = pl_inflate_up_to(load, PL_DEFLATE_RAW, stream, content, &size);
        if (result == PL_INFLATED_NO_ROOM && file->size < most) {
            going = move_to_larger(load, file, used, PL_MIN(file->size * 4, most));
        } else if (result == PL_INFLATED_WHOLE && skip_past_trailer(&stream, content, size)) {
            left = stream;
            used += size;
        } else {
            return (result != PL_INFLATED_NO_ROOM || pl_count_inflated(load, place, most + 1)) &&
                   pl_fail(load, PLINTH_ERROR_DATA, place,
                           "the gzip data is unfinished or damaged; " PL_GET_IT_AGAIN);
        }
    }
    file->size = used;
    return going && pl_count_inflated(load, place, used);
}

bool pl_gunzip(pl_load *load, const pl_file *packed, pl_file *file) {
    pl_file whole;
    *file = pl_file_in_memory(packed->path, NULL, 0);
    if (!pl_file_fetch(load, packed, 0, packed->size, &whole)) {
        return false;
    }
    bool is_inflated = inflate_members(load, (pl_span){whole.bytes, (size_t)whole.size}, file);
    pl_file_close(load, &whole);
    return is_inflated;
}
