// Lights a material's layers with the environment and the lamps.

// The light that each layer sends to the eye, before those above it take their share.
struct Lobes {
    vec3 base, sheen, coat;
};

// Crevices hide less of a sharp reflection than of diffuse light, after Lagarde and de Rousiers.
float mirror_occlusion(Layers at) {
    float sharpness = exp2(-16.0 * at.roughness - 1.0);
    return clamp(pow(at.normal_eye + at.occlusion, sharpness) - 1.0 + at.occlusion, 0.0, 1.0);
}

// A rough surface mirrors from nearer its normal.
vec3 mirrored(vec3 normal, vec3 eye, float roughness) {
    float alpha = roughness * roughness;
    vec3 ray = unit_or(mix(reflect(-eye, normal), normal, alpha * alpha), normal);
    return reflection(ray, roughness) + view.ambient.rgb;
}

// A brushed surface mirrors as if it were bent around its grain.
vec3 bent_normal(Layers at) {
    vec3 across = cross(at.normal, at.grain);
    vec3 bent = unit_or(at.eye - across * dot(across, at.eye), at.normal);
    float kept = 1.0 - at.anisotropy * (1.0 - at.roughness);
    return unit_or(mix(bent, at.normal, kept * kept * kept * kept), at.normal);
}

// `reflectance` is the base's, and `entering` the share of light that it takes in.
Lobes light_by_environment(Layers at, vec3 reflectance, float entering) {
    vec3 even = (irradiance(at.normal) + view.ambient.rgb) * at.occlusion;
    vec3 normal = HAS_ANISOTROPY ? bent_normal(at) : at.normal;
    vec3 image = mirrored(normal, at.eye, at.roughness);
    if (HAS_OCCLUSION_MAP) {
        image *= mirror_occlusion(at);
    }
    Lobes light = Lobes(reflectance * image + entering * at.scattered_back * even, vec3(0.0), vec3(0.0));
    if (HAS_DIFFUSE_TRANSMISSION) {
        light.base += entering * at.scattered_through * (irradiance(-at.normal) + view.ambient.rgb) *
                      at.occlusion;
    }
    if (HAS_SHEEN) {
        light.sheen = even * albedo(at.normal_eye, at.sheen_roughness).b;
    }
    if (HAS_CLEARCOAT) {
        vec2 shares = albedo(abs(dot(at.coat_normal, at.eye)), at.coat_roughness).rg;
        light.coat = mirrored(at.coat_normal, at.eye, at.coat_roughness) * (shares.x + shares.y) *
                     at.occlusion;
    }
    return light;
}

float base_lobe(Layers at, vec3 light, float roughness) {
    vec3 halfway = unit_or(light + at.eye, at.normal);
    float alpha = roughness * roughness;
    if (HAS_ANISOTROPY) {
        if (at.anisotropy > 0.0) {
            mat3 frame = mat3(at.grain, cross(at.normal, at.grain), at.normal);
            vec2 alphas = vec2(mix(alpha, 1.0, at.anisotropy * at.anisotropy), alpha);
            return anisotropic_ggx(alphas, halfway * frame, light * frame, at.eye * frame);
        }
    }
    return ggx(alpha, clamp(dot(at.normal, halfway), 0.0, 1.0), max(dot(at.normal, light), 0.0),
               at.normal_eye);
}

// `bounces` makes up for what GGX loses between its facets.
void add_lamp(inout Lobes sum, Layers at, Light light, vec3 bounces, float entering) {
    vec3 halfway = unit_or(light.direction + at.eye, at.normal);
    float facing = dot(at.normal, light.direction), front = max(facing, 0.0);
    float eye_half = dot(at.eye, halfway);
    vec3 surface = fresnel(at.f0, at.f90, eye_half);
    vec3 mirror = mix(surface, fresnel(at.metal_f0, vec3(1.0), eye_half), at.metal) * bounces;
    vec3 base = mirror * base_lobe(at, light.direction, at.roughness) +
                (1.0 - at.metal) * (1.0 - brightest(surface)) * at.scattered_back;
    sum.base += light.color * front * base;

    vec3 from_behind = light.color * max(-facing, 0.0) * entering;
    if (HAS_DIFFUSE_TRANSMISSION) {
        sum.base += from_behind * at.scattered_through;
    }
    if (HAS_TRANSMISSION) { // it comes through as its mirror image would be reflected
        float roughness = max(transmitted_roughness(at.roughness, material.surface_ior.x), 0.05);
        sum.base += from_behind * at.let_through *
                    base_lobe(at, reflect(light.direction, at.normal), roughness);
    }
    if (HAS_SHEEN) {
        sum.sheen += light.color * front *
                     sheen_lobe(at.sheen_roughness * at.sheen_roughness, dot(at.normal, halfway),
                                front, at.normal_eye);
    }
    if (HAS_CLEARCOAT) {
        vec3 cosines = clamp(at.coat_normal * mat3(halfway, light.direction, at.eye), 0.0, 1.0);
        sum.coat += light.color * cosines.y *
                    ggx(at.coat_roughness * at.coat_roughness, cosines.x, cosines.y, cosines.z);
    }
}

// Premultiplied: glass against a transparent background covers only a part of it.
vec4 shade_lit(vec3 color) {
    Face face = find_face();
    Layers at = read_layers(face, color);
    vec2 shares = albedo(at.normal_eye, at.roughness).rg;
    vec3 surface = total_reflectance(at.f0, at.f90, shares);
    vec3 reflectance = mix(surface, total_reflectance(at.metal_f0, vec3(1.0), shares), at.metal);
    float entering = (1.0 - at.metal) * (1.0 - brightest(surface));

    Lobes light = light_by_environment(at, reflectance, entering);
    vec3 bounces = 1.0 + mix(at.f0, at.metal_f0, at.metal) * (1.0 / (shares.x + shares.y) - 1.0);
    for (int i = 0; i < LAMP_COUNT; i++) {
        add_lamp(light, at, light_from(view.lamps[i], view_position.xyz, face.normal), bounces,
                 entering);
    }

    // Here alpha is the share of a transparent background that shows.
    vec4 sum = vec4(light.base, 0.0);
    if (HAS_TRANSMISSION) {
        vec4 behind = transmitted(at.normal, at.eye, at.roughness, at.depth);
        sum += entering * vec4(at.let_through * behind.rgb,
                               dot(at.let_through, vec3(1.0 / 3.0)) * (1.0 - behind.a));
    }
    if (HAS_SHEEN) {
        sum *= 1.0 - brightest(at.sheen) * albedo(at.normal_eye, at.sheen_roughness).b;
        sum += vec4(at.sheen * light.sheen, 0.0);
    }
    sum += vec4(emission(), 0.0);
    if (HAS_CLEARCOAT) {
        float coat = at.coat * mix(0.04, 1.0, grazing(abs(dot(at.coat_normal, at.eye))));
        sum = mix(sum, vec4(light.coat, 0.0), coat);
    }
    return vec4(min(sum.rgb, 60000.0), 1.0 - min(sum.a, 1.0)); // a half float holds no more
}
