/* Asks plinth for data as Direct3D 9 wants it, and copies that to the device. */
#include "desktop.h"
#include "model.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

plinth_options model_options(void) {
    static const plinth_attribute layout[] = {
        {PLINTH_POSITION, PLINTH_FLOAT32, 3, offsetof(vertex, position), 0, 0},
        {PLINTH_NORMAL, PLINTH_FLOAT32, 3, offsetof(vertex, normal), 0, 0},
        {PLINTH_COLOR, PLINTH_UNORM8, 4, offsetof(vertex, color), 0, 0},
        {PLINTH_UV, PLINTH_FLOAT32, 2, offsetof(vertex, uv), 0, 0},
    };
    return (plinth_options){
        .layout = layout,
        .layout_count = ARRAYSIZE(layout),
        .indices = PLINTH_INDICES_16,
        .merge = true, /* a draw for each material; several if it has over 65,535 vertices */
        .left_handed = true,
        .clockwise = true,
        .images = PLINTH_IMAGES_DECOMPRESS,
        .mipmaps = true,
    };
}

/* plinth's bytes are red, green, blue and alpha; a D3DCOLOR's start with blue. */
static D3DCOLOR to_d3dcolor(const uint8_t rgba[4]) {
    return (D3DCOLOR)rgba[3] << 24 | (D3DCOLOR)rgba[0] << 16 | (D3DCOLOR)rgba[1] << 8 | rgba[2];
}

static bool upload_vertices(model *model, IDirect3DDevice9 *device, const plinth_buffers *buffers) {
    UINT size = (UINT)(buffers->vertex_count * sizeof(vertex));
    vertex *copy;
    if (!succeeded(IDirect3DDevice9_CreateVertexBuffer(device, size, D3DUSAGE_WRITEONLY, VERTEX_FVF,
                                                       D3DPOOL_MANAGED, &model->vertices, NULL),
                   "make the vertex buffer") ||
        !succeeded(IDirect3DVertexBuffer9_Lock(model->vertices, 0, 0, (void **)&copy, 0),
                   "fill the vertex buffer")) {
        return false;
    }
    const vertex *vertices = buffers->vertices;
    for (size_t i = 0; i < buffers->vertex_count; i++) {
        copy[i] = vertices[i];
        copy[i].color = to_d3dcolor((const uint8_t *)&vertices[i].color);
    }
    IDirect3DVertexBuffer9_Unlock(model->vertices);
    return true;
}

static bool upload_indices(model *model, IDirect3DDevice9 *device, const plinth_buffers *buffers) {
    UINT size = (UINT)(buffers->index_count * buffers->index_size);
    void *copy;
    if (!succeeded(IDirect3DDevice9_CreateIndexBuffer(device, size, D3DUSAGE_WRITEONLY,
                                                      D3DFMT_INDEX16, D3DPOOL_MANAGED,
                                                      &model->indices, NULL),
                   "make the index buffer") ||
        !succeeded(IDirect3DIndexBuffer9_Lock(model->indices, 0, 0, &copy, 0),
                   "fill the index buffer")) {
        return false;
    }
    memcpy(copy, buffers->indices, size);
    IDirect3DIndexBuffer9_Unlock(model->indices);
    return true;
}

static bool upload_level(IDirect3DTexture9 *texture, UINT index, const plinth_image_level *level) {
    D3DLOCKED_RECT copy;
    if (!succeeded(IDirect3DTexture9_LockRect(texture, index, &copy, NULL, 0), "fill a texture")) {
        return false;
    }
    const uint8_t *pixel = level->pixels;
    for (size_t y = 0; y < level->height; y++) {
        D3DCOLOR *row = (D3DCOLOR *)((char *)copy.pBits + y * (size_t)copy.Pitch);
        for (size_t x = 0; x < level->width; x++, pixel += 4) {
            row[x] = to_d3dcolor(pixel);
        }
    }
    IDirect3DTexture9_UnlockRect(texture, index);
    return true;
}

static bool upload_image(model *model, IDirect3DDevice9 *device, const plinth_image *image) {
    IDirect3DTexture9 **texture = &model->textures[image->index];
    if (*texture || !image->levels || image->format != PLINTH_PIXELS_RGBA8) {
        return true;
    }
    bool ok = succeeded(IDirect3DDevice9_CreateTexture(device, image->width, image->height,
                                                       (UINT)image->level_count, 0, D3DFMT_A8R8G8B8,
                                                       D3DPOOL_MANAGED, texture, NULL),
                        "make a texture");
    for (UINT i = 0; ok && i < image->level_count; i++) {
        ok = upload_level(*texture, i, image->levels[i]);
    }
    return ok;
}

bool model_upload(model *model, IDirect3DDevice9 *device, const plinth_scene *scene) {
    *model = (struct model){.scene = scene};
    if (scene->draw_count == 0) {
        return complain("the model has nothing to draw");
    }
    /* With a layout in the options, all meshes share one set of buffers. */
    const plinth_buffers *buffers = scene->buffers[0];
    if (buffers->vertex_count > UINT_MAX / sizeof(vertex) || buffers->index_count > UINT_MAX / 2) {
        return complain("the model needs a buffer of over 4 GB");
    }
    model->textures = calloc(scene->image_count + 1, sizeof *model->textures);
    if (!model->textures) {
        return complain("out of memory");
    }
    bool ok = upload_vertices(model, device, buffers) && upload_indices(model, device, buffers);
    for (size_t i = 0; ok && i < scene->material_count; i++) {
        const plinth_texture *map = plinth_find_texture(scene->materials[i], PLINTH_SLOT_DIFFUSE);
        ok = !map || upload_image(model, device, map->image);
    }
    return ok;
}

void model_release(model *model) {
    for (size_t i = 0; model->textures && i < model->scene->image_count; i++) {
        release(model->textures[i]);
    }
    free(model->textures);
    release(model->indices);
    release(model->vertices);
}
