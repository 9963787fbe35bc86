// What shows through glass: KHR_materials_transmission, _volume and _dispersion. An earlier pass
// has drawn all else into `picture`, whose mip levels serve as its blurred copies.

TEXTURE(picture, 0, 14);

// A cubic B-spline from four linear samples, as a small level would otherwise show its texels.
vec4 smooth_sample(vec2 uv, float level) {
    vec2 size = max(floor(exp2(-level) / view.screen.xy + 1e-3), 1.0);
    vec2 at = uv * size - 0.5, t = fract(at), s = 1.0 - t;
    vec2 second = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t), third = 2.0 / 3.0 - s * s * (1.0 - 0.5 * s);
    vec2 low_share = second + s * s * s / 6.0, high_share = 1.0 - low_share;
    vec2 low = (floor(at) - 0.5 + second / low_share) / size;
    vec2 high = (floor(at) + 2.5 - third / high_share) / size;
    return mix(mix(textureLod(SAMPLED(picture), low, level),
                   textureLod(SAMPLED(picture), vec2(high.x, low.y), level), high_share.x),
               mix(textureLod(SAMPLED(picture), vec2(low.x, high.y), level),
                   textureLod(SAMPLED(picture), high, level), high_share.x),
               high_share.y);
}

// Where a ray that starts at this point ends up. It is premultiplied.
vec4 seen_from(vec3 point, float roughness) {
    vec4 clip = view.view_to_clip * vec4(point, 1.0);
    vec2 uv = 0.5 + 0.5 * vec2(1.0, -view.screen.z) * clip.xy / max(clip.w, 1e-9);
    float level = min(-log2(view.screen.x) * roughness, view.levels.z);
    float finer = floor(level);
    vec4 sharp = finer > 0.0 ? smooth_sample(uv, finer) : textureLod(SAMPLED(picture), uv, 0.0);
    return mix(sharp, smooth_sample(uv, min(finer + 1.0, view.levels.z)), level - finer);
}

// A surface blurs what it lets through only as far as it bends light. At an index of 1 it doesn't.
float transmitted_roughness(float roughness, float ior) {
    return roughness * clamp(2.0 * ior - 2.0, 0.0, 1.0);
}

// `depth` is how far light travels inside, in view space.
vec4 refracted(vec3 normal, vec3 eye, float ior, float roughness, float depth) {
    vec3 point = view_position.xyz;
    if (HAS_VOLUME) {
        point += depth * unit_or(refract(-eye, normal, 1.0 / max(ior, 1e-3)), -eye);
    }
    return seen_from(point, transmitted_roughness(roughness, ior));
}

vec4 transmitted(vec3 normal, vec3 eye, float roughness, float depth) {
    float ior = material.surface_ior.x;
    vec4 light = refracted(normal, eye, ior, roughness, depth);
    if (HAS_DISPERSION) {
        // The value is 20 over the Abbe number, and red and blue lie half that spread to each side.
        float spread = (ior - 1.0) * material.dispersion.x / 40.0;
        light.r = refracted(normal, eye, max(ior - spread, 1.0), roughness, depth).r;
        light.b = refracted(normal, eye, ior + spread, roughness, depth).b;
    }
    return light;
}

// Beer's law: the share of light that is left after this depth.
vec3 transmittance(float depth) {
    float reach = material.attenuation_distance.x;
    float steps = reach > 0.0 ? depth * view.lens.w / reach : 0.0;
    return pow(max(material.attenuation_color.rgb, 1e-30), vec3(steps));
}
