/* Picks the reader for a file. */
#ifndef PL_FORMATS_FORMATS_H
#define PL_FORMATS_FORMATS_H

#include "files/file.h"
#include "scene/builder.h"

/* Reads the model into the builder, and sets its `format`. `scene` only gets what unpack.h says. */
bool pl_read_model(pl_builder *builder, const pl_file *file, plinth_scene *scene);

/* Lower for a file whose extension promises more of a model. PL_NONE if it is no model's. */
uint32_t pl_format_rank(const pl_load *load, pl_span name);

#endif
