/* The device, and the buffers that it draws a window's picture in. */
#ifndef EXAMPLES_DIRECT3D11_SCREEN_H
#define EXAMPLES_DIRECT3D11_SCREEN_H

#include "desktop.h"

#include <d3d11.h>

typedef struct screen {
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    IDXGISwapChain *chain;
    ID3D11RenderTargetView *color;
    ID3D11DepthStencilView *depth;
} screen;

/* The struct must start as zero. Call screen_release afterwards, even if this fails. */
bool screen_create(screen *screen, HWND window);
void screen_release(screen *screen);

/* Starts a frame: follows the window's size, and clears the picture. */
bool screen_begin(screen *screen, window *window);

#endif
