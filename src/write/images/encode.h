/* The bytes of one of the document's images. */
#ifndef PL_WRITE_IMAGES_ENCODE_H
#define PL_WRITE_IMAGES_ENCODE_H

#include "write/images/encoders.h"
#include "write/images/recipe.h"

#include <plinth/write.h>

typedef struct pl_image_plan {
    const plinth_image *source; /* which it is, or which names it if it is baked */
    pl_recipe recipe;
    bool is_baked;
    bool keeps_encoding; /* even one that needs an extension */
    pl_image_usage usage;

    /* For cooking. */
    plinth_textures encoding; /* of its pixels, unless its file is copied; never KEEP */
    uint32_t max_size;        /* of a side, or 0 */
    bool must_shrink;
    bool must_convert; /* so only a file in `encoding` may be copied */

    pl_span bytes; /* empty if it can't be had */
    const char *media_type;
    const char *extension; /* that offers it; NULL for PNG and JPEG */
    uint64_t gpu_size;     /* see gpu_size.h */
    uint32_t number;       /* its index in the document plus 1, once it has one */
} pl_image_plan;

typedef struct pl_encoding {
    const char *name;    /* as in plinth_image.encoding */
    const char *library; /* that a build may lack; `encode` is then NULL */
    pl_picture_encoder *encode;
    uint32_t largest_side;
} pl_encoding;

extern const pl_encoding pl_encodings[PLINTH_TEXTURES_KTX2 + 1];

/* Takes the source's own file where the plan and glTF allow that, and otherwise encodes pixels. */
bool pl_encode_image(const pl_image_task *task, const plinth_scene *scene, pl_image_plan *plan);

#endif
