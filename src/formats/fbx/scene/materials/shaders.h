/* The vendors' shaders. They differ mostly in what they call their inputs, so each is a table from
 * roles to names. */
#ifndef PL_FORMATS_FBX_SCENE_MATERIALS_SHADERS_H
#define PL_FORMATS_FBX_SCENE_MATERIALS_SHADERS_H

#include "formats/fbx/graph/graph.h"

typedef enum pl_fbx_role {
    PL_FBX_BASE_COLOR,
    PL_FBX_METALLIC,
    PL_FBX_ROUGHNESS,
    PL_FBX_GLOSSY, /* 1 if ROUGHNESS holds its opposite; in V-Ray, 0 if all roughnesses do */
    PL_FBX_REFLECTANCE,
    PL_FBX_SPECULAR_WEIGHT,
    PL_FBX_SPECULAR_TINT,
    PL_FBX_IOR,
    PL_FBX_EMISSION_COLOR,
    PL_FBX_EMISSION_WEIGHT,
    PL_FBX_EMISSION_NITS,
    PL_FBX_OPACITY,
    PL_FBX_UNLIT,
    PL_FBX_TRANSMISSION,
    PL_FBX_TRANSMISSION_COLOR,
    PL_FBX_TRANSMISSION_DEPTH, /* at which light has taken on that colour; 0: at the surface */
    PL_FBX_THICKNESS,
    PL_FBX_THIN_WALLED,
    PL_FBX_ABBE_NUMBER, /* 0: no dispersion */
    PL_FBX_DISPERSION_WEIGHT,
    PL_FBX_SUBSURFACE,
    PL_FBX_SUBSURFACE_COLOR,
    PL_FBX_SHEEN,
    PL_FBX_SHEEN_COLOR,
    PL_FBX_SHEEN_ROUGHNESS,
    PL_FBX_COAT,
    PL_FBX_COAT_COLOR,
    PL_FBX_COAT_ROUGHNESS,
    PL_FBX_COAT_GLOSSY,
    PL_FBX_FILM,
    PL_FBX_FILM_NANOMETRES,
    PL_FBX_FILM_MICROMETRES,
    PL_FBX_FILM_IOR,
    PL_FBX_ANISOTROPY,
    PL_FBX_ANISOTROPY_RATIO, /* of the two roughnesses, so 1 is none */
    PL_FBX_ANISOTROPY_TURNS,
    PL_FBX_ANISOTROPY_DEGREES,
    PL_FBX_NORMAL, /* the values of the rest are their maps' strengths */
    PL_FBX_COAT_NORMAL,
    PL_FBX_BUMP,
    PL_FBX_OCCLUSION,
    PL_FBX_DISPLACEMENT,
    PL_FBX_ROLE_COUNT
} pl_fbx_role;

typedef struct pl_fbx_input {
    const char *value;
    const char *map;     /* the stem of its map's name, if that is not `value` */
    const char *enabler; /* an input that must not be 0 */
} pl_fbx_input;

typedef struct pl_fbx_shader {
    const char *signs[2]; /* inputs that no shader before it in the list has both of */
    pl_fbx_input inputs[PL_FBX_ROLE_COUNT];
    /* Only its layers are read: the rest comes from the Phong values that its exporter gives it. */
    bool is_over_phong;
} pl_fbx_shader;

/* NULL if the material has none that is known. */
const pl_fbx_shader *pl_fbx_recognise_shader(const pl_fbx_object *material);

#endif
