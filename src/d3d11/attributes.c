/* Picks each vertex attribute's DXGI format, and converts those that have none. */
#include "attributes.h"

#include "mesh/channel.h"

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

DXGI_FORMAT pl_d3d11_widened_format(const pl_d3d11_widened *widened) {
    static const DXGI_FORMAT integers[] = {DXGI_FORMAT_R32_UINT, DXGI_FORMAT_R32G32_UINT,
                                           DXGI_FORMAT_R32G32B32_UINT,
                                           DXGI_FORMAT_R32G32B32A32_UINT};
    const DXGI_FORMAT *formats =
        widened->attribute.semantic == PLINTH_JOINTS ? integers : types[PLINTH_FLOAT32].formats;
    return formats[widened->width - 1];
}

/* A shader expects what the GPU would have read: 0 to 1 for a normal in a UNORM type. */
void pl_d3d11_widen(const pl_d3d11_widened *widened, const float *values, size_t count,
                    char *vertices, size_t stride) {
    const plinth_attribute *attribute = &widened->attribute;
    bool is_unorm = attribute->type == PLINTH_UNORM8 || attribute->type == PLINTH_UNORM16 ||
                    attribute->type == PLINTH_UNORM_10_10_10_2;
    uint32_t biased = is_unorm ? pl_signed_components(attribute) : 0;
    char *out = vertices + widened->offset;
    for (size_t vertex = 0; vertex < count; vertex++, out += stride) {
        for (uint32_t i = 0; i < widened->width; i++, values++) {
            union {
                float real;
                uint32_t whole;
            } value = {i < biased ? *values / 2 + 0.5F : *values};
            if (attribute->semantic == PLINTH_JOINTS) {
                value.whole = (uint32_t)value.real;
            }
            memcpy(out + i * sizeof value, &value, sizeof value);
        }
    }
}
