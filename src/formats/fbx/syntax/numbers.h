/* Single numbers, as each form of FBX writes them. */
#ifndef PL_FORMATS_FBX_SYNTAX_NUMBERS_H
#define PL_FORMATS_FBX_SYNTAX_NUMBERS_H

#include "formats/fbx/syntax/document.h"

/* The size of the binary number whose type has this letter, or 0 if it is not a number's. */
static inline size_t pl_fbx_number_size(char letter) {
    static const uint8_t sizes[256] = {
        ['B'] = 1, ['C'] = 1, ['Z'] = 1, ['Y'] = 2, ['I'] = 4, ['F'] = 4, ['L'] = 8, ['D'] = 8};
    return sizes[(uint8_t)letter];
}

PL_SPECIALIZED uint64_t pl_fbx_load_bits(const char *bytes, size_t size, bool is_big_endian) {
    uint64_t bits = 0;
    if (PL_UNLIKELY(is_big_endian)) {
        for (size_t i = 0; i < size; i++) {
            bits = bits << 8 | (uint8_t)bytes[i];
        }
    } else {
        memcpy(&bits, bytes, size);
    }
    return bits;
}

static inline pl_fbx_value pl_fbx_integer_value(int64_t integer) {
    return (pl_fbx_value){PL_FBX_INTEGER, {.integer = integer}};
}

static inline pl_fbx_value pl_fbx_real_value(double real) {
    return (pl_fbx_value){PL_FBX_REAL, {.real = real}};
}

PL_SPECIALIZED pl_fbx_value pl_fbx_load_number(char letter, const char *bytes, bool is_big_endian) {
    switch (letter) {
    case 'D': {
        uint64_t bits = pl_fbx_load_bits(bytes, 8, is_big_endian);
        double real;
        memcpy(&real, &bits, sizeof real);
        return pl_fbx_real_value(real);
    }
    case 'F': {
        uint32_t bits = (uint32_t)pl_fbx_load_bits(bytes, 4, is_big_endian);
        float real;
        memcpy(&real, &bits, sizeof real);
        return pl_fbx_real_value(real);
    }
    case 'L': return pl_fbx_integer_value((int64_t)pl_fbx_load_bits(bytes, 8, is_big_endian));
    case 'I': return pl_fbx_integer_value((int32_t)pl_fbx_load_bits(bytes, 4, is_big_endian));
    case 'Y': return pl_fbx_integer_value((int16_t)pl_fbx_load_bits(bytes, 2, is_big_endian));
    case 'Z': return pl_fbx_integer_value((int8_t)*bytes);
    default: return pl_fbx_integer_value((uint8_t)*bytes);
    }
}

/* False if `word` is not a number, in any C runtime's spelling. */
bool pl_fbx_parse_number(pl_span word, pl_fbx_value *value);

/* What parts the numbers of a list in text. */
static inline bool pl_fbx_is_separator(char c) {
    return ((unsigned char)c <= ' ') | (c == ',');
}

/* The end of the line that a comment is on. */
static inline const char *pl_fbx_skip_comment(const char *at, const char *end) {
    while (at < end && *at != '\n' && *at != '\r') {
        at++;
    }
    return at;
}

#endif
