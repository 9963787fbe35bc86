/* Whether a material is opaque, cut out or blended. */
#ifndef PL_SCENE_ALPHA_H
#define PL_SCENE_ALPHA_H

#include "image/batch.h"

/* Once the images are read. If `is_stated`, their pixels have no say, unless the `alpha` option
 * gives them one. False if the load failed. */
bool pl_settle_alpha(plinth_material *material, bool is_stated, const pl_image_batch *batch);

#endif
