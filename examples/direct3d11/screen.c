#include "screen.h"

enum {
    SAMPLES = 4 /* every device of feature level 10.1 has this many */
};

bool screen_create(screen *screen, HWND window) {
    static const D3D_FEATURE_LEVEL levels[] = {D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_10_1};
    DXGI_SWAP_CHAIN_DESC chain = {.BufferDesc.Format = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                                  .SampleDesc.Count = SAMPLES,
                                  .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                  .BufferCount = 1,
                                  .OutputWindow = window,
                                  .Windowed = TRUE};
    return succeeded(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, levels,
                                                   ARRAYSIZE(levels), D3D11_SDK_VERSION, &chain,
                                                   &screen->chain, &screen->device, NULL,
                                                   &screen->context),
                     "make a Direct3D 11 device");
}

static void release_views(screen *screen) {
    if (screen->context) {
        ID3D11DeviceContext_ClearState(screen->context);
    }
    release(screen->color);
    release(screen->depth);
    screen->color = NULL;
    screen->depth = NULL;
}

void screen_release(screen *screen) {
    release_views(screen);
    if (screen->chain) { /* Alt+Enter may have made it fill the screen. */
        IDXGISwapChain_SetFullscreenState(screen->chain, FALSE, NULL);
    }
    release(screen->chain);
    release(screen->context);
    release(screen->device);
}

static bool resize(screen *screen, UINT width, UINT height) {
    release_views(screen); /* A swap chain can't be resized while a view of it exists. */
    D3D11_TEXTURE2D_DESC depths = {.Width = width,
                                   .Height = height,
                                   .MipLevels = 1,
                                   .ArraySize = 1,
                                   .Format = DXGI_FORMAT_D32_FLOAT,
                                   .SampleDesc.Count = SAMPLES,
                                   .BindFlags = D3D11_BIND_DEPTH_STENCIL};
    ID3D11Device *device = screen->device;
    IDXGISwapChain *chain = screen->chain;
    void *color = NULL;
    ID3D11Texture2D *depth = NULL;
    bool ok =
        succeeded(IDXGISwapChain_ResizeBuffers(chain, 0, width, height, DXGI_FORMAT_UNKNOWN, 0),
                  "resize the swap chain") &&
        succeeded(IDXGISwapChain_GetBuffer(chain, 0, &IID_ID3D11Texture2D, &color),
                  "get the back buffer") &&
        succeeded(ID3D11Device_CreateRenderTargetView(device, color, NULL, &screen->color),
                  "make a view of the back buffer") &&
        succeeded(ID3D11Device_CreateTexture2D(device, &depths, NULL, &depth),
                  "make the depth buffer") &&
        succeeded(ID3D11Device_CreateDepthStencilView(device, (void *)depth, NULL, &screen->depth),
                  "make a view of the depth buffer");
    release(color);
    release(depth);
    return ok;
}

bool screen_begin(screen *screen, window *window) {
    if ((window->resized || !screen->color) && !resize(screen, window->width, window->height)) {
        return false;
    }
    window->resized = false;

    static const float background[4] = {0.021F, 0.030F, 0.051F, 1};
    D3D11_VIEWPORT port = {0, 0, (float)window->width, (float)window->height, 0, 1};
    ID3D11DeviceContext_RSSetViewports(screen->context, 1, &port);
    ID3D11DeviceContext_OMSetRenderTargets(screen->context, 1, &screen->color, screen->depth);
    ID3D11DeviceContext_ClearRenderTargetView(screen->context, screen->color, background);
    ID3D11DeviceContext_ClearDepthStencilView(screen->context, screen->depth, D3D11_CLEAR_DEPTH, 1,
                                              0);
    return true;
}
