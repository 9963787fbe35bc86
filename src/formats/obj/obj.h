/* The reader of Wavefront OBJ. model.h says how it works. */
#ifndef PL_FORMATS_OBJ_OBJ_H
#define PL_FORMATS_OBJ_OBJ_H

#include "base/file.h"
#include "scene/builder.h"

bool pl_read_obj(pl_builder *builder, const pl_file *file);

#endif
