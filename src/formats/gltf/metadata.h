/* The `extras` and `extensions` that any object of a glTF file may have. */
#ifndef PL_FORMATS_GLTF_METADATA_H
#define PL_FORMATS_GLTF_METADATA_H

#include "formats/gltf/gltf.h"

/* Copies them into the scene as JSON text, less the extensions that plinth reads. */
bool pl_gltf_keep_text(pl_gltf *gltf, pl_json owner, const char **extras, const char **extensions);

/* The same, and its name, for an object that has no record of its own. It stays NULL if there are
 * none. */
bool pl_gltf_keep_metadata(pl_gltf *gltf, pl_json owner, const plinth_metadata **metadata);

#endif
