/* Conversions between the two forms of a material's values. */
#include "scene/material_forms.h"

#include "base/compiler.h"
#include "base/math/matrix.h"

#include <float.h>
#include <math.h>

#define GREATEST_SHININESS 1000.0F
#define GREATEST_IOR 3.0F /* a diamond has 2.4 */
#define WHOLE_TURN 6.2831853F

/* A Blinn-Phong exponent n is close to a microfacet width of sqrt(2 / (n + 2)), and that width is
 * roughness squared. Square roots are used because powf rounds differently in each libm. */
float pl_roughness_from_shininess(float shininess) {
    return sqrtf(sqrtf(2 / (PL_MAX(shininess, 0) + 2)));
}

float pl_shininess_from_roughness(float roughness) {
    float width_squared = (roughness * roughness) * (roughness * roughness);
    bool is_mirror = width_squared <= 2 / (GREATEST_SHININESS + 2);
    return is_mirror ? GREATEST_SHININESS : 2 / width_squared - 2;
}

float pl_brightest(const float color[3]) {
    return PL_MAX(color[0], PL_MAX(color[1], color[2]));
}

void pl_split_emission(plinth_material *material) {
    material->emissive_strength = PL_MAX(pl_brightest(material->emissive), 1);
    for (size_t i = 0; i < 3; i++) {
        material->emissive_color[i] = material->emissive[i] / material->emissive_strength;
    }
}

void pl_derive_gltf_forms(plinth_material *material) {
    bool has_sheen_color = pl_brightest(material->sheen_color) > 0;
    pl_split_emission(material);
    for (size_t i = 0; i < 3; i++) {
        material->sheen_color[i] = has_sheen_color ? material->sheen_color[i] : material->sheen;
    }
    material->sheen = pl_brightest(material->sheen_color);
    /* Exporters write an index of 0 or 1 to say that nothing refracts, not that nothing shines. */
    material->surface_ior = material->ior > 1 ? PL_MIN(material->ior, GREATEST_IOR) : 1.5F;
    material->anisotropy_angle = material->anisotropy_rotation * WHOLE_TURN;
}

void pl_derive_older_forms(plinth_material *material) {
    for (size_t i = 0; i < 3; i++) {
        float product = material->emissive_color[i] * material->emissive_strength;
        material->emissive[i] = PL_MIN(product, FLT_MAX);
    }
    material->sheen = pl_brightest(material->sheen_color);
    material->anisotropy_rotation = material->anisotropy_angle / WHOLE_TURN;
}

/* Phong's highlight has the colour of F0, the reflectance at normal incidence. */
void pl_derive_phong(plinth_material *material) {
    float root = (material->ior - 1) / (material->ior + 1);
    for (size_t i = 0; i < 3; i++) {
        float f0 = PL_MIN(root * root * material->specular_tint[i], 1);
        material->specular[i] = f0 * material->specular_weight * (1 - material->metallic) +
                                material->diffuse[i] * material->metallic;
    }
    material->shininess = pl_shininess_from_roughness(material->roughness);
}

/* In glTF the base colour tints what passes through. */
void pl_imitate_transmission(plinth_material *material, const float tint[3], float opacity) {
    material->imitates_transmission = true;
    for (size_t i = 0; i < 3; i++) {
        material->transmissive_color[i] =
            PL_MIN(material->diffuse[i], 1) * (1 - material->transmission) +
            PL_MIN(tint[i], 1) * material->transmission;
    }
    material->transmissive_color[3] = opacity;
}

plinth_material pl_without_imitation(const plinth_material *material) {
    plinth_material real = *material;
    if (material->imitates_transmission) {
        memcpy(real.diffuse, material->transmissive_color, sizeof real.diffuse);
        real.opacity = material->transmissive_color[3];
        bool only_imitation_blends = material->opacity < 1 && real.opacity >= 1 &&
                                     !plinth_find_texture(material, PLINTH_SLOT_OPACITY);
        real.alpha_mode = only_imitation_blends ? PLINTH_ALPHA_OPAQUE : real.alpha_mode;
        real.imitates_transmission = false;
    }
    return real;
}

/* Adding zero turns -0 into 0. */
void pl_compose_uv_transform(plinth_texture *texture) {
    double cosine = cos((double)texture->rotation);
    double sine = sin((double)texture->rotation);
    texture->uv_transform[0] = (float)(cosine * texture->scale[0]);
    texture->uv_transform[1] = (float)(-sine * texture->scale[0]) + 0.0F;
    texture->uv_transform[3] = (float)(sine * texture->scale[1]) + 0.0F;
    texture->uv_transform[4] = (float)(cosine * texture->scale[1]);
    texture->uv_transform[6] = texture->offset[0];
    texture->uv_transform[7] = texture->offset[1];
}

void pl_place_upward_uvs(plinth_texture *texture, const float scale[2], const float offset[2],
                         float radians) {
    float cosine = cosf(radians);
    float sine = sinf(radians);
    float u = offset[0] - 0.5F;
    float v = 0.5F - scale[1] - offset[1];
    const float matrix[9] = {
        cosine * scale[0],
        -sine * scale[0],
        0,
        sine * scale[1],
        cosine * scale[1],
        0,
        cosine * u + sine * v + 0.5F,
        cosine * v - sine * u + 0.5F,
        1,
    };
    if (pl_are_finite(matrix, 9)) {
        memcpy(texture->uv_transform, matrix, sizeof matrix);
        memcpy(texture->offset, offset, sizeof texture->offset);
        memcpy(texture->scale, scale, sizeof texture->scale);
    }
}
