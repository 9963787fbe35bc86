/* Filters a picture to another size: colours in linear light and weighed by their coverage, normals
 * back to unit length, and data as it is. Each function gives `to` a new block of pixels. */
#ifndef PL_WRITE_IMAGES_RESIZE_H
#define PL_WRITE_IMAGES_RESIZE_H

#include "write/images/bands.h"
#include "write/images/usage.h"

/* To the size that `to` has. */
bool pl_resize_picture(const pl_image_task *task, const pl_image_usage *usage,
                       const pl_picture *from, pl_picture *to);

/* Makes levels 1 and up from level 0, each pixel the mean of the area that it covers. */
bool pl_make_mip_levels(const pl_image_task *task, const pl_image_usage *usage, pl_picture *levels,
                        size_t count);

#endif
