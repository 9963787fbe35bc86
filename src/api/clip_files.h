/* The option `clips`: loads each file, and binds its animations to the model. */
#ifndef PL_API_CLIP_FILES_H
#define PL_API_CLIP_FILES_H

#include "scene/builder.h"

/* Straight after the reader, so that every later step treats the clips as the model's own. */
bool pl_add_clip_files(pl_builder *builder);

#endif
