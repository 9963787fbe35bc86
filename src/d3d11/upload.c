/* Checks the device and the options, and tracks the objects that an upload makes. */
#include "upload.h"

#include <string.h>

_Static_assert(sizeof(plinth_d3d11_options) == offsetof(plinth_d3d11_options, reserved) + 3,
               "a later field would land in what is padding to older callers");

typedef struct pl_d3d11_object {
    struct pl_d3d11_object *earlier;
    IUnknown *object;
} pl_d3d11_object;

bool pl_d3d11_check(pl_load *load, const char *call, HRESULT result) {
    if (SUCCEEDED(result)) {
        return true;
    }
    plinth_status status = PLINTH_ERROR_DATA;
    const char *advice = "a device made with D3D11_CREATE_DEVICE_DEBUG will log why";
    if (result == E_OUTOFMEMORY) {
        status = PLINTH_ERROR_OUT_OF_MEMORY;
        advice = "the GPU is out of memory; a lower options.max_texture_size may help";
    } else if (result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_RESET) {
        advice = "the device is lost; make another, and upload again";
    } else if (result == E_INVALIDARG && strcmp(call, "CreateInputLayout") == 0) {
        status = PLINTH_ERROR_ARGUMENT;
        advice = "pass a compiled vertex shader that has only inputs which plinth/d3d11.h lists";
    }
    return pl_gpu_fail(load, status, "%s failed with HRESULT 0x%08lX: %s", call,
                       (unsigned long)result, advice);
}

bool pl_d3d11_keep(pl_d3d11_upload *upload, const char *call, HRESULT result, void *made) {
    if (!pl_d3d11_check(&upload->base, call, result)) {
        return false;
    }
    IUnknown *object;
    memcpy(&object, made, sizeof object);
    pl_d3d11_object *entry = PL_GPU_NEW(&upload->base, pl_d3d11_object, 1);
    if (!entry) {
        IUnknown_Release(object);
        return false;
    }
    *entry = (pl_d3d11_object){upload->objects, object};
    upload->objects = entry;
    return true;
}

bool pl_d3d11_make_buffer(pl_d3d11_upload *upload, D3D11_BIND_FLAG use, const void *bytes,
                          uint64_t size, ID3D11Buffer **buffer) {
    if (size > UINT32_MAX) {
        return pl_gpu_fail(&upload->base, PLINTH_ERROR_LIMIT,
                           "a buffer is past Direct3D's limit of 4 GB; split the model");
    }
    D3D11_BUFFER_DESC description = {.ByteWidth = (UINT)size,
                                     .Usage = bytes ? D3D11_USAGE_IMMUTABLE : D3D11_USAGE_DYNAMIC,
                                     .BindFlags = (UINT)use,
                                     .CPUAccessFlags = bytes ? 0 : D3D11_CPU_ACCESS_WRITE};
    D3D11_SUBRESOURCE_DATA data = {.pSysMem = bytes};
    return size == 0 ||
           PL_D3D11_MAKE(upload, CreateBuffer, buffer, &description, bytes ? &data : NULL);
}

HRESULT pl_d3d11_rewrite(ID3D11DeviceContext *context, void *resource, const void *rows,
                         size_t row_size, size_t row_count) {
    D3D11_MAPPED_SUBRESOURCE mapped;
    HRESULT result =
        ID3D11DeviceContext_Map(context, resource, 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped);
    if (SUCCEEDED(result)) {
        for (size_t i = 0; i < row_count; i++) {
            memcpy((char *)mapped.pData + i * mapped.RowPitch, (const char *)rows + i * row_size,
                   row_size);
        }
        ID3D11DeviceContext_Unmap(context, resource, 0);
    }
    return result;
}

static bool take_device(pl_d3d11_upload *upload, ID3D11Device *device) {
    if (!device) {
        return pl_gpu_fail(&upload->base, PLINTH_ERROR_ARGUMENT,
                           "the device is NULL; check that it was created");
    }
    D3D_FEATURE_LEVEL level = ID3D11Device_GetFeatureLevel(device);
    if (level < D3D_FEATURE_LEVEL_10_1) {
        return pl_gpu_fail(&upload->base, PLINTH_ERROR_ARGUMENT,
                           "the device's feature level is below 10.1; ask for that or later");
    }
    bool is_11 = level >= D3D_FEATURE_LEVEL_11_0;
    upload->most_pixels = is_11 ? D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION : 8192;
    upload->most_faces = is_11 ? D3D11_REQ_TEXTURE2D_ARRAY_AXIS_DIMENSION : 512;
    upload->device = device;
    return true;
}

bool pl_d3d11_begin(pl_d3d11_upload *upload, ID3D11Device *device,
                    const plinth_d3d11_options *options, size_t options_size) {
    *upload = (pl_d3d11_upload){0};
    pl_gpu_begin(&upload->base, PL_D3D11_LIBRARY);
    plinth_d3d11_options *own = &upload->options;
    if (!pl_gpu_copy_options(&upload->base, own, offsetof(plinth_d3d11_options, reserved), options,
                             options_size)) {
        return false;
    }
    pl_gpu_allocator allocator = {own->allocate, own->release, own->allocator_user};
    if (!pl_gpu_take_options(&upload->base, allocator, own->anisotropy) ||
        !take_device(upload, device)) {
        return false;
    }
    if (own->max_texture_size == 0 || own->max_texture_size > upload->most_pixels) {
        own->max_texture_size = upload->most_pixels;
    }
    if (own->anisotropy == 0 || own->anisotropy > D3D11_MAX_MAXANISOTROPY) {
        own->anisotropy = D3D11_MAX_MAXANISOTROPY;
    }
    return true;
}

static void release_objects(const pl_d3d11_object *entry) {
    for (; entry; entry = entry->earlier) {
        IUnknown_Release(entry->object);
    }
}

void pl_d3d11_end(pl_d3d11_upload *upload, plinth_error *error) {
    if (upload->base.error.status != PLINTH_OK) {
        release_objects(upload->objects);
    }
    pl_end_with_error(&upload->base, error);
}

void pl_d3d11_release(const pl_d3d11_owner *owner) {
    release_objects(owner->objects);
    pl_gpu_free(owner->memory);
}
