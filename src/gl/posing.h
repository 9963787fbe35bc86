/* Sends a pose to the GPU, one draw at a time. */
#ifndef PLINTH_GL_POSING_H
#define PLINTH_GL_POSING_H

#include "gpu/draw_cursor.h"
#include "uniforms.h"

/* Points the current program's samplers at their units, and with a pose binds those units. */
void pl_gl_begin_posing(const pl_gl_model *model, const plinth_gl_uniforms *uniforms,
                        const plinth_pose *pose);

/* Sends a draw's joints and weights, if it has a pose, and sets their uniforms. */
void pl_gl_pose_draw(const pl_gl_model *model, const plinth_gl_uniforms *uniforms,
                     const pl_gpu_cursor *at);

#endif
