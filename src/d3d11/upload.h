/* One upload: its device and options, and the Direct3D objects that it has made. */
#ifndef PLINTH_D3D11_UPLOAD_H
#define PLINTH_D3D11_UPLOAD_H

#include "gpu/upload.h"

#define COBJMACROS
#include <d3d11.h>
#include <plinth/d3d11.h>

#define PL_D3D11_LIBRARY "plinth-d3d11"

/* What outlives an upload: all that freeing its result must release. */
typedef struct pl_d3d11_owner {
    pl_gpu_memory memory;
    struct pl_d3d11_object *objects;
} pl_d3d11_owner;

typedef struct pl_d3d11_upload {
    pl_load base;
    ID3D11Device *device;
    plinth_d3d11_options options;     /* with the defaults filled in, and within the limits */
    uint32_t most_pixels, most_faces; /* along a texture's side, and in an array */
    struct pl_d3d11_object *objects;
} pl_d3d11_upload;

/* Call pl_d3d11_end afterwards, whatever this returns. */
bool pl_d3d11_begin(pl_d3d11_upload *upload, ID3D11Device *device,
                    const plinth_d3d11_options *options, size_t options_size);

/* As pl_end_with_error; after a failure it also releases the objects. */
void pl_d3d11_end(pl_d3d11_upload *upload, plinth_error *error);

/* Fails the load if Direct3D's method `call` failed. */
bool pl_d3d11_check(pl_load *load, const char *call, HRESULT result);

/* The same; if it didn't, the upload owns what the call made, which `made` points to. */
bool pl_d3d11_keep(pl_d3d11_upload *upload, const char *call, HRESULT result, void *made);

/* Calls a method of the device that makes an object, and keeps that. */
#define PL_D3D11_MAKE(upload, method, made, ...)                                                   \
    pl_d3d11_keep(upload, #method, ID3D11Device_##method((upload)->device, __VA_ARGS__, made), made)

/* An immutable buffer, or with no `bytes` a dynamic one. */
bool pl_d3d11_make_buffer(pl_d3d11_upload *upload, D3D11_BIND_FLAG use, const void *bytes,
                          uint64_t size, ID3D11Buffer **buffer);

/* Replaces all that a dynamic buffer or texture holds, so as not to wait for earlier draws. */
HRESULT pl_d3d11_rewrite(ID3D11DeviceContext *context, void *resource, const void *rows,
                         size_t row_size, size_t row_count);

/* Releases a COM object, which may be NULL. */
static inline void pl_d3d11_let_go(void *object) {
    if (object) {
        IUnknown_Release((IUnknown *)object);
    }
}

static inline pl_d3d11_owner pl_d3d11_owner_of(pl_d3d11_upload *upload) {
    return (pl_d3d11_owner){pl_gpu_keep_records(&upload->base), upload->objects};
}

/* The owner may itself lie in its memory. */
void pl_d3d11_release(const pl_d3d11_owner *owner);

#endif
