/* Fills the buffers and sets the uniforms that shaders/callers/opengl.glsl reads. */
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

static void send_targets(const pl_gl_model *model, const plinth_gl_uniforms *uniforms,
                         const pl_gpu_cursor *at) {
    const pl_gl_rig *rig = &model->rig;
    pl_gpu_targets_in_use used = {0};
    if (rig->in_use && at->source && at->source->part->morph_count > 0) {
        used =
            pl_gpu_list_targets(rig->layout.morphs[at->index],
                                plinth_pose_morph_weights(at->pose, at->source->node), rig->in_use);
    }
    if (used.count > 0) {
        send(model, PL_GL_MORPH_WEIGHTS, rig->in_use, used.count * sizeof *rig->in_use);
    }
    pl_gl_set_integer(&model->owner.gl, uniforms, PL_GL_TARGET_COUNT, (GLint)used.dense_count);
    pl_gl_set_integer(&model->owner.gl, uniforms, PL_GL_SPARSE_DELTAS, used.sparse_deltas);
}

void pl_gl_pose_draw(const pl_gl_model *model, const plinth_gl_uniforms *uniforms,
                     const pl_gpu_cursor *at) {
    const pl_gl *gl = &model->owner.gl;
    bool skins = at->skin && model->rig.in_use;
    pl_gpu_influences influences =
        skins ? model->rig.layout.influences[at->draw->buffers] : (pl_gpu_influences){0};
    if (skins && at->has_new_skin) {
        send(model, PL_GL_JOINT_MATRICES, plinth_pose_joint_matrices(at->pose, at->skin),
             at->skin->joint_count * 16 * sizeof(float));
    }
    send_targets(model, uniforms, at);
    pl_gl_set_integer(gl, uniforms, PL_GL_INFLUENCE_COUNT, influences.count);
    pl_gl_set_integer(gl, uniforms, PL_GL_LATER_INFLUENCE_COUNT, influences.later_count);
    pl_gl_set_integer(gl, uniforms, PL_GL_LATER_INFLUENCES, influences.later_start);
    pl_gl_set_integer(gl, uniforms, PL_GL_BASE_VERTEX, (GLint)at->draw->first_vertex);
}
