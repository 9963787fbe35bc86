/* Keeps a plan's textures and arrays on the device from one picture to the next. */
#include "renderer.h"

static const struct {
    DXGI_FORMAT stored, sampled;
    UINT texel_size;
} formats[] = {
    [PL_GPU_RGBA16F] = {DXGI_FORMAT_R16G16B16A16_FLOAT, DXGI_FORMAT_R16G16B16A16_FLOAT, 8},
    [PL_GPU_RGBA32F] = {DXGI_FORMAT_R32G32B32A32_FLOAT, DXGI_FORMAT_R32G32B32A32_FLOAT, 16},
    [PL_GPU_R32F] = {DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32_FLOAT, 4},
    [PL_GPU_DEPTH32F] = {DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_R32_FLOAT, 4},
};

static pl_d3d11_plan_texture *texture_at(const pl_d3d11_picture *picture, uint32_t id) {
    return id == PL_GPU_DELTAS && picture->model ? &picture->model->deltas
                                                 : &picture->renderer->textures[id];
}

static pl_d3d11_plan_array *array_at(const pl_d3d11_picture *picture, uint32_t id) {
    return id == PL_GPU_EDGES && picture->model ? &picture->model->edges
                                                : &picture->renderer->arrays[id];
}

const pl_d3d11_plan_texture *pl_d3d11_texture_of(const pl_d3d11_picture *picture, uint32_t id) {
    static const pl_d3d11_plan_texture none = {.resource = NULL};
    return id < PL_GPU_TEXTURE_COUNT ? texture_at(picture, id) : &none;
}

ID3D11Buffer *pl_d3d11_array_of(const pl_d3d11_picture *picture, uint32_t id) {
    return array_at(picture, id)->buffer;
}

void pl_d3d11_release_texture(pl_d3d11_plan_texture *texture) {
    pl_d3d11_let_go(texture->depth);
    pl_d3d11_let_go(texture->color);
    pl_d3d11_let_go(texture->view);
    pl_d3d11_let_go(texture->resource);
    *texture = (pl_d3d11_plan_texture){.resource = NULL};
}

static bool make_texture(plinth_d3d11_renderer *renderer, const pl_gpu_texture *wanted,
                         pl_d3d11_plan_texture *texture) {
    bool is_sampled = wanted->sample_count == 1, is_depth = wanted->format == PL_GPU_DEPTH32F;
    bool is_color = !wanted->pixels && !is_depth;
    D3D11_TEXTURE2D_DESC description = {
        .Width = wanted->width,
        .Height = wanted->height,
        .MipLevels = wanted->level_count,
        .ArraySize = 1,
        .Format = formats[wanted->format].stored,
        .SampleDesc.Count = wanted->sample_count,
        .BindFlags = (is_sampled ? D3D11_BIND_SHADER_RESOURCE : 0U) |
                     (is_color ? D3D11_BIND_RENDER_TARGET : 0U) |
                     (is_depth ? D3D11_BIND_DEPTH_STENCIL : 0U),
        .MiscFlags = is_color && wanted->level_count > 1 ? D3D11_RESOURCE_MISC_GENERATE_MIPS : 0U};
    if (!PL_D3D11_CREATE(renderer, CreateTexture2D, &texture->resource, &description, NULL)) {
        return false;
    }
    ID3D11Resource *resource = (ID3D11Resource *)texture->resource;
    D3D11_SHADER_RESOURCE_VIEW_DESC view = {.Format = formats[wanted->format].sampled,
                                            .ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2D,
                                            .Texture2D.MipLevels = wanted->level_count};
    D3D11_DEPTH_STENCIL_VIEW_DESC depth = {.Format = DXGI_FORMAT_D32_FLOAT,
                                           .ViewDimension = is_sampled
                                                                ? D3D11_DSV_DIMENSION_TEXTURE2D
                                                                : D3D11_DSV_DIMENSION_TEXTURE2DMS};
    return (!is_sampled ||
            PL_D3D11_CREATE(renderer, CreateShaderResourceView, &texture->view, resource, &view)) &&
           (!is_color ||
            PL_D3D11_CREATE(renderer, CreateRenderTargetView, &texture->color, resource, NULL)) &&
           (!is_depth ||
            PL_D3D11_CREATE(renderer, CreateDepthStencilView, &texture->depth, resource, &depth));
}

static void upload_levels(ID3D11DeviceContext1 *context, const pl_gpu_texture *source,
                          ID3D11Texture2D *resource) {
    const char *pixels = source->pixels;
    for (UINT level = 0; level < source->level_count; level++) {
        UINT row_size = PL_MAX(source->width >> level, 1) * formats[source->format].texel_size;
        ID3D11DeviceContext1_UpdateSubresource(context, (ID3D11Resource *)resource, level, NULL,
                                               pixels, row_size, 0);
        pixels += (size_t)row_size * PL_MAX(source->height >> level, 1);
    }
}

static bool has_same_shape(const pl_gpu_texture *a, const pl_gpu_texture *b) {
    return a->width == b->width && a->height == b->height && a->format == b->format &&
           a->level_count == b->level_count && a->sample_count == b->sample_count;
}

static bool update_texture(plinth_d3d11_renderer *renderer, const pl_gpu_texture *wanted,
                           pl_d3d11_plan_texture *texture) {
    if (!has_same_shape(wanted, &texture->made_from)) {
        pl_d3d11_release_texture(texture);
        if (!make_texture(renderer, wanted, texture)) {
            return false;
        }
    }
    if (wanted->pixels && wanted->version != texture->made_from.version) {
        upload_levels(renderer->context, wanted, texture->resource);
    }
    texture->made_from = *wanted;
    return true;
}

static bool update_array(plinth_d3d11_renderer *renderer, const pl_gpu_array *wanted,
                         D3D11_BIND_FLAG use, pl_d3d11_plan_array *array) {
    if (wanted->size > array->capacity) {
        pl_d3d11_let_go(array->buffer);
        *array = (pl_d3d11_plan_array){.buffer = NULL};
        D3D11_BUFFER_DESC description = {.ByteWidth = wanted->size, .BindFlags = (UINT)use};
        if (!PL_D3D11_CREATE(renderer, CreateBuffer, &array->buffer, &description, NULL)) {
            return false;
        }
        array->capacity = wanted->size;
    }
    if (wanted->version != array->version) {
        const D3D11_BOX start = {.right = wanted->size, .bottom = 1, .back = 1};
        ID3D11DeviceContext1_UpdateSubresource(renderer->context, (ID3D11Resource *)array->buffer,
                                               0, &start, wanted->bytes, 0, 0);
        array->version = wanted->version;
    }
    return true;
}

bool pl_d3d11_update_resources(const pl_d3d11_picture *picture) {
    const pl_gpu_plan *plan = picture->plan;
    bool ready = true;
    for (uint32_t id = 0; ready && id < PL_GPU_TEXTURE_COUNT; id++) {
        ready = plan->textures[id].width == 0 ||
                update_texture(picture->renderer, &plan->textures[id], texture_at(picture, id));
    }
    /* The blocks are copied one at a time, as the calls come to them. */
    for (uint32_t id = 0; ready && id < PL_GPU_ARRAY_COUNT; id++) {
        D3D11_BIND_FLAG use =
            id == PL_GPU_INSTANCES ? D3D11_BIND_VERTEX_BUFFER : D3D11_BIND_INDEX_BUFFER;
        ready = id == PL_GPU_BLOCKS || plan->arrays[id].size == 0 ||
                update_array(picture->renderer, &plan->arrays[id], use, array_at(picture, id));
    }
    return ready;
}
