/* Shader programs, each compiled on first use for just the features that its draws have. */
#ifndef APP_RENDERER_PROGRAMS_H
#define APP_RENDERER_PROGRAMS_H

#include "renderer/sources.h"

#include <epoxy/gl.h>
#include <plinth/gl.h>

/* Also a list of them, which starts as NULL. */
typedef struct shader_program {
    struct shader_program *next;
    program_key key;
    GLuint name;
    const plinth_gl_uniforms *uniforms; /* those that plinth-gl sets */
} shader_program;

/* Adds to `*programs` if need be. Reports a failure and returns NULL. */
const shader_program *find_program(shader_program **programs, program_key key,
                                   const plinth_gl_model *model);
void free_programs(shader_program *programs);

/* The location of a uniform; -1, which OpenGL ignores, if the program has no use for it. */
static inline GLint uniform(const shader_program *program, const char *name) {
    return glGetUniformLocation(program->name, name);
}

/* The same for "diffuse_map.range" and the like: a slot's name, then `suffix`. */
GLint map_uniform(const shader_program *program, plinth_slot slot, const char *suffix);

#endif
