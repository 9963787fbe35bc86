// Metallic-roughness shading: Lambert, and GGX with Smith's shadowing and Schlick's Fresnel term.
uniform float ior, specular_weight;
uniform vec3 specular_tint;

// The room adds its light to the lamps', so they are dimmed to keep form in what is white.
const float lamp_share = 0.85;

// Under a scene's own lights some of the room stays, since metal shows only what it mirrors.
const float room_share = has_scene_lights ? 0.5 : 1.0;

// GGX's distribution times the visibility term, times pi, as the lights' colours are divided by it.
float ggx(float alpha, float normal_half, float normal_light, float normal_eye) {
    float spread = alpha / (normal_half * normal_half * (alpha * alpha - 1.0) + 1.0);
    float shadowing = mix(2.0 * normal_light * normal_eye, normal_light + normal_eye, alpha);
    return spread * spread * 0.5 / shadowing;
}

float grazing(float cosine) {
    float rest = clamp(1.0 - cosine, 0.0, 1.0);
    return rest * rest * rest * rest * rest;
}

// A light's size keeps its highlight from being a dot.
vec3 highlight(Light source, vec3 normal, vec3 eye, float alpha, vec3 f0, vec3 f90) {
    float normal_light = max(dot(normal, source.direction), 0.0);
    vec3 halfway = unit_or(source.direction + eye, normal);
    return source.color * normal_light * mix(f0, f90, grazing(dot(eye, halfway))) *
           ggx(max(alpha, 0.03), dot(normal, halfway), normal_light, max(dot(normal, eye), 1e-3));
}

// Leaves colours below the knee as they are. Brighter ones keep their hue and fade toward white.
vec3 tone_map(vec3 color) {
    const float knee = 0.7;
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float excess = peak - knee;
    float shown = knee + (1.0 - knee) * excess / (excess + 1.0 - knee);
    float lost = peak - shown;
    return mix(color * shown / peak, vec3(shown), lost / (lost + 5.0));
}

void main() {
    vec4 factor = base_color_factor();
    vec3 base = diffuse * factor.rgb;
    float metal = clamp(metallic * VALUE_MAP(metallic), 0.0, 1.0);
    float rough = clamp(roughness * VALUE_MAP(roughness), 0.0, 1.0);
    if (has_shininess && !has_roughness) {
        rough = pow(2.0 / (shininess * VALUE_MAP(shininess) + 2.0), 0.25);
    }
    float alpha = rough * rough;

    // The reflectance head on (F0), and at grazing angles (F90).
    vec3 tint = specular_tint * COLOR_MAP(specular).rgb;
    float weight = specular_weight * VALUE_MAP(specular_weight);
    float contrast = (ior - 1.0) / (ior + 1.0);
    vec3 f0 = mix(weight * min(contrast * contrast * tint, 1.0), base, metal);
    vec3 f90 = mix(weight * (tints_rim ? tint : vec3(1.0)), vec3(1.0), metal);

    vec3 normal = shading_normal();
    vec3 eye = toward_eye();
    float normal_eye = max(dot(normal, eye), 1e-3);

    // The room. Rough surfaces mirror from nearer their normal, and brighten less at the rim.
    float occlusion = mix(1.0, VALUE_MAP(occlusion), has_occlusion ? occlusion_map.strength : 0.0);
    vec3 ray = normalize(mix(reflect(-eye, normal), normal, alpha * alpha));
    vec3 reflectance = mix(f0, f90, grazing(normal_eye) * (1.0 - rough));
    vec3 mirrored = studio_reflection(ray, alpha) * reflectance * (room_share * occlusion);
    vec3 irradiance = studio_ambient(normal) * (room_share * occlusion);

#ifdef HAS_SCENE_LIGHTS
    irradiance += scene_ambient * occlusion;
    mirrored += scene_ambient * reflectance * occlusion;
#else // the studio's other lights have softboxes for highlights
    mirrored += highlight(light(0), normal, eye, alpha, f0, f90);
#endif
    for (int i = 0; i < light_count(); i++) {
        Light source = light(i);
        irradiance += lamp_share * source.color * max(dot(normal, source.direction), 0.0);
#ifdef HAS_SCENE_LIGHTS
        mirrored += highlight(source, normal, eye, alpha, f0, f90);
#endif
    }

    float reflected = max(max(reflectance.r, reflectance.g), reflectance.b);
    vec3 color = base * (1.0 - metal) * (1.0 - reflected) * irradiance + mirrored;
    finish(tone_map(color + emissive * COLOR_MAP(emissive).rgb), factor.a);
}
