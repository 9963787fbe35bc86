// The light from all around. src/gpu/plan/environment.c blurs it for each roughness.

TEXTURE(environment, 0, 12);

const float pi = 3.14159265;

vec3 environment_at(vec3 direction, float level) {
    vec3 ray = (view.view_to_environment * vec4(direction, 0.0)).xyz;
    float x = abs(ray.x) < 1e-7 ? 1e-7 : ray.x; // atan(0, 0) is undefined
    vec2 uv = vec2(0.5 + atan(ray.z, x) / (2.0 * pi), acos(clamp(ray.y, -1.0, 1.0)) / pi);
    return textureLod(SAMPLED(environment), uv, level).rgb * view.exposure.x;
}

// What a surface mirrors along a unit direction. The last level has a roughness of 1, each before it
// 0.65 times as much, and the first is sharp.
vec3 reflection(vec3 direction, float roughness) {
    float share = roughness / view.levels.y;
    float level = view.levels.x - log2(max(roughness, 0.01)) / log2(0.65);
    return environment_at(direction, share < 1.0 ? share * share : level);
}

// The colour that a white matte surface has.
vec3 irradiance(vec3 normal) {
    return environment_at(normal, view.levels.x);
}
