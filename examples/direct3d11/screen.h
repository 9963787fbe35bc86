/* The device, and the swap chain that it draws a window's picture in. */
#ifndef EXAMPLES_DIRECT3D11_SCREEN_H
#define EXAMPLES_DIRECT3D11_SCREEN_H

#include "desktop.h"

#include <d3d11.h>

typedef struct screen {
    ID3D11Device *device;
    IDXGISwapChain *chain;
    ID3D11RenderTargetView *target;
} screen;

/* The struct must start as zero. Call screen_release afterwards, even if this fails. */
bool screen_create(screen *screen, HWND window);
void screen_release(screen *screen);

/* Starts a frame: makes `target` follow the window's size. */
bool screen_begin(screen *screen, window *window);

#endif
