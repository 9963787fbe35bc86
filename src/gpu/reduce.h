/* Brings an image within a size limit. */
#ifndef PLINTH_GPU_REDUCE_H
#define PLINTH_GPU_REDUCE_H

#include "upload.h"

/* The levels of an image that go into a texture. It may point into itself, so don't copy it. */
typedef struct pl_gpu_levels {
    const plinth_image_level *const *list; /* largest first; NULL if none can be made to fit */
    size_t count;
    const char *problem; /* why they are not the whole image, and what to do; or NULL */
    plinth_image_level copy;
    const plinth_image_level *copy_list[1];
} pl_gpu_levels;

extern const char pl_gpu_too_large[];

/* Leaves out the levels with a side over `limit`. If that is all of them, and the image is RGBA8,
 * it shrinks a copy of the first `face_count` faces, whose pixels the caller releases. */
bool pl_gpu_fit_levels(pl_load *upload, const plinth_image *image, size_t face_count,
                       uint32_t limit, plinth_color_space color_space, pl_gpu_levels *levels);

#endif
