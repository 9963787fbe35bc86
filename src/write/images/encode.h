/* The bytes of one of the document's images. */
#ifndef PL_WRITE_IMAGES_ENCODE_H
#define PL_WRITE_IMAGES_ENCODE_H

#include "base/span.h"
#include "write/images/recipe.h"

typedef struct pl_image_plan {
    const plinth_image *source; /* which it is, or which names it if it is baked */
    pl_recipe recipe;
    bool is_baked;
    bool keeps_encoding; /* even one that needs an extension */

    pl_span bytes; /* empty if it can't be had */
    const char *media_type;
    const char *extension; /* that offers it; NULL for PNG and JPEG */
    uint64_t gpu_size;     /* see gpu_size.h */
    uint32_t number;       /* its index in the document plus 1, once it has one */
} pl_image_plan;

/* Takes the source's own file where glTF allows that, and otherwise makes a PNG. Threads that open
 * files take turns by `files_lock`. */
bool pl_encode_image(pl_load *load, const plinth_scene *scene, pl_lock *files_lock,
                     pl_image_plan *plan);

#endif
