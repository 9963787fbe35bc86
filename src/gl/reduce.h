/* Shrinks an RGBA8 image that is over the size limit and has no mip level that fits. */
#ifndef PLINTH_GL_REDUCE_H
#define PLINTH_GL_REDUCE_H

#include "upload.h"

/* Halves the first `face_count` faces of a level until no side is over `limit`. The result's pixels
 * are the upload's latest allocation. */
bool pl_gl_reduce(pl_gl_upload *upload, const plinth_image_level *level, size_t face_count,
                  uint32_t limit, plinth_color_space color_space, plinth_image_level *result);

#endif
