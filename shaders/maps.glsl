// A material's values and maps at this fragment.

struct Map {
    vec4 u, v;    // the rows of its uv transform. u.w is its strength; v.w is 1 if red stands for grey.
    vec4 channel; // weights that pick a one-value map's value
    vec4 range;   // its bias and gain; its least alpha; for normals, 1 if they lack z, 2 if signed too
};

// The generator writes this from src/scene/material_table.c: a block with `material.roughness.x`
// and `material.roughness_map`, and the textures.
#include "material_table.glsl"

vec2 map_uv(Map map, int uv_set) {
    vec4 pair = uv_set < 2 ? first_uvs : later_uvs;
    vec3 uv = vec3((uv_set & 1) == 0 ? pair.xy : pair.zw, 1.0);
    return vec2(dot(map.u.xyz, uv), dot(map.v.xyz, uv));
}

// What a texel stands for.
vec4 map_color(Map map, vec4 texel) {
    vec3 color = mix(texel.rgb, texel.rrr, map.v.w);
    return vec4(map.range.x + map.range.y * color, max(texel.a, map.range.z));
}

float map_value(Map map, vec4 texel) {
    vec4 filled = vec4(mix(texel.rgb, texel.rrr, map.v.w), max(texel.a, map.range.z));
    return map.range.x + map.range.y * dot(filled, map.channel);
}

// Each takes a slot's name twice, as in COLOR(diffuse, DIFFUSE). With no map they give 1.
#define UV(slot, SLOT) map_uv(material.slot##_map, SLOT##_UV_SET)
#define TEXEL(slot, SLOT) texture(SAMPLED(SLOT##_MAP), UV(slot, SLOT))
#define COLOR(slot, SLOT) \
    (HAS_##SLOT##_MAP ? max(map_color(material.slot##_map, TEXEL(slot, SLOT)), 0.0) : vec4(1.0))
#define VALUE(slot, SLOT) \
    (HAS_##SLOT##_MAP ? max(map_value(material.slot##_map, TEXEL(slot, SLOT)), 0.0) : 1.0)

// A value from 0 to 1, times its map.
#define SHARE(slot, SLOT) min(material.slot.x * VALUE(slot, SLOT), 1.0)

// What multiplies the diffuse colour, and the fragment's alpha.
vec4 base_color_factor() {
    vec4 factor = COLOR(diffuse, DIFFUSE);
    if (SKIPS_DIFFUSE_ALPHA) {
        factor.a = 1.0;
    }
    if (HAS_COLORS) {
        // With multisampling, a pixel's centre may lie outside its triangle, where colours overshoot.
        factor *= clamp(vertex_color, 0.0, 1.0);
    }
    return vec4(factor.rgb, min(factor.a * material.opacity.x * VALUE(opacity, OPACITY), 1.0));
}

vec3 emission() {
    return material.emissive.rgb * COLOR(emissive, EMISSIVE).rgb * view.exposure.y;
}
