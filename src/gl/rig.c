/* Makes a model's three buffer textures, and fills the one that never changes. Buffer textures hold
 * far more than uniforms or attributes do. */
#include "gpu/sparse_deltas.h"
#include "model.h"

#define TEXELS_PER_JOINT 4

static const GLenum formats[PL_GL_RIG_BUFFER_COUNT] = {
    [PL_GL_JOINT_MATRICES] = GL_RGBA32F,
    [PL_GL_MORPH_DELTAS] = GL_R32F, /* OpenGL 3.3 has no buffer texture of three floats */
    [PL_GL_MORPH_WEIGHTS] = GL_RGBA32I};

static bool make_buffers(pl_gl_upload *upload, pl_gl_rig *rig, const uint64_t *texel_counts,
                         const float *deltas) {
    const pl_gl *gl = upload->gl;
    GLuint callers_texture = pl_gl_get(gl, GL_TEXTURE_BINDING_BUFFER);
    gl->GenBuffers(PL_GL_RIG_BUFFER_COUNT, rig->buffers);
    gl->GenTextures(PL_GL_RIG_BUFFER_COUNT, rig->textures);
    for (size_t i = 0; i < PL_GL_RIG_BUFFER_COUNT; i++) {
        bool is_static = i == PL_GL_MORPH_DELTAS;
        uint64_t size = PL_MAX(texel_counts[i], 1) * (is_static ? 1 : 4) * sizeof(float);
        gl->BindBuffer(GL_ARRAY_BUFFER, rig->buffers[i]);
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, is_static ? deltas : NULL,
                       is_static ? GL_STATIC_DRAW : GL_STREAM_DRAW);
        gl->BindTexture(GL_TEXTURE_BUFFER, rig->textures[i]);
        gl->TexBuffer(GL_TEXTURE_BUFFER, formats[i], rig->buffers[i]);
    }
    gl->BindTexture(GL_TEXTURE_BUFFER, callers_texture);
    return pl_gl_check(upload, gl->GetError());
}

bool pl_gl_upload_rig(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model) {
    if (upload->options.no_rig) {
        return true;
    }
    pl_gl_rig *rig = &model->rig;
    rig->layout = pl_gpu_measure_rig(scene);
    if (rig->layout.most_joints == 0 && rig->layout.most_targets == 0) {
        return true;
    }
    const uint64_t texel_counts[PL_GL_RIG_BUFFER_COUNT] = {
        [PL_GL_JOINT_MATRICES] = TEXELS_PER_JOINT * (uint64_t)rig->layout.most_joints,
        [PL_GL_MORPH_DELTAS] = rig->layout.delta_count,
        [PL_GL_MORPH_WEIGHTS] = rig->layout.most_targets};
    GLuint limit = pl_gl_get(upload->gl, GL_MAX_TEXTURE_BUFFER_SIZE);
    for (size_t i = 0; i < PL_GL_RIG_BUFFER_COUNT; i++) {
        if (texel_counts[i] > PL_MIN(limit, PL_GPU_INTEGER_LIMIT)) {
            return pl_gpu_fail(&upload->base, PLINTH_ERROR_LIMIT,
                               "the joints or morph targets are past the driver's "
                               "GL_MAX_TEXTURE_BUFFER_SIZE; split the model");
        }
    }
    rig->in_use = PL_GPU_NEW(&upload->base, pl_gpu_target, rig->layout.most_targets);
    float *deltas = pl_allocate(&upload->base, (size_t)rig->layout.delta_count, sizeof *deltas);
    return rig->in_use && deltas &&
           pl_gpu_lay_out_rig(&upload->base, scene, &rig->layout, deltas) &&
           make_buffers(upload, rig, texel_counts, deltas);
}
