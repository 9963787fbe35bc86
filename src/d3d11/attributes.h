/* What Direct3D calls a vertex attribute, and how to widen one that it has no name for. */
#ifndef PLINTH_D3D11_ATTRIBUTES_H
#define PLINTH_D3D11_ATTRIBUTES_H

#include "upload.h"

#define PL_D3D11_LAST_COMPONENT_TYPE PLINTH_UINT16

/* DXGI_FORMAT_UNKNOWN if Direct3D can't read the attribute where and as it is stored. */
DXGI_FORMAT pl_d3d11_stored_format(const plinth_buffers *buffers,
                                   const plinth_attribute *attribute);

static inline bool pl_d3d11_is_skinned(plinth_semantic semantic) {
    return semantic == PLINTH_POSITION || semantic == PLINTH_NORMAL || semantic == PLINTH_TANGENT;
}

/* An attribute in the widened buffer, where each component has four bytes: an integer for joints,
 * and otherwise a float. */
typedef struct pl_d3d11_widened {
    plinth_attribute attribute; /* as the scene stores it */
    uint32_t width, offset;
    bool is_deformed; /* the CPU may replace it in a pose; see posing.h */
} pl_d3d11_widened;

DXGI_FORMAT pl_d3d11_widened_format(const pl_d3d11_widened *widened);

/* Stores the decoded `values` of `count` vertices in that buffer. */
void pl_d3d11_widen(const pl_d3d11_widened *widened, const float *values, size_t count,
                    char *vertices, size_t stride);

#endif
