// A glTF material at this fragment. From the top it has a clear coat, sheen, and a base that is
// partly metal. What the rest of the base doesn't mirror it scatters, or lets through.

struct Layers {
    vec3 normal, eye;
    float normal_eye;
    vec3 color;
    float metal, roughness, occlusion;
    vec3 f0, f90, metal_f0; // the first two are the non-metal's

    // How the light that enters the base leaves it.
    vec3 scattered_back, scattered_through, let_through;
    float depth; // of the volume, in view space

    float anisotropy;
    vec3 grain; // the direction in which highlights stretch
    vec3 sheen;
    float sheen_roughness;
    vec3 coat_normal;
    float coat, coat_roughness;
};

// Where the normal turns within a pixel, a smooth surface would sparkle.
float filtered_roughness(float roughness, Face face) {
    vec3 turn = IS_TRIANGLE ? max(abs(dFdx(face.normal)), abs(dFdy(face.normal))) : vec3(0.0);
    return min(max(roughness, 0.05) + brightest(turn), 1.0);
}

void read_base(inout Layers at, Face face) {
    at.metal = SHARE(metallic, METALLIC);
    float roughness = SHARE(roughness, ROUGHNESS);
    if (HAS_SHININESS_MAP) { // only bound where there is no roughness map
        roughness = pow(2.0 / (material.shininess.x * VALUE(shininess, SHININESS) + 2.0), 0.25);
    }
    at.roughness = filtered_roughness(roughness, face);
    at.occlusion = 1.0;
    if (HAS_OCCLUSION_MAP) {
        at.occlusion = max(mix(1.0, VALUE(occlusion, OCCLUSION), material.occlusion_map.u.w), 0.0);
    }
    vec3 tint = material.specular_tint.rgb * COLOR(specular, SPECULAR).rgb;
    float weight = SHARE(specular_weight, SPECULAR_WEIGHT);
    at.f0 = weight * min(reflectance_between(material.surface_ior.x, 1.0) * tint, 1.0);
    at.f90 = weight * (TINTS_RIM ? min(tint, 1.0) : vec3(1.0));
    at.metal_f0 = min(at.color, 1.0);
}

void read_iridescence(inout Layers at) {
    float thickness = mix(material.iridescence_thickness_min.x, material.iridescence_thickness_max.x,
                          VALUE(iridescence_thickness, IRIDESCENCE_THICKNESS));
    float share = thickness > 0.0 ? SHARE(iridescence, IRIDESCENCE) : 0.0;
    at.f0 = mix(at.f0, under_film(at.f0, thickness, at.normal_eye), share);
    at.metal_f0 = mix(at.metal_f0, under_film(at.metal_f0, thickness, at.normal_eye), share);
}

void read_anisotropy(inout Layers at, Face face) {
    vec3 texel = vec3(1.0, 0.5, 1.0);
    if (HAS_ANISOTROPY_MAP) {
        texel = COLOR(anisotropy, ANISOTROPY).rgb;
    }
    vec2 mapped = unit_or(vec3(2.0 * texel.xy - 1.0, 0.0), vec3(1.0, 0.0, 0.0)).xy;
    vec2 turn = vec2(cos(material.anisotropy_angle.x), sin(material.anisotropy_angle.x));
    vec2 direction = turn.x * mapped + turn.y * vec2(-mapped.y, mapped.x);
    vec2 uv = uv_of_set(HAS_NORMAL_MAP ? NORMAL_UV_SET : ANISOTROPY_UV_SET);
    mat3 frame = HAS_TANGENTS ? vertex_frame(face, face.normal, mat2(1.0))
                              : derived_frame(face.normal, uv);
    vec3 grain = frame * vec3(direction, 0.0);
    at.grain = unit_or(grain - at.normal * dot(at.normal, grain), vec3(0.0));
    at.anisotropy = min(material.anisotropy.x * texel.b, 1.0) * dot(at.grain, at.grain);
}

void read_interior(inout Layers at) {
    at.depth = 0.0;
    vec3 left = vec3(1.0);
    if (HAS_VOLUME) {
        at.depth = material.thickness.x * VALUE(thickness, THICKNESS) * view_position.w;
        left = transmittance(at.depth);
    }
    float clear = HAS_TRANSMISSION ? SHARE(transmission, TRANSMISSION) : 0.0;
    float through = 0.0;
    at.scattered_through = vec3(0.0);
    if (HAS_DIFFUSE_TRANSMISSION) {
        through = SHARE(diffuse_transmission, DIFFUSE_TRANSMISSION);
        at.scattered_through = (1.0 - clear) * through * left *
                               material.diffuse_transmission_color.rgb *
                               COLOR(diffuse_transmission_color, DIFFUSE_TRANSMISSION_COLOR).rgb;
    }
    at.scattered_back = (1.0 - clear) * (1.0 - through) * at.color;
    at.let_through = clear * left * at.color;
}

void read_coat(inout Layers at, Face face) {
    at.coat = SHARE(clearcoat, CLEARCOAT);
    at.coat_roughness = filtered_roughness(SHARE(clearcoat_roughness, CLEARCOAT_ROUGHNESS), face);
    at.coat_normal = face.side * face.normal;
    if (HAS_CLEARCOAT_NORMAL_MAP) {
        at.coat_normal = face.side * MAPPED_NORMAL(face, clearcoat_normal, CLEARCOAT_NORMAL);
    }
}

Layers read_layers(Face face, vec3 color) {
    Layers at;
    at.normal = shading_normal(face);
    at.eye = toward_eye();
    at.normal_eye = clamp(dot(at.normal, at.eye), 1e-3, 1.0);
    at.color = color;
    at.anisotropy = at.sheen_roughness = at.coat = at.coat_roughness = 0.0;
    at.grain = at.sheen = at.coat_normal = vec3(0.0);
    read_base(at, face);
    read_interior(at);
    if (HAS_IRIDESCENCE) {
        read_iridescence(at);
    }
    if (HAS_ANISOTROPY) {
        read_anisotropy(at, face);
    }
    if (HAS_SHEEN) {
        at.sheen = min(material.sheen_color.rgb * COLOR(sheen, SHEEN).rgb, 1.0);
        at.sheen_roughness = max(SHARE(sheen_roughness, SHEEN_ROUGHNESS), 0.07);
    }
    if (HAS_CLEARCOAT) {
        read_coat(at, face);
    }
    return at;
}
