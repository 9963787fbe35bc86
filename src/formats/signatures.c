#include "formats/signatures.h"

#include "formats/reader.h"

static bool has_at(pl_span bytes, size_t offset, const char *wanted, size_t size) {
    return bytes.size >= offset + size && memcmp(bytes.start + offset, wanted, size) == 0;
}

/* Keeping only visible ASCII makes UTF-16 and byte order marks no special case. */
static bool is_collada(pl_span start) {
    char text[PL_SAMPLE_SIZE + 1];
    size_t size = 0;
    for (size_t i = 0; i < PL_MIN(start.size, PL_SAMPLE_SIZE); i++) {
        if (start.start[i] > ' ' && start.start[i] <= '~') {
            text[size++] = start.start[i];
        }
    }
    text[size] = '\0';
    return text[0] == '<' && strstr(text, "<COLLADA");
}

/* The main chunk, whose first child is the version or the editor's data. */
static bool is_3ds(pl_span start) {
    return has_at(start, 0, "MM", 2) &&
           (has_at(start, 6, "\2\0\12\0\0\0", 6) || has_at(start, 6, "==", 2));
}

const char *pl_identify_assimp_format(pl_span start) {
    return is_collada(start)               ? "dae"
           : is_3ds(start)                 ? "3ds"
           : has_at(start, 0, "xof 03", 6) ? "x"
                                           : NULL;
}
