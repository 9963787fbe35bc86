/* Gives an example a real device on which the method named by $REFUSE fails, and prints at exit how
 * many references to the device are left. Every object that it made holds one. */
#include <d3d11.h>
#include <d3d9.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void any_method(void);

static IUnknown *watched;

/* On x64 the caller clears the arguments away, so this can stand for any method. */
static HRESULT refuse(void) {
    return E_OUTOFMEMORY;
}

static void replace(const void *slot, any_method *method) {
    DWORD protection;
    VirtualProtect((void *)slot, sizeof method, PAGE_EXECUTE_READWRITE, &protection);
    memcpy((void *)slot, &method, sizeof method);
}

static void offer(const void *slot, const char *name) {
    const char *chosen = getenv("REFUSE");
    if (chosen && strcmp(chosen, name) == 0) {
        replace(slot, (any_method *)refuse);
    }
}

#define OFFER(object, method) offer(&(object)->lpVtbl->method, #method)

static void report(void) {
    printf("references left: %lu\n", IUnknown_Release(watched));
}

static void watch(void *device) {
    watched = device;
    IUnknown_AddRef(watched);
    atexit(report);
}

static IDirect3D9Vtbl real;

static HRESULT WINAPI create_device(IDirect3D9 *direct3d, UINT adapter, D3DDEVTYPE type,
                                    HWND window, DWORD flags, D3DPRESENT_PARAMETERS *parameters,
                                    IDirect3DDevice9 **device) {
    HRESULT result = real.CreateDevice(direct3d, adapter, type, window, flags, parameters, device);
    if (SUCCEEDED(result)) {
        watch(*device);
        OFFER(*device, CreateVertexBuffer);
        OFFER(*device, CreateIndexBuffer);
        OFFER(*device, CreateTexture);
        OFFER(*device, DrawIndexedPrimitive);
        OFFER(*device, Present);
    }
    return result;
}

IDirect3D9 *WINAPI refusing_Direct3DCreate9(UINT version) {
    IDirect3D9 *direct3d = Direct3DCreate9(version);
    if (direct3d) {
        real = *direct3d->lpVtbl;
        replace(&direct3d->lpVtbl->CreateDevice, (any_method *)create_device);
    }
    return direct3d;
}

HRESULT WINAPI refusing_D3D11CreateDeviceAndSwapChain(
    IDXGIAdapter *adapter, D3D_DRIVER_TYPE type, HMODULE software, UINT flags,
    const D3D_FEATURE_LEVEL *levels, UINT level_count, UINT version,
    const DXGI_SWAP_CHAIN_DESC *description, IDXGISwapChain **chain, ID3D11Device **device,
    D3D_FEATURE_LEVEL *level, ID3D11DeviceContext **context) {
    HRESULT result =
        D3D11CreateDeviceAndSwapChain(adapter, type, software, flags, levels, level_count, version,
                                      description, chain, device, level, context);
    if (SUCCEEDED(result)) {
        watch(*device);
        OFFER(*device, CreateInputLayout);
        OFFER(*device, CreatePixelShader);
        OFFER(*device, CreateDepthStencilView);
        OFFER(*chain, Present);
    }
    return result;
}
