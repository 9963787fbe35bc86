/* Picks each vertex attribute's DXGI format, and converts those that have none. */
#include "attributes.h"

#include <math.h>
#include <string.h>

#define FORMATS(bits, kind)                                                                        \
    {                                                                                              \
        DXGI_FORMAT_R##bits##_##kind, DXGI_FORMAT_R##bits##G##bits##_##kind, DXGI_FORMAT_UNKNOWN,  \
            DXGI_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind                                \
    }

typedef struct component_type {
    uint32_t bits;
    DXGI_FORMAT formats[4]; /* for one to four components */
} component_type;

static const component_type types[PL_D3D11_LAST_COMPONENT_TYPE + 1] = {
    [PLINTH_FLOAT32] = {32,
                        {DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32G32_FLOAT,
                         DXGI_FORMAT_R32G32B32_FLOAT, DXGI_FORMAT_R32G32B32A32_FLOAT}},
    [PLINTH_FLOAT16] = {16, FORMATS(16, FLOAT)},
    [PLINTH_SNORM8] = {8, FORMATS(8, SNORM)},
    [PLINTH_UNORM8] = {8, FORMATS(8, UNORM)},
    [PLINTH_SNORM16] = {16, FORMATS(16, SNORM)},
    [PLINTH_UNORM16] = {16, FORMATS(16, UNORM)},
    [PLINTH_SNORM_10_10_10_2] = {10, {DXGI_FORMAT_UNKNOWN}},
    [PLINTH_UNORM_10_10_10_2] = {10, {[3] = DXGI_FORMAT_R10G10B10A2_UNORM}},
    [PLINTH_UINT8] = {8, FORMATS(8, UINT)},
    [PLINTH_UINT16] = {16, FORMATS(16, UINT)},
};

DXGI_FORMAT pl_d3d11_stored_format(const plinth_buffers *buffers,
                                   const plinth_attribute *attribute) {
    const component_type *type = &types[attribute->type];
    /* Wine reads only whole, aligned 32-bit words. */
    bool is_aligned = type->bits * attribute->component_count >= 32 && attribute->offset % 4 == 0 &&
                      buffers->streams[attribute->stream]->stride % 4 == 0;
    bool has_float_joints =
        attribute->semantic == PLINTH_JOINTS && attribute->type == PLINTH_FLOAT32;
    return is_aligned && !has_float_joints ? type->formats[attribute->component_count - 1]
                                           : DXGI_FORMAT_UNKNOWN;
}

DXGI_FORMAT pl_d3d11_widened_format(const plinth_attribute *attribute) {
    static const DXGI_FORMAT integers[] = {DXGI_FORMAT_R32_UINT, DXGI_FORMAT_R32G32_UINT,
                                           DXGI_FORMAT_R32G32B32_UINT,
                                           DXGI_FORMAT_R32G32B32A32_UINT};
    const DXGI_FORMAT *formats =
        attribute->semantic == PLINTH_JOINTS ? integers : types[PLINTH_FLOAT32].formats;
    return formats[attribute->component_count - 1];
}

/* A scene's halves are finite, so shifting one into a float leaves only its exponent's bias. */
static float widen_half(uint32_t half) {
    uint32_t bits = (half & 0x8000) << 16 | (half & 0x7FFF) << 13;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value * 0x1p112F;
}

static float widen_signed(uint32_t field, uint32_t bits) {
    int32_t sign = 1 << (bits - 1);
    return fmaxf((float)(((int32_t)field ^ sign) - sign) / (float)(sign - 1), -1);
}

static float read_component(plinth_component_type type, const char *stored, uint32_t index) {
    uint32_t bits = types[type].bits, field = 0;
    if (bits == 10) {
        memcpy(&field, stored, sizeof field);
        field = field >> 10 * index & 1023;
        bits = index == 3 ? 2 : 10;
    } else {
        memcpy(&field, stored + index * bits / 8, bits / 8);
    }
    float value;
    switch (type) {
    case PLINTH_FLOAT32: memcpy(&value, &field, sizeof value); return value;
    case PLINTH_FLOAT16: return widen_half(field);
    case PLINTH_SNORM8:
    case PLINTH_SNORM16:
    case PLINTH_SNORM_10_10_10_2: return widen_signed(field, bits);
    case PLINTH_UINT8:
    case PLINTH_UINT16: return (float)field;
    default: return (float)field / (float)((1U << bits) - 1);
    }
}

void pl_d3d11_widen(const plinth_buffers *buffers, const plinth_attribute *attribute, char *result,
                    size_t result_stride) {
    const plinth_stream *stream = buffers->streams[attribute->stream];
    for (size_t vertex = 0; vertex < buffers->vertex_count; vertex++) {
        const char *stored = (const char *)stream->vertices + vertex * stream->stride;
        for (uint32_t i = 0; i < attribute->component_count; i++) {
            union {
                float real;
                uint32_t whole;
            } value = {read_component(attribute->type, stored + attribute->offset, i)};
            if (attribute->semantic == PLINTH_JOINTS) {
                value.whole = (uint32_t)value.real;
            }
            memcpy(result + vertex * result_stride + i * sizeof value, &value, sizeof value);
        }
    }
}
