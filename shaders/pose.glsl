// Morphing and skinning. plinth/gl.h describes the data. Whoever includes this says first where that
// lies, as surface.vert and callers/opengl.glsl do.

int plinth_integer(int at) {
    return floatBitsToInt(plinth_number(at)) & 0x3FFFFFFF;
}

vec3 plinth_triple(int at) {
    return vec3(plinth_number(at), plinth_number(at + 1), plinth_number(at + 2));
}

vec3 plinth_delta(int start) {
    return start > 0 ? plinth_triple(start + 3 * plinth_vertex_in_part) : vec3(0.0);
}

// What the vertex's list adds to three attributes in a row, as a column for each.
mat3 plinth_sum_sparse(int first) {
    mat3 sums = mat3(0.0);
    if (plinth_sparse_deltas > 0) {
        int entry = plinth_sparse_deltas + plinth_vertex_in_part;
        int end = plinth_integer(entry + 1);
        for (int at = plinth_integer(entry); at < end; at += 4) {
            int key = plinth_integer(at);
            float weight = plinth_target_weight(plinth_target_count + (key >> 4));
            vec3 delta = plinth_triple(at + 1) * weight;
            int column = (key & 15) - first;
            sums[0] += delta * float(column == 0);
            sums[1] += delta * float(column == 1);
            sums[2] += delta * float(column == 2);
        }
    }
    return sums;
}

vec2 plinth_pose_uv(vec2 uv, int uv_set) {
    return uv + plinth_sum_sparse(4 + uv_set)[0].xy;
}

vec4 plinth_pose_color(vec4 color) {
    mat3 sums = plinth_sum_sparse(8);
    return clamp(color + vec4(sums[0], sums[1].x), 0.0, 1.0);
}

mat4 plinth_joint_matrix(int joint) {
    return mat4(plinth_joint_column(4 * joint), plinth_joint_column(4 * joint + 1),
                plinth_joint_column(4 * joint + 2), plinth_joint_column(4 * joint + 3));
}

// `skin` is the weighted sum of the vertex's joint matrices.
void plinth_skin_vertex(mat4 skin, inout vec3 position, inout vec3 normal, inout vec4 tangent) {
    // skin[3].w is the sum of the weights, which is not quite 1 once they are quantised.
    position = (skin * vec4(position, 1.0)).xyz / max(skin[3].w, 1e-6);
    plinth_turn(skin[0].xyz, skin[1].xyz, skin[2].xyz, normal, tangent);
}

void plinth_pose_vertex(inout vec3 position, inout vec3 normal, inout vec4 tangent) {
    for (int i = 0; i < plinth_target_count; i++) {
        ivec3 starts = plinth_target_starts(i);
        float weight = plinth_target_weight(i);
        position += weight * plinth_delta(starts.x);
        normal += weight * plinth_delta(starts.y);
        tangent += vec4(weight * plinth_delta(starts.z), 0.0);
    }
    mat3 sums = plinth_sum_sparse(0);
    position += sums[0];
    normal += sums[1];
    tangent += vec4(sums[2], 0.0);
    if (plinth_influence_count > 0) {
        mat4 skin = mat4(0.0);
        for (int i = 0; i < plinth_influence_count; i++) {
            skin += plinth_weights[i] * plinth_joint_matrix(int(plinth_joints[i]));
        }
        int at = plinth_later_influences +
                 2 * plinth_later_influence_count * (plinth_base_vertex + plinth_vertex_in_part);
        for (int i = 0; i < plinth_later_influence_count; i++, at += 2) {
            skin += plinth_number(at + 1) * plinth_joint_matrix(int(plinth_number(at)));
        }
        plinth_skin_vertex(skin, position, normal, tangent);
    }
    normal = plinth_unit(normal);
    tangent = vec4(plinth_unit(tangent.xyz), tangent.w);
}
