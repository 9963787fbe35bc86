/* The scene's animations. */
#ifndef PL_FORMATS_COLLADA_ANIMATION_CLIPS_H
#define PL_FORMATS_COLLADA_ANIMATION_CLIPS_H

#include "formats/collada/document.h"

/* Once the scene has all else. */
bool pl_dae_add_animations(pl_dae *dae);

#endif
