/* Decodes UTF-8 by RFC 3629: overlong forms, surrogates and numbers past U+10FFFF are not valid. */
#include "base/utf8.h"

static bool is_between(uint32_t value, uint32_t low, uint32_t high) {
    return value >= low && value <= high;
}

pl_character pl_first_character(const char *text, size_t size) {
    static const uint32_t lowest_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    const pl_character single_byte = {bytes[0], 1, is_between(bytes[0], 1, 0x7F)};
    uint32_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (!is_between(bytes[0], 0xC2, 0xF4) || length > size) {
        return single_byte;
    }
    uint32_t code_point = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return single_byte;
        }
        code_point = code_point << 6 | (bytes[i] & 0x3FU);
    }
    bool is_surrogate = is_between(code_point, 0xD800, 0xDFFF);
    if (is_surrogate || !is_between(code_point, lowest_of_size[length], 0x10FFFF)) {
        return single_byte;
    }
    return (pl_character){code_point, length, true};
}

bool pl_is_control(uint32_t code_point) {
    return code_point < 0x20 || is_between(code_point, 0x7F, 0x9F) ||
           code_point == 0x061C ||                   /* Arabic letter mark */
           is_between(code_point, 0x200E, 0x200F) || /* direction marks */
           is_between(code_point, 0x2028, 0x202E) || /* line breaks, embeddings, overrides */
           is_between(code_point, 0x2066, 0x2069);   /* direction isolates */
}
