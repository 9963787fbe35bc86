/* Sends a pose to the GPU, one draw at a time. */
#ifndef PLINTH_GL_POSING_H
#define PLINTH_GL_POSING_H

#include "model.h"

/* Locations; -1 where the program lacks one. */
typedef struct pl_gl_rig_uniforms {
    GLint influence_count, target_count, base_vertex;
} pl_gl_rig_uniforms;

typedef struct pl_gl_posing {
    pl_gpu_posing base;
    const pl_gl_model *model;
    pl_gl_rig_uniforms uniforms;
} pl_gl_posing;

/* Points the current program's samplers at their units, and with a pose binds those units. */
pl_gl_posing pl_gl_begin_posing(const pl_gl_model *model, const plinth_pose *pose);

/* Sends a draw's joints and weights and sets their uniforms. Returns where the pose puts it. */
pl_gpu_placement pl_gl_pose_draw(pl_gl_posing *posing, size_t index);

#endif
