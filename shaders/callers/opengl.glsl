// The text of plinth_gl_pose_glsl(): where plinth-gl puts a pose, and the code that reads it.
layout(location = 6) in uvec4 plinth_joints;
layout(location = 7) in vec4 plinth_weights;
uniform samplerBuffer plinth_joint_matrices, plinth_morph_deltas;
uniform isamplerBuffer plinth_morph_weights;
uniform int plinth_influence_count, plinth_target_count, plinth_base_vertex;
uniform int plinth_later_influence_count, plinth_later_influences, plinth_sparse_deltas;

#define plinth_vertex_in_part (gl_VertexID - plinth_base_vertex)

float plinth_number(int at) {
    return texelFetch(plinth_morph_deltas, at).r;
}

vec4 plinth_joint_column(int at) {
    return texelFetch(plinth_joint_matrices, at);
}

ivec3 plinth_target_starts(int target) {
    return texelFetch(plinth_morph_weights, target).xyz;
}

float plinth_target_weight(int target) {
    return intBitsToFloat(texelFetch(plinth_morph_weights, target).w);
}

#include "transform.glsl"

#include "pose.glsl"
