/* The GLSL that skins and morphs, and the uniforms and buffers that it reads. */
#include "posing.h"

#include "uniforms.h"

static const char pose_glsl[] =
    "layout(location = 6) in uvec4 plinth_joints;\n"
    "layout(location = 7) in vec4 plinth_weights;\n"
    "uniform samplerBuffer plinth_joint_matrices, plinth_morph_deltas;\n"
    "uniform isamplerBuffer plinth_morph_weights;\n"
    "uniform int plinth_influence_count, plinth_target_count, plinth_base_vertex;\n"
    "\n"
    "vec3 plinth_delta(int start) {\n"
    "    if (start < 0) return vec3(0.0);\n"
    "    int at = start + 3 * (gl_VertexID - plinth_base_vertex);\n"
    "    return vec3(texelFetch(plinth_morph_deltas, at).r,\n"
    "                texelFetch(plinth_morph_deltas, at + 1).r,\n"
    "                texelFetch(plinth_morph_deltas, at + 2).r);\n"
    "}\n"
    "\n"
    "mat4 plinth_joint_matrix(uint joint) {\n"
    "    int at = 4 * int(joint);\n"
    "    return mat4(texelFetch(plinth_joint_matrices, at),\n"
    "                texelFetch(plinth_joint_matrices, at + 1),\n"
    "                texelFetch(plinth_joint_matrices, at + 2),\n"
    "                texelFetch(plinth_joint_matrices, at + 3));\n"
    "}\n"
    "\n"
    "vec3 plinth_unit(vec3 vector) {\n"
    "    return vector * inversesqrt(max(dot(vector, vector), 1e-36));\n"
    "}\n"
    "\n"
    "void plinth_pose_vertex(inout vec3 position, inout vec3 normal, inout vec4 tangent) {\n"
    "    for (int i = 0; i < plinth_target_count; i++) {\n"
    "        ivec4 target = texelFetch(plinth_morph_weights, i);\n"
    "        float weight = intBitsToFloat(target.w);\n"
    "        position += weight * plinth_delta(target.x);\n"
    "        normal += weight * plinth_delta(target.y);\n"
    "        tangent.xyz += weight * plinth_delta(target.z);\n"
    "    }\n"
    "    if (plinth_influence_count > 0) {\n"
    "        mat4 skin = mat4(0.0);\n"
    "        for (int i = 0; i < plinth_influence_count; i++) {\n"
    "            skin += plinth_weights[i] * plinth_joint_matrix(plinth_joints[i]);\n"
    "        }\n"
    /* skin[3][3] is the sum of the weights, which is not quite 1 once they are quantised. */
    "        position = (skin * vec4(position, 1.0)).xyz / max(skin[3][3], 1e-6);\n"
    "        mat3 axes = mat3(skin);\n"
    "        axes /= max(dot(abs(axes[0]) + abs(axes[1]) + abs(axes[2]), vec3(1.0)), 1e-36);\n"
    "        mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]),\n"
    "                              cross(axes[0], axes[1]));\n"
    "        float hand = dot(cofactors[2], axes[2]) < 0.0 ? -1.0 : 1.0;\n"
    "        normal = cofactors * normal * hand;\n"
    "        tangent = vec4(axes * tangent.xyz, tangent.w * hand);\n"
    "    }\n"
    "    normal = plinth_unit(normal);\n"
    "    tangent.xyz = plinth_unit(tangent.xyz);\n"
    "}\n";

const char *plinth_gl_pose_glsl(void) {
    return pose_glsl;
}

static const struct {
    const char *name;
    GLint unit;
} samplers[PL_GL_RIG_BUFFER_COUNT] = {
    [PL_GL_JOINT_MATRICES] = {"plinth_joint_matrices", PLINTH_GL_JOINT_MATRICES_UNIT},
    [PL_GL_MORPH_DELTAS] = {"plinth_morph_deltas", PLINTH_GL_MORPH_DELTAS_UNIT},
    [PL_GL_MORPH_WEIGHTS] = {"plinth_morph_weights", PLINTH_GL_MORPH_WEIGHTS_UNIT},
};

static void set_integer(const pl_gl *gl, GLint location, GLint value) {
    if (location >= 0) {
        gl->Uniform1i(location, value);
    }
}

static void bind_units(const pl_gl *gl, const pl_gl_rig *rig) {
    GLenum callers_unit = pl_gl_get(gl, GL_ACTIVE_TEXTURE);
    for (size_t i = 0; i < PL_GL_RIG_BUFFER_COUNT; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + (GLenum)samplers[i].unit);
        gl->BindTexture(GL_TEXTURE_BUFFER, rig->textures[i]);
    }
    gl->ActiveTexture(callers_unit);
}

pl_gl_posing pl_gl_begin_posing(const pl_gl_model *model, const plinth_pose *pose) {
    const pl_gl *gl = &model->owner.gl;
    GLuint program = pl_gl_get(gl, GL_CURRENT_PROGRAM);
    /* Even with no pose: samplers of two types may not share unit 0. */
    for (size_t i = 0; i < PL_GL_RIG_BUFFER_COUNT; i++) {
        set_integer(gl, pl_gl_locate(gl, program, samplers[i].name), samplers[i].unit);
    }
    if (pose && model->rig.in_use) {
        bind_units(gl, &model->rig);
    }
    return (pl_gl_posing){.model = model,
                          .base.pose = pose,
                          .uniforms = {pl_gl_locate(gl, program, "plinth_influence_count"),
                                       pl_gl_locate(gl, program, "plinth_target_count"),
                                       pl_gl_locate(gl, program, "plinth_base_vertex")}};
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

/* A face has hundreds of targets and uses a few at a time, so the shader sees only those. */
static GLint send_targets(const pl_gl_posing *posing, size_t index, const plinth_draw *source) {
    const float *weights = plinth_pose_morph_weights(posing->base.pose, source->node);
    pl_gl_target *in_use = posing->model->rig.in_use;
    size_t count = 0;
    for (size_t i = 0; i < source->part->morph_count; i++) {
        if (weights[i] != 0) {
            in_use[count] = posing->model->rig.targets[index][i];
            in_use[count++].weight = weights[i];
        }
    }
    if (count > 0) {
        send(posing->model, PL_GL_MORPH_WEIGHTS, in_use, count * sizeof *in_use);
    }
    return (GLint)count;
}

pl_gpu_placement pl_gl_pose_draw(pl_gl_posing *posing, size_t index) {
    const pl_gl_model *model = posing->model;
    const pl_gl *gl = &model->owner.gl;
    const plinth_pose *pose = posing->base.pose;
    const pl_gpu_draw *draw = &model->draws[index];
    pl_gpu_placement placement = draw->placement;
    GLint influence_count = 0, target_count = 0;
    if (pose) {
        const plinth_draw *source = plinth_pose_scene(pose)->draws[index];
        influence_count = source->node->skin ? pl_gl_buffers_of(model, draw)->influence_count : 0;
        target_count = send_targets(posing, index, source);
        const plinth_skin *skin = pl_gpu_place_posed(&posing->base, source, &placement);
        if (skin) {
            send(model, PL_GL_JOINT_MATRICES, plinth_pose_joint_matrices(pose, skin),
                 skin->joint_count * 16 * sizeof(float));
        }
    }
    set_integer(gl, posing->uniforms.influence_count, influence_count);
    set_integer(gl, posing->uniforms.target_count, target_count);
    set_integer(gl, posing->uniforms.base_vertex, (GLint)draw->base_vertex);
    return placement;
}
