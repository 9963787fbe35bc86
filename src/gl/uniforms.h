/* Sets those of the documented uniforms that the current program has. */
#ifndef PLINTH_GL_UNIFORMS_H
#define PLINTH_GL_UNIFORMS_H

#include "model.h"

#define PL_GL_MATERIAL_UNIFORM_COUNT 10

/* Locations; -1 where the program lacks one. */
typedef struct pl_gl_uniforms {
    GLint mesh_to_world, normal_to_world;
    GLint material[PL_GL_MATERIAL_UNIFORM_COUNT];
} pl_gl_uniforms;

/* -1 also if `program` is 0. */
GLint pl_gl_locate(const pl_gl *gl, GLuint program, const char *name);

/* Also points the program's samplers at their units. The result can't be kept for later calls: a
 * program may be relinked, or its name reused. */
pl_gl_uniforms pl_gl_find_uniforms(const pl_gl_model *model);

void pl_gl_set_material_uniforms(const pl_gl *gl, const pl_gl_uniforms *uniforms,
                                 const pl_gpu_material_values *values);
void pl_gl_set_draw_uniforms(const pl_gl *gl, const pl_gl_uniforms *uniforms,
                             const pl_gpu_placement *placement);

#endif
