// Shading happens in view space, scaled to the size of what is in view, so that no product leaves
// the range of a float whether the model is a millimetre or a city across.
uniform mat4 mesh_to_view;
uniform mat3 normal_to_view;
uniform mat4 view_to_clip;

// The locations are plinth_gl_location's.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 tangent;

out vec3 view_position;
out vec3 view_normal;
out vec4 view_tangent;
out vec4 vertex_color;
out vec2 vertex_uv;

// A tangent moves with the surface, and a mirror changes its hand.
vec4 tangent_to_view() {
    mat3 axes = mat3(mesh_to_view);
    float size = dot(abs(axes[0]) + abs(axes[1]) + abs(axes[2]), vec3(1.0));
    axes /= max(size, 1e-36);
    bool mirrors = dot(cross(axes[0], axes[1]), axes[2]) < 0.0;
    return vec4(axes * tangent.xyz, mirrors ? -tangent.w : tangent.w);
}

void main() {
    view_position = (mesh_to_view * vec4(position, 1.0)).xyz;
    view_normal = normal_to_view * normal;
    view_tangent = tangent_to_view();
    vertex_color = color;
    vertex_uv = uv;
    gl_Position = view_to_clip * vec4(view_position, 1.0);
}
