// Shading happens in view space, scaled to the size of what is in view, so that no product leaves
// the range of a float whether the model is a millimetre or a city across.
uniform mat4 view_to_clip;

// The locations are plinth_gl_location's.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv0;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 tangent;
layout(location = 5) in vec2 uv1;
layout(location = 8) in mat4 mesh_to_view;
layout(location = 12) in vec2 uv2;
layout(location = 13) in vec2 uv3;

out vec3 view_position;
out vec3 view_normal;
out vec4 view_tangent;
out vec4 vertex_color;
out vec2 vertex_uv0, vertex_uv1, vertex_uv2, vertex_uv3;

void place(vec3 position, vec3 normal, vec4 tangent) {
    view_position = (mesh_to_view * vec4(position, 1.0)).xyz;

    mat3 axes = mat3(mesh_to_view);
    axes /= max(dot(abs(axes[0]) + abs(axes[1]) + abs(axes[2]), vec3(1.0)), 1e-36);
    // The cofactors are the inverse transpose but for a factor, and exist for any matrix.
    mat3 cofactors =
        mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float hand = dot(cofactors[2], axes[2]) < 0.0 ? -1.0 : 1.0;
    view_normal = cofactors * normal * hand;
    view_tangent = vec4(axes * tangent.xyz, tangent.w * hand);
}

void main() {
#ifdef IS_DEFORMED
    vec3 posed_position = position, posed_normal = normal;
    vec4 posed_tangent = tangent;
    plinth_pose_vertex(posed_position, posed_normal, posed_tangent);
    place(posed_position, posed_normal, posed_tangent);
#else
    place(position, normal, tangent);
#endif
    vertex_color = color;
    vertex_uv0 = uv0;
    vertex_uv1 = uv1;
    vertex_uv2 = uv2;
    vertex_uv3 = uv3;
#if defined(IS_DEFORMED) && defined(MORPHS_UVS_OR_COLORS)
    vertex_color = plinth_pose_color(color);
    vertex_uv0 = plinth_pose_uv(uv0, 0);
    vertex_uv1 = plinth_pose_uv(uv1, 1);
    vertex_uv2 = plinth_pose_uv(uv2, 2);
    vertex_uv3 = plinth_pose_uv(uv3, 3);
#endif
    gl_Position = view_to_clip * vec4(view_position, 1.0);
}
