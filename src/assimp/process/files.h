/* Serves Assimp's requests for files from plinth's own file access, within the model's reach. */
#ifndef PL_ASSIMP_FILES_H
#define PL_ASSIMP_FILES_H

#include "assimp/library.h"
#include "base/file.h"
#include "scene/builder.h"

/* Parses `model`, which Assimp knows as `name`. Returns as pl_assimp_parse does. */
const struct aiScene *pl_assimp_parse_file(pl_builder *builder, const pl_assimp_library *library,
                                           const pl_file *model, const char *name);

#endif
