/* Makes and caches rasterizer states that differ in their front face or culling. */
#include "rasterizer.h"

#include <string.h>

void pl_d3d11_release_rasterizers(pl_d3d11_rasterizers *kept) {
    for (size_t i = 0; i < PL_COUNT_OF(kept->variants); i++) {
        pl_d3d11_let_go(kept->variants[i].state);
    }
}

pl_d3d11_raster_state pl_d3d11_begin_raster_state(ID3D11DeviceContext *context) {
    pl_d3d11_raster_state raster = {.context = context,
                                    .callers_description = {.FillMode = D3D11_FILL_SOLID,
                                                            .CullMode = D3D11_CULL_BACK,
                                                            .DepthClipEnable = TRUE}};
    ID3D11DeviceContext_RSGetState(context, &raster.callers);
    if (raster.callers) {
        ID3D11RasterizerState_GetDesc(raster.callers, &raster.callers_description);
    }
    raster.current = raster.callers_description;
    return raster;
}

static bool same(const void *description, const void *other) {
    return memcmp(description, other, sizeof(D3D11_RASTERIZER_DESC)) == 0;
}

static HRESULT find_variant(ID3D11Device *device, pl_d3d11_rasterizers *kept,
                            const D3D11_RASTERIZER_DESC *wanted, ID3D11RasterizerState **state) {
    for (size_t i = 0; i < PL_COUNT_OF(kept->variants); i++) {
        if (same(&kept->variants[i].description, wanted)) {
            *state = kept->variants[i].state;
            return S_OK;
        }
    }
    HRESULT result = ID3D11Device_CreateRasterizerState(device, wanted, state);
    if (SUCCEEDED(result)) {
        pl_d3d11_let_go(kept->variants[kept->oldest].state);
        kept->variants[kept->oldest] = (struct pl_d3d11_variant){*wanted, *state};
        kept->oldest = (kept->oldest + 1) % PL_COUNT_OF(kept->variants);
    }
    return result;
}

HRESULT pl_d3d11_set_raster_state(pl_d3d11_raster_state *raster, ID3D11Device *device,
                                  pl_d3d11_rasterizers *kept, bool clockwise, bool double_sided) {
    D3D11_RASTERIZER_DESC wanted = raster->callers_description;
    wanted.FrontCounterClockwise = !clockwise;
    wanted.CullMode = double_sided ? D3D11_CULL_NONE : wanted.CullMode;
    if (same(&wanted, &raster->current)) {
        return S_OK;
    }
    ID3D11RasterizerState *state = raster->callers;
    HRESULT result = same(&wanted, &raster->callers_description)
                         ? S_OK
                         : find_variant(device, kept, &wanted, &state);
    if (SUCCEEDED(result)) {
        ID3D11DeviceContext_RSSetState(raster->context, state);
        raster->current = wanted;
    }
    return result;
}

void pl_d3d11_end_raster_state(const pl_d3d11_raster_state *raster) {
    if (!same(&raster->current, &raster->callers_description)) {
        ID3D11DeviceContext_RSSetState(raster->context, raster->callers);
    }
    pl_d3d11_let_go(raster->callers);
}
