/* Uploads an image that belongs to no model. */
#include "texture.h"

typedef struct owned_texture {
    plinth_d3d11_texture texture;
    pl_d3d11_owner owner;
} owned_texture;

static const plinth_d3d11_texture *upload_image(pl_d3d11_upload *upload,
                                                const plinth_image *image) {
    owned_texture *owned = PL_GPU_NEW(&upload->base, owned_texture, 1);
    if (!owned || !pl_d3d11_make_texture(upload, image, image->layer_count, image->face_count,
                                         image->color_space, &owned->texture)) {
        return NULL;
    }
    if (owned->texture.content == PLINTH_D3D11_UNSUITABLE) {
        pl_gpu_fail(&upload->base, PLINTH_ERROR_LIMIT, "%s", owned->texture.problem);
        return NULL;
    }
    owned->owner = pl_d3d11_owner_of(upload);
    return &owned->texture;
}

const plinth_d3d11_texture *plinth_d3d11_upload_image_sized(ID3D11Device *device,
                                                            const plinth_image *image,
                                                            const plinth_d3d11_options *options,
                                                            size_t options_size,
                                                            plinth_error *error) {
    pl_d3d11_upload upload;
    bool ready = pl_d3d11_begin(&upload, device, options, options_size) &&
                 pl_gpu_check_image(&upload.base, image);
    const plinth_d3d11_texture *texture = ready ? upload_image(&upload, image) : NULL;
    pl_d3d11_end(&upload, error);
    return texture;
}

void plinth_d3d11_free_texture(const plinth_d3d11_texture *texture) {
    if (texture) {
        pl_d3d11_release(&((const owned_texture *)texture)->owner);
    }
}
