// How rough surfaces scatter light, as in appendix B of the glTF specification. Each lobe is
// multiplied by pi, as a Light's colour is divided by it. `alpha` is the square of the roughness.

// By the cosine to the eye and the roughness; see src/gpu/plan/albedo.c. Red and green are the
// shares of F0 and F90 that GGX reflects, and blue is what sheen does.
TEXTURE(table, 0, 13);

vec3 albedo(float normal_eye, float roughness) {
    return textureLod(SAMPLED(table), (vec2(normal_eye, roughness) * 31.0 + 0.5) / 32.0, 0.0).rgb;
}

float grazing(float cosine) {
    float rest = clamp(1.0 - cosine, 0.0, 1.0), square = rest * rest;
    return square * square * rest;
}

// Schlick's Fresnel term, from the reflectance head on and at grazing angles.
vec3 fresnel(vec3 f0, vec3 f90, float cosine) {
    return mix(f0, f90, grazing(cosine));
}

float reflectance_between(float ior, float other) {
    float contrast = (ior - other) / (ior + other);
    return contrast * contrast;
}

// The share of even light that a surface reflects, over any number of bounces between its facets,
// after Fdez-Aguera (2019). It is 1 if F0 is, so a white metal loses nothing.
vec3 total_reflectance(vec3 f0, vec3 f90, vec2 shares) {
    vec3 once = f0 * shares.x + f90 * shares.y;
    vec3 average = mix(f0, f90, 1.0 / 21.0);
    return once / (1.0 - (1.0 - shares.x - shares.y) * average);
}

// GGX, with Smith's height-correlated visibility.
float ggx(float alpha, float normal_half, float normal_light, float normal_eye) {
    float square = alpha * alpha;
    float spread = (1.0 - normal_half * normal_half) + square * normal_half * normal_half;
    float hidden = normal_light * sqrt(mix(normal_eye * normal_eye, 1.0, square)) +
                   normal_eye * sqrt(mix(normal_light * normal_light, 1.0, square));
    return square / (spread * spread) * 0.5 / max(hidden, 1e-6);
}

// The same with one alpha along x and another along y. The directions are in that frame.
float anisotropic_ggx(vec2 alpha, vec3 halfway, vec3 light, vec3 eye) {
    vec3 stretch = vec3(alpha, 1.0);
    vec3 squashed = halfway / stretch;
    float spread = max(dot(squashed, squashed), 1e-6);
    float hidden = abs(light.z) * length(eye * stretch) + abs(eye.z) * length(light * stretch);
    return 0.5 / (alpha.x * alpha.y * spread * spread * max(hidden, 1e-6));
}

// KHR_materials_sheen's "Charlie" distribution, with Ashikhmin's visibility.
float sheen_lobe(float alpha, float normal_half, float normal_light, float normal_eye) {
    float sine_squared = max(1.0 - normal_half * normal_half, 1e-6);
    float fibres = (1.0 + 0.5 / alpha) * pow(sine_squared, 0.5 / alpha);
    return fibres / max(4.0 * (normal_light + normal_eye - normal_light * normal_eye), 1e-3);
}
