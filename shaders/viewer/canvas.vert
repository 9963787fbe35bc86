#version 330 core
// The viewer's text and panels. Each instance is one box, drawn as a strip of four vertices.

layout(location = 0) in vec4 edges; // left, top, right and bottom, in font pixels
layout(location = 1) in vec4 fill;
uniform vec2 unit; // one font pixel, in clip space
flat out vec4 tint;

void main() {
    vec2 corner = mix(edges.xy, edges.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = vec4(corner * unit + vec2(-1, 1), 0, 1);
    tint = fill;
}
