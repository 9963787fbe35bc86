/* Material variants. A reader lists them in the builder, and says in each part's details which
 * material it has in each. */
#ifndef PL_SCENE_VARIANTS_H
#define PL_SCENE_VARIANTS_H

#include "scene/builder.h"

/* Sets builder->variant by the options. A name that the model lacks fails the load. */
bool pl_choose_variant(pl_builder *builder);

#endif
