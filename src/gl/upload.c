/* Checks the context and the options, and saves and restores the caller's state. */
#include "upload.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(plinth_gl_options) == offsetof(plinth_gl_options, reserved) +
                                                sizeof(((plinth_gl_options *)0)->reserved),
               "a later field would land in what is padding to older callers");

static const GLenum unpack_settings[PL_GL_UNPACK_SETTING_COUNT] = {
    GL_UNPACK_ALIGNMENT,   GL_UNPACK_ROW_LENGTH,  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_ROWS,
    GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES};

bool pl_gl_check(pl_gl_upload *upload, GLenum gl_error) {
    if (gl_error == GL_NO_ERROR) {
        return true;
    }
    if (gl_error == GL_OUT_OF_MEMORY) {
        return pl_gpu_fail(&upload->base, PLINTH_ERROR_OUT_OF_MEMORY,
                           "the GPU is out of memory; a lower options.max_texture_size may help");
    }
    return pl_gpu_fail(&upload->base, PLINTH_ERROR_DATA,
                       "the driver refused the upload with error 0x%04X", gl_error);
}

bool pl_gl_supports(const pl_gl_upload *upload, uint32_t core_version, const char *extension) {
    return (core_version > 0 && upload->version >= core_version) ||
           pl_gl_has_extension(upload->gl, extension);
}

static bool take_options(pl_gl_upload *upload, const plinth_gl_options *given, size_t size) {
    plinth_gl_options *options = &upload->options;
    return pl_gpu_copy_options(&upload->base, options, offsetof(plinth_gl_options, reserved), given,
                               size) &&
           pl_gpu_take_options(
               &upload->base,
               (pl_gpu_allocator){options->allocate, options->release, options->allocator_user},
               options->anisotropy);
}

/* Desktop OpenGL's text starts with "major.minor"; that of OpenGL ES doesn't, and gives 0. */
static uint32_t version_of(const char *text) {
    char *end;
    unsigned long major = strtoul(text, &end, 10);
    return *end == '.' ? (uint32_t)(major * 10 + strtoul(end + 1, NULL, 10)) : 0;
}

static bool find_context(pl_gl_upload *upload) {
    pl_gl *gl = &upload->functions;
    const char *missing = pl_gl_find_functions(gl, upload->options.get_proc_address);
    if (missing) {
        return pl_gpu_fail(&upload->base, PLINTH_ERROR_ARGUMENT,
                           "%s was not found; make an OpenGL 3.3 context current on this thread, "
                           "and check options.get_proc_address",
                           missing);
    }
    const char *version = (const char *)gl->GetString(GL_VERSION);
    upload->version = version ? version_of(version) : 0;
    if (upload->version < 33) {
        return pl_gpu_fail(&upload->base, PLINTH_ERROR_ARGUMENT,
                           version ? "the context is not desktop OpenGL 3.3 or later; ask for a "
                                     "3.3 core profile"
                                   : "there is no context; make an OpenGL 3.3 context current on "
                                     "this thread");
    }
    upload->gl = gl;
    return true;
}

/* The anisotropic filter of Mesa's software driver blurs even a texture that is seen head on. */
static float default_anisotropy(const pl_gl_upload *upload) {
    return upload->is_software ? 1 : 16;
}

static void limit_options(pl_gl_upload *upload) {
    plinth_gl_options *options = &upload->options;
    GLuint largest = pl_gl_get(upload->gl, GL_MAX_TEXTURE_SIZE);
    if (options->max_texture_size == 0 || options->max_texture_size > largest) {
        options->max_texture_size = largest;
    }
    float most = pl_gl_supports(upload, 46, "GL_EXT_texture_filter_anisotropic")
                     ? (float)pl_gl_get(upload->gl, GL_MAX_TEXTURE_MAX_ANISOTROPY)
                     : 1;
    float wanted = options->anisotropy > 0 ? options->anisotropy : default_anisotropy(upload);
    options->anisotropy = wanted < most ? wanted : most;
}

static void save_state(const pl_gl *gl, pl_gl_saved_state *saved) {
    saved->vertex_array = pl_gl_get(gl, GL_VERTEX_ARRAY_BINDING);
    saved->array_buffer = pl_gl_get(gl, GL_ARRAY_BUFFER_BINDING);
    saved->unpack_buffer = pl_gl_get(gl, GL_PIXEL_UNPACK_BUFFER_BINDING);
    saved->texture_2d = pl_gl_get(gl, GL_TEXTURE_BINDING_2D);
    saved->texture_cube = pl_gl_get(gl, GL_TEXTURE_BINDING_CUBE_MAP);
    saved->texture_array = pl_gl_get(gl, GL_TEXTURE_BINDING_2D_ARRAY);
    for (size_t i = 0; i < PL_GL_UNPACK_SETTING_COUNT; i++) {
        saved->unpack[i] = pl_gl_get(gl, unpack_settings[i]);
    }
}

static void set_state(const pl_gl *gl, const pl_gl_saved_state *state) {
    gl->BindVertexArray(state->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, state->array_buffer);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, state->unpack_buffer);
    gl->BindTexture(GL_TEXTURE_2D, state->texture_2d);
    gl->BindTexture(GL_TEXTURE_CUBE_MAP, state->texture_cube);
    gl->BindTexture(GL_TEXTURE_2D_ARRAY, state->texture_array);
    for (size_t i = 0; i < PL_GL_UNPACK_SETTING_COUNT; i++) {
        gl->PixelStorei(unpack_settings[i], (GLint)state->unpack[i]);
    }
}

bool pl_gl_begin(pl_gl_upload *upload, const plinth_gl_options *options, size_t options_size) {
    *upload = (pl_gl_upload){0};
    pl_gpu_begin(&upload->base, PL_GL_LIBRARY);
    if (!take_options(upload, options, options_size) || !find_context(upload)) {
        return false;
    }
    pl_gl_clear_errors(upload->gl);
    upload->is_software =
        strstr((const char *)upload->gl->GetString(GL_RENDERER), "llvmpipe") != NULL;
    limit_options(upload);
    save_state(upload->gl, &upload->saved);
    const pl_gl_saved_state tight_rows = {.unpack = {1}};
    set_state(upload->gl, &tight_rows);
    return true;
}

void pl_gl_end(pl_gl_upload *upload, plinth_error *error) {
    if (upload->gl) {
        set_state(upload->gl, &upload->saved);
        pl_gl_clear_errors(upload->gl);
    }
    pl_end_with_error(&upload->base, error);
}
