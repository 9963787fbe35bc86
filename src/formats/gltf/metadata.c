#include "formats/gltf/metadata.h"

bool pl_gltf_keep_text(pl_gltf *gltf, pl_json owner, const char **extras, const char **extensions) {
    (void)gltf;
    (void)extensions;
    return pl_json_text(owner, "extras", extras);
}
