/* KHR_materials_variants, and the rest that a primitive states besides its geometry. */
#ifndef PL_FORMATS_GLTF_VARIANTS_H
#define PL_FORMATS_GLTF_VARIANTS_H

#include "formats/gltf/gltf.h"

/* Lists the file's variants in the builder. */
bool pl_gltf_read_variants(pl_gltf *gltf);

/* `material` is its default one. `details` is NULL if it has normals, no other material and no
 * metadata. */
bool pl_gltf_read_part_details(pl_gltf *gltf, pl_json primitive, bool has_normals,
                               const plinth_material **material, const pl_part_details **details);

#endif
