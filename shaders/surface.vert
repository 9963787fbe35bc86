// Poses a vertex, and places it in view space.
#include "variant.glsl"
#include "bindings.glsl"
#define VARYING out
#include "varyings.glsl"

// The locations are plinth_gl_location's.
layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec2 mesh_uv0;
layout(location = 3) in vec4 mesh_color;
layout(location = 4) in vec4 mesh_tangent;
layout(location = 5) in vec2 mesh_uv1;
layout(location = 6) in uvec4 plinth_joints;
layout(location = 7) in vec4 plinth_weights;
// The columns of the matrix to view space. The first two w's move a point by some pixels.
layout(location = 8) in vec4 instance_x;
layout(location = 9) in vec4 instance_y;
layout(location = 10) in vec4 instance_z;
layout(location = 11) in vec4 instance_origin;
layout(location = 12) in vec2 mesh_uv2;
layout(location = 13) in vec2 mesh_uv3;

// Two lists, each folded into rows of 4,096 texels.
DATA_TEXTURE(deltas, 16);
DATA_TEXTURE(pose, 17);

vec4 pose_texel(int at) {
    return texelFetch(pose, ivec2(at & 4095, at >> 12), 0);
}

#define plinth_influence_count draw.skin.x
#define plinth_later_influence_count draw.skin.y
#define plinth_later_influences draw.skin.z
#define plinth_target_count draw.morphs.x
#define plinth_sparse_deltas draw.morphs.y
#define plinth_base_vertex draw.vertices.y
#define plinth_vertex_in_part (gl_VertexIndex - draw.vertices.x)

float plinth_number(int at) {
    return texelFetch(deltas, ivec2(at & 4095, at >> 12), 0).r;
}

vec4 plinth_joint_column(int at) {
    return pose_texel(draw.skin.w + at);
}

ivec3 plinth_target_starts(int target) {
    return floatBitsToInt(pose_texel(draw.morphs.z + target).xyz) & 0x3FFFFFFF;
}

float plinth_target_weight(int target) {
    return pose_texel(draw.morphs.z + target).w;
}

#include "transform.glsl"
#include "pose.glsl"

// A volume's thickness grows by this.
float mean_scale(vec3 x, vec3 y, vec3 z) {
    return (length(x) + length(y) + length(z)) / 3.0;
}

void main() {
    vec3 position = mesh_position, normal = mesh_normal;
    vec4 tangent = mesh_tangent;
    if (UNORM_NORMALS) {
        normal = 2.0 * normal - 1.0;
    }
    if (UNORM_TANGENTS) {
        tangent = 2.0 * tangent - 1.0;
    }
    if (IS_DEFORMED) {
        plinth_pose_vertex(position, normal, tangent);
    }
    vertex_color = mesh_color;
    first_uvs = vec4(mesh_uv0, mesh_uv1);
    later_uvs = vec4(mesh_uv2, mesh_uv3);
    if (MORPHS_UVS_OR_COLORS) {
        vertex_color = plinth_pose_color(mesh_color);
        first_uvs = vec4(plinth_pose_uv(mesh_uv0, 0), plinth_pose_uv(mesh_uv1, 1));
        later_uvs = vec4(plinth_pose_uv(mesh_uv2, 2), plinth_pose_uv(mesh_uv3, 3));
    }

    vec3 x = instance_x.xyz, y = instance_y.xyz, z = instance_z.xyz;
    position = x * position.x + y * position.y + z * position.z + instance_origin.xyz;
    plinth_turn(x, y, z, normal, tangent);
    view_position = vec4(position, mean_scale(x, y, z));
    if (IS_DEFORMED && HAS_VOLUME) {
        if (plinth_influence_count > 0) {
            mat4 joint = plinth_joint_matrix(int(plinth_joints.x));
            view_position.w *= mean_scale(joint[0].xyz, joint[1].xyz, joint[2].xyz);
        }
    }
    view_normal = normal;
    view_tangent = tangent;

    vec4 clip = view.view_to_clip * vec4(position, 1.0);
    vec2 shift = 2.0 * view.screen.xy * vec2(instance_x.w, instance_y.w);
    gl_Position = clip + vec4(shift * clip.w, 0.0, 0.0);
}
