/* Runs of bytes that are not NUL-terminated, and how they become the scene's strings. */
#ifndef PL_BASE_SPAN_H
#define PL_BASE_SPAN_H

#include "base/load.h"

typedef struct pl_span {
    const char *start;
    size_t size;
} pl_span;

/* For printing a span with "%.*s". A long one is cut, to leave room for the rest of a message. */
#define PL_SPAN_ARGS(span) (int)PL_MIN((span).size, 160), (span).start

/* For initializing a span with a string literal. */
#define PL_LITERAL(string)                                                                         \
    { string, sizeof(string) - 1 }

static inline pl_span pl_span_of(const char *string) {
    return (pl_span){string, strlen(string)};
}

static inline pl_span pl_span_between(const char *start, const char *end) {
    return (pl_span){start, (size_t)(end - start)};
}

/* Most spans are names, and calling memcmp would take longer than comparing those. The last word of
 * each may overlap the one before. */
static inline bool pl_span_equals(pl_span a, pl_span b) {
    size_t size = a.size;
    if (size != b.size || size == 0 || size > 32) {
        return size == b.size && (size == 0 || memcmp(a.start, b.start, size) == 0);
    }
    if (size < 4) {
        return a.start[0] == b.start[0] && a.start[size / 2] == b.start[size / 2] &&
               a.start[size - 1] == b.start[size - 1];
    }
    for (size_t at = 0; at < size - 4; at += 4) {
        if (pl_load_u32(a.start + at) != pl_load_u32(b.start + at)) {
            return false;
        }
    }
    return pl_load_u32(a.start + size - 4) == pl_load_u32(b.start + size - 4);
}

static inline bool pl_span_starts_with(pl_span span, pl_span start) {
    return pl_span_equals((pl_span){span.start, PL_MIN(span.size, start.size)}, start);
}

/* Removes the first `count` bytes, or as many as there are, and returns them. */
static inline pl_span pl_take_bytes(pl_span *bytes, uint64_t count) {
    pl_span taken = {bytes->start, (size_t)PL_MIN(count, bytes->size)};
    *bytes = (pl_span){bytes->start + taken.size, bytes->size - taken.size};
    return taken;
}

/* Removes a string and the NUL that ends it, and returns the string. */
static inline pl_span pl_take_until_nul(pl_span *bytes) {
    const char *end = (const char *)memchr(bytes->start, '\0', bytes->size);
    pl_span string = pl_take_bytes(bytes, end ? (size_t)(end - bytes->start) : bytes->size);
    pl_take_bytes(bytes, 1);
    return string;
}

/* Unlike tolower, the same in every locale. */
static inline char pl_ascii_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* Compares without regard to ASCII letter case. */
bool pl_span_is(pl_span span, const char *word);

/* The same for a list in lower case, with a space between its words, such as "gltf glb". */
bool pl_span_is_among(pl_span span, const char *words);

bool pl_is_utf8(pl_span span);

/* A NUL-terminated copy, byte for byte, that lasts until the end of the load. */
char *pl_scratch_string(pl_load *load, pl_span span);

/* A copy for the scene, with U+FFFD in place of NUL and of each byte that is not UTF-8. */
const char *pl_scene_string(pl_load *load, pl_span span);

/* Writes as much as fits of a copy that is safe to print: valid UTF-8, with control characters
 * spelled as \xNN. */
void pl_printable(char *out, size_t capacity, pl_span span);

#endif
