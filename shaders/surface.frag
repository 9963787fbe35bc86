// Shades a fragment of the model, in whichever way the variant asks for.
#include "variant.glsl"
#include "bindings.glsl"
#define VARYING in
#include "varyings.glsl"

#include "tone.glsl"
#include "maps.glsl"
#include "normals.glsl"
#include "environment.glsl"
#include "lamps.glsl"
#include "microfacets.glsl"
#include "iridescence.glsl"
#include "transmission.glsl"
#include "layers.glsl"
#include "lit.glsl"
#include "phong.glsl"

layout(location = 0) out vec4 fragment; // premultiplied

// Red is u and green is v. Values outside 0 to 1 repeat, but the edges stay as they are.
vec3 show_uv(vec2 uv) {
    return vec3(mix(uv, fract(uv), step(0.51, abs(uv - 0.5))), 0.0);
}

// The share of a lamp's light that isn't stopped here.
float let_through() {
    float clear = HAS_TRANSMISSION ? SHARE(transmission, TRANSMISSION) : 0.0;
    float scattered = HAS_DIFFUSE_TRANSMISSION ? SHARE(diffuse_transmission, DIFFUSE_TRANSMISSION) : 0.0;
    return mix(scattered, 1.0, clear) * (1.0 - SHARE(metallic, METALLIC));
}

void main() {
    vec4 factor = base_color_factor();
    vec3 color = vec3(0.0);
    if (IS_PHONG) {
        color = shade_phong(factor.rgb);
    }
    if (IS_UNLIT) {
        color = material.diffuse.rgb * factor.rgb;
    }
    if (SHOWS_NORMALS) {
        color = (view.view_to_world * vec4(shading_normal(find_face()), 0.0)).xyz;
        color = KEEPS_DEPTH ? color : 0.5 + 0.5 * color;
    }
    if (SHOWS_UVS) {
        color = show_uv(first_uvs.xy);
    }
    if (IS_WIREFRAME) {
        color = view.ambient.rgb;
    }
    vec4 result = vec4(clamp(color, 0.0, 1.0), 1.0);
    if (KEEPS_DEPTH) {
        result = vec4(color, -view_position.z * view.lens.w);
    }
    if (IS_LIT) {
        result = shade_lit(material.diffuse.rgb * factor.rgb);
        result = view.exposure.z > 0.0 ? tone_map(result) : result;
    }
    // Last, since derivatives are undefined after a discard.
    if (!IS_LIT && (HAS_TRANSMISSION || HAS_DIFFUSE_TRANSMISSION)) {
        if (draw.surface.z * let_through() >= 0.5) {
            discard;
        }
    }
    if (CUTS_OUT) {
        if (factor.a < draw.surface.x) {
            discard;
        }
    }
    fragment = BLENDS ? result * factor.a : result;
}
