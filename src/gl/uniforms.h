/* Where a program has the documented uniforms, and setting those that it has. */
#ifndef PLINTH_GL_UNIFORMS_H
#define PLINTH_GL_UNIFORMS_H

#include "model.h"

/* The uniforms that are no part of a material. */
typedef enum pl_gl_draw_uniform {
    /* First the samplers of the rig's buffers, in the order of pl_gl_rig_buffer. */
    PL_GL_MESH_TO_WORLD = PL_GL_RIG_BUFFER_COUNT,
    PL_GL_NORMAL_TO_WORLD,
    PL_GL_INFLUENCE_COUNT,
    PL_GL_LATER_INFLUENCE_COUNT,
    PL_GL_LATER_INFLUENCES,
    PL_GL_TARGET_COUNT,
    PL_GL_SPARSE_DELTAS,
    PL_GL_BASE_VERTEX,
    PL_GL_DRAW_UNIFORM_COUNT
} pl_gl_draw_uniform;

typedef struct pl_gl_material_uniform {
    GLint location;
    uint8_t kind, row, slot; /* see uniforms.c */
} pl_gl_material_uniform;

/* A material has at most a value for each of its floats; a map has a sampler and eight values. */
#define PL_GL_MOST_MATERIAL_UNIFORMS                                                               \
    (sizeof(plinth_material) / sizeof(float) + PL_GPU_FLAG_COUNT + (size_t)9 * PL_SLOT_COUNT)

struct plinth_gl_uniforms {
    GLuint program;
    GLint of_draw[PL_GL_DRAW_UNIFORM_COUNT]; /* -1 where the program lacks one */
    size_t material_count;
    pl_gl_material_uniform of_material[PL_GL_MOST_MATERIAL_UNIFORMS];
    pl_gpu_memory memory; /* only if it is from plinth_gl_find_uniforms */
};

/* `program` may be 0, which has none. */
void pl_gl_find_uniforms(const pl_gl *gl, GLuint program, plinth_gl_uniforms *uniforms);

/* Points the samplers of the first `unit_count` slots at their units. */
void pl_gl_set_map_units(const pl_gl *gl, const plinth_gl_uniforms *uniforms, uint32_t unit_count);

void pl_gl_set_material_uniforms(const pl_gl *gl, const plinth_gl_uniforms *uniforms,
                                 const pl_gpu_material *material);
void pl_gl_set_matrices(const pl_gl *gl, const plinth_gl_uniforms *uniforms,
                        const pl_gpu_placement *placement);

static inline void pl_gl_set_integer(const pl_gl *gl, const plinth_gl_uniforms *uniforms,
                                     size_t which, GLint value) {
    if (uniforms->of_draw[which] >= 0) {
        gl->Uniform1i(uniforms->of_draw[which], value);
    }
}

#endif
