/* From one image to one texture. */
#ifndef PLINTH_GL_TEXTURE_H
#define PLINTH_GL_TEXTURE_H

#include "upload.h"

/* Uploads a decoded image; for GL_TEXTURE_2D, its first face. If the driver can't take it, that is
 * no failure: the texture is UNSUITABLE, and has a problem but no name. */
bool pl_gl_make_texture(pl_gl_upload *upload, const plinth_image *image, GLenum target,
                        plinth_color_space color_space, plinth_gl_texture *texture);

#endif
