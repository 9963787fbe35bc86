/* Uploads an image that belongs to no model. */
#include "texture.h"

typedef struct owned_texture {
    plinth_gl_texture texture;
    pl_gl_owner owner;
} owned_texture;

static GLenum target_of(const plinth_image *image) {
    if (image->layer_count > 1) {
        return GL_TEXTURE_2D_ARRAY;
    }
    return image->face_count == 6 ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
}

static const plinth_gl_texture *upload_image(pl_gl_upload *upload, const plinth_image *image) {
    if (!pl_gpu_check_image(&upload->base, image)) {
        return NULL;
    }
    owned_texture *owned = PL_GPU_NEW(&upload->base, owned_texture, 1);
    if (!owned ||
        !pl_gl_make_texture(upload, image, target_of(image), image->color_space, &owned->texture)) {
        return NULL;
    }
    if (owned->texture.content == PLINTH_GL_UNSUITABLE) {
        pl_gpu_fail(&upload->base, PLINTH_ERROR_LIMIT, "%s", owned->texture.problem);
        return NULL;
    }
    owned->owner = (pl_gl_owner){upload->functions, pl_gpu_keep_records(&upload->base)};
    return &owned->texture;
}

const plinth_gl_texture *plinth_gl_upload_image_sized(const plinth_image *image,
                                                      const plinth_gl_options *options,
                                                      size_t options_size, plinth_error *error) {
    pl_gl_upload upload;
    const plinth_gl_texture *texture =
        pl_gl_begin(&upload, options, options_size) ? upload_image(&upload, image) : NULL;
    pl_gl_end(&upload, error);
    return texture;
}

void plinth_gl_free_texture(const plinth_gl_texture *texture) {
    if (texture) {
        const pl_gl_owner *owner = &((const owned_texture *)texture)->owner;
        owner->gl.DeleteTextures(1, &texture->name);
        pl_gpu_free(owner->memory);
    }
}
