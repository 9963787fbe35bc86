// A material's values and maps at this fragment.

#include "texels.glsl"

// The generator writes this from src/scene/material_table.c: a block with `material.roughness.x`
// and `material.roughness_map`, and the textures.
#include "material_table.glsl"

vec2 uv_of_set(int uv_set) {
    vec4 pair = uv_set < 2 ? first_uvs : later_uvs;
    return (uv_set & 1) == 0 ? pair.xy : pair.zw;
}

// A colour that is taken from one channel is a grey.
vec4 picked_color(Map map, vec4 texel) {
    vec4 color = map_color(map, texel);
    if (HAS_ONE_CHANNEL_COLORS && any(equal(map.channel, vec4(1.0)))) {
        color.rgb = vec3(map_value(map, texel));
    }
    return color;
}

// Each takes a slot's name twice, as in COLOR(diffuse, DIFFUSE). With no map they give 1.
#define UV(slot, SLOT) map_place(material.slot##_map, uv_of_set(SLOT##_UV_SET))
#define TEXEL(slot, SLOT) texture(SAMPLED(SLOT##_MAP), UV(slot, SLOT))
#define COLOR(slot, SLOT) \
    (HAS_##SLOT##_MAP ? max(picked_color(material.slot##_map, TEXEL(slot, SLOT)), 0.0) : vec4(1.0))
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
