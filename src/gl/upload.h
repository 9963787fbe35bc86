/* One upload: its options, what the driver can do, and the state to put back. */
#ifndef PLINTH_GL_UPLOAD_H
#define PLINTH_GL_UPLOAD_H

#include "functions.h"
#include "gpu/upload.h"

#define PL_GL_LIBRARY "plinth-gl"

/* What outlives an upload: the means to use its result, and to free it. */
typedef struct pl_gl_owner {
    pl_gl gl;
    pl_gpu_memory memory;
} pl_gl_owner;

#define PL_GL_UNPACK_SETTING_COUNT 7

/* The state that an upload changes and puts back. */
typedef struct pl_gl_saved_state {
    GLuint vertex_array, array_buffer, unpack_buffer;
    GLuint texture_2d, texture_cube, texture_array;
    GLuint unpack[PL_GL_UNPACK_SETTING_COUNT];
} pl_gl_saved_state;

typedef struct pl_gl_upload {
    pl_load base;
    pl_gl functions;
    const pl_gl *gl;           /* NULL until the context is known to be fit */
    plinth_gl_options options; /* with the defaults filled in, and within the driver's limits */
    uint32_t version;          /* 33 for OpenGL 3.3 */
    bool is_software;          /* the driver is Mesa's llvmpipe */
    pl_gl_saved_state saved;
} pl_gl_upload;

/* Call pl_gl_end afterwards, whatever this returns. */
bool pl_gl_begin(pl_gl_upload *upload, const plinth_gl_options *options, size_t options_size);

/* Restores the caller's state, and then does as pl_end_with_error. */
void pl_gl_end(pl_gl_upload *upload, plinth_error *error);

/* Fails if `gl_error`, from glGetError, is one. */
bool pl_gl_check(pl_gl_upload *upload, GLenum gl_error);

/* Whether the context is of `core_version` or later (0: none has it), or has the extension. */
bool pl_gl_supports(const pl_gl_upload *upload, uint32_t core_version, const char *extension);

#endif
