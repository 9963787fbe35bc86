// One triangle that covers the viewport.
#include "bindings.glsl"

layout(location = 0) out vec2 place; // from the picture's top left, 0 to 1

void main() {
    vec2 clip = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    place = 0.5 + 0.5 * vec2(1.0, view.screen.z * (2.0 * view.screen.w - 1.0)) * clip;
    gl_Position = vec4(clip, 0.0, 1.0);
}
