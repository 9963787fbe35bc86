/* Makes an image's texture and view, and generates its missing mip levels. */
#include "texture.h"

#include "gpu/reduce.h"
#include "image/mipmaps.h"

static const char unknown_format[] = "the device lacks the image's pixel format; load it with "
                                     "options.device_formats, or save it in another format";
static const char odd_blocks[] = "the image is too large to have sides that are no multiples of 4; "
                                 "resize it, or load it with PLINTH_IMAGES_DECOMPRESS";
static const char too_many_layers[] = "the image has more layers than the device takes; split it";

/* Direct3D has neither ETC nor ASTC. */
static const struct {
    DXGI_FORMAT plain, srgb;
} formats[] = {
    [PLINTH_PIXELS_RGBA8] = {DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB},
    [PLINTH_PIXELS_RGBA16F] = {.plain = DXGI_FORMAT_R16G16B16A16_FLOAT},
    [PLINTH_PIXELS_RGBA32F] = {.plain = DXGI_FORMAT_R32G32B32A32_FLOAT},
    [PLINTH_PIXELS_BC1] = {DXGI_FORMAT_BC1_UNORM, DXGI_FORMAT_BC1_UNORM_SRGB},
    [PLINTH_PIXELS_BC2] = {DXGI_FORMAT_BC2_UNORM, DXGI_FORMAT_BC2_UNORM_SRGB},
    [PLINTH_PIXELS_BC3] = {DXGI_FORMAT_BC3_UNORM, DXGI_FORMAT_BC3_UNORM_SRGB},
    [PLINTH_PIXELS_BC4] = {.plain = DXGI_FORMAT_BC4_UNORM},
    [PLINTH_PIXELS_BC4_SIGNED] = {.plain = DXGI_FORMAT_BC4_SNORM},
    [PLINTH_PIXELS_BC5] = {.plain = DXGI_FORMAT_BC5_UNORM},
    [PLINTH_PIXELS_BC5_SIGNED] = {.plain = DXGI_FORMAT_BC5_SNORM},
    [PLINTH_PIXELS_BC6H] = {.plain = DXGI_FORMAT_BC6H_UF16},
    [PLINTH_PIXELS_BC6H_SIGNED] = {.plain = DXGI_FORMAT_BC6H_SF16},
    [PLINTH_PIXELS_BC7] = {DXGI_FORMAT_BC7_UNORM, DXGI_FORMAT_BC7_UNORM_SRGB},
};

/* What goes into one texture. */
typedef struct texture_plan {
    DXGI_FORMAT format;
    uint32_t layer_count, face_count;
    pl_gpu_levels levels;
    uint32_t blank_levels;     /* above the image's */
    uint32_t generated_levels; /* below them */
} texture_plan;

static UINT count_slices(const texture_plan *plan) {
    return plan->layer_count * plan->face_count;
}

static UINT count_levels(const texture_plan *plan) {
    return plan->blank_levels + (UINT)plan->levels.count + plan->generated_levels;
}

static D3D11_SUBRESOURCE_DATA pixels_of(const texture_plan *plan, size_t slice, size_t level) {
    const plinth_image_level *source = plan->levels.list[level];
    return (D3D11_SUBRESOURCE_DATA){(const char *)source->pixels + slice * source->face_size,
                                    (UINT)source->row_size, 0};
}

/* Only a texture whose every level is given can be immutable. */
static bool is_immutable(const texture_plan *plan) {
    return count_levels(plan) == plan->levels.count;
}

