// What arrives from each lamp, and whether something is in its way.

DEPTH_TEXTURE(shadow_maps, 15);

// 1 where nothing in a shadow map is nearer than `depth`. The maps lie in a square grid.
float shadow_tap(float map, vec2 uv, float depth) {
    float side = view.shadow_grid.x;
    float row = floor((map + 0.5) / side);
    vec2 inside = clamp(uv, view.shadow_grid.y, 1.0 - view.shadow_grid.y);
    vec2 at = (vec2(map - row * side, row) + inside) / side;
    return textureLod(COMPARED(shadow_maps), vec3(at, depth), 0.0);
}

// The share of a lamp's light that reaches a point. `outward` is its normal on the lamp's side.
float unshadowed(Lamp lamp, vec3 position, vec3 outward, vec3 toward, float span) {
    // A surface would shadow itself, unless it is looked up from a little way off.
    float texel = lamp.attenuation.w * mix(1.0, span, lamp.shadow_lens.w);
    vec3 point = (lamp.view_to_shadow * vec4(position + (2.5 * outward + toward) * texel, 1.0)).xyz;
    float map = lamp.cone.z;
    if (HAS_POINT_SHADOWS) {
        if (lamp.cone.w > 1.0) { // a map for each face of a cube, turned to look along -z
            vec3 size = abs(point);
            float axis = size.x >= max(size.y, size.z) ? 0.0 : size.y >= size.z ? 1.0 : 2.0;
            point = axis == 0.0 ? point.yzx : axis == 1.0 ? point.zxy : point;
            map += 2.0 * axis + float(point.z > 0.0);
            point *= point.z > 0.0 ? vec3(-1.0, 1.0, -1.0) : vec3(1.0);
        }
    }
    float w = max(mix(1.0, -point.z, lamp.shadow_lens.w), 1e-9);
    vec2 uv = 0.5 + vec2(0.5, -0.5) * point.xy * lamp.shadow_lens.x / w;
    float depth = (lamp.shadow_lens.y * point.z + lamp.shadow_lens.z) / w;
    vec2 across = view.shadow_grid.y * vec2(2.2, 0.8), down = vec2(-across.y, across.x);
    return 0.25 * (shadow_tap(map, uv + across, depth) + shadow_tap(map, uv - across, depth) +
                   shadow_tap(map, uv + down, depth) + shadow_tap(map, uv - down, depth));
}

struct Light {
    vec3 direction; // toward it
    vec3 color;     // of a white matte surface that faces it
};

// Range and cone fade as KHR_lights_punctual recommends.
Light light_from(Lamp lamp, vec3 position, vec3 normal) {
    vec3 offset = lamp.place.xyz - lamp.place.w * position;
    float span = max(length(offset), 1e-18);
    vec3 toward = offset / span;
    float along = min(span * lamp.axis.w, 1.0);
    float in_range = 1.0 - along * along * along * along;
    float in_cone = clamp(lamp.cone.y - lamp.cone.x * dot(toward, lamp.axis.xyz), 0.0, 1.0);
    float divisor = max(dot(lamp.attenuation.xyz, vec3(1.0, span, span * span)), 1e-6);
    float share = in_range * in_cone * in_cone / divisor;
    if (HAS_SHADOWS) {
        if (lamp.cone.w > 0.0) {
            vec3 outward = dot(normal, toward) < 0.0 ? -normal : normal;
            share *= unshadowed(lamp, position, outward, toward, span);
        }
    }
    return Light(toward, lamp.color.rgb * share);
}
