/* Has a picture planned and drawn: into the caller's render target, or into memory. */
#include "renderer.h"

#include <math.h>

static bool plan_picture(pl_d3d11_picture *picture, plinth_render_model *model,
                         const plinth_view *view, size_t view_size, pl_gpu_output output) {
    plinth_d3d11_renderer *renderer = picture->renderer;
    picture->model = model ? pl_gpu_back_end_of((pl_gpu_model *)model) : NULL;
    picture->plan =
        pl_gpu_plan_picture(renderer->planner, (pl_gpu_model *)model, view, view_size, output);
    return picture->plan != NULL;
}

/* Returns the caller's state, for leave_own_state. */
static ID3DDeviceContextState *enter_own_state(const plinth_d3d11_renderer *renderer) {
    ID3DDeviceContextState *callers = NULL;
    ID3D11DeviceContext1_SwapDeviceContextState(renderer->context, renderer->own_state, &callers);
    return callers;
}

/* What stayed bound would stay alive, and a swap chain can't be resized while its buffer is. */
static void leave_own_state(const plinth_d3d11_renderer *renderer,
                            ID3DDeviceContextState *callers) {
    ID3D11DeviceContext1_ClearState(renderer->context);
    ID3D11DeviceContext1_SwapDeviceContextState(renderer->context, callers, NULL);
    pl_d3d11_let_go(callers);
}

/* ---- Into a render target ------------------------------------------------------------------ */

static bool takes_linear_colors(DXGI_FORMAT format) {
    switch (format) {
    case DXGI_FORMAT_R8G8B8A8_UNORM_SRGB:
    case DXGI_FORMAT_B8G8R8A8_UNORM_SRGB:
    case DXGI_FORMAT_B8G8R8X8_UNORM_SRGB:
    case DXGI_FORMAT_R11G11B10_FLOAT:
    case DXGI_FORMAT_R16G16B16A16_FLOAT:
    case DXGI_FORMAT_R32G32B32A32_FLOAT: return true;
    default: return false;
    }
}

static bool describe_target(pl_load *load, ID3D11RenderTargetView *target, pl_gpu_output *output) {
    if (!target) {
        return pl_gpu_fail(load, PLINTH_ERROR_ARGUMENT,
                           "no render target is bound; bind one, or call plinth_d3d11_render_to");
    }
    D3D11_RENDER_TARGET_VIEW_DESC view;
    ID3D11RenderTargetView_GetDesc(target, &view);
    UINT level = 0;
    switch (view.ViewDimension) {
    case D3D11_RTV_DIMENSION_TEXTURE2D: level = view.Texture2D.MipSlice; break;
    case D3D11_RTV_DIMENSION_TEXTURE2DARRAY: level = view.Texture2DArray.MipSlice; break;
    case D3D11_RTV_DIMENSION_TEXTURE2DMS:
    case D3D11_RTV_DIMENSION_TEXTURE2DMSARRAY: break;
    default:
        return pl_gpu_fail(load, PLINTH_ERROR_ARGUMENT,
                           "the render target is not a view of a 2D texture");
    }
    ID3D11Resource *resource;
    D3D11_TEXTURE2D_DESC texture;
    ID3D11RenderTargetView_GetResource(target, &resource);
    ID3D11Texture2D_GetDesc((ID3D11Texture2D *)resource, &texture);
    ID3D11Resource_Release(resource);
    *output = (pl_gpu_output){.width = PL_MAX(texture.Width >> level, 1),
                              .height = PL_MAX(texture.Height >> level, 1),
                              .encodes_srgb = takes_linear_colors(view.Format)};
    return true;
}

static void take_viewport(pl_d3d11_picture *picture, pl_gpu_output *output) {
    D3D11_VIEWPORT viewport = {0};
    UINT count = 1;
    ID3D11DeviceContext1_RSGetViewports(picture->renderer->context, &count, &viewport);
    if (count > 0 && viewport.Width > 0 && viewport.Height > 0) {
        picture->left = roundf(viewport.TopLeftX);
        picture->top = roundf(viewport.TopLeftY);
        output->width = (uint32_t)fmaxf(roundf(viewport.Width), 1);
        output->height = (uint32_t)fmaxf(roundf(viewport.Height), 1);
    }
}

