/* Makes the state objects, samplers and constant buffers that any plan may ask for, and picks among
 * them for a call. */
#include "renderer.h"

static bool make_rasterizers(pl_d3d11_upload *upload, pl_d3d11_states *states) {
    static const D3D11_CULL_MODE cullings[] = {D3D11_CULL_NONE, D3D11_CULL_BACK, D3D11_CULL_FRONT};
    for (int i = 0; i < 3 * 2 * 2; i++) {
        int culling = i / 4, is_clockwise = i / 2 % 2, gives_way = i % 2;
        D3D11_RASTERIZER_DESC description = {.FillMode = D3D11_FILL_SOLID,
                                             .CullMode = cullings[culling],
                                             .FrontCounterClockwise = !is_clockwise,
                                             .DepthBias = gives_way ? -4 : 0,
                                             .SlopeScaledDepthBias = gives_way ? -1.0F : 0.0F,
                                             .DepthClipEnable = TRUE,
                                             .MultisampleEnable = TRUE};
        if (!PL_D3D11_MAKE(upload, CreateRasterizerState,
                           &states->rasterizers[culling][is_clockwise][gives_way], &description)) {
            return false;
        }
    }
    return true;
}

static bool make_depth_test(pl_d3d11_upload *upload, D3D11_DEPTH_WRITE_MASK writes,
                            ID3D11DepthStencilState **state) {
    const D3D11_DEPTH_STENCILOP_DESC unused = {D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_KEEP,
                                               D3D11_STENCIL_OP_KEEP, D3D11_COMPARISON_ALWAYS};
    D3D11_DEPTH_STENCIL_DESC description = {.DepthEnable = TRUE,
                                            .DepthWriteMask = writes,
                                            .DepthFunc = D3D11_COMPARISON_GREATER_EQUAL,
                                            .FrontFace = unused,
                                            .BackFace = unused};
    return PL_D3D11_MAKE(upload, CreateDepthStencilState, state, &description);
}

static bool make_blending(pl_d3d11_upload *upload, ID3D11BlendState **state) {
    D3D11_BLEND_DESC description = {
        .RenderTarget[0] = {.BlendEnable = TRUE,
                            .SrcBlend = D3D11_BLEND_ONE,
                            .DestBlend = D3D11_BLEND_INV_SRC_ALPHA,
                            .BlendOp = D3D11_BLEND_OP_ADD,
                            .SrcBlendAlpha = D3D11_BLEND_ONE,
                            .DestBlendAlpha = D3D11_BLEND_INV_SRC_ALPHA,
                            .BlendOpAlpha = D3D11_BLEND_OP_ADD,
                            .RenderTargetWriteMask = D3D11_COLOR_WRITE_ENABLE_ALL}};
    return PL_D3D11_MAKE(upload, CreateBlendState, state, &description);
}

static bool make_sampler(pl_d3d11_upload *upload, size_t unit, ID3D11SamplerState **sampler) {
    bool compares = unit == PL_GPU_UNIT_SHADOWS;
    D3D11_SAMPLER_DESC description = {
        .Filter =
            compares ? D3D11_FILTER_COMPARISON_MIN_MAG_MIP_LINEAR : D3D11_FILTER_MIN_MAG_MIP_LINEAR,
        .AddressU = unit == PL_GPU_UNIT_ENVIRONMENT ? D3D11_TEXTURE_ADDRESS_WRAP
                                                    : D3D11_TEXTURE_ADDRESS_CLAMP,
        .AddressV = D3D11_TEXTURE_ADDRESS_CLAMP,
        .AddressW = D3D11_TEXTURE_ADDRESS_CLAMP,
        .MaxAnisotropy = 1,
        .ComparisonFunc = compares ? D3D11_COMPARISON_GREATER_EQUAL : D3D11_COMPARISON_NEVER,
        .MaxLOD = D3D11_FLOAT32_MAX};
    return PL_D3D11_MAKE(upload, CreateSamplerState, sampler, &description);
}

bool pl_d3d11_make_states(pl_d3d11_upload *upload, pl_d3d11_states *states) {
    bool made = make_rasterizers(upload, states) && make_blending(upload, &states->blending) &&
                make_depth_test(upload, D3D11_DEPTH_WRITE_MASK_ZERO, &states->depth_tests[0]) &&
                make_depth_test(upload, D3D11_DEPTH_WRITE_MASK_ALL, &states->depth_tests[1]);
    for (size_t i = 0; made && i < PL_COUNT_OF(states->samplers); i++) {
        made = make_sampler(upload, PL_GPU_MAP_UNITS + i, &states->samplers[i]);
    }
    for (size_t i = 0; made && i < PL_GPU_BLOCK_COUNT; i++) {
        made = pl_d3d11_make_buffer(upload, D3D11_BIND_CONSTANT_BUFFER, NULL, pl_gpu_block_sizes[i],
                                    &states->blocks[i]);
    }
    return made;
}

void pl_d3d11_set_state(ID3D11DeviceContext *context, const pl_d3d11_states *states,
                        uint32_t state) {
    size_t culling = state & PL_GPU_CULLS_BACK ? 1 : state & PL_GPU_CULLS_FRONT ? 2 : 0;
    bool is_clockwise = state & PL_GPU_CLOCKWISE, gives_way = state & PL_GPU_GIVES_WAY;
    bool writes_depth = state & PL_GPU_WRITES_DEPTH;
    ID3D11DeviceContext_RSSetState(context, states->rasterizers[culling][is_clockwise][gives_way]);
    ID3D11DeviceContext_OMSetDepthStencilState(context, states->depth_tests[writes_depth], 0);
    ID3D11DeviceContext_OMSetBlendState(context, state & PL_GPU_BLENDS ? states->blending : NULL,
                                        NULL, UINT32_MAX);
    ID3D11DeviceContext_IASetPrimitiveTopology(
        context, state & PL_GPU_LINES    ? D3D11_PRIMITIVE_TOPOLOGY_LINELIST
                 : state & PL_GPU_POINTS ? D3D11_PRIMITIVE_TOPOLOGY_POINTLIST
                                         : D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
}
