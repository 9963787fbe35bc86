/* A model as the library keeps it. Each record starts with the public one that it extends. */
#ifndef PLINTH_GL_MODEL_H
#define PLINTH_GL_MODEL_H

#include "constants.h"
#include "gpu/draw_list.h"
#include "gpu/materials.h"
#include "gpu/rig.h"
#include "gpu/shader_values.h"
#include "upload.h"

typedef struct pl_gl_buffers {
    plinth_gl_buffers base;
    uint32_t locations; /* a bit for each that has an array */
    GLenum index_type;  /* 0 if there are no indices */
    size_t index_size;
} pl_gl_buffers;

typedef struct pl_gl_material {
    plinth_gl_material base;
    pl_gpu_material values;
} pl_gl_material;

typedef enum pl_gl_rig_buffer {
    PL_GL_JOINT_MATRICES,
    PL_GL_MORPH_DELTAS,
    PL_GL_MORPH_WEIGHTS,
    PL_GL_RIG_BUFFER_COUNT
} pl_gl_rig_buffer;

/* All zero for a model with no skin and no morph target. */
typedef struct pl_gl_rig {
    GLuint buffers[PL_GL_RIG_BUFFER_COUNT], textures[PL_GL_RIG_BUFFER_COUNT];
    pl_gpu_rig layout;
    pl_gpu_target *in_use; /* room for any one draw's plinth_morph_weights */
} pl_gl_rig;

typedef struct pl_gl_model {
    plinth_gl_model base;
    pl_gl_owner owner;
    pl_gpu_draw_list list;
    pl_gl_rig rig;
    uint32_t unit_count;
    GLuint samplers[PL_GPU_SAMPLER_COUNT]; /* by key; 0 if unused */
} pl_gl_model;

/* The steps of an upload, in order. Each lists a GL object in the model as soon as it has made it,
 * so that a model that fails halfway is deleted like any other. */
bool pl_gl_upload_buffers(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model);
bool pl_gl_upload_materials(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model);
bool pl_gl_upload_rig(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model);

static inline const pl_gl_buffers *pl_gl_buffers_of(const pl_gl_model *model,
                                                    const pl_gpu_draw *draw) {
    return (const pl_gl_buffers *)model->base.buffers[draw->buffers];
}

#endif
