/* The records that pass between materials.c and the scripts that upload images. */
#ifndef PL_WEB_RUNTIME_MATERIALS_H
#define PL_WEB_RUNTIME_MATERIALS_H

#include <plinth/plinth.h>

/* What the pixels of an image that the browser decoded say. */
typedef struct image_traits {
    plinth_alpha_mode alpha;
    plinth_alpha_mode brightness; /* how it would cover a surface if that were the opacity */
    plinth_relief relief;
    bool is_decoded; /* otherwise the rest means nothing */
} image_traits;

#endif
