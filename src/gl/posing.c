/* Fills the buffers and sets the uniforms that the GLSL of glsl.c reads. */
#include "posing.h"

static const GLint units[PL_GL_RIG_BUFFER_COUNT] = {
    [PL_GL_JOINT_MATRICES] = PLINTH_GL_JOINT_MATRICES_UNIT,
    [PL_GL_MORPH_DELTAS] = PLINTH_GL_MORPH_DELTAS_UNIT,
    [PL_GL_MORPH_WEIGHTS] = PLINTH_GL_MORPH_WEIGHTS_UNIT,
};

static void bind_units(const pl_gl *gl, const pl_gl_rig *rig) {
    GLenum callers_unit = pl_gl_get(gl, GL_ACTIVE_TEXTURE);
    for (size_t i = 0; i < PL_GL_RIG_BUFFER_COUNT; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + (GLenum)units[i]);
        gl->BindTexture(GL_TEXTURE_BUFFER, rig->textures[i]);
    }
    gl->ActiveTexture(callers_unit);
}

void pl_gl_begin_posing(const pl_gl_model *model, const plinth_gl_uniforms *uniforms,
                        const plinth_pose *pose) {
    const pl_gl *gl = &model->owner.gl;
    /* Even with no pose: samplers of two types may not share unit 0. */
    for (size_t i = 0; i < PL_GL_RIG_BUFFER_COUNT; i++) {
        pl_gl_set_integer(gl, uniforms, i, units[i]);
    }
    if (pose && model->rig.in_use) {
        bind_units(gl, &model->rig);
    }
}

/* Replacing all of a buffer doesn't wait for the draws that still read it. */
static void send(const pl_gl_model *model, pl_gl_rig_buffer buffer, const void *bytes,
                 size_t size) {
    const pl_gl *gl = &model->owner.gl;
    GLuint callers_buffer = pl_gl_get(gl, GL_ARRAY_BUFFER_BINDING);
    gl->BindBuffer(GL_ARRAY_BUFFER, model->rig.buffers[buffer]);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
    gl->BindBuffer(GL_ARRAY_BUFFER, callers_buffer);
}

/* A face has hundreds of targets and uses a few at a time, so the shader loops over only those of
 * the dense ones. Sparse deltas look their weights up, so all the weights follow for them. */
static void send_targets(const pl_gl_model *model, const plinth_gl_uniforms *uniforms,
                         const pl_gpu_cursor *at) {
    size_t target_count = at->source ? at->source->part->morph_count : 0;
    const pl_gl_morphs *morphs = target_count > 0 ? model->rig.morphs[at->index] : NULL;
    const float *weights = morphs ? plinth_pose_morph_weights(at->pose, at->source->node) : NULL;
    pl_gl_target *texels = model->rig.in_use;
    size_t dense_count = 0;
    GLint sparse_deltas = 0;
    for (size_t i = 0; morphs && i < target_count; i++) {
        pl_gl_target target = morphs->targets[i];
        target.weight = weights[i];
        sparse_deltas = target.weight != 0 ? morphs->sparse_deltas : sparse_deltas;
        if (target.weight != 0 &&
            (target.positions >= 0 || target.normals >= 0 || target.tangents >= 0)) {
            texels[dense_count++] = target;
        }
    }
    size_t count = dense_count;
    for (size_t i = 0; sparse_deltas && i < target_count; i++) {
        texels[count++].weight = weights[i];
    }
    if (count > 0) {
        send(model, PL_GL_MORPH_WEIGHTS, texels, count * sizeof *texels);
    }
    pl_gl_set_integer(&model->owner.gl, uniforms, PL_GL_TARGET_COUNT, (GLint)dense_count);
    pl_gl_set_integer(&model->owner.gl, uniforms, PL_GL_SPARSE_DELTAS, sparse_deltas);
}

void pl_gl_pose_draw(const pl_gl_model *model, const plinth_gl_uniforms *uniforms,
                     const pl_gpu_cursor *at) {
    const pl_gl *gl = &model->owner.gl;
    const pl_gl_buffers *buffers = pl_gl_buffers_of(model, at->draw);
    if (at->skin && at->has_new_skin) {
        send(model, PL_GL_JOINT_MATRICES, plinth_pose_joint_matrices(at->pose, at->skin),
             at->skin->joint_count * 16 * sizeof(float));
    }
    send_targets(model, uniforms, at);
    pl_gl_set_integer(gl, uniforms, PL_GL_INFLUENCE_COUNT, at->skin ? buffers->influence_count : 0);
    pl_gl_set_integer(gl, uniforms, PL_GL_LATER_INFLUENCE_COUNT, buffers->later_influence_count);
    pl_gl_set_integer(gl, uniforms, PL_GL_LATER_INFLUENCES, buffers->later_influences);
    pl_gl_set_integer(gl, uniforms, PL_GL_BASE_VERTEX, (GLint)at->draw->first_vertex);
}
