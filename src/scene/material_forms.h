/* A material states several things in two forms: as glTF does, and as older formats do. A reader
 * fills in its own form, and these work out the other. */
#ifndef PL_SCENE_MATERIAL_FORMS_H
#define PL_SCENE_MATERIAL_FORMS_H

#include <plinth/plinth.h>

/* What a non-metal with an index of refraction of 1.5 reflects at normal incidence. */
#define PL_USUAL_F0 0.04F

/* Between a Phong exponent and the roughness that gives a highlight of about the same width. */
float pl_roughness_from_shininess(float shininess);
float pl_shininess_from_roughness(float roughness);

/* The greatest component. */
float pl_brightest(const float color[3]);

/* Sets emissive_color, which ends at 1, and emissive_strength from `emissive`. */
void pl_split_emission(plinth_material *material);

/* From `emissive`, `sheen`, `ior` and `anisotropy_rotation`. A sheen_color that is set stays. */
void pl_derive_gltf_forms(plinth_material *material);

/* The other way, but for `ior`. */
void pl_derive_older_forms(plinth_material *material);

/* Sets `specular` and `shininess` from the metallic-roughness values and `ior`. */
void pl_derive_phong(plinth_material *material);

/* Says that `diffuse` and `opacity` imitate the material's `transmission`, whose light `tint`
 * filters. Without the imitation its opacity is `opacity`. */
void pl_imitate_transmission(plinth_material *material, const float tint[3], float opacity);

/* The material for a shader or a file that has transmission. */
plinth_material pl_without_imitation(const plinth_material *material);

/* Sets uv_transform as KHR_texture_transform has it: the uvs are scaled, turned counter-clockwise
 * as the image is seen, and then offset. */
void pl_compose_uv_transform(plinth_texture *texture);

/* The same as Maya has it: with v upward, the uvs are scaled, offset and then turned about the
 * middle of the image. It also sets `scale` and `offset`, unless the matrix is not finite. */
void pl_place_upward_uvs(plinth_texture *texture, const float scale[2], const float offset[2],
                         float radians);

#endif
