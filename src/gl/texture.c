/* Sends an image's levels to a texture, and sets its filters and swizzle. */
#include "texture.h"

#include "gpu/reduce.h"
#include "image/mipmaps.h"
#include "pixel_formats.h"

#include <limits.h>

static const char unknown_format[] = "the driver lacks the image's pixel format; load it with "
                                     "options.device_formats, or save it in another format";
static const char refused[] = "the driver refused the image's size or layers; load it with "
                              "PLINTH_IMAGES_DECOMPRESS, or save it in another format";

/* What goes into one texture. */
typedef struct texture_plan {
    GLenum target, internal_format;
    pl_gl_pixel_format format;
    size_t face_count; /* over all layers */
    pl_gpu_levels levels;
    plinth_image source; /* with just those faces, and in the texture's colour space */
} texture_plan;

static void send_level(const pl_gl *gl, const texture_plan *plan, GLint index,
                       const plinth_image_level *level) {
    GLsizei width = (GLsizei)level->width, height = (GLsizei)level->height;
    GLenum internal = plan->internal_format, type = plan->format.type;

    if (plan->target == GL_TEXTURE_2D_ARRAY) {
        GLsizei depth = (GLsizei)plan->face_count;
        if (type) {
            gl->TexImage3D(plan->target, index, (GLint)internal, width, height, depth, 0, GL_RGBA,
                           type, level->pixels);
        } else {
            gl->CompressedTexImage3D(plan->target, index, internal, width, height, depth, 0,
                                     (GLsizei)(plan->face_count * level->face_size), level->pixels);
        }
        return;
    }
    GLenum first = plan->target == GL_TEXTURE_2D ? GL_TEXTURE_2D : GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    for (GLenum face = 0; face < plan->face_count; face++) {
        const char *pixels = (const char *)level->pixels + face * level->face_size;
        if (type) {
            gl->TexImage2D(first + face, index, (GLint)internal, width, height, 0, GL_RGBA, type,
                           pixels);
        } else {
            gl->CompressedTexImage2D(first + face, index, internal, width, height, 0,
                                     (GLsizei)level->face_size, pixels);
        }
    }
}

/* A software driver would compile shaders to make these, which takes longer than a picture does. */
static void send_smaller_levels(pl_gl_upload *upload, const texture_plan *plan, uint32_t count) {
    plinth_image_level last = *plan->levels.list[0];
    void *held = NULL;
    pl_texel_format format;
    pl_prepare_texel_format(&format, &plan->source);
    for (uint32_t i = 1; i < count; i++) {
        plinth_image_level next = {.width = PL_MAX(last.width / 2, 1),
                                   .height = PL_MAX(last.height / 2, 1)};
        next.row_size = last.row_size / last.width * next.width;
        next.face_size = next.row_size * next.height;
        void *pixels = pl_allocate(&upload->base, plan->face_count, next.face_size);
        next.pixels = pixels;
        if (!pixels || !pl_shrink_level(&upload->base, &plan->source, &format, &last, &next)) {
            return;
        }
        send_level(upload->gl, plan, (GLint)i, &next);
        pl_release(&upload->base, held);
        held = pixels;
        last = next;
    }
    pl_release(&upload->base, held);
}

/* Returns how many levels the texture has. Drivers can't make those of a compressed format. */
static uint32_t send_levels(pl_gl_upload *upload, const texture_plan *plan) {
    const pl_gl *gl = upload->gl;
    bool generate = plan->levels.count == 1 && plan->format.type;
    const plinth_image_level *first = plan->levels.list[0];
    uint32_t count =
        generate ? pl_full_level_count(first->width, first->height) : (uint32_t)plan->levels.count;
    gl->TexParameteri(plan->target, GL_TEXTURE_MAX_LEVEL, (GLint)count - 1);
    for (size_t i = 0; i < plan->levels.count; i++) {
        send_level(gl, plan, (GLint)i, plan->levels.list[i]);
    }
    if (generate && upload->is_software) {
        send_smaller_levels(upload, plan, count);
    } else if (generate && count > 1) {
        gl->GenerateMipmap(plan->target);
    }
    return count;
}

