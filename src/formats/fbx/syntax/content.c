/* Embedded files, which either form may split over several values. */
#include "base/memory.h"
#include "formats/fbx/syntax/document.h"

#define NOT_A_DIGIT 64

static pl_span part_of(const pl_fbx_value *value) {
    bool has_bytes = value->type == PL_FBX_STRING || value->type == PL_FBX_BYTES;
    return has_bytes ? value->as.text : pl_span_of("");
}

typedef struct base64 {
    uint8_t digits[256];
    uint32_t bits, bit_count; /* that make no whole byte yet */
} base64;

static void begin_base64(base64 *decoder) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    decoder->bits = decoder->bit_count = 0;
    memset(decoder->digits, NOT_A_DIGIT, sizeof decoder->digits);
    for (uint8_t digit = 0; digit < NOT_A_DIGIT; digit++) {
        decoder->digits[(uint8_t)alphabet[digit]] = digit;
    }
}

/* A part may be padded by itself, or go on in the next. Returns the end of the output. */
static char *decode_base64(base64 *decoder, pl_span part, char *restrict out) {
    for (size_t i = 0; i < part.size; i++) {
        uint8_t digit = decoder->digits[(uint8_t)part.start[i]];
        if (digit != NOT_A_DIGIT) {
            decoder->bits = decoder->bits << 6 | digit;
            decoder->bit_count += 6;
        } else if (part.start[i] == '=') {
            decoder->bit_count = 0;
        }
        if (decoder->bit_count >= 8) {
            decoder->bit_count -= 8;
            *out++ = (char)(decoder->bits >> decoder->bit_count);
        }
    }
    return out;
}

bool pl_fbx_read_content(const pl_fbx_document *document, const pl_fbx_record *record,
                         pl_span *bytes) {
    size_t count = record ? record->value_count : 0;
    *bytes = count > 0 ? part_of(record->values) : pl_span_of("");
    if (count == 0 || (count == 1 && document->is_binary)) {
        return true;
    }
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += part_of(&record->values[i]).size;
    }
    char *start = pl_allocate(document->load, document->is_binary ? size : size - size / 4, 1);
    if (!start) {
        return false;
    }
    base64 decoder;
    begin_base64(&decoder);
    char *end = start;
    for (size_t i = 0; i < count; i++) {
        pl_span part = part_of(&record->values[i]);
        end = document->is_binary ? (char *)memcpy(end, part.start, part.size) + part.size
                                  : decode_base64(&decoder, part, end);
    }
    *bytes = pl_span_between(start, end);
    return true;
}
