#include "files/find/likeness.h"

#include "files/find/names.h"

static uint8_t byte_at(pl_span name, size_t at) {
    return at < name.size ? (uint8_t)name.start[at] : 0;
}

pl_span pl_lower_case_key(pl_span name, char buffer[PL_PATH_CAPACITY]) {
    size_t size = PL_MIN(name.size, PL_PATH_CAPACITY);
    for (size_t i = 0; i < size; i++) {
        buffer[i] = pl_ascii_lower(name.start[i]);
    }
    return (pl_span){buffer, size};
}

pl_span pl_stem_key(pl_span name, char buffer[PL_PATH_CAPACITY]) {
    while (pl_image_extension_rank(name) != PL_NONE) {
        name = pl_path_stem(name);
    }
    pl_span key = pl_lower_case_key(name, buffer);
    for (size_t i = 0; i < key.size; i++) {
        buffer[i] = (char)(buffer[i] == ' ' ? '_' : buffer[i]);
    }
    return key;
}

/* macOS stores an accented letter as the plain one and a combining mark, U+0300 to U+036F. */
static bool is_accent_at(pl_span name, size_t at) {
    uint8_t next = byte_at(name, at + 1);
    return next >= 0x80 &&
           (byte_at(name, at) == 0xCC ? next <= 0xBF : byte_at(name, at) == 0xCD && next <= 0xAF);
}

pl_span pl_ascii_key(pl_span name, char buffer[PL_PATH_CAPACITY]) {
    bool is_utf8 = pl_is_utf8(name);
    bool has_others = false;
    size_t size = 0;
    for (size_t at = 0; at < PL_MIN(name.size, PL_PATH_CAPACITY); at++) {
        /* A program that can't encode a character writes '?' itself. */
        bool is_other = byte_at(name, at) >= 0x80 || name.start[at] == '?' ||
                        (is_utf8 && is_accent_at(name, at + 1));
        has_others |= is_other;
        if (!is_other) {
            buffer[size++] = pl_ascii_lower(name.start[at]);
        } else if (size == 0 || buffer[size - 1] != '?') {
            buffer[size++] = '?';
        }
    }
    return (pl_span){buffer, has_others ? size : 0};
}

pl_span pl_mask_second_bytes(pl_span name, char buffer[PL_PATH_CAPACITY]) {
    size_t size = pl_is_utf8(name) ? 0 : PL_MIN(name.size, PL_PATH_CAPACITY);
    bool is_second = false;
    for (size_t at = 0; at < size; at++) {
        uint8_t byte = byte_at(name, at);
        buffer[at] = (char)(is_second && byte >= '@' ? 0xFF : byte);
        is_second = !is_second && byte > 0x80;
    }
    return (pl_span){buffer, size};
}

/* By the lead bytes of UTF-8: Greek and the scripts after it start at 0xCE, and 0xE2 has the
 * symbols that a wrong code page gives. Korean and Japanese letters can be decomposed too. */
static bool is_composed_non_latin(pl_span name) {
    bool is_non_latin = false;
    for (size_t at = 0; at < name.size; at++) {
        uint8_t lead = byte_at(name, at), next = byte_at(name, at + 1),
                last = byte_at(name, at + 2);
        bool is_jamo = lead == 0xE1 && next >= 0x84 && next <= 0x87;
        bool is_voicing = lead == 0xE3 && next == 0x82 && (last == 0x99 || last == 0x9A);
        if (is_accent_at(name, at) || is_jamo || is_voicing || lead == 0xEF) {
            return false;
        }
        is_non_latin |= lead >= 0xCE && lead != 0xE2;
    }
    return is_non_latin && pl_is_utf8(name);
}

bool pl_may_be_respelled(pl_span name, pl_span other) {
    return !is_composed_non_latin(name) || !is_composed_non_latin(other);
}
