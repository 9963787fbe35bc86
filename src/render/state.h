/* All of OpenGL's state that a picture depends on or changes. */
#ifndef PLINTH_RENDER_STATE_H
#define PLINTH_RENDER_STATE_H

#include "gl/functions.h"
#include "gpu/plan/plan.h"

#define PL_RENDER_STORE_SETTINGS 10

typedef struct pl_render_state {
    GLuint draw_framebuffer, read_framebuffer, renderbuffer;
    GLuint program, vertex_array, active_unit;
    GLuint buffers[4];
    GLint64 blocks[PL_GPU_BLOCK_COUNT][3]; /* a buffer, a start and a size */
    GLuint textures[PL_GPU_UNIT_COUNT], samplers[PL_GPU_UNIT_COUNT];
    GLint viewport[4], color_mask[4], polygon_mode[2];
    uint32_t enabled; /* a bit for each switch that state.c lists */
    GLuint blend[6];
    GLuint depth_function, depth_mask, cull_face, front_face, clip_origin, clip_depth;
    float depth_range[2], polygon_offset[2], point_size, line_width;
    GLuint store[PL_RENDER_STORE_SETTINGS];
} pl_render_state;

void pl_render_save_state(const pl_gl *gl, pl_render_state *state);
void pl_render_set_state(const pl_gl *gl, const pl_render_state *state);

/* What a plan's passes start from. */
extern const pl_render_state pl_render_plain_state;

/* Whether the caller had the scissor test on. */
bool pl_render_was_scissored(const pl_render_state *state);

#endif
