/* One upload: its options, what the driver can do, its memory and its first failure. A function
 * that fails records why here and returns false or NULL. */
#ifndef PLINTH_GL_UPLOAD_H
#define PLINTH_GL_UPLOAD_H

#include "functions.h"

/* What outlives an upload: the means to use its result, and to free it. */
typedef struct pl_gl_owner {
    pl_gl gl;
    struct pl_gl_block *blocks;
    plinth_release_fn *release;
    void *allocator_user;
} pl_gl_owner;

#define PL_GL_UNPACK_SETTING_COUNT 7

/* The state that an upload changes and puts back. */
typedef struct pl_gl_saved_state {
    GLuint vertex_array, array_buffer, unpack_buffer;
    GLuint texture_2d, texture_cube, texture_array;
    GLuint unpack[PL_GL_UNPACK_SETTING_COUNT];
} pl_gl_saved_state;

typedef struct pl_gl_upload {
    pl_gl_owner owner;
    const pl_gl *gl;           /* NULL until the context is known to be fit */
    plinth_gl_options options; /* with the defaults filled in, and within the driver's limits */
    uint32_t version;          /* 33 for OpenGL 3.3 */
    pl_gl_saved_state saved;
    plinth_error error;
} pl_gl_upload;

/* Call pl_gl_end afterwards, whatever this returns. */
bool pl_gl_begin(pl_gl_upload *upload, const plinth_gl_options *options, size_t options_size);

/* Restores the caller's state and reports to `error`, which may be NULL. After a failure it also
 * releases the memory; otherwise that passes to whoever copied the owner. */
void pl_gl_end(pl_gl_upload *upload, plinth_error *error);

/* Returns false. */
bool pl_gl_fail(pl_gl_upload *upload, plinth_status status, const char *cause);

/* Fails if `gl_error`, from glGetError, is one. */
bool pl_gl_check(pl_gl_upload *upload, GLenum gl_error);

/* Whether the context is of `core_version` or later (0: none has it), or has the extension. */
bool pl_gl_supports(const pl_gl_upload *upload, uint32_t core_version, const char *extension);

/* Zeroed memory that lasts until the owner is released. */
void *pl_gl_allocate(pl_gl_upload *upload, size_t count, size_t size);
#define PL_GL_NEW(upload, type, count) ((type *)pl_gl_allocate(upload, count, sizeof(type)))

/* Releases the latest allocation early. */
void pl_gl_release_latest(pl_gl_owner *owner);

/* The owner may itself lie in its memory. */
void pl_gl_release_all(const pl_gl_owner *owner);

#endif
