#include "formats/signatures.h"

#include "base/compiler.h"

static bool has_at(pl_span bytes, size_t offset, const char *wanted, size_t size) {
    return bytes.size >= offset + size && memcmp(bytes.start + offset, wanted, size) == 0;
}

/* The main chunk, whose first child is the version or the editor's data. */
static bool is_3ds(pl_span start) {
    return has_at(start, 0, "MM", 2) &&
           (has_at(start, 6, "\2\0\12\0\0\0", 6) || has_at(start, 6, "==", 2));
}

const char *pl_identify_assimp_format(pl_span start) {
    return is_3ds(start) ? "3ds" : has_at(start, 0, "xof 03", 6) ? "x" : NULL;
}
