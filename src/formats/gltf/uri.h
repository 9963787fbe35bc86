/* What the "uri" of a buffer or an image stands for: bytes in base64, or a file. */
#ifndef PL_FORMATS_GLTF_URI_H
#define PL_FORMATS_GLTF_URI_H

#include "formats/gltf/gltf.h"

/* Each takes the JSON string, and names it in its messages. */

bool pl_gltf_is_data_uri(pl_span uri);

/* Decodes a data URI into a block, which the caller may release or keep. */
bool pl_gltf_decode_data_uri(pl_json uri, char **block, size_t *size);

/* Finds a buffer's file within the model's reach, opens it and notes it as an input, or fails the
 * load. The caller closes it. */
bool pl_gltf_open_uri(pl_gltf *gltf, pl_json uri, pl_file *file);

/* Finds an image's file, with a warning if there is none. NULL if the load failed. */
const plinth_image *pl_gltf_find_image(pl_gltf *gltf, pl_json uri);

/* Mentions every URI, since other scenes and unknown extensions have files too. */
bool pl_gltf_mention_files(pl_gltf *gltf);

#endif
