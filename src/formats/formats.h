/* Picks the reader for a file. */
#ifndef PL_FORMATS_FORMATS_H
#define PL_FORMATS_FORMATS_H

#include "files/file.h"
#include "scene/builder.h"

/* Reads the model into the builder, and sets its `format`. */
bool pl_read_model(pl_builder *builder, const pl_file *file);

#endif
