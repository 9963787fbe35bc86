/* The GLSL of each variant of the shaders. It calls no OpenGL, so the tests can validate it. */
#ifndef APP_RENDERER_SOURCES_H
#define APP_RENDERER_SOURCES_H

#include "renderer/view.h"

enum {
    MAP_COUNT = PLINTH_SLOT_SPECULAR_WEIGHT + 1, /* no slot from this on is shaded */
    UV_SET_COUNT = 4
};

/* Each is a `const bool` of the shaders, with its name in lower case. HAS_SCENE_LIGHTS and
 * those of the vertex shader are also macros, where they hold: compiling is most of a picture's
 * time. */
typedef enum feature {
    IS_TRIANGLE = 1 << 0,
    HAS_VERTEX_NORMALS = 1 << 1,
    CUTS_OUT = 1 << 2,
    BLENDS = 1 << 3,
    SKIPS_DIFFUSE_ALPHA = 1 << 4, /* it is ignored, or the opacity map reads the same image */
    NORMAL_IS_SIGNED = 1 << 5,
    NORMAL_LACKS_Z = 1 << 6,
    HAS_VERTEX_TANGENTS = 1 << 7,
    TINTS_RIM = 1 << 8,
    HAS_SCENE_LIGHTS = 1 << 9,
    IS_ORTHOGRAPHIC = 1 << 10,
    IS_DEFORMED = 1 << 11,
    MIXED_WINDING = 1 << 12,
    MORPHS_UVS_OR_COLORS = 1 << 13,
    ALL_FEATURES = (1 << 14) - 1
} feature;

typedef struct program_key {
    shading shading;
    unsigned features;
    unsigned maps; /* a bit for each plinth_slot */
    uint8_t uv_sets[MAP_COUNT];
} program_key;

enum {
    CONSTANTS_SIZE = 4096
};

/* Each shader is its texts, one after another. They may point into `constants`. */
typedef struct program_sources {
    const char *vertex[5], *fragment[8];
    char constants[CONSTANTS_SIZE];
} program_sources;

void write_sources(program_sources *sources, program_key key);

#endif
