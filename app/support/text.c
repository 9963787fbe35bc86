#include "support/text.h"

#include <inttypes.h>

static bool is_between(uint32_t value, uint32_t low, uint32_t high) {
    return value >= low && value <= high;
}

/* How many bytes a first byte announces; 0 if no character starts with it. */
static size_t announced_size(unsigned char lead) {
    if (is_between(lead, 0xC2, 0xDF)) {
        return 2;
    }
    if (is_between(lead, 0xE0, 0xEF)) {
        return 3;
    }
    return is_between(lead, 0xF0, 0xF4) ? 4 : 0;
}

character first_character(const char *text) {
    static const uint32_t lowest_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    const character single_byte = {.code_point = bytes[0], .size = 1, .valid = bytes[0] < 0x80};
    size_t size = announced_size(bytes[0]);
    if (size == 0) {
        return single_byte;
    }
    uint32_t code_point = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return single_byte;
        }
        code_point = code_point << 6 | (bytes[i] & 0x3FU);
    }
    bool is_surrogate = is_between(code_point, 0xD800, 0xDFFF);
    if (is_surrogate || !is_between(code_point, lowest_of_size[size], 0x10FFFF)) {
        return single_byte;
    }
    return (character){.code_point = code_point, .size = size, .valid = true};
}

bool is_control(uint32_t code_point) {
    return code_point < 0x20 || is_between(code_point, 0x7F, 0x9F) ||
           code_point == 0x061C ||                   /* Arabic letter mark */
           is_between(code_point, 0x200E, 0x200F) || /* direction marks */
           is_between(code_point, 0x2028, 0x202E) || /* line breaks, embeddings, overrides */
           is_between(code_point, 0x2066, 0x2069);   /* direction isolates */
}

void print_escaped(FILE *stream, const char *text) {
    while (*text) {
        character next = first_character(text);
        if (next.valid && !is_control(next.code_point)) {
            fwrite(text, 1, next.size, stream);
        } else if (next.size == 1) {
            fprintf(stream, "\\x%02" PRIx32, next.code_point);
        } else {
            fprintf(stream, "\\u%04" PRIx32, next.code_point);
        }
        text += next.size;
    }
}
