/* A renderer and its models, and the steps by which OpenGL carries out a draw plan. A step that
 * fails records why in the planner's load. */
#ifndef PLINTH_RENDER_RENDERER_H
#define PLINTH_RENDER_RENDERER_H

#include "base/array.h"
#include "gpu/plan/planner.h"
#include "headless.h"
#include "state.h"

#include <plinth/render.h>

/* One of the plan's. With several samples it is a renderbuffer. */
typedef struct pl_render_texture {
    GLuint name;
    pl_gpu_texture shape;
} pl_render_texture;

typedef struct pl_render_buffer {
    GLuint name;
    uint32_t version;
} pl_render_buffer;

typedef struct pl_render_model {
    plinth_renderer *renderer;
    struct pl_render_model *next, **link; /* `link` is what points to this one */
    pl_gpu_model *planned;
    const plinth_gl_model *uploaded;
    pl_render_texture deltas;
    pl_render_buffer edges;
} pl_render_model;

struct plinth_renderer {
    pl_gpu_planner *planner;
    pl_load *load;
    pl_headless headless;
    plinth_gl_options upload_options;
    pl_gl gl;
    uint64_t formats;
    pl_render_model *models;

    PL_ARRAY(GLuint) programs; /* by the plan's numbers; 0 until one is needed */
    pl_render_texture textures[PL_GPU_TEXTURE_COUNT + 1]; /* the last is the output for pixels */
    pl_render_buffer buffers[PL_GPU_ARRAY_COUNT];
    GLuint framebuffers[2], no_vertices;
    PL_ARRAY(uint8_t) pixels;
    PL_ARRAY(float) geometry; /* what `passes` points to */
    plinth_passes passes;
};

/* ---- resources.c --------------------------------------------------------------------------- */

/* `model` is NULL if the plan has none. */
pl_render_texture *pl_render_texture_of(plinth_renderer *renderer, pl_render_model *model,
                                        uint32_t id);
pl_render_buffer *pl_render_buffer_of(plinth_renderer *renderer, pl_render_model *model,
                                      uint32_t id);

/* Brings the textures and buffers up to date, and with `pixels` makes an output of that shape. */
bool pl_render_upload(plinth_renderer *renderer, pl_render_model *model, const pl_gpu_plan *plan,
                      const pl_gpu_texture *pixels);

void pl_render_delete_texture(const pl_gl *gl, pl_render_texture *texture);

/* ---- programs.c ---------------------------------------------------------------------------- */

pl_gpu_texts pl_render_texts(void);

/* Makes a call's program current, and compiles it first if need be. */
bool pl_render_use_program(plinth_renderer *renderer, uint32_t shader);

/* ---- passes.c ------------------------------------------------------------------------------ */

/* The output is the framebuffer and the viewport of `callers`, or with NULL the renderer's own,
 * which is left bound for reading. */
bool pl_render_run_passes(plinth_renderer *renderer, pl_render_model *model,
                          const pl_gpu_plan *plan, const pl_render_state *callers);

#endif
