/* Varies the caller's rasterizer state for one draw after another. A state object can't be changed,
 * so a model keeps the variants that it made last. */
#ifndef PLINTH_D3D11_RASTERIZER_H
#define PLINTH_D3D11_RASTERIZER_H

#include "upload.h"

typedef struct pl_d3d11_rasterizers {
    struct pl_d3d11_variant {
        D3D11_RASTERIZER_DESC description;
        ID3D11RasterizerState *state;
    } variants[16];
    size_t oldest;
} pl_d3d11_rasterizers;

void pl_d3d11_release_rasterizers(pl_d3d11_rasterizers *kept);

/* One call's use of the rasterizer. */
typedef struct pl_d3d11_raster_state {
    ID3D11DeviceContext *context;
    ID3D11RasterizerState *callers; /* NULL for the default */
    D3D11_RASTERIZER_DESC callers_description, current;
} pl_d3d11_raster_state;

pl_d3d11_raster_state pl_d3d11_begin_raster_state(ID3D11DeviceContext *context);
HRESULT pl_d3d11_set_raster_state(pl_d3d11_raster_state *raster, ID3D11Device *device,
                                  pl_d3d11_rasterizers *kept, bool clockwise, bool double_sided);

/* Puts the caller's state back. */
void pl_d3d11_end_raster_state(const pl_d3d11_raster_state *raster);

#endif
