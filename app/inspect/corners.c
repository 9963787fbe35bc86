/* Decodes the attributes of a part's vertices. */
#include "inspect/corners.h"

#include "base/math/half.h"

attribute_reader read_attribute(const plinth_part *part, plinth_semantic semantic) {
    const plinth_attribute *attribute = plinth_find_attribute(part->buffers, semantic, 0);
    if (!attribute) {
        return (attribute_reader){0};
    }
    const plinth_stream *stream = part->buffers->streams[attribute->stream];
    size_t start = part->base_vertex * stream->stride + attribute->offset;
    return (attribute_reader){
        .attribute = attribute,
        .first = (const unsigned char *)stream->vertices + start,
        .stride = stream->stride,
        .is_three_floats = attribute->type == PLINTH_FLOAT32 && attribute->component_count >= 3,
    };
}

double component_unit(plinth_component_type type) {
    static const double units[] = {
        [PLINTH_FLOAT32] = 1,
        [PLINTH_FLOAT16] = 1,
        [PLINTH_SNORM8] = INT8_MAX,
        [PLINTH_UNORM8] = UINT8_MAX,
        [PLINTH_SNORM16] = INT16_MAX,
        [PLINTH_UNORM16] = UINT16_MAX,
        [PLINTH_SNORM_10_10_10_2] = 511,
        [PLINTH_UNORM_10_10_10_2] = 1023,
        [PLINTH_UINT8] = 1,
        [PLINTH_UINT16] = 1,
    };
    return units[type];
}

static double stored_component(plinth_component_type type, const unsigned char *bytes, size_t i) {
    union {
        float f32;
        uint32_t u32;
        uint16_t u16;
        int16_t i16;
    } word;
    switch (type) {
    case PLINTH_FLOAT32: memcpy(&word, bytes + 4 * i, 4); return word.f32;
    case PLINTH_FLOAT16: memcpy(&word, bytes + 2 * i, 2); return pl_float_from_half(word.u16);
    case PLINTH_SNORM8: return (int8_t)bytes[i];
    case PLINTH_UINT8:
    case PLINTH_UNORM8: return bytes[i];
    case PLINTH_SNORM16: memcpy(&word, bytes + 2 * i, 2); return word.i16;
    case PLINTH_UINT16:
    case PLINTH_UNORM16: memcpy(&word, bytes + 2 * i, 2); return word.u16;
    case PLINTH_SNORM_10_10_10_2:
    case PLINTH_UNORM_10_10_10_2: break;
    }
    memcpy(&word, bytes, 4);
    int field = (int)(word.u32 >> (10 * i) & 0x3FF);
    return type == PLINTH_SNORM_10_10_10_2 && field >= 0x200 ? field - 0x400 : field;
}

pl_vector unpack_attribute(const plinth_attribute *attribute, const unsigned char *bytes) {
    double values[3] = {0};
    for (size_t i = 0; i < 3 && i < attribute->component_count; i++) {
        values[i] = stored_component(attribute->type, bytes, i) / component_unit(attribute->type);
    }
    return (pl_vector){values[0], values[1], values[2]};
}

double component_at(const attribute_reader *reader, size_t vertex, size_t component) {
    const plinth_attribute *attribute = reader->attribute;
    const unsigned char *bytes = reader->first + vertex * reader->stride;
    return component < attribute->component_count
               ? stored_component(attribute->type, bytes, component) /
                     component_unit(attribute->type)
               : 0;
}

int compare_ranges(const plinth_part *a, const plinth_part *b) {
    const size_t keys[][2] = {{a->buffers->index, b->buffers->index},
                              {a->base_vertex, b->base_vertex},
                              {a->first_index, b->first_index}};
    size_t i = 0;
    while (i + 1 < sizeof keys / sizeof *keys && keys[i][0] == keys[i][1]) {
        i++;
    }
    return (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
}
