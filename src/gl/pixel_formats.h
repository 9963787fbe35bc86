/* What OpenGL calls each plinth_pixel_format. */
#ifndef PLINTH_GL_PIXEL_FORMATS_H
#define PLINTH_GL_PIXEL_FORMATS_H

#include "upload.h"

typedef struct pl_gl_pixel_format {
    GLenum plain, srgb; /* internal formats; `srgb` is 0 if there is none */
    GLenum type;        /* of a component; 0 if the format is compressed */
    uint32_t channel_count;
    uint32_t core_version; /* that first has it; 0 if none does */
    const char *extension; /* that has it otherwise */
} pl_gl_pixel_format;

/* Returns false, which is no failure of the upload, if the driver lacks the image's format. */
bool pl_gl_find_pixel_format(const pl_gl_upload *upload, const plinth_image *image,
                             pl_gl_pixel_format *format);

#endif