static bool make_resource(pl_d3d11_upload *upload, const texture_plan *plan,
                          ID3D11Texture2D **resource) {
    bool generates = plan->generated_levels > 0;
    D3D11_TEXTURE2D_DESC description = {
        .Width = plan->levels.list[0]->width << plan->blank_levels,
        .Height = plan->levels.list[0]->height << plan->blank_levels,
        .MipLevels = count_levels(plan),
        .ArraySize = count_slices(plan),
        .Format = plan->format,
        .SampleDesc.Count = 1,
        .BindFlags = D3D11_BIND_SHADER_RESOURCE | (generates ? D3D11_BIND_RENDER_TARGET : 0U),
        .MiscFlags = (generates ? D3D11_RESOURCE_MISC_GENERATE_MIPS : 0U) |
                     (plan->face_count == 6 ? D3D11_RESOURCE_MISC_TEXTURECUBE : 0U)};
    if (!is_immutable(plan)) {
        return PL_D3D11_MAKE(upload, CreateTexture2D, resource, &description, NULL);
    }
    size_t count = count_slices(plan) * plan->levels.count;
    D3D11_SUBRESOURCE_DATA *data = pl_allocate(&upload->base, count, sizeof *data);
    for (size_t i = 0; data && i < count; i++) {
        data[i] = pixels_of(plan, i / plan->levels.count, i % plan->levels.count);
    }
    description.Usage = D3D11_USAGE_IMMUTABLE;
    bool made = data && PL_D3D11_MAKE(upload, CreateTexture2D, resource, &description, data);
    pl_release(&upload->base, data);
    return made;
}

static D3D11_SHADER_RESOURCE_VIEW_DESC describe_view(const texture_plan *plan) {
    D3D11_SHADER_RESOURCE_VIEW_DESC view = {.Format = plan->format};
    UINT first = plan->blank_levels, count = count_levels(plan) - first;
    if (plan->face_count == 6 && plan->layer_count > 1) {
        view.ViewDimension = D3D11_SRV_DIMENSION_TEXTURECUBEARRAY;
        view.TextureCubeArray = (D3D11_TEXCUBE_ARRAY_SRV){first, count, 0, plan->layer_count};
    } else if (plan->face_count == 6) {
        view.ViewDimension = D3D11_SRV_DIMENSION_TEXTURECUBE;
        view.TextureCube = (D3D11_TEXCUBE_SRV){first, count};
    } else if (plan->layer_count > 1) {
        view.ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2DARRAY;
        view.Texture2DArray = (D3D11_TEX2D_ARRAY_SRV){first, count, 0, plan->layer_count};
    } else {
        view.ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2D;
        view.Texture2D = (D3D11_TEX2D_SRV){first, count};
    }
    return view;
}

static void fill_levels(ID3D11Device *device, const texture_plan *plan,
                        const plinth_d3d11_texture *texture) {
    ID3D11DeviceContext *context;
    ID3D11Device_GetImmediateContext(device, &context);
    for (UINT slice = 0; slice < count_slices(plan); slice++) {
        for (UINT level = 0; level < plan->levels.count; level++) {
            D3D11_SUBRESOURCE_DATA data = pixels_of(plan, slice, level);
            UINT subresource = slice * count_levels(plan) + plan->blank_levels + level;
            ID3D11DeviceContext_UpdateSubresource(context, (ID3D11Resource *)texture->resource,
                                                  subresource, NULL, data.pSysMem, data.SysMemPitch,
                                                  0);
        }
    }
    ID3D11DeviceContext_Release(context);
}

/* Wine makes no levels through a cube's view, so that gets one of its faces as an array. */
static bool generate_levels(pl_d3d11_upload *upload, const texture_plan *plan,
                            const plinth_d3d11_texture *texture) {
    ID3D11ShaderResourceView *view = texture->view;
    texture_plan faces = *plan;
    faces.layer_count = count_slices(plan);
    faces.face_count = 1;
    D3D11_SHADER_RESOURCE_VIEW_DESC description = describe_view(&faces);
    if (plan->face_count == 6 &&
        !PL_D3D11_MAKE(upload, CreateShaderResourceView, &view, (ID3D11Resource *)texture->resource,
                       &description)) {
        return false;
    }
    ID3D11DeviceContext *context;
    ID3D11Device_GetImmediateContext(upload->device, &context);
    ID3D11DeviceContext_GenerateMips(context, view);
    ID3D11DeviceContext_Release(context);
    return true;
}

static bool mark_unsuitable(plinth_d3d11_texture *texture, const char *problem) {
    *texture = (plinth_d3d11_texture){.content = PLINTH_D3D11_UNSUITABLE, .problem = problem};
    return true;
}