static void set_sampling(const pl_gl_upload *upload, const texture_plan *plan,
                         plinth_relief relief) {
    const pl_gl *gl = upload->gl;
    gl->TexParameteri(plan->target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (upload->options.anisotropy > 1) {
        gl->TexParameterf(plan->target, GL_TEXTURE_MAX_ANISOTROPY, upload->options.anisotropy);
    }
    if (plan->target == GL_TEXTURE_CUBE_MAP) {
        gl->TexParameteri(plan->target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl->TexParameteri(plan->target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    /* One channel means grey, not red, and a normal that lacks its z points outward. */
    if (plan->format.channel_count == 1) {
        gl->TexParameteri(plan->target, GL_TEXTURE_SWIZZLE_G, GL_RED);
        gl->TexParameteri(plan->target, GL_TEXTURE_SWIZZLE_B, GL_RED);
    } else if (plan->format.channel_count == 2 && relief == PLINTH_RELIEF_NORMALS) {
        gl->TexParameteri(plan->target, GL_TEXTURE_SWIZZLE_B, GL_ONE);
    }
}

static bool mark_unsuitable(plinth_gl_texture *texture, const char *problem) {
    *texture = (plinth_gl_texture){.content = PLINTH_GL_UNSUITABLE, .problem = problem};
    return true;
}

static bool send_texture(pl_gl_upload *upload, const texture_plan *plan, const plinth_image *image,
                         plinth_gl_texture *texture) {
    const pl_gl *gl = upload->gl;
    if (!plan->format.type && plan->face_count * plan->levels.list[0]->face_size > INT_MAX) {
        return mark_unsuitable(texture, pl_gpu_too_large);
    }
    texture->width = plan->levels.list[0]->width;
    texture->height = plan->levels.list[0]->height;
    if (plan->levels.problem) {
        texture->content = PLINTH_GL_REDUCED;
        texture->problem = plan->levels.problem;
    }
    gl->GenTextures(1, &texture->name);
    gl->BindTexture(plan->target, texture->name);
    set_sampling(upload, plan, image->relief);
    texture->level_count = send_levels(upload, plan);

    GLenum gl_error = gl->GetError();
    if (gl_error == GL_NO_ERROR && !pl_failed(&upload->base)) {
        return true;
    }
    gl->DeleteTextures(1, &texture->name);
    mark_unsuitable(texture, refused);
    return !pl_failed(&upload->base) &&
           (gl_error != GL_OUT_OF_MEMORY || pl_gl_check(upload, gl_error));
}

static uint32_t size_limit(const pl_gl_upload *upload, GLenum target) {
    uint32_t limit = upload->options.max_texture_size;
    uint32_t cube_limit =
        target == GL_TEXTURE_CUBE_MAP ? pl_gl_get(upload->gl, GL_MAX_CUBE_MAP_TEXTURE_SIZE) : limit;
    return cube_limit < limit ? cube_limit : limit;
}

bool pl_gl_make_texture(pl_gl_upload *upload, const plinth_image *image, GLenum target,
                        plinth_color_space color_space, plinth_gl_texture *texture) {
    texture_plan plan = {
        .target = target,
        .face_count = target == GL_TEXTURE_2D ? 1 : (size_t)image->layer_count * image->face_count};
    if (!pl_gl_find_pixel_format(upload, image, &plan.format)) {
        return mark_unsuitable(texture, unknown_format);
    }
    bool srgb =
        color_space == PLINTH_COLOR_SPACE_SRGB && plan.format.srgb && !upload->options.no_srgb;
    plan.source = *image;
    plan.source.layer_count = (uint32_t)plan.face_count;
    plan.source.face_count = 1;
    plan.source.color_space = plan.format.srgb ? color_space : PLINTH_COLOR_SPACE_DATA;
    plan.internal_format = srgb ? plan.format.srgb : plan.format.plain;
    *texture =
        (plinth_gl_texture){.target = target,
                            .format = image->format,
                            .color_space = srgb ? PLINTH_COLOR_SPACE_SRGB : PLINTH_COLOR_SPACE_DATA,
                            .image_index = SIZE_MAX};

    if (!pl_gpu_fit_levels(&upload->base, image, plan.face_count, size_limit(upload, target),
                           color_space, &plan.levels)) {
        return false;
    }
    bool sent = plan.levels.list ? send_texture(upload, &plan, image, texture)
                                 : mark_unsuitable(texture, plan.levels.problem);
    pl_release(&upload->base, (void *)plan.levels.copy.pixels);
    return sent;
}