bool plinth_d3d11_render_sized(plinth_d3d11_renderer *renderer, ID3D11RenderTargetView *target,
                               plinth_render_model *model, const plinth_view *view,
                               size_t view_size, plinth_error *error) {
    if (!pl_d3d11_check_renderer(renderer, error)) {
        return false;
    }
    ID3D11RenderTargetView *bound = NULL;
    if (!target) {
        ID3D11DeviceContext1_OMGetRenderTargets(renderer->context, 1, &bound, NULL);
    }
    pl_d3d11_picture picture = {renderer, .output = target ? target : bound};
    pl_gpu_output output = {0};
    bool has_target = describe_target(renderer->load, picture.output, &output);
    if (bound) {
        take_viewport(&picture, &output);
    }
    if (has_target && plan_picture(&picture, model, view, view_size, output)) {
        ID3DDeviceContextState *callers = enter_own_state(renderer);
        pl_d3d11_draw_picture(&picture);
        leave_own_state(renderer, callers);
    }
    pl_d3d11_let_go(bound);
    return pl_gpu_end_call(renderer->planner, error);
}

/* ---- Into memory --------------------------------------------------------------------------- */

void pl_d3d11_release_readback(plinth_d3d11_renderer *renderer) {
    pl_d3d11_readback *readback = &renderer->readback;
    pl_d3d11_let_go(readback->view);
    pl_d3d11_let_go(readback->drawn);
    pl_d3d11_let_go(readback->staged);
    pl_release(renderer->load, readback->pixels);
    *readback = (pl_d3d11_readback){0};
}

static bool fit_readback(plinth_d3d11_renderer *renderer, const pl_gpu_plan *plan) {
    const uint32_t *viewport = plan->passes[plan->pass_count - 1].viewport;
    pl_d3d11_readback *readback = &renderer->readback;
    if (readback->width == viewport[2] && readback->height == viewport[3]) {
        return true;
    }
    pl_d3d11_release_readback(renderer);
    D3D11_TEXTURE2D_DESC drawn = {.Width = viewport[2],
                                  .Height = viewport[3],
                                  .MipLevels = 1,
                                  .ArraySize = 1,
                                  .Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                  .SampleDesc.Count = 1};
    D3D11_TEXTURE2D_DESC staged = drawn;
    drawn.BindFlags = D3D11_BIND_RENDER_TARGET;
    staged.Usage = D3D11_USAGE_STAGING;
    staged.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    readback->pixels = pl_allocate(renderer->load, drawn.Height, (size_t)4 * drawn.Width);
    if (!readback->pixels ||
        !PL_D3D11_CREATE(renderer, CreateTexture2D, &readback->drawn, &drawn, NULL) ||
        !PL_D3D11_CREATE(renderer, CreateTexture2D, &readback->staged, &staged, NULL) ||
        !PL_D3D11_CREATE(renderer, CreateRenderTargetView, &readback->view,
                         (ID3D11Resource *)readback->drawn, NULL)) {
        return false;
    }
    readback->width = drawn.Width;
    readback->height = drawn.Height;
    return true;
}

static void read_pixels(const plinth_d3d11_renderer *renderer) {
    const pl_d3d11_readback *readback = &renderer->readback;
    ID3D11Resource *staged = (ID3D11Resource *)readback->staged;
    ID3D11DeviceContext1_CopyResource(renderer->context, staged, (ID3D11Resource *)readback->drawn);
    D3D11_MAPPED_SUBRESOURCE mapped;
    HRESULT result =
        ID3D11DeviceContext1_Map(renderer->context, staged, 0, D3D11_MAP_READ, 0, &mapped);
    if (pl_d3d11_check(renderer->load, "Map", result)) {
        size_t row_size = (size_t)4 * readback->width;
        for (size_t y = 0; y < readback->height; y++) {
            memcpy(readback->pixels + y * row_size, (char *)mapped.pData + y * mapped.RowPitch,
                   row_size);
        }
        ID3D11DeviceContext1_Unmap(renderer->context, staged, 0);
    }
}

const uint8_t *plinth_d3d11_render_pixels_sized(plinth_d3d11_renderer *renderer,
                                                plinth_render_model *model, const plinth_view *view,
                                                size_t view_size, plinth_error *error) {
    if (!pl_d3d11_check_renderer(renderer, error)) {
        return NULL;
    }
    const pl_gpu_output output = {.takes_view_size = true, .has_straight_alpha = true};
    pl_d3d11_picture picture = {.renderer = renderer};
    if (plan_picture(&picture, model, view, view_size, output) &&
        fit_readback(renderer, picture.plan)) {
        picture.output = renderer->readback.view;
        ID3DDeviceContextState *callers = enter_own_state(renderer);
        if (pl_d3d11_draw_picture(&picture)) {
            read_pixels(renderer);
        }
        leave_own_state(renderer, callers);
    }
    return pl_gpu_end_call(renderer->planner, error) ? renderer->readback.pixels : NULL;
}
