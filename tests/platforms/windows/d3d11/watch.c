/* Stands between the library and both the device and the allocator. */
#include "watch.h"

#include <stdlib.h>
#include <string.h>

static ID3D11DeviceVtbl real_device, watched_device;
static ID3D11DeviceContextVtbl real_context, watched_context;

int calls_left = -1, allocations_left = -1;
HRESULT refusal;
const char *refused_call;
size_t bytes_held;

/* All that the device made, each with a reference of this test's. */
static IUnknown *made[256];
static size_t made_count;

static bool refuses(const char *call) {
    refused_call = calls_left == 0 ? call : refused_call;
    return calls_left-- == 0;
}

static HRESULT note(HRESULT result, IUnknown **object) {
    for (size_t i = 0; i < made_count; i++) {
        if (made[i] == *object) {
            return result;
        }
    }
    if (SUCCEEDED(result)) {
        CHECK(made_count < COUNT_OF(made));
        made[made_count] = *object;
        IUnknown_AddRef(made[made_count]);
        made_count++;
    }
    return result;
}

/* Latest first, since a view may hold its texture. */
int count_leaked_objects(void) {
    int count = 0;
    while (made_count > 0) {
        count += IUnknown_Release(made[made_count - 1]) != 0;
        made_count--;
    }
    return count;
}

#define WATCH(method, parameters, ...)                                                             \
    static HRESULT STDMETHODCALLTYPE watch_##method parameters {                                   \
        return refuses(#method)                                                                    \
                   ? refusal                                                                       \
                   : note(real_device.method(self, __VA_ARGS__, out), (IUnknown **)out);           \
    }

/* clang-format off */
WATCH(CreateBuffer, (ID3D11Device *self, const D3D11_BUFFER_DESC *description,
      const D3D11_SUBRESOURCE_DATA *data, ID3D11Buffer **out), description, data)
WATCH(CreateTexture2D, (ID3D11Device *self, const D3D11_TEXTURE2D_DESC *description,
      const D3D11_SUBRESOURCE_DATA *data, ID3D11Texture2D **out), description, data)
WATCH(CreateShaderResourceView, (ID3D11Device *self, ID3D11Resource *resource,
      const D3D11_SHADER_RESOURCE_VIEW_DESC *description, ID3D11ShaderResourceView **out),
      resource, description)
WATCH(CreateSamplerState, (ID3D11Device *self, const D3D11_SAMPLER_DESC *description,
      ID3D11SamplerState **out), description)
WATCH(CreateRasterizerState, (ID3D11Device *self, const D3D11_RASTERIZER_DESC *description,
      ID3D11RasterizerState **out), description)
WATCH(CreateInputLayout, (ID3D11Device *self, const D3D11_INPUT_ELEMENT_DESC *elements, UINT count,
      const void *code, SIZE_T size, ID3D11InputLayout **out), elements, count, code, size)
WATCH(CreateRenderTargetView, (ID3D11Device *self, ID3D11Resource *resource,
      const D3D11_RENDER_TARGET_VIEW_DESC *description, ID3D11RenderTargetView **out),
      resource, description)
WATCH(CreateDepthStencilView, (ID3D11Device *self, ID3D11Resource *resource,
      const D3D11_DEPTH_STENCIL_VIEW_DESC *description, ID3D11DepthStencilView **out),
      resource, description)
WATCH(CreateBlendState, (ID3D11Device *self, const D3D11_BLEND_DESC *description,
      ID3D11BlendState **out), description)
WATCH(CreateDepthStencilState, (ID3D11Device *self, const D3D11_DEPTH_STENCIL_DESC *description,
      ID3D11DepthStencilState **out), description)
WATCH(CreateVertexShader, (ID3D11Device *self, const void *code, SIZE_T size,
      ID3D11ClassLinkage *linkage, ID3D11VertexShader **out), code, size, linkage)
WATCH(CreatePixelShader, (ID3D11Device *self, const void *code, SIZE_T size,
      ID3D11ClassLinkage *linkage, ID3D11PixelShader **out), code, size, linkage)
/* clang-format on */

static HRESULT STDMETHODCALLTYPE watch_map(ID3D11DeviceContext *self, ID3D11Resource *resource,
                                           UINT index, D3D11_MAP kind, UINT flags,
                                           D3D11_MAPPED_SUBRESOURCE *mapped) {
    return refuses("Map") ? refusal : real_context.Map(self, resource, index, kind, flags, mapped);
}

void *allocate(void *user, size_t size) {
    (void)user;
    if (allocations_left-- == 0) {
        return NULL;
    }
    bytes_held += size;
    return malloc(size);
}

void release(void *user, void *memory, size_t size) {
    (void)user;
    bytes_held -= size;
    free(memory);
}

/* A later interface has more methods, which the runtime may call through the same table. */
static void *copy_table(const void *table, const void *start, size_t size) {
    enum {
        ROOM = 256 * sizeof(void *)
    };
    void *copy = malloc(ROOM);
    CHECK(copy);
    return memcpy(memcpy(copy, table, ROOM), start, size);
}

void watch_direct3d(void) {
    watched_device = real_device = *device->lpVtbl;
    watched_device.CreateBuffer = watch_CreateBuffer;
    watched_device.CreateTexture2D = watch_CreateTexture2D;
    watched_device.CreateShaderResourceView = watch_CreateShaderResourceView;
    watched_device.CreateSamplerState = watch_CreateSamplerState;
    watched_device.CreateRasterizerState = watch_CreateRasterizerState;
    watched_device.CreateInputLayout = watch_CreateInputLayout;
    watched_device.CreateRenderTargetView = watch_CreateRenderTargetView;
    watched_device.CreateDepthStencilView = watch_CreateDepthStencilView;
    watched_device.CreateBlendState = watch_CreateBlendState;
    watched_device.CreateDepthStencilState = watch_CreateDepthStencilState;
    watched_device.CreateVertexShader = watch_CreateVertexShader;
    watched_device.CreatePixelShader = watch_CreatePixelShader;
    device->lpVtbl = copy_table(device->lpVtbl, &watched_device, sizeof watched_device);
    watched_context = real_context = *context->lpVtbl;
    watched_context.Map = watch_map;
    context->lpVtbl = copy_table(context->lpVtbl, &watched_context, sizeof watched_context);
}

ULONG count_device_references(void) {
    ID3D11Device_AddRef(device);
    return ID3D11Device_Release(device);
}
