/* Shader programs, each compiled on first use for just the features that its draws have. */
#ifndef APP_RENDERER_PROGRAMS_H
#define APP_RENDERER_PROGRAMS_H

#include "renderer/view.h"

#include <epoxy/gl.h>

enum {
    MAP_COUNT = PLINTH_SLOT_SPECULAR_WEIGHT + 1, /* no slot from this on is shaded */
    UV_SET_COUNT = 4
};

/* Each is a `const bool` of the shaders, with its name in lower case. HAS_SCENE_LIGHTS and
 * IS_DEFORMED are also macros, where they hold: compiling is most of a picture's time. */
typedef enum feature {
    IS_TRIANGLE = 1 << 0,
    HAS_VERTEX_NORMALS = 1 << 1,
    CUTS_OUT = 1 << 2,
    BLENDS = 1 << 3,
    OPACITY_IS_DIFFUSE = 1 << 4, /* both slots read one image, whose alpha must count only once */
    NORMAL_IS_SIGNED = 1 << 5,
    NORMAL_LACKS_Z = 1 << 6,
    HAS_VERTEX_TANGENTS = 1 << 7,
    IS_GLTF = 1 << 8, /* whose tangents and reflectances mean just what they say */
    HAS_SCENE_LIGHTS = 1 << 9,
    IS_ORTHOGRAPHIC = 1 << 10,
    IS_DEFORMED = 1 << 11
} feature;

typedef struct program_key {
    shading shading;
    unsigned features;
    unsigned maps; /* a bit for each plinth_slot */
    uint8_t uv_sets[MAP_COUNT];
} program_key;

/* Also a list of them, which starts as NULL. */
typedef struct shader_program {
    struct shader_program *next;
    program_key key;
    GLuint name;
} shader_program;

/* Adds to `*programs` if need be. Reports a failure and returns NULL. */
const shader_program *find_program(shader_program **programs, program_key key);
void free_programs(shader_program *programs);

/* The location of a uniform; -1, which OpenGL ignores, if the program has no use for it. */
static inline GLint uniform(const shader_program *program, const char *name) {
    return glGetUniformLocation(program->name, name);
}

/* The same for "diffuse_map.range" and the like: a slot's name, then `suffix`. */
GLint map_uniform(const shader_program *program, plinth_slot slot, const char *suffix);

#endif