static bool supports(ID3D11Device *device, DXGI_FORMAT format, D3D11_FORMAT_SUPPORT use) {
    UINT uses = 0;
    return SUCCEEDED(ID3D11Device_CheckFormatSupport(device, format, &uses)) && (uses & (UINT)use);
}

static bool takes(ID3D11Device *device, size_t format) {
    return format < PL_COUNT_OF(formats) && formats[format].plain &&
           supports(device, formats[format].plain, D3D11_FORMAT_SUPPORT_TEXTURE2D);
}

uint64_t plinth_d3d11_device_formats(ID3D11Device *device) {
    uint64_t taken = 0;
    for (size_t format = 0; device && format < PL_COUNT_OF(formats); format++) {
        taken |= takes(device, format) ? PLINTH_FORMAT_BIT(format) : 0;
    }
    return taken;
}

/* A first level must be whole blocks, but the later ones need not. Padding the image instead would
 * shift its texels, and put a seam where it repeats. */
static uint32_t count_blank_levels(const plinth_image_level *first) {
    uint32_t sides = first->width | first->height;
    return sides % 2 != 0 ? 2 : sides % 4 != 0;
}

static bool send_texture(pl_d3d11_upload *upload, texture_plan *plan, bool is_compressed,
                         plinth_d3d11_texture *texture) {
    const plinth_image_level *first = plan->levels.list[0];
    if (is_compressed) {
        plan->blank_levels = count_blank_levels(first);
    } else if (plan->levels.count == 1 &&
               supports(upload->device, plan->format, D3D11_FORMAT_SUPPORT_MIP_AUTOGEN)) {
        plan->generated_levels = pl_full_level_count(first->width, first->height) - 1;
    }
    uint32_t limit = upload->most_pixels >> plan->blank_levels;
    if (first->width > limit || first->height > limit) {
        return mark_unsuitable(texture, odd_blocks);
    }
    D3D11_SHADER_RESOURCE_VIEW_DESC view = describe_view(plan);
    if (!make_resource(upload, plan, &texture->resource) ||
        !PL_D3D11_MAKE(upload, CreateShaderResourceView, &texture->view,
                       (ID3D11Resource *)texture->resource, &view)) {
        return false;
    }
    if (!is_immutable(plan)) {
        fill_levels(upload->device, plan, texture);
    }
    if (plan->generated_levels > 0 && !generate_levels(upload, plan, texture)) {
        return false;
    }
    texture->width = first->width;
    texture->height = first->height;
    texture->level_count = count_levels(plan) - plan->blank_levels;
    texture->problem = plan->levels.problem;
    texture->content = texture->problem ? PLINTH_D3D11_REDUCED : PLINTH_D3D11_WHOLE;
    return true;
}

bool pl_d3d11_make_texture(pl_d3d11_upload *upload, const plinth_image *image, uint32_t layer_count,
                           uint32_t face_count, plinth_color_space color_space,
                           plinth_d3d11_texture *texture) {
    if (!takes(upload->device, image->format)) {
        return mark_unsuitable(texture, unknown_format);
    }
    if ((uint64_t)layer_count * face_count > upload->most_faces) {
        return mark_unsuitable(texture, too_many_layers);
    }
    bool srgb = color_space == PLINTH_COLOR_SPACE_SRGB && formats[image->format].srgb &&
                !upload->options.no_srgb;
    *texture = (plinth_d3d11_texture){.format = image->format,
                                      .color_space =
                                          srgb ? PLINTH_COLOR_SPACE_SRGB : PLINTH_COLOR_SPACE_DATA,
                                      .image_index = SIZE_MAX};
    texture_plan plan = {.format =
                             srgb ? formats[image->format].srgb : formats[image->format].plain,
                         .layer_count = layer_count,
                         .face_count = face_count};
    if (!pl_gpu_fit_levels(&upload->base, image, count_slices(&plan),
                           upload->options.max_texture_size, color_space, &plan.levels)) {
        return false;
    }
    bool sent = plan.levels.list ? send_texture(upload, &plan, image->block_width > 1, texture)
                                 : mark_unsuitable(texture, plan.levels.problem);
    pl_release(&upload->base, (void *)plan.levels.copy.pixels);
    return sent;
}
