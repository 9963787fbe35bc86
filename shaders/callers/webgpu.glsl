// What the npm package's `WGSL` has in common with the renderer. The translator keeps only what
// main() reaches; generator/webgpu.mjs then drops main() itself.
#include "transform.glsl"
#include "texels.glsl"

void main() {
    vec3 normal = vec3(0.0);
    vec4 texel = vec4(0.0);
    Map map = Map(texel, texel, texel, texel);
    plinth_turn(normal, normal, normal, normal, texel);
    map_place(map, texel.xy);
    map_color(map, texel);
    map_value(map, texel);
}
