/* Makes the device and its swap chain. The renderer has its own samples and depth buffer. */
#include "screen.h"

bool screen_create(screen *screen, HWND window) {
    static const D3D_FEATURE_LEVEL levels[] = {D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_10_1};
    DXGI_SWAP_CHAIN_DESC chain = {.BufferDesc.Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                  .SampleDesc.Count = 1,
                                  .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                  .BufferCount = 1,
                                  .OutputWindow = window,
                                  .Windowed = TRUE};
    return succeeded(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, levels,
                                                   ARRAYSIZE(levels), D3D11_SDK_VERSION, &chain,
                                                   &screen->chain, &screen->device, NULL, NULL),
                     "make a Direct3D 11 device");
}

void screen_release(screen *screen) {
    release(screen->target);
    if (screen->chain) { /* Alt+Enter may have made it fill the screen. */
        IDXGISwapChain_SetFullscreenState(screen->chain, FALSE, NULL);
    }
    release(screen->chain);
    release(screen->device);
}

bool screen_begin(screen *screen, window *window) {
    if (screen->target && !window->resized) {
        return true;
    }
    window->resized = false;
    release(screen->target); /* A swap chain can't be resized while a view of it exists. */
    screen->target = NULL;
    void *buffer = NULL;
    bool ok = succeeded(IDXGISwapChain_ResizeBuffers(screen->chain, 0, window->width,
                                                     window->height, DXGI_FORMAT_UNKNOWN, 0),
                        "resize the swap chain") &&
              succeeded(IDXGISwapChain_GetBuffer(screen->chain, 0, &IID_ID3D11Texture2D, &buffer),
                        "get the back buffer") &&
              succeeded(ID3D11Device_CreateRenderTargetView(screen->device, buffer, NULL,
                                                            &screen->target),
                        "make a view of the back buffer");
    release(buffer);
    return ok;
}
