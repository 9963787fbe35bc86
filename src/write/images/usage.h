/* How materials read an image, which decides how it may be filtered and compressed. */
#ifndef PL_WRITE_IMAGES_USAGE_H
#define PL_WRITE_IMAGES_USAGE_H

#include "base/compiler.h"

#include <plinth/plinth.h>

/* What red, green and blue hold. */
typedef enum pl_image_role {
    PL_ROLE_UNKNOWN, /* only an extension that plinth doesn't read refers to it */
    PL_ROLE_COLOR,
    PL_ROLE_DATA,
    PL_ROLE_NORMALS,
    PL_ROLE_COUNT
} pl_image_role;

typedef struct pl_image_usage {
    pl_image_role role;
    bool reads_alpha;
    bool reads_hidden_color; /* that of pixels whose alpha is 0 */
    bool is_pixelated;       /* it is magnified with no filter */
    plinth_wrap wrap_u, wrap_v;
} pl_image_usage;

/* An image with sides of up to this many pixels may be a palette, with a colour in each. */
#define PL_LARGEST_PALETTE_SIDE 64

/* Whether single texels are seen, so that an encoding must not blur them into their neighbours. */
static inline bool pl_shows_texels(const pl_image_usage *usage, uint32_t width, uint32_t height) {
    return usage->is_pixelated || PL_MAX(width, height) <= PL_LARGEST_PALETTE_SIDE;
}

/* Of the map under this slot's key, whose sampler is that of `lead`. */
pl_image_usage pl_usage_of_map(const plinth_material *material, plinth_slot slot,
                               const plinth_texture *lead);

/* Makes `usage` safe for another use of the same image too. */
void pl_merge_usage(pl_image_usage *usage, pl_image_usage other);

#endif
