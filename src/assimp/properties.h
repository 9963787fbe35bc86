/* The values of Assimp's materials. The last three arguments are what an AI_MATKEY expands to. */
#ifndef PL_ASSIMP_PROPERTIES_H
#define PL_ASSIMP_PROPERTIES_H

#include "base/span.h"

#include <assimp/material.h>

/* Stores up to five floats, but only if they are all stated and finite. */
bool pl_assimp_floats(const struct aiMaterial *from, float *values, unsigned count, const char *key,
                      unsigned type, unsigned index);

int pl_assimp_integer(const struct aiMaterial *from, int fallback, const char *key, unsigned type,
                      unsigned index);

/* Empty if it is not stated. */
pl_span pl_assimp_text(const struct aiMaterial *from, const char *key, unsigned type,
                       unsigned index);
pl_span pl_assimp_text_of(const struct aiMaterialProperty *property);

#endif
