// A material's values at this fragment. sources.c puts constants such as `has_diffuse` and
// `cuts_out` before this text, so a shader holds only the look-ups that its material needs. It also
// defines `diffuse_uv` and the like, as the uv set that the slot reads.
in vec3 view_position;
in vec3 view_normal;
in vec4 view_tangent;
in vec4 vertex_color;
in vec2 vertex_uv0, vertex_uv1, vertex_uv2, vertex_uv3;

out vec4 fragment; // premultiplied

uniform vec3 diffuse, ambient, specular, emissive;
uniform float opacity, shininess, roughness, metallic;
uniform float alpha_cutoff;

struct Map {
    mat3 uv_transform;
    vec4 channel; // weights that pick a one-value map's value
    vec2 range;   // bias and gain
    float strength;
};

#define MAP(slot) uniform sampler2D slot##_image; uniform Map slot##_map
MAP(diffuse);
MAP(specular);
MAP(normal);
MAP(bump);
MAP(emissive);
MAP(opacity);
MAP(roughness);
MAP(metallic);
MAP(occlusion);
MAP(ambient);
MAP(shininess);
MAP(specular_weight);

#define MAP_UV(slot) (slot##_map.uv_transform * vec3(slot##_uv, 1.0)).xy

vec4 map_color(sampler2D image, Map map, vec2 uv) {
    vec4 texel = texture(image, uv);
    return vec4(map.range.x + map.range.y * texel.rgb, texel.a);
}

float map_value(sampler2D image, Map map, vec2 uv) {
    return map.range.x + map.range.y * dot(texture(image, uv), map.channel);
}

// GLSL 3.30 has no line continuation, so each macro must fit on one line.
#define MAP_ARGUMENTS(slot) slot##_image, slot##_map, MAP_UV(slot)
#define COLOR_MAP(slot) (has_##slot ? max(map_color(MAP_ARGUMENTS(slot)), 0.0) : vec4(1.0))
#define VALUE_MAP(slot) (has_##slot ? max(map_value(MAP_ARGUMENTS(slot)), 0.0) : 1.0)

// What multiplies the diffuse colour, and the fragment's alpha.
vec4 base_color_factor() {
    vec4 texel = COLOR_MAP(diffuse);
    // With multisampling, a pixel's centre may lie outside its triangle, where colours overshoot.
    vec4 tint = clamp(vertex_color, 0.0, 1.0);
    float alpha = opacity * tint.a * VALUE_MAP(opacity) * (skips_diffuse_alpha ? 1.0 : texel.a);
    return vec4(texel.rgb * tint.rgb, min(alpha, 1.0));
}

// Call it last, since derivatives are undefined after a discard.
void finish(vec3 color, float alpha) {
    if (cuts_out && alpha < alpha_cutoff) {
        discard;
    }
    fragment = vec4(clamp(color, 0.0, 1.0), 1.0) * (blends ? alpha : 1.0);
}
