/* What Direct3D calls a vertex attribute, and how to widen one that it has no name for. */
#ifndef PLINTH_D3D11_ATTRIBUTES_H
#define PLINTH_D3D11_ATTRIBUTES_H

#include "upload.h"

#define PL_D3D11_LAST_COMPONENT_TYPE PLINTH_UINT16

/* DXGI_FORMAT_UNKNOWN if Direct3D can't read the attribute where and as it is stored. */
DXGI_FORMAT pl_d3d11_stored_format(const plinth_buffers *buffers,
                                   const plinth_attribute *attribute);

/* Widened, each component has four bytes: an integer for joints, and otherwise a float. */
DXGI_FORMAT pl_d3d11_widened_format(const plinth_attribute *attribute);
void pl_d3d11_widen(const plinth_buffers *buffers, const plinth_attribute *attribute, char *result,
                    size_t result_stride);

#endif
