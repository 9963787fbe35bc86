/* Decodes a vertex attribute of any component type: the inverse of mesh/layout/encode.c. */
#include "base/math/half.h"
#include "mesh/channel.h"
#include "mesh/layout/encode.h"

typedef struct decoding {
    const char *bytes; /* of the first vertex's attribute */
    size_t stride, count;
    size_t components; /* how many to decode */
    size_t width;      /* of the output */
    float scale[4], bias[4], least[4];
} decoding;

/* A half or float, or else the integer that is stored. */
PL_SPECIALIZED float stored_at(const char *bytes, size_t component, plinth_component_type type) {
    float single;
    uint16_t bits;
    uint32_t packed;
    switch (type) {
    case PLINTH_FLOAT32: memcpy(&single, bytes + 4 * component, sizeof single); return single;
    case PLINTH_SNORM8: return (int8_t)bytes[component];
    case PLINTH_UNORM8: return (uint8_t)bytes[component];
    case PLINTH_SNORM_10_10_10_2:
    case PLINTH_UNORM_10_10_10_2: {
        memcpy(&packed, bytes, sizeof packed);
        int32_t range = component < 3 ? 1024 : 4;
        int32_t value = (int32_t)(packed >> 10 * component) & (range - 1);
        bool is_negative = type == PLINTH_SNORM_10_10_10_2 && value >= range / 2;
        return (float)(is_negative ? value - range : value);
    }
    default:
        memcpy(&bits, bytes + 2 * component, sizeof bits);
        return type == PLINTH_FLOAT16   ? pl_float_from_half(bits)
               : type == PLINTH_SNORM16 ? (float)(int16_t)bits
                                        : (float)bits;
    }
}

PL_SPECIALIZED void decode_as(decoding job, plinth_component_type type, float *restrict out) {
    for (size_t i = 0; i < job.count; i++, job.bytes += job.stride, out += job.width) {
        PL_UNROLLED
        for (size_t c = 0; c < 4; c++) {
            if (c < job.components) {
                float value = stored_at(job.bytes, c, type);
                out[c] = type == PLINTH_FLOAT32 || type == PLINTH_FLOAT16
                             ? value
                             : (PL_MAX(value, job.least[c]) - job.bias[c]) / job.scale[c];
            }
        }
    }
}

static void decode(decoding job, const plinth_attribute *attribute, float *out) {
    pl_encoder encoder =
        pl_make_encoder(attribute->type, pl_signed_components(attribute), PL_CPU_SCALAR);
    for (size_t c = 0; c < 4; c++) {
        job.scale[c] = (float)encoder.scale[c];
        job.bias[c] = (float)encoder.bias[c];
        job.least[c] = (float)encoder.least[c];
    }
    switch (attribute->type) {
    case PLINTH_FLOAT32: decode_as(job, PLINTH_FLOAT32, out); break;
    case PLINTH_UINT8:
    case PLINTH_UNORM8: decode_as(job, PLINTH_UNORM8, out); break;
    case PLINTH_UINT16:
    case PLINTH_UNORM16: decode_as(job, PLINTH_UNORM16, out); break;
    default: decode_as(job, attribute->type, out);
    }
}

bool plinth_read_attribute(const plinth_buffers *buffers, plinth_semantic semantic, uint32_t set,
                           size_t first_vertex, size_t count, size_t width, float *out) {
    if (width < 1 || width > 4 || first_vertex > buffers->vertex_count ||
        count > buffers->vertex_count - first_vertex) {
        return false;
    }
    const plinth_attribute *attribute = plinth_find_attribute(buffers, semantic, set);
    size_t components = attribute ? PL_MIN(attribute->component_count, width) : 0;
    const float *fallback = pl_fallback_of(semantic, set);
    for (size_t c = components; c < width; c++) {
        for (size_t i = 0; i < count; i++) {
            out[i * width + c] = fallback[c];
        }
    }
    if (attribute) {
        const plinth_stream *stream = buffers->streams[attribute->stream];
        const char *first = (const char *)stream->vertices + first_vertex * stream->stride;
        decode((decoding){.bytes = first + attribute->offset,
                          .stride = stream->stride,
                          .count = count,
                          .components = components,
                          .width = width},
               attribute, out);
    }
    return attribute != NULL;
}
