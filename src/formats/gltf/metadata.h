/* The `extras` and `extensions` that any object of a glTF file may have. */
#ifndef PL_FORMATS_GLTF_METADATA_H
#define PL_FORMATS_GLTF_METADATA_H

#include "formats/gltf/gltf.h"

/* Copies them into the scene as JSON text, less the extensions that plinth reads. */
bool pl_gltf_keep_text(pl_gltf *gltf, pl_json owner, const char **extras, const char **extensions);

/* Says that the scene has what the object's extras and extensions hold. */
void pl_gltf_note_kept(pl_gltf *gltf, pl_json owner);

/* As pl_gltf_keep_text, with its name, for an object that has no record of its own. It stays NULL
 * if there are none. */
bool pl_gltf_keep_metadata(pl_gltf *gltf, pl_json owner, const plinth_metadata **metadata);

#endif
