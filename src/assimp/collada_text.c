#include "assimp/collada_text.h"

#include "base/memory.h"
#include "base/span.h"

static size_t put_utf8(uint8_t *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    size_t extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    for (size_t i = extra; i > 0; i--, code >>= 6) {
        out[i] = (uint8_t)(0x80 | (code & 0x3F));
    }
    out[0] = (uint8_t)(leads[extra] | code);
    return extra + 1;
}

static uint32_t unit_at(const uint8_t *text, size_t index) {
    size_t high = text[0] == 0xFF; /* where the byte order mark has its 0xFE */
    return (uint32_t)text[2 * index + high] << 8 | text[2 * index + 1 - high];
}

/* Takes over `text`, which starts with a byte order mark. */
static uint8_t *to_utf8(pl_load *load, uint8_t *text, size_t *size) {
    size_t count = *size / 2;
    uint8_t *out = pl_allocate(load, count, 3);
    *size = 0;
    for (size_t i = 1; out && i < count; i++) {
        uint32_t code = unit_at(text, i);
        if (code >> 10 == 0x36 && i + 1 < count && unit_at(text, i + 1) >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit_at(text, ++i) & 0x3FF));
        }
        *size += put_utf8(out + *size, code);
    }
    pl_release(load, text);
    return out;
}

static size_t put(uint8_t *out, size_t at, const char *text, size_t size) {
    if (out) {
        memcpy(out + at, text, size);
    }
    return at + size;
}

static bool opens(pl_span tag, const char *start) {
    size_t size = strlen(start);
    return tag.size > size && memcmp(tag.start, start, size) == 0 && tag.start[size] <= ' ';
}

/* Copies the text, which starts with no space, up to and including its first '>'. */
static size_t put_piece(uint8_t *out, size_t at, pl_span piece, bool is_5_2) {
    const char *end = piece.start + piece.size;
    const char *mark =
        is_5_2 && opens(piece, "<morph") ? memchr(piece.start, '#', piece.size) : NULL;
    if (mark) {
        at = put(out, at, piece.start, (size_t)(mark - piece.start));
        piece = pl_span_between(mark + 1, end);
    } else if (is_5_2 && opens(piece, "<camera")) {
        static const char named[] = "<camera name=''"; /* a second name does no harm */
        at = put(out, at, named, strlen(named));
        piece = pl_span_between(piece.start + strlen("<camera"), end);
    }
    return put(out, at, piece.start, piece.size);
}

/* Returns the size of the copy. `out` may be NULL. */
static size_t rewrite(const uint8_t *text, size_t size, bool is_5_2, uint8_t *out) {
    size_t written = 0;
    for (size_t i = 0; i < size;) {
        if (text[i] <= ' ') {
            i++;
            continue;
        }
        const uint8_t *close = memchr(text + i, '>', size - i);
        size_t length = close ? (size_t)(close - text) + 1 - i : size - i;
        written = put_piece(out, written, (pl_span){(const char *)text + i, length}, is_5_2);
        i += length;
    }
    return written;
}

bool pl_tidy_collada(pl_load *load, const pl_file *file, bool is_5_2, pl_file *tidy) {
    size_t size = (size_t)PL_MIN(file->size, SIZE_MAX);
    uint8_t *text = pl_allocate(load, size, 1);
    if (!text || !pl_file_read(load, file, 0, text, size)) {
        return false;
    }
    if (size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0)) {
        text = to_utf8(load, text, &size);
    }
    uint8_t *out = text ? pl_allocate(load, rewrite(text, size, is_5_2, NULL), 1) : NULL;
    if (out) {
        *tidy = pl_file_in_memory(file->path, out, rewrite(text, size, is_5_2, out));
    }
    pl_release(load, text);
    return out != NULL;
}
